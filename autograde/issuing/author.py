"""Making each paper's variant of a question, unlike the variants that other papers have."""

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
from autograde.issuing.variant_maker import VariantMaker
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
    part. `pruned` counts the leaves that its solution cuts off.
    """

    packed: Packed
    mark: bytes
    answers: dict[str, dict[str, str]]
    pruned: int = 0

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

    Creating an author refuses any question that is impossible.
    """

    def __init__(self, blueprint: Blueprint, printing: Printing) -> None:
        self.blueprint = blueprint
        self._page = PageGeometry(printing)
        self.makers: list[VariantMaker] = []
        for spec, place in zip(blueprint.specs, blueprint.places, strict=True):
            with at(place):
                self.makers.append(VariantMaker(spec))
        # The one variant of each question that is the same for everyone.
        self._fixed = {
            position: variant_of(maker.fixed)
            for position, maker in enumerate(self.makers)
            if maker.fixed
        }

    @property
    def generators(self) -> dict[Spec, Generator]:
        """The generator of each question whose trees are generated."""
        return {maker.spec: maker.generator for maker in self.makers if maker.generator}

    def sample(self, position: int, number: int | None = None) -> Question:
        """Return a variant that nobody gets, to try on a page or to count in a tally."""
        student = "" if number is None else str(number)
        return self._draw(position, SeenVariants(), "trial", student, number)

    def variant(self, position: int, seed: str, paper: Paper, seen: SeenVariants) -> PackedVariant:
        """Return a paper's variant of a question.

        It depends only on the seed, the student and the question's id, unless that variant is
        among those `seen`, and so is drawn again.
        """
        if position in self._fixed:
            return self._fixed[position]
        number = paper.number - 1 if paper.is_open else None
        return variant_of(self._draw(position, seen, seed, paper.student, number))

    def may_redraw(self, position: int, seen: SeenVariants) -> bool:
        """Return whether drawing a repeated variant again could give a new one."""
        return position not in self._fixed and seen.repeats < _SCARCE_REPEATS

    def _draw(
        self, position: int, seen: SeenVariants, seed: str, student: str, number: int | None
    ) -> Question:
        """Draw until a variant is new and, if its shape is random, fits the page."""
        maker, misfits = self.makers[position], 0
        spec = maker.spec
        is_random_shape = isinstance(spec.source, Request) and not is_fixed(spec.source)
        with at(self.blueprint.places[position]):
            for redraw in range(MAX_REDRAWS):
                question = maker.question(VariantSeed(seed, (student, spec.id), number, redraw))
                if is_random_shape and misfits < _SHAPE_TRIES and not self._fits(question):
                    misfits += 1
                elif not _is_repeat(question, seen):
                    return question
                elif maker.kind.is_scarce and redraw >= _SCARCE_REDRAWS:
                    seen.repeats += 1
                    return question
            raise _too_few_variants(spec, len(seen.fingerprints))

    def _fits(self, question: Question) -> bool:
        figures = [question.posed.figure, *(view.figure for view in question.explanation.views)]
        try:
            self._page.fit_all([figure for figure in figures if figure is not None])
        except DrawingError:
            return False
        return True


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


def variant_of(question: Question) -> PackedVariant:
    """Pack a question, and note what is needed to compare it with other variants."""
    posed, accepted = question.posed, question.key.accepted
    answers = {item.name: {part: accepted[part][0] for part in item.parts} for item in posed.items}
    return PackedVariant(pack(question), variant_fingerprint(posed), answers, _pruned(question))


def _pruned(question: Question) -> int:
    """Count the leaves that the solution cuts off."""
    figure = question.posed.figure
    if figure is None:
        return 0
    leaves_under = figure.shape.under
    return sum(len(leaves_under[node]) for node in question.explanation.marks.cuts)
