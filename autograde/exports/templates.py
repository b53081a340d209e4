"""Filling the templates in `templates/export`, or an instructor's own in their place."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from traceback import extract_tb
from typing import Any

from jinja2 import (
    ChoiceLoader,
    FileSystemLoader,
    PrefixLoader,
    StrictUndefined,
    TemplateSyntaxError,
)
from jinja2.sandbox import SandboxedEnvironment
from markupsafe import Markup

from autograde.errors import AutogradeError, ExamError
from autograde.exports.html_texts import HtmlTexts, is_one_paragraph, one_line, plain_html
from autograde.language import decimal_text, say, say_as, say_counted
from autograde.markup.latex import to_latex
from autograde.markup.latex_text import tex
from autograde.markup.text import Markdown
from autograde.resources import data_folder
from autograde.tree.numbers import Number, rounded

_PLACES_OF_A_NUMBER = 5
# What stands before the name of one of our templates, to get it whatever the instructor has.
_SHIPPED = "shipped"


def _as_double(number: Number) -> str:
    """Return the number with all the digits that a float holds."""
    return repr(float(number)).removesuffix(".0")


def _as_decimal(number: Number) -> str:
    """Return the number for students to read, with the decimal mark of their language."""
    return decimal_text(rounded(number))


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
    `Markdown` is set as `html` says, or for LaTeX with its pictures at `latex_picture_path`.
    For the names in `set_aside`, ours are used whatever the instructor has.
    """

    def __init__(self, own: Path | None = None) -> None:
        self._own = own
        folders = [own, shipped_folder()] if own else [shipped_folder()]
        self.html = HtmlTexts()
        self.latex_picture_path: Callable[[str], str] | None = None
        self.set_aside: list[str] = []
        shipped = PrefixLoader({_SHIPPED: FileSystemLoader(shipped_folder())})
        loader = ChoiceLoader([FileSystemLoader(folders, encoding="utf-8-sig"), shipped])
        shared: dict[str, Any] = {
            "loader": loader,
            "undefined": StrictUndefined,
            "trim_blocks": True,
            "lstrip_blocks": True,
            "keep_trailing_newline": True,
            "auto_reload": False,
        }
        self._markup = SandboxedEnvironment(autoescape=True, finalize=self._as_html, **shared)
        # LaTeX is full of braces, so its templates have other brackets.
        self._latex = SandboxedEnvironment(
            block_start_string="((*",
            block_end_string="*))",
            variable_start_string="(((",
            variable_end_string=")))",
            comment_start_string="((=",
            comment_end_string="=))",
            finalize=self._as_latex,
            **shared,
        )
        for environment in (self._markup, self._latex):
            environment.filters["number"] = lambda number: rounded(number, _PLACES_OF_A_NUMBER)
            environment.filters["double"] = _as_double
            environment.filters["decimal"] = _as_decimal
            environment.globals.update(say=say, say_as=say_as, say_counted=say_counted)
        self._markup.filters["fitting"] = lambda text: self.html.fitting(text)
        self._markup.filters["blocks"] = lambda text: self.html.blocks(text)
        self._markup.tests["one_paragraph"] = is_one_paragraph
        self._latex.filters["blocks"] = self._latex_blocks

    def _as_html(self, value: Any) -> Any:
        if isinstance(value, Markup) or not isinstance(value, str):
            return value
        return self.html.inline(value) if isinstance(value, Markdown) else plain_html(value)

    def _as_latex(self, value: Any) -> str:
        if isinstance(value, Markdown):
            return to_latex(value, self.latex_picture_path)
        return value if isinstance(value, Markup) else tex(one_line(str(value)))

    def _latex_blocks(self, text: str) -> Markup:
        paragraphs = [text] if isinstance(text, Markdown) else text.split("\n\n")
        return Markup("\n\n".join(map(self._as_latex, paragraphs)))

    def stream(self, name: str, **values: Any) -> Iterator[str]:
        """Fill a template piece by piece, so that a large file is never all in memory."""
        with self._explained(name):
            environment = self._latex if name.endswith(".tex") else self._markup
            source = f"{_SHIPPED}/{name}" if name in self.set_aside else name
            yield from environment.get_template(source).generate(values)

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
