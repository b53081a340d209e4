"""The routes of a student's own paper: the page, and the JSON that it saves through."""

from collections.abc import Callable
from typing import Any, NoReturn

import msgspec
from flask import Blueprint, abort, redirect, render_template, request, url_for
from werkzeug.exceptions import RequestEntityTooLarge
from werkzeug.wrappers import Response

from autograde.display.question_json import posed_json
from autograde.exam.records import Paper, now
from autograde.exam.schedule import Standing
from autograde.exam.sittings import Uncounted
from autograde.exam.store import Store
from autograde.language import say
from autograde.online.answers import Answers, longest_written, room_for_writing, unreadable
from autograde.online.attempts import (
    SaveResult,
    acknowledge_uncounted,
    refuse_if_sealed,
    reopen_paper,
    save_answers,
    saved_answers,
    standing_at,
    start_paper,
    submit_paper,
)
from autograde.online.pictures import visible_picture
from autograde.online.refusals import InvalidAnswers
from autograde.online.saves import Save, prepare_save
from autograde.online.visibility import (
    MarkedPaper,
    cover_for,
    feedback_for,
    finish_early,
    has_unseen_solutions,
    last_attempt,
    marked_paper,
    may_finish_early,
    may_open_solutions,
    reveal_solutions,
    visible_questions,
)
from autograde.printing.heading import date_and_time
from autograde.web import views
from autograde.web.page_language import language_tag
from autograde.web.rich_text import picture_reply
from autograde.web.service import (
    EXAM,
    FAILURES_PER_ADDRESS,
    MAX_BODY,
    PER_LINK,
    arrival,
    body,
    current_exam,
    limit,
    service,
)
from autograde.web.totals import total_of
from autograde.workflow.drills import Drills

# All that is told of a part's mark without the key. The name of a mistake would be a hint.
_TOLD_WITHOUT_KEY = ("score", "max", "status", "comment")

pages = Blueprint("students", __name__)


class _Acknowledgement(msgspec.Struct, forbid_unknown_fields=True):
    """The number of the last uncounted answer that the student has read about."""

    up_to: int


def _refuse_link() -> NoReturn:
    limit(FAILURES_PER_ADDRESS)
    abort(
        404, say("This link does not open a paper. Check that it is whole, or ask for a new one.")
    )


@pages.before_request
def _need_an_exam() -> None:
    if request.environ.get(EXAM) is None:
        _refuse_link()


def paper_of(store: Store, token: str) -> Paper:
    """Return the paper that a link opens, and count the request against its limit."""
    if (number := store.sittings.paper_of(token)) is None:
        _refuse_link()
    limit(PER_LINK, str(number))
    return store.paper(number)


def _status_json(store: Store, paper: Paper, place: Standing) -> dict[str, Any]:
    """Return what an open page needs to tell whether it is out of date."""
    schedule = store.sittings.schedule()
    status: dict[str, Any] = {
        "state": place.state,
        "now": now(),
        "opens": schedule.opens or None,
        "closes": place.closes or None,
        "attempts_left": place.attempts_left,
        "feedback": place.shows,
        "revision": store.sittings.revision(paper.number, place),
    }
    if schedule.minutes and not schedule.on_paper:
        status["sitting"] = {
            "seconds": schedule.seconds_for(paper.student),
            "until": schedule.closes_for(paper.student) or None,
        }
    if schedule.mock:
        status["mock"] = True
    return status


def _entries(store: Store, paper: Paper, place: Standing) -> tuple[dict[str, str], list[Uncounted]]:
    """Return the answers that count and those that do not. A sealed paper names no part."""
    if place.is_sealed:
        return {}, []
    return saved_answers(store, paper), store.sittings.uncounted(paper.number)


def _paper_json(store: Store, paper: Paper, place: Standing) -> dict[str, Any]:
    """Return the paper from what was posed and what the student typed, so it can hold no key."""
    questions = visible_questions(store, paper, place)
    answers, set_aside = _entries(store, paper, place)
    cover = cover_for(store, paper)
    return _status_json(store, paper, place) | {
        "title": cover.title,
        "subtitle": cover.subtitle,
        "instructions": cover.instructions,
        "markup": "markdown" if cover.is_markdown else "plain",
        "language": language_tag(),
        "header": {
            "lines": cover.header.lines,
            "logo": cover.header.logo,
            "date": cover.header.date,
            "time_allowed": cover.header.time_allowed,
        },
        "student": paper.student,
        "name": paper.name,
        "paper": paper.code,
        "questions": [posed_json(posed) for posed in questions],
        "answers": answers,
        "unreadable": unreadable(answers, questions),
        "uncounted": [entry._asdict() for entry in set_aside],
    }


def marks_of(store: Store, student: str) -> MarkedPaper:
    """Return the marks of a student of the exam that is being served, with their questions."""
    return marked_paper(store, student, current_exam().papers(store))


def _ask_for_solutions(token: str) -> Paper:
    """Record that a student has asked for the solutions. Only the first time needs the writer."""
    arrived = arrival()
    with current_exam().reading() as store:
        paper = paper_of(store, token)
        is_first_time = has_unseen_solutions(store, paper, arrived)
    if is_first_time:
        current_exam().write(lambda writer: reveal_solutions(writer, paper, arrived))
    return paper


@pages.get("/p/<token>")
def page(token: str) -> str:
    """Show the paper or its marks. Looking changes nothing, since an open tab reloads by itself."""
    with current_exam().reading() as store:
        paper = paper_of(store, token)
        place = standing_at(store, paper, arrival())
        issued = [] if place.is_sealed else current_exam().issued(paper.number)
        cover = cover_for(store, paper)
        shown = {
            "cover": cover,
            "date_and_time": date_and_time(cover),
            "paper": _paper_json(store, paper, place),
            "status": _status_json(store, paper, place),
            "token": token,
            "labels": views.part_labels(issued),
            "longest": {} if place.state == "early" else longest_written(issued),
        }
        if place.shows == "nothing":
            forms = [views.form(posed) for posed in visible_questions(store, paper, place)]
            last = last_attempt(store, paper, arrival(), current_exam().papers(store))
            return render_template("paper.html", forms=forms, **_last_attempt_shown(last), **shown)
        marks, questions, with_key = feedback_for(store, paper, place, current_exam().papers(store))
        drills = Drills(store) if with_key else None
    has_practice = service().allows_practice()
    results = [
        views.marked(question, parts, with_key=with_key, drills=drills, links_practice=has_practice)
        for question, parts in questions
    ]
    return render_template(
        "marks.html",
        results=results,
        total=total_of(marks),
        offers_solutions=not with_key and may_open_solutions(place, marks),
        **shown,
    )


def _last_attempt_shown(last: MarkedPaper | None) -> dict[str, Any]:
    """Return what an open paper shows of the attempt before: its total and its questions."""
    if last is None:
        return {"last_total": None, "last_results": []}
    results = [views.marked(question, parts, with_key=False) for question, parts in last.questions]
    return {"last_total": total_of(last.marks), "last_results": results}


@pages.post("/p/<token>/solutions")
def open_solutions(token: str) -> Response:
    """Take the student's request for the solutions, and lead back to their page."""
    paper, arrived = _ask_for_solutions(token), arrival()
    with current_exam().reading() as store:
        papers = current_exam().papers(store)
        # Asked here first, so that only a student with full marks takes the writer's time.
        is_early = may_finish_early(store, paper, arrived, papers)
    if is_early:
        current_exam().write(lambda writer: finish_early(writer, paper, arrived, papers))
    return redirect(url_for("students.page", token=token), 303)


@pages.get("/p/<token>/uncounted")
def uncounted(token: str) -> str:
    """Return the piece of the page that lists the answers that do not count, for it to refresh."""
    with current_exam().reading() as store:
        paper = paper_of(store, token)
        answers, entries = _entries(store, paper, standing_at(store, paper, arrival()))
    labels = views.part_labels(current_exam().issued(paper.number))
    return render_template("uncounted_notice.html", entries=entries, answers=answers, labels=labels)


@pages.get("/api/p/<token>")
def read(token: str) -> dict[str, Any]:
    """Return the paper's status, its questions and the saved answers."""
    with current_exam().reading() as store:
        paper = paper_of(store, token)
        return _paper_json(store, paper, standing_at(store, paper, arrival()))


@pages.get("/api/p/<token>/status")
def status(token: str) -> dict[str, Any]:
    """Return the paper's status alone, which is cheap enough for every open page to poll."""
    with current_exam().reading() as store:
        paper = paper_of(store, token)
        return _status_json(store, paper, standing_at(store, paper, arrival()))


@pages.get("/api/p/<token>/picture")
def picture(token: str) -> Response:
    """Return the picture of this `name`, if it is in a text that the student may read."""
    name = request.args.get("name", "")
    with current_exam().reading() as store:
        paper = paper_of(store, token)
        place = standing_at(store, paper, arrival())
        data = visible_picture(store, paper, place, current_exam().papers(store), name)
    return picture_reply(data)


@pages.get("/api/p/<token>/feedback")
def feedback(token: str) -> dict[str, Any]:
    """Return the marks, with the solutions if they are released. That counts as seeing them."""
    paper = _ask_for_solutions(token)
    with current_exam().reading() as store:
        place = standing_at(store, paper, arrival())
        marks, questions, with_key = feedback_for(store, paper, place, current_exam().papers(store))
    reply = marks.as_json()
    if with_key:
        solutions = [views.explained_json(question, parts) for question, parts in questions]
        return reply | {"solutions": solutions}
    bare_parts = {
        column: {name: part[name] for name in _TOLD_WITHOUT_KEY if name in part}
        for column, part in reply["parts"].items()
    }
    return reply | {"parts": bare_parts}


def _change_paper(token: str, change: Callable[[Store, Save], SaveResult]) -> dict[str, Any]:
    """Have the writer make a change with the request's answers, and return the reply to it."""
    with current_exam().reading() as store:
        paper = paper_of(store, token)
    issued = current_exam().issued(paper.number)
    request.max_content_length = MAX_BODY + room_for_writing(issued)
    try:
        prepared = prepare_save(paper, issued, body(Answers), arrival())
    except (InvalidAnswers, RequestEntityTooLarge):
        # These would tell which parts a sealed paper has.
        with current_exam().reading() as store:
            refuse_if_sealed(standing_at(store, paper, arrival()))
        raise

    def job(writer: Store) -> tuple[dict[str, Any], dict[str, str]]:
        result = change(writer, prepared)
        return _status_json(writer, paper, result.standing), result.conflicts

    reply, conflicts = current_exam().write(job)
    return reply | {
        "saved": [column for column in prepared.cells if column not in conflicts],
        "conflicts": conflicts,
        "unreadable": unreadable(prepared.cells | conflicts, prepared.questions),
    }


@pages.post("/api/p/<token>")
def save(token: str) -> dict[str, Any]:
    """Save answers, and reply once they are on disk."""
    return _change_paper(token, save_answers)


@pages.post("/api/p/<token>/start")
def start(token: str) -> dict[str, Any]:
    """Start the clock of a timed paper, and return the paper."""
    arrived = arrival()
    with current_exam().reading() as store:
        paper = paper_of(store, token)
    current_exam().write(lambda writer: start_paper(writer, paper, arrived))
    with current_exam().reading() as store:
        return _paper_json(store, paper, standing_at(store, paper, arrived))


@pages.post("/api/p/<token>/submit")
def submit(token: str) -> dict[str, Any]:
    """Save any answers, and submit the paper."""
    return _change_paper(token, submit_paper)


@pages.post("/api/p/<token>/attempt")
def attempt(token: str) -> dict[str, Any]:
    """Start another attempt."""
    return _change_paper(token, reopen_paper)


@pages.post("/api/p/<token>/acknowledge")
def acknowledge(token: str) -> dict[str, Any]:
    """Record that the student has read about their uncounted answers, and return the status."""
    with current_exam().reading() as store:
        paper = paper_of(store, token)
    up_to = body(_Acknowledgement).up_to
    current_exam().write(lambda writer: acknowledge_uncounted(writer, paper, up_to))
    with current_exam().reading() as store:
        return _status_json(store, paper, standing_at(store, paper, arrival()))
