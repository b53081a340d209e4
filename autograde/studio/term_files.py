"""The page that makes the term's files."""

from flask import Blueprint, render_template, request

from autograde.course.term_tasks import MakeTermFiles
from autograde.studio.job_forms import chosen_files, one_of, saving
from autograde.studio.jobs import Started, start_job, starting_job
from autograde.studio.service import studio
from autograde.studio.uploads import takes_files
from autograde.tables.gradebooks import SYSTEMS
from autograde.tables.model import MAX_FILE_BYTES
from autograde.web.forms import typed
from autograde.workflow.gradebook import read_maximum
from autograde.workflow.term_files import TOTAL_TITLE

pages = Blueprint("files", __name__)


@pages.get("/term/files")
def overview() -> str:
    """Offer the tables, and the totals for each learning system."""
    return render_template(
        "studio/term_files.html",
        has_exams=bool(studio().course.shelf().exams),
        systems=SYSTEMS,
        total_title=TOTAL_TITLE,
        most_bytes=MAX_FILE_BYTES,
    )


@pages.post("/term/tables")
@starting_job("studio.term.files.overview")
def tables() -> Started:
    """Make the gradebook and the tables of mistakes."""
    extension = "xlsx" if request.form.get("extension") == "xlsx" else "csv"
    return start_job("The term's gradebook and mistakes", MakeTermFiles(extension))


@pages.post("/term/totals")
@takes_files(MAX_FILE_BYTES)
@starting_job("studio.term.files.overview")
def totals() -> Started:
    """Make the file of totals that a learning system imports."""
    system, out_of = one_of("system", list(SYSTEMS)), typed("out_of")
    if out_of is not None:
        read_maximum(out_of)
    task = MakeTermFiles("csv", system, typed("title"), typed("key"), out_of)
    roster = chosen_files("roster")[:1]
    return start_job(f"The term's totals for {system.title()}", task, saving(roster))
