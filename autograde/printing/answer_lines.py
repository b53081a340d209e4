"""The items of a question on paper, each with its one place to answer: blank, solved or scanned.

An item's `position` counts from 0, and `count` is how many items its question has. `room` is the
height that an item may take on one page.
"""

from collections.abc import Iterator
from functools import lru_cache
from math import ceil

from msgspec.structs import replace

from autograde.drawing.figure import ANSWER_LINE, typeset
from autograde.drawing.scene import CAP_HEIGHT, Element, Group, Spot, box
from autograde.language import say
from autograde.printing.bubbles import BubbleChoice, bubbles_for, filled
from autograde.printing.item_frame import AFTER_ITEM, Control, ItemFrame
from autograde.printing.option_lines import option_rows, true_false_rings
from autograde.printing.pages import LEADING, PageComposer, Piece, height_of, joined, kept
from autograde.printing.written_lines import marking_guide, reason_lines, ruled_lines
from autograde.question.model import Item, Key, Reason
from autograde.question.prompts import item_letter
from autograde.tree.figure import Figure

# Widths in multiples of the type size: a character of an answer, and the boxes for a short and a
# longer answer.
_CHARACTER = 0.56
_SHORT_BOX = 6.5
_LONG_BOX = 17
# The most that is kept as one piece, in the same unit.
_TALLEST_PIECE = 22
# An answer of more characters than these gets a long box, a box of the full width, or two rows.
_SHORT_ANSWER = 16
_LONG_ANSWER = 32
_ONE_ROW = 64
# The characters of an id such as L12.
_ID_LENGTH = 3
# In points, a height that every page has room for.
_LEAST_ROOM = 380
# Any count but 1 gives an item its letter.
_SEVERAL = 2


@lru_cache(maxsize=256)
def blank_lines(
    press: PageComposer,
    items: tuple[Item, ...],
    width: float,
    room: float = _LEAST_ROOM,
    longest_name: int = 0,
) -> list[Piece]:
    """Return the items unanswered: as one piece, unless that could be too tall for a page.

    `longest_name` is the length of the longest name that the tree's nodes and moves were given.
    """
    pieces = []
    for position, item in enumerate(items):
        frame = ItemFrame(press, item_letter(position, len(items)), item, width)
        pieces += _blank_item(frame, room, longest_name)
    is_short = height_of(pieces) < _TALLEST_PIECE * press.body
    return [joined(pieces, shared=True)] if is_short else pieces


def _blank_item(frame: ItemFrame, room: float, longest_name: int) -> list[Piece]:
    item = frame.item
    if item.field.writing_lines:
        return ruled_lines(frame, room)
    if item.field.is_true_or_false:
        return _statement(frame)
    if item.options:
        hint = say("Tick all that apply.") if item.picks_many else say("Tick one.")
        return [*frame.above_options(hint), *option_rows(frame)]
    if item.field.pick and longest_name > _ID_LENGTH:
        # Names take longer to write than ids.
        length = item.field.answer_length()
        needed = length * longest_name // _ID_LENGTH if item.picks_many else longest_name + 2
        return frame.around(frame.with_instruction(), _answer_box(frame, "", least_length=needed))
    return _with_boxes(frame, ())


def _statement(frame: ItemFrame) -> list[Piece]:
    """Return a statement with a ring for true and one for false."""
    return frame.around(frame.without_instruction(), true_false_rings(frame))


def solved_lines(
    press: PageComposer,
    position: int,
    item: Item,
    key: Key,
    width: float,
    figure: Figure | None = None,
    reason: Reason | None = None,
    count: int = _SEVERAL,
) -> list[Piece]:
    """Return an item with its answers, and any `reason`. Nodes go by their names in `figure`."""
    letter = item_letter(position, count)
    if item.field.is_marked_by_people:
        frame, rubric = ItemFrame(press, letter, item, width), key.rubrics.get(item.name, ())
        return marking_guide(frame, reason.text if reason else "", rubric)
    answers = () if item.nodes else _shown_answers(item, key, figure)
    ticked = key.accepted[item.name][0] if item.options or item.field.is_true_or_false else ""
    lines = _solved_item(press, letter, item, width, answers, ticked)
    if reason and (reasons := reason_lines(ItemFrame(press, letter, item, width), reason)):
        return [*kept(lines), *reasons]
    return lines


def _shown_answers(item: Item, key: Key, figure: Figure | None) -> tuple[str, ...]:
    """Return what a key writes in the box of each of an item's parts."""
    answers = []
    for part in item.parts:
        # A box in a row has room for only one of the accepted answers.
        accepted = key.accepted[part][:1] if item.captions else key.accepted[part]
        shown = [item.field.with_names(typeset(text), figure) for text in accepted]
        answer = shown[0] if len(shown) == 1 else f" {say('or')} ".join(shown)
        if item.name in key.checks:
            answer = say("For example: {answer}", answer=answer)
        answers.append(answer)
    return tuple(answers)


@lru_cache(maxsize=2048)
def _solved_item(
    press: PageComposer,
    letter: str,
    item: Item,
    width: float,
    answers: tuple[str, ...],
    ticked: str,
) -> list[Piece]:
    frame = ItemFrame(press, letter, item, width)
    if item.field.is_true_or_false:
        return filled(press, _statement(frame), ticked.split())
    if item.options:
        if item.is_own:
            head = frame.above_options()
        else:
            head = frame.around(frame.without_instruction(), _answer_box(frame, "".join(answers)))
        return [*kept(head), *filled(press, option_rows(frame), ticked.split())]
    return _with_boxes(frame, answers)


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
    room: float = _LEAST_ROOM,
    count: int = _SEVERAL,
) -> list[Piece]:
    """Return an item with bubbles if it can have them, or else with a spot on each box.

    `question` is the question's id. `on_tree` and `choices` are as for `bubbles_for`.
    """
    frame = ItemFrame(press, item_letter(position, count), item, width)
    column = f"{question}.{item.name}"
    if item.field.writing_lines:
        return ruled_lines(frame, room, column)
    hint, bare_options = "", []
    if item.options:
        hint = say("Fill all that apply.") if item.picks_many else say("Fill one bubble.")
        options = option_rows(frame, column)
        if height_of(options) <= room:
            return [*frame.above_options(hint), *options]
        # An item's bubbles must share a page, so options that cannot have theirs in a row above.
        bare_options = option_rows(frame, bare=True)
    bubbles = bubbles_for(press, question, item, on_tree, frame.right - frame.left, choices)
    if bubbles is None:
        return _with_boxes(frame, (), question)
    wording = frame.without_instruction(hint or bubbles.hint)
    return [*frame.around(wording, Control(bubbles.piece, bubbles.width)), *bare_options]


def _with_boxes(
    frame: ItemFrame, answers: tuple[str, ...], scanned_question: str = ""
) -> list[Piece]:
    """Return an item with boxes, which hold `answers` in a key.

    `scanned_question` is the question's id, if its boxes are to be cut out of a scan.
    """
    item, wording = frame.item, frame.with_instruction()
    if item.has_boxes:
        head = [*frame.wording(wording), Piece(AFTER_ITEM * frame.press.body, ())]
        if item.captions:
            return [*kept(head), *_captioned_boxes(frame, answers, scanned_question)]
        return head
    column = f"{scanned_question}.{item.name}" if scanned_question else ""
    answer_box = _answer_box(frame, "".join(answers), column)
    return frame.around(wording, answer_box)


def _answer_box(
    frame: ItemFrame, answer: str, scanned_column: str = "", least_length: int = 0
) -> Control:
    """Return an item's one box, as wide as its kind of answer needs. On a key it holds `answer`."""
    press, length = frame.press, max(least_length, frame.item.field.answer_length())
    size = press.body
    if length > (_SHORT_ANSWER if press.printing.large_print else _LONG_ANSWER):
        width = frame.right - frame.left
    elif length > _SHORT_ANSWER:
        width = _LONG_BOX * size
    else:
        needed = max(_SHORT_BOX, _CHARACTER * length, press.setter.width(answer, True) + 1.2)
        width = min(needed * size, frame.right / 2)
    contents: list[Element] = []
    if answer:
        written = joined(press.paragraph(answer, width - size, bold=True))
        height = written.height + 0.25 * size
        contents.append(Group(size / 2, 0.13 * size, written.items))
    else:
        height = _writing_height(2 if length > _ONE_ROW else 1) * size
    if scanned_column:
        contents.append(Spot(0, 0, width, height, scanned_column, "write"))
    return Control(Piece(height, [box(0, 0, width, height, line=ANSWER_LINE), *contents]), width)


def _writing_height(rows: int) -> float:
    """Return the height of a box for handwriting, in multiples of the type size."""
    return LEADING * rows + 0.7


def _captioned_boxes(
    frame: ItemFrame, answers: tuple[str, ...], scanned_question: str
) -> Iterator[Piece]:
    """Yield rows of boxes, as even as can be: a box for each part, with its caption to its left."""
    item, size, setter = frame.item, frame.press.body, frame.press.setter
    left, room, count = frame.left, frame.width - frame.left, len(item.captions)
    caption_width = (max(map(setter.width, item.captions)) + 0.4) * size
    widest_answer = max((setter.width(answer, True) + 1 for answer in answers), default=0)
    needed = max(_CHARACTER * item.field.answer_length(), widest_answer) * size
    box_width, box_height = min(needed, room - caption_width), _writing_height(1) * size
    column_width = caption_width + box_width + size
    most_columns = max(1, int((room + size) // column_width))
    columns = ceil(count / ceil(count / most_columns))
    baseline = box_height / 2 + CAP_HEIGHT / 2 * size
    for start in range(0, count, columns):
        items: list[Element] = []
        for column, caption in enumerate(item.captions[start : start + columns]):
            x = left + column * column_width + caption_width
            items.append(setter.text(x - 0.4 * size, baseline, caption, size, "end"))
            items.append(box(x, 0, box_width, box_height, line=ANSWER_LINE))
            if scanned_question:
                part = item.parts[start + column]
                items.append(
                    Spot(x, 0, box_width, box_height, f"{scanned_question}.{part}", "write")
                )
            if answers:
                middle, answer = x + box_width / 2, answers[start + column]
                items.append(setter.text(middle, baseline, answer, size, "middle", bold=True))
        yield Piece(box_height + 0.45 * size, items)
