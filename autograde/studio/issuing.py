"""The page that shows what a draft would issue, and starts issuing it."""

from functools import partial
from pathlib import Path

from flask import Blueprint, render_template, request

from autograde.course.draft_faults import worded_fault
from autograde.course.editing.readiness import readiness_of
from autograde.course.issuing import copy_draft, fingerprint
from autograde.course.jobs.records import Job, live_jobs
from autograde.course.roster import members_of, roster_version
from autograde.course.store import Course
from autograde.errors import CourseError
from autograde.issuing.papers import MAX_PAPERS
from autograde.markup.plain import to_plain
from autograde.studio.editor_addresses import editor_url
from autograde.studio.job_forms import one_of, page_settings, whole_number
from autograde.studio.jobs import Started, start_job, starting_job
from autograde.studio.service import current_course, draft_named
from autograde.studio.tasks.papers import Issue
from autograde.web.remedies import for_page

pages = Blueprint("issuing", __name__)

_STUDENTS_SHOWN = 5


def _under_way(course: Course, draft: str) -> Job | None:
    turn = Issue(draft).turn(None)
    return next((job for job in live_jobs(course) if job.turn == turn), None)


@pages.get("/drafts/<draft>/issue")
def overview(draft: str) -> str:
    """Show the questions and the roster as they are understood, with the form that issues them."""
    found = draft_named(draft)
    version = fingerprint(found)
    readiness = readiness_of(found, for_page)
    plan = readiness.plan
    with current_course() as course:
        roster = roster_version(course)
        students = [member for member in members_of(course) if not member.has_left]
        under_way = _under_way(course, draft)
    return render_template(
        "studio/issue.html",
        draft=found,
        plan=plan,
        readiness=readiness,
        link=partial(editor_url, "overview", draft),
        title=to_plain(plan.cover.shown(plan.title)) if plan else "",
        notices=[worded_fault(found, CourseError(each)) for each in plan.notices] if plan else [],
        student_count=len(students),
        students=students[:_STUDENTS_SHOWN],
        under_way=under_way,
        versions={"draft_version": version, "roster_version": roster},
        most_papers=MAX_PAPERS,
    )


@pages.post("/drafts/<draft>/issue")
@starting_job("studio.issuing.overview")
def issue(draft: str) -> Started:
    """Start issuing the draft, unless it or the roster has changed since they were shown."""
    found, papers = draft_named(draft), None
    with current_course() as course:
        if job := _under_way(course, draft):
            return Started(job.number, job.title)
        is_roster_as_shown = request.form.get("roster_version") == str(roster_version(course))
    if one_of("for", ["roster", "numbers"]) == "numbers":
        papers = whole_number("papers", "Numbered papers", 1, MAX_PAPERS)
        if papers is None:
            raise CourseError("Say how many numbered papers to make.")
    elif not is_roster_as_shown:
        raise CourseError("The roster has changed since you opened this page. Check it again.")
    spares = whole_number("spares", "Spare papers", 0, MAX_PAPERS) or 0
    task = Issue(draft, papers, spares, page_settings())
    readiness = readiness_of(found, for_page)
    if readiness.plan is None or readiness.faults:
        raise CourseError("Nothing was issued.")
    cover = readiness.plan.cover

    def copy(inputs: Path) -> None:
        with found.locked():
            copied = copy_draft(found, inputs)
        if fingerprint(copied) != request.form.get("draft_version"):
            raise CourseError("The draft has changed since you opened this page. Check it again.")

    return start_job(f"Issue “{to_plain(cover.shown(cover.title))}”", task, copy)
