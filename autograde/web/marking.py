"""The pages on which staff mark written answers. They show no student's name or id."""

from functools import partial
from typing import Any

from flask import Blueprint, abort, redirect, render_template, request, session, url_for
from werkzeug.wrappers import Response

from autograde.errors import ExamError, after
from autograde.exam.marks import mark_text
from autograde.exam.store import Store, open_store
from autograde.markup.html import to_html, to_inline_html
from autograde.markup.pictures import picture_names
from autograde.online.answer_lists import AnswerList
from autograde.online.marking import find_script, place_in_queue
from autograde.printing.lone_cutting import can_be_cut, lone_cutting
from autograde.printing.scan_pictures import written_cutting
from autograde.question.model import Reason
from autograde.question.prompts import prompt_of
from autograde.remedies import Message, Remedy
from autograde.web.boards import board
from autograde.web.changes import record
from autograde.web.forms import Outcome, acting, keeping_input, sentence
from autograde.web.rich_text import picture_address, picture_reply
from autograde.web.service import current_exam
from autograde.web.who_marks import who_marks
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
    return who_marks().name


def _last_marked() -> str:
    """Return the address of the answer that this browser last marked, if it is in this exam."""
    here = current_exam().folder.name
    if "last_marked" not in session or session.get("last_marked_in", here) != here:
        return ""
    column, handle = session["last_marked"]
    return _address_of(column, handle) if who_marks().has(column) else ""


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
        parts = [part for part in parts_to_mark(store) if who_marks().has(part.column)]
    return render_template(
        "marking.html",
        parts=parts,
        who=who_marks(),
        last_marked=_last_marked(),
        longest_name=MAX_MARKER_NAME,
        finished=request.args.get("finished"),
    )


@pages.post("/name")
@keeping_input("marking.overview")
def give_name() -> Response:
    """Keep the marker's name for this sign-in."""
    if who_marks().is_signed_in:
        raise ExamError("you mark under the name of your account. Change it there.")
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
    """Return a correction's reason. Only under `serve` is there no other record of who made it."""
    is_typed = _marker() and not who_marks().is_signed_in
    return f"By {_marker()}, on the marking page." if is_typed else ""


@pages.get("/<column>/<handle>")
def answer(column: str, handle: str) -> str | Response:
    """Show one answer, beside its question, model answer and rubric."""
    if not _marker():
        return redirect(url_for(".overview"))
    listed, shown = _answer_at(column, handle)
    posed, sees_all = shown.question.posed, who_marks().sees_all
    # The solved tree is the key of the question's other parts.
    solution = shown.question.explanation.marks if sees_all else None
    address = partial(_picture_address, column, handle)
    return render_template(
        "marking_answer.html",
        answer=shown,
        place=place_in_queue(listed, handle),
        posed=posed,
        tree=board(posed.figure, solution) if posed.figure else None,
        asked=prompt_of(shown.item).question,
        model_answer=_model_answer(shown),
        blocks=partial(to_html, picture_address=address),
        inline=partial(to_inline_html, picture_address=address),
        is_shown=lambda page: sees_all or can_be_cut(page),
        who=who_marks(),
        last_marked=_last_marked(),
        is_by_code=request.args.get("by") == "code",
        language=current_exam().language,
        mark_text=mark_text,
    )


def _model_answer(shown: AnswerToMark) -> str:
    reason = shown.question.explanation.reasons.get(shown.item.name, Reason())
    return shown.item.own_text(reason.text)


def _picture_address(column: str, handle: str, name: str) -> str:
    if who_marks().sees_all:
        return picture_address(name)
    return url_for(".picture", column=column, handle=handle, name=name)


@pages.get("/<column>/<handle>/picture")
def picture(column: str, handle: str) -> Response:
    """Return the picture of this `name`, if an answer's page shows it. Others may hold a key."""
    name, (_, shown) = request.args.get("name", ""), _answer_at(column, handle)
    texts = [*shown.question.posed.texts, prompt_of(shown.item).question, _model_answer(shown)]
    texts += [shown.item.own_text(line.text) for line in shown.rubric]
    is_shown = any(name in picture_names(text) for text in texts)
    with current_exam().reading() as store:
        return picture_reply(store.pictures.get(name) if is_shown else None)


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
    session["last_marked"], session["last_marked_in"] = [column, handle], current_exam().folder.name
    record(f"Marked an answer in {column}.")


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
    cut = written_cutting if who_marks().sees_all else lone_cutting
    data = cut(current_exam().folder, shown.pages[position], column, more="more" in request.args)
    if data is None:
        abort(404, "The picture is not in the exam's folder.")
    return Response(data, mimetype="image/jpeg")
