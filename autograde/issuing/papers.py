"""Issuing papers: giving each a code and a variant of every question, and storing it."""

import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import TypeAlias

from autograde.authoring.spec import Spec
from autograde.blueprint.loader import Blueprint, read_blueprint
from autograde.errors import ExamError
from autograde.exam.codes import new_code
from autograde.exam.packing import Packed
from autograde.exam.records import (
    SCORING_VERSION,
    ExamRecord,
    Paper,
    Printing,
    now,
    tie_rules,
)
from autograde.exam.store import Store
from autograde.generate.stream import new_seed
from autograde.issuing.author import Author, PackedVariant, SeenVariants
from autograde.issuing.earlier_variants import EarlierVariants
from autograde.issuing.tallies import Tally, columns_of, count_answers
from autograde.parallel import Progress, batches, chunked, in_order
from autograde.search.rules import Ties
from autograde.tables.roster import Student

MAX_PAPERS = 100_000

# The tie rule that corrections have given to each of some questions.
TieRules: TypeAlias = tuple[tuple[str, Ties], ...]


@dataclass(frozen=True)
class IssuedBatch:
    """The papers that one call issued. `tallies` and `seen` have an entry for each question."""

    papers: list[Paper]
    tallies: list[Tally]
    seen: list[SeenVariants] = field(default_factory=list)


@dataclass(frozen=True)
class Drawn:
    """Papers that are made but not yet recorded, under the tie rules `ties`."""

    batch: IssuedBatch
    columns: list[str]
    known: EarlierVariants
    ties: TieRules

    def fits(self, store: Store, paper: Paper) -> bool:
        """Whether one of them is the exam's next, and the tie rules are still as it was drawn."""
        is_next = paper.number == store.paper_count() + 1
        return is_next and self.ties == _ties_in_force(store)

    def record(self, store: Store, added: Sequence[Paper]) -> None:
        """Record that a run of them is stored. Call it in the same transaction, after them."""
        if added[0] == self.batch.papers[0]:
            store.add_batch(self.columns)
        if added[-1] == self.batch.papers[-1]:
            self.known.save()


def exam_record(plan: Blueprint, seed: str | None, printing: Printing | None = None) -> ExamRecord:
    """Return the record that a new exam starts with. With no seed, a random one is drawn."""
    seed = new_seed() if seed is None else seed.encode(errors="replace").decode()
    printing = printing or plan.printing
    return ExamRecord(
        plan.cover, printing, seed, plan.text, SCORING_VERSION, now(), plan.recipes, plan.language
    )


def blueprint_of(exam: ExamRecord, name: str, ties: TieRules = ()) -> Blueprint:
    """Return a stored exam's blueprint, whose questions keep the exam's own scoring version."""
    plan = read_blueprint(
        exam.blueprint, name, dict(ties), recipes=exam.recipes, language=exam.language
    )
    return dataclasses.replace(plan, specs=_scored_by(exam.scoring_version, plan.specs))


def _scored_by(version: int, specs: Sequence[Spec]) -> tuple[Spec, ...]:
    return tuple(
        dataclasses.replace(
            spec,
            scoring_version=version,
            pool=_scored_by(version, spec.pool),
            further_parts=_scored_by(version, spec.further_parts),
        )
        for spec in specs
    )


@lru_cache(maxsize=1)
def author_of(exam: ExamRecord, name: str, ties: TieRules) -> Author:
    """Return the author of a stored exam. Each process sets one up only once."""
    return Author(blueprint_of(exam, name, ties), exam.printing)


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
    drawn = draw(store, name, students, unnamed, store.add_paper, jobs, progress)
    drawn.record(store, drawn.batch.papers)
    return drawn.batch


def draw(
    store: Store,
    name: str,
    students: Sequence[Student],
    unnamed: Sequence[str],
    keep: Callable[[Paper, list[Packed]], object],
    jobs: int,
    progress: Progress,
) -> Drawn:
    """Make the papers that `issue` would add, and give each to `keep`. It only reads the store."""
    if store.paper_count() + len(students) + len(unnamed) > MAX_PAPERS:
        raise ExamError(f"an exam can have at most {MAX_PAPERS:,} papers. Split the class.")
    exam, ties = store.exam, _ties_in_force(store)
    author = author_of(exam, name, ties)
    papers = _new_papers(store, students, unnamed)
    known = EarlierVariants(store, len(author.makers))

    # Workers draw with no regard to other papers. Repeats are then drawn again here, in roster
    # order, so that the number of jobs changes nothing.
    chunks, done = chunked(papers), 0
    drawn = in_order(partial(_first_draws, exam, name, ties), chunks, jobs)
    for chunk, first_draws in zip(chunks, drawn, strict=True):
        for paper, variants in zip(chunk, first_draws, strict=True):
            kept = _without_repeats(author, exam.seed, paper, variants, known.seen)
            for tally, variant in zip(known.tallies, kept, strict=True):
                count_answers(tally, variant)
            keep(paper, [variant.packed for variant in kept])
        done += len(chunk)
        progress("Making questions", done, len(papers))

    columns: list[str] = []
    for spec, tally in zip(author.blueprint.specs, known.tallies, strict=True):
        columns += columns_of(spec.id, tally)
    return Drawn(IssuedBatch(papers, known.tallies, known.seen), columns, known, ties)


def _ties_in_force(store: Store) -> TieRules:
    changes = tie_rules(store.corrections()).values()
    return tuple((question, change.ties) for change in changes for question in change.questions)


def _new_papers(store: Store, students: Sequence[Student], unnamed: Sequence[str]) -> list[Paper]:
    """Give each new paper the next number, and a code that no other paper has."""
    codes, first_number = store.codes(), store.paper_count() + 1
    papers = []
    for index, student in enumerate([*students, *map(Student, unnamed)]):
        code = new_code(store.exam.seed, student.id, codes)
        codes.add(code)
        number, is_open = first_number + index, index >= len(students)
        papers.append(Paper(number, code, student.id, student.name, student.identifiers, is_open))
    return papers


def _first_draws(
    exam: ExamRecord, name: str, ties: TieRules, papers: Sequence[Paper]
) -> list[list[PackedVariant]]:
    """Return each paper's variants, as if it were the only paper. A worker process runs this."""
    author = author_of(exam, name, ties)
    drawn = []
    for batch in batches(papers):
        by_group = [author.first_variants(first, exam.seed, batch) for first in author.groups]
        for groups in zip(*by_group, strict=True):
            variants = {position: group[position] for group in groups for position in group}
            drawn.append([variants[position] for position in range(len(variants))])
    return drawn


def _without_repeats(
    author: Author,
    seed: str,
    paper: Paper,
    variants: Sequence[PackedVariant],
    seen_by_question: Sequence[SeenVariants],
) -> list[PackedVariant]:
    """Return a paper's variants with any repeat drawn again, and note them as seen."""
    kept = list(variants)
    for position, seen in enumerate(seen_by_question):
        variant = kept[position]
        is_repeat = not variant.may_repeat and variant.fingerprint in seen.fingerprints
        # A question on an earlier one's tree is drawn again only along with that one.
        if is_repeat and position in author.groups and author.may_redraw(position, seen):
            for redrawn, variant in author.variants(position, seed, paper, seen).items():
                kept[redrawn] = variant
        seen.fingerprints.add(kept[position].fingerprint)
        seen.pruned.add(kept[position].pruned)
    return kept
