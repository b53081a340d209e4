"""The forms of an exam's Uploads tab, which in the studio start jobs."""

from flask import Blueprint, request
from flask.blueprints import BlueprintSetupState

from autograde.course.jobs import control
from autograde.errors import CourseError
from autograde.online.uploads import AnswerOptions, safe_name
from autograde.remedies import Message, Remedy
from autograde.studio import sign_in
from autograde.studio.job_forms import chosen_files, saving
from autograde.studio.jobs import NUMBER, Started, job_named, start_job, starting_job
from autograde.studio.service import current_course
from autograde.studio.tasks.uploads import ReadScans, StoreAnswers
from autograde.studio.uploads import takes_files
from autograde.tables.model import MAX_FILE_BYTES
from autograde.web.forms import Outcome, acting
from autograde.web.service import current_exam
from autograde.words import counted
from autograde.workflow.scan import can_scan

MOST_SCAN_BYTES = 500_000_000
MOST_SCAN_FILES = 500
NO_SCAN_EXTRA = (
    "Scans cannot be read here, because autograde was installed without its scan extra. Ask "
    "whoever installed it to add that, as the manual's page on scanning says."
)

pages = Blueprint("uploading", __name__)


@pages.record_once
def _add_to_templates(state: BlueprintSetupState) -> None:
    state.app.jinja_env.globals |= {
        "why_no_scanning": lambda: "" if can_scan() else NO_SCAN_EXTRA,
        "most_scan_bytes": MOST_SCAN_BYTES,
        "most_scan_files": MOST_SCAN_FILES,
    }


@pages.post("/exams/<exam>/uploads/answers")
@takes_files(MAX_FILE_BYTES)
@starting_job("uploads")
def answers() -> Started:
    """Store a file of answers, and mark the class."""
    files = chosen_files("table")[:1]
    if not files or not files[0].stream.read(1):
        raise CourseError("choose a file that is not empty.")
    files[0].stream.seek(0)
    title = f"Store the answers in {safe_name(files[0].filename or '', 'a file')}"
    return start_job(title, StoreAnswers(AnswerOptions.of(request.form)), saving(files))


@pages.post(f"/jobs/{NUMBER}/answers")
@acting("studio.jobs.job")
def answers_again(number: int) -> Outcome:
    """Try a file of answers again, with other options."""
    job = job_named(number)
    if not isinstance(job.task.load(), StoreAnswers):
        raise CourseError("That job has no file of answers.")
    task = StoreAnswers(AnswerOptions.of(request.form))
    with current_course() as course:
        control.run_again(course, number, sign_in.staff_name(), task)
    return Outcome(f"Started again: {job.title}.")


@pages.post("/exams/<exam>/uploads/scans")
@takes_files(MOST_SCAN_BYTES)
@starting_job("uploads")
def scans() -> Started:
    """Read some files of scanned worksheets."""
    if not current_exam().is_scannable:
        raise CourseError(
            Message("This exam was not printed for scanning. ", Remedy.MAKE_SCANNABLE)
        )
    if not can_scan():
        raise CourseError(NO_SCAN_EXTRA)
    files = chosen_files("scans")
    if not 1 <= len(files) <= MOST_SCAN_FILES:
        raise CourseError(f"Choose from 1 to {MOST_SCAN_FILES} files at a time.")
    first = safe_name(files[0].filename or "", "a file")
    others = f" and {counted(len(files) - 1, 'other file')}" if files[1:] else ""
    return start_job(f"Read the scans in {first}{others}", ReadScans(), saving(files))
