"""Construct: fill in the leaves so that exactly the shaded ones are pruned."""

from msgspec.structs import replace

from autograde.authoring import wording
from autograde.authoring.assembly import ItemDraft, assemble, bare_figure, one
from autograde.authoring.explanations import overlay_of
from autograde.authoring.phrases import Label
from autograde.authoring.spec import Case, Kind, Spec
from autograde.errors import RequestError
from autograde.fields.types.values import ValuesField
from autograde.generate.stream import VariantSeed
from autograde.question.model import Check, Explanation, Question
from autograde.search.solution import solve_tree
from autograde.tree.figure import Figure
from autograde.tree.numbers import plain
from autograde.words import listed


def _select(spec: Spec, case: Case, seed: VariantSeed) -> Case | None:
    """Record the leaves to shade. They must stay the same if the key is reworked."""
    pruned = solve_tree(case.required_tree, spec.rules).work.pruned
    return Case(case.tree, {"pruned": tuple(map(str, pruned))})


def _goal(figure: Figure) -> str:
    """Return the clause that says which leaves must be pruned."""
    names = [figure.names[leaf] for leaf in figure.shaded]
    if not names:
        return "none is pruned"
    if len(names) == 1:
        return f"only {names[0]} is pruned"
    return f"exactly the shaded leaves, {listed(names)}, are pruned"


def _leaves_item(spec: Spec, figure: Figure, values: tuple[str, ...]) -> ItemDraft:
    distinct = spec.request is not None and spec.request.distinct is True
    numbers = f"{len(values)} different numbers" if distinct else f"{len(values)} numbers"
    leaves = figure.shape.under[0]
    first, last = figure.names[leaves[0]], figure.names[leaves[-1]]
    wanted = f"{numbers} for {first} to {last}, in that order, so that {_goal(figure)}"
    return one(
        Label(f"Give {wanted}.", as_choice=f"Choose {wanted}."),
        ValuesField(len(values)),
        ", ".join(values),
        check=Check(spec.rules.ties, distinct=distinct),
        essentials="The numbers must all differ." if distinct else "",
    )


def _pose(spec: Spec, case: Case) -> Question:
    tree = case.required_tree
    solution = solve_tree(tree, spec.rules, traced=True)
    pruned = tuple(map(int, case.details["pruned"]))
    if tuple(solution.work.pruned) != pruned:
        raise RequestError("the values in this key prune other leaves under that rule for ties")
    figure, overlay = bare_figure(tree, pruned), overlay_of(solution)
    values = tuple(map(plain, tree.leaves))
    note = "These values are one answer. Any others that prune the same leaves are right too."
    return assemble(
        spec,
        case,
        title="Construct a tree",
        task="Choose values for the leaves of this tree, for a search with alpha-beta pruning.",
        conventions=[wording.TWO_SIDES, wording.alphabeta_rule(spec.rules)],
        figure=figure,
        parts={"leaves": _leaves_item(spec, figure, values)},
        explanation=Explanation(
            marks=replace(overlay, values=overlay.values + values),
            notes=(note,),
            trace=solution.trace,
        ),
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
)
