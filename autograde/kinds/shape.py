"""The shape alone: which leaves no values can prune, and the best case as a number or a formula.

`safe` and `fewest` are about the drawn tree. `count` and `formula` are about a uniform tree that
is only described, whose branching and depth are in the detail `uniform`. If the formula varies,
the detail `numbered` has a player, and the number of children at that player's nodes.
"""

from collections.abc import Iterator
from itertools import product
from typing import Annotated, Literal

from autograde.authoring import wording
from autograde.authoring.assembly import PredictionDraft, assemble, bare_figure, one
from autograde.authoring.best_case_items import (
    ExplainedItem,
    best_case_predictions,
    count_item,
    formula_item,
    lettered_tree,
    numbered_tree,
)
from autograde.authoring.descriptions import Description, labelled
from autograde.authoring.phrases import Label
from autograde.authoring.search_questions import ids_text
from autograde.authoring.shape_mistakes import (
    SHAPE_MISTAKES,
    note_on_leaf,
    safe_leaves,
    wrongly_safe,
)
from autograde.authoring.spec import Case, Kind, Options, Spec
from autograde.authoring.teaching_notes import with_notes_on
from autograde.fields.types.number import NumberField
from autograde.fields.types.subset import SubsetField
from autograde.generate.stream import VariantSeed
from autograde.language import (
    all_of,
    say,
    say_counted,
)
from autograde.markup.text import join_texts
from autograde.question.model import Explanation, Question
from autograde.search.mistakes import MISTAKES
from autograde.tree.figure import Figure, Overlay
from autograde.tree.model import MAX, MIN, Shape

# The least and the most for the uniform tree of `count`.
_COUNT_BRANCHING = (3, 12)
_COUNT_DEPTH = (3, 7)
# The numbers of children that one player may have where the formula varies.
_NUMBERED_BRANCHINGS = range(3, 10)


class Keys(Options, frozen=True, kw_only=True):
    """The depths for which `formula` is asked, and whether it differs from student to student."""

    parity: Annotated[
        Literal["any", "even", "odd"],
        labelled("Depths in the formula", "What the formula may assume of d."),
    ] = "any"
    vary_formula: Annotated[
        bool, labelled("Vary the formula", "One player has from 3 to 9 moves, by student.")
    ] = False


def never_pruned(shape: Shape, order: str) -> list[int]:
    """Return the leaves that no values can prune: those reached with α or β still infinite."""
    return safe_leaves(shape, order)


def _select(spec: Spec, case: Case, seed: VariantSeed) -> Case | None:
    """Keep a shape in which some leaf can be pruned, blank its leaves, and draw a uniform tree."""
    shape = case.required_tree.shape
    prunes_nothing = len(never_pruned(shape, spec.rules.order)) == shape.leaf_count
    if prunes_nothing and not spec.is_given:
        return None
    stream = seed.stream("uniform")
    branching, depth = stream.between(*_COUNT_BRANCHING), stream.between(*_COUNT_DEPTH)
    blank = case.required_tree.with_leaves([0] * shape.leaf_count)
    details = {"uniform": (str(branching), str(depth))}
    if spec.options.vary_formula:
        choices = list(product((MAX, MIN), map(str, _NUMBERED_BRANCHINGS)))
        details["numbered"] = choices[seed.turn("formula", len(choices))]
    return Case(blank, details)


def _safe(figure: Figure, safe: list[int]) -> ExplainedItem:
    shape = figure.shape
    label = Label(
        say("Which leaves of the drawn tree are never pruned, whatever their values?"),
        instruction=say("Give their labels."),
    )
    reason = join_texts(
        say("A cutoff needs a finite α and a finite β."),
        say("Each comes from an earlier child of an ancestor, α at MAX and β at MIN."),
        # Translators: "them" are a finite α and a finite β.
        say_counted(
            "Leaf {leaves} lacks one of them.",
            "Leaves {leaves} lack one of them.",
            len(safe),
            leaves=all_of([figure.names[leaf] for leaf in safe]),
        ),
        say("Each shaded leaf has both, so some values prune it."),
    )
    return ExplainedItem(one(label, SubsetField(shape.leaf_count), ids_text(shape, safe)), reason)


def _fewest(count: int) -> ExplainedItem:
    label = say("How many leaves of the drawn tree are evaluated in the best case?")
    reason = say(
        "Some values prune all the shaded leaves at once, so the best case is {count}.", count=count
    )
    return ExplainedItem(one(label, NumberField(), str(count)), reason)


def _predictions_on_the_drawn_tree(figure: Figure, order: str) -> Iterator[PredictionDraft]:
    safe = set(never_pruned(figure.shape, order))
    for mistake, leaves in wrongly_safe(figure.shape, order):
        if misjudged := safe.symmetric_difference(leaves):
            answers = {"safe": [ids_text(figure.shape, leaves)], "fewest": [str(len(leaves))]}
            why = note_on_leaf(figure, min(misjudged), order)
            is_rare = mistake in MISTAKES and MISTAKES[mistake].is_rare
            yield PredictionDraft(mistake, answers, why, is_rare)


def _pose(spec: Spec, case: Case) -> Question:
    figure = bare_figure(case.required_tree)
    shape = figure.shape
    safe = never_pruned(shape, spec.rules.order)
    branching, depth = map(int, case.details["uniform"])
    parity = spec.options.parity
    lettered = lettered_tree(parity, case.details.get("numbered", ()))
    answers = {
        "safe": _safe(figure, safe),
        "fewest": _fewest(len(safe)),
        "count": count_item(branching, depth),
        "formula": formula_item(parity, lettered),
    }
    conventions = [say(wording.TWO_SIDES), wording.alphabeta_rule(spec.rules)]
    if {"count", "formula"} & set(spec.asked) and not spec.is_version_1:
        conventions.append(say("A tree's depth is the number of moves from its root to a leaf."))
    prunable = tuple(leaf for leaf in shape.under[0] if leaf not in safe)
    solved = Explanation(Overlay(values=(), best_line=(), cuts=prunable), notes=(), trace=())
    notes = {name: [answers[name].reason] for name in spec.asked}
    if "fewest" in notes:
        notes["fewest"].insert(0, answers["safe"].reason)
    return assemble(
        spec,
        case,
        title=say("Pruning by shape"),
        task=say(
            "This tree is searched with alpha-beta pruning, and its leaves may hold any values."
        ),
        conventions=conventions,
        figure=figure,
        parts={name: answer.item for name, answer in answers.items()},
        explanation=with_notes_on(solved, notes),
        guesses=[
            *_predictions_on_the_drawn_tree(figure, spec.rules.order),
            *best_case_predictions(numbered_tree(branching, depth), lettered),
        ],
    )


KIND = Kind(
    name="shape",
    algorithm="alphabeta",
    ask={"safe": 3, "count": 1},
    pose=_pose,
    parts=dict.fromkeys(("safe", "fewest", "count", "formula"), ()),
    options=Keys,
    defaults={"branching": "2..3", "depth": "2..3", "leaves": 12},
    mistakes=SHAPE_MISTAKES,
    select=_select,
    wanted="a leaf that can be pruned",
    is_scarce=True,
    is_searched=False,
    shares_trees=False,
    description=Description(
        "Shape and best case",
        "With no values shown, find what can never be pruned.",
        "Pruning in depth",
        {
            "safe": "The leaves that are never pruned",
            "fewest": "The best case for this shape",
            "count": "The best case for a uniform tree",
            "formula": "That count as a formula",
        },
    ),
)
