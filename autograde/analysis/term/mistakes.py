"""Following each mistake from exam to exam, for a student and for the class."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias, get_args

from autograde.analysis.term.summary import ExamSummary, Sign

Trend: TypeAlias = Literal["persists", "new", "unclear", "not tested again", "mended"]
TRENDS: tuple[Trend, ...] = get_args(Trend)

SIGN_WORDS: dict[str, str] = {
    Sign.MADE: "made",
    Sign.AVOIDED: "avoided",
    Sign.UNCLEAR: "unclear",
    Sign.NOT_TESTED: "not tested",
}


class StudentMistake(NamedTuple):
    """A mistake that a student has made. `exams` says what each exam shows of it, in order."""

    name: str
    trend: Trend
    exams: tuple[str, ...]


class ClassMistake(NamedTuple):
    """A mistake across the term. In each exam, so many `made` it of those who were `tested`.

    `students` has the ids of all who ever made it, by their trend.
    """

    name: str
    title: str
    made: list[int]
    tested: list[int]
    students: dict[Trend, list[str]]


class MistakeTracker:
    """Reads the signs in a term's exams, which are given in the order in which they were sat."""

    def __init__(self, exams: Sequence[ExamSummary]) -> None:
        self._exams = exams
        self._places = [{name: at for at, name in enumerate(exam.mistakes)} for exam in exams]

    def of_student(self, student: str) -> list[StudentMistake]:
        """Return each mistake that a student ever made, with those that persist first."""
        entrants = [exam.entrants.get(student) for exam in self._exams]
        latest = max((at for at, each in enumerate(entrants) if each and each.score), default=0)
        rows = [entrant.signs if entrant else "" for entrant in entrants]
        made = {
            name
            for exam, row in zip(self._exams, rows, strict=True)
            if Sign.MADE in row
            for name, sign in zip(exam.mistakes, row, strict=False)
            if sign == Sign.MADE
        }
        mistakes = [_followed(name, self._signs_of(name, rows), latest) for name in made]
        return sorted(mistakes, key=lambda mistake: (TRENDS.index(mistake.trend), mistake.name))

    def _signs_of(self, mistake: str, rows: Sequence[str]) -> str:
        signs = []
        for places, row in zip(self._places, rows, strict=True):
            place = places.get(mistake, len(row))
            signs.append(row[place] if place < len(row) else Sign.NOT_TESTED)
        return "".join(signs)

    def of_class(
        self, students: Mapping[str, Iterable[StudentMistake]], titles: Mapping[str, str]
    ) -> list[ClassMistake]:
        """Return each mistake of these students, with the one that persists in most first."""
        by_name: dict[str, dict[Trend, list[str]]] = {}
        for student, mistakes in students.items():
            for name, trend, _ in mistakes:
                if name not in by_name:
                    by_name[name] = {each: [] for each in TRENDS}
                by_name[name][trend].append(student)
        tallies = [_tally(exam, students) for exam in self._exams]
        found = []
        for name, by_trend in by_name.items():
            signs = [tally.get(name, Counter()) for tally in tallies]
            made = [each[Sign.MADE] for each in signs]
            tested = [each.total() - each[Sign.NOT_TESTED] for each in signs]
            found.append(ClassMistake(name, titles.get(name, name), made, tested, by_trend))
        return sorted(found, key=lambda m: (-len(m.students["persists"]), -sum(m.made), m.name))


def trend_of(signs: str, latest: int) -> Trend:
    """Return what became of a mistake, given each exam's sign and the last that the student sat."""
    after = signs.rpartition(Sign.MADE)[2]
    if Sign.AVOIDED in after:
        return "mended"
    if signs.count(Sign.MADE) > 1:
        return "persists"
    if signs[latest] == Sign.MADE:
        return "new"
    return "unclear" if Sign.UNCLEAR in after else "not tested again"


@lru_cache(maxsize=8192)
def _followed(name: str, signs: str, latest: int) -> StudentMistake:
    return StudentMistake(name, trend_of(signs, latest), tuple(SIGN_WORDS[sign] for sign in signs))


def _tally(exam: ExamSummary, students: Iterable[str]) -> dict[str, Counter[str]]:
    """Count these students' signs for each of an exam's mistakes."""
    width = len(exam.mistakes)
    rows = [exam.entrants[student].signs for student in students if student in exam.entrants]
    grid = "".join(row.ljust(width, Sign.NOT_TESTED) for row in rows)
    return {name: Counter(grid[place::width]) for place, name in enumerate(exam.mistakes)}
