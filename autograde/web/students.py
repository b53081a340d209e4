"""A student's own paper: the page, and the JSON that it saves through."""

from collections.abc import Callable
from typing import Any

import msgspec
from flask import Blueprint, abort, redirect, render_template, url_for
from werkzeug.wrappers import Response

from autograde.display.question_json import posed_json
from autograde.display.solution_text import out_of
from autograde.exam.marks import StudentMarks
from autograde.exam.records import Paper, now, withdrawn_saves
from autograde.exam.schedule import Standing, standing
from autograde.exam.sittings import stamp
from autograde.exam.store import Store
from autograde.grading.marker import Marker
from autograde.question.model import Question
from autograde.web import views
from autograde.web.saves import MAX_SAVES as MAX_SAVES  # Kept for programs.
from autograde.web.saves import WHY_NOT, Save
from autograde.web.service import (
    FAILURES_PER_ADDRESS,
    PER_LINK,
    Answers,
    arrival,
    body,
    checked,
    desk,
    limit,
    unreadable,
)

pages = Blueprint("students", __name__)


class _Acknowledgement(msgspec.Struct, forbid_unknown_fields=True):
    """The number of the last uncounted answer that the student has read about."""

    up_to: int


def _owner(store: Store, token: str) -> Paper:
    if (number := store.sittings.paper_of(token)) is None:
        limit(FAILURES_PER_ADDRESS)
        abort(404, "This link does not open a paper. Check that it is whole, or ask for a new one.")
    limit(PER_LINK, str(number))
    return store.paper(number)


def _standing(store: Store, paper: Paper, arrived: float) -> Standing:
    """Return where a student stood when their request arrived, however long it has waited."""
    moment = stamp(arrived)
    progress = store.sittings.progress(paper.number, key_seen_by=moment)
    return standing(store.sittings.schedule(), paper.student, progress, moment)


def _status(store: Store, paper: Paper, place: Standing) -> dict[str, Any]:
    """Return what an open page needs to tell whether it is out of date."""
    return {
        "state": place.state,
        "now": now(),
        "opens": store.sittings.schedule().opens or None,
        "closes": place.closes or None,
        "attempts_left": place.attempts_left,
        "feedback": place.shows,
        "revision": store.sittings.revision(paper.number, place),
    }


def _answers(store: Store, paper: Paper) -> dict[str, str]:
    rows = store.sittings.saved(withdrawn_saves(store.corrections()), paper.student)
    cells = {column: text for _, row in rows for column, text in row.cells.items()}
    return {column: text for column, text in cells.items() if text}


def _paper_json(store: Store, paper: Paper, place: Standing) -> dict[str, Any]:
    """Built from what was posed and what the student typed, so it can hold no key."""
    questions = [] if place.state == "early" else store.posed(paper.number)
    answers, cover = _answers(store, paper), desk().cover
    return _status(store, paper, place) | {
        "title": cover.title,
        "subtitle": cover.subtitle,
        "instructions": cover.instructions,
        "student": paper.student,
        "name": paper.name,
        "paper": paper.code,
        "questions": [posed_json(posed) for posed in questions],
        "answers": answers,
        "unreadable": unreadable(answers, questions),
        "uncounted": [entry._asdict() for entry in store.sittings.uncounted(paper.number)],
    }


def marks_of(
    store: Store, student: str
) -> tuple[StudentMarks, list[tuple[Question, dict[str, Any]]]]:
    """A student's marks, and each of their questions with the marks of its parts."""
    marks = Marker(store, only=student, papers=desk().papers(store)).mark(student)
    return marks, [
        (question, {p: marks.parts[f"{question.posed.id}.{p}"] for p in question.posed.parts})
        for question in marks.variants(store.questions)
    ]


def _open_solutions(paper: Paper) -> None:
    """Record that the student has asked for the solutions, if they may see them."""
    arrived = arrival()

    def is_first_sight(store: Store) -> bool:
        has_seen_key = store.sittings.progress(paper.number).has_seen_key
        return not has_seen_key and _standing(store, paper, arrived).shows == "solution"

    def note(store: Store) -> None:
        if is_first_sight(store):
            store.sittings.add_event(paper.number, "key")

    with desk().reading() as reader:
        must_note = is_first_sight(reader)
    if must_note:
        desk().write(note)


def _shows_key(store: Store, paper: Paper, place: Standing) -> bool:
    """Whether the solutions are released to the student, who has also asked for them."""
    return place.shows == "solution" and store.sittings.progress(paper.number).has_seen_key


@pages.get("/p/<token>")
def page(token: str) -> str:
    """The paper or its marks. Looking changes nothing, since an open tab reloads by itself."""
    with desk().reading() as store:
        paper = _owner(store, token)
        place = _standing(store, paper, arrival())
        shown = {
            "paper": _paper_json(store, paper, place),
            "status": _status(store, paper, place),
            "token": token,
            "labels": views.part_labels(desk().issued(paper.number)),
        }
        if place.shows == "nothing":
            forms = [] if place.state == "early" else map(views.form, store.posed(paper.number))
            return render_template("paper.html", forms=list(forms), **shown)
        marks, questions = marks_of(store, paper.student)
        with_key = _shows_key(store, paper, place)
    results = [views.marked(question, parts, with_key=with_key) for question, parts in questions]
    total = out_of(list(marks.parts.values()))
    return render_template("marks.html", results=results, total=total, with_key=with_key, **shown)


@pages.post("/p/<token>/solutions")
def open_solutions(token: str) -> Response:
    with desk().reading() as store:
        paper = _owner(store, token)
    _open_solutions(paper)
    return redirect(url_for("students.page", token=token), 303)


@pages.get("/p/<token>/uncounted")
def uncounted(token: str) -> str:
    """The part of the page that lists the answers that do not count, for it to refresh."""
    with desk().reading() as store:
        paper = _owner(store, token)
        entries, answers = store.sittings.uncounted(paper.number), _answers(store, paper)
    labels = views.part_labels(desk().issued(paper.number))
    return render_template("uncounted_notice.html", entries=entries, answers=answers, labels=labels)


@pages.get("/api/p/<token>")
def read(token: str) -> dict[str, Any]:
    with desk().reading() as store:
        paper = _owner(store, token)
        return _paper_json(store, paper, _standing(store, paper, arrival()))


@pages.get("/api/p/<token>/status")
def status(token: str) -> dict[str, Any]:
    with desk().reading() as store:
        paper = _owner(store, token)
        return _status(store, paper, _standing(store, paper, arrival()))


@pages.get("/api/p/<token>/feedback")
def feedback(token: str) -> dict[str, Any]:
    with desk().reading() as store:
        paper = _owner(store, token)
    _open_solutions(paper)
    with desk().reading() as store:
        place = _standing(store, paper, arrival())
        if place.shows == "nothing":
            abort(403, "Feedback on this paper has not been released.")
        marks, questions = marks_of(store, paper.student)
        line = marks.as_json()
        if _shows_key(store, paper, place):
            return line | {"solutions": [views.explained_json(*entry) for entry in questions]}
    kept = ("score", "max", "status")
    return line | {"parts": {c: {k: part[k] for k in kept} for c, part in line["parts"].items()}}


def _change(
    token: str, then: Callable[[Store, Paper, Standing], None] | None = None
) -> dict[str, Any]:
    """Save the request's answers if it has any, and do `then`."""
    arrived = arrival()
    with desk().reading() as store:
        paper = _owner(store, token)
    given, questions = body(Answers), desk().issued(paper.number)
    cells = checked(given.answers, questions)

    def job(store: Store) -> tuple[dict[str, Any], dict[str, str]]:
        place = _standing(store, paper, arrived)
        conflicts = Save(store, paper, questions, given, arrived).keep(cells, place.state)
        if then:
            then(store, paper, place)
            place = _standing(store, paper, arrived)
        return _status(store, paper, place), conflicts

    reply, conflicts = desk().write(job)
    return reply | {
        "saved": [column for column in cells if column not in conflicts],
        "conflicts": conflicts,
        "unreadable": unreadable(cells | conflicts, questions),
    }


@pages.post("/api/p/<token>")
def save(token: str) -> dict[str, Any]:
    return _change(token)


@pages.post("/api/p/<token>/submit")
def submit(token: str) -> dict[str, Any]:
    arrived = arrival()

    def then(store: Store, paper: Paper, place: Standing) -> None:
        if place.state in ("early", "closed"):
            abort(403, WHY_NOT[place.state])
        if place.state == "open":
            # An empty save gives a mark of 0, not "no answers", to a paper that is handed in blank.
            store.sittings.add_save(paper.number, {}, made=stamp(arrived))
            store.sittings.add_event(paper.number, "submit")

    return _change(token, then)


@pages.post("/api/p/<token>/attempt")
def attempt(token: str) -> dict[str, Any]:
    def then(store: Store, paper: Paper, place: Standing) -> None:
        if place.state != "open":
            if place.state == "early" or not place.attempts_left:
                abort(403, "There is no attempt left to start.")
            store.sittings.add_event(paper.number, "reopen")

    return _change(token, then)


@pages.post("/api/p/<token>/acknowledge")
def acknowledge(token: str) -> dict[str, Any]:
    with desk().reading() as store:
        paper = _owner(store, token)
    up_to = body(_Acknowledgement).up_to
    desk().write(lambda writer: writer.sittings.acknowledge(paper.number, up_to))
    with desk().reading() as store:
        return _status(store, paper, _standing(store, paper, arrival()))
