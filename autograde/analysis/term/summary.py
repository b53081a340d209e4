"""All that a term needs of one exam, which is small enough to keep."""

from collections.abc import Iterable, Mapping
from enum import StrEnum

from msgspec.structs import replace

from autograde.exam.marks import StudentMarks
from autograde.exam.records import Paper
from autograde.exam.schedule import Schedule
from autograde.exam.store import Store
from autograde.grading.marker import Marker
from autograde.parallel import Progress
from autograde.question.model import Key, Posed
from autograde.record import Record

_STUDENTS_PER_PROGRESS_STEP = 200


class Sign(StrEnum):
    """What a student's paper shows of one mistake."""

    MADE = "m"
    AVOIDED = "a"
    UNCLEAR = "u"
    NOT_TESTED = "-"


class Entrant(Record, frozen=True, array_like=True):
    """A student who has a paper or marks. `score` and `max` are exact, and empty with no marks.

    `signs` has a `Sign` for each of the exam's `mistakes`. Any that it stops short of is untested.
    They are `under_way` if they have not submitted what they began, in an exam that never closes.
    """

    name: str
    identifiers: dict[str, str]
    score: str = ""
    max: str = ""
    is_awaiting: bool = False
    is_in_review: bool = False
    signs: str = ""
    is_under_way: bool = False


class ExamSummary(Record, frozen=True):
    """An exam's students by id. While it `is_open` to the class, none of them is marked.

    `spares` are the spare papers that have marks under no student's id. `unplaced` counts the
    entries for review that name none of the students. Without `has_roster`, anyone could have sat
    it, and `numbered` counts those whose only id is their paper's number. One that `is_endless`
    has been started online and never closes.
    """

    entrants: dict[str, Entrant]
    schedule: Schedule
    has_roster: bool
    is_open: bool = False
    mistakes: tuple[str, ...] = ()
    spares: tuple[str, ...] = ()
    unplaced: int = 0
    numbered: int = 0
    has_unchosen_attempts: bool = False
    is_endless: bool = False

    @property
    def has_strays(self) -> bool:
        """Whether some answers belong to no student yet."""
        return bool(self.spares or self.unplaced)


def never_closes(schedule: Schedule) -> bool:
    """Whether an exam would take answers online for ever."""
    return not (schedule.closes or schedule.on_paper)


def is_open_to_class(schedule: Schedule, now: str) -> bool:
    """Whether the class's time is still to come, or to end. An exam on paper has no such time."""
    return not schedule.on_paper and now < (schedule.closes or schedule.opens)


def given_longer(schedule: Schedule, now: str) -> frozenset[str]:
    """Return the students whose own closing time is still to come."""
    students = () if schedule.on_paper else (*schedule.extensions, *schedule.course_extra)
    return frozenset(student for student in students if now < schedule.closes_for(student))


def summarise(store: Store, now: str, progress: Progress, stage: str) -> ExamSummary:
    """Mark the class, unless the exam is still open. Call it inside a transaction."""
    papers, schedule = store.papers(), store.sittings.schedule()
    entrants = {p.student: Entrant(p.name, p.identifiers) for p in papers if not p.is_open}
    has_roster = bool(entrants)
    if is_open_to_class(schedule, now):
        return ExamSummary(entrants, schedule, has_roster, is_open=True)

    marker, mistakes = Marker(store, papers=papers), list[str]()
    students = marker.marked_ids()
    for done, student in enumerate(students, 1):
        marks = marker.mark(student)
        identifiers = entrants[student].identifiers if student in entrants else {}
        signs = _packed(signs_on(marks, marks.variants(marker.keys)), mistakes)
        score, most, is_awaiting = str(marks.score), str(marks.max), bool(marks.awaiting)
        entrants[student] = Entrant(marks.name, identifiers, score, most, is_awaiting, False, signs)
        if done % _STUDENTS_PER_PROGRESS_STEP == 0 or done == len(students):
            progress(stage, done, len(students))

    stand_ins = [paper for paper in papers if paper.is_open and paper.student in entrants]
    spares = tuple(paper.student for paper in stand_ins if _is_spare(paper))
    for spare in spares:
        del entrants[spare]
    findings = set(marker.findings)
    for student in {found.student for found in findings} & entrants.keys():
        entrants[student] = replace(entrants[student], is_in_review=True)
    sitters = _sitters(store, papers) if never_closes(schedule) else {}
    for student in sitters.keys() & entrants.keys():
        entrants[student] = replace(entrants[student], is_under_way=not sitters[student])
    return ExamSummary(
        entrants,
        schedule,
        has_roster,
        mistakes=tuple(mistakes),
        spares=spares,
        unplaced=sum(found.student not in entrants for found in findings),
        numbered=len(stand_ins) - len(spares),
        has_unchosen_attempts=bool(marker.attempt_warnings()),
        is_endless=bool(sitters),
    )


def _sitters(store: Store, papers: list[Paper]) -> dict[str, bool]:
    """Return, for each student who has begun online, whether they have submitted."""
    progress = store.attendance.progress()
    begun = (paper for paper in papers if progress[paper.number].has_sat)
    return {paper.student: progress[paper.number].is_submitted for paper in begun}


def _is_spare(paper: Paper) -> bool:
    """Tell an open paper that is a spare from one of an exam with no roster, which is numbered."""
    return not paper.student.isdigit()


def signs_on(marks: StudentMarks, questions: Iterable[tuple[Posed, Key]]) -> dict[str, Sign]:
    """Return what a paper shows of each mistake that would have spoilt an answer that was given.

    It is made only where it is `likely`. It is avoided if one such answer is right, and it fits
    none of the wrong ones.
    """
    tested, passed = set[str](), set[str]()
    for posed, key in questions:
        for place, part in enumerate(posed.parts):
            mark, accepted = marks.parts[f"{posed.id}.{part}"], set(key.accepted[part])
            if not mark.answer or not (mark.is_wrong or mark.status == "right"):
                continue
            spoilers = [
                each.mistake
                for each in key.predictions
                if each.answers[place] and accepted.isdisjoint(each.answers[place].split("|"))
            ]
            tested.update(spoilers)
            if mark.status == "right" and not mark.overridden:
                passed.update(spoilers)
    fitting = {name for mark in marks.parts.values() for name in mark.mistakes}
    made = {mark.likely for mark in marks.parts.values() if mark.likely}
    signs = dict.fromkeys(tested | fitting, Sign.UNCLEAR)
    return signs | dict.fromkeys(passed - fitting, Sign.AVOIDED) | dict.fromkeys(made, Sign.MADE)


def _packed(signs: Mapping[str, Sign], mistakes: list[str]) -> str:
    """Return the signs in the order of `mistakes`, to which any new name is first added."""
    mistakes += sorted(signs.keys() - set(mistakes))
    return "".join([signs.get(name, Sign.NOT_TESTED) for name in mistakes])
