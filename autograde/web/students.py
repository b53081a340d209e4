"""A student's own paper: the page, and the JSON that it saves through."""

from collections.abc import Callable
from typing import Any

from flask import Blueprint, abort, render_template

from autograde.exam.records import Paper, now, withdrawn_saves
from autograde.exam.schedule import Standing, standing
from autograde.exam.store import Store
from autograde.formats.sheets import posed_json
from autograde.formats.solutions import out_of
from autograde.grading.marker import Marker
from autograde.grading.marks import StudentMarks
from autograde.question.model import Question
from autograde.web import views
from autograde.web.service import (
    FAILURES_PER_ADDRESS,
    PER_LINK,
    Answers,
    body,
    checked,
    desk,
    limit,
    service,
    unreadable,
)

MAX_SAVES = 20_000

pages = Blueprint("students", __name__)

_WHY_NOT = {
    "early": "This paper is not open yet.",
    "submitted": "This paper has been submitted, so it cannot be changed.",
    "closed": "This paper has closed, so it cannot be changed.",
}


def _owner(store: Store, token: str) -> Paper:
    if (number := store.sittings.paper_of(token)) is None:
        limit(FAILURES_PER_ADDRESS)
        abort(404, "This link does not open a paper. Check that it is whole, or ask for a new one.")
    limit(PER_LINK, str(number))
    return store.paper(number)


def _standing(store: Store, paper: Paper, moment: str = "") -> Standing:
    sittings = store.sittings
    return standing(
        sittings.schedule(), paper.student, sittings.progress(paper.number), moment or now()
    )


def _status(place: Standing) -> dict[str, Any]:
    return {
        "state": place.state,
        "now": now(),
        "closes": place.closes or None,
        "attempts_left": place.attempts_left,
        "feedback": place.shows,
    }


def _answers(store: Store, paper: Paper) -> dict[str, str]:
    rows = store.sittings.saved(withdrawn_saves(store.corrections()), paper.student)
    cells = {column: text for _, row in rows for column, text in row.cells.items()}
    return {column: text for column, text in cells.items() if text}


def _paper_json(store: Store, paper: Paper, place: Standing) -> dict[str, Any]:
    """Built from what was posed and what the student typed, so it can hold no key."""
    questions = [] if place.state == "early" else store.posed(paper.number)
    answers, cover = _answers(store, paper), desk().cover
    return _status(place) | {
        "title": cover.title,
        "subtitle": cover.subtitle,
        "instructions": cover.instructions,
        "student": paper.student,
        "name": paper.name,
        "paper": paper.code,
        "opens": store.sittings.schedule().opens or None,
        "questions": [posed_json(posed) for posed in questions],
        "answers": answers,
        "unreadable": unreadable(answers, questions),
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


def _note_key_seen(store: Store, paper: Paper) -> None:
    if not store.sittings.progress(paper.number).has_seen_key:
        desk().write(lambda writer: writer.sittings.add_event(paper.number, "key"))


@pages.get("/p/<token>")
def page(token: str) -> str:
    with desk().reading() as store:
        paper = _owner(store, token)
        place = _standing(store, paper)
        shown = {"paper": _paper_json(store, paper, place), "token": token}
        if place.shows == "nothing":
            forms = [] if place.state == "early" else map(views.form, store.posed(paper.number))
            return render_template("paper.html", forms=list(forms), **shown)
        marks, questions = marks_of(store, paper.student)
        if with_key := place.shows == "solution":
            _note_key_seen(store, paper)
    results = [views.marked(question, parts, with_key=with_key) for question, parts in questions]
    total = out_of(list(marks.parts.values()))
    return render_template("marks.html", results=results, total=total, **shown)


@pages.get("/api/p/<token>")
def read(token: str) -> dict[str, Any]:
    with desk().reading() as store:
        paper = _owner(store, token)
        return _paper_json(store, paper, _standing(store, paper))


@pages.get("/api/p/<token>/feedback")
def feedback(token: str) -> dict[str, Any]:
    with desk().reading() as store:
        paper = _owner(store, token)
        if (shows := _standing(store, paper).shows) == "nothing":
            abort(403, "Feedback on this paper has not been released.")
        marks, questions = marks_of(store, paper.student)
        line = marks.as_json()
        if shows == "solution":
            _note_key_seen(store, paper)
            return line | {"solutions": [views.explained_json(*entry) for entry in questions]}
    kept = ("score", "max", "status")
    return line | {"parts": {c: {k: part[k] for k in kept} for c, part in line["parts"].items()}}


def _conflicts(
    store: Store, paper: Paper, cells: dict[str, str], over: dict[str, list[str]]
) -> dict[str, str]:
    """What is saved in each column that may not be replaced. The quick test spares most saves."""
    known = {column: (text, *over[column]) for column, text in cells.items() if column in over}
    if all(store.sittings.latest(paper.number, c) in texts for c, texts in known.items()):
        return {}
    held = _answers(store, paper)
    return {c: held.get(c, "") for c, texts in known.items() if held.get(c, "") not in texts}


def _change(token: str, then: Callable[[Store, Paper, Standing], Standing]) -> dict[str, Any]:
    """Save the request's answers if it has any, and do `then`, all or nothing."""
    arrived = now()
    with desk().reading() as store:
        paper = _owner(store, token)
    given, questions, sequences = body(Answers), desk().issued(paper.number), service().sequences
    cells = checked(given.answers, questions)
    conflicts: dict[str, str] = {}

    def job(store: Store) -> Standing:
        # What counts is when the request came, not how long it then waited for the disk.
        place = _standing(store, paper, arrived)
        page, latest = sequences.get(paper.number, ("", 0))
        if cells and not (given.page and given.page == page and given.sequence < latest):
            if place.state != "open":
                abort(403, _WHY_NOT[place.state])
            if store.sittings.save_count(paper.number) >= MAX_SAVES:
                abort(
                    403, f"This paper is at its limit of {MAX_SAVES:,} saves. Tell your instructor."
                )
            conflicts.update(_conflicts(store, paper, cells, given.over))
            store.sittings.add_save(paper.number, cells | conflicts)
            sequences[paper.number] = given.page[:100], given.sequence
        return then(store, paper, place)

    place = desk().write(job)
    return _status(place) | {
        "saved": [column for column in cells if column not in conflicts],
        "conflicts": conflicts,
        "unreadable": unreadable(cells | conflicts, questions),
    }


@pages.post("/api/p/<token>")
def save(token: str) -> dict[str, Any]:
    return _change(token, lambda store, paper, place: place)


@pages.post("/api/p/<token>/submit")
def submit(token: str) -> dict[str, Any]:
    def then(store: Store, paper: Paper, place: Standing) -> Standing:
        if place.state in ("early", "closed"):
            abort(403, _WHY_NOT[place.state])
        if place.state == "open":
            # An empty save gives a mark of 0, not "no answers", to a paper that is handed in blank.
            store.sittings.add_save(paper.number, {})
            store.sittings.add_event(paper.number, "submit")
        return _standing(store, paper)

    return _change(token, then)


@pages.post("/api/p/<token>/attempt")
def attempt(token: str) -> dict[str, Any]:
    def then(store: Store, paper: Paper, place: Standing) -> Standing:
        if place.state != "open":
            if place.state == "early" or not place.attempts_left:
                abort(403, "There is no attempt left to start.")
            store.sittings.add_event(paper.number, "reopen")
        return _standing(store, paper)

    return _change(token, then)
