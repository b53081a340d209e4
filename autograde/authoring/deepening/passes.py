"""The passes of iterative deepening under a question's conventions, and what they answer."""

from collections.abc import Mapping, Sequence
from typing import Annotated, NamedTuple

from autograde.authoring.descriptions import labelled
from autograde.authoring.spec import Options, Spec
from autograde.generate.request import SpanLike
from autograde.search.deepening import Pass, Reorder, deepen
from autograde.search.rules import Rules
from autograde.tree.model import Tree
from autograde.tree.numbers import Number, plain

# For each item, a text for each of its parts.
Answers = dict[str, list[str]]


class Keys(Options, frozen=True, kw_only=True):
    """What is reordered, the depth of the last pass, and the static values of a given tree.

    `evaluations` is how many the passes on a generated tree make together.
    """

    reorder: Annotated[
        Reorder | None,
        labelled(
            "Visit first",
            "What each pass takes from the one before.",
            is_main=True,
            usual="the best line, if it prunes",
            choices={"none": "Nothing", "best-move": "The best move", "best-line": "The best line"},
        ),
    ] = None
    limit: Annotated[
        int | None,
        labelled("Last depth", "The depth of the last pass, from 2 to 8.", usual="the tree's"),
    ] = None
    evaluations: Annotated[
        SpanLike | None,
        labelled(
            "Evaluations",
            "Their total over all passes, such as 22..26. It evens out the work.",
            usual="any",
            source="generated",
        ),
    ] = None
    estimates: Annotated[
        tuple[int | str, ...],
        labelled(
            "Static values",
            "Those of the inner nodes, level by level, with commas.",
            is_main=True,
            usual="drawn",
            source="given",
        ),
    ] = ()


def limit_of(spec: Spec) -> int:
    """Return the depth of the last pass."""
    keys: Keys = spec.options
    return spec.greatest_depth if keys.limit is None else keys.limit


def reorder_of(spec: Spec) -> Reorder:
    """Return what is reordered. By default that is the best line, if it can save anything."""
    keys: Keys = spec.options
    return keys.reorder or ("best-line" if spec.rules.prunes else "none")


class Deepening(NamedTuple):
    """One variant: its tree, the static values of its inner nodes, and how it is searched."""

    tree: Tree
    statics: Mapping[int, Number]
    rules: Rules
    reorder: Reorder
    limit: int

    def passes(self) -> list[Pass]:
        return list(deepen(self.tree, self.statics, self.rules, self.reorder, self.limit))


def count_answers(counts: Sequence[int]) -> Answers:
    """Return the answers that follow from the number of evaluations in each pass."""
    return {"evaluations": list(map(str, counts)), "total": [str(sum(counts))]}


def answers_of(passes: Sequence[Pass]) -> Answers:
    """Return the answers that these passes give to every item."""
    return {
        "values": [plain(each.value) for each in passes],
        "moves": [str(each.move) for each in passes],
        **count_answers([each.solution.evaluated for each in passes]),
    }
