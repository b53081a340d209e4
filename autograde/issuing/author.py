"""Making each paper's variant of a question, unlike the variants that other papers have."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from autograde.authoring.spec import Spec
from autograde.blueprint.loader import Blueprint
from autograde.drawing.page_geometry import PageGeometry
from autograde.errors import DrawingError, RequestError, at
from autograde.exam.packing import Packed, pack
from autograde.exam.records import Paper, Printing
from autograde.generate.generator import MAX_REDRAWS, Generator, too_few
from autograde.generate.request import Request
from autograde.generate.shapes import is_fixed
from autograde.generate.stream import VariantSeed
from autograde.issuing.fingerprints import variant_fingerprint
from autograde.issuing.shared_cases import SharedCases
from autograde.issuing.variant_maker import VariantMaker
from autograde.language import speaking
from autograde.question.model import Question
from autograde.words import counted

# How often a random shape that is too large for the page is drawn again.
_SHAPE_TRIES = 40
# A scarce kind repeats a variant after so many redraws, and stops trying after so many repeats.
_SCARCE_REDRAWS = 15
_SCARCE_REPEATS = 30


class PackedVariant(NamedTuple):
    """A variant that is ready to store, with what is needed to compare it with others.

    `mark` is the released name of its `fingerprint`. `answers` is its key, by item and then by
    part. `pruned` counts the leaves that its solution cuts off. One that `may_repeat` is never
    drawn again for being like another.
    """

    packed: Packed
    mark: bytes
    answers: dict[str, dict[str, str]]
    pruned: int = 0
    may_repeat: bool = False

    @property
    def fingerprint(self) -> bytes:
        return self.mark


@dataclass
class SeenVariants:
    """What is known of the variants that one question has had so far.

    `marks` is the released name of their `fingerprints`. `repeats` counts the new variants that
    repeat another, and `pruned` has each number of leaves that one of the new variants prunes.
    """

    marks: set[bytes] = field(default_factory=set)
    repeats: int = 0
    pruned: set[int] = field(default_factory=set)

    @property
    def fingerprints(self) -> set[bytes]:
        return self.marks


class Author:
    """Makes the variants of one blueprint's questions, which go by their position in it.

    Creating an author refuses any question that is impossible. The questions on one tree are drawn
    together: `groups` has their positions, and that of each other question alone, under the first.
    """

    def __init__(self, blueprint: Blueprint, printing: Printing) -> None:
        self.blueprint = blueprint
        self._page = PageGeometry(printing)
        self.makers: list[VariantMaker] = []
        for spec, place in zip(blueprint.specs, blueprint.places, strict=True):
            with at(place):
                self.makers.append(VariantMaker(spec))
        self.groups = _groups_of(blueprint.specs)
        for first, positions in self.groups.items():
            if len(positions) > 1:
                with at(blueprint.places[first]):
                    shared = SharedCases([blueprint.specs[position] for position in positions])
                for position in positions:
                    self.makers[position].shared = shared
        # The one variant of each question that is the same for everyone.
        self._fixed = {
            position: variant_of(maker.fixed, may_repeat=True)
            for position, maker in enumerate(self.makers)
            if maker.fixed and maker.is_same_for_all
        }

    @property
    def generators(self) -> dict[Spec, Generator]:
        """The generator of each question whose trees are generated."""
        return {maker.spec: maker.generator for maker in self.makers if maker.generator}

    def sample(self, position: int, number: int | None = None) -> Question:
        """Return a variant that nobody gets, to try on a page or to count in a tally."""
        student = "" if number is None else str(number)
        first = self._first_of(position)
        lot = VariantSeed("trial", (student, self.makers[first].spec.id), number)
        return self._draw(first, SeenVariants(), lot)[position]

    def variant(self, position: int, seed: str, paper: Paper, seen: SeenVariants) -> PackedVariant:
        """Return a paper's variant of a question.

        It depends only on the seed, the student and the question's id, unless that variant is
        among those `seen`, and so is drawn again.
        """
        return self.variants(self._first_of(position), seed, paper, seen)[position]

    def variants(
        self, first: int, seed: str, paper: Paper, seen: SeenVariants
    ) -> dict[int, PackedVariant]:
        """Return a paper's `variant` of each question in a group. `seen` is that of the first."""
        if first in self._fixed:
            return {first: self._fixed[first]}
        lot = self._lot_of(first, seed, paper)
        return self._packed(first, lot, self._draw(first, seen, lot))

    def first_variants(
        self, first: int, seed: str, papers: Sequence[Paper]
    ) -> list[dict[int, PackedVariant]]:
        """Return the `variants` of each paper in a batch, as if no others had been seen."""
        if first in self._fixed:
            return [{first: self._fixed[first]} for _ in papers]
        lots = [self._lot_of(first, seed, paper) for paper in papers]
        variants = []
        for lot, drawn in zip(lots, self._questions(first, lots), strict=True):
            if self._misfits(first, lot, drawn):
                drawn = self._draw(first, SeenVariants(), lot)
            variants.append(self._packed(first, lot, drawn))
        return variants

    def may_redraw(self, position: int, seen: SeenVariants) -> bool:
        """Return whether drawing a repeated variant again could give a new one."""
        return position not in self._fixed and seen.repeats < _SCARCE_REPEATS

    def _first_of(self, position: int) -> int:
        return next(first for first, positions in self.groups.items() if position in positions)

    def _lot_of(self, first: int, seed: str, paper: Paper) -> VariantSeed:
        number = paper.number - 1 if paper.is_open else None
        return VariantSeed(seed, (paper.student, self.makers[first].spec.id), number)

    def _packed(
        self, first: int, lot: VariantSeed, drawn: dict[int, Question]
    ) -> dict[int, PackedVariant]:
        may_repeat = _may_repeat(self.makers[first].chosen(lot))
        return {position: variant_of(drawn[position], may_repeat=may_repeat) for position in drawn}

    def _questions(self, first: int, lots: Sequence[VariantSeed]) -> list[dict[int, Question]]:
        """Return a group's questions, by position, for each of these seeds of its first."""
        drawn: list[dict[int, Question]] = [{} for _ in lots]
        for position in self.groups[first]:
            maker = self.makers[position]
            own_lots = [lot._replace(names=(lot.names[0], maker.spec.id)) for lot in lots]
            with at(self.blueprint.places[position]):
                for group, question in zip(drawn, maker.questions(own_lots), strict=True):
                    group[position] = question
        return drawn

    def _draw(self, first: int, seen: SeenVariants, lot: VariantSeed) -> dict[int, Question]:
        """Draw a group until its first variant is new and, if the shape is random, all fit."""
        maker, misfits = self.makers[first].chosen(lot), 0
        for redraw in range(MAX_REDRAWS):
            [drawn] = self._questions(first, [lot._replace(redraw=redraw)])
            if misfits < _SHAPE_TRIES and self._misfits(first, lot, drawn):
                misfits += 1
            elif _may_repeat(maker) or not _is_repeat(drawn[first], seen):
                return drawn
            elif maker.kind.is_scarce and redraw >= _SCARCE_REDRAWS:
                seen.repeats += 1
                return drawn
        with at(self.blueprint.places[first]):
            raise _too_few_variants(maker.spec, len(seen.fingerprints))

    def _misfits(self, first: int, lot: VariantSeed, drawn: dict[int, Question]) -> bool:
        """Whether a group has a random shape that came out too large for the page."""
        request = self.makers[first].chosen(lot).spec.request
        is_random_shape = request is not None and not is_fixed(request)
        return is_random_shape and not all(map(self._fits, drawn.values()))

    def _fits(self, question: Question) -> bool:
        figures = [question.posed.figure, *(view.figure for view in question.explanation.views)]
        try:
            with speaking(self.blueprint.language):
                self._page.fit_all([figure for figure in figures if figure is not None])
        except DrawingError:
            return False
        return True


def _groups_of(specs: Sequence[Spec]) -> dict[int, list[int]]:
    """Return the positions of the questions on each tree, under that of the first."""
    positions = {spec.id: position for position, spec in enumerate(specs)}
    groups: dict[int, list[int]] = {}
    for position, spec in enumerate(specs):
        first = positions[spec.same_tree.question] if spec.same_tree else position
        groups.setdefault(first, []).append(position)
    return groups


def _may_repeat(maker: VariantMaker) -> bool:
    return maker.fixed is not None or maker.kind.is_own


def _is_repeat(question: Question, seen: SeenVariants) -> bool:
    # Most draws are compared with nothing, and need no fingerprint.
    return bool(seen.fingerprints) and variant_fingerprint(question.posed) in seen.fingerprints


def _too_few_variants(spec: Spec, count: int) -> RequestError:
    if isinstance(spec.source, Request):
        return too_few(count, spec.source)
    return RequestError(
        f"this question gave only {counted(count, 'different variant')}. "
        "Loosen its keys, or ask for fewer papers."
    )


def variant_of(question: Question, *, may_repeat: bool = False) -> PackedVariant:
    """Pack a question, and note what is needed to compare it with other variants."""
    posed, accepted = question.posed, question.key.accepted
    answers = {item.name: {part: accepted[part][0] for part in item.parts} for item in posed.items}
    fingerprint = variant_fingerprint(posed)
    return PackedVariant(pack(question), fingerprint, answers, _pruned(question), may_repeat)


def _pruned(question: Question) -> int:
    """Count the leaves that the solution cuts off."""
    figure = question.posed.figure
    if figure is None:
        return 0
    leaves_under = figure.shape.under
    return sum(len(leaves_under[node]) for node in question.explanation.marks.cuts)
