"""Making the variants of one question, of any kind."""

from dataclasses import replace

from autograde.authoring.spec import Case, Spec
from autograde.errors import RequestError
from autograde.generate.generator import Generator
from autograde.generate.request import Request
from autograde.generate.stream import VariantSeed
from autograde.kinds import all_kinds
from autograde.question.model import Question
from autograde.search.rules import Ties

_TRIES = 3000
# After this many tries the best move may change, in case the kind can make nothing of it.
_TRIES_PER_MOVE = 600
_TRIES_ON_A_GIVEN_TREE = 50


class VariantMaker:
    """Making one refuses constraints that no tree meets. `fixed` is a question for everyone."""

    def __init__(self, spec: Spec) -> None:
        self.spec, self.kind = spec, all_kinds()[spec.kind]
        self.generator = Generator(spec.source) if isinstance(spec.source, Request) else None
        self.fixed = self._given(spec.source) if isinstance(spec.source, Case) else None

    def _given(self, given: Case) -> Question:
        for attempt in range(_TRIES_ON_A_GIVEN_TREE):
            if case := self.kind.select(self.spec, given, VariantSeed("given", (str(attempt),))):
                return self.kind.pose(self.spec, case)
        raise RequestError(f"this tree does not give {self.kind.wanted}. Change it, or the keys.")

    def question(self, lot: VariantSeed) -> Question:
        return self.fixed or self.kind.pose(self.spec, self._case(lot))

    def _case(self, lot: VariantSeed) -> Case:
        if self.kind.deal:
            return self.kind.deal(self.spec, lot)
        assert self.generator
        for attempt in range(_TRIES):
            redraw = lot.redraw + 1000 * (attempt // _TRIES_PER_MOVE)
            tree = self.generator.draw(
                lot.seed, *lot.names, number=lot.number, redraw=redraw, attempt=attempt
            )
            if case := self.kind.select(self.spec, Case(tree), lot._replace(attempt=attempt)):
                return case
        raise RequestError(
            f"none of {_TRIES:,} trees gave {self.kind.wanted}. "
            "Enlarge the tree, widen the values, or ask for less."
        )


def reworked(spec: Spec, question: Question, ties: Ties) -> Question:
    """The same case under another rule for ties, which some of its traps may not survive."""
    kind, rates = all_kinds()[spec.kind], {**dict.fromkeys(spec.traps, 1), **spec.rates}
    spec = replace(spec, rules=replace(spec.rules, ties=ties), traps=(), rates=rates)
    return kind.pose(spec, Case(kind.read(question.tree, spec.turns).tree, question.key.details))
