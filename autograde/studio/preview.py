"""A draft's preview: a student's page and its key, on the screen and as PDFs."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from flask import Blueprint, g, render_template, request, url_for
from werkzeug.wrappers import Response

from autograde.course.draft_faults import DraftFault, fault_of
from autograde.course.drafts import Draft
from autograde.course.editing.form_words import with_labels
from autograde.course.samples import MAX_VARIANT, Sample, print_sample, sample_of
from autograde.errors import AutogradeError, CourseError
from autograde.grading.scoring import score_question
from autograde.language import speaking
from autograde.printing.heading import date_and_time
from autograde.question.model import Question
from autograde.studio import draft_audit
from autograde.studio.service import draft_named
from autograde.web import views
from autograde.web.forms import sentence
from autograde.web.marked_questions import MarkedView
from autograde.web.remedies import for_page
from autograde.web.rich_text import picture_reply

pages = Blueprint("preview", __name__)
pages.get("/drafts/<draft>/audit")(draft_audit.audit)
pages.post("/drafts/<draft>/audit")(draft_audit.start_audit)


class _Shown(NamedTuple):
    """A question of a preview: to answer and with its key, or else why it cannot be shown."""

    number: int
    form: views.QuestionForm | None = None
    key: MarkedView | None = None
    fault: str = ""


@pages.get("/drafts/<draft>/preview")
def overview(draft: str) -> str:
    """Show the whole paper."""
    return render_template("studio/preview.html", draft=draft_named(draft))


@pages.get("/drafts/<draft>/sample")
def sample(draft: str) -> dict[str, str]:
    """Give preview.js the `page` and the `key` of a variant, or else the `fault` that stops it."""
    found, position = draft_named(draft), request.args.get("position", type=int)
    try:
        made = sample_of(found, _variant(), position)
    except AutogradeError as error:
        return {"fault": sentence(_worded(found, error))}
    if position is not None:
        question = made.questions.get(position)
        if question is None:
            return {"fault": "The draft no longer has this question."}
        if isinstance(question, DraftFault):
            return {"fault": sentence(with_labels(found, question, for_page).message)}
    g.picture_address = lambda name: url_for(".picture", draft=draft, name=name)
    try:
        return _drawn(found, made, is_whole=position is None)
    except AutogradeError as error:
        return {"fault": sentence(_worded(found, error))}


def _worded(draft: Draft, error: AutogradeError) -> str:
    return with_labels(draft, fault_of(draft, error), for_page).message


def _variant() -> int:
    return min(max(request.args.get("variant", 1, int), 1), MAX_VARIANT)


def _drawn(draft: Draft, made: Sample, *, is_whole: bool) -> dict[str, str]:
    cover = made.blueprint.cover
    with speaking(made.blueprint.language):
        context = {
            "draft": draft,
            "cover": cover,
            "paper": made.paper,
            "date_and_time": date_and_time(cover),
            "is_whole": is_whole,
            "questions": [
                _shown(draft, position + 1, each) for position, each in made.questions.items()
            ],
        }
        return {
            side: render_template("studio/sample.html", side=side, **context)
            for side in ("page", "key")
        }


def _shown(draft: Draft, number: int, question: Question | DraftFault) -> _Shown:
    """Lay out a question. Its key is what a student sees whose every answer was right."""
    if isinstance(question, DraftFault):
        return _Shown(number, fault=with_labels(draft, question, for_page).cause)
    right = {part: texts[0] for part, texts in question.key.accepted.items() if texts}
    marks = score_question(question.posed, question.key, right).marks
    return _Shown(number, views.form(question.posed), views.marked(question, marks, with_key=True))


@pages.get("/drafts/<draft>/sample/<any(worksheet, key):side>.pdf")
def printed(draft: str, side: str) -> Response:
    """Send a variant's worksheet or key, as it would be printed."""
    found = draft_named(draft)
    with TemporaryDirectory() as scratch:
        out = Path(scratch, "sample.pdf")
        try:
            print_sample(found, _variant(), out, with_key=side == "key")
        except AutogradeError as error:
            raise CourseError("There is no sample yet. " + _worded(found, error)) from None
        reply = Response(out.read_bytes(), mimetype="application/pdf")
    reply.headers.set("Content-Disposition", "inline", filename=f"sample-{side}.pdf")
    return reply


@pages.get("/drafts/<draft>/picture")
def picture(draft: str) -> Response:
    """Send the draft's picture that has the `name`. A browser that has it need not get it again."""
    reply = picture_reply(_picture_named(draft_named(draft), request.args.get("name", "")))
    reply.add_etag()
    reply.cache_control.private = reply.cache_control.no_cache = True
    return reply.make_conditional(request)


def _picture_named(draft: Draft, name: str) -> bytes | None:
    if file := draft.pictures().get(name):
        return file.read_bytes()
    # Someone may have put files of other sorts, or whole folders, into the draft by hand.
    try:
        return draft.load().pictures.get(name)
    except AutogradeError:
        return None
