"""A course's term, kept ready: each exam is marked again only when its store has changed."""

from collections.abc import Sequence
from importlib.metadata import version
from typing import NamedTuple

import msgspec

from autograde.analysis.term.results import Term
from autograde.analysis.term.summary import ExamSummary, given_longer, is_open_to_class, summarise
from autograde.course.exams import CourseExam
from autograde.course.roster import members_of, roster_version
from autograde.course.seats import roster_ids
from autograde.course.store import Course
from autograde.course.term import online_exams, term_with_roster
from autograde.course.weighting import term_exams, weighting_of
from autograde.exam.reading import contents_version, read_store
from autograde.exam.records import now
from autograde.parallel import Progress, no_progress
from autograde.workflow.term import SummarisedExam

# Another release may summarise an exam otherwise.
_RELEASE = f"{version('autograde-gametrees')} "
_SUMMARY = msgspec.json.Decoder(ExamSummary)


class Outdated(NamedTuple):
    """An exam with no summary of its present `version`. `work` counts the answers to be marked."""

    exam: CourseExam
    version: str
    work: int


class _Latest(NamedTuple):
    """The term that this process worked out last, and all that it was worked out from."""

    source: object
    term: Term
    summaries: dict[tuple[int, str], ExamSummary]


_latest: dict[str, _Latest] = {}


def outdated_exams(course: Course, exams: Sequence[CourseExam]) -> list[Outdated]:
    """List those of the exams that have changed since they were summarised."""
    stored, outdated = _stored_versions(course), []
    for exam in term_exams(course, exams):
        with read_store(exam.folder) as store:
            schedule, papers = store.sittings.schedule(), store.paper_count()
            work = papers * len(store.issued(1))
        if is_open_to_class(schedule, now()):
            # It is not marked yet, so the students' saves do not matter.
            present, work = f"{_RELEASE}open with {papers} until {schedule.closes}", 0
        else:
            present = _RELEASE + contents_version(exam.folder)
        if stored.get(exam.number) != present:
            outdated.append(Outdated(exam, present, work))
    return outdated


def refresh(course: Course, outdated: Sequence[Outdated], progress: Progress = no_progress) -> None:
    """Summarise these exams again. One that changes meanwhile just stays outdated."""
    for exam, present, _ in outdated:
        with read_store(exam.folder) as store:
            summary = summarise(store, now(), progress, f"Marking {exam.label}")
        query = "INSERT OR REPLACE INTO term_summaries VALUES (?, ?, ?)"
        course.db.execute(query, (exam.number, present, msgspec.json.encode(summary)))


def stored_term(course: Course, exams: Sequence[CourseExam]) -> Term | None:
    """Return the term that the stored summaries make, or None unless every exam has one."""
    stored, moment, exams = _stored_versions(course), now(), term_exams(course, exams)
    if not exams or any(exam.number not in stored for exam in exams):
        return None
    secret = course.setting("secret")
    latest = _latest.get(secret)
    known = latest.summaries if latest else {}
    keys = [(exam.number, stored[exam.number]) for exam in exams]
    summaries = {key: known.get(key) or _stored_summary(course, key[0]) for key in keys}
    weighting = weighting_of(course, {exam.number: exam.name for exam in exams})
    still_open = [given_longer(summary.schedule, moment) for summary in summaries.values()]
    online = online_exams(course)
    source = (exams, keys, weighting, still_open, online, roster_version(course))
    if latest is None or latest.source != source:
        summarised = [
            SummarisedExam(
                exam.name,
                exam.title,
                exam.folder,
                summary,
                roster_ids(course, exam),
                exam.number in online,
            )
            for exam, summary in zip(exams, summaries.values(), strict=True)
        ]
        term = term_with_roster(summarised, weighting, moment, members_of(course))
        latest = _latest[secret] = _Latest(source, term, summaries)
    return latest.term


def _stored_versions(course: Course) -> dict[int, str]:
    rows = course.db.execute("SELECT exam, version FROM term_summaries")
    return {exam: stored for exam, stored in rows if stored.startswith(_RELEASE)}


def _stored_summary(course: Course, exam: int) -> ExamSummary:
    query = "SELECT record FROM term_summaries WHERE exam = ?"
    return _SUMMARY.decode(course.db.execute(query, (exam,)).fetchone()[0])
