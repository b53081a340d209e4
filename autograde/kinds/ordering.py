"""Move ordering: reorder the children so that alpha-beta prunes the most."""

import dataclasses
from collections.abc import Iterator, Sequence

from autograde.authoring import wording
from autograde.authoring.assembly import (
    ItemDraft,
    PredictionDraft,
    assemble,
    counting,
    figure_of,
    one,
)
from autograde.authoring.descriptions import Description
from autograde.authoring.explanations import overlay_of, solved_view
from autograde.authoring.ordering_mistakes import ORDERING_MISTAKES, mistaken_orders
from autograde.authoring.phrases import Label
from autograde.authoring.search_questions import ids_text, predictions_for, search_items
from autograde.authoring.spec import Case, Kind, Spec
from autograde.authoring.teaching_notes import on_asked_items, with_notes_on
from autograde.fields.types.sequence import SequenceField
from autograde.generate.stream import VariantSeed
from autograde.language import all_of, say, say_counted
from autograde.markup.text import join_texts
from autograde.question.model import Check, Explanation, Question, View
from autograde.search.mistakes import MISTAKES
from autograde.search.ordering import best_first, best_order, worst_best_first
from autograde.search.solution import Solution, solve_tree
from autograde.tree.model import Tree, reordered
from autograde.tree.numbers import plain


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
            say("How many leaves does the search evaluate on the tree as drawn?"),
            as_drawn.evaluated,
        ),
        "reorder": one(
            Label(
                say(
                    "Give a best order: the labels of all the leaves from left to right, after "
                    "reordering."
                ),
                as_choice=say(
                    "Choose a best order: the labels of all the leaves from left to right, after "
                    "reordering."
                ),
            ),
            SequenceField(shape.leaf_count, "all-leaves"),
            ids_text(shape, order),
            check=Check(as_drawn.rules.ties, evaluated=fewest),
        ),
        "fewest": counting(
            say("How many leaves does the search evaluate in a best order?"), fewest
        ),
    }


def _reordered_view(spec: Spec, tree: Tree, order: Sequence[int]) -> View:
    """Return the tree solved in this order. Nodes and moves keep even their ids and numbers."""
    moves = tuple(tree.move_name(move) for move, _ in enumerate(tree.shape.children[0], 1))
    with_names = dataclasses.replace(tree, labels=tree.names, moves=moves)
    return solved_view(say("One best order"), _solve_in_order(spec, with_names, order))


def _listed(tree: Tree, leaves: Sequence[int]) -> str:
    # An instructor's names may have spaces in them.
    between = ", " if tree.labels else " "
    return between.join(tree.names[leaf] for leaf in leaves)


def _notes(spec: Spec, as_drawn: Solution, order: Sequence[int]) -> dict[str, list[str]]:
    """Return the notes on each item, given a best order."""
    tree, best = as_drawn.tree, _solve_in_order(spec, as_drawn.tree, order)
    method = join_texts(
        say("Work out the value of every node first."),
        say(
            "Then have the search meet the highest child first at each MAX node, and the lowest at "
            "each MIN node."
        ),
    )
    greedy = _solve_in_order(spec, tree, best_first(tree, spec.rules))
    if greedy.evaluated > best.evaluated:
        method = join_texts(
            method,
            say(
                "With every node's children from best to worst, the search evaluates {count} "
                "leaves here.",
                count=greedy.evaluated,
            ),
            say(
                "Where any of several children would cause a cutoff, the cheapest to search "
                "should come first."
            ),
        )
    skipped = {order[leaf - tree.shape.inner] for leaf in best.work.pruned}
    result = join_texts(
        say("Any order that does as well as {order} is right.", order=_listed(tree, order)),
        say(
            "In that order the search evaluates {leaves}.",
            leaves=all_of([tree.names[leaf] for leaf in order if leaf not in skipped]),
        ),
        # Translators: {count} is a number of leaves.
        say("No order evaluates fewer than {count}.", count=best.evaluated),
    )
    best_order_notes = [method, result]
    return {
        "evaluated": [_note_as_drawn(as_drawn)],
        "reorder": best_order_notes,
        "fewest": best_order_notes,
    }


def _note_as_drawn(as_drawn: Solution) -> str:
    count = say_counted(
        "As drawn, the search evaluates {count} leaf.",
        "As drawn, the search evaluates {count} leaves.",
        as_drawn.evaluated,
    )
    if not as_drawn.work.pruned:
        return count
    pruned = all_of([as_drawn.tree.names[leaf] for leaf in as_drawn.work.pruned])
    # Translators: "it" is the search.
    return join_texts(count, say("It prunes {leaves}.", leaves=pruned))


def _first_difference(as_drawn: Solution, theirs: Sequence[int], best: Sequence[int]) -> str:
    """Name the highest node that a best order starts with another child, if there is one."""
    tree, shape = as_drawn.tree, as_drawn.tree.shape
    searched_first = min if as_drawn.rules.order == "ltr" else max

    def first_child(node: int, order: Sequence[int]) -> int:
        children = shape.children[node]
        return searched_first(children, key=lambda child: order.index(shape.under[child][0]))

    for node in range(shape.inner):
        if (child := first_child(node, best)) != first_child(node, theirs):
            return say(
                "At {node}, try searching {child} first, which is worth {value}.",
                node=tree.names[node],
                child=tree.names[child],
                value=plain(as_drawn.exact[child]),
            )
    return ""


def _predictions(
    spec: Spec, as_drawn: Solution, order: Sequence[int], fewest: int
) -> Iterator[PredictionDraft]:
    tree, leaves = as_drawn.tree, as_drawn.tree.shape.leaf_count
    if "evaluated" in spec.asked:
        yield from predictions_for(as_drawn, search_items("evaluated"), spec)
    # A student who leaves the tree as it is has shown no habit, unless it is the one of the trap.
    seen: set[tuple[int, ...]] = set()
    for mistake, theirs in mistaken_orders(as_drawn):
        count = _solve_in_order(spec, tree, theirs).evaluated
        if count > fewest and theirs not in seen:
            answers = {"reorder": [ids_text(tree.shape, theirs)], "fewest": [str(count)]}
            cost = say(
                "Such an order evaluates {count} leaves here, and a best one only {fewest}.",
                count=count,
                fewest=fewest,
            )
            hint = _first_difference(as_drawn, theirs, order)
            # The marker says what a student's own order costs.
            why = hint if "reorder" in spec.asked else join_texts(cost, hint)
            yield PredictionDraft(mistake, answers, why)
        seen |= {theirs, tuple(tree.shape.under[0])}
    pruned_counts = {
        "evaluated": [str(len(as_drawn.work.pruned))],
        "fewest": [str(leaves - fewest)],
    }
    yield PredictionDraft(
        "evaluated-listed", pruned_counts, "", MISTAKES["evaluated-listed"].is_rare
    )


def _pose(spec: Spec, case: Case) -> Question:
    tree, rules = case.required_tree, spec.rules
    fewest, order = best_order(tree, rules)
    as_drawn = solve_tree(tree, rules, traced=True)
    overlay = overlay_of(as_drawn)
    figure = figure_of(tree, overlay.values)
    solved = Explanation(
        marks=overlay,
        notes=(),
        trace=(),
        views=(_reordered_view(spec, tree, order),),
        # Reordering needs every leaf, pruned or not.
        work=tree.shape.leaf_count,
    )
    return assemble(
        spec,
        case,
        title=say("Move ordering"),
        task=say(
            "Reorder this tree so that alpha-beta pruning evaluates as few leaves as possible."
        ),
        conventions=[
            say("The children of any node may change places, and each takes its subtree with it."),
            say(wording.TWO_SIDES),
            wording.alphabeta_rule(rules),
        ],
        figure=figure,
        parts=_items(as_drawn, order, fewest),
        explanation=with_notes_on(solved, on_asked_items(spec, _notes(spec, as_drawn, order))),
        guesses=_predictions(spec, as_drawn, order, fewest),
    )


KIND = Kind(
    name="ordering",
    algorithm="alphabeta",
    ask={"reorder": 3, "fewest": 1},
    pose=_pose,
    # Each item that may be asked, with the results of the search that it depends on.
    parts={"reorder": (), "fewest": (), "evaluated": ("evaluated",)},
    defaults={"branching": "2..3", "depth": "2..3", "leaves": 12},
    mistakes=ORDERING_MISTAKES,
    select=_select,
    # What the tree prunes as it is drawn makes no student's work harder, so it is not warned of.
    is_searched=False,
    wanted="room for a better order, with best-first failing only if that trap is set "
    "(the trap needs a ragged tree)",
    description=Description(
        "Move ordering",
        "Reorder the tree so that the most is pruned.",
        "Pruning in depth",
        {"reorder": "A best order", "fewest": "The fewest leaves that any order reads"},
    ),
)
