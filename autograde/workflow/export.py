"""Exporting the questions of an exam folder, a blueprint or a bank."""

from collections.abc import Callable, Sequence
from pathlib import Path

from autograde.errors import ExamError, quote
from autograde.exam.folder import FILE_NAME, refuse_own_file
from autograde.exam.records import Paper
from autograde.exam.store import Store
from autograde.exports.blind_spots import note_blind_spots, note_shared_trees
from autograde.exports.contents import ExportContents
from autograde.exports.export_format import Format
from autograde.exports.formats import built_in_names, load_format
from autograde.exports.old_templates import review_templates
from autograde.exports.stored_variants import bank_of
from autograde.exports.templates import Templates, shipped_folder, template_names
from autograde.exports.text_pictures import FOLDER_BESIDE
from autograde.files import AnyPath, new_folder, replacing, writing_database
from autograde.issuing.papers import blueprint_of
from autograde.language import speaking
from autograde.parallel import Progress, no_progress
from autograde.remedies import Message, Remedy
from autograde.words import listed
from autograde.workflow.sources import papers_of

# The built-in formats. `exports.formats.format_names` also lists those of other packages.
FORMATS = tuple(built_in_names())
DEFAULT_VARIANTS = 10
_DRAWING_AT_RANDOM = ("moodle", "gift", "canvas", "qti21", "prairielearn")


def export(
    source: AnyPath,
    out: AnyPath,
    *,
    format: str = "json",
    variants: int | None = None,
    seed: str | None = None,
    templates: AnyPath | None = None,
    keep: AnyPath | None = None,
    notify: Callable[[list[str]], object] | None = None,
    jobs: int = 1,
    progress: Progress = no_progress,
) -> tuple[int, str]:
    """Write each variant of each question to `out`. Return how many there are, and the seed.

    `format` names a built-in export format, or one that another package adds. `templates` is a
    folder of templates to use in place of ours. `keep` is a new exam folder for a blueprint's
    variants, without which responses cannot be marked. `notify` is told what the format loses.
    """
    chosen, out = load_format(format), Path(out)
    kept_exam = None if keep is None else Path(keep)
    is_issued = Path(source, FILE_NAME).exists()
    _check_places(chosen, Path(source), out, kept_exam, is_issued=is_issued)
    own_templates = None if templates is None else Path(templates)
    notices = _check_templates(own_templates) if own_templates else []
    with papers_of(str(source), variants, DEFAULT_VARIANTS, seed, jobs, progress) as store:
        papers = store.papers()[:variants]
        count = len(papers) * len(store.issued(1))
        if chosen.most and count > chosen.most:
            cause = f"{count:,} questions are over the limit of {chosen.most:,} for {format}. "
            raise ExamError(Message(cause, Remedy.FEWER_VARIANTS))
        contents = bank_of(store, papers, Templates(own_templates), chosen.pictures, jobs, progress)
        if own_templates:
            contents.templates.set_aside, more = review_templates(
                own_templates, format, store, papers
            )
            notices += more
        _note_undrawn_members(contents, store, papers)
        if format not in FORMATS:
            note_blind_spots(contents, chosen, store, papers)
        elif format in _DRAWING_AT_RANDOM:
            note_shared_trees(contents, store, papers)
        with speaking(store.exam.language):
            _write(chosen, contents, out, store, kept_exam)
        if chosen.has_responses and not is_issued and kept_exam is None:
            notices.append(Message(Remedy.KEEP_THE_EXAM))
        if notify:
            notify(contents.notices() + notices)
        return count - contents.left_out, store.exam.seed


def _note_undrawn_members(contents: ExportContents, store: Store, papers: Sequence[Paper]) -> None:
    """Note the members of each pool that are on none of these papers, and so not in the export."""
    if not any(posed.member for posed in store.issued(1)):
        return
    for position, spec in enumerate(blueprint_of(store.exam, str(store.path)).specs):
        if not spec.pool:
            continue
        drawn = {store.issued_at(paper.number, position).member for paper in papers}
        if undrawn := [quote(each.member) for each in spec.pool if each.member not in drawn]:
            contents.note(
                f"no exported paper drew {listed(undrawn, 'or', most=5)} from this pool. To have "
                f"every member, export {len(spec.pool)} or more variants from the blueprint.",
                spec.id,
            )


def _check_places(
    chosen: Format, source: Path, out: Path, keep: Path | None, *, is_issued: bool
) -> None:
    """Refuse an `out` or a `keep` that is of the wrong sort, or that would destroy something."""
    refuse_own_file(out)
    if str(out) == "-" or out.resolve() == source.resolve():
        raise ExamError(
            Message(f"cannot export to {out}. Give ", Remedy.OUT, " the name of another file.")
        )
    if keep and (is_issued or out.resolve().is_relative_to(keep.resolve())):
        needs = " needs a new folder of its own, and a blueprint or a bank to keep."
        raise ExamError(Message(Remedy.KEEP, needs))
    if not chosen.suffix:
        _refuse_used(out)
    if keep:
        _refuse_used(keep)
    if chosen.suffix and out.is_dir():
        wanted = f" a file, such as bank{chosen.suffix}."
        raise ExamError(Message(f"{out} is a folder. Give ", Remedy.OUT, wanted))


def _refuse_used(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir()) or folder.samefile(".")):
        raise ExamError(f"{folder} is already in use. Give the name of a new folder.")


def _write(
    chosen: Format, contents: ExportContents, out: Path, store: Store, keep: Path | None
) -> None:
    """Write the export and the exam to `keep`. Neither appears until both are written."""
    out.parent.mkdir(parents=True, exist_ok=True)
    with replacing(out) if chosen.suffix else new_folder(out) as draft:
        chosen.write(contents, draft)
        if not draft.exists():
            raise ExamError(f"the export format wrote no file for {out}. Tell its author.")
        _write_pictures(contents, out.parent / FOLDER_BESIDE)
        if keep is None:
            return
        if keep.resolve().is_relative_to(out.resolve()):
            keep = draft / keep.resolve().relative_to(out.resolve())
        with new_folder(keep) as exam_draft, writing_database(exam_draft):
            store.copy_to(exam_draft / FILE_NAME)


def _write_pictures(contents: ExportContents, folder: Path) -> None:
    """Write the pictures that go beside the export. Each is named by its content."""
    if not (pictures := contents.picture_files.beside):
        return
    if folder.exists() and not folder.is_dir():
        raise ExamError(f"the pictures need a folder at {folder}. Rename that file.")
    folder.mkdir(exist_ok=True)
    for name, data in pictures.items():
        with replacing(folder / name) as draft:
            draft.write_bytes(data)
    contents.note(f"The pictures are in the folder {folder}. Keep it beside the file.")


def _check_templates(folder: Path) -> list[str]:
    """Check an instructor's folder of templates. Return a notice if it has any that go unused."""
    if not folder.is_dir():
        raise ExamError(Message(f"{folder} is not a folder. ", Remedy.COPY_TEMPLATES))
    ours = template_names(shipped_folder())
    if strays := [name for name in template_names(folder) if name not in ours]:
        return [f"{folder}: no template of ours is called {listed(strays, 'or', most=5)}."]
    return []


def copy_templates(folder: AnyPath) -> list[str]:
    """Copy the export templates into a new folder, to be edited. Return their names."""
    _refuse_used(Path(folder))
    ours = shipped_folder()
    with new_folder(Path(folder)) as draft:
        for name in template_names(ours):
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes((ours / name).read_bytes())
    return template_names(Path(folder))
