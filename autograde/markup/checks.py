"""Refusing a text that could not be shown as it was meant."""

import re

from autograde.errors import quote
from autograde.markup.blocks import (
    Formula,
    Illustration,
    Span,
    Table,
    Words,
    all_blocks,
    all_spans,
)
from autograde.markup.parser import parse
from autograde.markup.pictures import check_picture_name
from autograde.markup.text import Markdown, MarkupError

LONGEST_TEXT = 20_000
# LaTeX nests six lists, and a question and its part are two of them.
DEEPEST_NESTING = 3
MOST_TABLE_COLUMNS = 12
MOST_TABLE_ROWS = 60

_UNREAD_PICTURE = re.compile(r"!\[[^\]]*\]\([^)]*\)")
_UNREAD_FORMULA = re.compile(r"\$[^$]*\\[A-Za-z]{2}[^$]*\$?")
_IN_LATEX_BRACKETS = re.compile(r"\\[(\[]([^\n]{1,500}?)\\[)\]]")
_LOOKS_LIKE_MATHS = re.compile(r"[\^_]|\\[A-Za-z]{2}")
_UNREAD_TABLE = re.compile(r"\| ?:?-{3,}:? ?\|")
# What TOML makes of \b, \f, \r and \t between double quotes, as in \beta, \frac, \right and \times.
_SWALLOWED_BACKSLASH = re.compile(r"[\x08\x0c]|\r(?=[a-z])|\t(?=imes|ext|heta|au\b|o\b|ilde|frac)")
# And what it makes of \n, as in \ne, \neg and \notin. Only in a formula is that no line break.
_SWALLOWED_N = re.compile(r"\n(?:e|eq|eg|ot|otin|u|abla)\b")
_USE_SINGLE_QUOTES = (
    "a backslash between double quotes was read as a control character, as in \\frac, \\beta or "
    "\\ne. Put the text between single quotes, or double each backslash."
)


def check_markdown(text: str) -> None:
    """Raise `MarkupError`, with the cause and the remedy, if a `Markdown` text is unfit.

    Pictures' names are checked, but their files are not opened. A plain text is always fit.
    """
    if not isinstance(text, Markdown):
        return
    if len(text) > LONGEST_TEXT:
        raise MarkupError(f"the text has over {LONGEST_TEXT:,} characters. Shorten it.")
    if _SWALLOWED_BACKSLASH.search(text):
        raise MarkupError(_USE_SINGLE_QUOTES)
    blocks = parse(text)
    for block, depth in all_blocks(blocks):
        if depth > DEEPEST_NESTING:
            raise MarkupError(
                f"lists and quotations are nested over {DEEPEST_NESTING} deep. Flatten them."
            )
        if isinstance(block, Table):
            _check_table(block)
    _check_latex_brackets(text)
    previous = None
    for span in all_spans(blocks):
        _check_span(span, previous, text)
        previous = span


def _check_table(table: Table) -> None:
    if table.overlong_row:
        raise MarkupError(
            f"the table's row {quote(table.overlong_row)} has more cells than its head. Add a "
            "column, or write \\| for a bar within a cell."
        )
    if len(table.alignments) > MOST_TABLE_COLUMNS or len(table.rows) > MOST_TABLE_ROWS:
        raise MarkupError(
            f"a table has over {MOST_TABLE_COLUMNS} columns or {MOST_TABLE_ROWS} rows. Split it."
        )


def _check_latex_brackets(text: str) -> None:
    r"""Refuse maths between \( and \), which Markdown would show as typed, in plain brackets."""
    spans = all_spans(parse(text))
    words = "".join(span.text for span in spans if isinstance(span, Words) and not span.code)
    for found in _IN_LATEX_BRACKETS.finditer(text):
        inside = found[1]
        if _LOOKS_LIKE_MATHS.search(inside) and (f"({inside})" in words or f"[{inside}]" in words):
            raise MarkupError(
                f"{quote(found[0])} is not read as a formula. Put a $ at each end in place of "
                "\\( and \\), or $$ in place of \\[ and \\]."
            )


def _check_span(span: Span, previous: Span | None, text: str) -> None:
    match span:
        case Formula():
            from autograde.markup.maths.parser import parse_formula

            if not span.is_displayed and _SWALLOWED_N.search(span.source):
                raise MarkupError(_USE_SINGLE_QUOTES)
            parse_formula(span.source)
        case Illustration():
            check_picture_name(span.name)
            if span.share == 0 or span.points == 0 or (span.share or 0) > 1:
                raise MarkupError(
                    f"the width of the picture {quote(span.name)} must be over 0 and at most 100%."
                )
        case Words(code=False):
            if isinstance(previous, Illustration) and re.match(r" ?\{ *(width|height)", span.text):
                raise MarkupError(
                    f"the size of the picture {quote(previous.name)} cannot be read. Put "
                    "{width=50%} or {width=6cm} straight after it; mm and in also do."
                )
            _check_words(span.text, text)


def _check_words(words: str, text: str) -> None:
    """Refuse what was plainly meant as a picture, a formula or a table.

    An escaped one is not in `text`.
    """
    if (rule := _UNREAD_TABLE.search(words)) and _is_unescaped(rule[0], text):
        raise MarkupError(
            "a table cannot be read. Its head needs as many cells as the line of dashes under it. "
            "Write \\| for a bar within a cell."
        )
    if (picture := _UNREAD_PICTURE.search(words)) and _is_unescaped(picture[0], text):
        raise MarkupError(
            f"{quote(picture[0], 80)} cannot be read as a picture. If its name has spaces, put it "
            "between < and >."
        )
    if (formula := _UNREAD_FORMULA.search(words)) and _is_unescaped(formula[0], text):
        raise MarkupError(
            f"{quote(formula[0])} cannot be read as a formula. It needs a $ at each end, with no "
            "space just inside and no digit just outside. Write \\$ for a dollar sign."
        )


def _is_unescaped(piece: str, text: str) -> bool:
    return re.search(rf"(?<!\\){re.escape(piece)}", text) is not None
