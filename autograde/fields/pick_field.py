"""What the fields share whose answer is picked: moves, leaves, edges and lettered options."""

import re
from abc import abstractmethod
from collections.abc import Iterator
from fractions import Fraction

from autograde.fields.answers import Answer
from autograde.fields.base import Field, Member, Pick, Setting
from autograde.fields.closeness import Precision
from autograde.parsing.typed_text import NOTHING, SEPARATORS, CannotRead, tidied
from autograde.tree.figure import Figure, required
from autograde.tree.numbers import Number, simplest

OPTION_LETTERS = "ABCDEFGH"
# How a key spells the answer in which nothing is picked.
NONE_PICKED = "none"
_OPTIONS_LENGTH = 10


class PickField(Field, frozen=True):
    """A field whose answer is a set of members, numbered from 1.

    If its pick has lettered options, this class deals with them. The abstract methods are for
    members that are parts of the tree.
    """

    @property
    @abstractmethod
    def pick(self) -> Pick: ...

    @abstractmethod
    def read_from_tree(self, tidy: str, figure: Figure) -> frozenset[int]:
        """Read a tidied text that is not blank."""

    @abstractmethod
    def id_on_tree(self, number: int) -> str:
        """Return how a key writes this member."""

    @abstractmethod
    def number_on_tree(self, member_id: str) -> int:
        """Return the member that a key writes in this way."""

    @abstractmethod
    def label_on_tree(self, number: int, figure: Figure) -> str:
        """Return what a list calls this member."""

    @abstractmethod
    def length_on_tree(self) -> int:
        """Return about how many characters a handwritten answer takes."""

    def read(self, text: str, figure: Figure | None) -> frozenset[int] | None:
        if not (tidy := tidied(text)):
            return None
        if options := self.pick.options:
            return read_options(tidy, options)
        return self.read_from_tree(tidy, required(figure))

    def read_stored(self, text: str) -> frozenset[int]:
        ids = [] if text == NONE_PICKED else text.split()
        if self.pick.options:
            return frozenset([OPTION_LETTERS.index(letter) + 1 for letter in ids])
        return frozenset(map(self.number_on_tree, ids))

    def spelling(self, answer: Answer) -> str:
        assert isinstance(answer, frozenset)
        return " ".join(map(self.member_id, sorted(answer))) or NONE_PICKED

    def member_id(self, number: int) -> str:
        """Return how a key writes one member: `2`, `B`, `L2` or `N3`."""
        return OPTION_LETTERS[number - 1] if self.pick.options else self.id_on_tree(number)

    def with_names(self, text: str, figure: Figure | None) -> str:
        return " ".join(map(figure.name_of, text.split())) if figure else text

    def credit(self, answer: Answer, accepted: tuple[str, ...], precision: Precision) -> Number:
        assert isinstance(answer, frozenset)
        pick, keys = self.pick, [self.read_stored(text) for text in accepted]
        if pick.many:
            return max(_share_of_ticks(answer, key, pick.count) for key in keys)
        is_among_the_best = answer and answer <= frozenset().union(*keys)
        return 1 if is_among_the_best else 0

    def answer_length(self) -> int:
        return _OPTIONS_LENGTH if self.pick.options else self.length_on_tree()

    def members(self, figure: Figure | None) -> list[Member]:
        pick, members = self.pick, []
        for number in range(1, pick.count + 1):
            member_id = self.member_id(number)
            if pick.options:
                label = f"({member_id}) {pick.options[number - 1]}"
            else:
                label = self.label_on_tree(number, required(figure))
            members.append(Member(number, member_id, self.with_names(member_id, figure), label))
        return members

    def option_label(self, text: str) -> str:
        if self.pick.options and text != NONE_PICKED:
            return " ".join(f"({letter})" for letter in text.split())
        return text

    def near_misses(self, right: str, setting: Setting) -> Iterator[str]:
        pick, key = self.pick, self.read_stored(right)
        # The last leaves come first, since they are the likeliest to be pruned.
        for number in range(pick.count, 0, -1):
            yield self.spelling(key ^ {number} if pick.many else frozenset([number]))


def cost_of_a_wrong_tick(rights: int, count: int) -> Fraction:
    """Return the share of the points that a wrong tick costs, with `rights` of `count` right.

    A right tick earns 1/k, with k of n right. A wrong one costs 1/min(k, n - k), so that ticking
    everything earns nothing.
    """
    return Fraction(1, max(1, min(rights, count - rights)))


def _share_of_ticks(given: frozenset[int], key: frozenset[int], count: int) -> Number:
    if given == key:
        return 1
    if not key:
        return 0
    earned = Fraction(len(given & key), len(key))
    lost = len(given - key) * cost_of_a_wrong_tick(len(key), count)
    return max(0, simplest(earned - lost))


def read_options(text: str, options: tuple[str, ...]) -> frozenset[int]:
    """Read options, from 1, that are given by their letters or by the text of one."""
    texts, letters = [tidied(option) for option in options], OPTION_LETTERS[: len(options)].lower()
    for spellings in (texts, [option.removeprefix("move ") for option in texts]):
        if text in spellings:
            return frozenset([spellings.index(text) + 1])
    if text in ("y", "n") and texts == ["yes", "no"]:
        return frozenset(["yn".index(text) + 1])
    if NOTHING.fullmatch(text):
        return frozenset()
    chosen = "".join(SEPARATORS.split(re.sub(r"[()\[\]{}.]|\b(options?|only)\b", " ", text)))
    if not chosen or not set(chosen) <= set(letters) or len(set(chosen)) < len(chosen):
        raise CannotRead(f"is not among the options A to {letters[-1].upper()}: give the letter")
    return frozenset(letters.index(letter) + 1 for letter in chosen)


def node_beside_one_below(text: str, figure: Figure) -> str:
    """Return the second reading of an answer such as `N3: L5 L6`, if it has one.

    The upper end of an edge such as `N3-L5` does not count as named by itself.
    """
    shape = figure.shape
    apart = re.sub(r"[NL]\d+ ?(?:-|>|→|TO\b)+ ?(?=[NL])", "", text.upper())
    ids = set(re.findall(r"[NL]\d+", apart))
    named = {node for node, node_id in enumerate(shape.ids) if node_id in ids}
    for node in named:
        above = shape.parents[node]
        while above > 0:
            if above in named:
                return (
                    "names a node beside part of what lies under it, so it may mean only that part"
                )
            above = shape.parents[above]
    return ""
