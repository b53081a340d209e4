"""The Students pages: the roster, uploading one, and each student's details and link."""

from collections.abc import Callable
from functools import partial
from typing import Any

from flask import Blueprint, abort, g, redirect, render_template, request, url_for
from werkzeug.wrappers import Response

from autograde.course.ending_links import end_paper_links, replace_link
from autograde.course.offers import OFFER_NAMES, offers_of
from autograde.course.roster import (
    MAX_STUDENTS,
    Member,
    member_numbered,
    members_of,
    store_member,
    with_email,
)
from autograde.course.roster_changes import add_by_hand, apply_changes, compare
from autograde.course.roster_checks import checked
from autograde.course.roster_choices import settled
from autograde.course.roster_files import keep_file
from autograde.course.seats import (
    bring_all_in_step,
    is_plainly_theirs,
    paper_of,
    seating_of,
)
from autograde.course.seats_in_doubt import strangers_of
from autograde.course.store import Course
from autograde.errors import CourseError
from autograde.exam.schedule import read_extra
from autograde.online.attempts import standing_at
from autograde.studio import online_card, roster_papers
from autograde.studio.roster_preview import (
    preview_page,
    read_waiting,
    reading_options,
    row_choices,
    waiting_file,
)
from autograde.studio.service import current_course, studio
from autograde.studio.student_links import address_of, address_warnings, link_of, links_table
from autograde.studio.uploads import takes_files
from autograde.tables.model import MAX_FILE_BYTES
from autograde.tables.table_files import unguarded
from autograde.web.changes import record
from autograde.web.forms import (
    Outcome,
    acting,
    ask_first,
    keeping_input,
    page_of,
)
from autograde.web.service import arrival
from autograde.words import counted, listed

_ROSTER, _STUDENT = "studio.roster.overview", "studio.roster.student"
_ONE = f"/students/<int(max={MAX_STUDENTS}):number>"
# For each list of an upload that is acted on only if it is ticked, what is then done.
_CHOICES = {
    "renamed": "renamed",
    "returning": "brought back",
    "missing": "marked as left",
}

pages = Blueprint("roster", __name__)
pages.register_blueprint(online_card.pages)
pages.register_blueprint(roster_papers.pages)


def _typed(name: str) -> str:
    return unguarded(request.form.get(name))


@pages.get("/students")
def overview() -> str:
    """List the students, or show what a `file` that was uploaded would change."""
    if "file" in request.args:
        try:
            return preview_page(waiting_file())
        except CourseError as error:
            g.refusal = error.message
    wanted = request.args.get("find", "").strip()
    with current_course() as course:
        notices = bring_all_in_step(course)
        members, address = members_of(course), address_of(course)
        exams = studio().course.shelf().exams
        strangers = [
            (exam, strangers_of(course, exam))
            for exam in exams
            if seating_of(course, exam).strangers
        ]
    words = wanted.casefold().split()
    found = [member for member in members if _matches(member, words)] if words else members
    return render_template(
        "studio/roster.html",
        current=sum(not member.has_left for member in members),
        total=len(members),
        found=len(found),
        rows=page_of(found),
        wanted=wanted,
        strangers=[(exam, len(new)) for exam, (new, _) in strangers if new],
        in_doubt=[(exam, doubt) for exam, (_, doubts) in strangers for doubt in doubts],
        notices=notices,
        address_warnings=address_warnings(address),
        most_megabytes=MAX_FILE_BYTES // 1_000_000,
    )


def _matches(member: Member, words: list[str]) -> bool:
    tags = ["left" if member.has_left else "", "extra time" if member.extra else ""]
    text = " ".join([member.id, member.name, *member.identifiers.values(), *tags]).casefold()
    return all(word in text for word in words)


@pages.post("/students/upload")
@takes_files(MAX_FILE_BYTES)
@keeping_input(_ROSTER)
def upload() -> Response:
    """Keep a roster for its preview. Nothing on the course's roster changes."""
    file = request.files.get("roster")
    if not (file and (data := file.read())):
        raise CourseError("choose a file that is not empty.")
    query: dict[str, Any] = {"file": keep_file(studio().folder, data), **reading_options()}
    return redirect(url_for(_ROSTER, **query), 303)


@pages.post("/students/confirm")
@acting(_ROSTER)
def confirm() -> Outcome:
    """Make the changes that a preview showed, with those that were chosen on it."""
    path, chosen = waiting_file(), [name for name in _CHOICES if name in request.form]
    students = checked(read_waiting(path)).students
    with current_course() as course:
        with course.transaction():
            changes = compare(course, students)
            if str(changes.version) != request.form.get("version"):
                raise CourseError(
                    "the roster has changed since you were shown this, so nothing was stored. "
                    "Check the lists below, then confirm again."
                )
            changes = settled(changes, row_choices(changes))
            apply_changes(course, changes, chosen)
        path.unlink(missing_ok=True)
        leavers = changes.missing if "missing" in chosen else []
        notices = end_paper_links(course, leavers) + bring_all_in_step(course)
    done = [f"{counted(len(changes.new), 'student')} added", f"{len(changes.changed):,} changed"]
    if changes.merged:
        done.append(f"{len(changes.merged):,} merged")
    if changes.doubtful:
        done.append(f"{counted(len(changes.doubtful), 'doubtful row')} left out")
    done += [f"{len(getattr(changes, name)):,} {_CHOICES[name]}" for name in chosen]
    return Outcome(f"The roster is stored: {listed(done)}.", notices)


@pages.post("/students/add")
@acting(_ROSTER)
def add() -> Outcome:
    """Add one student."""
    student_id, ask = _typed("id"), partial(ask_first, button="Add them as someone else")
    with current_course() as course:
        add_by_hand(course, student_id, _typed("name"), _typed("email"), ask)
        return Outcome(f"Added {student_id} to the roster.", bring_all_in_step(course))


@pages.post("/students/links")
@keeping_input(_ROSTER)
def links() -> Response:
    """Send every current student's link, once any warning about the address has been read."""
    with current_course() as course:
        if warnings := address_warnings(address_of(course)):
            ask_first(warnings, "Download the links anyway")
        record("Downloaded the students' links.")
        headers = {"Content-Disposition": "attachment; filename=student-links.csv"}
        return Response(links_table(course), mimetype="text/csv", headers=headers)


def _member(course: Course, number: int) -> Member:
    return member_numbered(course, number) or abort(404, "The roster has no such student.")


@pages.get(_ONE)
def student(number: int) -> str:
    """Show a student's details, link, extra time and exams."""
    papers = []
    with current_course() as course:
        member, address, offers = _member(course, number), address_of(course), offers_of(course)
        notices = bring_all_in_step(course)
        for exam in studio().course.shelf().exams:
            with studio().course.served(exam).reading() as store:
                paper = paper_of(course, member, exam, store)
                place = paper and standing_at(store, paper, arrival())
                plan = store.sittings.schedule()
            extra = plan.extra_for(paper.student) if paper else ""
            is_void = plan.lacks_length(extra)
            papers.append((exam, offers[exam.number], paper, place, extra, is_void))
    return render_template(
        "studio/roster_student.html",
        member=member,
        link=link_of(address, member),
        address_warnings=address_warnings(address),
        notices=notices,
        papers=papers,
        offer_names=OFFER_NAMES,
        is_plainly_theirs=is_plainly_theirs,
    )


def _change(number: int, change: Callable[[Member], Member], done: str) -> Outcome:
    """Store a change to a student, and pass it on to the exams. `done` follows their id."""
    with current_course() as course:
        with course.transaction():
            before = _member(course, number)
            member = change(before)
            store_member(course, member)
        leavers = [member] if member.has_left and not before.has_left else []
        notices = end_paper_links(course, leavers) + bring_all_in_step(course)
    return Outcome(f"Student {member.id} {done}.", notices)


@pages.post(f"{_ONE}/details")
@acting(_STUDENT)
def edit(number: int) -> Outcome:
    """Change a student's name and email."""
    name, email = _typed("name"), _typed("email")

    def edited(member: Member) -> Member:
        if email != member.email:
            member = member._replace(email=email, identifiers=with_email(member.identifiers, email))
        return member._replace(name=name)

    return _change(number, edited, "has their name and email saved")


@pages.post(f"{_ONE}/extra")
@acting(_STUDENT)
def set_extra(number: int) -> Outcome:
    """Set a student's extra time for the whole course."""
    extra = read_extra(request.form.get("extra", ""))
    done = f"has {extra or 'no'} extra time in this course"
    return _change(number, lambda member: member._replace(extra=extra), done)


@pages.post(f"{_ONE}/left")
@acting(_STUDENT)
def set_left(number: int) -> Outcome:
    """Mark a student as left, or bring them back."""
    has_left = request.form.get("has_left") == "yes"
    done = "is marked as left" if has_left else "is back on the roster"
    return _change(number, lambda member: member._replace(has_left=has_left), done)


@pages.post(f"{_ONE}/link")
@acting(_STUDENT)
def new_link(number: int) -> Outcome:
    """Replace a student's link."""
    with current_course() as course:
        member = _member(course, number)
        doubt = (
            "Their link stops working, and so does any paper that they have open from it. Their "
            "saved answers stay. You will need to send them the new link."
        )
        ask_first([doubt], "Replace it now")
        return Outcome(f"Student {member.id} has a new link.", replace_link(course, member))
