"""The cases of questions that are set on each student's one tree."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import islice

from autograde.authoring.spec import Case, Spec
from autograde.errors import RequestError
from autograde.generate.shared_trees import Demand, SharedTrees
from autograde.generate.stream import VariantSeed
from autograde.kinds import kind_of
from autograde.parallel import BATCH
from autograde.tree.model import Tree
from autograde.words import listed

# The trees that are tried before a blueprint is refused, and for one student once it is not.
_TRIAL_DRAWS = 30
_DRAWS = 3000
_CONSTRAINTS_TO_NAME = 3


class SharedCases:
    """Finds a case for each of `specs`, all on one tree. The first is the one that the others name.

    Creating it refuses constraints that no tree is found to meet together.
    """

    def __init__(self, specs: Sequence[Spec]) -> None:
        self._specs = specs
        self._trees = SharedTrees([_demand_of(spec) for spec in specs])
        self._cases = lru_cache(maxsize=BATCH)(self._find)
        self._find(VariantSeed("probe", ("", specs[0].id)), _TRIAL_DRAWS)

    def case(self, spec: Spec, variant: VariantSeed) -> Case:
        """Return the case of one of the questions, for a seed that is named after that question."""
        student, *_ = variant.names
        shared = variant._replace(names=(student, self._specs[0].id))
        return self._cases(shared, _DRAWS)[spec.id]

    def _find(self, variant: VariantSeed, draws: int) -> dict[str, Case]:
        for attempt, views in enumerate(islice(self._trees.draws(variant), draws)):
            if views and (cases := self._selected(views, variant._replace(attempt=attempt))):
                return cases
        ids = listed([spec.id for spec in self._specs])
        hardest = [name for name, _ in self._trees.missed.most_common(_CONSTRAINTS_TO_NAME)]
        advice = "Loosen one of these, widen the values, or enlarge the tree."
        if any(_has_equal_odds(spec) and "unweighted-chance" in spec.traps for spec in self._specs):
            advice = 'That trap needs unequal probabilities: set probabilities = "drawn".'
        raise RequestError(
            f"found no tree that suits {ids} together; the tries failed on {listed(hardest)}. "
            + advice
        )

    def _selected(self, views: Sequence[Tree], variant: VariantSeed) -> dict[str, Case]:
        """Return each question's case on its view of the tree, or none if a kind turns it down."""
        cases = {}
        student, *_ = variant.names
        for spec, view in zip(self._specs, views, strict=True):
            kind = kind_of(spec)
            case = kind.select(spec, Case(view), variant._replace(names=(student, spec.id)))
            if case is None or case.tree != view:
                self._trees.missed[f"{kind.wanted or 'a usable tree'} in {spec.id}"] += 1
                return {}
            cases[spec.id] = case
        return cases


def _demand_of(spec: Spec) -> Demand:
    assert spec.request, "only generated trees are shared in this way"
    if spec.same_tree is None:
        return Demand(spec.id, spec.request)
    return Demand(
        spec.id, spec.request, spec.same_tree.chance_levels, spec.same_tree.has_drawn_odds
    )


def _has_equal_odds(spec: Spec) -> bool:
    same_tree = spec.same_tree
    return bool(same_tree and same_tree.chance_levels and not same_tree.has_drawn_odds)
