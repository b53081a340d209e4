"""Filling the templates in `templates/export`, or an instructor's own in their place."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from traceback import extract_tb
from typing import Any

from jinja2 import FileSystemLoader, StrictUndefined, TemplateSyntaxError
from jinja2.sandbox import SandboxedEnvironment
from markupsafe import Markup, escape

from autograde.drawing.tikz import tex
from autograde.errors import AutogradeError, ExamError
from autograde.resources import data_folder
from autograde.tree.numbers import Number, rounded

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
# Braces open a gap in Moodle and a tag in PrairieLearn, and square brackets a blank in Canvas.
_BRACKETS = str.maketrans({bracket: f"&#{ord(bracket)};" for bracket in "{}[]"})
_PLACES_OF_A_NUMBER = 5


def one_line(text: str) -> str:
    """Return the text with a space for each character that XML or a line-based file cannot hold."""
    return _UNPRINTABLE.sub(" ", text)


def _as_html(value: Any) -> Any:
    if isinstance(value, Markup) or not isinstance(value, str):
        return value
    return Markup(str(escape(one_line(value))).translate(_BRACKETS))


def _as_latex(value: Any) -> str:
    return value if isinstance(value, Markup) else tex(one_line(str(value)))


def _as_double(number: Number) -> str:
    """Return the number with all the digits that a float holds."""
    return repr(float(number)).removesuffix(".0")


def shipped_folder() -> Path:
    """Return the folder of our own export templates."""
    return data_folder("templates") / "export"


def template_names(folder: Path) -> list[str]:
    """Return the path within `folder` of each file there that is not hidden."""
    files = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    shown = (file for file in files if not any(part.startswith(".") for part in file.parts))
    return [file.as_posix() for file in shown]


class Templates:
    """The export templates. Those in the instructor's `own` folder take the place of ours.

    Whatever a template prints is escaped, for HTML and XML or for LaTeX, unless it is `Markup`.
    """

    def __init__(self, own: Path | None = None) -> None:
        self._own = own
        folders = [own, shipped_folder()] if own else [shipped_folder()]
        loader = FileSystemLoader(folders, encoding="utf-8-sig")
        shared: dict[str, Any] = {
            "loader": loader,
            "undefined": StrictUndefined,
            "trim_blocks": True,
            "lstrip_blocks": True,
            "keep_trailing_newline": True,
            "auto_reload": False,
        }
        self._markup = SandboxedEnvironment(autoescape=True, finalize=_as_html, **shared)
        # LaTeX is full of braces, so its templates have other brackets.
        self._latex = SandboxedEnvironment(
            block_start_string="((*",
            block_end_string="*))",
            variable_start_string="(((",
            variable_end_string=")))",
            comment_start_string="((=",
            comment_end_string="=))",
            finalize=_as_latex,
            **shared,
        )
        for environment in (self._markup, self._latex):
            environment.filters["number"] = lambda number: rounded(number, _PLACES_OF_A_NUMBER)
            environment.filters["double"] = _as_double

    def stream(self, name: str, **values: Any) -> Iterator[str]:
        """Fill a template piece by piece, so that a large file is never all in memory."""
        with self._explained(name):
            environment = self._latex if name.endswith(".tex") else self._markup
            yield from environment.get_template(name).generate(values)

    def fill(self, name: str, **values: Any) -> str:
        """Return the whole text of a filled template."""
        return "".join(self.stream(name, **values))

    def fragment(self, name: str, **values: Any) -> str:
        """Return a filled template on one line, to go inside another file."""
        return re.sub(r"\s*\n\s*", " ", self.fill(name, **values)).strip()

    @contextmanager
    def _explained(self, name: str) -> Iterator[None]:
        """Turn a failure into a refusal that names the instructor's template, if any is used."""
        try:
            yield
        except (AutogradeError, OSError):
            raise
        except Exception as error:
            if self._own is None:
                raise
            place = _place_of(error, self._own) or self._own / name
            raise ExamError(
                f"{place}: this template cannot be used: {error}. Mend it, or remove it."
            ) from None


def _place_of(error: Exception, folder: Path) -> str | None:
    """Return the file and the line at which a template in `folder` failed, if that is known."""
    if isinstance(error, TemplateSyntaxError):
        return f"{error.filename}, line {error.lineno}"
    for frame in reversed(extract_tb(error.__traceback__)):
        if folder in Path(frame.filename).parents:
            return f"{frame.filename}, line {frame.lineno}"
    return None
