"""The instructor's pages for what needs a person, and for corrections and their history."""

from typing import Any, cast

from flask import render_template, request

from autograde.errors import ExamError
from autograde.exam.records import AttemptRule
from autograde.grading.marker import Marker
from autograde.search.rules import Ties
from autograde.web.forms import Outcome, acting, page_of
from autograde.web.service import desk
from autograde.web.sign_in import pages
from autograde.words import counted
from autograde.workflow.correct import Corrections
from autograde.workflow.correction_proposals import correctable
from autograde.workflow.history import Corrected, describe_history

_MOST_CHANGES_SHOWN = 1000


def _corrections() -> Corrections:
    return Corrections(desk().folder)


def _field(name: str) -> str:
    return request.form.get(name, "")


def _outcome(done: Corrected) -> Outcome:
    affected = counted(done.students, "student")
    return Outcome(
        f"Done: {done.change}. It is correction {done.number}, with {affected} affected.",
        done.notices,
    )


@pages.get("/review")
def review() -> str:
    with desk().reading() as store:
        marker = Marker(store)
        shown = page_of(marker.all_findings())
        scans = {entry: page.number for page, entry in marker.stack.findings_by_page()}
        files = {source.file_name for source in store.sources()}
        known = {*marker.marked_ids(), *(paper.student for paper in marker.papers)}
        rows: list[dict[str, Any]] = []
        for entry in shown["rows"]:
            is_known = entry.student in known
            parts = marker.mark(entry.student).parts if is_known and entry.column else {}
            rows.append(
                {
                    "entry": entry,
                    "is_known": is_known,
                    "mark": parts.get(entry.column),
                    "scan": scans.get(entry),
                    "is_from_file": entry.file in files,
                }
            )
    return render_template("review.html", **shown | {"rows": rows})


@pages.get("/history")
def history() -> str:
    with desk().reading() as store:
        entries, columns = describe_history(store), correctable(store)
    return render_template(
        "history.html",
        columns=columns,
        opened=request.args.get("number", 0, int),
        most_changes=_MOST_CHANGES_SHOWN,
        **page_of(entries[::-1]),
    )


@pages.post("/override")
@acting("overview")
def override() -> Outcome:
    done = _corrections().override(
        _field("student"),
        _field("column"),
        _field("points"),
        reason=_field("reason"),
        penalty=False,
    )
    return _outcome(done)


@pages.post("/settle")
@acting("review")
def settle() -> Outcome:
    return _outcome(_corrections().settle(fingerprint=_field("entry"), reason=_field("reason")))


@pages.post("/withdraw")
@acting("uploads")
def withdraw() -> Outcome:
    if "student" in request.form:
        return _outcome(_corrections().withdraw(_field("student"), reason=_field("reason")))
    return _outcome(_corrections().withdraw_source(_field("source"), reason=_field("reason")))


@pages.post("/undo")
@acting("history")
def undo() -> Outcome:
    if (number := request.form.get("number", type=int)) is None:
        raise ExamError("choose the correction to undo.")
    return _outcome(_corrections().undo(number))


@pages.post("/reweight")
@acting("history")
def reweight() -> Outcome:
    done = _corrections().reweight(_field("column"), _field("points"), reason=_field("reason"))
    return _outcome(done)


@pages.post("/accept")
@acting("history")
def accept() -> Outcome:
    done = _corrections().accept(
        _field("column"),
        _field("answer"),
        student=_field("student").strip() or None,
        everyone="everyone" in request.form,
        reason=_field("reason"),
    )
    return _outcome(done)


@pages.post("/ties")
@acting("history")
def ties() -> Outcome:
    rule, questions = cast(Ties, _field("rule")), _field("questions").replace(",", " ").split()
    return _outcome(_corrections().ties(rule, questions=questions, reason=_field("reason")))


@pages.post("/attempts")
@acting("history")
def attempts() -> Outcome:
    return _outcome(_corrections().attempts(cast(AttemptRule, _field("rule"))))
