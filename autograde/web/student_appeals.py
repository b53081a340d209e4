"""The routes by which a student asks for a part to be looked at again, and reads the reply."""

import secrets
from functools import partial
from typing import Any, NamedTuple

import msgspec
from flask import redirect, render_template, request, url_for
from werkzeug.wrappers import Response

from autograde.exam.appeals import Appeal
from autograde.exam.records import Paper
from autograde.language import decimal_text
from autograde.online.appeals import (
    MAX_FOR_A_PART,
    MAX_REASON,
    check_marks_are_shown,
    make_appeal,
    obstacle,
)
from autograde.online.refusals import InvalidAnswers, Refusal
from autograde.web.service import arrival, body, current_exam, paper_of
from autograde.web.students import marks_of, pages


class _Request(msgspec.Struct, forbid_unknown_fields=True):
    """An appeal, as a program sends it."""

    column: str
    reason: str


class _AppealsShown(NamedTuple):
    """A student's appeals, with what the form for another needs. `once` names this showing."""

    made: list[Appeal]
    once: str
    longest: int = MAX_REASON
    most: int = MAX_FOR_A_PART

    @property
    def longest_in_words(self) -> str:
        return decimal_text(self.longest)

    def may_ask(self, column: str) -> bool:
        return not obstacle(self.made, column)


@pages.app_template_global()
def appeals_of(student: str) -> _AppealsShown:
    """Return what a page that shows this student's marks says of appeals."""
    with current_exam().reading() as store:
        return _AppealsShown(store.appeals.of(student), secrets.token_urlsafe(12))


def _appeal(token: str, column: str, reason: str) -> Paper:
    arrived = arrival()
    with current_exam().reading() as store:
        paper = paper_of(store, token)
        check_marks_are_shown(store, paper, arrived)
        columns = marks_of(store, paper.student).marks.parts
    current_exam().write(
        partial(
            make_appeal, paper=paper, column=column, reason=reason, columns=columns, arrived=arrived
        )
    )
    return paper


def _appeals_json(paper: Paper) -> dict[str, Any]:
    return {
        "appeals": [
            {
                "number": appeal.number,
                "column": appeal.column,
                "reason": appeal.reason,
                "made": appeal.made,
                "replies": [{"text": reply.text, "made": reply.made} for reply in appeal.replies],
            }
            for appeal in appeals_of(paper.student).made
        ]
    }


@pages.post("/p/<token>/appeals")
def send_appeal(token: str) -> Response | tuple[str, int]:
    """Take an appeal from the page's form. One that is refused is shown with what was typed."""
    column, reason = request.form.get("column", ""), request.form.get("reason", "")
    anchor = "appeals-" + column.partition(".")[0]
    back = partial(url_for, "students.page", token=token, _anchor=anchor)
    try:
        _appeal(token, column, reason)
    except Refusal as refusal:
        page = render_template(
            "appeal_refused.html", message=refusal.message, reason=reason, back=back()
        )
        return page, 400 if isinstance(refusal, InvalidAnswers) else 403
    return redirect(back(sent=request.form.get("once") or None), 303)


@pages.get("/api/p/<token>/appeals")
def read_appeals(token: str) -> dict[str, Any]:
    """Return the student's appeals, with the replies to them."""
    with current_exam().reading() as store:
        paper = paper_of(store, token)
        check_marks_are_shown(store, paper, arrival())
    return _appeals_json(paper)


@pages.post("/api/p/<token>/appeals")
def add_appeal(token: str) -> dict[str, Any]:
    """Take an appeal, and return all of the student's."""
    wanted = body(_Request)
    return _appeals_json(_appeal(token, wanted.column, wanted.reason))
