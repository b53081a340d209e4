"""An item's lettered options on paper, each beside the ring or the square in which it is chosen."""

from collections.abc import Iterator

from autograde.drawing.figure import minus
from autograde.drawing.scene import CAP_HEIGHT, Circle, Element, Group, Spot, box
from autograde.exam.page_maps import CLEAR, RADIUS
from autograde.fields.pick_field import OPTION_LETTERS
from autograde.markup.text import Markdown
from autograde.printing.bubbles import choices_of
from autograde.printing.item_frame import Control, ItemFrame
from autograde.printing.pages import Piece, height_of, joined

# Widths in multiples of the type size: an option's letter, and the space before the next column.
_LETTER = 1.9
_COLUMN_GAP = 1.5
# In points: the space above each row, which is larger round bubbles that are to be scanned.
_ROW_GAP = 1.5
_BUBBLE_ROW_GAP = 3.5
# The radius of a ring that is not scanned, in multiples of the type size.
_RING = 0.45
# The most of a page's height that a row of several options takes.
_TALLEST_ROW = 0.8


def option_rows(frame: ItemFrame, scanned_column: str = "", *, bare: bool = False) -> list[Piece]:
    """Return the options, in as many columns as the longest allows. They stay on one page.

    With a `scanned_column`, they have its bubbles. If they are `bare`, they have nothing to tick.
    """
    *rows, last = _OptionTable(frame, scanned_column, bare).rows()
    end = last._replace(height=last.height + 0.5 * frame.press.body)
    return [
        *(row._replace(keep_with_next=True) for row in rows),
        end._replace(keep_with_next=False),
    ]


def true_false_rings(frame: ItemFrame) -> Control:
    """Return a ring after "true" and one after "false", as large as an option's."""
    size, setter = frame.press.body, frame.press.setter
    radius, y = _RING * size, 0.95 * size
    items: list[Element] = []
    x = -size
    for value, label in choices_of(frame.item, None):
        x += size
        items.append(setter.text(x, y + CAP_HEIGHT / 2 * size, label, size))
        x += (setter.width(label) + 0.5) * size + radius
        items += [Circle(x, y, radius, width=0.8), Spot(x, y, 0, 0, "", "one", value)]
        x += radius + 0.5 * size
    return Control(Piece(2 * y, items), x)


def _has_picture(text: str) -> bool:
    if not isinstance(text, Markdown):
        return False
    from autograde.markup.pictures import picture_names

    return bool(picture_names(text))


class _OptionTable:
    def __init__(self, frame: ItemFrame, scanned_column: str, is_bare: bool) -> None:
        self._frame, self._column, self._is_bare = frame, scanned_column, is_bare
        self._press, item = frame.press, frame.item
        self._texts = item.options if item.is_own else tuple(map(minus, item.options))
        size = self._press.body
        self._radius = RADIUS if scanned_column else _RING * size
        self._letter_left = 0.0 if is_bare else 2 * self._radius + CLEAR - RADIUS + 1
        self._text_left = self._letter_left + _LETTER * size

    def rows(self) -> Iterator[Piece]:
        frame, count = self._frame, self._column_count()
        options = self._options(count)
        # Options side by side cannot be split between pages.
        if max(map(height_of, options)) > _TALLEST_ROW * self._press.height(landscape=True):
            count, options = 1, self._options(1)
        pitch = (frame.right - frame.left) / count
        gap = _BUBBLE_ROW_GAP if self._column else _ROW_GAP
        for start in range(0, len(options), count):
            yield Piece(gap, ())
            if count == 1:
                yield from (self._in_a_row([line], pitch) for line in options[start])
            else:
                yield self._in_a_row(list(map(joined, options[start : start + count])), pitch)

    def _options(self, columns: int) -> list[list[Piece]]:
        pitch = (self._frame.right - self._frame.left) / columns
        room = pitch - (_COLUMN_GAP * self._press.body if columns > 1 else 0)
        return [self._option(number, room) for number in range(len(self._texts))]

    def _column_count(self) -> int:
        press, room = self._press, self._frame.right - self._frame.left
        widest = max(map(press.natural_width, self._texts))
        needed = self._text_left + widest + _COLUMN_GAP * press.body + 1
        # Pictures shrink to fit their column.
        least = 2 if any(map(_has_picture, self._texts)) else 1
        return next((count for count in (4, 2) if count * needed <= room), least)

    def _in_a_row(self, cells: list[Piece], pitch: float) -> Piece:
        left = self._frame.left
        # Maths pushes a first line down a little, and its neighbours follow. A picture does not.
        drop = max((cell.drop for cell in cells if cell.drop < self._press.body), default=0.0)
        items, height = [], 0.0
        for column, cell in enumerate(cells):
            top = max(0.0, drop - cell.drop)
            items.append(Group(left + column * pitch, top, cell.items))
            height = max(height, top + cell.height)
        return Piece(height, items)

    def _option(self, number: int, width: float) -> list[Piece]:
        """Return the lines of an option. The first has its letter and its place to tick."""
        press, letter = self._press, OPTION_LETTERS[number]
        first, *rest = press.paragraph(self._texts[number], width, indent=self._text_left)
        baseline = first.drop + press.body
        items = [
            *self._place_to_tick(letter, baseline - CAP_HEIGHT / 2 * press.body),
            press.setter.text(self._letter_left, baseline, f"({letter})", press.body),
            *first.items,
        ]
        return [first._replace(items=items), *rest]

    def _place_to_tick(self, letter: str, y: float) -> list[Element]:
        if self._is_bare:
            return []
        radius, picks_many = self._radius, self._frame.item.picks_many
        spot = Spot(radius, y, 0, 0, self._column, "many" if picks_many else "one", letter)
        if picks_many and not self._column:
            return [box(0, y - radius, 2 * radius, 2 * radius, line=0.8), spot]
        return [Circle(radius, y, radius, width=0.8), spot]
