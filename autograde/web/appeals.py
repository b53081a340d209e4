"""The staff's pages for appeals: those that wait, and replying to one."""

from flask import Blueprint, abort, g, render_template, request

from autograde.display.part_names import part_labels
from autograde.exam.appeals import Appeal
from autograde.exam.records import Paper
from autograde.exam.sittings import stamp
from autograde.exam.store import Store
from autograde.online.attempts import standing_at
from autograde.online.replies import MAX_REPLY, Decision, reply_to, version_of
from autograde.web import staff_pages, views
from autograde.web.corrections import exam_corrections
from autograde.web.forms import Outcome, acting, page_of
from autograde.web.service import arrival, current_exam
from autograde.web.students import marks_of

pages = Blueprint("appeals", __name__, url_prefix="/appeals")


@pages.app_template_global()
def waiting_appeals() -> int:
    """Return how many of this exam's appeals have no reply."""
    with current_exam().reading() as store:
        return store.appeals.waiting_count()


def _papers_by_student(store: Store) -> dict[str, Paper]:
    return {paper.student: paper for paper in current_exam().papers(store)}


def _label(appeal: Appeal, paper: Paper) -> str:
    return part_labels(current_exam().issued(paper.number)).get(appeal.column, "")


@pages.get("")
def overview() -> str:
    """List the appeals that wait, oldest first, and then the answered ones, latest first."""
    with current_exam().reading() as store:
        waiting = store.appeals.numbers(waiting=True)
        shown = page_of(waiting + store.appeals.numbers(waiting=False)[::-1])
        appeals = filter(None, map(store.appeals.numbered, shown.entries))
        papers = _papers_by_student(store)
        rows = [
            (appeal, papers[appeal.student].name, _label(appeal, papers[appeal.student]))
            for appeal in appeals
        ]
    return render_template(
        "appeals.html", rows=rows, waiting=waiting, page=shown.number, last=shown.last
    )


@pages.get("/<int(max=999999999):number>")
def one(number: int) -> str:
    """Show an appeal with its question, the answer, the key and the mark, and take a reply."""
    with current_exam().reading() as store:
        if (appeal := store.appeals.numbered(number)) is None:
            abort(404, "There is no such appeal.")
        paper = _papers_by_student(store)[appeal.student]
        marks, questions = marks_of(store, appeal.student)
        earlier = [each for each in store.appeals.of(appeal.student) if each.number < number]
        others = [each for each in store.appeals.numbers(waiting=True) if each != number]
        saved = store.sittings.last_saved(paper.number, appeal.column)
        attempts_left = standing_at(store, paper, arrival()).attempts_left
    mark = marks.parts.get(appeal.column)
    return render_template(
        "appeal.html",
        appeal=appeal,
        name=marks.name,
        label=_label(appeal, paper),
        mark=mark,
        results=[
            (position, views.marked(question, parts, with_key=True))
            for position, (question, parts) in enumerate(questions, 1)
            if question.posed.id == appeal.column.partition(".")[0]
        ],
        earlier=[each for each in earlier if each.column == appeal.column],
        following=next((each for each in others if each > number), others[0] if others else 0),
        is_answered_since=stamp(saved.entered) > appeal.made,
        attempts_left=attempts_left,
        version=version_of(appeal, mark),
        longest=MAX_REPLY,
    )


@pages.post("/<int(max=999999999):number>")
@acting("appeals.one")
def reply(number: int) -> Outcome:
    """Reply to an appeal, and give its part any new points."""
    typed = (request.form.get(name, "") for name in ("text", "points", "seen"))
    decision = Decision(g.get("staff_name", ""), *typed)
    done = reply_to(current_exam().folder, number, decision, exam_corrections())
    if done is None:
        return Outcome(f"Replied to appeal {number}, with no new correction.")
    return Outcome(
        f"Replied to appeal {number}, with correction {done.number}: {done.change}.", done.notices
    )


staff_pages.pages.register_blueprint(pages)
