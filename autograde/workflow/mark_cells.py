"""Reading a mark, a bonus or a penalty as a person typed it. Nothing is guessed."""

import re
import unicodedata

from autograde.errors import quote
from autograde.tree.numbers import Number, plain, read_number, rounded

_DECIMAL = re.compile(r"[+-]?(\d{1,9}(\.\d{0,17})?|\.\d{1,17})", re.ASCII)
_DECIMAL_WITH_COMMA = re.compile(r"[+-]?\d+,\d+")
_OUT_OF = re.compile(r"[\d.,]+ ?(/|of|out of) ?[\d.,]+")
_DATE = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d*([ T].*)?|\d\d?[-. ]+[^\W\d]{3}\.?|[^\W\d]{3}[- ]\d+")
# Marks are shown to this many places, so a mark that is typed as it is shown must be accepted.
_PLACES_SHOWN = 4


class BadCell(Exception):
    """Why a cell cannot be used, and what to do. It has no final stop."""


def read_mark(text: str, most: Number, *, has_decimal_commas: bool) -> Number:
    """Return a mark from 0 to `most`, or raise `BadCell`."""
    return within(read_points(text, has_decimal_commas=has_decimal_commas), most)


def within(mark: Number, most: Number) -> Number:
    """Return a mark that is at most `most`, or raise `BadCell`."""
    shown = rounded(most, _PLACES_SHOWN)
    if rounded(mark, _PLACES_SHOWN) == shown:
        return most
    if mark > most:
        raise BadCell(f"{plain(mark)} is over the maximum of {shown}: give from 0 to {shown}")
    return mark


def read_points(text: str, *, has_decimal_commas: bool) -> Number:
    """Return a number of points that is not negative, or raise `BadCell`."""
    tidy = unicodedata.normalize("NFKC", text).strip().removeprefix("'").replace("−", "-")
    if has_decimal_commas and _DECIMAL_WITH_COMMA.fullmatch(tidy):
        tidy = tidy.replace(",", ".")
    if not _DECIMAL.fullmatch(tidy):
        raise BadCell(f"{quote(text)} {_why_not_points(tidy)}")
    points = read_number(tidy)
    if points < 0:
        raise BadCell(f"{quote(text)} is negative: give 0 or more, with no sign")
    return points


def _why_not_points(text: str) -> str:
    if _DECIMAL_WITH_COMMA.fullmatch(text):
        return f"may be a decimal or a list: write one number, such as {text.replace(',', '.')}"
    if _OUT_OF.fullmatch(text):
        return (
            "may be a mark out of a total, or a fraction: write just the points, such as 2 or 0.5"
        )
    if _DATE.fullmatch(text):
        return (
            "is a date, which a spreadsheet may have made of a mark such as 2/3: format the "
            "column as text, and type the points again"
        )
    if text.endswith("%"):
        return "is a percentage: write the points"
    return "is not a number: write the points, such as 2 or 1.5, or leave it empty"
