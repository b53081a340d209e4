"""The term's pages: everyone's totals, the mistakes that persist, and one student's term."""

from collections.abc import Callable
from functools import wraps
from statistics import median
from typing import Any

from flask import Blueprint, abort, g, render_template, request
from flask.blueprints import BlueprintSetupState

from autograde.analysis.term.mistakes import TRENDS
from autograde.analysis.term.results import Term, TermStudent
from autograde.course.term import shelf_notices
from autograde.course.term_cache import outdated_exams, refresh, stored_term
from autograde.course.term_tasks import UpdateTerm
from autograde.display.term_tables import doubts_in_words
from autograde.errors import ExamError
from autograde.kinds import all_lessons
from autograde.studio import term_files, term_weights
from autograde.studio.jobs import Started, start_job, starting_job
from autograde.studio.service import current_course, studio
from autograde.tree.numbers import rounded
from autograde.web.forms import page_of

pages = Blueprint("term", __name__)
pages.register_blueprint(term_weights.pages)
pages.register_blueprint(term_files.pages)

# A page marks up to so many answers to a question itself, in about two seconds. More take a job.
MOST_MARKED_AT_ONCE = 3000


def _with_term(view: Callable[..., str]) -> Callable[..., str]:
    """Give a view the term. Until there is one, show a page that says what it needs."""

    @wraps(view)
    def given_term(**arguments: Any) -> str:
        shelf = studio().course.shelf()
        with current_course() as course:
            outdated = outdated_exams(course, shelf.exams)
            if sum(each.work for each in outdated) <= MOST_MARKED_AT_ONCE:
                refresh(course, outdated)
                outdated = []
            try:
                term = stored_term(course, shelf.exams)
            except ExamError as error:
                # The weights may be unsound without an exam that has gone. Keep the way to them.
                term, g.refusal, g.is_unsound = None, error.message, True
            g.left_out = shelf_notices(course, shelf)
        g.outdated = [each.exam.label for each in outdated]
        return view(term, **arguments) if term else render_template("studio/term_base.html")

    return given_term


@pages.get("/term")
@_with_term
def overview(term: Term) -> str:
    """List the students with their marks and totals."""
    totals = [each.total for each in term.students.values() if each.total is not None]
    return render_template(
        "studio/term.html",
        term=term,
        shown=page_of(_found(list(term.students.values()))),
        median=median(sorted(totals, key=float)) if totals else None,
        provisional=sum(bool(s.doubts) for s in term.students.values() if s.total is not None),
    )


def _found(students: list[TermStudent]) -> list[TermStudent]:
    """Return those whom the request searches for, by id, by name, or by a word of their marks."""
    wanted = request.args.get("find", "").strip().casefold()
    if not wanted:
        return students

    def fits(student: TermStudent) -> bool:
        if wanted in student.student.casefold() or wanted in student.name.casefold():
            return True
        if wanted in student.doubts or (wanted == "provisional" and student.doubts):
            return True
        return any(mark.status == wanted for mark in student.marks.values())

    return list(filter(fits, students))


@pages.get("/term/student")
@_with_term
def student(term: Term) -> str:
    """Show one student's marks, and what became of each of their mistakes."""
    found = term.students.get(request.args.get("student", ""))
    if found is None:
        abort(404, "The term has no such student.")
    return render_template(
        "studio/term_student.html",
        term=term,
        student=found,
        doubts=list(doubts_in_words(term, found)),
        titles={mistake.name: mistake.title for mistake in term.mistakes},
    )


@pages.get("/term/mistakes")
@_with_term
def mistakes(term: Term) -> str:
    """Show how many made each mistake in each exam."""
    return render_template("studio/term_mistakes.html", term=term)


@pages.get("/term/mistake")
@_with_term
def mistake(term: Term) -> str:
    """List all who have made one mistake, with those in whom it persists first."""
    name = request.args.get("mistake", "")
    found = next((each for each in term.mistakes if each.name == name), None)
    if found is None:
        abort(404, "Nobody has made that mistake in this term.")
    students = [term.students[each] for trend in TRENDS for each in found.students[trend]]
    return render_template(
        "studio/term_mistake.html",
        term=term,
        mistake=found,
        lesson=all_lessons().get(name),
        shown=page_of(_found(students)),
    )


@pages.post("/term/update")
@starting_job("studio.term.overview")
def update() -> Started:
    """Mark the exams that have changed."""
    return start_job("Work out the term", UpdateTerm())


@pages.record_once
def _add_to_templates(state: BlueprintSetupState) -> None:
    state.app.jinja_env.filters["two_places"] = rounded
