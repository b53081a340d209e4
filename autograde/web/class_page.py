"""The class page, and the piece of it that an open page asks for to keep up with the class."""

import math
from collections import Counter
from collections.abc import Container
from datetime import datetime
from typing import Any, NamedTuple

from flask import render_template, request

from autograde.exam.records import now
from autograde.exam.schedule import SittingProgress, standing
from autograde.exam.store import Store
from autograde.grading.marker import Marker
from autograde.online.class_list import AWAITING, STATUSES, ListedStudent, class_list, read_search
from autograde.online.schedule_edits import schedule_fingerprint
from autograde.tables.gradebooks import SYSTEMS
from autograde.web.forms import page_of, server_zone
from autograde.web.service import current_exam, service
from autograde.web.staff_pages import pages
from autograde.web.totals import Total, total_of

# An open page asks for the marks of the rows that have changed, and gets this many at a time.
MOST_MARKED_LIVE = 10
_MINUTES_IN_A_DAY = 24 * 60


class _Marks(NamedTuple):
    """A student's total, if they have marks, and whether marking them left something to review."""

    total: Total | None
    is_in_review: bool


class _ClassRow(NamedTuple):
    """A student in the class's table. `version` changes whenever their marks may have.

    `marks` is None if those were not asked for.
    """

    listed: ListedStudent
    time_left: str
    uncounted: int
    version: str
    marks: _Marks | None


def _time_left(deadline: str, moment: str) -> str:
    """Return such as `1 h 5 min left`, or nothing if the deadline is over a day away."""
    if not deadline:
        return ""
    span = datetime.fromisoformat(deadline) - datetime.fromisoformat(moment)
    minutes = math.ceil(span.total_seconds() / 60)
    if minutes > _MINUTES_IN_A_DAY:
        return ""
    return f"{minutes // 60} h {minutes % 60} min left" if minutes >= 60 else f"{minutes} min left"


def _marks(store: Store, listed: ListedStudent) -> _Marks:
    if listed.status != "not started":
        marker = Marker(store, only=listed.student, papers=current_exam().papers(store))
        if listed.student in marker.marked_ids():
            return _Marks(total_of(marker.mark(listed.student)), bool(marker.findings))
    return _Marks(None, is_in_review=False)


def _class_row(
    store: Store, listed: ListedStudent, moment: str, extent: int, *, is_marked: bool
) -> _ClassRow:
    return _ClassRow(
        listed,
        time_left=_time_left(listed.deadline, moment),
        uncounted=len(store.uncounted.of(listed.paper)) if listed.paper else 0,
        version=f"{extent} {store.attendance.last_save(listed.paper or 0)}",
        marks=_marks(store, listed) if is_marked else None,
    )


def _class_shown(
    store: Store, *, awaiting: Container[str] = (), only_marking: Container[str] | None = None
) -> dict[str, Any]:
    """Return the figures, and the page of the list that the request asks for.

    Only the students on that page are marked, or those of them who are in `only_marking`.
    """
    wanted, status = request.args.get("find", "").strip(), request.args.get("status", "")
    search, moment, schedule = read_search(f"{status} {wanted}"), now(), store.sittings.schedule()
    everyone = class_list(store, current_exam().papers(store), moment)
    found = search.among(everyone, awaiting)
    shown, extent = page_of(found), sum(store.attendance.extent_of_marks())
    rows = []
    for listed in shown.entries:
        is_marked = only_marking is None or listed.student in only_marking
        rows.append(_class_row(store, listed, moment, extent, is_marked=is_marked))
    return {
        "statuses": STATUSES,
        "counts": Counter(listed.status for listed in everyone),
        "schedule": schedule,
        # The state for a student who has no extension and has not begun.
        "state": standing(schedule, "", SittingProgress(), moment).state,
        "wanted": wanted,
        "status": status,
        # To know who awaits marking takes the class's answers, so that list stays as it was loaded.
        "is_list_live": AWAITING not in search.statuses,
        "found": len(found),
        "rows": rows,
        "page": shown.number,
        "last": shown.last,
    }


@pages.get("")
def overview() -> str:
    """Show the class, with the forms for the schedule, uploads and downloads."""
    exam = current_exam()
    can_await = exam.is_scannable or exam.has_written_parts()
    with exam.reading() as store:
        # Unless people mark or type something, the saved answers need not be read.
        marker = Marker(store, papers=exam.papers(store), last_save=None if can_await else 0)
        awaiting = set(marker.awaiting_ids())
        shown = _class_shown(store, awaiting=awaiting)
    return render_template(
        "overview.html",
        awaiting=len(awaiting),
        is_any_in_review=bool(marker.findings)
        or any(row.marks.is_in_review for row in shown["rows"]),
        fingerprint=schedule_fingerprint(shown["schedule"], None),
        has_practice=service().allows_practice(),
        zone=server_zone(),
        systems=SYSTEMS,
        most_marked=MOST_MARKED_LIVE,
        **shown,
    )


@pages.get("/live")
def live() -> str:
    """Return the figures and the list as they now are, with the marks of those named as `mark`."""
    with current_exam().reading() as store:
        shown = _class_shown(store, only_marking=request.args.getlist("mark")[:MOST_MARKED_LIVE])
    return render_template("class_live.html", **shown)
