"""Construct: fill in the leaves so that exactly the shaded ones are pruned."""

from msgspec.structs import replace

from autograde.authoring import wording
from autograde.authoring.assembly import ItemDraft, assemble, bare_figure, one
from autograde.authoring.bound_sources import sources_for
from autograde.authoring.descriptions import Description
from autograde.authoring.explanations import overlay_of
from autograde.authoring.phrases import Label
from autograde.authoring.spec import Case, Kind, Spec
from autograde.authoring.teaching_notes import with_notes_on
from autograde.errors import RequestError
from autograde.fields.types.values import ValuesField
from autograde.generate.stream import VariantSeed
from autograde.language import all_of, say, say_counted
from autograde.markup.text import join_texts
from autograde.question.model import Check, Explanation, Question
from autograde.search.solution import Solution, solve_tree
from autograde.search.work import Cutoff
from autograde.tree.figure import Figure
from autograde.tree.model import MAX, MIN
from autograde.tree.numbers import plain


def _select(spec: Spec, case: Case, seed: VariantSeed) -> Case | None:
    """Record the leaves to shade. They must stay the same if the key is reworked."""
    pruned = solve_tree(case.required_tree, spec.rules).work.pruned
    return Case(case.tree, {"pruned": tuple(map(str, pruned))})


def _goal(figure: Figure) -> str:
    """Say which leaves must be pruned."""
    if not figure.shaded:
        return say("No leaf may be pruned.")
    return say_counted(
        "The search must prune the shaded leaf and no other: {leaves}.",
        "The search must prune the shaded leaves and no others: {leaves}.",
        len(figure.shaded),
        leaves=all_of([figure.names[leaf] for leaf in figure.shaded]),
    )


def _label(figure: Figure, all_differ: str) -> Label:
    leaves = figure.shape.under[0]
    gaps = {
        "count": len(leaves),
        "first": figure.names[leaves[0]],
        "last": figure.names[leaves[-1]],
    }
    give = say("Give {count} numbers for the leaves {first} to {last}, from left to right.", **gaps)
    choose = say(
        "Choose {count} numbers for the leaves {first} to {last}, from left to right.", **gaps
    )
    demands = join_texts(all_differ, _goal(figure))
    return Label(join_texts(give, demands), as_choice=join_texts(choose, demands))


def _leaves_item(spec: Spec, figure: Figure, values: tuple[str, ...]) -> ItemDraft:
    distinct = spec.request is not None and spec.request.distinct is True
    all_differ = say("The numbers must all differ.") if distinct else ""
    return one(
        _label(figure, all_differ),
        ValuesField(len(values)),
        ", ".join(values),
        check=Check(spec.rules.ties, distinct=distinct),
        essentials=all_differ,
    )


def _how_to_cut(solution: Solution, cutoff: Cutoff) -> str:
    """Say which two nodes to set against each other for one cutoff."""
    tree, values = solution.tree, solution.work.values
    rival = MIN if cutoff.high else MAX
    sources = sources_for(rival, tree.shape, cutoff.node, solution.rules.order)
    source = next(node for node in sources if values[node] == cutoff.bound)
    pruned = sorted(leaf for child in cutoff.skipped for leaf in tree.shape.under[child])
    gaps = {
        "leaves": all_of([tree.names[leaf] for leaf in pruned]),
        "node": tree.names[cutoff.node],
        "child": tree.names[cutoff.child],
        "source": tree.names[source],
    }
    if cutoff.high:
        return say(
            "To prune {leaves}, stop {node} by making {child} higher than the β from {source}.",
            **gaps,
        )
    return say(
        "To prune {leaves}, stop {node} by making {child} lower than the α from {source}.",
        **gaps,
    )


def _notes(solution: Solution) -> list[str]:
    cuts = [_how_to_cut(solution, cutoff) for cutoff in solution.work.cutoffs if cutoff.skipped]
    no_more = say(
        "To prune no other leaf, keep each remaining child that has a sibling still to come above "
        "α at a MIN node, and below β at a MAX node."
    )
    example = join_texts(
        say("These values are one answer."),
        say("Any others that prune the same leaves are right too."),
    )
    return [*cuts, no_more, example]


def _pose(spec: Spec, case: Case) -> Question:
    tree = case.required_tree
    solution = solve_tree(tree, spec.rules, traced=True)
    pruned = tuple(map(int, case.details["pruned"]))
    if tuple(solution.work.pruned) != pruned:
        raise RequestError("the values in this key prune other leaves under that rule for ties")
    figure, overlay = bare_figure(tree, pruned), overlay_of(solution)
    values = tuple(map(plain, tree.leaves))
    solved = Explanation(replace(overlay, values=overlay.values + values), (), solution.trace)
    return assemble(
        spec,
        case,
        title=say("Construct a tree"),
        task=say("Fill in the leaves of this tree, which is searched with alpha-beta pruning."),
        conventions=[say(wording.TWO_SIDES), wording.alphabeta_rule(spec.rules)],
        figure=figure,
        parts={"leaves": _leaves_item(spec, figure, values)},
        explanation=with_notes_on(solved, {"leaves": _notes(solution)}),
    )


KIND = Kind(
    name="construct",
    algorithm="alphabeta",
    ask={"leaves": 4},
    pose=_pose,
    parts={"leaves": ()},
    defaults={"branching": "2..3", "depth": "2..3", "leaves": 12, "pruned": 3, "values": "1..20"},
    select=_select,
    is_scarce=True,
    shares_trees=False,
    description=Description(
        "Fill in the leaves",
        "Choose values so that just the shaded leaves are pruned.",
        "Pruning in depth",
        {"leaves": "Values for the leaves"},
    ),
)
