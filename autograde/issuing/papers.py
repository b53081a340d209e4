"""Making each student's questions and putting them in the store."""

import dataclasses
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import NamedTuple

from autograde.authoring.spec import Spec
from autograde.blueprint.loader import Blueprint, read_blueprint
from autograde.drawing.page_geometry import PageGeometry
from autograde.errors import DrawingError, ExamError, at
from autograde.exam.codes import new_code
from autograde.exam.records import SCORING_VERSION, Cover, ExamRecord, Paper, Printing, tie_rules
from autograde.exam.store import Packed, Store, now, pack
from autograde.generate.generator import MAX_REDRAWS, Generator, fingerprint, too_few
from autograde.generate.request import Request
from autograde.generate.shapes import is_fixed
from autograde.generate.stream import VariantSeed, new_seed
from autograde.issuing.variant_maker import VariantMaker
from autograde.parallel import Progress, chunked, in_order
from autograde.question.model import Posed, Question
from autograde.search.rules import Ties
from autograde.tables.roster import Student
from autograde.tree.figure import Figure

MAX_PAPERS = 100_000
_SHAPE_TRIES = 40
# A scarce kind repeats a variant after so many redraws, and stops trying after so many repeats.
_SCARCE_REDRAWS = 15
_SCARCE_REPEATS = 30

# The tie rule that corrections have given to each of some questions.
TieRules = tuple[tuple[str, Ties], ...]


class PackedVariant(NamedTuple):
    """A packed question, the `mark` of its figure, and the key by item and then by part.

    `pruned` counts the leaves that its solution cuts off.
    """

    packed: Packed
    mark: bytes
    answers: dict[str, dict[str, str]]
    pruned: int = 0


@dataclass
class SeenVariants:
    """The marks of one question's variants so far, and how many of them are repeats.

    `pruned` has each number of leaves that one of the new variants prunes.
    """

    marks: set[bytes] = field(default_factory=set)
    repeats: int = 0
    pruned: set[int] = field(default_factory=set)


class Author:
    """Makes the variants of one blueprint. Making one refuses any impossible question."""

    def __init__(self, blueprint: Blueprint, printing: Printing) -> None:
        self.blueprint = blueprint
        self._page = PageGeometry(printing)
        self.makers: list[VariantMaker] = []
        for spec, place in zip(blueprint.specs, blueprint.places, strict=True):
            with at(place):
                self.makers.append(VariantMaker(spec))
        self._fixed = [maker.fixed and variant_of(maker.fixed) for maker in self.makers]

    @property
    def generators(self) -> dict[Spec, Generator]:
        return {maker.spec: maker.generator for maker in self.makers if maker.generator}

    def sample(self, position: int, number: int | None = None) -> Question:
        """One variant, to try on a page or in a tally before a whole class is made."""
        return self._draw(
            position, SeenVariants(), "trial", "" if number is None else str(number), number
        )

    def variant(self, position: int, seed: str, paper: Paper, seen: SeenVariants) -> PackedVariant:
        """It depends on the seed, the student and the question's id, unless it is `seen`."""
        number = paper.number - 1 if paper.is_open else None
        fixed = self._fixed[position]
        return fixed or variant_of(self._draw(position, seen, seed, paper.student, number))

    def may_redraw(self, position: int, seen: SeenVariants) -> bool:
        return not self._fixed[position] and seen.repeats < _SCARCE_REPEATS

    def _draw(
        self, position: int, seen: SeenVariants, seed: str, student: str, number: int | None
    ) -> Question:
        """A repeat is drawn again, and so is a random shape that is too large for the page."""
        maker, misfits = self.makers[position], 0
        source, is_scarce = maker.spec.source, maker.kind.is_scarce
        is_random_shape = isinstance(source, Request) and not is_fixed(source)
        with at(self.blueprint.places[position]):
            for redraw in range(MAX_REDRAWS):
                question = maker.question(
                    VariantSeed(seed, (student, maker.spec.id), number, redraw)
                )
                if is_random_shape and misfits < _SHAPE_TRIES and not self._fits(question):
                    misfits += 1
                elif not seen.marks or mark_of(question.posed.figure) not in seen.marks:
                    return question
                elif is_scarce and redraw >= _SCARCE_REDRAWS:
                    seen.repeats += 1
                    return question
            assert isinstance(source, Request)
            raise too_few(len(seen.marks), source)

    def _fits(self, question: Question) -> bool:
        try:
            self._page.fit_all(
                [question.posed.figure, *(v.figure for v in question.explanation.views)]
            )
        except DrawingError:
            return False
        return True


def mark_of(figure: Figure) -> bytes:
    """The same for figures that look the same."""
    shown = figure.children, figure.leaves, figure.odds, figure.estimates, figure.shaded
    return fingerprint(repr((shown, figure.states)))


def variant_of(question: Question) -> PackedVariant:
    posed, accepted = question.posed, question.key.accepted
    answers = {item.name: {part: accepted[part][0] for part in item.parts} for item in posed.items}
    under = posed.figure.shape.under
    pruned = sum(len(under[node]) for node in question.explanation.marks.cuts)
    return PackedVariant(pack(question), mark_of(posed.figure), answers, pruned)


def exam_record(plan: Blueprint, seed: str | None, printing: Printing | None = None) -> ExamRecord:
    """With no seed, a random one is drawn and recorded."""
    seed = new_seed() if seed is None else seed.encode(errors="replace").decode()
    cover = Cover(plan.title, plan.subtitle, plan.instructions)
    printing = printing or plan.printing
    return ExamRecord(cover, printing, seed, plan.text, SCORING_VERSION, now(), plan.recipes)


def blueprint_of(exam: ExamRecord, name: str, ties: TieRules = ()) -> Blueprint:
    """A stored exam's blueprint, whose questions keep the exam's own scoring version."""
    plan = read_blueprint(exam.blueprint, name, dict(ties), recipes=exam.recipes)
    specs = [dataclasses.replace(s, scoring_version=exam.scoring_version) for s in plan.specs]
    return dataclasses.replace(plan, specs=tuple(specs))


@lru_cache(maxsize=1)
def author_of(exam: ExamRecord, name: str, ties: TieRules) -> Author:
    return Author(blueprint_of(exam, name, ties), exam.printing)


def _make(
    exam: ExamRecord, name: str, ties: TieRules, papers: Sequence[Paper]
) -> list[list[PackedVariant]]:
    author = author_of(exam, name, ties)
    positions = range(len(author.blueprint.specs))
    return [
        [author.variant(n, exam.seed, paper, SeenVariants()) for n in positions] for paper in papers
    ]


# For each item and each of its parts, how often each answer is the key.
Tally = dict[str, dict[str, Counter[str]]]


@dataclass(frozen=True)
class IssuedBatch:
    """`tallies` and `seen` have an entry for each question."""

    papers: list[Paper]
    tallies: list[Tally]
    seen: list[SeenVariants] = field(default_factory=list)


def issue(
    store: Store,
    name: str,
    students: Sequence[Student],
    unnamed: Sequence[str],
    jobs: int,
    progress: Progress,
) -> IssuedBatch:
    """Add a paper for each student, and an open one for each id in `unnamed`.

    Call it in a transaction. `name` is what messages call the store's blueprint.
    """
    exam, earlier = store.exam, store.papers()
    if len(earlier) + len(students) + len(unnamed) > MAX_PAPERS:
        raise ExamError(f"an exam can have at most {MAX_PAPERS:,} papers. Split the class.")
    changes = tie_rules(store.corrections()).values()
    ties = tuple((question, change.ties) for change in changes for question in change.questions)
    author = author_of(exam, name, ties)
    specs = author.blueprint.specs
    codes, papers = {paper.code for paper in earlier}, list[Paper]()
    for index, student in enumerate([*students, *map(Student, unnamed)]):
        code, number = new_code(exam.seed, student.id, codes), len(earlier) + index + 1
        codes.add(code)
        is_open = index >= len(students)
        papers.append(Paper(number, code, student.id, student.name, student.identifiers, is_open))

    seen, tallies = [SeenVariants() for _ in specs], [Tally() for _ in specs]
    for paper in earlier:
        for posed, marks, tally in zip(store.issued(paper.number), seen, tallies, strict=True):
            marks.marks.add(mark_of(posed.figure))
            _note_parts(tally, posed)
    chunks, done = chunked(papers), 0
    made = in_order(partial(_make, exam, name, ties), chunks, jobs)
    for chunk, results in zip(chunks, made, strict=True):
        for paper, variants in zip(chunk, results, strict=True):
            for position, variant in enumerate(variants):
                if variant.mark in seen[position].marks and author.may_redraw(
                    position, seen[position]
                ):
                    variants[position] = author.variant(position, exam.seed, paper, seen[position])
                seen[position].marks.add(variants[position].mark)
                seen[position].pruned.add(variants[position].pruned)
                count_answers(tallies[position], variants[position])
            store.add_paper(paper, [variant.packed for variant in variants])
        done += len(chunk)
        progress("Making questions", done, len(papers))
    store.add_batch(
        [c for s, tally in zip(specs, tallies, strict=True) for c in _columns(s.id, tally)]
    )
    return IssuedBatch(papers, tallies, seen)


def _note_parts(tally: Tally, posed: Posed) -> None:
    for item in posed.items:
        parts = tally.setdefault(item.name, {})
        parts |= {part: Counter() for part in item.parts if part not in parts}


def count_answers(tally: Tally, variant: PackedVariant) -> None:
    for item, answers in variant.answers.items():
        parts = tally.setdefault(item, {})
        for part, answer in answers.items():
            if part not in parts:
                parts[part] = Counter()
            parts[part][answer] += 1


def _columns(question: str, tally: Tally) -> Iterable[str]:
    """Every part that some paper has. Trees of different shapes have different nodes."""
    for parts in tally.values():
        for part in sorted(parts, key=lambda part: (part[0] == "L", len(part), part)):
            yield f"{question}.{part}"
