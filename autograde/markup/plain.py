"""Writing a text without its markup, for a drop-down list, a file's name or the terminal."""

from collections.abc import Iterator, Sequence

from autograde.markup.blocks import (
    Block,
    Formula,
    Illustration,
    ItemList,
    LineBreak,
    Listing,
    Paragraph,
    Quotation,
    Span,
    Table,
    Words,
    all_blocks,
    all_spans,
)
from autograde.markup.parser import parse
from autograde.markup.text import Markdown


def to_plain(text: str, *, keep_lines: bool = False) -> str:
    """Return `Markdown` as one line of plain text, and any other text as it is.

    Maths is in Unicode, and a picture is its description. With `keep_lines`, each paragraph, list
    item and table row has a line of its own.
    """
    if not isinstance(text, Markdown):
        return text
    lines = "\n".join(_lines(parse(text)))
    return lines if keep_lines else " ".join(lines.split())


def prose_of(text: str) -> str:
    """Return a text's paragraphs as one plain line, without its tables, code and list markers."""
    if isinstance(text, Markdown):
        blocks = (block for block, _ in all_blocks(parse(text)))
        text = " ".join(_text(block.spans) for block in blocks if isinstance(block, Paragraph))
    return " ".join(text.split())


def words_of(text: str) -> str:
    """Return what the fonts for text must set of a text: its words and code, and no formula."""
    if not isinstance(text, Markdown):
        return text
    blocks = parse(text)
    words = [span.text for span in all_spans(blocks) if isinstance(span, Words)]
    code = [block.text for block, _ in all_blocks(blocks) if isinstance(block, Listing)]
    return " ".join(words + code)


def span_text(span: Span) -> str:
    """Return one span as plain text."""
    match span:
        case Words():
            return span.text
        case Formula():
            from autograde.markup.maths.parser import formula_or_none
            from autograde.markup.maths.plain import formula_text

            formula = formula_or_none(span.source)
            return span.source if formula is None else formula_text(formula)
        case Illustration():
            return f"[{span.description or span.name}]"
        case LineBreak():
            return "\n"


def _text(spans: Sequence[Span]) -> str:
    return "".join(
        f"\n{span_text(span)}\n"
        if isinstance(span, Formula) and span.is_displayed
        else span_text(span)
        for span in spans
    )


def _lines(blocks: Sequence[Block]) -> Iterator[str]:
    for block in blocks:
        match block:
            case Paragraph():
                yield from filter(None, map(str.strip, _text(block.spans).split("\n")))
            case Listing():
                yield from block.text.split("\n")
            case Quotation():
                yield from _lines(block.blocks)
            case ItemList():
                yield from _list_lines(block)
            case Table():
                yield from (" | ".join(map(_text, row)) for row in block.rows)


def _list_lines(block: ItemList) -> Iterator[str]:
    for number, item in enumerate(block.items, block.start or 0):
        marker = "• " if block.start is None else f"{number}. "
        first, *rest = list(_lines(item)) or [""]
        yield marker + first
        yield from (" " * len(marker) + line for line in rest)
