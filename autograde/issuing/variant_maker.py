"""Making the variants of one question, of any kind."""

from dataclasses import replace

from autograde.authoring.spec import Case, Spec
from autograde.errors import RequestError
from autograde.generate.generator import Generator
from autograde.generate.stream import VariantSeed
from autograde.kinds import kind_of, pose
from autograde.question.model import Question
from autograde.search.rules import Ties

_TRIES = 3000
# After this many tries the best move may change, in case the kind can make nothing of it.
_TRIES_PER_MOVE = 600
# A redraw picks the best move anew. A step of this size goes past any redraw that callers ask for.
_REDRAW_STEP = 1000
_TRIES_ON_A_GIVEN_TREE = 50


class VariantMaker:
    """Makes the variants of one question. Creating it refuses constraints that no tree meets.

    `generator` is set if the trees are generated. `fixed` is the one variant that everyone gets,
    if the blueprint gives the tree. With neither, the kind deals its own cases.
    """

    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        self.kind = kind_of(spec)
        self.generator = Generator(spec.request) if spec.request else None
        self.fixed = self._given(spec.source) if isinstance(spec.source, Case) else None

    def question(self, lot: VariantSeed) -> Question:
        """Return the variant for this seed, which is the same every time."""
        return self.fixed or pose(self.spec, self._case(lot))

    def _given(self, given: Case) -> Question:
        for attempt in range(_TRIES_ON_A_GIVEN_TREE):
            if case := self.kind.select(self.spec, given, VariantSeed("given", (str(attempt),))):
                return pose(self.spec, case)
        raise RequestError(f"this tree does not give {self.kind.wanted}. Change it, or the keys.")

    def _case(self, seed: VariantSeed) -> Case:
        if self.kind.deal:
            return self.kind.deal(self.spec, seed)
        assert self.generator
        for attempt in range(_TRIES):
            redraw = seed.redraw + _REDRAW_STEP * (attempt // _TRIES_PER_MOVE)
            tree = self.generator.draw(
                seed.seed, *seed.names, number=seed.number, redraw=redraw, attempt=attempt
            )
            if case := self.kind.select(self.spec, Case(tree), seed._replace(attempt=attempt)):
                return case
        raise RequestError(
            f"none of {_TRIES:,} trees gave {self.kind.wanted}. "
            "Enlarge the tree, widen the values, or ask for less."
        )


def reworked(spec: Spec, question: Question, ties: Ties) -> Question:
    """Pose a stored variant again under another rule for ties.

    A trap may not survive the change, so the explanation names only those that the tree still sets.
    """
    kind = kind_of(spec)
    rates = {**dict.fromkeys(spec.traps, 1), **spec.rates}
    spec = replace(spec, rules=replace(spec.rules, ties=ties), traps=(), rates=rates)
    tree = kind.read(question.tree, spec.turns).tree if question.tree else None
    return pose(spec, Case(tree, question.key.details))
