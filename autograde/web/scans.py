"""The instructor's pages for scans: typing in answers, and placing pages. They show no key."""

import re
from typing import Any

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from werkzeug.wrappers import Response

from autograde.errors import ExamError
from autograde.exam.scans import BLANK, picture_path
from autograde.exam.sheets import Place
from autograde.formats.scanned import cutting
from autograde.grading.stack import Page, Stack
from autograde.web.service import desk, unreadable
from autograde.words import listed
from autograde.workflow import scanning

PAGES_AT_ONCE = 5
_LISTED = 200

pages = Blueprint("scans", __name__, url_prefix="/scans")


def _stack() -> Stack:
    with desk().reading() as store:
        return Stack(store, desk().papers(store))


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


@pages.route("/typing", methods=["GET", "POST"])
def typing() -> Response | str:
    """`after` lets several people each start at their own part of the stack."""
    after = request.args.get("after", 0, int)
    if request.method == "POST":
        typed = _store(replaces="again" in request.form)
        stack = _stack()
        # What cannot be read is shown again once, in case it is the typist's slip.
        doubtful = [
            page for page in stack.pages if page.number in typed and "again" not in request.form
        ]
        sheets = [
            (p, [e for e in _entries(p, p.places) if e["cause"] and e["column"] in typed[p.number]])
            for p in doubtful
        ]
        if sheets := [sheet for sheet in sheets if sheet[1]]:
            return render_template("typing.html", sheets=sheets, left=0, again=True, after=after)
        return redirect(url_for(".typing", after=after or None), 303)
    waiting = [page for page in _stack().pages if page.number > after and page.waiting]
    sheets = [(page, _entries(page, page.waiting)) for page in waiting[:PAGES_AT_ONCE]]
    return render_template(
        "typing.html", sheets=sheets, left=len(waiting), again=False, after=after
    )


def _store(*, replaces: bool) -> dict[int, dict[str, str]]:
    typed: dict[int, dict[str, str]] = {}
    for name, text in request.form.items():
        if found := re.fullmatch(r"([0-9]{1,9}):(.+)", name):
            typed.setdefault(int(found[1]), {})[found[2]] = " ".join(text.split())
    if taken := scanning.type_in(desk().folder, typed, replaces=replaces):
        where = listed(taken, most=8)
        flash(f"Someone had already typed something else, which stays: {where}.", "error")
    return typed


@pages.route("/<int(max=999999999):number>", methods=["GET", "POST"])
def one(number: int) -> Response | str:
    if request.method == "POST":
        action = request.form.get("do")
        if action == "assign":
            if not re.fullmatch(r"[0-9]{1,3}", page_number := request.form.get("page", "")):
                raise ExamError("give the page's number, from its foot.")
            scanning.assign(
                desk().folder, number, request.form.get("student", "").strip(), int(page_number)
            )
        elif action in ("aside", "back"):
            scanning.set_aside(desk().folder, number, undo=action == "back")
        else:
            _store(replaces=True)
        flash("That is saved.")
        return redirect(url_for(".one", number=number), 303)
    page = next((page for page in _stack().pages if page.number == number), None) or abort(404)
    return render_template(
        "scan.html", page=page, entries=_entries(page, page.places) if page.counts else []
    )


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
