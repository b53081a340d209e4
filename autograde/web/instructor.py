"""The instructor's views of the class and of one student, and all their other pages gathered.

Every change goes through the same functions as the command line.
"""

import re
from base64 import b64encode
from collections import Counter
from datetime import datetime
from hashlib import sha256
from typing import Any

from flask import abort, render_template, request, url_for
from werkzeug.wrappers import Response

from autograde.display.solution_text import out_of
from autograde.exam.records import now
from autograde.exam.schedule import Extension, SittingProgress, standing
from autograde.grading.marker import Marker
from autograde.tables.gradebooks import SYSTEMS
from autograde.web import scans, views
from autograde.web.corrections import override, review
from autograde.web.forms import ROWS, Outcome, acting, page_of, page_text
from autograde.web.schedules import fingerprint, set_schedule
from autograde.web.service import desk, service
from autograde.web.sign_in import login, logout, pages
from autograde.web.students import marks_of
from autograde.web.transfers import download, upload
from autograde.workflow.links import links
from autograde.workflow.report import report_page

__all__ = [
    "ROWS",
    "download",
    "login",
    "logout",
    "override",
    "overview",
    "pages",
    "paper",
    "report",
    "review",
    "revoke",
    "set_schedule",
    "upload",
]

_STATUSES = ("submitted", "started", "not started", "answers loaded", "awaiting marking")

pages.register_blueprint(scans.pages)


def _zone() -> str:
    return datetime.now().astimezone().strftime("%Z (UTC%z)")


def _status(done: SittingProgress, *, is_marked: bool, is_awaiting: bool) -> str:
    if is_awaiting:
        return "awaiting marking"
    if done.saved:
        return "submitted" if done.is_submitted else "started"
    return "answers loaded" if is_marked else "not started"


def _is_found(row: dict[str, Any], wanted: str) -> bool:
    """A status must be given whole. The words of an id or a name may come in any order."""
    if wanted.casefold() in _STATUSES:
        return bool(row["status"] == wanted.casefold())
    text = f"{row['student']} {row['name']} {row['status']}".casefold()
    return all(word in text for word in wanted.casefold().replace(",", " ").split())


@pages.get("")
def overview() -> str:
    wanted, moment = request.args.get("find", "").strip(), now()
    with desk().reading() as store:
        marker, schedule = Marker(store), store.sittings.schedule()
        marked, awaiting = dict.fromkeys(marker.marked_ids()), set(marker.awaiting_ids())
        people = {p.student: (p.name, store.sittings.progress(p.number)) for p in marker.papers}
        people |= {student: ("", SittingProgress()) for student in marked if student not in people}
        rows: list[dict[str, Any]] = []
        for student, (name, done) in people.items():
            status = _status(done, is_marked=student in marked, is_awaiting=student in awaiting)
            rows.append({"student": student, "name": name, "status": status, "done": done})
        numbers = {paper.student: paper.number for paper in marker.papers}
        shown = page_of([row for row in rows if _is_found(row, wanted)])
        for row in shown["rows"]:
            is_marked = row["student"] in marked
            number = numbers.get(row["student"])
            row["uncounted"] = len(store.sittings.uncounted(number)) if number else 0
            row["marks"] = (
                out_of(list(marker.mark(row["student"]).parts.values())) if is_marked else ""
            )
    return render_template(
        "overview.html",
        counts=Counter(row["status"] for row in rows),
        statuses=_STATUSES,
        is_any_in_review=bool(marker.findings),
        schedule=schedule,
        fingerprint=fingerprint(schedule, None),
        state=standing(schedule, "", SittingProgress(), moment).state,
        has_practice=service().allows_practice(),
        zone=_zone(),
        wanted=wanted,
        systems=SYSTEMS,
        **shown,
    )


@pages.get("/paper")
def paper() -> str:
    student = request.values.get("student", "")
    with desk().reading() as store:
        own = next((p for p in desk().papers(store) if p.student == student), None)
        if own is None and student not in Marker(store, only=student).marked_ids():
            abort(404, "There is no such student.")
        marks, questions = marks_of(store, student)
        done = store.sittings.progress(own.number) if own else None
        entries = store.sittings.uncounted(own.number) if own else []
        token = store.sittings.tokens().get(own.number) if own else None
        schedule = store.sittings.schedule()
    return render_template(
        "student.html",
        marks=marks,
        total=out_of(list(marks.parts.values())),
        results=[views.marked(question, parts, with_key=True) for question, parts in questions],
        done=done,
        entries=entries,
        link=token and url_for("students.page", token=token, _external=True),
        extension=schedule.extensions.get(student, Extension()),
        closes=schedule.closes_for(student),
        fingerprint=fingerprint(schedule, student),
        zone=_zone(),
    )


@pages.get("/report")
def report() -> Response:
    with desk().reading() as store:
        page = report_page(store, reword=page_text)
    style = re.findall(r"<style>(.*?)</style>", page, re.DOTALL)[0]
    digest = b64encode(sha256(style.encode()).digest()).decode()
    policy = (
        f"default-src 'none'; style-src 'sha256-{digest}'; base-uri 'none'; frame-ancestors 'none'"
    )
    return Response(page, mimetype="text/html", headers={"Content-Security-Policy": policy})


@pages.post("/revoke")
@acting("paper")
def revoke() -> Outcome:
    [link] = links(desk().folder, request.url_root, revoke=[request.form.get("student", "")])
    message = f"The old link no longer works. Send them this one: {link.url}"
    return Outcome(message, query={"student": link.student})
