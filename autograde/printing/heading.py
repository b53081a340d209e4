"""Headings: a paper's letterhead and title, the boxes that say whose it is, and each question's."""

from functools import lru_cache
from itertools import pairwise

from autograde.drawing.scene import Element, Group, Layer, Line, box
from autograde.exam.records import Cover
from autograde.language import say, say_as, say_counted
from autograde.markup.text import Markdown, join_texts
from autograde.printing.pages import GREY, PageComposer, Piece, joined, space
from autograde.tree.numbers import Number, rounded

_LARGE_PRINT_TITLE_SIZE = 22
_CAPTION_SIZE = 7.0
# The width of the box for a paper's code, at size 1.
_CODE_WIDTH = 5.2
# The box for the id takes between these shares of the width that it has with the name.
_LEAST_ID_SHARE = 0.36
_MOST_ID_SHARE = 0.55
# In points, the room for a logo.
_LOGO_WIDTH, _LOGO_HEIGHT = 150, 42


def points_text(points: Number) -> str:
    """Return a text such as "1 point" or "2.5 points"."""
    return say_counted("{count} point", "{count} points", rounded(points))


@lru_cache(maxsize=16)
def title_block(press: PageComposer, cover: Cover, tag: str, width: float) -> Piece:
    """Return the exam's letterhead, title, subtitle, date and time allowed.

    `tag` goes to the right of the title: the total points, or what kind of document this is.
    """
    size = _LARGE_PRINT_TITLE_SIZE if press.printing.large_print else 1.7 * press.body
    room = _room_beside(press, tag, width)
    pieces = [*_letterhead(press, cover, width), _at_right(press, tag, width, size)]
    for line in _lines_of(cover, cover.title):
        pieces += press.paragraph(line, room, size, bold=True)
    for line in _lines_of(cover, cover.subtitle):
        pieces += press.paragraph(line, room, grey=GREY)
    if when := date_and_time(cover):
        pieces += [space(0.15 * press.body), *press.paragraph(when, width)]
    return joined([*pieces, space(0.5 * press.body)], shared=True)


def plain_title(cover: Cover) -> str:
    """Return the title on one line and without markup, for a footer or a file's properties."""
    title = cover.shown(" ".join(cover.title.split()))
    if isinstance(title, Markdown):
        from autograde.markup.plain import to_plain

        return to_plain(title)
    return title


def _lines_of(cover: Cover, text: str) -> list[str]:
    return [cover.shown(line.strip()) for line in text.splitlines() if line.strip()]


def _letterhead(press: PageComposer, cover: Cover, width: float) -> list[Piece]:
    """Return the header's logo and lines over a rule, or nothing if it has neither."""
    header = cover.header
    if not (header.logo or header.lines):
        return []
    items: list[Element] = []
    left, logo_height = 0.0, 0.0
    if header.logo in press.pictures:
        from autograde.drawing.rich_text import fitted_picture

        logo = fitted_picture(press.pictures[header.logo], _LOGO_WIDTH, _LOGO_HEIGHT)
        items.append(logo)
        left, logo_height = logo.width + press.body, logo.height
    lines = [Piece(0, ())]
    for number, line in enumerate(_lines_of(cover, "\n".join(header.lines))):
        size = press.body if number else 1.15 * press.body
        lines += press.paragraph(line, width, size, bold=not number, indent=left)
    text = joined(lines)
    items.append(Group(0, max(0.0, (logo_height - text.height) / 2), text.items))
    rule_y = max(logo_height, text.height) + 0.5 * press.body
    items.append(Line(((0, rule_y), (width, rule_y)), 1.2))
    return [Piece(rule_y + 0.7 * press.body, items)]


def date_and_time(cover: Cover, *, has_clock: bool = False) -> str:
    """Return a line with the header's date and time allowed. A bare number is of minutes.

    A paper that `has_clock` leaves the time to it, since the two may differ.
    """
    date, time = cover.header.date, "" if has_clock else cover.header.time_allowed
    if time.isascii() and time.isdecimal():
        time = say_counted("{count} minute", "{count} minutes", time)
    if time:
        time = say("Time allowed: {time}", time=time)
    if date:
        date = say("Date: {date}", date=date)
    return join_texts(cover.shown(date), cover.shown(time), between=" · ")


def question_name(number: int) -> str:
    """Return what the question at this place on a paper, from 1, is called."""
    return say("Question {number}", number=number)


def question_heading(
    press: PageComposer, number: int | str, title: str, right: str, width: float
) -> Piece:
    """Return a question's name and title over a rule, with the text `right` at the right.

    `number` is the question's number, or else its whole name.
    """
    size = 1.2 * press.body
    name = number if isinstance(number, str) else question_name(number)
    # Translators: this stands before a question's title, as in "Question 2: Minimax".
    text = join_texts(say("{question}:", question=name), title) if title else name
    lines = press.paragraph(text, _room_beside(press, right, width), size, bold=True)
    rule = Piece(0.5 * press.body, [Line(((0, 0.5), (width, 0.5)), 0.6)], keep_with_next=True)
    return joined([_at_right(press, right, width, size + lines[0].drop), *lines, rule])


def _at_right(press: PageComposer, tag: str, width: float, baseline: float) -> Piece:
    """Return a tag that takes no height, so that it shares a line with the next piece."""
    return Piece(0, [press.setter.text(width, baseline, tag, press.body, "end", bold=True)])


def _room_beside(press: PageComposer, tag: str, width: float) -> float:
    return width - (press.setter.width(tag, True) + 2) * press.body


def identity_block(
    press: PageComposer, name: str, student: str | None, code: str, width: float
) -> Piece:
    """Return the boxes for a name, an id and a paper's code. An empty one is left to fill in.

    If `student` is None there is no box for an id.
    """
    size, padding = 1.15 * press.body, 0.6 * press.body
    code_left = width - _code_box_width(press)
    id_needs = press.setter.width(student or "") * size + 2 * padding + 1
    id_width = min(max(_LEAST_ID_SHARE * code_left, id_needs), _MOST_ID_SHARE * code_left)
    id_left = code_left if student is None else code_left - id_width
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


def caption_size(press: PageComposer) -> float:
    """Return the type size of the caption in a box that is to be filled in."""
    return press.small if press.printing.large_print else _CAPTION_SIZE


def _identity_captions() -> tuple[str, str, str]:
    # Translators: the caption of the box with the code of one student's version of the exam.
    paper = say_as("caption", "Paper")
    return say("Name"), say("Student ID"), paper


@lru_cache(maxsize=8)
def _code_box_width(press: PageComposer) -> float:
    *_, caption = _identity_captions()
    caption_width = press.setter.width(caption) * caption_size(press)
    return max(_CODE_WIDTH * 1.15 * press.body, caption_width) + 1.2 * press.body


@lru_cache(maxsize=32)
def _identity_frame(
    press: PageComposer, width: float, id_left: float, code_left: float, height: float
) -> Layer:
    size = caption_size(press)
    padding, baseline = 0.6 * press.body, 1.15 * press.small
    items: list[Element] = [box(0, 0, width, height)]
    edges = pairwise((0.0, id_left, code_left, width))
    for (left, right), caption in zip(edges, _identity_captions(), strict=True):
        if left == right:
            continue
        shown = press.setter.shortened(caption, size, right - left - padding - 1)
        items.append(press.setter.text(left + padding, baseline, shown, size, grey=GREY))
        if left:
            items.append(Line(((left, 0), (left, height))))
    return Layer(items)
