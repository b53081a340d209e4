"""The answer type for one move at the root, or one lettered option."""

import re

from autograde.fields.base import Field, Pick, TreeRole
from autograde.fields.pick_field import PickField
from autograde.fields.typed_names import has_names, read_with_names
from autograde.language import any_of, say
from autograde.parsing.typed_text import SEPARATORS, SMALL, CannotRead
from autograde.parsing.typed_words import IN_MOVES, in_english, spellings_of
from autograde.tree.figure import Figure

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_MOVE_FILLER = re.compile(r"\b(the|best|is|move|action|branch|option|child|strategy|no|number)s?\b")


class ChoiceField(PickField, frozen=True, tag="choice"):
    """One of the moves from 1 to `count`, or of that many `options`, lettered from A.

    With `letters_first`, a typed letter is never taken for an option's text.
    """

    count: int
    options: tuple[str, ...] = ()
    letters_first: bool = False

    @property
    def pick(self) -> Pick:
        noun = "choices" if self.options else "moves"
        return Pick(self.count, many=False, noun=noun, options=self.options)

    def read_from_tree(self, tidy: str, figure: Figure) -> frozenset[int]:
        return read_moves(tidy, figure)

    def read_names(self, text: str, figure: Figure) -> frozenset[int]:
        return read_with_names(
            text, figure, lambda tidy: self.read_words(tidy, figure), is_move=True
        )

    def read_words(self, tidy: str, figure: Figure) -> frozenset[int]:
        if has_names(figure):
            # A move may be written as an edge from the root.
            tidy = re.sub(r"\bn1 ?(?:-+>?|→|to\b) ?", "", in_english(tidy, (*IN_MOVES, "to")))
        return self.read_from_tree(in_english(tidy, IN_MOVES), figure)

    def with_names(self, text: str, figure: Figure | None) -> str:
        if self.options or not (figure and figure.moves):
            return text
        names = {str(move): name for move, name in enumerate(figure.moves, 1)}
        return ", ".join(names.get(word, word) for word in text.split())

    def second_reading(self, text: str, figure: Figure | None) -> str:
        if self.options or figure is None or not has_names(figure):
            return super().second_reading(text, figure)
        if re.fullmatch(r"[^(]+\(\s*\d+\s*\)", text.strip()):
            return say("could be two moves, or a move with its value")
        if _is_in_another_name(text.strip(), figure):
            return say("could be the position of one move, or part of the name of another")
        return ""

    def options_may_be_letters(self, figure: Figure | None) -> bool:
        return self.letters_first or super().options_may_be_letters(figure)

    def id_on_tree(self, number: int) -> str:
        return str(number)

    def number_on_tree(self, member_id: str) -> int:
        return int(member_id)

    def label_on_tree(self, number: int, figure: Figure) -> str:
        return figure.move_name(number) if figure.moves else say("Move {number}", number=number)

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
    # Among moves that have names, "a2" would be a name that none of them has.
    moves, prefix = set(), "move" if figure.moves else "move|m|a"
    for word in filter(None, SEPARATORS.split(text)):
        numbered = re.fullmatch(rf"(?:{prefix})?(\d{{1,3}})(?:st|nd|rd|th)?", word)
        moves.add(int(numbered[1]) if numbered else words_for_moves.get(word, 0))
    if not moves or not all(1 <= move <= count for move in moves):
        if figure.moves:
            raise CannotRead(say("is not one of the moves {names}", names=any_of(figure.moves)))
        raise CannotRead(say("is not one of the moves 1 to {count}", count=count))
    return frozenset(moves)


def _is_in_another_name(text: str, figure: Figure) -> bool:
    """Whether a bare number also stands in the name of another move, as in `Take 2`."""
    others = (name for move, name in enumerate(figure.moves, 1) if str(move) != text)
    return any(text in re.findall(r"\d+", name) for name in others)


def _words_for_moves(figure: Figure) -> dict[str, int]:
    children = figure.children[0]
    count = len(children)
    words = {figure.shape.ids[child].lower(): move for move, child in enumerate(children, 1)}
    words |= {word: move for move, word in enumerate(_ORDINALS, 1)}
    words |= {word: move for move, word in enumerate(SMALL)}
    words |= {"leftmost": 1, "rightmost": count, "last": count}
    sides = {"left": 1, "right": count} if count <= 3 else {}
    if count == 3:
        sides |= dict.fromkeys(("middle", "centre", "center", "mid"), 2)
    return words if _names_mislead(figure.moves, sides) else words | sides


def _names_mislead(moves: tuple[str, ...], sides: dict[str, int]) -> bool:
    """Whether a move is called by a side on which it does not lie, such as `Left` or `L`."""
    if not moves:
        return False
    english = {side: side for side in sides} | spellings_of(("left", "middle", "right"))
    for move, name in enumerate(map(str.lower, moves), 1):
        meant = {sides.get(side) for word, side in english.items() if name in (word, word[0])}
        if meant and move not in meant:
            return True
    return False


FIELD: type[Field] = ChoiceField
