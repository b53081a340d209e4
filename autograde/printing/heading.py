"""The head of a paper's first page: the title, then who the paper belongs to."""

from functools import lru_cache

from autograde.drawing.scene import Element, Group, Layer, Line, box
from autograde.exam.records import Cover
from autograde.printing.pages import GREY, PageComposer, Piece, joined, space
from autograde.tree.numbers import Number, rounded
from autograde.words import counted


def points_text(points: Number) -> str:
    return counted(rounded(points), "point")


@lru_cache(maxsize=16)
def title_block(press: PageComposer, cover: Cover, tag: str, width: float) -> Piece:
    """`tag` goes at the top right: the total points, or what kind of document this is."""
    size = 1.7 * press.body if press.body < 12 else 22
    room = width - (press.setter.width(tag, True) + 2) * press.body
    lines = press.paragraph(cover.title, room, size, bold=True)
    if cover.subtitle:
        lines += press.paragraph(cover.subtitle, room, grey=GREY)
    label = Piece(0, [press.setter.text(width, size, tag, press.body, "end", bold=True)])
    return joined([label, *lines, space(0.5 * press.body)], shared=True)


def identity_block(press: PageComposer, name: str, student: str, code: str, width: float) -> Piece:
    """Three boxes. One that is given no text is left for the student to fill in."""
    size, pad = 1.15 * press.body, 0.6 * press.body
    code_width = 5.2 * size + 2 * pad
    rest = width - code_width
    id_width = min(max(0.36 * rest, press.setter.width(student) * size + 2 * pad + 1), 0.55 * rest)
    cells = ((0.0, rest - id_width, name), (rest - id_width, id_width, student))
    top = 1.35 * press.small
    items: list[Element] = []
    height = 0.0
    for x, room, text in cells:
        lines = press.paragraph(text, room - 2 * pad, size) if text else []
        if len(lines) > 1:
            lines = press.paragraph(text, room - 2 * pad, press.small)
        if lines:
            block = joined(lines)
            items.append(Group(x + pad, top, block.items))
            height = max(height, block.height)
    height = top + max(height + 0.3 * size, 1.75 * size)
    items.append(press.setter.text(rest + pad, top + size, code, size, bold=True))
    return Piece(
        height + 0.2 * press.body, [_frame(press, width, rest - id_width, rest, height), *items]
    )


@lru_cache(maxsize=32)
def _frame(press: PageComposer, width: float, second: float, third: float, height: float) -> Layer:
    items: list[Element] = [box(0, 0, width, height)]
    size = max(7.0, press.small - 1.5) if press.small < 12 else press.small
    for x, caption in ((0.0, "Name"), (second, "Student ID"), (third, "Paper")):
        items.append(
            press.setter.text(x + 0.6 * press.body, 1.15 * press.small, caption, size, grey=GREY)
        )
        if x:
            items.append(Line(((x, 0), (x, height))))
    return Layer(items)


def question_heading(
    press: PageComposer, number: int | str, title: str, right: str, width: float
) -> Piece:
    """`number` is the question's, or else its whole name."""
    size, name = 1.2 * press.body, number if isinstance(number, str) else f"Question {number}"
    text = name + (f": {title}" if title else "")
    room = width - (press.setter.width(right, True) + 2) * press.body
    lines = press.paragraph(text, room, size, bold=True)
    label = Piece(0, [press.setter.text(width, size, right, press.body, "end", bold=True)])
    rule = Piece(0.5 * press.body, [Line(((0, 0.5), (width, 0.5)), 0.6)], keep_with_next=True)
    return joined([label, *lines, rule])
