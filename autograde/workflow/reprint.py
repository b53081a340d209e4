"""Printing an exam's stored papers again, such as one of them in large print."""

from collections.abc import Sequence
from pathlib import Path

from autograde.errors import ExamError
from autograde.exam.folder import refuse_own_file
from autograde.exam.records import Paper, Printing
from autograde.exam.store import Store, open_store
from autograde.files import AnyPath
from autograde.parallel import Progress, no_progress
from autograde.printing.cell_map import write_cell_map
from autograde.printing.print_runs import Pages, PrintOptions, check_printable, print_all, worksheet
from autograde.printing.short_boxes import short_box_notices
from autograde.remedies import Message, Remedy
from autograde.workflow.issued import Issued
from autograde.workflow.own_covers import CoverChange
from autograde.workflow.sat_papers import as_issued, sat_key, sat_papers


def reprint(
    folder: AnyPath,
    *,
    out: AnyPath | None = None,
    students: Sequence[str] = (),
    key: bool = False,
    map_file: AnyPath | None = None,
    title: str | None = None,
    date: str | None = None,
    time_allowed: str | None = None,
    options: PrintOptions | None = None,
    jobs: int = 1,
    progress: Progress = no_progress,
) -> Issued:
    """Print stored papers again: to `out`, or all of them over the folder's own PDFs.

    For each of `students` it is the paper that they sat, which may be a spare. A `title`, `date` or
    `time_allowed` is stored for those papers, and an empty one gives them the exam's again.
    `map_file` gets a JSON line for each handwritten number in the PDF of worksheets just printed.
    """
    folder, options = Path(folder), options or PrintOptions()
    change = CoverChange(title, date, time_allowed)
    if change.given and not students:
        raise ExamError("name the students whose papers get their own title, date or time allowed.")
    if out is not None:
        refuse_own_file(Path(out))
        if not options.per_student and Path(out).suffix.lower() != ".pdf":
            raise ExamError(f"{out} is not a name for a PDF. End it with .pdf.")
    elif students or key:
        raise ExamError(Message("give ", Remedy.OUT, ", the file or folder to print to."))
    if map_file is not None:
        _check_map_file(Path(map_file), is_one_pdf=not (key or (out and options.per_student)))
    with open_store(folder) as store:
        everyone, run = store.papers(), options.run(store, jobs)
        if students:
            with store.transaction(writes=False):
                chosen, notices = sat_papers(store, students)
        else:
            chosen, notices = [as_issued(paper) for paper in everyone], []
        papers = [sat.paper for sat in chosen]
        if change.given:
            notices.append(_give_covers(store, change, papers, run.printing))
        notices += run.font_notices(store, papers) + short_box_notices(store, run.printing, papers)
        # A key goes by what the student answered, but a worksheet by the paper alone.
        pages: Pages = sat_key if key else worksheet
        entries = chosen if key else papers
        if out is None:
            files = print_all(store, run, progress, per_student=options.per_student)
        elif options.per_student:
            by_student = {sat.student: entry for sat, entry in zip(chosen, entries, strict=True)}
            all_ids = list(dict.fromkeys([*(paper.student for paper in everyone), *by_student]))
            run.to_files(pages, by_student, Path(out), progress, all_ids)
            files = [Path(out)]
        else:
            run.to_file(pages, entries, Path(out), progress)
            files = [Path(out)]
        if map_file is not None:
            if not write_cell_map(store, run.printing, papers, Path(map_file)):
                notices.append(_why_no_cells(run.printing))
            files.append(Path(map_file))
        return Issued(folder, store.exam.seed, papers, files, notices)


def _check_map_file(path: Path, *, is_one_pdf: bool) -> None:
    """Refuse a map that could not be written, before anything is printed."""
    refuse_own_file(path, "the map another name")
    if not is_one_pdf:
        raise ExamError("a map describes one PDF of worksheets, not a key or a file per student.")
    if path.is_dir() or path.suffix.lower() == ".pdf":
        raise ExamError(f"{path} is not a name for a map. Give a file, such as map.jsonl.")
    if not path.parent.is_dir():
        raise ExamError(f"there is no folder {path.parent} for the map. Make it, or give another.")


def _why_no_cells(printing: Printing) -> str:
    if printing.handwriting:
        return "The map is empty: no answer on these papers is a whole number in cells."
    return "The map is empty: the exam was built without handwriting = true."


def _give_covers(store: Store, change: CoverChange, papers: list[Paper], printing: Printing) -> str:
    """Store the papers' own cover, unless they could not be printed. Return a notice."""
    change.check(store)
    check_printable(store, papers, printing)
    with store.transaction():
        change.store_for(store, papers)
    return Message(
        "The exam keeps this heading for later printings. The class's own PDFs show it once you ",
        Remedy.PRINT_AGAIN,
        " for everyone.",
    )
