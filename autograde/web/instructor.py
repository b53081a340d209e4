"""The instructor's pages for one student, and for the report."""

import re
from base64 import b64encode
from hashlib import sha256

from flask import abort, render_template, request, url_for
from werkzeug.wrappers import Response

from autograde.exam.schedule import Extension
from autograde.grading.marker import Marker
from autograde.online.class_list import has_marks
from autograde.online.schedule_edits import schedule_fingerprint
from autograde.web import views
from autograde.web.forms import Outcome, acting, page_text, server_zone
from autograde.web.rich_text import picture_reply
from autograde.web.service import current_exam
from autograde.web.staff_pages import pages
from autograde.web.students import marks_of
from autograde.web.totals import total_of
from autograde.workflow.links import links
from autograde.workflow.report import report_page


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
        entries = store.uncounted.of(own.number) if own else []
        token = store.sittings.token_of(own.number) if own else None
        schedule = store.sittings.schedule()
    return render_template(
        "student.html",
        marks=marks,
        total=total_of(marks),
        results=[views.marked(question, parts, with_key=True) for question, parts in questions],
        done=done,
        schedule=schedule,
        entries=entries,
        link=url_for("students.page", token=token, _external=True) if token else None,
        extension=schedule.extensions.get(student, Extension()),
        closes=schedule.closes_for(student),
        fingerprint=schedule_fingerprint(schedule, student),
        zone=server_zone(),
    )


@pages.get("/picture")
def exam_picture() -> Response:
    """Return the exam's picture of this `name`."""
    with current_exam().reading() as store:
        return picture_reply(store.pictures.get(request.args.get("name", "")))


def _style_hash(html: str) -> str:
    """Return what a policy lists to allow the first style sheet in some HTML."""
    style = re.findall(r"<style>(.*?)</style>", html, re.DOTALL)[0]
    return f"'sha256-{b64encode(sha256(style.encode()).digest()).decode()}'"


@pages.get("/report")
def report() -> Response | str:
    """Show the class's report, under a policy that allows only its own styles and pictures."""
    navigation = render_template("report_navigation.html")
    with current_exam().reading() as store:
        if not has_marks(store, current_exam().papers(store)):
            return render_template("no_report.html")
        page = report_page(store, reword=page_text, navigation=navigation)
    policy = (
        f"default-src 'none'; style-src {_style_hash(page)} {_style_hash(navigation)}; "
        "img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    )
    return Response(page, mimetype="text/html", headers={"Content-Security-Policy": policy})


@pages.post("/revoke")
@acting("paper")
def revoke() -> Outcome:
    """Replace one student's link."""
    [link] = links(
        current_exam().folder, request.url_root, revoke=[request.form.get("student", "")]
    )
    message = f"The old link no longer works for {link.student}. Send them the new one, below."
    return Outcome(message, query={"student": link.student})
