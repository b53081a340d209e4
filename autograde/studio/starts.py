"""Starting a draft, and deleting one."""

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug.datastructures import FileStorage
from werkzeug.wrappers import Response

from autograde.blueprint.question_specs import MAX_TITLE
from autograde.course.drafts import drafts_of
from autograde.course.starting.copies import from_draft, from_exam
from autograde.course.starting.files import MAX_FURTHER_FILES, GivenFile, from_files
from autograde.course.starting.presets import described_presets, from_preset
from autograde.course.starting.recipes import add_recipes, from_recipes
from autograde.course.starting.started import Started
from autograde.errors import CourseError
from autograde.printing.heading import points_text
from autograde.studio import bank_cards
from autograde.studio.service import draft_named, studio
from autograde.studio.uploads import takes_files
from autograde.web.forms import Outcome, acting
from autograde.words import counted

MAX_MEGABYTES = 100

_PICTURE_SECONDS = 365 * 24 * 3600

pages = Blueprint("starts", __name__)


def _onward() -> Response | None:
    """Lead on to the editor, if a form has just started a draft or added to one."""
    if request.method != "GET" or "edit" not in request.args:
        return None
    draft, question = request.args["edit"], request.args.get("question", type=int)
    return redirect(url_for("studio.editor.overview", draft=draft, question=question), 303)


def _outcome(started: Started, origin: str) -> Outcome:
    heading = draft_named(started.name).heading()
    message = f"Started the draft “{heading}”{origin}."
    return Outcome(message, started.notices, {"edit": started.name})


@pages.get("/new")
def overview() -> Response | str:
    """Offer each way to start."""
    return _onward() or render_template(
        "studio/new.html",
        presets=described_presets(),
        points_text=points_text,
        exams=studio().course.shelf().exams[::-1],
        drafts=drafts_of(studio().folder),
        most_megabytes=MAX_MEGABYTES,
        most_files=MAX_FURTHER_FILES,
        longest_title=MAX_TITLE,
    )


@pages.post("/new/preset")
@acting("studio.starts.overview")
def preset() -> Outcome:
    return _outcome(from_preset(studio().folder, request.form.get("preset", "")), " from a preset")


@pages.post("/new/empty")
@acting("studio.starts.overview")
def empty() -> Outcome:
    return _outcome(from_recipes(studio().folder, []), "")


@pages.post("/new/files")
@takes_files(MAX_MEGABYTES * 1_000_000)
@acting("studio.starts.overview")
def files() -> Outcome:
    if not (blueprint := request.files.get("blueprint")):
        raise CourseError("Choose a blueprint's file first.")
    further = [_given(file) for file in request.files.getlist("further") if file]
    return _outcome(from_files(studio().folder, _given(blueprint), further), " from a file")


def _given(file: FileStorage) -> GivenFile:
    return GivenFile(file.filename or "", file.read())


@pages.post("/new/copy")
@acting("studio.starts.overview")
def copy() -> Outcome:
    """Start from the exam or the draft that is given as `exam:NAME` or `draft:NAME`."""
    folder, original = studio().folder, request.form.get("original", "")
    title = request.form.get("title", "").strip()
    if len(title) > MAX_TITLE:
        raise CourseError(f"A title can have at most {MAX_TITLE} characters. Shorten it.")
    for exam in studio().course.shelf().exams:
        if original == f"exam:{exam.name}":
            return _outcome(from_exam(folder, exam, title), f" from the exam “{exam.title}”")
    for draft in drafts_of(folder):
        if original == f"draft:{draft.name}":
            return _outcome(from_draft(folder, draft, title), f" as a copy of “{draft.heading()}”")
    raise CourseError("The course no longer has that exam or draft. Choose another.")


@pages.get("/bank")
def bank() -> Response | str:
    """Show the recipes, to start a draft with or, given a `draft`, to add to that one."""
    if onward := _onward():
        return onward
    name = request.values.get("draft")
    return render_template(
        "studio/bank.html",
        draft=draft_named(name) if name else None,
        cards=bank_cards.cards(),
        filters=bank_cards.filters(),
        matches=bank_cards.matches(request.values),
        ticked=request.values.getlist("recipe"),
    )


@pages.get("/bank/matches")
def matches() -> list[str]:
    """Give bank.js the names of the recipes that pass the filters."""
    return bank_cards.matches(request.args)


@pages.get("/bank/<recipe>.svg")
def recipe_picture(recipe: str) -> Response:
    """Send a recipe's tree. Its address changes if the picture does, so a browser may keep it."""
    reply = Response(bank_cards.picture_of(recipe), mimetype="image/svg+xml")
    reply.cache_control.private, reply.cache_control.max_age = True, _PICTURE_SECONDS
    return reply


@pages.post("/bank")
@acting("studio.starts.bank")
def take_recipes() -> Outcome:
    names = list(dict.fromkeys(request.form.getlist("recipe")))
    if not names:
        raise CourseError("Tick at least one question first.")
    taken = f"{counted(len(names), 'question')} from the bank"
    if not request.form.get("draft"):
        return _outcome(from_recipes(studio().folder, names), f" with {taken}")
    draft = draft_named(request.form["draft"])
    query = {"edit": draft.name, "question": str(add_recipes(draft, names) + 1)}
    return Outcome(f"Added {taken} to “{draft.heading()}”.", query=query)


@pages.route("/drafts/<draft>/delete", methods=["GET", "POST"])
def delete(draft: str) -> Response | str:
    """Ask whether to delete a draft. A link or a button may lead here."""
    if request.method == "POST":
        return redirect(url_for(".delete", draft=draft), 303)
    return render_template("studio/delete_draft.html", draft=draft_named(draft))


@pages.post("/delete-draft")
@acting("studio.home.overview")
def delete_for_good() -> Outcome:
    draft = draft_named(request.form.get("draft", ""))
    heading = draft.heading()
    draft.delete()
    return Outcome(f"Deleted the draft “{heading}”.")
