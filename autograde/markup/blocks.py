"""A text once it is read: blocks, such as paragraphs and lists, that hold spans."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

Alignment: TypeAlias = Literal["left", "center", "right"]


@dataclass(frozen=True)
class Words:
    """Text in one style."""

    text: str
    bold: bool = False
    italic: bool = False
    code: bool = False


@dataclass(frozen=True)
class Formula:
    """Maths as it was written. A displayed formula has a line to itself."""

    source: str
    is_displayed: bool = False


@dataclass(frozen=True)
class Illustration:
    """A picture. The width that was asked for, if any, is a `share` of the column or `points`."""

    name: str
    description: str
    share: float | None = None
    points: float | None = None


@dataclass(frozen=True)
class LineBreak:
    """The end of a line within a paragraph."""


Span: TypeAlias = Words | Formula | Illustration | LineBreak
Spans: TypeAlias = tuple[Span, ...]


@dataclass(frozen=True)
class Paragraph:
    """Spans that flow into lines. A heading of any level is a paragraph in bold."""

    spans: Spans
    is_heading: bool = False


@dataclass(frozen=True)
class Listing:
    """Code, whose spaces and line breaks are kept."""

    text: str


@dataclass(frozen=True)
class Quotation:
    """Blocks that are set in from the margin."""

    blocks: tuple["Block", ...]


@dataclass(frozen=True)
class ItemList:
    """A list that is numbered from `start`, or has bullets if that is None."""

    items: tuple[tuple["Block", ...], ...]
    start: int | None


@dataclass(frozen=True)
class Table:
    """Rows of cells, of which the first is the head.

    `overlong_row` is the source of the first row that had more cells than the head, and lost them.
    """

    rows: tuple[tuple[Spans, ...], ...]
    alignments: tuple[Alignment, ...]
    overlong_row: str = ""


@dataclass(frozen=True)
class Rule:
    """A line across the column."""


Block: TypeAlias = Paragraph | Listing | Quotation | ItemList | Table | Rule


def all_blocks(blocks: Sequence[Block], depth: int = 0) -> Iterator[tuple[Block, int]]:
    """Yield every block in reading order, with the number of lists and quotations round it."""
    for block in blocks:
        yield block, depth
        if isinstance(block, Quotation):
            yield from all_blocks(block.blocks, depth + 1)
        elif isinstance(block, ItemList):
            for item in block.items:
                yield from all_blocks(item, depth + 1)


def all_spans(blocks: Sequence[Block]) -> Iterator[Span]:
    """Yield every span in reading order."""
    for block, _ in all_blocks(blocks):
        if isinstance(block, Paragraph):
            yield from block.spans
        elif isinstance(block, Table):
            yield from (span for row in block.rows for cell in row for span in cell)


def only_paragraph(blocks: Sequence[Block]) -> Spans | None:
    """Return the spans of a text that is one ordinary paragraph, and otherwise None."""
    match blocks:
        case [Paragraph(spans, is_heading=False)]:
            return spans
    return None
