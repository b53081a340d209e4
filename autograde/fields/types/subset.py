"""The answer type for a set of leaves, or of lettered options."""

import re
from typing import ClassVar

from autograde.fields.answers import Answer
from autograde.fields.base import Field, Pick, TreeRole
from autograde.fields.pick_field import PickField, node_beside_one_below
from autograde.fields.typed_names import example_of, names_or_values
from autograde.language import say
from autograde.parsing.typed_text import NO_CONTENT, NOTHING, SEPARATORS, CannotRead
from autograde.tree.figure import Figure
from autograde.tree.model import Shape


class SubsetField(PickField, frozen=True, tag="subset"):
    """Some of the `count` leaves of the question's figure, or of that many `options`.

    With `letters_first`, a typed letter is never taken for an option's text.
    """

    can_be_nearly_right: ClassVar[bool] = True

    count: int
    options: tuple[str, ...] = ()
    letters_first: bool = False

    @property
    def pick(self) -> Pick:
        noun = "choices" if self.options else "leaves"
        return Pick(self.count, many=True, noun=noun, options=self.options)

    def read_from_tree(self, tidy: str, figure: Figure) -> frozenset[int]:
        return read_leaves(tidy, figure)

    def options_may_be_letters(self, figure: Figure | None) -> bool:
        return self.letters_first or super().options_may_be_letters(figure)

    def id_on_tree(self, number: int) -> str:
        return f"L{number}"

    def number_on_tree(self, member_id: str) -> int:
        return int(member_id.removeprefix("L"))

    def label_on_tree(self, number: int, figure: Figure) -> str:
        return figure.name_of(self.id_on_tree(number))

    def length_on_tree(self) -> int:
        return max(30, 2 * self.count)

    def second_reading(self, text: str, figure: Figure | None) -> str:
        cause = super().second_reading(text, figure)
        if figure is None or (self.options and self.options_may_be_letters(figure)):
            return cause
        return cause or node_beside_one_below(text, figure) or names_or_values(text, figure)

    def tree_role(self, item: str) -> TreeRole:
        return "leaves" if item == "pruned" and not self.options else ""

    def leaves_in(self, answer: Answer, shape: Shape) -> frozenset[int] | None:
        assert isinstance(answer, frozenset)
        return None if self.options else frozenset(shape.inner + leaf - 1 for leaf in answer)

    def answer_covering(self, leaves: frozenset[int], shape: Shape) -> Answer | None:
        return None if self.options else frozenset(node - shape.inner + 1 for node in leaves)


def read_leaves(text: str, figure: Figure) -> frozenset[int]:
    """Read leaves, from 1, that are given one by one, in runs, or by a node above them."""
    shape = figure.shape
    if NOTHING.fullmatch(text):
        return frozenset()
    if NO_CONTENT.fullmatch(text):
        raise CannotRead(say("could mean no answer or no leaves: write none for no leaves"))
    text = re.sub(r"[()\[\]{}'\":]|\b(are|is|pruned|only)\b", " ", text)
    text = re.sub(r"\b(?:leaf|leaves|l)[ _-]?(?=\d)|(?<=\d)l(?=\d)", " l", text)
    text = re.sub(r"\b(?:nodes?|n)[ _-]?(?=\d)", " n", text)
    text = re.sub(r"\b(leaf|leaves|nodes?)\b", " ", text)
    text = re.sub(r"\b(l\d{1,6}) *(?:-|\.\.\.?|to|through) *l?(\d)", r"\1-\2", text)
    leaves: set[int] = set()
    nodes: set[int] = set()
    bare: list[str] = []
    for word in filter(None, SEPARATORS.split(text)):
        if span := re.fullmatch(r"l(\d{1,6})(?:-(\d{1,6}))?", word):
            first, last = int(span[1]), int(span[2] or span[1])
            if not 1 <= first <= last <= shape.leaf_count:
                raise _no_such_leaves(word, figure)
            leaves.update(range(first, last + 1))
        elif re.fullmatch(r"n\d{1,6}", word) and 1 <= int(word[1:]) <= shape.inner:
            nodes.add(int(word[1:]) - 1)
        elif re.fullmatch(r"-?\d{1,9}", word):
            bare.append(str(int(word)))
        else:
            raise _not_leaves(figure)
    leaves.update(leaf - shape.inner + 1 for node in nodes for leaf in shape.under[node])
    if not (leaves or bare):
        raise _not_leaves(figure)
    return frozenset(leaves | _bare_leaves(bare, figure))


def _not_leaves(figure: Figure) -> CannotRead:
    example = example_of("L5 L6", figure)
    return CannotRead(say("is not a list of leaves such as {example}, or none", example=example))


def _no_such_leaves(word: str, figure: Figure) -> CannotRead:
    """Return the error for a leaf that does not exist, or for a run that goes backwards."""
    named = "-".join(figure.name_of(f"L{number}") for number in re.findall(r"\d+", word))
    leaves = figure.names[figure.shape.inner :]
    return CannotRead(
        say(
            "names {named}, but the leaves are {first} to {last}",
            named=named if figure.labels else word.upper(),
            first=leaves[0],
            last=leaves[-1],
        )
    )


def _bare_leaves(numbers: list[str], figure: Figure) -> set[int]:
    """Leaves that are given by plain numbers, if labels and values cannot mean different ones."""
    leaves, one, two = figure.leaves, example_of("L5", figure), example_of("L5 L6", figure)
    if numbers == ["0"]:
        raise CannotRead(say("could mean no leaves or a leaf worth 0: write none, or a label"))
    meanings = []
    if all(1 <= int(number) <= len(leaves) for number in numbers):
        meanings.append({int(number) for number in numbers})
    if (given := set(numbers)) <= set(leaves):
        by_value = {leaf for leaf, value in enumerate(leaves, 1) if value in given}
        if len(by_value) != len(numbers):
            raise CannotRead(
                say(
                    "could be labels or values that repeat: write labels such as {example}",
                    example=one,
                )
            )
        meanings.append(by_value)
    if not meanings:
        raise CannotRead(
            say(
                "is neither labels nor values of leaves: write labels such as {example}",
                example=two,
            )
        )
    if meanings[0] != meanings[-1]:
        raise CannotRead(
            say(
                "could be leaf labels or leaf values, which differ here: write {example}",
                example=two,
            )
        )
    return meanings[0]


FIELD: type[Field] = SubsetField
