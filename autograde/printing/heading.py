"""Headings: a paper's title, the boxes that say whose it is, and each question's heading."""

from functools import lru_cache

from autograde.drawing.scene import Element, Group, Layer, Line, box
from autograde.exam.records import Cover
from autograde.printing.pages import GREY, PageComposer, Piece, joined, space
from autograde.tree.numbers import Number, rounded
from autograde.words import counted

_LARGE_PRINT_TITLE_SIZE = 22
_CAPTION_SIZE = 7.0
# The width of the box for a paper's code, at size 1.
_CODE_WIDTH = 5.2
# The box for the id takes between these shares of the width that it has with the name.
_LEAST_ID_SHARE = 0.36
_MOST_ID_SHARE = 0.55


def points_text(points: Number) -> str:
    """Return a text such as "1 point" or "2.5 points"."""
    return counted(rounded(points), "point")


@lru_cache(maxsize=16)
def title_block(press: PageComposer, cover: Cover, tag: str, width: float) -> Piece:
    """Return the exam's title and subtitle.

    `tag` goes at the top right: the total points, or what kind of document this is.
    """
    size = _LARGE_PRINT_TITLE_SIZE if press.printing.large_print else 1.7 * press.body
    room = _room_beside(press, tag, width)
    lines = press.paragraph(cover.title, room, size, bold=True)
    if cover.subtitle:
        lines += press.paragraph(cover.subtitle, room, grey=GREY)
    pieces = [_at_right(press, tag, width, size), *lines, space(0.5 * press.body)]
    return joined(pieces, shared=True)


def question_heading(
    press: PageComposer, number: int | str, title: str, right: str, width: float
) -> Piece:
    """Return a question's name and title over a rule, with the text `right` at the right.

    `number` is the question's number, or else its whole name.
    """
    size = 1.2 * press.body
    name = number if isinstance(number, str) else f"Question {number}"
    text = f"{name}: {title}" if title else name
    lines = press.paragraph(text, _room_beside(press, right, width), size, bold=True)
    rule = Piece(0.5 * press.body, [Line(((0, 0.5), (width, 0.5)), 0.6)], keep_with_next=True)
    return joined([_at_right(press, right, width, size), *lines, rule])


def _at_right(press: PageComposer, tag: str, width: float, baseline: float) -> Piece:
    """Return a tag that takes no height, so that it shares a line with the next piece."""
    return Piece(0, [press.setter.text(width, baseline, tag, press.body, "end", bold=True)])


def _room_beside(press: PageComposer, tag: str, width: float) -> float:
    return width - (press.setter.width(tag, True) + 2) * press.body


def identity_block(press: PageComposer, name: str, student: str, code: str, width: float) -> Piece:
    """Return the boxes for a name, an id and a paper's code. An empty one is left to fill in."""
    size, padding = 1.15 * press.body, 0.6 * press.body
    code_left = width - (_CODE_WIDTH * size + 2 * padding)
    id_needs = press.setter.width(student) * size + 2 * padding + 1
    id_width = min(max(_LEAST_ID_SHARE * code_left, id_needs), _MOST_ID_SHARE * code_left)
    id_left = code_left - id_width
    top = 1.35 * press.small
    items: list[Element] = []
    text_height = 0.0
    for left, box_width, text in ((0.0, id_left, name), (id_left, id_width, student)):
        if not text:
            continue
        lines = press.paragraph(text, box_width - 2 * padding, size)
        if len(lines) > 1:
            lines = press.paragraph(text, box_width - 2 * padding, press.small)
        block = joined(lines)
        items.append(Group(left + padding, top, block.items))
        text_height = max(text_height, block.height)
    items.append(press.setter.text(code_left + padding, top + size, code, size, bold=True))
    height = top + max(text_height + 0.3 * size, 1.75 * size)
    frame = _identity_frame(press, width, id_left, code_left, height)
    return Piece(height + 0.2 * press.body, [frame, *items])


@lru_cache(maxsize=32)
def _identity_frame(
    press: PageComposer, width: float, id_left: float, code_left: float, height: float
) -> Layer:
    size = press.small if press.printing.large_print else _CAPTION_SIZE
    padding, baseline = 0.6 * press.body, 1.15 * press.small
    items: list[Element] = [box(0, 0, width, height)]
    for left, caption in ((0.0, "Name"), (id_left, "Student ID"), (code_left, "Paper")):
        items.append(press.setter.text(left + padding, baseline, caption, size, grey=GREY))
        if left:
            items.append(Line(((left, 0), (left, height))))
    return Layer(items)
