"""What an accepted launch opens: a student's paper or practice, or a page for a teacher."""

from flask import redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from autograde.course.exams import CourseExam
from autograde.course.offers import offers_of
from autograde.course.put_away import exams_put_away
from autograde.course.store import Course
from autograde.language import speaking
from autograde.lti.admission import admit
from autograde.lti.contexts import Context, connected_context, context_of
from autograde.lti.enrolments import note_teachers
from autograde.lti.messages import Launch
from autograde.lti.placements import exam_launched
from autograde.studio.lti.framing import under_prefix
from autograde.studio.lti.launch_pages import launch_of, launch_routes, notice
from autograde.studio.lti.picker import picker_page
from autograde.studio.service import current_course, studio
from autograde.web.service import PER_LINK, limit

public = launch_routes("opening")


@public.get("/open/<ticket>")
def opened(ticket: str) -> ResponseReturnValue:
    """Lead on from a launch. Whether its course is connected is looked at afresh each time."""
    with current_course() as course:
        launch = launch_of(course, ticket)
        limit(PER_LINK, ticket)
        is_teacher = launch.person.role == "teacher"
        if (context := connected_context(course, launch)) is None:
            return _not_connected(course, launch) if is_teacher else notice("not ready", 403)
        if is_teacher:
            note_teachers(course, launch.platform.issuer, [launch.person.sub])
        if launch.picking:
            return picker_page(course, ticket)
        if "topic" in launch.custom and "exam" not in launch.custom:
            practice = url_for("practice.new", topic=launch.custom["topic"])
            return redirect(under_prefix(launch.platform, practice), 303)
        exams = {exam.number: exam for exam in studio().course.shelf().exams}
        if (exam := exams.get(exam_launched(course, launch) or 0)) is None:
            return _no_exam(launch) if is_teacher else notice("not ready", 404)
        return _about(course, exam) if is_teacher else _own_paper(course, context, launch, exam)


def _not_connected(course: Course, launch: Launch) -> ResponseReturnValue:
    context = context_of(course, launch)
    return render_template("lti/not_connected.html", state=context and context.state), 403


def _no_exam(launch: Launch) -> ResponseReturnValue:
    return render_template("lti/no_exam.html", is_named="exam" in launch.custom), 404


def _about(course: Course, exam: CourseExam) -> str:
    """Tell a teacher how an exam is offered. They are not staff, so they see none of it."""
    with studio().course.served(exam).reading() as store:
        plan = store.sittings.schedule()
    return render_template(
        "lti/about_exam.html",
        exam=exam,
        offer=offers_of(course)[exam.number],
        is_put_away=exam.number in exams_put_away(course),
        plan=plan,
    )


def _own_paper(
    course: Course, context: Context, launch: Launch, exam: CourseExam
) -> ResponseReturnValue:
    with speaking(studio().course.served(exam).language):
        admission = admit(course, context, launch.platform, launch.person, exam)
        if not admission.token:
            page = render_template("lti/notice.html", kind="not admitted", reason=admission.reason)
            return page, 403
    paper = url_for("students.page", token=admission.token)
    return redirect(under_prefix(launch.platform, paper), 303)
