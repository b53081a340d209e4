"""Move ordering: reorder the children so that alpha-beta prunes the most."""

from collections.abc import Sequence

from msgspec.structs import replace

from autograde.authoring import wording
from autograde.authoring.assembly import PredictionDraft, assemble, counting, figure_of, one
from autograde.authoring.explanations import marks_of, solved_view
from autograde.authoring.search_questions import READINGS, guesses, leaf_set
from autograde.authoring.spec import Case, Kind, KindMistake, Spec
from autograde.fields.types.sequence import SequenceField
from autograde.generate.stream import VariantSeed
from autograde.question.model import Check, Explanation, Question
from autograde.search.ordering import best_first, best_order, worst_best_first
from autograde.search.solution import Solution, solve_tree
from autograde.tree.model import Tree, reordered

_HABIT = "believes that searching every node's children from best to worst prunes the most"


def _in_order(spec: Spec, tree: Tree, leaves: Sequence[int]) -> Solution:
    moved = reordered(tree, leaves)
    assert moved
    return solve_tree(moved, spec.rules)


def _select(spec: Spec, case: Case, lot: VariantSeed) -> Case | None:
    tree = case.tree
    fewest = best_order(tree, spec.rules)[0]
    if not spec.is_given and solve_tree(tree, spec.rules).evaluated == fewest:
        return None
    is_trap = spec.wants("best-first", lot)
    if not (is_trap or spec.is_given or spec.is_version_1):
        return case if worst_best_first(tree, spec.rules) == fewest else None
    fails = _in_order(spec, tree, best_first(tree, spec.rules)).evaluated > fewest
    return case if is_trap in (None, fails) else None


def _pose(spec: Spec, case: Case) -> Question:
    tree, shape, rules = case.tree, case.tree.shape, spec.rules
    fewest, leaves = best_order(tree, rules)
    as_drawn, greedy = solve_tree(tree, rules, traced=True), best_first(tree, rules)
    greedy_count = _in_order(spec, tree, greedy).evaluated
    notes = [
        f"As drawn, the search evaluates {as_drawn.evaluated} leaves. No order evaluates "
        f"fewer than {fewest}. Any order that does as well as {leaf_set(shape, leaves)} is right."
    ]
    wrong = list(guesses(as_drawn, {"evaluated": READINGS["evaluated"]}))
    if greedy_count > fewest:
        notes.append(
            f"Best to worst at every node evaluates {greedy_count} here: where any of several "
            "children would cause a cutoff, the cheapest to search should come first."
        )
        answers = {"reorder": [leaf_set(shape, greedy)], "fewest": [str(greedy_count)]}
        why = f"A student with this mistake {_HABIT}. {notes[-1]}"
        wrong.append(PredictionDraft("best-first", answers, lambda: why))
    marks, view = marks_of(as_drawn), solved_view("One best order", _in_order(spec, tree, leaves))
    names = (*[""] * shape.inner, *(shape.ids[leaf] for leaf in leaves))
    return assemble(
        spec,
        case,
        title="Move ordering",
        task="Reorder this tree so that alpha-beta pruning evaluates as few leaves as it can.",
        conventions=[
            "The children of any node may change places, and each takes its subtree with it.",
            wording.TWO_SIDES,
            wording.alphabeta_rule(rules),
        ],
        figure=figure_of(tree, marks.values),
        parts={
            "evaluated": counting(
                "How many leaves does the search evaluate on the tree as drawn?", as_drawn.evaluated
            ),
            "reorder": one(
                "Give a best order: the labels of all the leaves, as they then stand from "
                "left to right.",
                SequenceField(shape.leaf_count, "all-leaves"),
                leaf_set(shape, leaves),
                check=Check(rules.ties, fewest),
            ),
            "fewest": counting("What is the fewest leaves that any order evaluates?", fewest),
        },
        explanation=Explanation(
            marks,
            tuple(notes),
            (),
            (replace(view, figure=replace(view.figure, labels=names)),),
            shape.leaf_count,
        ),
        guesses=wrong,
    )


KIND = Kind(
    name="ordering",
    algorithm="alphabeta",
    ask={"reorder": 3, "fewest": 1},
    pose=_pose,
    parts={"reorder": (), "fewest": (), "evaluated": ("evaluated",)},
    defaults={"branching": "2..3", "depth": "2..3", "leaves": 12},
    mistakes={"best-first": KindMistake(_HABIT)},
    select=_select,
    is_searched=False,
    wanted="room for a better order, with best-first failing only if that trap is set "
    "(the trap needs a ragged tree)",
)
