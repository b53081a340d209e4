"""The answer type for one move at the root, or one lettered option."""

import re

from autograde.fields.base import Field, Pick, TreeRole
from autograde.fields.pick_field import PickField
from autograde.parsing.typed_text import SEPARATORS, SMALL, CannotRead
from autograde.tree.figure import Figure

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_MOVE_FILLER = re.compile(r"\b(the|best|is|move|action|branch|option|child|strategy|no|number)s?\b")


class ChoiceField(PickField, frozen=True, tag="choice"):
    """One of the moves from 1 to `count`, or of that many `options`, lettered from A."""

    count: int
    options: tuple[str, ...] = ()
    letters_first: bool = False

    @property
    def pick(self) -> Pick:
        noun = "choices" if self.options else "moves"
        return Pick(self.count, many=False, noun=noun, options=self.options)

    def read_from_tree(self, tidy: str, figure: Figure) -> frozenset[int]:
        return read_moves(tidy, figure)

    def id_on_tree(self, number: int) -> str:
        return str(number)

    def number_on_tree(self, member_id: str) -> int:
        return int(member_id)

    def label_on_tree(self, number: int, figure: Figure) -> str:
        return f"Move {number}"

    def length_on_tree(self) -> int:
        return 10

    def tree_role(self, item: str) -> TreeRole:
        return "move" if item == "move" and not self.options else ""


def read_moves(text: str, figure: Figure) -> frozenset[int]:
    """Read moves, from 1, that are given by number, by position or by the node that they reach."""
    count, words_for_moves = len(figure.children[0]), _words_for_moves(figure)
    text = re.sub(r"\b(\d+)[.,]0+\b|\bn1 ?-?>", r"\1", text)
    text = re.sub(r"(left|right|middle|mid|centre|center|most|st|second|rd|th) one\b", r"\1", text)
    text = _MOVE_FILLER.sub(" ", re.sub(r"[()\[\]{}#:=]|(?<=[a-z])\.", " ", text))
    moves = set()
    for word in filter(None, SEPARATORS.split(text)):
        numbered = re.fullmatch(r"(?:move|m|a)?(\d{1,3})(?:st|nd|rd|th)?", word)
        moves.add(int(numbered[1]) if numbered else words_for_moves.get(word, 0))
    if not moves or not all(1 <= move <= count for move in moves):
        raise CannotRead(f"is not one of the moves 1 to {count}")
    return frozenset(moves)


def _words_for_moves(figure: Figure) -> dict[str, int]:
    children = figure.children[0]
    count = len(children)
    words = {figure.shape.ids[child].lower(): move for move, child in enumerate(children, 1)}
    words |= {word: move for move, word in enumerate(_ORDINALS, 1)}
    words |= {word: move for move, word in enumerate(SMALL)}
    words |= {"leftmost": 1, "rightmost": count, "last": count}
    if count <= 3:
        words |= {"left": 1, "right": count}
    if count == 3:
        words |= dict.fromkeys(("middle", "centre", "center", "mid"), 2)
    return words


FIELD: type[Field] = ChoiceField
