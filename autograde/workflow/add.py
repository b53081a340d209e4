"""Adding late students and spare papers to an exam that was built."""

import pickle
import time
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from autograde.errors import ExamError
from autograde.exam.folder import FILE_NAME
from autograde.exam.packing import Packed, unpack_posed
from autograde.exam.records import Paper
from autograde.exam.store import WAIT_SECONDS, Store, open_store
from autograde.files import AnyPath, locked
from autograde.issuing.newcomers import newcomers
from autograde.issuing.papers import MAX_PAPERS, Drawn, draw
from autograde.issuing.spares import spare_ids
from autograde.parallel import Progress, no_progress
from autograde.printing.print_runs import PrintOptions, check_figures_fit
from autograde.question.model import Posed
from autograde.remedies import Message, Remedy
from autograde.tables.roster import Student
from autograde.words import listed
from autograde.workflow.given_students import given_students
from autograde.workflow.id_grids import grid_warnings
from autograde.workflow.issued import Issued
from autograde.workflow.late_papers import (
    are_owed_online,
    note_owed,
    owed_papers,
    storing,
    write_added,
)
from autograde.workflow.own_covers import CoverChange

# Students' saves wait while so many papers are stored.
_PAPERS_AT_ONCE = 1000
# SQLite tries a busy lock again every tenth of a second, so a save could miss a shorter gap.
_SECONDS_BETWEEN = 0.15


def add_papers(
    folder: AnyPath,
    *,
    students: Sequence[Student] = (),
    roster: AnyPath | None = None,
    spares: int = 0,
    id_column: str | None = None,
    encoding: str | None = None,
    title: str | None = None,
    date: str | None = None,
    time_allowed: str | None = None,
    options: PrintOptions | None = None,
    jobs: int = 1,
    progress: Progress = no_progress,
) -> Issued:
    """Give a paper to each student who has none, and add spares. No other paper changes.

    It first finishes any earlier call that was stopped, whose spares count towards `spares`.
    A `title`, `date` or `time_allowed` is stored for the new papers, in place of the exam's.
    """
    folder, options = Path(folder), options or PrintOptions()
    if not 0 <= spares <= MAX_PAPERS:
        raise ExamError(f"an exam can have from 1 to {MAX_PAPERS:,} papers.")
    students, notices = given_students(students, roster, id_column, encoding)
    # Without the lock, a second call would take this one's papers for those of a stopped one.
    with open_store(folder) as store, locked(folder / f"{FILE_NAME}-adding", WAIT_SECONDS):
        change = CoverChange(title, date, time_allowed)
        change.check(store)
        earlier = store.papers()
        owed = owed_papers(folder, earlier)
        late, warnings = newcomers(students, earlier)
        notices += warnings
        spares = max(0, spares - sum(paper.is_open for paper in owed))
        taken = {paper.student for paper in earlier} | {student.id for student in late}
        unnamed = spare_ids(spares, taken)
        adds_more = bool(late or unnamed)

        files, new = list[Path](), list[Paper]()
        if owed:
            files, warnings = _finish_stopped_call(store, owed, adds_more, options, jobs, progress)
            notices += warnings
        if adds_more:
            with storing(folder, WAIT_SECONDS):
                # Students may have been issued papers online meanwhile.
                new = [store.paper(n + 1) for n in range(len(earlier), store.paper_count())]
                late = newcomers(late, new)[0] if new else late
                unnamed = spare_ids(spares, taken | {paper.student for paper in new})
                new += _store_papers(store, late, unnamed, change, options, jobs, progress)
            written, warnings = write_added(store, new, options, jobs, progress)
            files = list(dict.fromkeys(files + written))
            notices += warnings
        elif change.given and not owed:
            notices.append(
                Message(
                    "No paper is new, so none got this heading; ",
                    Remedy.REPRINT,
                    " gives it to a paper that is already issued.",
                )
            )
        if unnamed:
            ids = [paper.student for paper in earlier + new if not paper.is_open]
            notices += grid_warnings(store.exam.printing, ids)
        return Issued(folder, store.exam.seed, owed + new, files, notices)


def _finish_stopped_call(
    store: Store,
    owed: list[Paper],
    adds_more: bool,
    options: PrintOptions,
    jobs: int,
    progress: Progress,
) -> tuple[list[Path], list[str]]:
    """Write the files that a stopped call still owes. Return them, and notices.

    If this call `adds_more` papers, its `options` are meant for those. Otherwise it is taken to be
    the stopped call, run again.
    """
    names = listed([paper.student for paper in owed], most=5)
    notice = f"Finished adding {names}, which was stopped part-way."
    if are_owed_online(store.path.parent):
        notice = f"Printed what was issued online to {names}."
    if adds_more:
        options = PrintOptions(fonts=options.fonts)
        notice = Message(
            notice, " It has the exam's own page settings; ", Remedy.REPRINT, " gives others."
        )
    files, warnings = write_added(store, owed, options, jobs, progress)
    return files, [notice, *warnings]


def _store_papers(
    store: Store,
    students: Sequence[Student],
    unnamed: Sequence[str],
    change: CoverChange,
    options: PrintOptions,
    jobs: int,
    progress: Progress,
) -> list[Paper]:
    """Issue the papers, unless one could not be printed as `options` ask or as the class is.

    They are made and checked in a file of their own, so students who are saving answers wait only
    while they are copied in.
    """
    settings = dict.fromkeys([options.over(store.exam.printing), store.exam.printing])
    name = f"the blueprint in {store.path}"
    stored: list[Paper] = []
    # A tie rule that changes meanwhile has the rest drawn again.
    while students or unnamed:
        with TemporaryFile(dir=store.path.parent) as file:
            spool = _Spool(file)
            drawn = draw(store, name, students, unnamed, spool.add, jobs, progress)
            for printing in settings:
                check_figures_fit(store, spool.questions(), printing)
            copied = _copy_in(store, drawn, spool, change)
        stored += copied
        spares = sum(paper.is_open for paper in copied)
        students, unnamed = students[len(copied) - spares :], unnamed[spares:]
    return stored


def _copy_in(store: Store, drawn: Drawn, spool: "_Spool", change: CoverChange) -> list[Paper]:
    """Store the papers some at a time, for as long as they fit the exam. Return those stored."""
    waiting, copied = spool.papers(), list[Paper]()
    while some := list(islice(waiting, _PAPERS_AT_ONCE)):
        papers = [paper for paper, _ in some]
        if copied and store.is_shared:
            time.sleep(_SECONDS_BETWEEN)
        with store.transaction():
            if not drawn.fits(store, papers[0]):
                break
            for paper, variants in some:
                store.add_paper(paper, variants)
            drawn.record(store, papers)
            change.store_for(store, papers)
            if not copied:
                note_owed(store.path.parent, papers[0])
        copied += papers
    return copied


class _Spool:
    """New papers with their variants, kept in a file so that memory stays flat."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._papers: list[Paper] = []

    def add(self, paper: Paper, variants: list[Packed]) -> None:
        self._papers.append(paper)
        pickle.dump(variants, self._file)

    def papers(self) -> Iterator[tuple[Paper, list[Packed]]]:
        self._file.seek(0)
        return ((paper, pickle.load(self._file)) for paper in self._papers)

    def questions(self) -> Iterator[Posed]:
        return (unpack_posed(each.posed) for _, variants in self.papers() for each in variants)
