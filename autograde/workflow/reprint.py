"""Printing an exam's stored papers again, such as one of them in large print."""

from collections.abc import Sequence
from pathlib import Path

from autograde.errors import ExamError
from autograde.exam.folder import refuse_own_file
from autograde.exam.store import open_store
from autograde.files import AnyPath
from autograde.parallel import Progress, no_progress
from autograde.printing.print_runs import Pages, PrintOptions, print_all, worksheet
from autograde.remedies import Message, Remedy
from autograde.workflow.issued import Issued
from autograde.workflow.sat_papers import as_issued, sat_key, sat_papers


def reprint(
    folder: AnyPath,
    *,
    out: AnyPath | None = None,
    students: Sequence[str] = (),
    key: bool = False,
    options: PrintOptions | None = None,
    jobs: int = 1,
    progress: Progress = no_progress,
) -> Issued:
    """Print stored papers again: to `out`, or all of them over the folder's own PDFs.

    For each of `students` it is the paper that they sat, which may be a spare.
    """
    folder, options = Path(folder), options or PrintOptions()
    if out is not None:
        refuse_own_file(Path(out))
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
        notices += run.font_notices(store, papers)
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
        elif Path(out).suffix.lower() == ".pdf":
            run.to_file(pages, entries, Path(out), progress)
        else:
            raise ExamError(f"{out} is not a name for a PDF. End it with .pdf.")
        return Issued(folder, store.exam.seed, papers, [Path(out)], notices)
