"""The instructor's pages for files: uploading answers, and downloading marks and links."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from flask import render_template, request
from werkzeug.wrappers import Response

from autograde.errors import ExamError, TableError
from autograde.online.uploads import (
    SEPARATE,
    AnswerOptions,
    keeping_upload,
    kept_name,
    kept_path,
    store_answers,
)
from autograde.tables.csv_output import csv_text
from autograde.tables.model import MAX_FILE_BYTES
from autograde.web.forms import (
    Outcome,
    Unconfirmed,
    acting,
    is_confirmed,
    keeping_input,
    page_of,
    typed,
)
from autograde.web.service import current_exam
from autograde.web.staff_pages import pages
from autograde.workflow.answer_files import withdrawn_files
from autograde.workflow.grade import grade, open_work
from autograde.workflow.gradebook import write_gradebook
from autograde.workflow.links import Link, links


@contextmanager
def _uploaded(control: str) -> Iterator[Path | None]:
    """Give the file in a control of the form, or the one that was kept while we asked first."""
    file = request.files.get(control)
    if file and (data := file.read()):
        with keeping_upload(current_exam().folder, file.filename or "", data) as path:
            yield path
    else:
        yield kept_path(current_exam().folder, request.form.get("kept", ""))


@pages.get("/uploads")
def uploads() -> str:
    """List the stored files, the latest first, with the form for another."""
    with current_exam().reading() as store:
        sources, withdrawn = store.sources()[::-1], withdrawn_files(store)
    shown = page_of(sources)
    return render_template(
        "uploads.html",
        sources=sources,
        withdrawn=withdrawn,
        separate=SEPARATE,
        most_bytes=MAX_FILE_BYTES,
        rows=shown.entries,
        page=shown.number,
        last=shown.last,
    )


@pages.post("/upload")
@acting("uploads")
def upload() -> Outcome:
    """Store a file of answers, and mark the class."""
    try:
        with _uploaded("table") as path:
            if path is None:
                raise ExamError("choose a file that is not empty.")
            ask = None if is_confirmed() else partial(_ask_about, path)
            options = AnswerOptions.of(request.form)
            return Outcome(*store_answers(current_exam().folder, path, options, ask))
    except TableError as error:
        raise TableError("nothing was stored: " + error.message) from None


def _ask_about(path: Path, doubts: list[str], ways: dict[str, str]) -> None:
    kept = {"kept": kept_name(path)}
    raise Unconfirmed(doubts, {label: kept | {"version_of": way} for label, way in ways.items()})


@pages.post("/download")
@keeping_input("overview")
def download() -> Response:
    """Send the links, the marks, or the gradebook of the system that is named in `what`."""
    folder, wanted = current_exam().folder, request.form.get("what", "")
    if wanted == "links":
        return _attachment("links.csv", csv_text([Link._fields, *links(folder, request.url_root)]))
    graded = grade(folder)
    if wanted == "marks":
        grades_file, *_ = graded.files
        warnings = open_work(graded.findings, graded.awaiting) + graded.notices
        return _after_warnings(grades_file, warnings, roster=None)
    with _uploaded("roster") as roster:
        path, _, warnings = write_gradebook(
            folder,
            wanted,
            column=typed("title"),
            roster=roster,
            key=typed("key"),
            out_of=typed("out_of"),
        )
    return _after_warnings(path, warnings, roster=roster)


def _after_warnings(path: Path, warnings: Sequence[str], *, roster: Path | None) -> Response:
    """Send a file once its warnings have been read. A program, with no `once`, is not asked."""
    if warnings and "once" in request.form and not is_confirmed():
        kept = {"kept": kept_name(roster)} if roster else {}
        raise Unconfirmed(warnings, {f"Download {path.name}": kept})
    return _attachment(path.name, path.read_bytes())


def _attachment(name: str, data: bytes | str) -> Response:
    return Response(
        data, mimetype="text/csv", headers={"Content-Disposition": f"attachment; filename={name}"}
    )
