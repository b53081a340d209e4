"""What an instructor should know before taking a term's totals as final."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import combinations

from autograde.analysis.term.results import TermExam, TermStudent
from autograde.analysis.term.summary import ExamSummary
from autograde.analysis.term.weights import Weighting
from autograde.errors import quote
from autograde.exam.student_ids import loose
from autograde.issuing.names import may_be_one_name
from autograde.remedies import Message, Remedy
from autograde.tables.roster import Student
from autograde.words import counted, listed

_MOST_NAMED = 5
_LEFT_OUT = {
    "open": "has not closed, so it does not count yet",
    "not sat": "has no marks, so it does not count yet",
    "no points": "is worth no points, so it does not count",
}


def similar_ids(students: Iterable[str]) -> list[list[str]]:
    """Return the sets of ids that differ only in what a spreadsheet changes."""
    by_spelling: dict[str, list[str]] = {}
    for student in students:
        by_spelling.setdefault(loose(student), []).append(student)
    return [ids for ids in by_spelling.values() if len(ids) > 1]


def dispute_notice(label: str, names: Mapping[str, str]) -> str:
    """Return the notice of papers that have a student's id and are not theirs. `names` is by id."""
    papers = listed([f"{own} ({quote(name)})" for own, name in names.items()], "or", _MOST_NAMED)
    return (
        f"In {label}, the paper with the id {papers} is not tied to the roster's student of that "
        "id, so it counts for nobody. If they are one person, give the roster the paper's name."
    )


def id_notices(
    similar: Sequence[Sequence[str]],
    exams: Sequence[ExamSummary],
    roster: Sequence[Student],
    leavers: Sequence[str],
) -> list[str]:
    """Return notices of ids that may be one student, or two, and of those who have no row."""
    notices = []
    if similar:
        pairs = [" / ".join(map(quote, ids)) for ids in similar]
        notices.append(
            "These ids differ only in case, zeros or punctuation, and each has a row of its own: "
            f"{listed(pairs, most=20)}. Check whether they are one student."
        )
    names = {student.id: [student.name] for student in roster}
    for exam in exams:
        for student, entrant in exam.entrants.items():
            if entrant.name not in names.setdefault(student, []):
                names[student].append(entrant.name)
    renamed = [
        f"{student} ({' / '.join(quote(name) for name in own if name)})"
        for student, own in names.items()
        if _may_be_two_people(own)
    ]
    if renamed:
        notices.append(
            f"One id has quite different names: {_some(renamed)}. Each id has one row, so check "
            "that it is one student."
        )
    if leavers:
        notices.append(f"Left out, since they have left the course: {_some(leavers)}.")
    return notices


def _may_be_two_people(names: Collection[str]) -> bool:
    return not all(may_be_one_name(*pair) for pair in combinations(names, 2))


def term_notices(
    exams: Sequence[TermExam],
    summaries: Sequence[ExamSummary],
    students: Collection[TermStudent],
    weighting: Weighting,
) -> list[str]:
    """Return what there is to say of each exam, and of the totals."""
    notices: list[str] = []
    for exam, summary in zip(exams, summaries, strict=True):
        if exam.state == "counts":
            notices += _of_students(exam, students, weighting)
        else:
            notices.append(f"{exam.label} {_LEFT_OUT[exam.state]}.")
        if summary.is_endless:
            notices.append(
                f"{exam.label} is online with no closing time, so nobody is absent from it yet. "
                "Once it is over, give it a closing time in its schedule."
            )
        notices += _of_exam(exam.label, summary)
    if above := [each.student for each in students if (each.total or 0) > 100]:
        notices.append(f"A bonus takes the total of {_some(above)} above 100%.")
    if below := [each.student for each in students if (each.total or 0) < 0]:
        notices.append(f"Negative marks take the total of {_some(below)} below 0.")
    return notices


def _of_students(
    exam: TermExam, students: Collection[TermStudent], weighting: Weighting
) -> Iterator[str]:
    marks = [(each.student, each.marks[exam.name]) for each in students]
    if waiting := [student for student, mark in marks if "awaiting marking" in mark.doubts]:
        yield f"In {exam.label}, answers of {_some(waiting)} await marking, and count as 0 so far."
    if doubted := [student for student, mark in marks if "in review" in mark.doubts]:
        yield Message(f"In {exam.label}, entries ", Remedy.MAY_CHANGE, f" of {_some(doubted)}.")
    if late := [student for student, mark in marks if mark.status == "open"]:
        yield f"{exam.label} is still open for {_some(late)}, so it does not count for them yet."
    if without := [student for student, mark in marks if mark.status == "no paper"]:
        effect = "counts as 0" if weighting.no_paper_is_zero else "is left out of their totals"
        yield f"{exam.label} had no paper for {_some(without)}, so it {effect}."


def _of_exam(label: str, summary: ExamSummary) -> Iterator[str]:
    if summary.spares:
        yield (
            f"In {label}, the marks of {_some(summary.spares)} count for nobody, since a spare "
            "paper names no student. Give those answers under the student's own id instead."
        )
    if summary.unplaced:
        entries = counted(summary.unplaced, "entry for review names", "entries for review name")
        yield f"In {label}, {entries} no known student."
    if summary.numbered:
        yield (
            f"In {label}, the only id of {counted(summary.numbered, 'student')} is a paper's "
            "number. Check that a number is the same student in every exam."
        )
    if summary.has_unchosen_attempts:
        yield Message(f"In {label}, the choice of attempt changes a mark. ", Remedy.CHOOSE_ATTEMPT)


def _some(students: Sequence[str]) -> str:
    return listed(students, most=_MOST_NAMED)
