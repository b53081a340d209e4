"""The instructor's pages for scans: typing in answers, and placing pages. They show no key."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from flask import Blueprint, abort, render_template, request, url_for
from werkzeug.wrappers import Response

from autograde.errors import ExamError
from autograde.exam.page_maps import Place
from autograde.exam.scans import picture_path
from autograde.grading.marker import Marker
from autograde.markup.plain import to_plain
from autograde.online.scan_work import (
    causes_of_doubt,
    is_taken_for_blank,
    needs_a_look,
    possible_slips,
    turn_scan,
)
from autograde.printing.scan_pictures import cutting, whole_page
from autograde.question.model import Posed
from autograde.responses.read_boxes import count_boxes
from autograde.responses.scan_stack import SOURCE, Page, Stack, current_stack, read_page
from autograde.web.forms import Outcome, acting, ask_first
from autograde.web.service import current_exam
from autograde.words import counted, listed
from autograde.workflow.scan import assign, set_aside, type_in

PAGES_AT_ONCE = 5
_MOST_PAGES_LISTED = 200
_MOST_CLASHES_NAMED = 8
# A box for writing that is wider than this, in points, takes a whole row of the page.
_WIDEST_NARROW_BOX = 120
_BOX_NAME = re.compile(r"(?P<scan>[0-9]{1,9}):(?P<column>.+)")

pages = Blueprint("scans", __name__, url_prefix="/scans")


class _TypingBox(NamedTuple):
    """The box in which one answer on a scan is typed, with the address of the answer's `picture`.

    `text` is what was read or typed so far, and `cause` says what is doubtful about it. A box
    that `is_in_doubt` starts with no text, and keeps waiting unless it is typed in.
    """

    name: str
    column: str
    label: str
    text: str
    cause: str
    is_wide: bool
    picture: str
    is_in_doubt: bool


class _OtherWork(NamedTuple):
    """What still waits once nothing is left to type: entries about scans in review, and marking."""

    to_review: int
    has_marking: bool


def _stack() -> Stack:
    with current_exam().reading() as store:
        return current_stack(store, current_exam().papers(store))


def _other_work(stack: Stack) -> _OtherWork:
    with current_exam().reading() as store:
        marker = Marker(store, papers=current_exam().papers(store))
        on_scans = set(stack.findings())
        to_review = sum(
            found in on_scans or found.file == SOURCE for found in marker.all_findings()
        )
        return _OtherWork(to_review, has_marking=bool(marker.awaiting_ids()))


def _questions_on(page: Page) -> list[Posed]:
    return current_exam().issued(page.paper.number) if page.paper else []


def _slips_on(page: Page) -> list[Place]:
    return possible_slips(page, _questions_on(page))


def _typing_boxes(page: Page, places: Sequence[Place]) -> list[_TypingBox]:
    questions, cells = _questions_on(page), page.cells
    causes = causes_of_doubt(page, questions)
    in_doubt = set()
    for column, read in page.scan.reads.items():
        if column in cells:
            continue
        if doubt := read.doubt or page.scan.doubts.get(column):
            in_doubt.add(column)
            causes[column] = f"{doubt}. Type what it says, or press Delete if it is empty."
        else:
            cells[column] = read.text
            doubt = f"{causes[column]}. " if column in causes else ""
            causes[column] = f"{doubt}Only a suggestion: Enter confirms it."
    labels = {
        f"{posed.id}.{part}": to_plain(item.wording)
        for posed in questions
        for part, item in posed.item_of.items()
    }
    return [
        _TypingBox(
            name=f"{page.number}:{place.column}",
            column=place.column,
            label=labels.get(place.column, "The student's id"),
            text=cells.get(place.column, ""),
            cause=causes.get(place.column, ""),
            is_wide=_is_wide(place) or place.column in in_doubt,
            picture=_picture_address(page, place),
            is_in_doubt=place.column in in_doubt,
        )
        for place in places
        if not place.is_marked_by_people
    ]


def _is_wide(place: Place) -> bool:
    left, _, right, _ = place.box
    return place.how != "write" or right - left > _WIDEST_NARROW_BOX


def _picture_address(page: Page, place: Place) -> str:
    """Return where one answer's picture is, or nothing if the scan cannot be cut up."""
    if not page.scan.is_aligned:
        return ""
    if place.column in page.scan.reads:
        return url_for("instructor.checking.cutting", scan=page.number, column=place.column)
    # With no bubble filled, the answer may be written on the tree, so more of the page is shown.
    is_unfilled = page.scan.cells.get(place.column) == ""
    tall = 1 if is_unfilled else None
    return url_for(".picture", number=page.number, sheet=page.sheet, column=place.column, tall=tall)


@pages.get("")
def overview() -> str:
    """List the pages that need a look, or else those of one student."""
    stack, wanted = _stack(), request.args.get("student")
    if wanted:
        shown = [page for page in stack.pages if page.student == wanted]
    else:
        shown = list(filter(needs_a_look, stack.pages))[:_MOST_PAGES_LISTED]
    waiting = sum(len(page.waiting) for page in stack.pages)
    return render_template(
        "scans.html",
        count=len(stack.pages),
        waiting=waiting,
        boxes=count_boxes(stack.pages),
        other=None if waiting else _other_work(stack),
        blanks=list(filter(is_taken_for_blank, stack.pages))[:_MOST_PAGES_LISTED],
        listed=shown,
        wanted=wanted,
        missing=list(stack.missing()),
    )


@pages.get("/typing")
def typing() -> str:
    """Show the next few pages that wait to be typed in.

    `after` lets several people each start at their own part of the stack. `again` lists scans just
    typed: what cannot be read on them is shown once more, in case it is the typist's slip.
    """
    after, again = request.args.get("after", 0, int), request.args.get("again", "")
    stack = _stack()
    second_looks = [
        (page, _typing_boxes(page, slips))
        for page in stack.pages
        if str(page.number) in again.split() and (slips := _slips_on(page))
    ]
    if second_looks:
        return render_template("typing.html", sheets=second_looks, again=again, after=after)
    waiting = [page for page in stack.pages if page.waiting]
    ahead = [page for page in waiting if page.number > after]
    return render_template(
        "typing.html",
        sheets=[(page, _typing_boxes(page, page.waiting)) for page in ahead[:PAGES_AT_ONCE]],
        left=len(ahead),
        earlier=len(waiting) - len(ahead),
        other=None if waiting else _other_work(stack),
        again="",
        after=after,
    )


@pages.post("/typing")
@acting("scans.typing")
def save_typing() -> Outcome:
    """Store what was typed, and lead to a second look at whatever cannot be read."""
    is_second_look = "again" in request.form
    typed = typed_in_form()
    notices = store_typed(typed, replaces=is_second_look)
    query = {"after": request.args["after"]} if "after" in request.args else {}
    if not is_second_look:
        doubtful = [page for page in _stack().pages if page.number in typed and _slips_on(page)]
        if doubtful:
            query["again"] = " ".join(str(page.number) for page in doubtful)
    message = f"What was typed on {counted(len(typed), 'scan')} is saved." if typed else ""
    return Outcome(message, notices, query)


def typed_in_form() -> dict[int, dict[str, str]]:
    """Return the texts in the form's boxes, by scan and column."""
    typed: dict[int, dict[str, str]] = {}
    for name, text in request.form.items():
        if box := _BOX_NAME.fullmatch(name):
            typed.setdefault(int(box["scan"]), {})[box["column"]] = " ".join(text.split())
    return typed


def store_typed(typed: dict[int, dict[str, str]], *, replaces: bool) -> list[str]:
    """Store what was typed, and return any notice for the typist."""
    if clashes := type_in(current_exam().folder, typed, replaces=replaces, confirm=ask_first):
        where = listed(clashes, most=_MOST_CLASHES_NAMED)
        return [f"Someone had already typed something else, which stays: {where}."]
    return []


@pages.get("/<int(max=999999999):number>")
def one(number: int) -> str:
    """Show one scan, with all that was read or typed on it."""
    page = next((page for page in _stack().pages if page.number == number), None)
    if page is None:
        abort(404)
    boxes = _typing_boxes(page, page.places) if page.counts else []
    return render_template("scan.html", page=page, entries=boxes)


@pages.post("/<int(max=999999999):number>")
@acting("scans.one")
def change_one(number: int) -> Outcome:
    """Assign a scan, set it aside, bring it back, or replace what it says."""
    action = request.form.get("do")
    if action == "assign":
        page_number = request.form.get("page", "")
        if not re.fullmatch(r"[0-9]{1,3}", page_number):
            raise ExamError("give the page's number, from its foot.")
        student = request.form.get("student", "").strip()
        assign(current_exam().folder, number, student, int(page_number), confirm=ask_first)
        return Outcome(f"Scan {number} is assigned to {student}.")
    if action in ("aside", "back"):
        set_aside(current_exam().folder, number, undo=action == "back")
        return Outcome(f"Scan {number} is {'back' if action == 'back' else 'set aside'}.")
    if "turn" in request.form:
        turn_scan(current_exam().folder, number, request.form["turn"])
        return Outcome(f"Scan {number} is turned.")
    store_typed(typed_in_form(), replaces=True)
    return Outcome(f"What scan {number} says is saved.")


@pages.get("/<int(max=999999999):number>/picture")
def picture(number: int) -> Response:
    """Return a scan's picture, or with `sheet` and `column` the piece that holds one answer."""
    sheet, column = request.args.get("sheet", 0, int), request.args.get("column")
    place = None
    with current_exam().reading() as store:
        if (page := read_page(store, number)) is None:
            abort(404)
        if store.scans.has_sheet(sheet):
            _, _, page_map = store.scans.sheet(sheet)
            place = next((each for each in page_map.places if each.column == column), None)
    path = picture_path(current_exam().folder, page.scan.digest)
    if not path.is_file():
        abort(404, "The picture is not in the exam's folder.")
    data = cutting(path, place, "tall" in request.args) if place else whole_page(path, page.turn)
    return Response(data, mimetype="image/jpeg")
