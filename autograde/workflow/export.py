"""Exporting the questions of an exam folder, a blueprint or a bank."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from autograde.errors import ExamError, quote, suggest
from autograde.exam.folder import FILE_NAME, refuse_own_file
from autograde.exam.records import Paper
from autograde.exam.store import Store, open_store
from autograde.exam.variant_codes import variant_code
from autograde.exports.contents import ExportContents, Format, Pictures, QuestionGroup, Variant
from autograde.exports.formats import format_names, load_format
from autograde.exports.templates import Templates, template_names
from autograde.files import AnyPath, new_folder, replacing, writing_database
from autograde.parallel import CHUNK, Progress, in_order, no_progress
from autograde.remedies import Message, Remedy
from autograde.resources import data_folder
from autograde.words import listed
from autograde.workflow.sources import papers_of

FORMATS = tuple(format_names())
DEFAULT_VARIANTS = 10
# Pictures take long enough that a small batch is worth another process.
_BATCH = CHUNK // 8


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
    """Write each variant of each question. Returns how many there are, and the seed.

    `templates` is a folder of templates to use in place of ours. `keep` is a new exam folder for
    a blueprint's variants, which `grade` needs. `notify` is told what marking the format loses.
    """
    if format not in FORMATS:
        raise ExamError(f"there is no format {quote(format)}. {suggest(format, FORMATS)}")
    out, chosen, is_issued = Path(out), load_format(format), Path(source, FILE_NAME).exists()
    refuse_own_file(out)
    if str(out) == "-" or out.resolve() == Path(source).resolve():
        raise ExamError(
            Message(f"cannot export to {out}. Give ", Remedy.OUT, " the name of another file.")
        )
    if keep is not None and (is_issued or out.resolve().is_relative_to(Path(keep).resolve())):
        raise ExamError(
            Message(
                Remedy.KEEP, " needs a new folder of its own, and a blueprint or a bank to keep."
            )
        )
    for folder in filter(None, (None if chosen.suffix else out, keep and Path(keep))):
        _refuse_used(Path(folder))
    if out.is_dir() and chosen.suffix:
        raise ExamError(
            Message(
                f"{out} is a folder. Give ", Remedy.OUT, f" a file, such as bank{chosen.suffix}."
            )
        )
    own, notices = _own_templates(templates)
    with papers_of(str(source), variants, DEFAULT_VARIANTS, seed, jobs, progress) as store:
        papers = store.papers()[:variants]
        count = len(papers) * len(store.issued(1))
        if chosen.most and count > chosen.most:
            raise ExamError(
                Message(
                    f"{count:,} questions are over the limit of {chosen.most:,} for {format}. ",
                    Remedy.FEWER_VARIANTS,
                )
            )
        bank = bank_of(store, papers, Templates(own), chosen.pictures, jobs, progress)
        _write(chosen, bank, out, store, None if keep is None else Path(keep))
        if keep is None and format in ("moodle", "gift", "canvas") and not is_issued:
            notices.append(Message(Remedy.KEEP_THE_EXAM))
        if notify:
            notify(bank.notices() + notices)
        return count, store.exam.seed


def _refuse_used(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir()) or folder.samefile(".")):
        raise ExamError(f"{folder} is already in use. Give the name of a new folder.")


def _write(
    chosen: Format, bank: ExportContents, out: Path, store: Store, keep: Path | None
) -> None:
    """Write the export and the exam to `keep`. Neither appears until both are written."""
    out.parent.mkdir(parents=True, exist_ok=True)
    with replacing(out) if chosen.suffix else new_folder(out) as draft:
        chosen.write(bank, draft)
        if keep is None:
            return
        if keep.resolve().is_relative_to(out.resolve()):
            keep = draft / keep.resolve().relative_to(out.resolve())
        with new_folder(keep) as exam_draft, writing_database(exam_draft):
            store.copy_to(exam_draft / FILE_NAME)


def _own_templates(folder: AnyPath | None) -> tuple[Path | None, list[str]]:
    if folder is None:
        return None, []
    if not Path(folder).is_dir():
        raise ExamError(Message(f"{folder} is not a folder. ", Remedy.COPY_TEMPLATES))
    ours, theirs = template_names(data_folder("templates") / "export"), template_names(Path(folder))
    strays = [name for name in theirs if name not in ours]
    notice = f"{folder}: no template of ours is called {listed(strays, 'or', most=5)}."
    return Path(folder), [notice] * bool(strays)


def copy_templates(folder: AnyPath) -> list[str]:
    """Copy the export templates into a new folder, to be edited. Returns their names."""
    _refuse_used(Path(folder))
    ours = data_folder("templates") / "export"
    with new_folder(Path(folder)) as draft:
        for name in template_names(ours):
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes((ours / name).read_bytes())
    return template_names(Path(folder))


def _variant(store: Store, paper: Paper, position: int) -> Variant:
    question = store.question(paper.number, position)
    return Variant(variant_code(paper.code, position, question.posed), paper, question)


def _drawn(folder: Path, pictures: Pictures, batch: tuple[int, Sequence[Paper]]) -> list[Variant]:
    position, papers = batch
    with open_store(folder) as store:
        variants = [_variant(store, paper, position) for paper in papers]
    for variant in variants:
        variant.draw(pictures)
    return variants


def bank_of(
    store: Store,
    papers: Sequence[Paper],
    templates: Templates,
    pictures: Pictures,
    jobs: int,
    progress: Progress,
) -> ExportContents:
    first = [_variant(store, papers[0], position) for position in range(len(store.issued(1)))]
    starts, total = range(0, len(papers), _BATCH), len(papers) * len(first)
    batches = [(n, papers[start : start + _BATCH]) for n in range(len(first)) for start in starts]
    workers = jobs if pictures != "none" and total > 2 * _BATCH else 1

    def groups() -> Iterator[QuestionGroup]:
        made = in_order(partial(_drawn, store.path.parent, pictures), batches, workers)

        def variants(position: int) -> Iterator[Variant]:
            for start in starts:
                yield from next(made)
                done = position * len(papers) + min(start + _BATCH, len(papers))
                progress("Exporting", done, total)

        for position, variant in enumerate(first):
            posed = variant.question.posed
            yield QuestionGroup(
                position + 1, posed.id, posed.title, variant.points, variants(position)
            )

    def by_paper() -> Iterator[list[Variant]]:
        return ([_variant(store, paper, n) for n in range(len(first))] for paper in papers)

    mark = " ".join(variant.code for variant in first)
    return ExportContents(store.exam.cover, store.exam.printing, templates, groups, by_paper, mark)
