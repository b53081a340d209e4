"""The instructor's page for checking handwriting. It shows no key, mark or name."""

from typing import Any

from flask import Blueprint, abort, render_template, request
from werkzeug.wrappers import Response

from autograde.errors import ExamError, message_of
from autograde.exam.page_maps import ID_COLUMN
from autograde.online.answers import unreadable
from autograde.online.checking import doubt_about, grouped
from autograde.printing.box_cuttings import box_cutting
from autograde.responses.paper_index import index_of
from autograde.responses.read_boxes import read_boxes
from autograde.responses.scan_stack import Page, current_stack, read_page
from autograde.web.changes import record
from autograde.web.forms import Unconfirmed, is_confirmed, sentence
from autograde.web.scans import store_typed, typed_in_form
from autograde.web.service import current_exam
from autograde.words import counted

# The browser is sent this many boxes of each group, and asks again after each screenful.
_MOST_SENT_OF_A_GROUP = 400

_Typed = dict[int, dict[str, str]]

pages = Blueprint("checking", __name__, url_prefix="/scans/checking")


@pages.get("")
def show() -> str:
    """Show the boxes that wait, or with `accepted` those that count by themselves."""
    return render_template("checking.html", is_accepted="accepted" in request.args)


@pages.get("/boxes")
def boxes() -> dict[str, Any]:
    """Return the groups of boxes to show, with the first boxes of each."""
    with current_exam().reading() as store:
        papers = current_exam().papers(store)
        found, index = read_boxes(current_stack(store, papers).pages), index_of(papers)
    if "accepted" in request.args:
        wanted = [box for box in found if box.is_accepted]
    else:
        wanted = [box for box in found if box.text is None]
    groups = []
    for group in grouped(wanted, index):
        first = [
            {
                "scan": box.page.number,
                "column": box.column,
                "read": box.read.text,
                "doubt": doubt_about(box, index),
                "isId": box.column == ID_COLUMN,
            }
            for box in group.boxes[:_MOST_SENT_OF_A_GROUP]
        ]
        about = {"title": group.title, "oneByOne": group.one_by_one, "count": len(group.boxes)}
        groups.append(about | {"boxes": first})
    return {"groups": groups}


@pages.get("/cutting")
def cutting() -> Response:
    """Return the picture of the box that a `scan` has for a `column`."""
    with current_exam().reading() as store:
        page = read_page(store, request.args.get("scan", 0, int))
    column = request.args.get("column", "")
    jpeg = box_cutting(current_exam().folder, page, column) if page else None
    if jpeg is None:
        abort(404, "The picture is not in the exam's folder.")
    return Response(jpeg, mimetype="image/jpeg")


@pages.post("")
def save() -> dict[str, Any]:
    """Store a screenful, unless something in it must be mended or `confirmed` first.

    What another person has stored stays. To change their own word, a sender gives it as `was`,
    once for each text that they have sent, since a reply may have been lost.
    """
    typed = typed_in_form()
    with current_exam().reading() as store:
        scans = [page for number in typed if (page := read_page(store, number))]
    if not is_confirmed() and (causes := _possible_slips(typed, scans)):
        advice = "Mend what is marked. If it is what the student wrote, confirm again."
        return {"saved": False, "asks": True, "notices": [advice], "causes": causes}
    try:
        notices = _store(typed, scans)
    except Unconfirmed as question:
        notices = [*question.doubts, "Mend it, or confirm again."]
        return {"saved": False, "asks": True, "notices": notices, "causes": {}}
    except ExamError as error:
        return {
            "saved": False,
            "asks": False,
            "notices": [sentence(message_of(error))],
            "causes": {},
        }
    count = sum(map(len, typed.values()))
    record(f"Checked {counted(count, 'box', 'boxes')} of handwriting.")
    return {"saved": True, "asks": False, "notices": notices, "causes": {}}


def _possible_slips(typed: _Typed, scans: list[Page]) -> dict[str, str]:
    """Return, by the box's name, why each text that is no answer cannot be read."""
    causes = {}
    for page in scans:
        if page.paper:
            cells = typed[page.number]
            questions = current_exam().issued(page.paper.number, cells)
            for column, cause in unreadable(cells, questions).items():
                causes[f"{page.number}:{column}"] = cause
    return causes


def _store(typed: _Typed, scans: list[Page]) -> list[str]:
    """Store the sender's changes to their own word, and then the rest. Return any notice."""
    own: _Typed = {}
    for page in scans:
        for column, text in typed[page.number].items():
            if page.notes.get(column) in request.form.getlist(f"was {page.number}:{column}"):
                own.setdefault(page.number, {})[column] = text
    if own:
        store_typed(own, replaces=True)
    return store_typed(typed, replaces=False)
