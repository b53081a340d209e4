"""The protocol that every answer type follows."""

from abc import ABCMeta, abstractmethod
from collections.abc import Iterator
from random import Random
from typing import ClassVar, Literal, NamedTuple, TypeAlias

from msgspec import Struct, StructMeta

from autograde.fields.answers import Answer
from autograde.fields.closeness import Precision
from autograde.parsing.typed_text import MAX_ANSWER_LENGTH
from autograde.record import Record
from autograde.tree.figure import Figure
from autograde.tree.model import Shape
from autograde.tree.numbers import Number

# How the tree on a web page helps to give an answer: by cutting edges, for a list of `edges` or of
# `leaves`; by typing `values` into the leaves or into the `root`; by clicking a `move`; or not.
TreeRole: TypeAlias = Literal["edges", "leaves", "values", "root", "move", ""]


class Pick(Struct, frozen=True):
    """A control that offers `count` members, of which one or `many` are chosen.

    `noun` says in English what the members are. `options` holds their texts, if they are lettered.
    With `is_nested`, one member can lie inside another, so they cannot be bubbled in one by one.
    """

    count: int
    many: bool
    noun: str
    options: tuple[str, ...] = ()
    is_nested: bool = False


class Member(NamedTuple):
    """One thing that a pick offers.

    An answer holds its `number`, and a key its `id`. Its `name` is short enough to stand beside a
    bubble, and its `label` says in full what it is.
    """

    number: int
    id: str
    name: str
    label: str


class Setting(NamedTuple):
    """What an answer is about, which decides what wrong answers are plausible.

    `item` is the item's name. It `is_node_value` for the value of a node, and `is_leaf_count` for
    a number of leaves.
    """

    figure: Figure | None
    item: str
    is_node_value: bool
    is_leaf_count: bool


class _AbstractRecord(StructMeta, ABCMeta):
    """Lets a stored record have abstract methods."""


class Field(Record, frozen=True, metaclass=_AbstractRecord):
    """One type of answer. A type must define the abstract methods, and may override the rest.

    `AmountField`, `PickField` and `TextField` define several of them for their families.
    """

    # A tolerance or a rule for rounding applies to the numbers in the answer.
    can_be_rounded: ClassVar[bool] = False
    # The answer holds values of the tree that must be exact, even where others may be rounded.
    needs_exact_values: ClassVar[bool] = False
    # The answer is one number, which can go into a bubble grid or a system's box for numbers.
    is_one_number: ClassVar[bool] = False
    # An answer can be nearly right, which a choice from a list cannot show.
    can_be_nearly_right: ClassVar[bool] = False
    # The answers of one item repeat one another, so together they are no evidence of copying.
    repeats_itself: ClassVar[bool] = False
    # In a list to choose from, a key stands out unless the other answers are just as long.
    needs_options_of_one_length: ClassVar[bool] = False
    # No key can mark the answer, so it is `awaiting` until a person does.
    is_marked_by_people: ClassVar[bool] = False
    # The answer says whether a statement, which is the item's label, is `true` or `false`.
    is_true_or_false: ClassVar[bool] = False
    # The most characters that an answer may have.
    longest_answer: ClassVar[int] = MAX_ANSWER_LENGTH

    # Reading and writing.

    @abstractmethod
    def read(self, text: str, figure: Figure | None) -> Answer | None:
        """Read what a student typed, or return None for a blank.

        Every spelling of one answer gives one value. Raise `CannotRead` if it could mean two.
        """

    @abstractmethod
    def read_stored(self, text: str) -> Answer:
        """Read an answer from a key, where it is always in its plainest spelling."""

    @abstractmethod
    def spelling(self, answer: Answer) -> str:
        """Return the plainest spelling of an answer, which `read_stored` reads back."""

    def with_names(self, text: str, figure: Figure | None) -> str:
        """Return a stored answer as people see it: with names for ids, and in their language."""
        return text

    def second_reading(self, text: str, figure: Figure | None) -> str:
        """Return what else a readable text may mean, as the rest of a sentence about it."""
        return ""

    # Crediting.

    @abstractmethod
    def credit(self, answer: Answer, accepted: tuple[str, ...], precision: Precision) -> Number:
        """Return the share of the points, from 0 to 1, against the best of the accepted answers."""

    # Offering a control.

    @abstractmethod
    def answer_length(self) -> int:
        """Return about how many characters a handwritten answer takes."""

    @property
    def is_always_whole(self) -> bool:
        """Whether the answer is one whole number, whatever figure the question has."""
        return False

    @property
    def writing_lines(self) -> int:
        """The ruled lines that the answer gets, or 0 if a box or a pick will do."""
        return 0

    @property
    def pick(self) -> Pick | None:
        """The pick by which it is answered, or None if the answer is written."""
        return None

    def members(self, figure: Figure | None) -> list[Member]:
        """Return all that its pick offers, in order."""
        return []

    def option_label(self, text: str) -> str:
        """Return a stored answer as a list would offer it. The label must read back as it."""
        return text

    @property
    def choice_note(self) -> str:
        """A sentence for students who choose the answer from a list, if they need one."""
        return ""

    @property
    def ticks_note(self) -> str:
        """A sentence for students who give the answer by ticking boxes, if they need one."""
        return ""

    def tree_role(self, item: str) -> TreeRole:
        """Return how the tree on a web page helps to answer the item of this name."""
        return ""

    # Answers about a search.

    @property
    def is_chosen_by_aims(self) -> bool:
        """Whether a vector need not be good for the players who chose it."""
        return False

    @property
    def may_be_unreached(self) -> bool:
        """Whether the answer may be that the search never reaches the node."""
        return False

    @property
    def may_be_a_bound(self) -> bool:
        """Whether the answer may be given with ≤ or ≥."""
        return False

    @property
    def may_be_negated(self) -> bool:
        """Whether the answer may be a leaf's value with its sign changed."""
        return False

    def can_hold_leaves(self, figure: Figure) -> bool:
        """Whether the value of any leaf of this figure is an answer in this field."""
        return False

    def leaves_in(self, answer: Answer, shape: Shape) -> frozenset[int] | None:
        """Return the nodes of the leaves that an answer covers, or None if it is not of leaves."""
        return None

    def answer_covering(self, leaves: frozenset[int], shape: Shape) -> Answer | None:
        """Return the answer for which `leaves_in` gives these leaves."""
        return None

    # Plausible wrong answers.

    @abstractmethod
    def near_misses(self, right: str, setting: Setting) -> Iterator[str]:
        """Yield texts one small change from `right`, nearest first. Not all need be wrong."""

    @property
    def depends_on_the_shape(self) -> bool:
        """Whether an answer would be plainly impossible on a tree of another shape."""
        return False

    def form_of(self, text: str) -> str:
        """Return what is left of an answer without its numbers, if keys favour some such forms."""
        return ""

    @property
    def has_own_scale(self) -> bool:
        """Whether its numbers mean the same on every tree, as probabilities do."""
        return False

    def rivals(self, right: str, figure: Figure | None, count: int, rng: Random) -> list[str]:
        """Return about `count` answers among which the key cannot be told, if near misses fail."""
        return []

    @property
    def tag(self) -> str:
        """The name of the type, as it is stored."""
        return str(self.__struct_config__.tag)
