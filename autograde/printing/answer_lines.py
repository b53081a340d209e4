"""The parts of a question on paper: each with its wording, its points and its boxes."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache

from autograde.drawing import scene
from autograde.drawing.figure import minus, typeset
from autograde.drawing.scene import Group, Spot, box
from autograde.fields.pick_field import OPTION_LETTERS
from autograde.printing.heading import points_text
from autograde.printing.pages import GREY, LEADING, PageComposer, Piece, joined
from autograde.printing.scannable import bubbles_for
from autograde.question.model import Item, Key
from autograde.question.prompts import prompt_of
from autograde.question.scoring_note import scoring_note
from autograde.tree.figure import Figure

# In multiples of the type size: the width of a character, and the most that fits beside a label.
_CHARACTER = 0.56
_WIDEST_BESIDE = 17


@lru_cache(maxsize=256)
def blank_lines(press: PageComposer, items: tuple[Item, ...], width: float) -> list[Piece]:
    """As one piece, unless that could be too tall for a page."""
    pieces = [p for n, item in enumerate(items) for p in _lines(press, n, item, width, ())]
    is_short = sum(piece.height for piece in pieces) < 22 * press.body
    return [joined(pieces, shared=True)] if is_short else pieces


@lru_cache(maxsize=256)
def scanned_lines(
    press: PageComposer,
    position: int,
    item: Item,
    width: float,
    question: str,
    on_tree: bool,
    figure: Figure | None = None,
) -> list[Piece]:
    """An item with bubbles where it can have them, and with a spot on each box where it cannot."""
    size = press.body
    indent, right = 2 * size, width - 5.2 * size
    if (found := bubbles_for(press, question, item, on_tree, right - indent, figure)) is None:
        return _lines(press, position, item, width, (), question)
    bubbles, wide, hint = found
    is_beside = right - wide > 15 * size
    # Bubbles make the instruction for writing the answer needless.
    prompt = prompt_of(item)
    label = prompt.question if prompt.instruction else item.label
    text = " ".join(filter(None, (label, hint, scoring_note(item))))
    words = joined(press.paragraph(text, right - (wide + size) * is_beside, indent=indent))
    x, y = (right - wide, 0.0) if is_beside else (indent, words.height + 2)
    items = [
        *_margins(press, position, item, width, 2),
        Group(0, 2, words.items),
        Group(x, y, bubbles.items),
    ]
    options = list(_options(press, item.options, indent, right))
    return [
        Piece(max(words.height + 2, y + bubbles.height) + 0.35 * size, items, bool(options)),
        *options,
    ]


def _margins(
    press: PageComposer, position: int, item: Item, width: float, top: float
) -> list[scene.Element]:
    """A part's letter at the left, and its points at the right."""
    y, points = top + press.body, points_text(Fraction(item.points))
    return [
        press.setter.text(0, y, f"({chr(ord('a') + position)})", press.body),
        press.setter.text(width, y, points, press.small, "end", grey=GREY),
    ]


def solved_lines(
    press: PageComposer, position: int, item: Item, key: Key, width: float
) -> list[Piece]:
    if item.nodes:
        return _lines(press, position, item, width, ())
    count = 1 if item.captions else None
    answers = (" or ".join(map(typeset, key.accepted[part][:count])) for part in item.parts)
    lead = "For example: " if item.name in key.checks else ""
    return _lines(press, position, item, width, tuple(lead + answer for answer in answers))


@lru_cache(maxsize=2048)
def _lines(
    press: PageComposer,
    position: int,
    item: Item,
    width: float,
    answers: tuple[str, ...],
    scanned: str = "",
) -> list[Piece]:
    """`scanned` is the question's id, if its boxes are to be cut out of a scan."""
    indent, right = 2 * press.body, width - 5.2 * press.body
    head = _head(press, position, item, width, "" if item.captions else "".join(answers), scanned)
    if item.captions:
        rest = list(_captioned_boxes(press, item, indent, width, answers, scanned))
    else:
        rest = list(_options(press, item.options, indent, right))
    return [head._replace(keep_with_next=bool(rest)), *rest]


def _head(
    press: PageComposer, position: int, item: Item, width: float, answer: str, scanned: str
) -> Piece:
    """A part's letter, wording and points, and its one box, which holds `answer` in a key."""
    size, setter = press.body, press.setter
    indent, right = 2 * size, width - 5.2 * size
    has_box = not (item.nodes or item.captions)
    length = item.field.answer_length() if has_box else 0
    # A long answer gets a box of the full width, under the wording.
    is_under = length > 32 or (length > 16 and size > 12)
    if length > 16:
        box_width = right - indent if is_under else _WIDEST_BESIDE * size
    else:
        box_width = max(6.5, _CHARACTER * length) * size * has_box
        box_width = min(
            max(box_width, (setter.width(answer, True) + 1.2) * size * has_box), right / 2
        )
    wording = f"{item.label} {scoring_note(item)}"
    label = joined(
        press.paragraph(wording, right - (0 if is_under else box_width + size), indent=indent)
    )
    filled = press.paragraph(answer, box_width - size, bold=True) if answer else []
    rows = len(filled) or (2 if length > 64 else 1)
    box_height = (LEADING * rows + (0.25 if answer else 0.7)) * size
    top = 0.0 if is_under or not has_box else max(0.0, (box_height - label.height) / 2)
    items = [*_margins(press, position, item, width, top), Group(0, top, label.items)]
    box_top = label.height + 0.1 * size if is_under else 0.0
    if has_box:
        items.append(box(right - box_width, box_top, box_width, box_height))
    if has_box and scanned:
        items.append(
            Spot(
                right - box_width, box_top, box_width, box_height, f"{scanned}.{item.name}", "write"
            )
        )
    if filled:
        items.append(
            Group(right - box_width + size / 2, box_top + 0.13 * size, joined(filled).items)
        )
    height = max(top + label.height, box_top + box_height if has_box else 0)
    return Piece(height + 0.35 * size, items)


def _options(
    press: PageComposer, options: tuple[str, ...], left: float, right: float
) -> Iterator[Piece]:
    """The lettered options, in as many columns as the longest allows."""
    size, texts = press.body, [minus(option) for option in options]
    widest = max(((press.setter.width(text) + 3.5) * size for text in texts), default=0)
    columns = next(count for count in (4, 2, 1) if count * widest <= right - left or count == 1)
    step = (right - left) / columns
    for start in range(0, len(texts), columns):
        items: list[scene.Element] = []
        height = 0.0
        for column, text in enumerate(texts[start : start + columns]):
            x, block = left + column * step, joined(press.paragraph(text, step - 2 * size))
            items.append(press.setter.text(x, size, f"({OPTION_LETTERS[start + column]})", size))
            items.append(Group(x + 1.9 * size, 0, block.items))
            height = max(height, block.height)
        is_last = start + columns >= len(texts)
        yield Piece(height + (0.5 if is_last else 0.15) * size, items, not is_last)


def _captioned_boxes(
    press: PageComposer,
    item: Item,
    left: float,
    right: float,
    answers: tuple[str, ...],
    scanned: str,
) -> Iterator[Piece]:
    size, setter = press.body, press.setter
    name = (max(map(setter.width, item.captions)) + 0.4) * size
    needed = [
        _CHARACTER * item.field.answer_length(),
        *(setter.width(a, True) + 1 for a in answers),
    ]
    wide, high = min(max(needed) * size, right - left - name), (LEADING + 0.7) * size
    columns = max(1, int((right - left + size) // (name + wide + size)))
    for start in range(0, len(item.captions), columns):
        items: list[scene.Element] = []
        for column, caption in enumerate(item.captions[start : start + columns]):
            x, baseline = left + column * (name + wide + size) + name, high / 2 + 0.34 * size
            items += [
                setter.text(x - 0.4 * size, baseline, caption, size, "end"),
                box(x, 0, wide, high),
            ]
            if scanned:
                items.append(
                    Spot(x, 0, wide, high, f"{scanned}.{item.parts[start + column]}", "write")
                )
            if answers:
                text = answers[start + column]
                items.append(setter.text(x + wide / 2, baseline, text, size, "middle", True))
        yield Piece(high + 0.45 * size, items)
