"""The `term` job: one total for each student over several exams, and the mistakes that persist."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from autograde.analysis.term.mistakes import MistakeTracker
from autograde.analysis.term.results import Doubt, ExamState, Term, TermExam, TermMark, TermStudent
from autograde.analysis.term.summary import ExamSummary, given_longer, never_closes
from autograde.analysis.term.totals import total_of
from autograde.analysis.term.weights import Block, Weighting, blocks_of
from autograde.kinds import all_lessons
from autograde.tables.roster import Student
from autograde.tree.numbers import exact
from autograde.workflow.term_notices import dispute_notice, id_notices, similar_ids, term_notices


class SummarisedExam(NamedTuple):
    """An exam to be counted, under a `name` that no other in the term has.

    `roster_ids` has the roster's id for each of its students whom it knows by another, and None
    for a paper that has a student's id and is not tied to them. With `is_online`, a course offers
    it to be answered in the browser.
    """

    name: str
    title: str
    folder: Path
    summary: ExamSummary
    roster_ids: Mapping[str, str | None]
    is_online: bool = False

    def disputed(self) -> dict[str, str]:
        """Return the name on each paper that counts for nobody, by its id."""
        entrants, ids = self.summary.entrants, self.roster_ids
        return {own: entrants[own].name for own in ids if ids[own] is None and own in entrants}

    def renamings(self) -> dict[str, str]:
        """Return the `roster_ids` that are free. A spare paper may have been sat under one."""
        taken = self.summary.entrants.keys() - self.disputed().keys()
        return {own: new for own, new in self.roster_ids.items() if new and new not in taken}

    def by_roster_ids(self, now: str) -> "_Counted":
        """Return what counts of the exam, under the roster's ids."""
        ids, summary, disputed = self.renamings(), self.summary, self.disputed().keys()
        entrants = {
            ids.get(own, own): entrant
            for own, entrant in summary.entrants.items()
            if own not in disputed
        }
        longer = given_longer(summary.schedule, now)
        still_open = {ids.get(own, own) for own in longer if own not in disputed}
        if summary.is_endless or (self.is_online and never_closes(summary.schedule)):
            still_open |= {student for student, entrant in entrants.items() if not entrant.score}
        return _Counted(replace(summary, entrants=entrants), still_open, disputed)


class _Counted(NamedTuple):
    """An exam's summary, for whom it is still open, and whose id is on a paper in doubt."""

    summary: ExamSummary
    still_open: Collection[str]
    disputed: Collection[str]


def work_out_term(
    exams: Sequence[SummarisedExam],
    weighting: Weighting,
    now: str,
    *,
    roster: Sequence[Student] = (),
    leavers: Collection[str] = (),
) -> Term:
    """Return the term that these exams make at the time `now`. Give them in the order of sitting.

    Everyone on the `roster` or in an exam has a row, except the `leavers`.
    """
    blocks, notices = blocks_of(weighting, [exam.name for exam in exams])
    listed, renamed = _listed(exams, blocks), [exam.by_roster_ids(now) for exam in exams]
    summaries = [each.summary for each in renamed]
    everyone = _everyone(summaries, roster)
    enrolled = [student for student in everyone.values() if student.id not in leavers]
    similar = similar_ids(everyone)
    unsure = {student for ids in similar for student in ids}
    tracker, students = MistakeTracker(summaries), {}
    for student in enrolled:
        marks = [_mark(student.id, exam, each) for exam, each in zip(listed, renamed, strict=True)]
        total = total_of(_shares(marks, listed, weighting), blocks)
        for position in total.dropped:
            marks[position] = marks[position]._replace(is_dropped=True)
        students[student.id] = TermStudent(
            student.id,
            student.name,
            student.identifiers,
            marks={exam.name: mark for exam, mark in zip(listed, marks, strict=True)},
            groups={name: _per_cent(share) for name, share in total.groups.items()},
            total=_per_cent(total.share),
            doubts=_doubts(marks, listed) + (("similar id",) if student.id in unsure else ()),
            mistakes=tracker.of_student(student.id),
        )
    titles = {name: lesson.title for name, lesson in all_lessons().items()}
    mistakes = tracker.of_class({each.student: each.mistakes for each in students.values()}, titles)
    for exam, shown in zip(exams, listed, strict=True):
        if disputed := exam.disputed():
            notices.append(dispute_notice(shown.label, disputed))
    left = [each for each in everyone if each in leavers]
    notices += id_notices(similar, summaries, roster, left)
    notices += term_notices(listed, summaries, students.values(), weighting)
    groups = {block.name: block.share for block in blocks if block.name}
    return Term(listed, groups, students, mistakes, notices)


def labels_of(titles: Sequence[str], names: Sequence[str]) -> list[str]:
    """Return what people call each exam: its title, with its name if that is needed."""
    titles = [" ".join(title.split()) for title in titles]
    uses = Counter(titles)
    in_full = [
        f"{title} ({name})" if title else name for title, name in zip(titles, names, strict=True)
    ]
    labels = [t if t and uses[t] == 1 else full for t, full in zip(titles, in_full, strict=True)]
    return labels if len(set(labels)) == len(labels) else list(names)


def _listed(exams: Sequence[SummarisedExam], blocks: Sequence[Block]) -> list[TermExam]:
    labels = labels_of([exam.title for exam in exams], [exam.name for exam in exams])
    block_of = {position: block for block in blocks for position in block.exams}
    listed = []
    for position, (exam, label) in enumerate(zip(exams, labels, strict=True)):
        summary, own_ids = exam.summary, {new: own for own, new in exam.renamings().items()}
        maxima = {exact(entrant.max) for entrant in summary.entrants.values() if entrant.max}
        state: ExamState = "counts" if any(maxima) else "no points"
        if not maxima:
            state = "open" if summary.is_open else "not sat"
        block, most = block_of[position], max(maxima, default=0)
        share = block.share * block.exams[position]
        listed.append(
            TermExam(exam.name, label, exam.folder, state, most, block.name, share, own_ids)
        )
    return listed


def _everyone(exams: Sequence[ExamSummary], roster: Sequence[Student]) -> dict[str, Student]:
    """Return the students by id. A later exam's details win, and the roster's above all."""
    found = {student.id: student for student in roster}
    for exam in exams:
        for student, entrant in exam.entrants.items():
            known = found.get(student) or Student(student, "", {})
            identifiers = known.identifiers | {k: v for k, v in entrant.identifiers.items() if v}
            found[student] = Student(student, entrant.name or known.name, identifiers)
    for member in roster:
        known = found[member.id]
        identifiers = known.identifiers | member.identifiers
        found[member.id] = Student(member.id, member.name or known.name, identifiers)
    return found


def _mark(student: str, exam: TermExam, counted: _Counted) -> TermMark:
    summary, still_open, disputed = counted
    entrant = summary.entrants.get(student)
    if entrant is None and student in disputed:
        return TermMark("no paper", None, exam.max, ("paper in doubt",))
    if entrant is None and summary.has_roster:
        # Answers that have no owner yet may be theirs, on a spare paper.
        return TermMark("no paper", None, exam.max, ("in review",) if summary.has_strays else ())
    if exam.state == "no points":
        return TermMark(exam.state)
    if exam.state != "counts":
        return TermMark(exam.state, doubts=(exam.state,))
    if student in still_open:
        return TermMark("open", None, exam.max, ("open",))
    doubts: tuple[Doubt, ...] = ("in review",) if entrant and entrant.is_in_review else ()
    if entrant is None or not entrant.score:
        return TermMark("absent", None, exam.max, ("in review",) if summary.has_strays else doubts)
    if entrant.is_under_way:
        doubts = ("open", *doubts)
    if entrant.is_awaiting:
        doubts = ("awaiting marking", *doubts)
    return TermMark("marked", exact(entrant.score), exact(entrant.max), doubts)


def _shares(
    marks: Sequence[TermMark], exams: Sequence[TermExam], weighting: Weighting
) -> dict[int, Fraction]:
    """Return the share of its points that a student earned in each exam that counts for them."""
    zeros = ("absent", "no paper") if weighting.no_paper_is_zero else ("absent",)
    shares = {}
    for position, mark in enumerate(marks):
        if (share := mark.share) is not None:
            shares[position] = share
        elif mark.status in zeros and exams[position].state == "counts":
            shares[position] = Fraction(0)
    return shares


def _doubts(marks: Sequence[TermMark], exams: Sequence[TermExam]) -> tuple[Doubt, ...]:
    """Return why a total may change. A dropped mark's doubts count, since it may yet be kept."""
    weighed = (mark for mark, exam in zip(marks, exams, strict=True) if mark.doubts and exam.share)
    return tuple(dict.fromkeys(doubt for mark in weighed for doubt in mark.doubts))


def _per_cent(share: Fraction | None) -> Fraction | None:
    return None if share is None else 100 * share
