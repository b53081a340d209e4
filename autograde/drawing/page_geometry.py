"""The room on a page, and the most legible way to fit a tree into it."""

from collections.abc import Sequence

from autograde.drawing.layout import Layout, Style, lay_out, needs_of
from autograde.errors import DrawingError
from autograde.exam.page_maps import CODE, INSET, MARKER
from autograde.exam.records import PAPER_SIZES, Printing
from autograde.tree.figure import Figure

MARGIN = 42.0
_LANDSCAPE_MARGIN = 30.0
# The room at the head and the foot of a scannable page for its markers and codes.
BAND = INSET + (MARKER + CODE) / 2 + 7

# The sizes of a figure's values and labels, best first. The last is the least that is legible.
_USUAL_SIZES = ((10, 8), (9, 7.5), (8, 7), (7, 7))
_LARGE_SIZES = ((16, 14), (14, 14))


class PageGeometry:
    """The paper size, margins and type sizes that an exam's print settings give."""

    def __init__(self, printing: Printing) -> None:
        self.printing = printing
        self.body, self.small = (16.0, 14.0) if printing.large_print else (10.0, 8.5)
        self._foot = 2.6 * self.small

    def size(self, landscape: bool) -> tuple[float, float]:
        short, long = PAPER_SIZES[self.printing.paper]
        return (long, short) if landscape else (short, long)

    def margin(self, landscape: bool) -> float:
        return _LANDSCAPE_MARGIN if landscape else MARGIN

    def width(self, landscape: bool) -> float:
        return self.size(landscape)[0] - 2 * self.margin(landscape)

    def height(self, landscape: bool) -> float:
        if self.printing.scannable:
            return self.size(landscape)[1] - 2 * BAND
        return self.size(landscape)[1] - 2 * self.margin(landscape) - self._foot + 10

    def fit_all(
        self, figures: Sequence[Figure], *, bubbles: bool = False
    ) -> tuple[list[Layout], bool]:
        """Layouts for figures that share their pages, which are turned if any needs that."""
        fits = [self.fit(figure, bubbles=bubbles) for figure in figures]
        landscape = any(turned for _, turned in fits)
        return [
            layout if turned == landscape else self.fit(figure, only_turned=True)[0]
            for figure, (layout, turned) in zip(figures, fits, strict=True)
        ], landscape

    def fit(
        self, figure: Figure, *, only_turned: bool = False, bubbles: bool = False
    ) -> tuple[Layout, bool]:
        """The most legible layout of a figure, and whether its page must be turned for it."""
        needs = needs_of(figure)
        sizes = _LARGE_SIZES if self.printing.large_print else _USUAL_SIZES
        roomy = sizes if self.printing.large_print else sizes[:-1]
        for landscape, staggered, choices in (
            (False, False, roomy),
            (True, False, sizes),
            (True, True, sizes),
            (False, False, sizes),
            (False, True, sizes),
        ):
            if (only_turned and not landscape) or (bubbles and staggered):
                continue
            room = self.width(landscape), self.height(landscape) - (7 if bubbles else 2) * self.body
            for columns in (False, True)[: needs.payoffs]:
                for size, label_size in choices:
                    style = Style(size, label_size, columns, staggered, bubbles)
                    if layout := lay_out(needs, style, *room):
                        return layout, landscape
        shape = needs.shape
        raise DrawingError(
            f"a tree of {shape.leaf_count} leaves and depth {max(shape.depths)}, with values of "
            f"{needs.payoff} characters, does not fit {self.printing.paper.title()} paper at "
            f"{sizes[-1][0]} pt. Use fewer leaves or shorter values"
            + (", or turn off large print." if self.printing.large_print else ".")
        )
