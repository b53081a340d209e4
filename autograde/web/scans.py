"""The instructor's pages for scans: typing in answers, and placing pages. They show no key."""

import re
from typing import Any

from flask import Blueprint, abort, render_template, request, url_for
from werkzeug.wrappers import Response

from autograde.errors import ExamError
from autograde.exam.page_maps import Place
from autograde.exam.scans import BLANK, picture_path
from autograde.printing.scan_pictures import cutting
from autograde.responses.scan_stack import Page, Stack, current_stack
from autograde.web.forms import Outcome, acting, ask_first
from autograde.web.service import desk, unreadable
from autograde.words import listed
from autograde.workflow import scan as scanning

PAGES_AT_ONCE = 5
_LISTED = 200

pages = Blueprint("scans", __name__, url_prefix="/scans")


def _stack() -> Stack:
    with desk().reading() as store:
        return current_stack(store, desk().papers(store))


def _entries(page: Page, places: list[Place] | tuple[Place, ...]) -> list[dict[str, Any]]:
    assert page.paper
    questions, cells = desk().issued(page.paper.number), page.cells
    causes = unreadable(cells, questions)
    labels = {
        f"{q.id}.{part}": item.label for q in questions for item in q.items for part in item.parts
    }
    return [
        {
            "name": f"{page.number}:{place.column}",
            "column": place.column,
            "label": labels.get(place.column, "The student's id"),
            "text": cells.get(place.column),
            "cause": causes.get(place.column)
            or ("" if place.column in cells else page.doubts.get(place.column, "")),
            "is_wide": place.how != "write" or place.box[2] - place.box[0] > 120,
            "picture": page.scan.is_aligned
            and url_for(
                ".picture",
                number=page.number,
                sheet=page.sheet,
                column=place.column,
                tall=1 if page.scan.cells.get(place.column) == "" else None,
            ),
        }
        for place in places
    ]


@pages.get("")
def overview() -> str:
    stack = _stack()
    odd = [
        page
        for page in stack.pages
        if page.is_set_aside or page.repeats or not (page.paper or page.scan.cause == BLANK)
    ]
    wanted = request.args.get("student")
    return render_template(
        "scans.html",
        count=len(stack.pages),
        waiting=sum(len(page.waiting) for page in stack.pages),
        blanks=[page for page in stack.pages if not page.paper and page.scan.cause == BLANK][
            :_LISTED
        ],
        listed=[page for page in stack.pages if page.student == wanted]
        if wanted
        else odd[:_LISTED],
        wanted=wanted,
        missing=list(stack.missing()),
    )


@pages.get("/typing")
def typing() -> str:
    """`after` lets several people each start at their own part of the stack.

    `again` lists scans just typed. What cannot be read on them is shown once more, in case it is
    the typist's slip.
    """
    after, again = request.args.get("after", 0, int), request.args.get("again", "")
    stack = _stack()
    sheets = [
        (page, _unreadable(page)) for page in stack.pages if str(page.number) in again.split()
    ]
    if sheets := [(page, entries) for page, entries in sheets if entries]:
        return render_template("typing.html", sheets=sheets, again=again, after=after)
    waiting = [page for page in stack.pages if page.waiting]
    ahead = [page for page in waiting if page.number > after]
    return render_template(
        "typing.html",
        sheets=[(page, _entries(page, page.waiting)) for page in ahead[:PAGES_AT_ONCE]],
        left=len(ahead),
        is_any_earlier=len(waiting) > len(ahead),
        again="",
        after=after,
    )


def _unreadable(page: Page) -> list[dict[str, Any]]:
    entries = _entries(page, page.places) if page.counts else []
    return [entry for entry in entries if entry["cause"] and entry["column"] in page.notes]


@pages.post("/typing")
@acting("scans.typing")
def save_typing() -> Outcome:
    is_second_look = "again" in request.form
    typed, notices = _store(replaces=is_second_look)
    query = {"after": request.args["after"]} if "after" in request.args else {}
    if not is_second_look:
        doubtful = [p.number for p in _stack().pages if p.number in typed and _unreadable(p)]
        if doubtful:
            query["again"] = " ".join(map(str, doubtful))
    return Outcome(notices=notices, query=query)


def _store(*, replaces: bool) -> tuple[dict[int, dict[str, str]], list[str]]:
    """Store the form's boxes. Returns them by scan and column, and any notice."""
    typed: dict[int, dict[str, str]] = {}
    for name, text in request.form.items():
        if found := re.fullmatch(r"([0-9]{1,9}):(.+)", name):
            typed.setdefault(int(found[1]), {})[found[2]] = " ".join(text.split())
    if taken := scanning.type_in(desk().folder, typed, replaces=replaces, confirm=ask_first):
        where = listed(taken, most=8)
        return typed, [f"Someone had already typed something else, which stays: {where}."]
    return typed, []


@pages.get("/<int(max=999999999):number>")
def one(number: int) -> str:
    page = next((page for page in _stack().pages if page.number == number), None) or abort(404)
    return render_template(
        "scan.html", page=page, entries=_entries(page, page.places) if page.counts else []
    )


@pages.post("/<int(max=999999999):number>")
@acting("scans.one")
def change_one(number: int) -> Outcome:
    action = request.form.get("do")
    if action == "assign":
        if not re.fullmatch(r"[0-9]{1,3}", page_number := request.form.get("page", "")):
            raise ExamError("give the page's number, from its foot.")
        student = request.form.get("student", "").strip()
        scanning.assign(desk().folder, number, student, int(page_number), confirm=ask_first)
    elif action in ("aside", "back"):
        scanning.set_aside(desk().folder, number, undo=action == "back")
    else:
        _store(replaces=True)
    return Outcome("That is saved.")


@pages.get("/<int(max=999999999):number>/picture")
def picture(number: int) -> Response:
    with desk().reading() as store:
        scan = store.scans.scan(number) or abort(404)
        sheet = request.args.get("sheet", 0, int)
        places = store.scans.sheet(sheet)[2].places if store.scans.has_sheet(sheet) else ()
    if not (path := picture_path(desk().folder, scan.digest)).is_file():
        abort(404, "The picture is not in the exam's folder.")
    place = next((place for place in places if place.column == request.args.get("column")), None)
    data = cutting(path, place, "tall" in request.args) if place else path.read_bytes()
    return Response(data, mimetype="image/jpeg")
