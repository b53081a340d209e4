"""The instructor's pages for files: uploading answers, and downloading marks and links."""

import csv
import re
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from hashlib import sha256
from io import StringIO
from pathlib import Path

from flask import render_template, request
from werkzeug.wrappers import Response

from autograde.errors import ExamError, TableError
from autograde.exam.records import Source
from autograde.files import replacing
from autograde.tables.csv_output import guarded
from autograde.web.forms import (
    UPLOADS,
    Outcome,
    Unconfirmed,
    acting,
    is_confirmed,
    keeping_input,
    page_of,
)
from autograde.web.service import desk
from autograde.web.sign_in import pages
from autograde.words import counted
from autograde.workflow.answer_files import AnswerFile, read_mapping, withdrawn_files
from autograde.workflow.grade import grade, open_work
from autograde.workflow.gradebook import write_gradebook
from autograde.workflow.links import Link, links

# The choice, in the list of earlier files, for an upload that is a version of none of them.
_SEPARATE = "/separate"
_KEPT = re.compile(r"[0-9a-f]{12}/[^/\\:\x00]+")


def _option(name: str) -> str | None:
    return request.form.get(name, "").strip() or None


def _kept_name(path: Path) -> str:
    return f"{path.parent.name}/{path.name}"


@contextmanager
def _uploaded(field: str) -> Iterator[Path | None]:
    """The form's file, kept under its digest; or the one that was kept while we asked first.

    A new file that turns out to be no table is not kept.
    """
    folder, kept = desk().folder / UPLOADS, request.form.get("kept", "")
    file = request.files.get(field)
    if not file or not (data := file.read()):
        yield folder / kept if _KEPT.fullmatch(kept) else None
        return
    name = re.sub(r'[\x00-\x1f/\\:*?"<>|]', "_", file.filename or "")[-60:].strip(". ") or "answers"
    path = folder / sha256(data).hexdigest()[:12] / name
    is_new = not path.exists()
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft:
        draft.write_bytes(data)
    try:
        yield path
    except TableError:
        if is_new:
            path.unlink()
        raise


def _as_a_version(path: Path, sources: Sequence[Source]) -> AnswerFile:
    """An upload is a new version of the earlier file of its name, unless the form says not."""
    chosen = request.form.get("version_of", "")
    if chosen not in ("", _SEPARATE, *(source.name for source in sources)):
        raise TableError("that earlier file is not in the list. Choose again.")
    if chosen and chosen != _SEPARATE:
        return AnswerFile(path, chosen)
    namesakes = [source.name for source in sources if source.file_name == path.name]
    if chosen == _SEPARATE or not namesakes:
        own = f"{UPLOADS}/{_kept_name(path)}"
        is_taken = own in namesakes
        return AnswerFile(
            path, f"{UPLOADS}/{secrets.token_hex(6)}/{path.name}" if is_taken else own
        )
    if len(namesakes) > 1:
        raise TableError(
            f"{len(namesakes)} stored files are called {path.name}. Under “This file is”, choose "
            "the one that this is a new version of."
        )
    return AnswerFile(path, namesakes[0], is_presumed=True)


@pages.get("/uploads")
def uploads() -> str:
    with desk().reading() as store:
        sources, withdrawn = store.sources()[::-1], withdrawn_files(store)
    return render_template(
        "uploads.html", sources=sources, withdrawn=withdrawn, separate=_SEPARATE, **page_of(sources)
    )


@pages.post("/upload")
@acting("uploads")
def upload() -> Outcome:
    with desk().reading() as store:
        sources = store.sources()
    try:
        with _uploaded("table") as path:
            if path is None:
                raise ExamError("choose a file that is not empty.")
            file = _as_a_version(path, sources)
            graded = grade(
                desk().folder,
                [file],
                mapping=read_mapping(filter(str.strip, request.form.get("map", "").splitlines())),
                id_column=_option("id_column"),
                encoding=_option("encoding"),
                confirm=None if is_confirmed() else lambda doubts: _ask_about(file, doubts),
            )
    except TableError as error:
        raise TableError("nothing was stored: " + error.message) from None
    marked = counted(len(graded.scores), "student has", "students have")
    return Outcome(
        f"{path.name} is stored. {marked} marks, with {len(graded.findings):,} for review.",
        graded.notices,
    )


def _ask_about(file: AnswerFile, doubts: list[str]) -> None:
    kept = {"kept": _kept_name(file.path)}
    if not file.is_presumed:
        raise Unconfirmed(doubts, {"Store it anyway": kept})
    separate = kept | {"version_of": _SEPARATE}
    raise Unconfirmed(
        doubts, {"Store it as a separate file": separate, "Store it as a new version": kept}
    )


def _attachment(name: str, data: bytes | str) -> Response:
    return Response(
        data, mimetype="text/csv", headers={"Content-Disposition": f"attachment; filename={name}"}
    )


@pages.post("/download")
@keeping_input("overview")
def download() -> Response:
    """The form shows every warning first. A program, which sends no `once`, gets the file."""
    folder, wanted = desk().folder, request.form.get("what", "")
    if wanted == "links":
        text = StringIO()
        rows = [Link._fields, *links(folder, request.url_root)]
        csv.writer(text).writerows([guarded(cell) for cell in row] for row in rows)
        return _attachment("links.csv", text.getvalue())
    graded, kept = grade(folder), {}
    path, warnings = graded.files[0], open_work(graded.findings, graded.awaiting) + graded.notices
    if wanted != "marks":
        with _uploaded("roster") as roster:
            path, _, warnings = write_gradebook(
                folder,
                wanted,
                column=_option("title"),
                roster=roster,
                key=_option("key"),
                out_of=_option("out_of"),
            )
        kept = {"kept": _kept_name(roster)} if roster else {}
    if warnings and "once" in request.form and not is_confirmed():
        raise Unconfirmed(warnings, {f"Download {path.name}": kept})
    return _attachment(path.name, path.read_bytes())
