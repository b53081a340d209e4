"""The routes of a student's own paper: the page, and the JSON that it saves through."""

from contextlib import suppress
from typing import Any
from weakref import WeakKeyDictionary

import msgspec
from flask import Blueprint, abort, redirect, render_template, request, url_for
from werkzeug.wrappers import Response

from autograde.display.part_names import part_mentions
from autograde.display.read_words import what_was_read
from autograde.exam.marks import StudentMarks
from autograde.exam.records import Paper, now
from autograde.exam.store import Store
from autograde.markup.pictures import picture_names
from autograde.online.answers import longest_written
from autograde.online.attempts import (
    acknowledge_uncounted,
    reopen_paper,
    save_answers,
    standing_at,
    start_paper,
    submit_paper,
)
from autograde.online.palettes import PaletteChange, change_palette
from autograde.online.pictures import visible_picture
from autograde.online.ranks import Rank, RankNotReady, Ranks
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
from autograde.printing.box_cuttings import box_cutting
from autograde.printing.heading import date_and_time
from autograde.responses.counted_answers import question_of
from autograde.responses.read_boxes import ReadBox, answer_boxes
from autograde.responses.scan_stack import Stack
from autograde.web import views
from autograde.web.paper_status import entries_of, paper_json, status_json, time_offered
from autograde.web.rich_text import picture_reply
from autograde.web.saving import change_paper
from autograde.web.served_exam import ServedExam
from autograde.web.service import (
    EXAM,
    arrival,
    body,
    current_exam,
    paper_of,
    service,
    this_call,
)
from autograde.web.totals import total_of
from autograde.workflow.drills import Drills

# All that is told of a part's mark without the key. The name of a mistake would be a hint.
_TOLD_WITHOUT_KEY = ("score", "max", "status", "comment")

pages = Blueprint("students", __name__)
_ranks: WeakKeyDictionary[ServedExam, Ranks] = WeakKeyDictionary()


class _Acknowledgement(msgspec.Struct, forbid_unknown_fields=True):
    """The number of the last uncounted answer that the student has read about."""

    up_to: int


@pages.before_request
def _need_an_exam() -> None:
    if request.environ.get(EXAM) is None:
        this_call().refuse_link()


def marks_of(store: Store, student: str) -> MarkedPaper:
    """Return the marks of a student of the exam that is being served, with their questions."""
    return marked_paper(store, student, current_exam().papers(store))


def _rank_of(store: Store, paper: Paper, marks: StudentMarks) -> Rank | None:
    """Return a student's rank if this is a mock that they sat, or raise `RankNotReady`."""
    exam = current_exam()
    return _ranks.setdefault(exam, Ranks()).of(store, exam.papers(store), paper, marks, arrival())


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
        cover, schedule = cover_for(store, paper), store.sittings.schedule()
        shown = {
            "cover": cover,
            "date_and_time": date_and_time(cover, has_clock=bool(schedule.minutes)),
            "paper": paper_json(store, paper, place),
            "status": status_json(store, paper, place),
            "token": token,
            "is_sealed": place.is_sealed,
            "has_pictured_instructions": bool(picture_names(cover.shown(cover.instructions))),
            "is_on_paper": schedule.on_paper,
            "offered": time_offered(schedule, paper.student, now()),
            "labels": part_mentions(issued),
            "longest": {} if place.state == "early" else longest_written(issued),
        }
        if place.shows == "nothing":
            forms = [views.form(posed) for posed in visible_questions(store, paper, place)]
            last = last_attempt(store, paper, arrival(), current_exam().papers(store))
            return render_template("paper.html", forms=forms, **_last_attempt_shown(last), **shown)
        marks, questions, with_key = feedback_for(store, paper, place, current_exam().papers(store))
        drills = Drills(store) if with_key else None
        writing: dict[str, dict[str, str]] = {}
        for box in _own_boxes(store, paper):
            writing.setdefault(question_of(box.column), {})[box.column] = what_was_read(box.text)
        try:
            rank, is_rank_due = _rank_of(store, paper, marks), False
        except RankNotReady:
            rank, is_rank_due = None, True
    has_practice = service().allows_practice()
    results = [
        views.marked(question, parts, with_key=with_key, drills=drills, links_practice=has_practice)
        for question, parts in questions
    ]
    return render_template(
        "marks.html",
        results=results,
        writing=writing,
        total=total_of(marks),
        rank=rank,
        is_rank_due=is_rank_due,
        offers_solutions=not with_key and may_open_solutions(place, marks),
        **shown,
    )


def _own_boxes(store: Store, paper: Paper) -> list[ReadBox]:
    """Return the boxes of handwriting that were read for the student whose link this is."""
    if not current_exam().is_scannable:
        return []
    return answer_boxes(Stack(store, current_exam().papers(store), only=paper.student).pages)


@pages.get("/p/<token>/writing")
def own_writing(token: str) -> Response:
    """Return the picture of the student's own box for a `column`, once they may see their marks."""
    with current_exam().reading() as store:
        paper = paper_of(store, token)
        is_released = standing_at(store, paper, arrival()).shows != "nothing"
        boxes = _own_boxes(store, paper) if is_released else []
    box = next((box for box in boxes if box.column == request.args.get("column")), None)
    jpeg = box_cutting(current_exam().folder, box.page, box.column) if box else None
    if jpeg is None:
        abort(404)
    return Response(jpeg, mimetype="image/jpeg")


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
        answers, entries = entries_of(store, paper, standing_at(store, paper, arrival()))
    labels = part_mentions(current_exam().issued(paper.number))
    return render_template("uncounted_notice.html", entries=entries, answers=answers, labels=labels)


@pages.get("/api/p/<token>")
def read(token: str) -> dict[str, Any]:
    """Return the paper's status, its questions and the saved answers."""
    with current_exam().reading() as store:
        paper = paper_of(store, token)
        return paper_json(store, paper, standing_at(store, paper, arrival()))


@pages.get("/api/p/<token>/status")
def status(token: str) -> dict[str, Any]:
    """Return the paper's status alone, which is cheap enough for every open page to poll."""
    with current_exam().reading() as store:
        paper = paper_of(store, token)
        return status_json(store, paper, standing_at(store, paper, arrival()))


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
        with suppress(RankNotReady):
            if rank := _rank_of(store, paper, marks):
                reply["rank"] = rank._asdict()
    if with_key:
        solutions = [views.explained_json(question, parts) for question, parts in questions]
        return reply | {"solutions": solutions}
    bare_parts = {
        column: {name: part[name] for name in _TOLD_WITHOUT_KEY if name in part}
        for column, part in reply["parts"].items()
    }
    return reply | {"parts": bare_parts}


@pages.post("/api/p/<token>")
def save(token: str) -> dict[str, Any]:
    """Save answers, and reply once they are on disk."""
    return change_paper(this_call(), token, save_answers)


@pages.post("/api/p/<token>/start")
def start(token: str) -> dict[str, Any]:
    """Start the clock of a timed paper, and return the paper."""
    arrived = arrival()
    with current_exam().reading() as store:
        paper = paper_of(store, token)
    current_exam().write(lambda writer: start_paper(writer, paper, arrived))
    with current_exam().reading() as store:
        return paper_json(store, paper, standing_at(store, paper, arrived))


@pages.post("/api/p/<token>/submit")
def submit(token: str) -> dict[str, Any]:
    """Save any answers, and submit the paper."""
    return change_paper(this_call(), token, submit_paper)


@pages.post("/api/p/<token>/attempt")
def attempt(token: str) -> dict[str, Any]:
    """Start another attempt."""
    return change_paper(this_call(), token, reopen_paper)


@pages.post("/api/p/<token>/palette")
def palette(token: str) -> dict[str, Any]:
    """Record which questions of a mock were visited or marked for review, and return them all."""
    with current_exam().reading() as store:
        paper = paper_of(store, token)
    ids = [posed.id for posed in current_exam().issued(paper.number)]
    change, arrived = body(PaletteChange), arrival()
    kept = current_exam().write(lambda writer: change_palette(writer, paper, ids, change, arrived))
    return kept._asdict()


@pages.post("/api/p/<token>/acknowledge")
def acknowledge(token: str) -> dict[str, Any]:
    """Record that the student has read about their uncounted answers, and return the status."""
    with current_exam().reading() as store:
        paper = paper_of(store, token)
    up_to = body(_Acknowledgement).up_to
    current_exam().write(lambda writer: acknowledge_uncounted(writer, paper, up_to))
    with current_exam().reading() as store:
        return status_json(store, paper, standing_at(store, paper, arrival()))
