"""Writing a text as HTML that is also well-formed XML, with no script, link or inline style."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Literal, TypeAlias

from markupsafe import Markup, escape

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
    Span,
    Table,
    Words,
    only_paragraph,
)
from autograde.markup.parser import parse
from autograde.markup.plain import span_text
from autograde.resources import data_folder

# Gives the address of the picture with a name.
PictureAddress: TypeAlias = Callable[[str], str]
# `tex` is for MathJax, and `plain` is Unicode text.
Maths: TypeAlias = Literal["mathml", "tex", "plain"]

_PIXELS_PER_POINT = 96 / 72


def to_html(
    text: str,
    picture_address: PictureAddress | None = None,
    *,
    maths: Maths = "mathml",
    strict: bool = False,
    focusable: bool = False,
) -> Markup:
    """Return a text as blocks. With no `picture_address`, a picture is its description.

    With `strict`, it keeps to XHTML 1.1, in which a list has no `start`: one that needs it becomes
    numbered paragraphs. With `focusable`, the keyboard reaches what may scroll sideways: a table
    or a displayed formula.
    """
    writer = _Writer(picture_address, maths, strict=strict, focusable=focusable)
    return Markup(writer.blocks(parse(text)))


def to_inline_html(
    text: str,
    picture_address: PictureAddress | None = None,
    *,
    maths: Maths = "mathml",
    focusable: bool = False,
) -> Markup:
    """Return a text that may stand in a label or a paragraph.

    One paragraph has no element round it. Other blocks are spans, which `stylesheet` lays out.
    """
    blocks = parse(text)
    writer = _Writer(picture_address, maths, spans_only=True, focusable=focusable)
    spans = only_paragraph(blocks)
    return Markup(writer.blocks(blocks) if spans is None else writer.spans(spans))


@cache
def stylesheet() -> str:
    """Return the CSS for what `to_html` and `to_inline_html` write."""
    return (data_folder("templates") / "markup.css").read_text(encoding="utf-8")


class _Writer:
    """Writes blocks and spans. With `spans_only`, a block is a span whose class names its tag."""

    def __init__(
        self,
        picture_address: PictureAddress | None,
        maths: Maths,
        *,
        spans_only: bool = False,
        strict: bool = False,
        focusable: bool = False,
    ) -> None:
        self._picture_address = picture_address
        self._maths = maths
        self._spans_only = spans_only
        self._strict = strict
        self._focusable = focusable

    def blocks(self, blocks: Sequence[Block]) -> str:
        return "\n".join(map(self._block, blocks))

    def spans(self, spans: Sequence[Span]) -> str:
        return "".join(map(self._span, spans))

    def _element(self, tag: str, content: str, attributes: str = "", classes: str = "") -> str:
        classes = f"markup-{tag} {classes}".strip()
        focus = ' tabindex="0"' if self._focusable and tag == "table" else ""
        if self._spans_only:
            return f'<span class="{classes}"{focus}>{content}</span>'
        if tag == "p":
            return f"<p>{content}</p>"
        return f'<{tag} class="{classes}"{attributes}{focus}>{content}</{tag}>'

    def _block(self, block: Block) -> str:
        match block:
            case Paragraph(spans, is_heading):
                content = self.spans(spans)
                # A real heading would break the outline of the page that shows the text.
                return self._element("p", f"<strong>{content}</strong>" if is_heading else content)
            case Listing(text):
                return self._element("pre", f"<code>{escape(text)}</code>")
            case Quotation(blocks):
                return self._element("blockquote", self.blocks(blocks))
            case ItemList():
                return self._list(block)
            case Table():
                return self._table(block)
            case Rule():
                return self._element("hr", "") if self._spans_only else "<hr />"

    def _list(self, block: ItemList) -> str:
        start = "" if block.start in (None, 1) else f' start="{block.start}"'
        items = []
        for number, item in enumerate(block.items, block.start or 0):
            first = only_paragraph(item[:1])
            rest = self.blocks(item if first is None else item[1:])
            if start and self._strict:
                items.append(f"<p>{number}. {self.spans(first or ())}</p>{rest}")
                continue
            content = f"{self.spans(first or ())}\n{rest}".strip()
            if self._spans_only:
                marker = "•" if block.start is None else f"{number}."
                content = f'<span class="markup-marker">{marker} </span>{content}'
            items.append(self._element("li", content))
        if start and self._strict:
            return "\n".join(items)
        return self._element("ul" if block.start is None else "ol", "\n".join(items), start)

    def _table(self, table: Table) -> str:
        rows = []
        for number, row in enumerate(table.rows):
            cells = []
            for cell, alignment in zip(row, table.alignments, strict=True):
                is_head = number == 0 and bool(cell)
                tag, attributes = ("th", ' scope="col"') if is_head else ("td", "")
                cells.append(
                    self._element(tag, self.spans(cell), attributes, f"markup-{alignment}")
                )
            rows.append(self._element("tr", " ".join(cells)))
        if self._spans_only:
            return self._element("table", "\n".join(rows))
        head, *body = rows
        sections = f"<thead>{head}</thead><tbody>{''.join(body)}</tbody>"
        return self._element("table", sections if body else f"<tbody>{head}</tbody>")

    def _span(self, span: Span) -> str:
        match span:
            case Words():
                return _words(span)
            case Formula():
                return _formula(span, self._maths, focusable=self._focusable)
            case Illustration():
                return self._picture(span)
            case LineBreak():
                return "<br />"

    def _picture(self, picture: Illustration) -> str:
        if self._picture_address is None:
            return str(escape(span_text(picture)))
        width = ""
        if picture.share:
            width = f' width="{min(picture.share, 1):.0%}"'
        elif picture.points:
            width = f' width="{picture.points * _PIXELS_PER_POINT:.0f}"'
        address, description = self._picture_address(picture.name), picture.description
        return (
            f'<img class="markup-img" src="{escape(address)}" alt="{escape(description)}"{width} />'
        )


def _words(words: Words) -> str:
    html = str(escape(words.text))
    for tag, is_on in (("code", words.code), ("em", words.italic), ("strong", words.bold)):
        if is_on:
            html = f"<{tag}>{html}</{tag}>"
    return html


@lru_cache(maxsize=4096)
def _formula(span: Formula, maths: Maths, *, focusable: bool) -> str:
    from xml.etree.ElementTree import tostring

    from autograde.markup.maths.mathml import for_browsers
    from autograde.markup.maths.parser import formula_or_none
    from autograde.markup.maths.tex import for_mathjax

    formula = formula_or_none(span.source)
    if formula is None:
        return _words(Words(span.source, code=True))
    if maths == "plain":
        text = escape(span_text(span))
        return f"<br />{text}<br />" if span.is_displayed else str(text)
    if maths == "tex":
        tex = escape(for_mathjax(formula))
        delimited = rf"\[{tex}\]" if span.is_displayed else rf"\({tex}\)"
        return f'<span class="tex">{delimited}</span>'
    element = for_browsers(formula, is_displayed=span.is_displayed)
    element.set("alttext", span_text(span))
    if focusable and span.is_displayed:
        element.set("tabindex", "0")
    return tostring(element, encoding="unicode", short_empty_elements=False)
