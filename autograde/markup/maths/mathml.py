"""Writing a formula's tree as MathML, which browsers show and ziamath sets.

It keeps to MathML Core where it can: other alphabets are Unicode's own letters, since Chromium
ignores `mathvariant`. It has as few `mrow` elements as it can, since ziamath sets all that is in
one twice.
"""

import unicodedata
from xml.etree.ElementTree import Element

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

_ALIGNMENTS = {"l": "left", "c": "center", "r": "right"}
_INTEGRALS = "∫∬∮"
_SIGNS = ("+", "−", "±", "∓")
_OPENING = ("(", "[", "{", "⟨", "⌊", "⌈")
_THIN_SPACE = symbols.SYMBOLS[r"\,"]
_THICK_SPACE = symbols.SYMBOLS[r"\;"]
_NAMESPACE = "http://www.w3.org/1998/Math/MathML"
# ziamath needs combining accents, which browsers set off centre, so they get others. Of all bars,
# Chromium stretches only the low line.
_LOW_LINE = "\N{COMBINING LOW LINE}"
_IN_BROWSERS = {
    symbols.ACCENTS[command]: accent
    for command, accent in {
        "hat": "ˆ",
        "tilde": "˜",
        "dot": "˙",
        "ddot": "¨",
        "vec": "→",
        "bar": _LOW_LINE,
        "overline": _LOW_LINE,
    }.items()
}


def to_mathml(formula: Row, *, is_displayed: bool) -> Element:
    """Return a `math` element, with no namespace."""
    terms = _Writer(is_displayed).terms(formula)
    return _element("math", *terms, display="block" if is_displayed else "inline")


def for_browsers(formula: Row, *, is_displayed: bool) -> Element:
    """Return a `math` element for a web page."""
    math = to_mathml(formula, is_displayed=is_displayed)
    math.set("xmlns", _NAMESPACE)
    for operator in math.iter("mo"):
        if operator.text in _IN_BROWSERS:
            operator.text = _IN_BROWSERS[operator.text]
        if operator.text == _LOW_LINE:
            operator.set("stretchy", "true")
    return math


def _element(tag: str, *children: Element, **attributes: str) -> Element:
    element = Element(tag, attributes)
    element.extend(children)
    return element


def _token(tag: str, text: str, **attributes: str) -> Element:
    element = Element(tag, attributes)
    element.text = text
    return element


class _Writer:
    """Writes terms. `alphabet` is Unicode's name for the letters' style, or None for the usual."""

    def __init__(self, is_displayed: bool, alphabet: str | None = None) -> None:
        self._is_displayed = is_displayed
        self._alphabet = alphabet

    def row(self, row: Row) -> Element:
        """Return one element for all the terms. An operator on its own gets no spaces."""
        terms = self.terms(row)
        if len(terms) > 1 or not terms:
            return _element("mrow", *terms)
        if terms[0].tag == "mo":
            terms[0].attrib |= {"lspace": "0", "rspace": "0"}
        return terms[0]

    def terms(self, row: Row) -> list[Element]:
        elements = []
        before: Term | None = None
        for term in row.terms:
            if before is not None and _needs_space(before, term):
                elements.append(self._symbol(_THIN_SPACE))
            if isinstance(term, Symbol) and term.shown in _SIGNS and _expects_operand(before):
                elements.append(_token("mo", term.shown, form="prefix", lspace="0", rspace="0"))
            else:
                elements.append(self._term(term))
            before = term
        return elements

    def _term(self, term: Term) -> Element:
        match term:
            case Symbol():
                return self._symbol(term)
            case Phrase(command, text):
                styled = in_alphabet(text, symbols.PHRASES[command])
                return _token("mtext", styled.replace(" ", "\xa0")) if text else Element("mrow")
            case Row():
                return self.row(term)
            case Scripted():
                return self._scripted(term)
            case Applied():
                return self._applied(term)
            case Bracketed(left, inside, right):
                return _bracketed(left.shown, self.terms(inside), right.shown)
            case Grid():
                return self._grid(term)

    def _symbol(self, symbol: Symbol) -> Element:
        shown = in_alphabet(symbol.shown, self._alphabet or "")
        match symbol.role:
            case "letter" if self._alphabet is None:
                return _token("mi", shown)
            case "letter" | "upright":
                return _token("mi", shown, mathvariant="normal")
            case "number":
                return _token("mn", shown)
            case "function" | "limit":
                return _token("mtext", symbol.shown.replace(" ", "\u2009"))
            case "bracket":
                return _token("mo", shown, stretchy="false", lspace="0", rspace="0")
            case "space":
                return Element("mspace", width=f"{symbols.SPACES[symbol.tex]}em")
            case "large":
                return _token("mo", shown)
            case "operator" if symbol.shown in ",;":
                return _token("mo", shown, lspace="0", rspace="0.17em")
            case "operator" if symbol.shown.isalpha():
                return _token("mo", symbol.shown, lspace="0.28em", rspace="0.28em")
            case "operator":
                return _token("mo", shown, stretchy="false")

    def _scripted(self, term: Scripted) -> Element:
        base, small = term.base, _Writer(False, self._alphabet)
        has_limits = (
            self._is_displayed
            and isinstance(base, Symbol)
            and base.role in ("limit", "large")
            and base.shown not in _INTEGRALS
        )
        if term.below and term.above:
            tag = "munderover" if has_limits else "msubsup"
        elif term.below:
            tag = "munder" if has_limits else "msub"
        else:
            tag = "mover" if has_limits else "msup"
        scripts = [small.row(script) for script in (term.below, term.above) if script]
        return _element(tag, self._term(base), *scripts)

    def _applied(self, term: Applied) -> Element:
        command = term.command
        if command in symbols.ALPHABETS:
            return _Writer(self._is_displayed, symbols.ALPHABETS[command]).row(term.arguments[0])
        is_stacked = command in (*symbols.FRACTIONS, "binom")
        writer = _Writer(False, self._alphabet) if is_stacked else self
        parts = [writer.row(argument) for argument in term.arguments]
        if command in symbols.ACCENTS:
            return _element("mover", *parts, _token("mo", symbols.ACCENTS[command]), accent="true")
        match command:
            case "sqrt":
                return _element("msqrt" if len(parts) == 1 else "mroot", *parts)
            case "binom":
                return _bracketed("(", [_element("mfrac", *parts, linethickness="0")], ")")
            case "overset" | "underset":
                note, base = parts
                stack = _element("mover" if command == "overset" else "munder", base, note)
                if base.tag != "mo":
                    return stack
                return _element(
                    "mrow", self._symbol(_THICK_SPACE), stack, self._symbol(_THICK_SPACE)
                )
            case "underline":
                return _element("munder", *parts, _token("mo", _LOW_LINE), accentunder="true")
            case "boxed":
                return _element("menclose", *parts, notation="box")
            case "dfrac" | "tfrac":
                is_large = "true" if command == "dfrac" else "false"
                return _element("mrow", _element("mfrac", *parts), displaystyle=is_large)
            case _:
                return _element("mfrac", *parts)

    def _grid(self, grid: Grid) -> Element:
        is_aligned = grid.environment == "aligned"
        table = Element("mtable", columnspacing="0em" if is_aligned else "1em")
        if is_aligned:
            table.set("displaystyle", "true")
        writer = _Writer(is_aligned, self._alphabet)
        for cells in grid.rows:
            row = Element("mtr")
            for cell, column in zip(cells, grid.columns, strict=False):
                # The operator that starts the right half of an equation has a left operand.
                terms = (Row(()), *cell.terms) if is_aligned and column == "l" else cell.terms
                row.append(
                    _element("mtd", *writer.terms(Row(terms)), columnalign=_ALIGNMENTS[column])
                )
            table.append(row)
        left, right, _ = symbols.ENVIRONMENTS[grid.environment]
        return _bracketed(left, [table], right) if left else table


def _bracketed(left: str, inside: list[Element], right: str) -> Element:
    row = Element("mrow")
    if left:
        row.append(_token("mo", left, stretchy="true", fence="true", form="prefix"))
    row.extend(inside)
    if right:
        row.append(_token("mo", right, stretchy="true", fence="true", form="postfix"))
    return row


def _nucleus(term: Term) -> Symbol | None:
    """Return the symbol that a term is, apart from its scripts."""
    base = term.base if isinstance(term, Scripted) else term
    return base if isinstance(base, Symbol) else None


def _is_name(term: Term) -> bool:
    symbol = _nucleus(term)
    return symbol is not None and symbol.role in ("function", "limit")


def _expects_operand(term: Term | None) -> bool:
    """Whether a sign after this term belongs to what follows, as in (−1) and x = −1."""
    if term is None:
        return True
    symbol = _nucleus(term)
    return symbol is not None and (symbol.role == "operator" or symbol.shown in _OPENING)


def _needs_space(before: Term, after: Term) -> bool:
    """Whether a thin space parts a function's name from its neighbour, as in n log n."""
    if _is_name(after):
        return not _expects_operand(before)
    following = _nucleus(after)
    is_set_off = following is not None and following.role in ("operator", "bracket")
    return _is_name(before) and not is_set_off


def in_alphabet(text: str, alphabet: str) -> str:
    """Return text in one of Unicode's mathematical alphabets, as far as that has its characters."""
    return "".join(_styled(character, alphabet) for character in text) if alphabet else text


def _styled(character: str, alphabet: str) -> str:
    if (character, alphabet) == ("h", "ITALIC"):
        return "\N{PLANCK CONSTANT}"
    words = unicodedata.name(character, "").split()
    name = " ".join(word for word in words if word not in ("LATIN", "GREEK", "LETTER"))
    # Letters such as ℝ were in Unicode before the rest of their alphabets, under other names.
    older = "BLACK-LETTER" if alphabet == "FRAKTUR" else alphabet
    for style in (f"MATHEMATICAL {alphabet}", older):
        try:
            return unicodedata.lookup(f"{style} {name}")
        except KeyError:
            continue
    return character
