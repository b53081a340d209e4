"""Writing a formula's tree for LaTeX or for MathJax."""

import re
from collections.abc import Callable

from autograde.markup.latex_text import tex
from autograde.markup.maths.terms import (
    Applied,
    Bracketed,
    Grid,
    Phrase,
    Row,
    Scripted,
    Symbol,
    Term,
)


def for_latex(formula: Row) -> str:
    """Return the formula for LaTeX's maths mode, without delimiters."""
    return _Writer(tex).row(formula)


def for_mathjax(formula: Row) -> str:
    """Return the formula for MathJax, whose `\\text` takes words as they are."""
    return _Writer(lambda text: re.sub(r"[{}$]", r"\\\g<0>", text)).row(formula)


class _Writer:
    """Writes terms. `escape` writes the words of a phrase."""

    def __init__(self, escape: Callable[[str], str]) -> None:
        self._escape = escape

    def row(self, row: Row) -> str:
        return " ".join(map(self._term, row.terms))

    def _braced(self, row: Row) -> str:
        # Some systems take two braces together for a template's gap.
        inside = self.row(row)
        before = " " if inside.startswith("{") else ""
        after = " " if inside.endswith("}") else ""
        return f"{{{before}{inside}{after}}}"

    def _term(self, term: Term) -> str:
        match term:
            case Symbol():
                return term.tex
            case Phrase(command, text):
                return f"\\{command}{{{self._escape(text)}}}"
            case Row():
                return self._braced(term)
            case Scripted(base, below, above):
                subscript = f"_{self._braced(below)}" if below else ""
                superscript = f"^{self._braced(above)}" if above else ""
                return self._term(base) + subscript + superscript
            case Applied("sqrt", (radicand, index)):
                return rf"\sqrt[{self._braced(index)}]{self._braced(radicand)}"
            case Applied(command, arguments):
                return f"\\{command}" + "".join(map(self._braced, arguments))
            case Bracketed(left, inside, right):
                return rf"\left{left.tex} {self.row(inside)} \right{right.tex}"
            case Grid():
                return self._grid(term)

    def _grid(self, grid: Grid) -> str:
        name = grid.environment
        columns = f"{{{grid.columns}}}" if name == "array" else ""
        rows = [" & ".join(map(self.row, cells)) for cells in grid.rows]
        # At the start of a row, LaTeX would take these for an option of what comes before.
        guarded = ["{}" + row if row.startswith(("[", "*")) else row for row in rows]
        body = r" \\ ".join(guarded)
        return rf"\begin{{{name}}}{columns} {body} \end{{{name}}}"
