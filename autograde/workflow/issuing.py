"""Making each student's questions and putting them in the store."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import NamedTuple

from msgspec.structs import replace

from autograde.blueprint.reading import Blueprint, read_blueprint
from autograde.errors import DrawingError, ExamError, at
from autograde.exam.codes import new_code
from autograde.exam.records import SCORING_VERSION, Cover, ExamRecord, Paper, Printing, tie_rules
from autograde.exam.store import Packed, Store, now, pack
from autograde.formats.pages import Press
from autograde.generate.generator import Generator, fingerprint
from autograde.generate.request import Request
from autograde.generate.shapes import is_fixed
from autograde.generate.stream import new_seed
from autograde.kinds import pose
from autograde.kinds.spec import Spec
from autograde.parallel import Progress, chunked, in_order
from autograde.question.model import Question
from autograde.search.rules import Ties
from autograde.tables.roster import Student
from autograde.tree.model import Tree
from autograde.words import listed

MAX_PAPERS = 100_000
# A class smaller than this is topped up with trial variants before its answers are compared.
_SAMPLE = 60
_MOST = 0.6
_SHAPE_TRIES = 40

# The tie rule that corrections have given to each of some questions.
TieRules = tuple[tuple[str, Ties], ...]


class Variant(NamedTuple):
    """A packed question, with the first accepted answer to each part."""

    packed: Packed
    answers: dict[str, str]


class Author:
    """Makes the variants of one blueprint. Making one refuses any impossible question."""

    def __init__(self, blueprint: Blueprint, printing: Printing) -> None:
        self.blueprint = blueprint
        self._press = Press(replace(printing, fonts=()))
        self.generators: dict[Spec, Generator] = {}
        self._given: dict[Spec, Variant] = {}
        for spec, place in zip(blueprint.specs, blueprint.places, strict=True):
            with at(place):
                if isinstance(spec.source, Request):
                    self.generators[spec] = Generator(spec.source)
                else:
                    self._given[spec] = _variant(pose(spec, spec.source))

    def sample(self, position: int) -> Question:
        """One variant, to try on a page before a whole class is made."""
        spec = self.blueprint.specs[position]
        if isinstance(spec.source, Tree):
            return pose(spec, spec.source)
        return self._draw(spec, set(), "trial", "", None)

    def variant(self, position: int, seed: str, paper: Paper, seen: set[bytes]) -> Variant:
        """It depends on the seed, the student and the question's id, unless that tree is `seen`."""
        spec = self.blueprint.specs[position]
        if spec in self._given:
            return self._given[spec]
        number = paper.number - 1 if paper.is_open else None
        with at(self.blueprint.places[position]):
            return _variant(self._draw(spec, seen, seed, paper.student, number))

    def _draw(
        self, spec: Spec, seen: set[bytes], seed: str, student: str, number: int | None
    ) -> Question:
        """A random shape that is too large for the page is drawn again, within a limit."""
        generator = self.generators[spec]
        for _ in range(_SHAPE_TRIES):
            question = pose(
                spec, generator.draw_unseen(seen, seed, student, spec.id, number=number)
            )
            if is_fixed(generator.request) or self._fits(question):
                break
        return question

    def _fits(self, question: Question) -> bool:
        try:
            self._press.fit(question.posed.figure)
        except DrawingError:
            return False
        return True


def _variant(question: Question) -> Variant:
    return Variant(
        pack(question), {part: texts[0] for part, texts in question.key.accepted.items()}
    )


def exam_record(plan: Blueprint, seed: str | None, printing: Printing | None = None) -> ExamRecord:
    """With no seed, a random one is drawn and recorded."""
    seed = new_seed() if seed is None else seed.encode(errors="replace").decode()
    cover = Cover(plan.title, plan.subtitle, plan.instructions)
    return ExamRecord(cover, printing or plan.printing, seed, plan.text, SCORING_VERSION, now())


@lru_cache(maxsize=1)
def author_of(exam: ExamRecord, name: str, ties: TieRules) -> Author:
    return Author(read_blueprint(exam.blueprint, name, dict(ties)), exam.printing)


def _make(
    exam: ExamRecord, name: str, ties: TieRules, papers: Sequence[Paper]
) -> list[list[Variant]]:
    author = author_of(exam, name, ties)
    positions = range(len(author.blueprint.specs))
    return [[author.variant(n, exam.seed, paper, set()) for n in positions] for paper in papers]


@dataclass(frozen=True)
class Batch:
    """`tallies` counts, for each question and part, how often each answer is the key."""

    papers: list[Paper]
    tallies: list[dict[str, Counter[str]]]


def issue(
    store: Store,
    name: str,
    students: Sequence[Student],
    unnamed: Sequence[str],
    jobs: int,
    progress: Progress,
) -> Batch:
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

    seen: list[set[bytes]] = [set() for _ in specs]
    for _, position, tree in store.trees():
        seen[position].add(fingerprint(tree))
    tallies: list[dict[str, Counter[str]]] = [{} for _ in specs]
    chunks, done = chunked(papers), 0
    made = in_order(partial(_make, exam, name, ties), chunks, jobs)
    for chunk, results in zip(chunks, made, strict=True):
        for paper, variants in zip(chunk, results, strict=True):
            for position, variant in enumerate(variants):
                if (mark := fingerprint(variant.packed.tree)) in seen[position]:
                    variants[position] = author.variant(position, exam.seed, paper, seen[position])
                seen[position].add(mark)
                _tally(tallies[position], variants[position])
            store.add_paper(paper, [variant.packed for variant in variants])
        done += len(chunk)
        progress("Making questions", done, len(papers))
    store.add_batch(_columns(specs, tallies, store.columns()))
    return Batch(papers, tallies)


def _tally(tally: dict[str, Counter[str]], variant: Variant) -> None:
    for part, answer in variant.answers.items():
        if part not in tally:
            tally[part] = Counter()
        tally[part][answer] += 1


def _columns(
    specs: Sequence[Spec], tallies: list[dict[str, Counter[str]]], earlier: list[str]
) -> list[str]:
    """Every part that some paper has. Trees of different shapes have different nodes."""
    columns = []
    for spec, tally in zip(specs, tallies, strict=True):
        prefix = f"{spec.id}."
        parts = {*tally, *(c.removeprefix(prefix) for c in earlier if c.startswith(prefix))}
        nodes = sorted(parts.difference(spec.asked), key=lambda part: (len(part), part))
        columns += [
            prefix + part for ask in spec.asked for part in ([ask] if ask in parts else nodes)
        ]
    return columns


def fairness_warnings(author: Author, batch: Batch) -> list[str]:
    """Where a constraint gives most students one answer, or gives them unequal work."""
    warnings = []
    for position, spec in enumerate(author.blueprint.specs):
        if (generator := author.generators.get(spec)) is None:
            continue
        tally = batch.tallies[position]
        for trial in range(len(batch.papers), _SAMPLE):
            tree = generator.draw("trial", str(trial), number=trial)
            _tally(tally, _variant(pose(spec, tree)))
        count = max(len(batch.papers), _SAMPLE)
        for part in spec.asked:
            if part in tally:
                [(answer, times)] = tally[part].most_common(1)
                is_forced = {1} == {len(moves) for moves in generator.slots.values()}
                if is_forced if part == "move" else times > _MOST * count:
                    who = "every student has" if times == count else "most students have"
                    warnings.append(
                        f"{spec.id}.{part}: {who} the same answer ({answer[:40]}), so it can be "
                        "copied. Loosen the constraints, or do not ask this part."
                    )
        nodes = [
            p
            for p, answers in tally.items()
            if p not in spec.asked and max(answers.values()) > _MOST * count
        ]
        if nodes:
            warnings.append(
                f"{spec.id}: most students have the same answer at {listed(nodes, most=5)}."
            )
        if "move" in spec.asked and len(generator.slots) == 1:
            [(width, moves)] = generator.slots.items()
            if 1 < len(moves) < width:
                warnings.append(f"{spec.id}.move: the best move can only be {listed(moves, 'or')}.")
        if "pruned" in spec.asked and generator.request.pruned is None:
            counts = [answer.count("L") for answer in tally["pruned"]]
            if min(counts) < max(counts):
                warnings.append(
                    f"{spec.id}: trees can prune from {min(counts)} to {max(counts)} leaves. "
                    "Set pruned to give everyone equal work."
                )
    return warnings
