"""The page that makes the term's files."""

from pathlib import Path

from flask import Blueprint, render_template, request

from autograde.course.term_tasks import MakeTermFiles
from autograde.studio.jobs import Started, start_job, starting_job
from autograde.studio.service import studio
from autograde.studio.uploads import takes_files
from autograde.tables.gradebooks import SYSTEMS
from autograde.workflow.gradebook import check_system, read_maximum
from autograde.workflow.term_files import TOTAL_TITLE

pages = Blueprint("files", __name__)

MAX_ROSTER_BYTES = 20_000_000


@pages.get("/term/files")
def overview() -> str:
    """Offer the tables, and the totals for each learning system."""
    return render_template(
        "studio/term_files.html",
        has_exams=bool(studio().course.shelf().exams),
        systems=SYSTEMS,
        total_title=TOTAL_TITLE,
        most_bytes=MAX_ROSTER_BYTES,
    )


@pages.post("/term/tables")
@starting_job("studio.term.files.overview")
def tables() -> Started:
    """Make the gradebook and the tables of mistakes."""
    extension = "xlsx" if request.form.get("extension") == "xlsx" else "csv"
    return start_job("The term's gradebook and mistakes", MakeTermFiles(extension))


@pages.post("/term/totals")
@takes_files(MAX_ROSTER_BYTES)
@starting_job("studio.term.files.overview")
def totals() -> Started:
    """Make the file of totals that a learning system imports."""
    system, out_of, roster = request.form.get("system", ""), _option("out_of"), _roster()
    check_system(system)
    if out_of is not None:
        read_maximum(out_of)
    task = MakeTermFiles("csv", system, _option("title"), _option("key"), out_of, bool(roster))

    def keep_roster(inputs: Path) -> None:
        (inputs / "roster").write_bytes(roster)

    title = f"The term's totals for {system.title()}"
    return start_job(title, task, keep_roster if roster else None)


def _option(name: str) -> str | None:
    return request.form.get(name, "").strip() or None


def _roster() -> bytes:
    file = request.files.get("roster")
    return file.read() if file else b""
