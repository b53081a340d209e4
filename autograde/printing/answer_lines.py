"""The items of a question on paper, each with its letter, wording, points and room to answer."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from autograde.drawing.figure import minus, typeset
from autograde.drawing.scene import CAP_HEIGHT, Element, Group, Spot, box
from autograde.fields.pick_field import OPTION_LETTERS
from autograde.printing.bubbles import BubbleChoice, bubbles_for
from autograde.printing.heading import points_text
from autograde.printing.pages import GREY, LEADING, PageComposer, Piece, joined
from autograde.question.model import Item, Key
from autograde.question.prompts import prompt_of
from autograde.question.scoring_note import scoring_note
from autograde.tree.figure import Figure

# Widths in multiples of the type size: the columns for an item's letter and for its points, a
# character of an answer, the boxes for a short and a longer answer, and the narrowest wording
# that bubbles may stand beside.
_LETTER_COLUMN = 2
_POINTS_COLUMN = 5.2
_CHARACTER = 0.56
_SHORT_BOX = 6.5
_LONG_BOX = 17
_NARROWEST_WORDING = 15
# Heights in the same unit: the space after an item, and the most that is kept as one piece.
_AFTER_ITEM = 0.35
_TALLEST_PIECE = 22
# An answer of more characters than these gets a long box, a box of the full width, or two rows.
_SHORT_ANSWER = 16
_LONG_ANSWER = 32
_ONE_ROW = 64
# In points, above the wording of an item with bubbles and below it.
_BUBBLE_GAP = 2


@lru_cache(maxsize=256)
def blank_lines(press: PageComposer, items: tuple[Item, ...], width: float) -> list[Piece]:
    """Return the items with empty boxes: as one piece, unless that could be too tall for a page."""
    pieces = []
    for position, item in enumerate(items):
        pieces += _boxed_lines(press, position, item, width, ())
    is_short = sum(piece.height for piece in pieces) < _TALLEST_PIECE * press.body
    return [joined(pieces, shared=True)] if is_short else pieces


def solved_lines(
    press: PageComposer,
    position: int,
    item: Item,
    key: Key,
    width: float,
    figure: Figure | None = None,
) -> list[Piece]:
    """Return an item with its answers in its boxes. Nodes go by their names in `figure`."""
    if item.nodes:
        return _boxed_lines(press, position, item, width, ())
    lead = "For example: " if item.name in key.checks else ""
    answers = []
    for part in item.parts:
        # A box in a row has room for only one of the accepted answers.
        accepted = key.accepted[part][:1] if item.captions else key.accepted[part]
        shown = [item.field.with_names(typeset(text), figure) for text in accepted]
        answers.append(lead + " or ".join(shown))
    return _boxed_lines(press, position, item, width, tuple(answers))


def with_named_captions(item: Item, figure: Figure | None) -> Item:
    """Return the item with a node's name wherever the node's id is the caption of a box."""
    if not (item.captions and figure and figure.labels):
        return item
    return replace(item, captions=tuple(map(figure.name_of, item.captions)))


@lru_cache(maxsize=256)
def scanned_lines(
    press: PageComposer,
    position: int,
    item: Item,
    width: float,
    question: str,
    on_tree: bool,
    choices: tuple[BubbleChoice, ...] = (),
) -> list[Piece]:
    """Return an item with bubbles if it can have them, or else with a spot on each box.

    `question` is the question's id. `on_tree` and `choices` are as for `bubbles_for`.
    """
    size = press.body
    left, right = _text_column(press, width)
    bubbles = bubbles_for(press, question, item, on_tree, right - left, choices)
    if bubbles is None:
        return _boxed_lines(press, position, item, width, (), question)
    # Bubbles make the instruction for writing the answer needless.
    prompt = prompt_of(item)
    asked = prompt.question if prompt.instruction else item.label
    text = " ".join(filter(None, (asked, bubbles.hint, scoring_note(item))))
    if right - bubbles.width > _NARROWEST_WORDING * size:
        wording = joined(press.paragraph(text, right - (bubbles.width + size), indent=left))
        x, y = right - bubbles.width, 0.0
    else:
        wording = joined(press.paragraph(text, right, indent=left))
        x, y = left, wording.height + _BUBBLE_GAP
    items = [
        *_letter_and_points(press, position, item, width, _BUBBLE_GAP),
        Group(0, _BUBBLE_GAP, wording.items),
        Group(x, y, bubbles.piece.items),
    ]
    height = max(wording.height + _BUBBLE_GAP, y + bubbles.piece.height) + _AFTER_ITEM * size
    options = list(_option_rows(press, item.options, left, right))
    return [Piece(height, items, keep_with_next=bool(options)), *options]


def _text_column(press: PageComposer, width: float) -> tuple[float, float]:
    """Return the left and the right edge of the room between an item's letter and its points."""
    return _LETTER_COLUMN * press.body, width - _POINTS_COLUMN * press.body


def _letter_and_points(
    press: PageComposer, position: int, item: Item, width: float, top: float
) -> list[Element]:
    letter, points = chr(ord("a") + position), points_text(Fraction(item.points))
    baseline = top + press.body
    return [
        press.setter.text(0, baseline, f"({letter})", press.body),
        press.setter.text(width, baseline, points, press.small, "end", grey=GREY),
    ]


@lru_cache(maxsize=2048)
def _boxed_lines(
    press: PageComposer,
    position: int,
    item: Item,
    width: float,
    answers: tuple[str, ...],
    scanned_question: str = "",
) -> list[Piece]:
    """Return an item with boxes, which hold `answers` in a key.

    `scanned_question` is the question's id, if its boxes are to be cut out of a scan.
    """
    left, right = _text_column(press, width)
    if item.has_boxes:
        head = _wording_alone(press, position, item, width)
    else:
        head = _wording_with_box(press, position, item, width, "".join(answers), scanned_question)
    if item.captions:
        rest = list(_captioned_boxes(press, item, left, width, answers, scanned_question))
    else:
        rest = list(_option_rows(press, item.options, left, right))
    return [head._replace(keep_with_next=bool(rest)), *rest]


def _wording(press: PageComposer, item: Item, left: float, right: float) -> Piece:
    return joined(press.paragraph(f"{item.label} {scoring_note(item)}", right, indent=left))


def _wording_alone(press: PageComposer, position: int, item: Item, width: float) -> Piece:
    """Return the head of an item whose boxes are on the figure or in a row below."""
    left, right = _text_column(press, width)
    wording = _wording(press, item, left, right - press.body)
    items = [*_letter_and_points(press, position, item, width, 0.0), Group(0, 0, wording.items)]
    return Piece(wording.height + _AFTER_ITEM * press.body, items)


class _AnswerBox(NamedTuple):
    """An item's one box, which is under the wording or beside it. `lines` hold a key's answer."""

    width: float
    height: float
    is_under: bool
    lines: list[Piece]


def _answer_box(press: PageComposer, item: Item, width: float, answer: str) -> _AnswerBox:
    size, length = press.body, item.field.answer_length()
    left, right = _text_column(press, width)
    is_under = length > (_SHORT_ANSWER if press.printing.large_print else _LONG_ANSWER)
    if is_under:
        box_width = right - left
    elif length > _SHORT_ANSWER:
        box_width = _LONG_BOX * size
    else:
        needed = max(_SHORT_BOX, _CHARACTER * length, press.setter.width(answer, True) + 1.2)
        box_width = min(needed * size, right / 2)
    if answer:
        lines = press.paragraph(answer, box_width - size, bold=True)
        return _AnswerBox(box_width, (LEADING * len(lines) + 0.25) * size, is_under, lines)
    rows = 2 if length > _ONE_ROW else 1
    return _AnswerBox(box_width, _writing_height(rows) * size, is_under, [])


def _writing_height(rows: int) -> float:
    """Return the height of a box for handwriting, in multiples of the type size."""
    return LEADING * rows + 0.7


def _wording_with_box(
    press: PageComposer, position: int, item: Item, width: float, answer: str, scanned_question: str
) -> Piece:
    size = press.body
    left, right = _text_column(press, width)
    answer_box = _answer_box(press, item, width, answer)
    if answer_box.is_under:
        wording = _wording(press, item, left, right)
        wording_top, box_top = 0.0, wording.height + 0.1 * size
    else:
        wording = _wording(press, item, left, right - (answer_box.width + size))
        wording_top, box_top = max(0.0, (answer_box.height - wording.height) / 2), 0.0
    box_left = right - answer_box.width
    frame = (box_left, box_top, answer_box.width, answer_box.height)
    items = [
        *_letter_and_points(press, position, item, width, wording_top),
        Group(0, wording_top, wording.items),
        box(*frame),
    ]
    if scanned_question:
        items.append(Spot(*frame, f"{scanned_question}.{item.name}", "write"))
    if answer_box.lines:
        written = joined(answer_box.lines)
        items.append(Group(box_left + size / 2, box_top + 0.13 * size, written.items))
    height = max(wording_top + wording.height, box_top + answer_box.height)
    return Piece(height + _AFTER_ITEM * size, items)


def _option_rows(
    press: PageComposer, options: tuple[str, ...], left: float, right: float
) -> Iterator[Piece]:
    """Yield the lettered options, in as many columns as the longest allows."""
    size, texts = press.body, [minus(option) for option in options]
    widest = max(((press.setter.width(text) + 3.5) * size for text in texts), default=0)
    columns = next((count for count in (4, 2) if count * widest <= right - left), 1)
    column_width = (right - left) / columns
    for start in range(0, len(texts), columns):
        items: list[Element] = []
        height = 0.0
        for column, text in enumerate(texts[start : start + columns]):
            x = left + column * column_width
            block = joined(press.paragraph(text, column_width - 2 * size))
            items.append(press.setter.text(x, size, f"({OPTION_LETTERS[start + column]})", size))
            items.append(Group(x + 1.9 * size, 0, block.items))
            height = max(height, block.height)
        is_last = start + columns >= len(texts)
        yield Piece(height + (0.5 if is_last else 0.15) * size, items, keep_with_next=not is_last)


def _captioned_boxes(
    press: PageComposer,
    item: Item,
    left: float,
    right: float,
    answers: tuple[str, ...],
    scanned_question: str,
) -> Iterator[Piece]:
    """Yield rows of boxes, one box for each part, with its caption to its left."""
    size, setter = press.body, press.setter
    caption_width = (max(map(setter.width, item.captions)) + 0.4) * size
    widest_answer = max((setter.width(answer, True) + 1 for answer in answers), default=0)
    needed = max(_CHARACTER * item.field.answer_length(), widest_answer) * size
    box_width, box_height = min(needed, right - left - caption_width), _writing_height(1) * size
    column_width = caption_width + box_width + size
    columns = max(1, int((right - left + size) // column_width))
    baseline = box_height / 2 + CAP_HEIGHT / 2 * size
    for start in range(0, len(item.captions), columns):
        items: list[Element] = []
        for column, caption in enumerate(item.captions[start : start + columns]):
            x = left + column * column_width + caption_width
            items.append(setter.text(x - 0.4 * size, baseline, caption, size, "end"))
            items.append(box(x, 0, box_width, box_height))
            if scanned_question:
                part = item.parts[start + column]
                items.append(
                    Spot(x, 0, box_width, box_height, f"{scanned_question}.{part}", "write")
                )
            if answers:
                middle, answer = x + box_width / 2, answers[start + column]
                items.append(setter.text(middle, baseline, answer, size, "middle", bold=True))
        yield Piece(box_height + 0.45 * size, items)
