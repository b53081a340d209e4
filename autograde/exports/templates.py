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
_BRACKETS = str.maketrans({c: f"&#{ord(c)};" for c in "{}[]"})


def one_line(text: str) -> str:
    """The text with a space for each character that XML or a line-based file cannot hold."""
    return _UNPRINTABLE.sub(" ", text)


def _as_text(value: Any) -> Any:
    if isinstance(value, Markup) or not isinstance(value, str):
        return value
    return Markup(str(escape(one_line(value))).translate(_BRACKETS))


def _as_double(number: Number) -> str:
    """The number with all the digits that a float holds."""
    return repr(float(number)).removesuffix(".0")


def template_names(folder: Path) -> list[str]:
    files = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    return [file.as_posix() for file in files if not any(p.startswith(".") for p in file.parts)]


class Templates:
    """Whatever a template prints is escaped, for HTML and XML or for LaTeX, unless it is Markup."""

    def __init__(self, own: Path | None = None) -> None:
        self._own = own
        loader = FileSystemLoader(
            [*filter(None, [own]), data_folder("templates") / "export"], "utf-8-sig"
        )
        shared: dict[str, Any] = {
            "loader": loader,
            "undefined": StrictUndefined,
            "trim_blocks": True,
            "lstrip_blocks": True,
            "keep_trailing_newline": True,
            "auto_reload": False,
        }
        self._markup = SandboxedEnvironment(autoescape=True, finalize=_as_text, **shared)
        # LaTeX is full of braces, so its templates have other brackets.
        self._latex = SandboxedEnvironment(
            "((*",
            "*))",
            "(((",
            ")))",
            "((=",
            "=))",
            finalize=lambda v: v if isinstance(v, Markup) else tex(one_line(str(v))),
            **shared,
        )
        for environment in (self._markup, self._latex):
            environment.filters["number"] = lambda number: rounded(number, 5)
            environment.filters["double"] = _as_double

    def stream(self, name: str, **values: Any) -> Iterator[str]:
        with self._explained(name):
            environment = self._latex if name.endswith(".tex") else self._markup
            yield from environment.get_template(name).generate(values)

    def fill(self, name: str, **values: Any) -> str:
        return "".join(self.stream(name, **values))

    def fragment(self, name: str, **values: Any) -> str:
        """HTML on one line, to go inside another file."""
        return re.sub(r"\s*\n\s*", " ", self.fill(name, **values)).strip()

    @contextmanager
    def _explained(self, name: str) -> Iterator[None]:
        try:
            yield
        except (AutogradeError, OSError):
            raise
        except Exception as error:
            if self._own is None:
                raise
            frames = [
                f for f in extract_tb(error.__traceback__) if self._own in Path(f.filename).parents
            ]
            place = (
                f"{frames[-1].filename}, line {frames[-1].lineno}"
                if frames
                else str(self._own / name)
            )
            if isinstance(error, TemplateSyntaxError):
                place = f"{error.filename}, line {error.lineno}"
            raise ExamError(
                f"{place}: this template cannot be used: {error}. Mend it, or remove it."
            ) from None
