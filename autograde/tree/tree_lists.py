"""Splitting a text into its trees. A tree has a line to itself, or runs over several lines."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from autograde.tree.outline import can_be_a_root, is_under

_OPENERS = ("[", "{", "(")
_CLOSERS = ("]", "}", ")")
_JOINERS = (",", ":")
# How many lines down to look for the end of a tree that lacks a comma.
_NEAR = 50


class Listed(NamedTuple):
    """One tree's notation, not yet checked, and its place: `line 3` or `lines 3 to 6`.

    The text keeps the lines and indents of the file, from `first_line` on.
    """

    place: str
    text: str
    first_line: int


class _Line(NamedTuple):
    number: int
    margin: str
    text: str

    @property
    def indent(self) -> int:
        return len(self.margin)

    @property
    def whole(self) -> str:
        return self.margin + self.text

    @property
    def opened(self) -> int:
        """How many more brackets it opens than it closes."""
        return sum(map(self.text.count, _OPENERS)) - sum(map(self.text.count, _CLOSERS))


def listed_trees(text: str, *, is_flat: bool = False) -> Iterator[Listed]:
    """Yield each tree in the text. `#` starts a comment.

    A line that leaves a bracket open goes on until the bracket closes. If it never does, the
    line is a bad tree of its own, and does not take the trees below with it. An outline goes on
    for as long as lines are under its root. With `is_flat` each tree is a row of leaves, or else
    the whole text is one column of them.
    """
    lines = []
    for number, line in enumerate(text.splitlines(), 1):
        before_comment, _, _ = line.partition("#")
        if content := before_comment.strip():
            lines.append(_Line(number, line.removesuffix(line.lstrip()), content))
    if is_flat and lines and all(_is_one_value(line.text) for line in lines):
        yield _joined(lines)
        return
    start = 0
    while start < len(lines):
        if len(outline := _outline(lines, start)) > 1:
            yield _joined(outline)
            start += len(outline)
            continue
        run = _run(lines, start, _may_continue)
        if not _is_closed(run) and len(run) > 1:
            # A line further down that closes too many brackets ends a tree that lacks a comma.
            run = _run(lines, start, _is_near_and_opens_nothing)
        if not _is_closed(run):
            run = _run(lines, start, _must_continue)
        if _is_closed(run) or _is_laid_out(run):
            yield _joined(run)
        else:
            yield from (_joined([line]) for line in run)
        start += len(run)


def _is_one_value(text: str) -> bool:
    return not any(sign in text.removesuffix(",") for sign in " \t,[")


def _outline(lines: Sequence[_Line], start: int) -> Sequence[_Line]:
    """The line at `start` and, if it can be the root of an outline, the lines under it."""
    root, end = lines[start], start + 1
    if root.opened == 0 and can_be_a_root(root.text):
        while end < len(lines) and is_under(root.whole, lines[end].whole):
            end += 1
    return lines[start:end]


def _run(
    lines: Sequence[_Line], start: int, continues: Callable[[Sequence[_Line], int, int], bool]
) -> Sequence[_Line]:
    """The lines from `start` for as long as a bracket is open and each `continues` the tree."""
    depth, end = lines[start].opened, start + 1
    while depth > 0 and end < len(lines) and continues(lines, start, end):
        depth += lines[end].opened
        end += 1
    return lines[start:end]


def _must_continue(lines: Sequence[_Line], start: int, index: int) -> bool:
    """Whether a tree can neither end before this line nor begin with it."""
    is_awaited = lines[index - 1].text.endswith(_OPENERS + _JOINERS)
    return is_awaited or lines[index].text.startswith(_CLOSERS + _JOINERS)


def _may_continue(lines: Sequence[_Line], start: int, index: int) -> bool:
    """Whether the line looks like part of the tree, even if a comma before it is missing."""
    is_indented = lines[index].indent > lines[start].indent
    is_closed_next = index + 1 < len(lines) and lines[index + 1].text.startswith(_CLOSERS)
    return is_indented or is_closed_next or _must_continue(lines, start, index)


def _is_near_and_opens_nothing(lines: Sequence[_Line], start: int, index: int) -> bool:
    return index - start < _NEAR and lines[index].opened <= 0


def _is_closed(run: Sequence[_Line]) -> bool:
    return sum(line.opened for line in run) <= 0


def _is_laid_out(run: Sequence[_Line]) -> bool:
    """Whether lines that never close are one tree that was cut short, and not several trees."""
    *earlier, last = run
    is_last_a_tree = last.text.startswith(_OPENERS) and last.indent <= run[0].indent
    return not is_last_a_tree or any(line.opened <= 0 for line in earlier)


def _joined(run: Sequence[_Line]) -> Listed:
    first, last = run[0].number, run[-1].number
    place = f"line {first}" if first == last else f"lines {first} to {last}"
    texts = {line.number: line.whole for line in run}
    text = "\n".join(texts.get(number, "") for number in range(first, last + 1))
    return Listed(place, text, first)
