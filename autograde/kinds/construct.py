"""Construct: fill in the leaves so that exactly the shaded ones are pruned."""

from msgspec.structs import replace

from autograde.authoring import wording
from autograde.authoring.assembly import assemble, bare_figure, one
from autograde.authoring.explanations import marks_of
from autograde.authoring.spec import Case, Kind, Spec
from autograde.errors import RequestError
from autograde.fields.types.values import ValuesField
from autograde.generate.request import Request
from autograde.generate.stream import VariantSeed
from autograde.question.model import Check, Explanation, Question
from autograde.search.solution import solve_tree
from autograde.tree.numbers import plain
from autograde.words import listed


def _select(spec: Spec, case: Case, lot: VariantSeed) -> Case | None:
    pruned = solve_tree(case.tree, spec.rules).work.pruned
    return Case(case.tree, {"pruned": tuple(map(str, pruned))})


def _pose(spec: Spec, case: Case) -> Question:
    tree, shape = case.tree, case.tree.shape
    solution, pruned = (
        solve_tree(tree, spec.rules, traced=True),
        tuple(map(int, case.details["pruned"])),
    )
    if tuple(solution.work.pruned) != pruned:
        raise RequestError("the values in this key prune other leaves under that rule for ties")
    distinct = isinstance(spec.source, Request) and spec.source.distinct is True
    names, leaves = listed([shape.ids[n] for n in pruned]), tuple(map(plain, tree.leaves))
    goal = (
        f"exactly the shaded leaves, {names}, are pruned"
        if pruned[1:]
        else f"only {names} is pruned"
    )
    goal = goal if pruned else "none is pruned"
    marks = marks_of(solution)
    return assemble(
        spec,
        case,
        title="Construct a tree",
        task="Choose values for the leaves of this tree, for a search with alpha-beta pruning.",
        conventions=[wording.TWO_SIDES, wording.alphabeta_rule(spec.rules)],
        figure=bare_figure(tree, pruned),
        parts={
            "leaves": one(
                f"Give {shape.leaf_count} {'different ' * distinct}numbers for L1 to "
                f"L{shape.leaf_count}, in that order, so that {goal}.",
                ValuesField(shape.leaf_count),
                ", ".join(leaves),
                check=Check(spec.rules.ties, distinct=distinct),
                essentials="The numbers must all differ." if distinct else "",
            )
        },
        explanation=Explanation(
            replace(marks, values=marks.values + leaves),
            ("These values are one answer. Any others that prune the same leaves are right too.",),
            solution.trace,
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
