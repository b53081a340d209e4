"""Printing an exam's stored papers again, such as one of them in large print."""

from collections.abc import Sequence
from pathlib import Path

from autograde.errors import ExamError
from autograde.exam.folder import refuse_own_file
from autograde.exam.records import Paper, Printing
from autograde.exam.store import Store, open_store
from autograde.files import AnyPath
from autograde.parallel import Progress, no_progress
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
        if out is None:
            files = print_all(store, run, progress, per_student=options.per_student)
            return Issued(folder, store.exam.seed, papers, files, notices)

        # A key goes by what the student answered, but a worksheet by the paper alone.
        pages: Pages = sat_key if key else worksheet
        entries = chosen if key else papers
        if options.per_student:
            by_student = {sat.student: entry for sat, entry in zip(chosen, entries, strict=True)}
            all_ids = list(dict.fromkeys([*(paper.student for paper in everyone), *by_student]))
            run.to_files(pages, by_student, Path(out), progress, all_ids)
        else:
            run.to_file(pages, entries, Path(out), progress)
        return Issued(folder, store.exam.seed, papers, [Path(out)], notices)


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
