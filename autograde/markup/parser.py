"""Reading a text into blocks and spans."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

from autograde.markup.blocks import (
    Alignment,
    Block,
    Formula,
    Illustration,
    ItemList,
    LineBreak,
    Listing,
    Paragraph,
    Quotation,
    Rule,
    Span,
    Spans,
    Table,
    Words,
)
from autograde.markup.text import Markdown

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode

# A line with none of these has no markup, and needs no parser.
_MARKUP = re.compile(r"[\\`*_$\[&\n]")
# XML allows none of these, and no font shows them.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_WIDTH = re.compile(r"\{ *width *= *([0-9]{1,4}(?:\.[0-9]+)?) *(%|cm|mm|in) *\}")
_POINTS = {"cm": 72 / 2.54, "mm": 72 / 25.4, "in": 72.0}
_ALIGNMENTS: dict[object, Alignment] = {"text-align:center": "center", "text-align:right": "right"}
_UNSTYLED = Words("")


@lru_cache(maxsize=4096)
def parse(text: str) -> tuple[Block, ...]:
    """Return the blocks of a text. One that is not `Markdown` is a single paragraph, as it is."""
    source = _printable(text.replace("\r\n", "\n"))
    if not source.strip():
        return ()
    if not isinstance(text, Markdown) or not _MARKUP.search(source):
        return (Paragraph((Words(source),)),)
    from autograde.markup.dialect import syntax_tree

    return _blocks(syntax_tree(source))


def _printable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", str.__str__(text))


def _blocks(parent: "SyntaxTreeNode") -> tuple[Block, ...]:
    return tuple(map(_block, parent.children))


def _block(node: "SyntaxTreeNode") -> Block:
    match node.type:
        case "fence":
            return Listing(node.content.rstrip("\n").expandtabs(4))
        case "math_block":
            return Paragraph((Formula(node.content.strip(), is_displayed=True),))
        case "blockquote":
            return Quotation(_blocks(node))
        case "bullet_list":
            return ItemList(tuple(map(_blocks, node.children)), None)
        case "ordered_list":
            return ItemList(tuple(map(_blocks, node.children)), int(node.attrs.get("start", 1)))
        case "table":
            return _table(node)
        case "hr":
            return Rule()
        case _:
            return Paragraph(_spans(node), is_heading=node.type == "heading")


def _table(node: "SyntaxTreeNode") -> Table:
    rows = [row.children for section in node.children for row in section.children]
    alignments = (_ALIGNMENTS.get(cell.attrs.get("style"), "left") for cell in rows[0])
    return Table(
        tuple(tuple(map(_spans, cells)) for cells in rows),
        tuple(alignments),
        node.meta.get("overlong_row", ""),
    )


def _spans(node: "SyntaxTreeNode") -> Spans:
    """Return a block's spans, with neighbours of one style joined and each width on its picture."""
    spans: list[Span] = []
    for span in _flattened(node.children, _UNSTYLED):
        last = spans[-1] if spans else None
        if isinstance(span, Words):
            if isinstance(last, Illustration) and (width := _WIDTH.match(span.text)):
                spans[-1] = _with_width(last, float(width[1]), width[2])
                span = replace(span, text=span.text[width.end() :])
            elif isinstance(last, Words) and replace(last, text=span.text) == span:
                span = replace(span, text=last.text + span.text)
                spans.pop()
            if not span.text:
                continue
        spans.append(span)
    return tuple(spans)


def _with_width(picture: Illustration, amount: float, unit: str) -> Illustration:
    if unit == "%":
        return replace(picture, share=amount / 100)
    return replace(picture, points=amount * _POINTS[unit])


def _flattened(nodes: Sequence["SyntaxTreeNode"], style: Words) -> Iterator[Span]:
    for node in nodes:
        match node.type:
            case "text" | "text_special":
                yield replace(style, text=_printable(node.content))
            case "code_inline":
                yield replace(style, text=node.content, code=True)
            case "softbreak":
                yield replace(style, text=" ")
            case "hardbreak":
                yield LineBreak()
            case "math_inline" | "math_block":
                yield Formula(node.content.strip(), is_displayed=node.type == "math_block")
            case "strong":
                yield from _flattened(node.children, replace(style, bold=True))
            case "em":
                yield from _flattened(node.children, replace(style, italic=True))
            case "image":
                yield Illustration(str(node.attrs["src"]), _description(node))
            case "link":
                yield from _flattened(node.children, style)
                yield replace(style, text=_printable(f" ({node.attrs['href']})"))
            case _:
                yield from _flattened(node.children, style)


def _description(image: "SyntaxTreeNode") -> str:
    words = []
    for span in _flattened(image.children, _UNSTYLED):
        if isinstance(span, Words):
            words.append(span.text)
        elif isinstance(span, Formula):
            words.append(span.source)
    return "".join(words).strip()
