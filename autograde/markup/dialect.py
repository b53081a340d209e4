"""Our Markdown: CommonMark with tables and maths, less what would misread an exam's text.

It is a module of its own so that markdown-it is imported only for a text that needs it.
"""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, table
from markdown_it.rules_inline import StateInline, link
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin

from autograde.markup.text import unindented

_WEB_LINK = re.compile(r"\[[^\]]*\]\((?:https?://|mailto:)")
_DISPLAYED = re.compile(r"\$\$((?:\\.|[^\\$])+)\$\$", re.DOTALL)
# A price, up to the dollar of a later currency, as in "$5, or US$ 3". A sign of maths rules it out.
_PRICES = re.compile(r"\$[0-9][^$\\^_=+<>]*[ (\n](?:(?:US|AU|CA|NZ|HK|SG|MX|NT)\$|[ACRS]\$ ?[0-9])")
# A star between two operands, as in 2*3 and (a+b)*(c+d), the one in *-minimax, or a quoted one.
_LITERAL_STAR = re.compile(
    r"(?<=[0-9A-Za-z)])\*(?=[0-9A-Za-z(])|(?<![\w*])\*(?=-[A-Za-z])"
    r"""|(?<=\()\*(?=\))|(?<=')\*(?=')|(?<=")\*(?=")"""
)
# What an operand ends in. Scripts that have no spaces between their words are left out.
_AFTER_OPERAND = re.compile(r"(?<=[0-9A-Za-zÀ-žΑ-ωЁ-џ²³)\]}|$])")


def syntax_tree(text: str) -> SyntaxTreeNode:
    """Return markdown-it's tree of a text.

    A text of one line has no blocks, so that an option such as "> 5" or "3." keeps its meaning.
    """
    text = unindented(text)
    return SyntaxTreeNode(_reader().parse(text) if "\n" in text else _reader().parseInline(text))


class _Reader(MarkdownIt):
    """Leaves addresses as they were written. None is ever followed."""

    def validateLink(self, url: str) -> bool:
        return True

    def normalizeLink(self, url: str) -> str:
        return url


@cache
def _reader() -> MarkdownIt:
    reader = _Reader("commonmark", {"html": False, "maxNesting": 40})
    reader.enable("table")
    # A text is often indented in its blueprint, so only fences make code.
    reader.disable(["code", "reference", "autolink", "lheading"])
    reader.use(
        dollarmath_plugin,
        allow_labels=False,
        allow_space=False,
        allow_digits=False,
        allow_blank_lines=False,
    )
    reader.block.ruler.before("fence", "formula_start", _formula_start, {"alt": ["paragraph"]})
    reader.block.ruler.at("table", _table, {"alt": ["paragraph"]})
    reader.inline.ruler.before("math_inline", "displayed_formula", _displayed_formula)
    reader.inline.ruler.before("math_inline", "price", _price)
    reader.inline.ruler.before("emphasis", "literal_signs", _literal_signs)
    reader.inline.ruler.at("link", _web_link)
    return reader


def _table(state: StateBlock, line: int, last_line: int, is_probing: bool) -> bool:
    """Read a table, and note a row with too many cells, which markdown-it would drop unsaid."""
    first_token = len(state.tokens)
    is_table = table(state, line, last_line, is_probing)
    if is_table and not is_probing:
        head, _, *rows = (
            state.src[state.bMarks[row] + state.tShift[row] : state.eMarks[row]].strip()
            for row in range(line, state.line)
        )
        overlong = (row for row in rows if _cell_count(row) > _cell_count(head))
        state.tokens[first_token].meta["overlong_row"] = next(overlong, "")
    return is_table


def _cell_count(row: str) -> int:
    return row.replace("\\|", "bar").removeprefix("|").removesuffix("|").count("|") + 1


def _formula_start(state: StateBlock, line: int, last_line: int, is_probing: bool) -> bool:
    """End a paragraph at a line of $$ that opens a formula, whose lines may look like a list."""
    start = state.bMarks[line] + state.tShift[line]
    if not is_probing or state.src[start : state.eMarks[line]].strip() != "$$":
        return False
    return state.src.count("$$", state.bMarks[state.line], start) % 2 == 0


def _displayed_formula(state: StateInline, is_probing: bool) -> bool:
    """Read $$...$$ within a paragraph. Unlike $...$, it may have spaces inside its dollars."""
    match = _DISPLAYED.match(state.src, state.pos, state.posMax)
    if match is None:
        return False
    if not is_probing:
        state.push("math_block", "math", 0).content = match[1]
    state.pos = match.end()
    return True


def _price(state: StateInline, is_probing: bool) -> bool:
    """Keep a price's dollar as text where that of a currency would close it as a formula."""
    if not _PRICES.match(state.src, state.pos, state.posMax):
        return False
    if not is_probing:
        state.pending += "$"
    state.pos += 1
    return True


def _literal_signs(state: StateInline, is_probing: bool) -> bool:
    """Keep stars and underscores as text in 2*3, b**d and f(x)_1, and in **A* search**.

    Straight after an operand they may end emphasis, but never start it.
    """
    sign = state.src[state.pos]
    if is_probing or sign not in "*_":
        return False
    run = state.scanDelims(state.pos, sign == "*")
    if run.length > 2:
        return False
    may_open = run.can_open and not _AFTER_OPERAND.match(state.src, state.pos)
    is_emphasis = may_open or (run.can_close and _is_open(state, sign, run.length))
    if is_emphasis and not _LITERAL_STAR.match(state.src, state.pos):
        return False
    state.pending += sign * run.length
    state.pos += run.length
    return True


def _is_open(state: StateInline, sign: str, length: int) -> bool:
    """Whether the last run of so many signs could start emphasis. Three do for one and for two."""
    for earlier in reversed(state.delimiters):
        if earlier.marker == ord(sign) and (earlier.length == length or earlier.length > 2):
            return earlier.open
    return False


def _web_link(state: StateInline, is_probing: bool) -> bool:
    """Only a web or mail address makes a link, so that V[i](s) stays as it is."""
    return bool(_WEB_LINK.match(state.src, state.pos)) and link(state, is_probing)
