"""Answers that people mark: ruled lines on a worksheet, and the instructor's words on a key."""

from fractions import Fraction

from autograde.drawing.figure import ANSWER_LINE
from autograde.drawing.scene import Element, Line, Spot, box
from autograde.fields.pick_field import OPTION_LETTERS
from autograde.language import say
from autograde.markup.text import join_texts
from autograde.printing.heading import points_text
from autograde.printing.item_frame import AFTER_ITEM, ItemFrame
from autograde.printing.pages import GREY, Piece, height_of, space
from autograde.question.model import Criterion, Reason

# The distance between ruled lines: at least 8 mm, and more in large print.
_LEAST_PITCH = 23.0
_PITCH = 1.9
_RULE_GREY = 0.65


def ruled_lines(frame: ItemFrame, room: float, scanned_column: str = "") -> list[Piece]:
    """Return an item with a box of ruled lines, which shares `room` with its wording.

    Lines that do not fit go on in further boxes. A scan is cut out in one piece, so with a
    `scanned_column` there are only as many as fit.
    """
    size, wording = frame.press.body, frame.wording(frame.without_instruction())
    pitch = max(_LEAST_PITCH, _PITCH * size)
    # A wording that takes most of a page cannot stay whole with the box anyway.
    free = room - min(height_of(wording), room / 2) - size
    most, wanted = max(1, int(free // pitch)), frame.item.field.writing_lines
    counts = [min(most, wanted - done) for done in range(0, wanted, most)]
    if scanned_column:
        del counts[1:]
    return [*wording, *(_ruled_box(frame, count, pitch, scanned_column) for count in counts)]


def _ruled_box(frame: ItemFrame, count: int, pitch: float, scanned_column: str) -> Piece:
    size, left, right = frame.press.body, frame.left, frame.width
    top, height = 0.25 * size, count * pitch
    items: list[Element] = [box(left, top, right - left, height, line=ANSWER_LINE)]
    for number in range(1, count):
        y = top + number * pitch
        items.append(Line(((left + size / 2, y), (right - size / 2, y)), 0.4, _RULE_GREY))
    if scanned_column:
        items.append(Spot(left, top, right - left, height, scanned_column, "lines", row=count))
    return Piece(top + height + 2 * AFTER_ITEM * size, items)


def marking_guide(frame: ItemFrame, model: str, rubric: tuple[Criterion, ...]) -> list[Piece]:
    """Return an item with its model answer and its rubric, as far as it has them."""
    press, item = frame.press, frame.item
    pieces = frame.wording(frame.without_instruction())
    if model:
        pieces += _small_heading(frame, say("Model answer"))
        pieces += _own_words(frame, item.own_text(model), press.body)
    if rubric:
        # Translators: the list of what earns points in a written answer.
        pieces += _small_heading(frame, say("Rubric"))
        for criterion in rubric:
            pieces += _criterion_lines(frame, criterion)
    if not (model or rubric):
        pieces += _own_words(frame, say("A person marks this answer."), press.small, GREY)
    return [*pieces, Piece(AFTER_ITEM * press.body, ())]


def _small_heading(frame: ItemFrame, text: str) -> list[Piece]:
    press = frame.press
    line, *_ = press.paragraph(text, frame.right, press.small, bold=True, indent=frame.left)
    return [space(0.3 * press.body), line._replace(keep_with_next=True)]


def _criterion_lines(frame: ItemFrame, criterion: Criterion) -> list[Piece]:
    press, points = frame.press, points_text(Fraction(criterion.points))
    indent = frame.left + max(5.5, press.setter.width(points, True) + 0.8) * press.small
    text = frame.item.own_text(criterion.text)
    first, *rest = press.paragraph(text, frame.width, indent=indent)
    label = press.setter.text(frame.left, first.drop + press.body, points, press.small, bold=True)
    return [first._replace(items=[label, *first.items]), *rest]


def reason_lines(frame: ItemFrame, reason: Reason) -> list[Piece]:
    """Return, in small type, why an answer is right and what is said of each option."""
    texts = [frame.item.own_text(reason.text)]
    for letter, text in zip(OPTION_LETTERS, reason.by_option, strict=False):
        if text:
            texts.append(join_texts(f"({letter})", frame.item.own_text(text)))
    size = frame.press.small
    lines = [line for text in texts for line in _own_words(frame, text, size, GREY)]
    return [*lines, Piece(AFTER_ITEM * size, ())] if lines else []


def _own_words(frame: ItemFrame, text: str, size: float, grey: float = 0) -> list[Piece]:
    return frame.press.paragraphs(text, frame.width, size, grey=grey, indent=frame.left)
