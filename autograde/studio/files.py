"""An exam's Files tab: everything to download, and more papers."""

from flask import Blueprint, redirect, render_template, request, send_file, url_for
from werkzeug.wrappers import Response

from autograde.course.jobs.records import jobs_of
from autograde.course.seats import bring_in_step, seating_of
from autograde.errors import CourseError
from autograde.exports.formats import format_names
from autograde.issuing.papers import MAX_PAPERS
from autograde.printing.class_files import CLASS_FILES, is_current
from autograde.studio import uploading
from autograde.studio.job_forms import (
    chosen_files,
    one_of,
    page_settings,
    saving,
    whole_number,
)
from autograde.studio.jobs import Started, start_job, starting_job
from autograde.studio.service import current_course, named_exam
from autograde.studio.tasks import downloads
from autograde.studio.tasks.papers import AddPapers
from autograde.studio.uploads import takes_files
from autograde.tables.gradebooks import SYSTEMS
from autograde.tables.model import MAX_FILE_BYTES
from autograde.web.forms import typed
from autograde.web.service import current_exam
from autograde.words import counted

pages = Blueprint("files", __name__)
pages.register_blueprint(uploading.pages)

_PAGE = "studio.files.overview"
_JOBS_SHOWN = 5
_PLAIN_TASKS = {
    "worksheets.pdf": ("Worksheets", downloads.ClassFile("worksheets.pdf")),
    "key.pdf": ("Key", downloads.ClassFile("key.pdf")),
    "key.csv": ("Key table", downloads.ClassFile("key.csv")),
    "template": ("Answer template", downloads.AnswerTemplate()),
    "marks": ("Marks", downloads.Marks()),
    "report": ("Class report", downloads.Report()),
}
# A format that is not here, such as another package's, goes by its own name.
_FORMAT_LABELS = {
    "moodle": "Moodle XML",
    "gift": "Moodle GIFT",
    "canvas": "Canvas (QTI 1.2)",
    "qti21": "Blackboard or Brightspace (QTI 2.1)",
    "prairielearn": "PrairieLearn",
    "latex": "LaTeX",
    "html": "Web page with solutions",
    "pdf": "Practice booklet (PDF)",
    "json": "JSON",
}


def _formats() -> dict[str, str]:
    names = format_names()
    ours = {name: label for name, label in _FORMAT_LABELS.items() if name in names}
    return ours | {name: name for name in names if name not in ours}


@pages.get("/exams/<exam>/files")
def overview() -> str:
    """Offer each file: at once if it is up to date, and otherwise through a job."""
    exam = named_exam()
    with current_course() as course:
        bring_in_step(course, exam)
        seating = seating_of(course, exam)
        jobs = [job for job in jobs_of(course) if job.exam == exam.number]
    with current_exam().reading() as store:
        ready = [name for name in CLASS_FILES if is_current(store, name)]
        paper_count, printing = store.paper_count(), store.exam.printing
    return render_template(
        "studio/files.html",
        sizes={name: (exam.folder / name).stat().st_size for name in ready},
        paper_count=paper_count,
        printing=printing,
        seating=seating,
        jobs=jobs[:_JOBS_SHOWN],
        systems=[(name, name.capitalize()) for name in SYSTEMS],
        formats=_formats().items(),
        most_papers=MAX_PAPERS,
        most_bytes=MAX_FILE_BYTES,
    )


@pages.get("/exams/<exam>/files/<any('worksheets.pdf', 'key.pdf', 'key.csv'):name>")
def download(name: str) -> Response:
    """Send one of the exam's own files. One that is out of date is never sent."""
    with current_exam().reading() as store:
        if not is_current(store, name):
            return redirect(url_for(_PAGE, outdated=name))
    return send_file((named_exam().folder / name).absolute(), as_attachment=True)


@pages.post("/exams/<exam>/files/prepare")
@starting_job(_PAGE)
def prepare() -> Started:
    """Make a file that has no options."""
    return start_job(*_PLAIN_TASKS[one_of("what", list(_PLAIN_TASKS))])


@pages.post("/exams/<exam>/files/reprint")
@starting_job(_PAGE)
def reprint() -> Started:
    """Print some papers again, or all."""
    lines = request.form.get("students", "").splitlines()
    students = tuple(dict.fromkeys(line.strip() for line in lines if line.strip()))
    is_key = one_of("pages", ["worksheet", "key"]) == "key"
    whose = counted(len(students), "paper") if students else "every paper"
    return start_job(f"Print {whose} again", downloads.Reprint(students, is_key, page_settings()))


@pages.post("/exams/<exam>/files/latecomers")
@starting_job(_PAGE)
def add_latecomers() -> Started:
    """Give a paper to each student on the roster who has none."""
    return start_job("Papers for students who have none", AddPapers(to_roster=True))


@pages.post("/exams/<exam>/files/spares")
@starting_job(_PAGE)
def add_spares() -> Started:
    """Add papers with no name."""
    spares = whole_number("spares", "Spare papers", 1, MAX_PAPERS)
    if spares is None:
        raise CourseError("Say how many spare papers to add.")
    return start_job(f"Add {counted(spares, 'spare paper')}", AddPapers(spares=spares))


@pages.post("/exams/<exam>/files/gradebook")
@takes_files(MAX_FILE_BYTES)
@starting_job(_PAGE)
def gradebook() -> Started:
    """Write the marks for a learning system."""
    system, roster = one_of("system", list(SYSTEMS)), chosen_files("roster")[:1]
    task = downloads.Gradebook(system, typed("title"), typed("key"), typed("out_of"))
    return start_job(f"Gradebook for {system.capitalize()}", task, saving(roster))


@pages.post("/exams/<exam>/files/feedback")
@starting_job(_PAGE)
def feedback() -> Started:
    """Write everyone's feedback."""
    as_one = one_of("form", ["zip", "pdf"]) == "pdf"
    task = downloads.Feedback(as_one, "working" in request.form, "scans" in request.form)
    return start_job("Feedback", task)


@pages.post("/exams/<exam>/files/export")
@starting_job(_PAGE)
def export() -> Started:
    """Export the questions."""
    formats = _formats()
    name = one_of("format", list(formats))
    with current_exam().reading() as store:
        variants = whole_number("variants", "Variants of each question", 1, store.paper_count())
    return start_job(f"Export: {formats[name]}", downloads.Export(name, variants))
