"""What the fields share whose answer is picked: moves, leaves, edges and lettered options."""

import re
from abc import abstractmethod
from collections.abc import Iterator
from fractions import Fraction

from autograde.fields.answers import Answer
from autograde.fields.base import Field, Member, Pick, Setting
from autograde.fields.closeness import Precision
from autograde.fields.lettered_options import (
    NONE_PICKED,
    OPTION_LETTERS,
    comparable_texts,
    read_letters_first,
    read_options,
)
from autograde.fields.typed_names import by_names, has_names, in_ids, read_with_names
from autograde.language import say
from autograde.parsing.typed_text import tidied
from autograde.parsing.typed_words import IN_LISTS, as_typed, in_english
from autograde.tree.figure import Figure, required
from autograde.tree.numbers import Number, simplest

__all__ = ["NONE_PICKED", "OPTION_LETTERS", "PickField", "cost_of_a_wrong_tick", "read_options"]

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
        pick = self.pick
        if has_names(figure) and text.strip() and not pick.options:
            return self.read_names(text, required(figure))
        if not (tidy := tidied(text)):
            return None
        if not pick.options:
            return self.read_words(tidy, required(figure))
        if self.options_may_be_letters(figure):
            return read_letters_first(tidy, pick.options, many=pick.many)
        return read_options(tidy, pick.options)

    def read_names(self, text: str, figure: Figure) -> frozenset[int]:
        """Read a text as it was typed, about a figure that has names."""
        return read_with_names(text, figure, lambda tidy: self.read_words(tidy, figure))

    def read_words(self, tidy: str, figure: Figure) -> frozenset[int]:
        """Read a tidied text that is in the exam's language, and calls nodes by their ids."""
        return self.read_from_tree(in_english(tidy, IN_LISTS), figure)

    def options_may_be_letters(self, figure: Figure | None) -> bool:
        """Whether an option's text may look like a letter, as the name of a node does."""
        return has_names(figure)

    def second_reading(self, text: str, figure: Figure | None) -> str:
        options = self.pick.options
        if self.pick.many and in_english(text.strip().lower(), ("none",)) == NONE_PICKED:
            names = map(str.lower, figure.labels if figure else ())
            if NONE_PICKED in (comparable_texts(options) if options else names):
                return say("could mean that nothing is chosen, or the one that is called so")
        return ""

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
        if text == NONE_PICKED:
            return as_typed("none")
        return by_names(text, figure) if figure and not self.pick.options else text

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


def node_beside_one_below(text: str, figure: Figure) -> str:
    """Return the second reading of an answer such as `N3: L5 L6`, if it has one.

    The upper end of an edge such as `N3-L5` does not count as named by itself.
    """
    shape, text = figure.shape, in_english(in_ids(text, figure).lower(), ("to",))
    apart = re.sub(r"[NL]\d+ ?(?:-|>|→|TO\b)+ ?(?=[NL])", "", text.upper())
    ids = set(re.findall(r"[NL]\d+", apart))
    named = {node for node, node_id in enumerate(shape.ids) if node_id in ids}
    for node in named:
        above = shape.parents[node]
        while above > 0:
            if above in named:
                return say(
                    "names a node beside part of what lies under it, so it may mean only that part"
                )
            above = shape.parents[above]
    return ""
