"""Reading a class list that was uploaded, and laying out what was understood."""

from pathlib import Path
from typing import NamedTuple

from flask import render_template, request

from autograde.course.roster import email_column, email_of
from autograde.course.roster_changes import Changes, Update, compare, shared_emails
from autograde.course.roster_files import kept_file
from autograde.errors import TableError
from autograde.studio.service import current_course, studio
from autograde.tables.roster import Roster, Student, read_roster
from autograde.web.forms import ROWS, ListPage, page_of
from autograde.web.remedies import for_page
from autograde.words import listed

_MOST_NAMED = 5


class Line(NamedTuple):
    """A student in one of the preview's lists."""

    id: str
    name: str
    email: str
    remark: str = ""


def waiting_file() -> Path:
    """Return the uploaded file that the request's address names."""
    return kept_file(studio().folder, request.args.get("file", ""))


def reading_options() -> dict[str, str]:
    """Return the options for reading a roster that the request gives."""
    given = {name: request.values.get(name, "").strip() for name in ("id_column", "encoding")}
    return {name: text for name, text in given.items() if text}


def read_waiting(path: Path) -> Roster:
    """Read an uploaded roster with the request's options."""
    try:
        return read_roster(path, **reading_options())
    except TableError as error:
        raise TableError(_without_path(error.message, path)) from None


def preview_page(path: Path) -> str:
    """Show what an uploaded roster would change, or why it cannot be read."""
    shown = {"key": path.name, "options": reading_options()}
    try:
        roster = read_waiting(path)
    except TableError as error:
        return render_template("studio/roster_preview.html", roster=None, fault=str(error), **shown)
    with current_course() as course:
        changes = compare(course, roster.students)
    lists = _lists(roster, changes)
    email_columns = dict.fromkeys(email_column(student.identifiers) for student in roster.students)
    return render_template(
        "studio/roster_preview.html",
        roster=roster,
        version=changes.version,
        email_columns=[title for title in email_columns if title],
        id_choices=[(title, title) for title in roster.header if title],
        notices=_notices(roster, path),
        counts={name: len(lines) for name, lines in lists.items()},
        lists={name: _page(name, lines) for name, lines in lists.items()},
        **shown,
    )


def _without_path(message: str, path: Path) -> str:
    return for_page(message).removeprefix(f"{path}: ").replace(str(path), "the file")


def _notices(roster: Roster, path: Path) -> list[str]:
    """List what the reader noticed, apart from the rows that it left out."""
    of_rows = {row.notice for row in roster.left_out}
    notices = [_without_path(notice, path) for notice in roster.notices if notice not in of_rows]
    if shared := shared_emails(roster.students):
        emails = listed(shared, most=_MOST_NAMED)
        notices.append(
            f"Several students share an email, which would get all their links: {emails}."
        )
    return notices


def _page(name: str, lines: list[Line]) -> ListPage[Line]:
    """Return the first page of a list, unless it is the one that the request turns."""
    page = page_of(lines)
    return page if request.args.get("list") == name else ListPage(lines[:ROWS], 1, page.last)


def _lists(roster: Roster, changes: Changes) -> dict[str, list[Line]]:
    unread = [Line("", row.who, "", f"Line {row.line}: {row.why}.") for row in roster.left_out]
    why_repeat = "Another row has this name, and an id that differs only in how it is written."
    return {
        "left_out": unread + [_line(student, why_repeat) for student in changes.repeats],
        "doubtful": [_line(student, f"This row {why}.") for student, why in changes.doubtful],
        "renamed": [_updated(update) for update in changes.renamed],
        "returning": [Line(member.id, member.name, member.email) for member in changes.returning],
        "missing": [Line(member.id, member.name, member.email) for member in changes.missing],
        "new": [_line(student) for student in changes.new],
        "changed": [_updated(update) for update in changes.changed],
        "same": [_updated(update) for update in changes.same],
    }


def _line(student: Student, remark: str = "") -> Line:
    return Line(student.id, student.name, email_of(student), remark)


def _updated(update: Update) -> Line:
    before, after, row_id = update
    remarks = []
    if row_id != before.id:
        remarks.append(f"Listed as {row_id}, and keeps their id.")
    if after.name != before.name:
        remarks.append(f"The name was {before.name or 'empty'}.")
    if after.email != before.email:
        remarks.append(f"The email was {before.email or 'empty'}.")
    for title, text in after.identifiers.items():
        if text not in (before.identifiers.get(title), after.id, after.email):
            remarks.append(f"“{title}” becomes {text}.")
    return Line(after.id, after.name, after.email, " ".join(remarks))
