"""Texts as HTML that a learning system shows as meant, and takes for no syntax of its own."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from markupsafe import Markup, escape

from autograde.markup.blocks import only_paragraph
from autograde.markup.html import to_html, to_inline_html
from autograde.markup.parser import parse
from autograde.markup.text import Markdown

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
# Braces open a gap in Moodle and a tag in PrairieLearn, and square brackets a blank in Canvas.
_BRACKETS = str.maketrans({bracket: f"&#{ord(bracket)};" for bracket in "{}[]"})
_FORMULA_OR_MARKUP = re.compile(
    r'<span class="tex">\\(?P<opening>[(\[])(?P<tex>.*?)\\[)\]]</span>|(?P<markup><[^>]*>)'
    r"|(?P<lookalike>\$|\\(?=[(\[]))",
    re.DOTALL,
)
_CODE_BLOCK = re.compile(r"<pre\b.*?</pre>", re.DOTALL)


def one_line(text: str) -> str:
    """Return the text with a space for each character that XML or a line-based file cannot hold."""
    return _UNPRINTABLE.sub(" ", text)


def plain_html(text: str) -> Markup:
    """Return a text on one line with nothing in it read as markup, fit also for an attribute."""
    return Markup(str(escape(one_line(text))).translate(_BRACKETS))


@dataclass(frozen=True)
class HtmlTexts:
    """How one format writes Markdown: where a picture is, and whether MathJax sets the maths.

    `adapt` makes any last change that the format needs to the HTML. If it `is_strict`, it keeps to
    XHTML 1.1.
    """

    picture_address: Callable[[str], str] | None = None
    maths: Literal["mathml", "tex"] = "mathml"
    adapt: Callable[[str], str] = str
    is_strict: bool = False

    def inline(self, text: str) -> Markup:
        """Return any text as HTML on one line, to go inside a paragraph or a label."""
        if not isinstance(text, Markdown):
            return Markup("<br/><br/>").join(map(plain_html, _paragraphs(text)))
        return self._protected(to_inline_html(text, self.picture_address, maths=self.maths))

    def fitting(self, text: str) -> Markup:
        """Return any text for a place that takes blocks, such as an option: inline if it can be."""
        return self.inline(text) if is_one_paragraph(text) else self.blocks(text)

    def blocks(self, text: str) -> Markup:
        """Return any text as paragraphs, lists and the like, on one line."""
        if not isinstance(text, Markdown):
            return Markup(" ").join(Markup("<p>%s</p>") % plain_html(p) for p in _paragraphs(text))
        html = to_html(text, self.picture_address, maths=self.maths, strict=self.is_strict)
        return self._protected(html)

    def _protected(self, markup: Markup) -> Markup:
        html = _CODE_BLOCK.sub(lambda block: block[0].replace("\n", "<br/>"), str(markup))
        if self.maths == "tex":
            html = _styled(_FORMULA_OR_MARKUP.sub(_for_mathjax, html))
        return Markup(one_line(self.adapt(html)).translate(_BRACKETS).strip())


def is_one_paragraph(text: str) -> bool:
    """Whether a text needs no list, table or second paragraph. An empty one needs none."""
    if isinstance(text, Markdown):
        return only_paragraph(parse(text)) is not None
    return len(_paragraphs(text)) <= 1


def _styled(html: str) -> str:
    """Give tables and pictures a look, in a system that has Bootstrap and not our stylesheet."""
    html = html.replace('<table class="markup-table"', '<table border="1" cellpadding="4"')
    return html.replace('<img class="markup-img"', '<img class="img-fluid"')


def _paragraphs(text: str) -> list[str]:
    return [paragraph for paragraph in text.split("\n\n") if paragraph.strip()]


def _for_mathjax(found: re.Match[str]) -> str:
    """Put a formula in delimiters that every system looks for, and hide what only looks like one.

    PrairieLearn's templates turn MathJax off for plain text, so a formula turns it on again.
    """
    if found["markup"]:
        return found[0]
    if found["lookalike"]:
        return f'<span class="mathjax_ignore">{found[0]}</span>'
    # With a space after it, no report takes a less-than sign for the start of a tag.
    tex = re.sub(r"&lt;(?!\s)", "&lt; ", found["tex"])
    formula = f"$${tex}$$" if found["opening"] == "[" else rf"\({tex}\)"
    return f'<span class="mathjax_process">{formula}</span>'
