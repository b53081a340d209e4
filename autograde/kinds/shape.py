"""The shape alone: which leaves no values can prune, and the best case as a number or a formula."""

from collections.abc import Iterator
from functools import partial
from typing import Literal

from autograde.authoring import wording
from autograde.authoring.assembly import PredictionDraft, assemble, bare_figure, one
from autograde.authoring.search_questions import leaf_set
from autograde.authoring.spec import Case, Kind, Options, Spec
from autograde.fields.types.formula import FormulaField
from autograde.fields.types.number import NumberField
from autograde.fields.types.subset import SubsetField
from autograde.generate.stream import VariantSeed
from autograde.question.model import Explanation, Question
from autograde.search.mistakes import MISTAKES
from autograde.tree.figure import Overlay
from autograde.tree.model import MAX, MIN, Shape, Tree
from autograde.words import listed

_FORMULAS = {
    "any": ("b^ceil(d/2) + b^floor(d/2) - 1", range(1, 13)),
    "even": ("2*b^(d/2) - 1", range(2, 25, 2)),
    "odd": ("b^((d + 1)/2) + b^((d - 1)/2) - 1", range(1, 24, 2)),
}
_BRANCHINGS = tuple(range(2, 10))


class Keys(Options, frozen=True, kw_only=True):
    parity: Literal["any", "even", "odd"] = "any"


def never_pruned(shape: Shape, order: str) -> list[int]:
    """The leaves that the search reaches with α or β still infinite.

    Any other has an earlier subtree under a MAX ancestor and another under a MIN ancestor, and
    high values in the first with low ones in the second prune it.
    """
    bounds: list[set[str]] = [set() for _ in range(shape.size)]
    for node, children in enumerate(shape.in_order(order)):
        for child in children:
            bounds[child] = bounds[node] | (
                {shape.players[node]} if child != children[0] else set()
            )
    return [leaf for leaf in shape.under[0] if bounds[leaf] != {MAX, MIN}]


def _select(spec: Spec, case: Case, lot: VariantSeed) -> Case | None:
    shape, stream = case.tree.shape, lot.stream("uniform")
    is_dull = len(never_pruned(shape, spec.rules.order)) == shape.leaf_count
    if is_dull and not spec.is_given:
        return None
    uniform = str(stream.between(3, 12)), str(stream.between(3, 7))
    return Case(Tree(shape, (0,) * shape.leaf_count), {"uniform": uniform})


def _guesses(spec: Spec, shape: Shape) -> Iterator[PredictionDraft]:
    other = never_pruned(shape, "rtl" if spec.rules.order == "ltr" else "ltr")
    why = partial(str, f"A student with this mistake {MISTAKES['wrong-order'].habit}.")
    yield PredictionDraft("wrong-order", {"safe": [leaf_set(shape, other)]}, why)


def _pose(spec: Spec, case: Case) -> Question:
    shape, order, parity = case.tree.shape, spec.rules.order, spec.options.parity
    safe = never_pruned(shape, order)
    fewest = len(safe)
    (b, d), (formula, depths) = map(int, case.details["uniform"]), _FORMULAS[parity]
    count = b ** ((d + 1) // 2) + b ** (d // 2) - 1
    uniform = "MAX and MIN alternate in a tree with {} children at each inner node and {}."
    even_or_odd = "depth d" if parity == "any" else f"an {parity} depth d"
    reasons = {
        "safe": "A cutoff needs a finite α and a finite β. Each comes from an earlier child of an "
        f"ancestor, α at MAX and β at MIN. {listed([shape.ids[n] for n in safe])} lack one of "
        "them. Each shaded leaf has both, so some values prune it.",
        "fewest": f"Values exist that prune all the shaded leaves at once, which leaves {fewest}.",
        "count": f"The best case is b^ceil(d/2) + b^floor(d/2) - 1, which here is "
        f"{b ** ((d + 1) // 2)} + {b ** (d // 2)} - 1 = {count}.",
        "formula": "The search must show that MAX can get the value, by one move at each MAX node "
        "and all replies, and the same for MIN. That takes b^floor(d/2) and b^ceil(d/2) leaves, "
        "of which one is shared.",
    }
    shaded = tuple(leaf for leaf in shape.under[0] if leaf not in safe)
    conventions = [wording.TWO_SIDES, wording.alphabeta_rule(spec.rules)]
    if {"count", "formula"} & set(spec.asked) and not spec.is_version_1:
        conventions.append("A tree's depth is the number of moves from its root to a leaf.")
    counted_tree = uniform.format(b, f"depth {d}")
    return assemble(
        spec,
        case,
        title="Pruning by shape",
        task="The leaves of this tree may hold any values. It is searched with alpha-beta pruning.",
        conventions=conventions,
        figure=bare_figure(case.tree),
        parts={
            "safe": one(
                "Which leaves are never pruned, whatever the values? Give their labels.",
                SubsetField(shape.leaf_count),
                leaf_set(shape, safe),
            ),
            "fewest": one(
                "How many leaves are evaluated in the best case?", NumberField(), str(fewest)
            ),
            "count": one(
                f"{counted_tree} How many leaves are evaluated in the best case?",
                NumberField(),
                str(count),
                essentials=counted_tree,
            )._replace(digits=5),
            "formula": one(
                f"{uniform.format('b', even_or_odd)} Give the exact number of leaves that are "
                "evaluated in the best case, in b and d.",
                FormulaField("bd", (_BRANCHINGS, tuple(depths))),
                formula,
            ),
        },
        explanation=Explanation(
            Overlay((), (), shaded), tuple(map(reasons.__getitem__, spec.asked)), ()
        ),
        guesses=_guesses(spec, shape),
    )


KIND = Kind(
    name="shape",
    algorithm="alphabeta",
    ask={"safe": 3, "count": 1},
    pose=_pose,
    parts=dict.fromkeys(("safe", "fewest", "count", "formula"), ()),
    options=Keys,
    defaults={"branching": "2..3", "depth": "2..3", "leaves": 12},
    select=_select,
    wanted="a leaf that can be pruned",
    is_scarce=True,
    is_searched=False,
)
