"""Reading a formula into its tree, and refusing whatever is not known."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import cycle, islice

from autograde.errors import quote
from autograde.markup.maths import symbols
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
from autograde.markup.text import MarkupError

LONGEST_FORMULA = 2000
# The time to set a formula can double with each level.
DEEPEST_FORMULA = 8
# amsmath sets no matrix with more columns.
MOST_COLUMNS = 10

_TOKEN = re.compile(r" ?(\\[A-Za-z]+|\\.|[^ ])")
# A decimal comma is written {,}, as in LaTeX.
_NUMBER = re.compile(r" ?([0-9]+(?:(?:\.|\{,\})[0-9]+)*)")
_SIGNED_NUMBER = re.compile(r" ?[-−][0-9]")
# The extra space after a row, as in \\[2pt].
_ROW_SPACE = re.compile(r"(\[ ?-?[0-9.]+ ?(?:pt|em|ex|mm|cm|in) ?\])")
_BRACED_TEXT = re.compile(r" ?\{((?:\\.|[^\\{}])*)\}")
_ESCAPED_IN_TEXT = re.compile(r"\\([ {}%$#&_])")
# All but Latin, Greek and Cyrillic letters, punctuation and the euro.
_BEYOND_THE_FONT = re.compile("[^ -~¡-žΑ-ΡΣ-Ωα-ωЁ-џ–—‘-‚“-„…€]")
_OTHER_NAMES = {"align": "aligned", "align*": "aligned", "split": "aligned"}
_NEGATED = {"=": "≠", "∈": "∉", "≤": "≰", "≥": "≱", "<": "≮", ">": "≯", "⊆": "⊈", "⊨": "⊭"}
_PRIME = symbols.SYMBOLS[r"\prime"]
# What is wrong where a token that ends a row stands out of place. The empty one ends the formula.
_MISPLACED = {
    "": "it ends too soon. Close each {, \\left and \\begin, and give each command its arguments.",
    "}": "a } comes too soon, or closes nothing. Write \\} to show a brace.",
    "&": "& belongs between \\begin{aligned} and \\end{aligned}, or in a matrix. Write \\& to "
    "show it.",
    "\\\\": "\\\\ belongs between \\begin{aligned} and \\end{aligned}, or in a matrix.",
    r"\right": "a \\right has no \\left. Write \\left. for an unseen bracket.",
    r"\end": "an \\end has no \\begin, or comes before a { or a \\left is closed.",
}


@lru_cache(maxsize=4096)
def parse_formula(source: str) -> Row:
    """Return the tree of a formula, or raise `MarkupError` with the cause and the remedy."""
    try:
        if len(source) > LONGEST_FORMULA:
            raise MarkupError(f"it has over {LONGEST_FORMULA:,} characters. Split it up.")
        return _Parser(source).row_until("")
    except MarkupError as error:
        raise MarkupError(f"the formula {quote(source)} cannot be set: {error}") from None


def formula_or_none(source: str) -> Row | None:
    """Return the tree of a formula, or None if it cannot be set."""
    try:
        return parse_formula(source)
    except MarkupError:
        return None


class _Parser:
    """Reads one formula from left to right."""

    def __init__(self, source: str) -> None:
        self._source = " ".join(source.split())
        self._position = 0
        self._depth = 0

    def row_until(self, closing: str) -> Row:
        """Read terms, and then the token that closes them."""
        row = self._row(closing)
        if (token := self._take()) != closing:
            raise MarkupError(_MISPLACED[token])
        return row

    def _peek(self) -> str:
        """Return the next token that is not ignored, or "" at the end."""
        while match := _TOKEN.match(self._source, self._position):
            if match[1] not in symbols.IGNORED:
                return match[1]
            self._position = match.end()
        return ""

    def _take(self) -> str:
        self._peek()
        return self._take_matching(_TOKEN) or ""

    def _take_matching(self, pattern: re.Pattern[str]) -> str | None:
        match = pattern.match(self._source, self._position)
        if match is None:
            return None
        self._position = match.end()
        return match[1]

    @contextmanager
    def _one_level_down(self) -> Iterator[None]:
        self._depth += 1
        if self._depth > DEEPEST_FORMULA:
            raise MarkupError(f"it is nested over {DEEPEST_FORMULA} deep. Split it up.")
        yield
        self._depth -= 1

    def _row(self, closing: str = "") -> Row:
        terms: list[Term] = []
        with self._one_level_down():
            while (token := self._peek()) not in _MISPLACED and token != closing:
                base = Row(()) if token in ("^", "_", "'") else self._term()
                terms.append(self._with_scripts(base))
        return Row(tuple(terms))

    def _with_scripts(self, base: Term) -> Term:
        scripts: dict[str, Row] = {}
        primes: list[Term] = []
        while (token := self._peek()) in ("^", "_", "'"):
            self._take()
            if token == "'":
                primes.append(_PRIME)
            elif token in scripts:
                raise MarkupError(f"one term has {token} twice. Group with braces: x{token}{{ab}}.")
            else:
                scripts[token] = self._script()
        if primes:
            scripts["^"] = Row((*primes, *scripts.get("^", Row(())).terms))
        return Scripted(base, scripts.get("_"), scripts.get("^")) if scripts else base

    def _script(self) -> Row:
        """A number is taken whole, unlike in LaTeX, so that 2^{{d}} is right when d is 10 or -1."""
        if _SIGNED_NUMBER.match(self._source, self._position):
            return Row((self._term(), self._term()))
        return _as_row(self._term())

    def _argument(self) -> Row:
        if self._peek().isascii() and self._peek().isdigit():
            digit = self._take()
            return Row((Symbol(digit, digit, "number"),))
        if self._peek() == "{":
            return _as_row(self._term())
        with self._one_level_down():
            return _as_row(self._term())

    def _term(self) -> Term:
        self._peek()
        if number := self._take_matching(_NUMBER):
            return Symbol(number, number.replace("{,}", ","), "number")
        return self._term_from(self._take())

    def _term_from(self, token: str) -> Term:
        name = token[1:] if token.startswith("\\") else ""
        if token in symbols.SYMBOLS:
            return symbols.SYMBOLS[token]
        if token == "{":
            return self.row_until("}")
        if name == "sqrt" and self._peek() == "[":
            self._take()
            index = self.row_until("]")
            return Applied(name, (self._argument(), index))
        if name in symbols.ARGUMENTS:
            return Applied(name, tuple(self._argument() for _ in range(symbols.ARGUMENTS[name])))
        if name in symbols.PHRASES:
            return self._phrase(name)
        if name == "operatorname":
            return self._operator_name()
        if name == "left":
            return Bracketed(self._bracket(), self.row_until(r"\right"), self._bracket())
        if name == "begin":
            return self._grid()
        if name == "not":
            return self._negated()
        raise MarkupError(_why_unknown(token))

    def _braced_text(self, command: str) -> str:
        text = self._take_matching(_BRACED_TEXT)
        if text is None:
            raise MarkupError(f"\\{command} takes plain words in one pair of braces.")
        return text

    def _phrase(self, command: str) -> Phrase:
        text = self._braced_text(command)
        if re.search(r"[\\$]", _ESCAPED_IN_TEXT.sub("", text)) or not text.isprintable():
            raise MarkupError(f"\\{command} takes only plain words. Close it before any maths.")
        if beyond := _BEYOND_THE_FONT.search(text):
            raise MarkupError(f"its font lacks {quote(beyond[0])}. Put that outside the formula.")
        return Phrase(command, _ESCAPED_IN_TEXT.sub(r"\1", text))

    def _operator_name(self) -> Symbol:
        star = self._take() if self._peek() == "*" else ""
        name = self._braced_text("operatorname").replace(r"\,", " ").strip()
        if not re.fullmatch(r"[A-Za-z][A-Za-z0-9 -]*", name):
            raise MarkupError("\\operatorname takes a name in Latin letters. Use \\text instead.")
        spaced = name.replace(" ", r"\,")
        return Symbol(rf"\operatorname{star}{{{spaced}}}", name, "limit" if star else "function")

    def _bracket(self) -> Symbol:
        token = self._take()
        if token == ".":
            return symbols.NO_BRACKET
        symbol = symbols.SYMBOLS.get(token)
        if symbol is None or symbol.role != "bracket":
            raise MarkupError("\\left and \\right each take a bracket, such as ( or \\{, or a dot.")
        return symbol

    def _negated(self) -> Symbol:
        symbol = symbols.SYMBOLS.get(self._take())
        if symbol is None or symbol.shown not in _NEGATED:
            raise MarkupError(f"\\not goes only before one of {' '.join(_NEGATED)}. Use \\neg.")
        return symbols.SYMBOLS[_NEGATED[symbol.shown]]

    def _grid(self) -> Grid:
        written = self._braced_text("begin")
        name = _OTHER_NAMES.get(written, written)
        if name not in symbols.ENVIRONMENTS:
            known = ", ".join(symbols.ENVIRONMENTS)
            raise MarkupError(f"{quote(written)} is no known environment. Choose from: {known}.")
        columns = symbols.ENVIRONMENTS[name].columns
        if name == "array":
            columns = self._braced_text("begin{array}").replace(" ", "")
            if not re.fullmatch("[lcr]+", columns):
                raise MarkupError("an array's columns are l, c or r. For rules, use a table.")
        rows = self._grid_rows()
        if self._braced_text("end") != written:
            raise MarkupError(f"\\begin{{{written}}} must be closed by \\end{{{written}}}.")
        count, most = max(map(len, rows)), 2 if name == "cases" else MOST_COLUMNS
        if count > most:
            raise MarkupError(f"{name} takes at most {most} columns. Remove an &.")
        return Grid(name, "".join(islice(cycle(columns), count)), rows)

    def _grid_rows(self) -> tuple[tuple[Row, ...], ...]:
        rows = [[self._row()]]
        while (token := self._take()) != r"\end":
            if token == "\\\\":
                self._take_matching(_ROW_SPACE)
                rows.append([])
            elif token != "&":
                raise MarkupError(_MISPLACED[token])
            rows[-1].append(self._row())
        if len(rows) > 1 and rows[-1] == [Row(())]:
            rows.pop()
        return tuple(map(tuple, rows))


def _as_row(term: Term) -> Row:
    return term if isinstance(term, Row) else Row((term,))


def _why_unknown(token: str) -> str:
    from difflib import get_close_matches

    if token in _MISPLACED:
        return _MISPLACED[token]
    if token in ("^", "_", "'"):
        return f"{token} stands where a term should. Put the term first, or in braces."
    if token in ("$", "#"):
        return f"{token} cannot stand in a formula. Write \\{token} to show it."
    if not token.startswith("\\"):
        return f"{quote(token)} is no known symbol. Put words in \\text{{...}}."
    known = [*symbols.SYMBOLS, *(f"\\{name}" for name in [*symbols.ARGUMENTS, *symbols.PHRASES])]
    if near := get_close_matches(token, known, n=1, cutoff=0.78):
        return f"{quote(token)} is no known command. Did you mean {near[0]}?"
    return (
        f"{quote(token)} is no known command. Write a name as \\operatorname{{...}} and words as "
        "\\text{...}, or show the formula as a picture."
    )
