"""The instructor's pages. Every change goes through the same functions as the command line."""

import csv
import hmac
import re
import secrets
from base64 import b64encode
from collections import Counter
from datetime import datetime
from hashlib import sha256
from io import StringIO
from typing import Any

from flask import Blueprint, abort, flash, redirect, render_template, request, session, url_for
from msgspec.structs import replace
from werkzeug.wrappers import Response

from autograde.errors import AutogradeError, ExamError, TableError
from autograde.exam.records import now
from autograde.exam.schedule import Extension, Progress, Schedule, standing
from autograde.formats.solutions import out_of
from autograde.grading.marker import Marker
from autograde.tables.gradebooks import SYSTEMS
from autograde.tables.writing import guarded
from autograde.web import scans, views
from autograde.web.service import FAILURES_PER_ADDRESS, MAX_UPLOAD, desk, limit, service
from autograde.web.students import marks_of
from autograde.words import counted
from autograde.workflow import scheduling
from autograde.workflow.correcting import Corrections
from autograde.workflow.marking import grade
from autograde.workflow.reporting import report_page
from autograde.workflow.uploading import write_gradebook

ROWS = 100
_NOTICES_SHOWN = 5

pages = Blueprint("instructor", __name__, url_prefix="/instructor")
pages.register_blueprint(scans.pages)


def _same(given: str, wanted: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), wanted.encode())


@pages.before_request
def _guard() -> Response | None:
    desk()
    is_post, is_login = request.method == "POST", request.endpoint == "instructor.login"
    if is_post and request.headers.get("Sec-Fetch-Site", "same-origin") != "same-origin":
        abort(403, "This request came from another site.")
    if is_login:
        return None
    if "csrf" not in session:
        return abort(403, "Sign in first.") if is_post else redirect(url_for("instructor.login"))
    if request.endpoint == "instructor.upload":
        request.max_content_length = MAX_UPLOAD
    if is_post and not _same(request.form.get("csrf", ""), session["csrf"]):
        abort(403, "This form is out of date. Go back, reload the page, and try again.")
    return None


@pages.errorhandler(AutogradeError)
def _refused(error: AutogradeError) -> Response:
    text = str(error).replace(f"{desk().folder}/", "")
    flash(text[:1].upper() + text[1:600], "error")
    return _back()


def _back() -> Response:
    """To the page that the form was on. Only these are possible, so it cannot lead away."""
    if request.blueprint == "instructor.scans":
        return redirect(request.path, 303)
    if request.form.get("back") == "review":
        return redirect(url_for("instructor.review"), 303)
    if request.form.get("back") == "paper":
        return redirect(url_for("instructor.paper", student=request.form.get("student", "")), 303)
    return redirect(url_for("instructor.overview"), 303)


@pages.route("/login", methods=["GET", "POST"])
def login() -> Response | tuple[str, int]:
    if request.method == "GET":
        return render_template("login.html", is_wrong=False), 200
    if not _same(request.form.get("secret", "").strip(), service().secret):
        limit(FAILURES_PER_ADDRESS)
        return render_template("login.html", is_wrong=True), 403
    session.clear()
    session["csrf"] = secrets.token_urlsafe(24)
    return redirect(url_for("instructor.overview"), 303)


@pages.post("/logout")
def logout() -> Response:
    session.clear()
    return redirect(url_for("instructor.login"), 303)


def _page_of(rows: list[Any]) -> dict[str, Any]:
    last = max(1, -(-len(rows) // ROWS))
    number = min(max(request.args.get("page", 1, int), 1), last)
    return {"rows": rows[(number - 1) * ROWS : number * ROWS], "page": number, "last": last}


def _fingerprint(schedule: Schedule, student: str | None) -> str:
    """Of what a schedule form shows, so that an old form cannot undo a newer setting."""
    shown = (
        replace(schedule, extensions={}) if student is None else schedule.extensions.get(student)
    )
    return sha256(repr(shown).encode()).hexdigest()[:16]


@pages.get("")
def overview() -> str:
    wanted, moment = request.args.get("find", "").strip(), now()
    with desk().reading() as store:
        marker, schedule = Marker(store), store.sittings.schedule()
        marked, rows = dict.fromkeys(marker.marked_ids()), []
        people = {p.student: (p.name, store.sittings.progress(p.number)) for p in marker.papers}
        people |= {student: ("", Progress()) for student in marked if student not in people}
        for student, (name, done) in people.items():
            status = (
                "submitted" if done.is_submitted else "started" if done.saved else "not started"
            )
            status = "answers loaded" if student in marked and not done.saved else status
            rows.append({"student": student, "name": name, "status": status, "done": done})
        counts = Counter(row["status"] for row in rows)
        found = [
            r
            for r in rows
            if wanted.casefold() in f"{r['student']} {r['name']} {r['status']}".casefold()
        ]
        shown = _page_of(found)
        for row in shown["rows"]:
            is_marked = row["student"] in marked
            row["marks"] = (
                out_of(list(marker.mark(row["student"]).parts.values())) if is_marked else ""
            )
    return render_template(
        "overview.html",
        counts=counts,
        schedule=schedule,
        fingerprint=_fingerprint(schedule, None),
        state=standing(schedule, "", Progress(), moment).state,
        has_practice=service().allows_practice(),
        zone=datetime.now().astimezone().strftime("%Z (UTC%z)"),
        wanted=wanted,
        systems=SYSTEMS,
        **shown,
    )


@pages.get("/paper")
def paper() -> str:
    student = request.args.get("student", "")
    with desk().reading() as store:
        own = next((p for p in desk().papers(store) if p.student == student), None)
        if own is None and student not in Marker(store, only=student).marked_ids():
            abort(404, "There is no such student.")
        marks, questions = marks_of(store, student)
        done = store.sittings.progress(own.number) if own else None
        schedule = store.sittings.schedule()
    return render_template(
        "student.html",
        marks=marks,
        total=out_of(list(marks.parts.values())),
        results=[views.marked(question, parts, with_key=True) for question, parts in questions],
        done=done,
        extension=schedule.extensions.get(student, Extension()),
        fingerprint=_fingerprint(schedule, student),
        zone=datetime.now().astimezone().strftime("%Z (UTC%z)"),
    )


@pages.get("/review")
def review() -> str:
    with desk().reading() as store:
        marker = Marker(store)
        markable = {
            (marks.student, c)
            for marks in marker.students()
            for c, part in marks.parts.items()
            if part.cause or part.overridden
        }
    return render_template("review.html", markable=markable, **_page_of(marker.findings))


@pages.get("/report")
def report() -> Response:
    with desk().reading() as store:
        page = report_page(store)
    style = re.findall(r"<style>(.*?)</style>", page, re.DOTALL)[0]
    digest = b64encode(sha256(style.encode()).digest()).decode()
    policy = (
        f"default-src 'none'; style-src 'sha256-{digest}'; base-uri 'none'; frame-ancestors 'none'"
    )
    return Response(page, mimetype="text/html", headers={"Content-Security-Policy": policy})


@pages.post("/override")
def override() -> Response:
    student, column, points, reason = (
        request.form.get(k, "") for k in ("student", "column", "points", "reason")
    )
    if not reason.strip():
        raise ExamError("an override needs a reason.")
    done = Corrections(desk().folder).override(student, column, points, reason=reason)
    flash(f"{done.change}. It is correction {done.number}.")
    return _back()


@pages.post("/schedule")
def set_schedule() -> Response:
    form = request.form
    if not re.fullmatch(r"[0-9]{0,3}", attempts := form.get("attempts", "")):
        raise ExamError("attempts must be a whole number.")
    with desk().reading() as store:
        current = _fingerprint(store.sittings.schedule(), form.get("student"))
    if form.get("fingerprint", current) != current:
        raise ExamError("the schedule was changed elsewhere, so nothing was saved. Try again.")
    if "student" in form:
        scheduling.schedule(
            desk().folder,
            student=form["student"],
            closes=form.get("closes"),
            attempts=int(attempts or 0),
        )
    else:
        feedback = form.get("feedback")
        scheduling.schedule(
            desk().folder,
            opens=form.get("opens"),
            closes=form.get("closes"),
            attempts=int(attempts or 1),
            feedback=form.get("released", "") if feedback == "time" else feedback,
            practice=form.get("practice"),
        )
    flash("The schedule is saved.")
    return _back()


@pages.post("/revoke")
def revoke() -> str:
    [link] = scheduling.links(
        desk().folder, request.url_root, revoke=[request.form.get("student", "")]
    )
    return render_template("link.html", link=link)


@pages.post("/upload")
def upload() -> Response:
    """The file is kept, under its digest, so that two files of one name are never taken for one."""
    if not (file := request.files.get("table")) or not (data := file.read()):
        raise ExamError("choose a file that is not empty.")
    name = re.sub(r'[\x00-\x1f/\\:*?"<>|]', "_", file.filename or "")[-60:].strip(". ") or "answers"
    path = desk().folder / "uploads" / sha256(data).hexdigest()[:12] / name
    is_new = not path.exists()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    try:
        graded = grade(desk().folder, [path])
    except TableError as error:
        if is_new:
            path.unlink()
        text = str(error).replace(f"{path.parent}/", "")
        advice = " That is an option of `autograde grade`." * (" --" in text)
        raise TableError(f"nothing was stored: {text}{advice}") from None
    flash(
        f"{name} is stored. {counted(len(graded.scores), 'student has', 'students have')} marks, "
        f"with {len(graded.findings):,} for review."
    )
    for notice in graded.notices[:_NOTICES_SHOWN]:
        flash(notice.replace(f"{path.parent}/", "")[:300])
    return _back()


def _download(name: str, data: bytes | str) -> Response:
    return Response(
        data, mimetype="text/csv", headers={"Content-Disposition": f"attachment; filename={name}"}
    )


@pages.post("/download")
def download() -> Response:
    folder, wanted = desk().folder, request.form.get("what", "")
    if wanted == "links":
        text = StringIO()
        rows = [scheduling.Link._fields, *scheduling.links(folder, request.url_root)]
        csv.writer(text).writerows([guarded(cell) for cell in row] for row in rows)
        return _download("links.csv", text.getvalue())
    path = grade(folder).files[0] if wanted == "marks" else write_gradebook(folder, wanted)[0]
    return _download(path.name, path.read_bytes())
