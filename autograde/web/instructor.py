"""The instructor's pages for the class, for one student, and for the report."""

import re
from base64 import b64encode
from collections import Counter
from datetime import datetime
from hashlib import sha256
from typing import NamedTuple

from flask import abort, render_template, request, url_for
from werkzeug.wrappers import Response

from autograde.exam.records import now
from autograde.exam.schedule import Extension, SittingProgress, standing
from autograde.exam.store import Store
from autograde.grading.marker import Marker
from autograde.online.class_list import STATUSES, ListedStudent, class_list
from autograde.online.schedule_edits import schedule_fingerprint
from autograde.tables.gradebooks import SYSTEMS
from autograde.web import views
from autograde.web.forms import Outcome, acting, page_of, page_text
from autograde.web.rich_text import picture_reply
from autograde.web.service import current_exam, service
from autograde.web.staff_pages import pages
from autograde.web.students import marks_of
from autograde.web.totals import total_of
from autograde.workflow.links import links
from autograde.workflow.report import report_page


class _ClassRow(NamedTuple):
    """A student in the class's table, with their total and their number of uncounted answers."""

    listed: ListedStudent
    marks: str
    uncounted: int


def _zone() -> str:
    return datetime.now().astimezone().strftime("%Z (UTC%z)")


def _class_row(store: Store, marker: Marker, listed: ListedStudent) -> _ClassRow:
    marks = total_of(marker.mark(listed.student)).text if listed.is_marked else ""
    uncounted = store.sittings.uncounted(listed.paper) if listed.paper else []
    return _ClassRow(listed, marks, len(uncounted))


@pages.get("")
def overview() -> str:
    """Show the class, with the forms for the schedule, uploads and downloads."""
    wanted, moment = request.args.get("find", "").strip(), now()
    with current_exam().reading() as store:
        marker, schedule = Marker(store), store.sittings.schedule()
        everyone = class_list(store, marker)
        shown = page_of([listed for listed in everyone if listed.matches(wanted)])
        # Only the students on this page of the list are marked.
        rows = [_class_row(store, marker, listed) for listed in shown.entries]
    return render_template(
        "overview.html",
        counts=Counter(listed.status for listed in everyone),
        awaiting=sum(listed.is_awaiting for listed in everyone),
        statuses=STATUSES,
        is_any_in_review=bool(marker.findings),
        schedule=schedule,
        fingerprint=schedule_fingerprint(schedule, None),
        # The state for a student who has no extension and has not begun.
        state=standing(schedule, "", SittingProgress(), moment).state,
        has_practice=service().allows_practice(),
        zone=_zone(),
        wanted=wanted,
        systems=SYSTEMS,
        rows=rows,
        page=shown.number,
        last=shown.last,
    )


@pages.get("/paper")
def paper() -> str:
    """Show one student's marked paper, with the forms that concern them alone."""
    student = request.values.get("student", "")
    with current_exam().reading() as store:
        own = next((each for each in current_exam().papers(store) if each.student == student), None)
        if own is None and student not in Marker(store, only=student).marked_ids():
            abort(404, "There is no such student.")
        marks, questions = marks_of(store, student)
        done = store.sittings.progress(own.number) if own else None
        entries = store.sittings.uncounted(own.number) if own else []
        token = store.sittings.token_of(own.number) if own else None
        schedule = store.sittings.schedule()
    return render_template(
        "student.html",
        marks=marks,
        total=total_of(marks),
        results=[views.marked(question, parts, with_key=True) for question, parts in questions],
        done=done,
        entries=entries,
        link=url_for("students.page", token=token, _external=True) if token else None,
        extension=schedule.extensions.get(student, Extension()),
        closes=schedule.closes_for(student),
        fingerprint=schedule_fingerprint(schedule, student),
        zone=_zone(),
    )


@pages.get("/picture")
def exam_picture() -> Response:
    """Return the exam's picture of this `name`."""
    with current_exam().reading() as store:
        return picture_reply(store.pictures.get(request.args.get("name", "")))


@pages.get("/report")
def report() -> Response:
    """Show the class's report, under a policy that allows only its own style and pictures."""
    with current_exam().reading() as store:
        page = report_page(store, reword=page_text)
    style = re.findall(r"<style>(.*?)</style>", page, re.DOTALL)[0]
    digest = b64encode(sha256(style.encode()).digest()).decode()
    policy = (
        f"default-src 'none'; style-src 'sha256-{digest}'; img-src data:; "
        "base-uri 'none'; frame-ancestors 'none'"
    )
    return Response(page, mimetype="text/html", headers={"Content-Security-Policy": policy})


@pages.post("/revoke")
@acting("paper")
def revoke() -> Outcome:
    """Replace one student's link."""
    [link] = links(
        current_exam().folder, request.url_root, revoke=[request.form.get("student", "")]
    )
    message = f"The old link no longer works. Send them this one: {link.url}"
    return Outcome(message, query={"student": link.student})
