"""Fitting the grid for a student's id, on scannable spare papers, to the ids of the roster."""

import tomllib
from collections.abc import Sequence
from string import ascii_uppercase, digits

from msgspec.structs import replace

from autograde.blueprint.loader import MAX_ID_LENGTH
from autograde.errors import DrawingError
from autograde.exam.records import Printing
from autograde.printing.bubbles import id_grid
from autograde.printing.pages import PageComposer
from autograde.words import counted, listed

# Every symbol that a grid can have, in the order of its bubbles.
_SYMBOLS = digits + ascii_uppercase + "/_.-"


def fitted_to_roster(printing: Printing, blueprint: str, ids: Sequence[str]) -> Printing:
    """Return the settings with an id grid that fits these ids.

    The grid has a row for each character of the longest id, and a bubble for each symbol. What the
    text of the `blueprint` sets is kept. If no grid could hold the ids, nothing is changed.
    """
    if not (printing.scannable and ids):
        return printing
    length, used = max(map(len, ids)), set("".join(ids).upper())
    if length > MAX_ID_LENGTH or not used <= set(_SYMBOLS):
        return printing
    fitted, chosen = printing, tomllib.loads(blueprint)
    if "id-length" not in chosen:
        fitted = replace(fitted, id_length=length)
    if "id-alphabet" not in chosen:
        alphabet = "".join(symbol for symbol in _SYMBOLS if symbol in used or symbol in digits)
        fitted = replace(fitted, id_alphabet=alphabet)
    return fitted if _fits_the_page(fitted) else printing


def _fits_the_page(printing: Printing) -> bool:
    """Return whether the grid fits in large print on A4, as a spare may be printed later."""
    press = PageComposer(replace(printing, paper="a4", large_print=True, fonts=()))
    try:
        id_grid(press, press.width(landscape=False))
    except DrawingError:
        return False
    return True


def grid_warnings(printing: Printing, ids: Sequence[str]) -> list[str]:
    """Return a warning if some of these students could not fill in their id on a spare paper."""
    if not printing.scannable:
        return []
    symbols = set(printing.id_alphabet.upper())
    misfits = [i for i in ids if len(i) != printing.id_length or not set(i.upper()) <= symbols]
    if not misfits:
        return []
    return [
        f"The spare papers' id grid has {counted(printing.id_length, 'row')} of "
        f"{printing.id_alphabet}, which does not fit {listed(misfits, most=5)}. If such a student "
        "sits a spare, their id has to be typed in after scanning."
    ]
