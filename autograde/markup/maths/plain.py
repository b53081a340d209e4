"""Writing a formula's tree as one line of Unicode text, such as (a + b)/2 or b^(d/2)."""

import re

from autograde.markup.maths import symbols
from autograde.markup.maths.mathml import in_alphabet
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

_RAISED = str.maketrans("0123456789−∗", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻*")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
# What needs no brackets as part of a fraction, or as a script.
_SINGLE = re.compile(r"[0-9.,]+|.(?:_\w|[₀-₉]+)?")


def formula_text(formula: Row) -> str:
    """Return the formula as text that keeps its meaning."""
    pieces: list[str] = []
    follows_operand = False
    for term in formula.terms:
        text = _term(term)
        base = term.base if isinstance(term, Scripted) else term
        role = base.role if isinstance(base, Symbol) else ""
        if text in (",", ";"):
            text += " "
        elif role == "operator" and follows_operand:
            text = f" {text} "
        elif role in ("function", "limit", "large"):
            text = f" {text} " if follows_operand else f"{text} "
        elif _is_fraction(term) and not _stands_apart(term, formula):
            text = f"({text})"
        elif isinstance(term, Scripted | Applied) and re.search(r"[_^√][\w.]+$", text):
            text += " "
        if role == "bracket" and pieces:
            pieces[-1] = pieces[-1].rstrip() if follows_operand else pieces[-1]
        pieces.append(text)
        follows_operand = role != "operator" and not text.endswith(("(", "[", "{"))
    return " ".join("".join(pieces).split()).replace(" ,", ",")


def _is_fraction(term: Term) -> bool:
    while isinstance(term, Row) and len(term.terms) == 1:
        [term] = term.terms
    return isinstance(term, Applied) and term.command in symbols.FRACTIONS


def _stands_apart(term: Term, row: Row) -> bool:
    """Whether a term has no neighbour that could be read as part of it."""
    position = next(number for number, other in enumerate(row.terms) if other is term)
    neighbours = (*row.terms[:position][-1:], *row.terms[position + 1 :][:1])
    return all(
        isinstance(other, Symbol) and other.role == "operator" and other.shown != "÷"
        for other in neighbours
    )


def _term(term: Term) -> str:
    match term:
        case Symbol():
            return term.shown
        case Phrase():
            return term.text
        case Row():
            return formula_text(term)
        case Scripted(base, below, above):
            ends_in_script = isinstance(base, Row) and any(
                isinstance(last, Scripted) and last.above for last in base.terms[-1:]
            )
            text = f"({_term(base)})" if _is_fraction(base) or ends_in_script else _term(base)
            return text + _subscript(below) + _superscript(above)
        case Applied():
            return _applied(term)
        case Bracketed(left, inside, right):
            return left.shown + formula_text(inside) + right.shown
        case Grid(environment, _, rows):
            opening, closing, _ = symbols.ENVIRONMENTS[environment]
            if environment == "aligned":
                rows = tuple((Row(sum((cell.terms for cell in cells), ())),) for cells in rows)
            lines = (", ".join(map(formula_text, cells)) for cells in rows)
            return opening + "; ".join(lines) + ("}" if environment == "cases" else closing)


def _grouped(row: Row) -> str:
    text = formula_text(row)
    return text if _SINGLE.fullmatch(text) else f"({text})"


def _subscript(row: Row | None) -> str:
    if row is None:
        return ""
    text = formula_text(row)
    return text.translate(_LOWERED) if text.isdecimal() else f"_{_grouped(row)}"


def _superscript(row: Row | None) -> str:
    if row is None:
        return ""
    text = formula_text(row)
    return text.translate(_RAISED) if re.fullmatch("−?[0-9]+|′+|∗", text) else f"^{_grouped(row)}"


def _applied(term: Applied) -> str:
    command, first, last = term.command, term.arguments[0], term.arguments[-1]
    if command in symbols.FRACTIONS:
        return f"{_grouped(first)}/{_grouped(last)}"
    if command in symbols.ACCENTS:
        return _grouped(first) + symbols.ACCENTS[command]
    match command:
        case "sqrt" if len(term.arguments) == 1:
            return f"√{_grouped(first)}"
        case "sqrt":
            return f"{_grouped(first)}^(1/{_grouped(last)})"
        case "binom":
            return f"C({formula_text(first)}, {formula_text(last)})"
        case "overset":
            return formula_text(last) + _superscript(first)
        case "underset":
            return formula_text(last) + _subscript(first)
        case "mathbb":
            return in_alphabet(formula_text(first), symbols.ALPHABETS[command])
        case _:
            return formula_text(first)
