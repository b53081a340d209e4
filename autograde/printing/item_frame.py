"""What every item on paper has: its letter, its wording and its points, round a place to answer."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from autograde.drawing.scene import Element, Group
from autograde.markup.text import Markdown, join_texts
from autograde.printing.heading import points_text
from autograde.printing.pages import GREY, LEADING, PageComposer, Piece, joined, kept, space
from autograde.question.model import Item
from autograde.question.prompts import prompt_of
from autograde.question.scoring_note import scoring_note

# Widths in multiples of the type size: the least for an item's letter and for its points, and the
# narrowest wording that a box or bubbles may stand beside.
_LETTER_COLUMN = 2
_POINTS_COLUMN = 5.2
_NARROWEST_WORDING = 11
# The space after an item, in the same unit.
AFTER_ITEM = 0.35
# A wording of more lines than this takes the whole width.
_MOST_LINES_BESIDE = 6


class Control(NamedTuple):
    """A place to answer, such as a box or some bubbles, and its width."""

    piece: Piece
    width: float


class ItemFrame:
    """Sets an item's wording from `left` to `right`, between its letter and its points.

    A question's only item has no `letter`, and leaves its points to the question's heading.
    """

    def __init__(self, press: PageComposer, letter: str, item: Item, width: float) -> None:
        self.press, self.item, self.width = press, item, width
        self.left, self.right = 0.0, width
        self._letter, self._points = letter, ""
        if letter:
            size, width_of = press.body, press.setter.width
            self._points = points_text(Fraction(item.points))
            self.left = max(_LETTER_COLUMN, width_of(letter) + 0.3) * size
            self.right -= max(_POINTS_COLUMN * size, (width_of(self._points) + 0.6) * press.small)

    def with_instruction(self, hint: str = "") -> list[str]:
        """Return the item's paragraphs, which say how to write the answer, and then any `hint`."""
        return self._paragraphs(self.item.wording, join_texts(hint, scoring_note(self.item)))

    def without_instruction(self, hint: str = "") -> list[str]:
        """Return the item's paragraphs, with `hint` in place of its instruction for writing."""
        item, prompt = self.item, prompt_of(self.item)
        asked = join_texts(prompt.question, prompt.on_ties) if prompt.instruction else item.wording
        return self._paragraphs(asked, join_texts(hint, scoring_note(item)))

    def without_place(self, hint: str) -> list[str]:
        """Return the item's paragraphs, with `hint` in place of any words on where to write."""
        prompt = prompt_of(self.item)
        asked = join_texts(prompt.question, prompt.on_ties)
        return self._paragraphs(asked, join_texts(hint, scoring_note(self.item)))

    def _paragraphs(self, asked: str, note: str) -> list[str]:
        if isinstance(asked, Markdown) and "\n" in asked:
            # It may end in a list or in code, which the note must not join.
            return [asked, note]
        if self.item.is_own and not isinstance(asked, Markdown):
            return join_texts(asked, note).split("\n\n")
        return [join_texts(asked, note)]

    def wording(self, paragraphs: Sequence[str]) -> list[Piece]:
        """Return the lines of the wording, each of which stays with what follows."""
        first, *rest = self._lines(paragraphs, self.right)
        margins = self._letter_and_points(first.drop)
        return kept([first._replace(items=[*margins, *first.items]), *rest])

    def above_options(self, hint: str = "") -> list[Piece]:
        """Return the wording of an item with options. `hint` says how to choose among them."""
        press, paragraphs = self.press, self.without_instruction(hint)
        if self._letter or prompt_of(self.item).question:
            return self.wording(paragraphs)
        # The options may complete the question's text, which a mere hint should not interrupt.
        return kept(press.paragraphs(join_texts(*paragraphs), self.right, press.small, grey=GREY))

    def beside(self, paragraphs: Sequence[str], control: Control) -> list[Piece] | None:
        """Return the wording with the control to its right, or None if that would be cramped."""
        size, control_left = self.press.body, self.right - control.width
        if control_left - self.left < _NARROWEST_WORDING * size:
            return None
        wording, line = joined(self._lines(paragraphs, control_left - size)), LEADING * size
        if wording.height > (_MOST_LINES_BESIDE + 0.5) * line:
            return None
        # The first line is level with the middle of a control that is one row high.
        top = max(0.0, control.piece.height - line) / 2 if control.piece.height < 2 * line else 0.0
        items = [
            *self._letter_and_points(top + wording.drop),
            Group(0, top, wording.items),
            Group(control_left, 0, control.piece.items),
        ]
        return [Piece(max(top + wording.height, control.piece.height) + AFTER_ITEM * size, items)]

    def above(self, paragraphs: Sequence[str], control: Control) -> list[Piece]:
        """Return the wording with the control under it."""
        gap = 0.2 * self.press.body
        height = gap + control.piece.height + AFTER_ITEM * self.press.body
        placed = Piece(height, [Group(self.left, gap, control.piece.items)])
        return [*self.wording(paragraphs), placed]

    def around(self, paragraphs: Sequence[str], control: Control) -> list[Piece]:
        """Return the wording with the control beside it if there is room, or else under it."""
        return self.beside(paragraphs, control) or self.above(paragraphs, control)

    def _lines(self, paragraphs: Sequence[str], right: float) -> list[Piece]:
        press, lines = self.press, list[Piece]()
        for paragraph in filter(str.strip, paragraphs):
            if lines:
                lines.append(space(0.4 * press.body))
            lines += press.paragraph(paragraph, right, indent=self.left)
        return lines or [Piece(LEADING * press.body if self._letter else 0, ())]

    def _letter_and_points(self, top: float) -> list[Element]:
        if not self._letter:
            return []
        press = self.press
        baseline = top + press.body
        return [
            press.setter.text(0, baseline, self._letter, press.body),
            press.setter.text(self.width, baseline, self._points, press.small, "end", grey=GREY),
        ]
