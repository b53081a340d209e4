"""Reading a class list that was uploaded, and laying out what was understood."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from flask import render_template, request

from autograde.course.roster import Member, email_column, email_of
from autograde.course.roster_changes import Changes, Update, compare, shared_emails
from autograde.course.roster_checks import checked, shared_ids
from autograde.course.roster_choices import Choice, plain_matches
from autograde.course.roster_files import kept_file
from autograde.errors import TableError
from autograde.studio.service import current_course, studio
from autograde.tables.roster import Roster, Student, read_roster
from autograde.web.forms import ROWS, ListPage
from autograde.web.remedies import for_page
from autograde.words import listed

_MOST_NAMED = 5
# Choices are sent for one page of doubtful rows, so that page is long.
_DOUBTS_A_PAGE = 500


class Line(NamedTuple):
    """A student in one of the preview's lists."""

    id: str
    name: str
    email: str
    remark: str = ""
    candidates: Sequence[Member] = ()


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


def row_choices(changes: Changes) -> dict[str, Choice]:
    """Return what the form chooses for each doubtful row: by itself, or else for all of them."""
    for_all = request.form.get("doubtful")
    choices = plain_matches(changes) if for_all == "same" else {}
    for row, _, candidates in changes.doubtful:
        chosen = request.form.get(f"row:{row.id}") or ("new" if for_all == "new" else "")
        offered: dict[str, Choice] = {"new": "new", "out": "out"}
        offered |= {str(member.number): member.number for member in candidates}
        if chosen:
            # No student has the number 0, so what was not offered is refused.
            choices[row.id] = offered.get(chosen, 0)
    return choices


def preview_page(path: Path) -> str:
    """Show what an uploaded roster would change, or why it cannot be read."""
    shown = {"key": path.name, "options": reading_options()}
    try:
        as_read = read_waiting(path)
    except TableError as error:
        return render_template("studio/roster_preview.html", roster=None, fault=str(error), **shown)
    roster = checked(as_read)
    with current_course() as course:
        changes = compare(course, roster.students)
    lists = _lists(roster, changes) | {"shared": _shared(as_read)}
    email_columns = dict.fromkeys(email_column(student.identifiers) for student in roster.students)
    return render_template(
        "studio/roster_preview.html",
        roster=roster,
        version=changes.version,
        plain_matches=len(plain_matches(changes)),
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
    """List what the reader noticed, apart from the rows that it left out and the id column."""
    of_rows = {row.notice for row in roster.left_out}
    said_elsewhere = of_rows | {roster.notice_of_choice}
    notices = [_without_path(text, path) for text in roster.notices if text not in said_elsewhere]
    if shared := shared_emails(roster.students):
        emails = listed(shared, most=_MOST_NAMED)
        notices.append(
            f"Several students share an email, which would get all their links: {emails}."
        )
    return notices


def _page(name: str, lines: list[Line]) -> ListPage[Line]:
    """Return the first page of a list, unless it is the one that the request turns."""
    size = _DOUBTS_A_PAGE if name == "doubtful" else ROWS
    last = max(1, math.ceil(len(lines) / size))
    wanted = request.args.get("page", 1, int) if request.args.get("list") == name else 1
    number = min(max(wanted, 1), last)
    return ListPage(lines[(number - 1) * size : number * size], number, last)


def _shared(roster: Roster) -> list[Line]:
    lines = []
    for column, text, students in shared_ids(roster):
        places = listed([str(roster.lines[student.id]) for student in students], most=_MOST_NAMED)
        lines += [
            _line(student, f"“{column}” is {text} on lines {places}.") for student in students
        ]
    return lines


def _lists(roster: Roster, changes: Changes) -> dict[str, list[Line]]:
    unread = [Line("", row.who, "", f"Line {row.line}: {row.why}.") for row in roster.left_out]
    why_repeat = "Another row has this name, and an id that differs only in how it is written."
    return {
        "left_out": unread + [_line(student, why_repeat) for student in changes.repeats],
        "doubtful": [
            Line(row.id, row.name, email_of(row), f"This row {why}.", candidates)
            for row, why, candidates in changes.doubtful
        ],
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
