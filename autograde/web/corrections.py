"""The instructor's pages for what needs a person, and for corrections and their history."""

from typing import NamedTuple, cast

from flask import render_template, request

from autograde.errors import ExamError
from autograde.exam.marks import PartMark
from autograde.exam.records import AttemptRule
from autograde.grading.marker import Marker
from autograde.online.marking import work_by_marker
from autograde.responses.collation import Finding
from autograde.responses.read_boxes import count_boxes
from autograde.responses.scan_stack import SOURCE as SCANS
from autograde.responses.scan_stack import Stack
from autograde.search.rules import Ties
from autograde.web.forms import Outcome, acting, page_of
from autograde.web.service import current_exam
from autograde.web.staff_pages import pages
from autograde.words import counted
from autograde.workflow.correct import Corrections
from autograde.workflow.correction_proposals import correctable, question_ids
from autograde.workflow.history import Corrected, describe_history

_MOST_CHANGES_SHOWN = 1000


class _ReviewRow(NamedTuple):
    """A finding, with what the page can lead to from it: a student, a mark, a scan or a file."""

    entry: Finding
    is_known: bool
    mark: PartMark | None
    scan: int | None
    is_from_file: bool


def exam_corrections() -> Corrections:
    """Return what makes corrections to this request's exam."""
    return Corrections(current_exam().folder)


def _typed(name: str) -> str:
    return request.form.get(name, "")


def _outcome(done: Corrected) -> Outcome:
    affected = counted(done.students, "student")
    return Outcome(
        f"Done: {done.change}. It is correction {done.number}, with {affected} affected.",
        done.notices,
    )


def _scan_of_answer(finding: Finding, stack: Stack) -> int | None:
    """Return the scan on which a doubtful answer was read or typed, if it came from one."""
    if finding.file != SCANS:
        return None
    scanned = stack.pages_of(finding.student, finding.column) or [
        page for page in stack.pages if page.counts and page.student == finding.student
    ]
    return scanned[0].number if scanned else None


@pages.get("/review")
def review() -> str:
    """List the findings that need a person."""
    with current_exam().reading() as store:
        marker = Marker(store)
        shown = page_of(marker.all_findings())
        scans = {finding: page.number for page, finding in marker.stack.findings_by_page()}
        files = {source.file_name for source in store.sources()}
        known = {*marker.marked_ids(), *(paper.student for paper in marker.papers)}
        rows = []
        for finding in shown.entries:
            is_known = finding.student in known
            parts = marker.mark(finding.student).parts if is_known and finding.column else {}
            row = _ReviewRow(
                finding,
                is_known,
                mark=parts.get(finding.column),
                scan=scans.get(finding) or _scan_of_answer(finding, marker.stack),
                is_from_file=finding.file in files,
            )
            rows.append(row)
    return render_template(
        "review.html",
        has_answers=bool(marker.marked_ids()),
        boxes=count_boxes(marker.stack.pages),
        rows=rows,
        page=shown.number,
        last=shown.last,
    )


@pages.get("/history")
def history() -> str:
    """List the corrections, the latest first, with the forms for those that affect the class."""
    with current_exam().reading() as store:
        entries, columns = describe_history(store), [*question_ids(store), *correctable(store)]
        markers = work_by_marker(store)
    shown = page_of(entries[::-1])
    return render_template(
        "history.html",
        columns=columns,
        markers=markers,
        opened=request.args.get("number", 0, int),
        most_changes=_MOST_CHANGES_SHOWN,
        rows=shown.entries,
        page=shown.number,
        last=shown.last,
    )


@pages.post("/override")
@acting("overview")
def override() -> Outcome:
    """Set one student's mark for one part."""
    done = exam_corrections().override(
        _typed("student"),
        _typed("column"),
        _typed("points"),
        reason=_typed("reason"),
        penalty=False,
    )
    return _outcome(done)


@pages.post("/settle")
@acting("review")
def settle() -> Outcome:
    """Take a finding off the list, and change no mark."""
    return _outcome(exam_corrections().settle(fingerprint=_typed("entry"), reason=_typed("reason")))


@pages.post("/withdraw")
@acting("uploads")
def withdraw() -> Outcome:
    """Set aside the answers of one student, or those from one file."""
    if "student" in request.form:
        return _outcome(exam_corrections().withdraw(_typed("student"), reason=_typed("reason")))
    return _outcome(exam_corrections().withdraw_source(_typed("source"), reason=_typed("reason")))


@pages.post("/undo")
@acting("history")
def undo() -> Outcome:
    """Undo a correction, by its number."""
    if (number := request.form.get("number", type=int)) is None:
        raise ExamError("choose the correction to undo.")
    return _outcome(exam_corrections().undo(number))


@pages.post("/reweight")
@acting("history")
def reweight() -> Outcome:
    """Change the points that a part is worth."""
    done = exam_corrections().reweight(_typed("column"), _typed("points"), reason=_typed("reason"))
    return _outcome(done)


@pages.post("/accept")
@acting("history")
def accept() -> Outcome:
    """Accept another answer to a part, for one student or on every tree."""
    done = exam_corrections().accept(
        _typed("column"),
        _typed("answer"),
        student=_typed("student").strip() or None,
        everyone="everyone" in request.form,
        member=_typed("member").strip(),
        reason=_typed("reason"),
    )
    return _outcome(done)


@pages.post("/flip")
@acting("history")
def flip() -> Outcome:
    """Swap true and false in the key of one statement."""
    done = exam_corrections().flip(
        _typed("question"),
        _typed("statement"),
        member=_typed("member").strip(),
        reason=_typed("reason"),
    )
    return _outcome(done)


@pages.post("/ties")
@acting("history")
def ties() -> Outcome:
    """Mark some questions, or all, under another rule for ties."""
    rule = cast(Ties, _typed("rule"))
    questions = _typed("questions").replace(",", " ").split()
    return _outcome(exam_corrections().ties(rule, questions=questions, reason=_typed("reason")))


@pages.post("/attempts")
@acting("history")
def attempts() -> Outcome:
    """Choose which of a student's attempts counts."""
    return _outcome(exam_corrections().attempts(cast(AttemptRule, _typed("rule"))))
