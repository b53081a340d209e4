"""The Activity page, and keeping what each request has changed."""

from flask import Blueprint, current_app, g, render_template, request

from autograde.course.activity import Wanted, add_entry, count_entries, latest_entries
from autograde.course.staff import staff_of
from autograde.errors import AutogradeError
from autograde.studio.service import current_course, studio
from autograde.studio.signed_in import current_member
from autograde.web.changes import recorded
from autograde.web.forms import ROWS, page_of, sentence

pages = Blueprint("activity", __name__)


def keep_changes() -> None:
    """Store what this request has recorded. If that fails, the change is still reported as made."""
    exam = g.get("named_exam")
    try:
        for message in filter(None, recorded()):
            with current_course() as course:
                add_entry(course, current_member().number, sentence(message), exam and exam.number)
    except AutogradeError as error:
        current_app.logger.error("%s is missing from the activity: %s", request.url_rule, error)


@pages.get("/activity")
def overview() -> str:
    """List the changes, the latest first: all, or those of one person or one exam."""
    exams = {exam.number: exam for exam in studio().course.shelf().exams}
    with current_course() as course:
        people = {member.number: member for member in staff_of(course, with_removed=True)}
        person, exam = request.args.get("person", type=int), request.args.get("of", type=int)
        wanted = Wanted(person if person in people else None, exam if exam in exams else None)
        shown = page_of(range(count_entries(course, wanted)))
        entries = latest_entries(course, wanted, skip=(shown.number - 1) * ROWS, most=ROWS)
    return render_template(
        "studio/activity.html",
        entries=entries,
        people=people,
        exams=exams,
        wanted=wanted,
        page=shown.number,
        last=shown.last,
    )
