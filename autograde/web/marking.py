"""The pages on which staff mark written answers. They show no student's name or id."""

from typing import Any

from flask import Blueprint, abort, redirect, render_template, request, session, url_for
from werkzeug.wrappers import Response

from autograde.errors import ExamError, after
from autograde.exam.marks import mark_text
from autograde.exam.store import Store, open_store
from autograde.online.answer_lists import AnswerList
from autograde.online.marking import find_script, place_in_queue
from autograde.printing.scan_pictures import written_cutting
from autograde.question.model import Reason
from autograde.question.prompts import prompt_of
from autograde.remedies import Message, Remedy
from autograde.web.boards import board
from autograde.web.forms import Outcome, acting, keeping_input, sentence
from autograde.web.service import current_exam
from autograde.words import counted
from autograde.workflow.correct import Corrections
from autograde.workflow.grade import grade
from autograde.workflow.marking_page import (
    MAX_MARKER_NAME,
    AnswerToMark,
    MarkedMeanwhile,
    answer_to_mark,
    claim_next,
    give_mark,
    marker_name,
    parts_to_mark,
    take_back,
)

pages = Blueprint("marking", __name__, url_prefix="/marking")


def _typed(name: str) -> str:
    return request.form.get(name, "")


def _marker() -> str:
    """Return the name that this browser marks under, or nothing if it has not given one."""
    return str(session.get("marker", ""))


def _last_marked() -> str:
    """Return the address of the answer that this browser last marked, if there is one."""
    return _address_of(*session["last_marked"]) if "last_marked" in session else ""


def _list_of(store: Store, column: str) -> AnswerList:
    return current_exam().answer_lists.of(store, column)


def _answer_at(column: str, handle: str) -> tuple[AnswerList, AnswerToMark]:
    """Return the list of a column, and the answer that an address names."""
    with open_store(current_exam().folder) as store:
        try:
            listed = _list_of(store, column)
            student = listed.student_with(handle)
            return listed, answer_to_mark(store, column, handle, student=student)
        except ExamError as error:
            abort(404, sentence(error.message))


def _take_next(column: str, last: str = "") -> str | None:
    with open_store(current_exam().folder) as store:
        listed = _list_of(store, column)
        return claim_next(store, column, _marker(), listed.answers, listed.markings, after=last)


def _address_of(column: str, handle: str | None) -> str:
    """Return where an answer is. With none left to take, that is the list of parts."""
    if handle is None:
        return url_for(".overview", finished=column)
    return url_for(".answer", column=column, handle=handle)


@pages.get("")
def overview() -> str:
    """List the parts that people mark, with how far each has got."""
    with open_store(current_exam().folder) as store:
        parts = parts_to_mark(store)
    return render_template(
        "marking.html",
        parts=parts,
        marker=_marker(),
        last_marked=_last_marked(),
        longest_name=MAX_MARKER_NAME,
        finished=request.args.get("finished"),
    )


@pages.post("/name")
@keeping_input("marking.overview")
def give_name() -> Response:
    """Keep the marker's name for this sign-in."""
    session["marker"] = marker_name(_typed("marker"))
    return redirect(url_for(".overview"), 303)


@pages.post("/start")
@keeping_input("marking.overview")
def start() -> Response:
    """Lead to the next answer that needs marking, or with `first` to the first of all."""
    column = _typed("column")
    if "first" not in request.form:
        return redirect(_address_of(column, _take_next(column)), 303)
    with open_store(current_exam().folder) as store:
        answers = list(_list_of(store, column).answers.values())
    if not answers:
        raise ExamError(f"{column} has no answers yet.")
    return redirect(_address_of(column, answers[0].handle), 303)


@pages.post("/find")
@keeping_input("marking.overview")
def find() -> Response:
    """Lead to the answer on the paper with a code."""
    column = _typed("column")
    with open_store(current_exam().folder) as store:
        handle = find_script(store, column, _typed("code"))
    return redirect(url_for(".answer", column=column, handle=handle, by="code"), 303)


@pages.post("/zero")
@acting("marking.overview")
def zero_blanks() -> Outcome:
    """Give 0 to every unmarked answer that was left blank online."""
    done = Corrections(current_exam().folder).zero_blanks(_typed("column"), reason=_by_whom())
    blanks = counted(done.students, "blank answer has", "blank answers have")
    return Outcome(f"{blanks} 0 now. It is correction {done.number}, under History.")


def _by_whom() -> str:
    return f"By {_marker()}, on the marking page." if _marker() else ""


@pages.get("/<column>/<handle>")
def answer(column: str, handle: str) -> str | Response:
    """Show one answer, beside its question, model answer and rubric."""
    if not _marker():
        return redirect(url_for(".overview"))
    listed, shown = _answer_at(column, handle)
    posed, item = shown.question.posed, shown.item
    reason = shown.question.explanation.reasons.get(item.name, Reason())
    return render_template(
        "marking_answer.html",
        answer=shown,
        place=place_in_queue(listed, handle),
        posed=posed,
        tree=board(posed.figure, shown.question.explanation.marks) if posed.figure else None,
        asked=prompt_of(item).question,
        model_answer=item.own_text(reason.text),
        marker=_marker(),
        last_marked=_last_marked(),
        is_by_code=request.args.get("by") == "code",
        language=current_exam().language,
        mark_text=mark_text,
    )


@pages.post("/<column>/<handle>")
def save(column: str, handle: str) -> tuple[dict[str, Any], int]:
    """Store a marking if the form has a `version`, and with `onward` take the next answer.

    The page's script sends this, so the reply is JSON: the `next` address, or an `error`.
    """
    try:
        if "version" in request.form:
            _store_marking(column, handle)
        return {"next": _move_on(column, handle) if "onward" in request.form else ""}, 200
    except ExamError as error:
        status = 409 if isinstance(error, MarkedMeanwhile) else 400
        return {"error": sentence(error.message)}, status


def _move_on(column: str, handle: str) -> str:
    """Return where to go next. The class is marked only at the end, since that takes a while."""
    following = _take_next(column, handle)
    if following is None:
        with after("the marks are stored", Message(Remedy.FINISH)):
            grade(current_exam().folder)
    return _address_of(column, following)


def _store_marking(column: str, handle: str) -> None:
    met = request.form.getlist("met", type=int)
    with open_store(current_exam().folder) as store:
        give_mark(
            store,
            column,
            handle,
            student=_list_of(store, column).student_with(handle),
            marker=_marker(),
            version=_typed("version"),
            met=met if met or "zero" in request.form else None,
            points=_typed("points"),
            comment=_typed("comment"),
        )
    session["last_marked"] = [column, handle]


@pages.post("/<column>/<handle>/back")
@acting("marking.answer")
def take_mark_back(column: str, handle: str) -> Outcome:
    """Take back this marker's last marking of an answer."""
    with open_store(current_exam().folder) as store:
        student, version = _list_of(store, column).student_with(handle), _typed("seen")
        take_back(store, column, handle, marker=_marker(), version=version, student=student)
    return Outcome("Your marking is taken back, and the answer stands as it did before.")


@pages.post("/<column>/<handle>/criterion")
@acting("marking.answer")
def change_criterion(column: str, handle: str) -> Outcome:
    """Change a criterion's points or wording, and mark again everyone who meets it."""
    done = Corrections(current_exam().folder).criterion(
        column,
        request.form.get("number", 0, int),
        _typed("points"),
        text=_typed("text"),
        member=_typed("member"),
        reason=_by_whom(),
    )
    changed = counted(done.students, "mark has", "marks have")
    return Outcome(
        f"The criterion is changed, and {changed} changed with it. It is correction "
        f"{done.number}, under History.",
        done.notices,
    )


@pages.get("/<column>/<handle>/scan/<int:position>")
def scan(column: str, handle: str, position: int) -> Response:
    """Return the answer as it was scanned, and with `more` the rest of its page, less the name."""
    _, shown = _answer_at(column, handle)
    if position >= len(shown.pages):
        abort(404)
    page = shown.pages[position]
    data = written_cutting(current_exam().folder, page, column, more="more" in request.args)
    if data is None:
        abort(404, "The picture is not in the exam's folder.")
    return Response(data, mimetype="image/jpeg")
