"""The size of the grid of bubbles in which a number is given on a scannable sheet."""

from typing import NamedTuple

from autograde.tree.figure import Figure

_POINT_AND_SLASH = "./"
_LEAST_DIGITS = 2
_DIGITS_FOR_DECIMALS = 3
_DIGITS_FOR_A_PAYOFF = 2
_DIGITS_WITHOUT_A_FIGURE = 4


class Grid(NamedTuple):
    """The number of rows of a grid, and the symbols that each has beside 0 to 9."""

    digits: int
    symbols: str


NO_GRID = Grid(0, "")


def grid_for(figure: Figure, answer: str, least_digits: int) -> Grid:
    """Return the grid for an answer about a figure.

    It depends on the leaves, so it does not reveal the answer, unless that would not fit.
    """
    # A minus sign has a bubble of its own, and takes no row.
    printed = " ".join(figure.leaves).replace("-", "")
    has_vectors = "(" in printed
    digits = _DIGITS_FOR_A_PAYOFF if has_vectors else max(map(len, printed.split(" ")))
    if figure.odds:
        # Every chance tree gets both symbols, or the grid would tell whether its value is whole.
        digits += _DIGITS_FOR_DECIMALS
        symbols = _POINT_AND_SLASH
    else:
        symbols = "".join([s for s in _POINT_AND_SLASH if s in printed or s in answer])
    return Grid(max(_LEAST_DIGITS, digits, least_digits, len(answer.lstrip("-"))), symbols)


def grid_without_figure(answer: str, least_digits: int, *, is_count: bool) -> Grid:
    """Return the grid for a question with no figure. It is the same for every answer that fits."""
    digits = max(least_digits or _DIGITS_WITHOUT_A_FIGURE, len(answer.lstrip("-")))
    return Grid(digits, "" if is_count else _POINT_AND_SLASH)
