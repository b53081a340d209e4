"""Setting a `Markdown` text as lines for a page: its paragraphs, lists, code and tables.

A bare factor of a type size is a length that was chosen by eye.
"""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache

from autograde.drawing.rich_lines import (
    CODE_SCALE,
    LEADING,
    LineBreaker,
    Style,
    TextLine,
    fitted_picture,
    reads_leftwards,
)
from autograde.drawing.scene import Anchor, Element, Group, Line, box
from autograde.drawing.typesetting import Typesetter
from autograde.errors import DrawingError
from autograde.markup.blocks import (
    Block,
    Formula,
    Illustration,
    ItemList,
    LineBreak,
    Listing,
    Paragraph,
    Quotation,
    Rule,
    Spans,
    Table,
    all_spans,
    only_paragraph,
)
from autograde.markup.parser import parse

__all__ = ["RichText", "TextLine", "fitted_picture"]

_BULLETS = "•–"
# The greys of rules, and of the ground behind code and a table's head.
_RULE = 0.45
_GROUND = 0.94
# A table or a listing with no more rows than this stays on one page.
_MOST_ROWS_KEPT = 12
# A table's row is never split, so it may be at most this many times as high as a picture.
_TALLEST_ROW = 1.8
# The width, in ems, within which a text that has no column yet is measured.
_UNBOUNDED = 1000


class RichText:
    """Sets texts with the fonts and the pictures of one print run, each text once.

    No picture or formula is higher than `tallest` points.
    """

    def __init__(
        self, setter: Typesetter, pictures: Mapping[str, bytes], tallest: float = 400.0
    ) -> None:
        self._setter = setter
        self._tallest_row = _TALLEST_ROW * tallest
        self._breaker = LineBreaker(setter, pictures, tallest)
        self._lines = lru_cache(maxsize=2048)(self._lines_afresh)
        self._natural_width = lru_cache(maxsize=2048)(self._natural_width_afresh)

    def lines(
        self, text: str, width: float, size: float, *, bold: bool = False, grey: float = 0
    ) -> list[TextLine]:
        """Return the lines of a text. Raise `DrawingError` for a formula that cannot fit."""
        return list(self._lines(text, width, Style(size, bold, grey)))

    def natural_width(self, text: str, size: float, *, bold: bool = False) -> float:
        """Return the width of a text on one line, or infinity if it needs a column to itself."""
        return self._natural_width(text, Style(size, bold))

    def _lines_afresh(self, text: str, width: float, style: Style) -> list[TextLine]:
        return self._blocks(parse(text), width, style, depth=0)

    def _natural_width_afresh(self, text: str, style: Style) -> float:
        blocks = parse(text)
        spans = only_paragraph(blocks) if blocks else ()
        if spans is None or LineBreak() in spans:
            return math.inf
        if len(spans) > 1 and any(
            isinstance(span, Formula) and span.is_displayed for span in spans
        ):
            return math.inf
        if any(isinstance(span, Illustration) and span.share for span in spans):
            return math.inf
        _, width = self._breaker.widths(spans, _UNBOUNDED * style.size, style)
        return width

    def _blocks(
        self, blocks: Sequence[Block], width: float, style: Style, depth: int
    ) -> list[TextLine]:
        lines: list[TextLine] = []
        for block in blocks:
            if lines:
                # What leads into a list, a table or code stays with it.
                is_lead_in = not isinstance(block, Paragraph) or lines[-1].keep_with_next
                gap = 0.15 if depth and isinstance(block, ItemList) else 0.5
                lines[-1] = _with_gap(lines[-1], gap * style.size, keep_with_next=is_lead_in)
            lines += self._block(block, width, style, depth)
        return lines

    def _block(self, block: Block, width: float, style: Style, depth: int) -> list[TextLine]:
        match block:
            case Paragraph(spans, is_heading=False):
                return self._breaker.lines(spans, width, style)
            case Paragraph():
                lines = self._breaker.lines(block.spans, width, style._replace(bold=True))
                return [line._replace(keep_with_next=True) for line in lines]
            case Listing():
                return self._listing(block, width, style)
            case Quotation():
                return self._quotation(block, width, style, depth)
            case ItemList():
                return self._list(block, width, style, depth)
            case Table():
                return self._table(block, width, style)
            case Rule():
                middle = style.size / 2
                rule = Line(((0, middle), (width, middle)), 0.5, _RULE)
                return [TextLine(style.size, [rule], baseline=style.size)]

    def _listing(self, listing: Listing, width: float, style: Style) -> list[TextLine]:
        """Code is shrunk a little to keep its lines whole. One that is still too long runs on."""
        setter, padding = self._setter, 0.5 * style.size
        room, texts = width - 2 * padding, listing.text.split("\n")
        widest = max(1, *(setter.width(text, False, "mono") for text in texts))
        size = max(0.8 * style.size, min(CODE_SCALE * style.size, room / widest))
        rows = []
        for text in texts:
            while len(text) > 1 and setter.width(text, False, "mono") * size > room + 0.01:
                rows.append(setter.longest_fit(text, room / size, False, "mono"))
                text = text[len(rows[-1]) :]
            rows.append(text)
        lines = []
        for number, row in enumerate(rows, 1):
            above = padding / 2 if number == 1 else 0
            height = above + LEADING * size + (padding / 2 if number == len(rows) else 0)
            # The grounds overlap by a hair, so that no seam shows between them.
            ground = box(0, -0.2, width, height + 0.2, _GROUND, line=0)
            code = setter.text(padding, above + size, row, size, grey=style.grey, face="mono")
            lines.append(TextLine(height, [ground, code], baseline=above + size))
        return _kept_together(lines)

    def _quotation(
        self, block: Quotation, width: float, style: Style, depth: int
    ) -> list[TextLine]:
        indent = style.size
        is_leftwards = reads_leftwards(list(all_spans([block])))
        x, shift = (width - 1, 0.0) if is_leftwards else (1.0, indent)
        lines = []
        for line in self._blocks(block.blocks, width - indent, style, depth):
            bar = Line(((x, 0), (x, line.height)), 1.5, _RULE)
            lines.append(line._replace(items=[bar, Group(shift, 0, line.items)]))
        return lines

    def _list(self, block: ItemList, width: float, style: Style, depth: int) -> list[TextLine]:
        size = style.size
        is_leftwards = reads_leftwards(list(all_spans([block])))
        if block.start is None:
            markers = [_BULLETS[depth % len(_BULLETS)]] * len(block.items)
        else:
            numbers = range(block.start, block.start + len(block.items))
            markers = [f".{number}" if is_leftwards else f"{number}." for number in numbers]
        indent = max(1.5, *(self._setter.width(marker) + 0.7 for marker in markers)) * size
        anchor: Anchor = "start" if is_leftwards else "end"
        x, shift = (width - indent + size / 2, 0.0) if is_leftwards else (indent - size / 2, indent)
        lines: list[TextLine] = []
        for marker, item in zip(markers, block.items, strict=True):
            if lines:
                lines[-1] = _with_gap(lines[-1], 0.15 * size)
            own = self._blocks(item, width - indent, style, depth + 1)
            for number, line in enumerate(own or [TextLine(LEADING * size, [], baseline=size)]):
                items: list[Element] = [Group(shift, 0, line.items)]
                if number == 0:
                    sign = self._setter.text(
                        x, line.baseline, marker, size, anchor, grey=style.grey
                    )
                    items.insert(0, sign)
                lines.append(line._replace(items=items))
        return lines

    def _table(self, table: Table, width: float, style: Style) -> list[TextLine]:
        """Each row is one line. A table that is too wide wraps its cells, and then shrinks."""
        least, most = self._column_widths(table, width, style)
        if sum(least) > width:
            style = style._replace(size=style.size * max(0.7, width / sum(least)))
            least, most = self._column_widths(table, width, style)
        widths = _shared_out(width, least, most)
        lines = []
        for number, row in enumerate(table.rows):
            lines.append(self._row(row, table, widths, style, is_head=number == 0))
            if lines[-1].height > self._tallest_row:
                raise DrawingError(
                    f"row {number + 1} of a table is too tall for a page. Split it, or use fewer "
                    "columns."
                )
        return _kept_together(lines)

    def _column_widths(
        self, table: Table, width: float, style: Style
    ) -> tuple[list[float], list[float]]:
        """Return the least width that each column needs, and the most that it could use."""
        least, most = [], []
        room = width / len(table.alignments) if _has_pictures(table) else width
        for head, *body in zip(*table.rows, strict=True):
            measures = [self._breaker.widths(head, room - style.size, style._replace(bold=True))]
            measures += [self._breaker.widths(cell, room - style.size, style) for cell in body]
            least.append(max(style.size, *(word for word, _ in measures)) + style.size)
            most.append(max(style.size, *(line for _, line in measures)) + style.size)
        return least, most

    def _row(
        self, row: Sequence[Spans], table: Table, widths: list[float], style: Style, is_head: bool
    ) -> TextLine:
        size, padding = style.size, 0.2 * style.size
        style = style._replace(bold=style.bold or is_head)
        cells = [
            self._breaker.lines(cell, width - size, style, alignment)
            for cell, width, alignment in zip(row, widths, table.alignments, strict=True)
        ]
        baseline = padding + max([size, *(cell[0].baseline for cell in cells if cell)])
        texts: list[Element] = []
        lefts = [sum(widths[:column]) for column in range(len(widths))]
        bottom = baseline + (LEADING - 1) * size
        for cell, left in zip(cells, lefts, strict=True):
            y = baseline - cell[0].baseline if cell else 0
            for line in cell:
                texts.append(Group(left + size / 2, y, line.items))
                y += line.height
            bottom = max(bottom, y)
        height, fill = bottom + padding, _GROUND if is_head else 1
        frames = [
            box(left, 0, width, height, fill, 0.5, _RULE)
            for left, width in zip(lefts, widths, strict=True)
        ]
        return TextLine(height, [*frames, *texts], baseline=baseline)


def _has_pictures(table: Table) -> bool:
    return any(isinstance(span, Illustration) for span in all_spans([table]))


def _shared_out(width: float, least: list[float], most: list[float]) -> list[float]:
    """Return the columns' widths. What is spare goes to those that would wrap the most."""
    if sum(most) <= width:
        return most
    if sum(least) >= width:
        return [needed * width / sum(least) for needed in least]
    share = (width - sum(least)) / (sum(most) - sum(least))
    return [low + (high - low) * share for low, high in zip(least, most, strict=True)]


def _with_gap(line: TextLine, gap: float, *, keep_with_next: bool = False) -> TextLine:
    return line._replace(height=line.height + gap, keep_with_next=keep_with_next)


def _kept_together(lines: list[TextLine]) -> list[TextLine]:
    """Keep a few rows on one page. Of many, keep the first with the second."""
    kept = len(lines) - 1 if len(lines) <= _MOST_ROWS_KEPT else 1
    return [line._replace(keep_with_next=number < kept) for number, line in enumerate(lines)]
