"""Move ordering: reorder the children so that alpha-beta prunes the most."""

from collections.abc import Sequence

from msgspec.structs import replace

from autograde.authoring import wording
from autograde.authoring.assembly import (
    ItemDraft,
    PredictionDraft,
    assemble,
    counting,
    figure_of,
    one,
)
from autograde.authoring.explanations import overlay_of, solved_view
from autograde.authoring.phrases import Label
from autograde.authoring.search_questions import ids_text, predictions_for, search_items
from autograde.authoring.spec import Case, Kind, KindMistake, Spec
from autograde.fields.types.sequence import SequenceField
from autograde.generate.stream import VariantSeed
from autograde.question.model import Check, Explanation, Question, View
from autograde.search.ordering import best_first, best_order, worst_best_first
from autograde.search.solution import Solution, solve_tree
from autograde.tree.figure import Figure
from autograde.tree.model import Tree, reordered

_HABIT = "believes that searching every node's children from best to worst prunes the most"
_AN_ORDER = "a best order: the labels of all the leaves, as they then stand from left to right"
_REORDER = Label(f"Give {_AN_ORDER}.", as_choice=f"Choose {_AN_ORDER}.")


def _solve_in_order(spec: Spec, tree: Tree, leaves: Sequence[int]) -> Solution:
    moved = reordered(tree, leaves)
    assert moved
    return solve_tree(moved, spec.rules)


def _select(spec: Spec, case: Case, seed: VariantSeed) -> Case | None:
    """Keep a tree that has a better order. Best-first may fail on it only as a trap."""
    tree = case.required_tree
    fewest, _ = best_order(tree, spec.rules)
    if not spec.is_given and solve_tree(tree, spec.rules).evaluated == fewest:
        return None
    # None if the blueprint does not mention the trap. Best-first must then work, except that a
    # given tree, or one of scoring version 1, is taken either way.
    must_fail = spec.wants("best-first", seed)
    if not (must_fail or spec.is_given or spec.is_version_1):
        # Best-first must work however a student breaks the ties between equal children.
        return case if worst_best_first(tree, spec.rules) == fewest else None
    fails = _solve_in_order(spec, tree, best_first(tree, spec.rules)).evaluated > fewest
    return case if must_fail is None or must_fail == fails else None


def _items(as_drawn: Solution, order: Sequence[int], fewest: int) -> dict[str, ItemDraft]:
    shape = as_drawn.tree.shape
    return {
        "evaluated": counting(
            "How many leaves does the search evaluate on the tree as drawn?", as_drawn.evaluated
        ),
        "reorder": one(
            _REORDER,
            SequenceField(shape.leaf_count, "all-leaves"),
            ids_text(shape, order),
            check=Check(as_drawn.rules.ties, evaluated=fewest),
        ),
        "fewest": counting("What is the fewest leaves that any order evaluates?", fewest),
    }


def _reordered_view(spec: Spec, tree: Tree, figure: Figure, order: Sequence[int]) -> View:
    """Return the tree solved in this order. Its leaves keep their names, and the rest have none."""
    view = solved_view("One best order", _solve_in_order(spec, tree, order))
    names = ("",) * tree.shape.inner + tuple(figure.names[leaf] for leaf in order)
    return replace(view, figure=replace(view.figure, labels=names))


def _pose(spec: Spec, case: Case) -> Question:
    tree, rules = case.required_tree, spec.rules
    fewest, order = best_order(tree, rules)
    as_drawn = solve_tree(tree, rules, traced=True)
    overlay = overlay_of(as_drawn)
    figure = figure_of(tree, overlay.values)
    order_shown = " ".join(figure.names[leaf] for leaf in order)
    notes = [
        f"As drawn, the search evaluates {as_drawn.evaluated} leaves. No order evaluates "
        f"fewer than {fewest}. Any order that does as well as {order_shown} is right."
    ]
    predictions = list(predictions_for(as_drawn, search_items("evaluated")))

    greedy = best_first(tree, rules)
    greedy_count = _solve_in_order(spec, tree, greedy).evaluated
    if greedy_count > fewest:
        note = (
            f"Best to worst at every node evaluates {greedy_count} here: where any of several "
            "children would cause a cutoff, the cheapest to search should come first."
        )
        notes.append(note)
        answers = {"reorder": [ids_text(tree.shape, greedy)], "fewest": [str(greedy_count)]}
        why = f"{wording.mistake_sentence(_HABIT)} {note}"
        predictions.append(PredictionDraft("best-first", answers, why))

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
        figure=figure,
        parts=_items(as_drawn, order, fewest),
        explanation=Explanation(
            marks=overlay,
            notes=tuple(notes),
            trace=(),
            views=(_reordered_view(spec, tree, figure, order),),
            # Reordering needs every leaf, pruned or not.
            work=tree.shape.leaf_count,
        ),
        guesses=predictions,
    )


KIND = Kind(
    name="ordering",
    algorithm="alphabeta",
    ask={"reorder": 3, "fewest": 1},
    pose=_pose,
    # Each item that may be asked, with the results of the search that it depends on.
    parts={"reorder": (), "fewest": (), "evaluated": ("evaluated",)},
    defaults={"branching": "2..3", "depth": "2..3", "leaves": 12},
    mistakes={"best-first": KindMistake(_HABIT)},
    select=_select,
    # What the tree prunes as it is drawn makes no student's work harder, so it is not warned of.
    is_searched=False,
    wanted="room for a better order, with best-first failing only if that trap is set "
    "(the trap needs a ragged tree)",
)
