"""Issuing an exam, adding papers to it, and printing it again."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, islice, product
from pathlib import Path

from autograde.blueprint.loader import load_blueprint
from autograde.display.spreadsheets import write_blank_tables
from autograde.errors import ExamError, at, quote
from autograde.exam.folder import FILE_NAME, refuse_own_file
from autograde.exam.records import Paper
from autograde.exam.store import WAIT_SECONDS, Store, create_store, open_store
from autograde.files import AnyPath, locked, new_folder
from autograde.issuing.fairness_warnings import fairness_warnings
from autograde.issuing.newcomers import newcomers
from autograde.issuing.papers import MAX_PAPERS, author_of, exam_record, issue
from autograde.parallel import Progress, no_progress
from autograde.printing.pages import PageComposer
from autograde.printing.print_runs import Pages, PrintOptions, print_all, worksheet
from autograde.remedies import Message, Remedy
from autograde.tables.roster import Student, read_roster, student_fault
from autograde.words import listed
from autograde.workflow.id_grids import fitted_to_roster, grid_warnings
from autograde.workflow.late_papers import note_owed, owed_papers, write_added
from autograde.workflow.sat_papers import as_issued, sat_key, sat_papers


@dataclass(frozen=True)
class Issued:
    """The papers that were made or printed, and the files that were written."""

    folder: Path
    seed: str
    papers: list[Paper]
    files: list[Path]
    notices: list[str]


def build(
    blueprint: AnyPath,
    out: AnyPath,
    *,
    roster: AnyPath | None = None,
    papers: int | None = None,
    spares: int = 0,
    seed: str | None = None,
    id_column: str | None = None,
    encoding: str | None = None,
    options: PrintOptions | None = None,
    jobs: int = 1,
    progress: Progress = no_progress,
) -> Issued:
    """Issue an exam into the new folder `out`, for a roster or as `papers` numbered papers.

    The folder appears whole or not at all, and one that holds anything is never touched.
    """
    if (roster is None) == (papers is None):
        raise ExamError("give either a roster or a number of papers.")
    if not (papers is None or 1 <= papers <= MAX_PAPERS) or not 0 <= spares <= MAX_PAPERS:
        raise ExamError(f"an exam can have from 1 to {MAX_PAPERS:,} papers.")
    options, out = options or PrintOptions(), Path(out)
    refuse_existing(out)
    plan, name = load_blueprint(Path(blueprint)), str(blueprint)
    students, notices = list[Student](), list[str]()
    if roster is not None:
        listing = read_roster(Path(roster), id_column=id_column, encoding=encoding)
        students, warnings = newcomers(listing.students, [])
        notices = listing.notices + warnings
    ids = [student.id for student in students]
    record = exam_record(plan, seed, fitted_to_roster(options.over(plan.printing), plan.text, ids))
    author = author_of(record, name, ())
    unnamed = [str(number + 1) for number in range(papers or 0)]
    if spares:
        unnamed += _spare_ids(spares, set(ids))
        notices += grid_warnings(record.printing, ids)

    press = PageComposer(record.printing)
    for position, place in enumerate(plan.places):
        figure = author.sample(position).posed.figure
        with at(place):
            press.fit(figure)
    with new_folder(out) as draft:
        with create_store(draft / FILE_NAME, record) as store:
            with store.transaction():
                batch = issue(store, name, students, unnamed, jobs, progress)
            notices += fairness_warnings(author, batch)
            run = options.run(store, jobs)
            notices += run.font_notices(store, batch.papers)
            with at(name):
                print_all(store, run, progress, per_student=options.per_student)
            write_blank_tables(draft / "answers", store.columns(), batch.papers)
        refuse_existing(out)
    return Issued(out, record.seed, batch.papers, sorted(out.iterdir()), notices)


def refuse_existing(out: Path) -> None:
    """Stop a new exam from taking the place of a folder that holds anything."""
    if (out / FILE_NAME).exists():
        raise ExamError(
            Message(
                f"{out} already holds an issued exam, which is never overwritten. Choose ",
                Remedy.ANOTHER_OUT,
                ", or ",
                Remedy.ADD_PAPERS,
                ".",
            )
        )
    if out.exists() and (not out.is_dir() or any(out.iterdir()) or out.samefile(".")):
        raise ExamError(
            Message(f"{out} is already in use. Give ", Remedy.OUT, " the name of a new folder.")
        )


def _spare_ids(spares: int, taken: set[str]) -> list[str]:
    names = (f"spare-{number}" for number in count(1))
    return list(islice((name for name in names if name not in taken), spares))


def add_papers(
    folder: AnyPath,
    *,
    students: Sequence[Student] = (),
    roster: AnyPath | None = None,
    spares: int = 0,
    id_column: str | None = None,
    encoding: str | None = None,
    options: PrintOptions | None = None,
    jobs: int = 1,
    progress: Progress = no_progress,
) -> Issued:
    """Give a paper to each student who has none, and add spares. No other paper changes.

    It first finishes any earlier call that was stopped, whose spares count towards `spares`.
    """
    folder, options, notices = Path(folder), options or PrintOptions(), list[str]()
    if not 0 <= spares <= MAX_PAPERS:
        raise ExamError(f"an exam can have from 1 to {MAX_PAPERS:,} papers.")
    for student in students:
        if fault := student_fault(student):
            raise ExamError(f"cannot add {quote(student.id)}: {fault}.")
    if roster is not None:
        listing = read_roster(Path(roster), id_column=id_column, encoding=encoding)
        students, notices = [*students, *listing.students], listing.notices
    # Without the lock, a second call would take this one's papers for those of a stopped one.
    with open_store(folder) as store, locked(folder / f"{FILE_NAME}-adding", WAIT_SECONDS):
        earlier, files = store.papers(), list[Path]()
        owed = owed_papers(folder, earlier)
        late, warnings = newcomers(students, earlier)
        notices += warnings
        spares = max(0, spares - sum(paper.is_open for paper in owed))
        unnamed = _spare_ids(spares, {p.student for p in earlier} | {s.id for s in late})
        if owed:
            # The options were given for the new papers, unless this is the same call again.
            theirs = PrintOptions(fonts=options.fonts) if late or unnamed else options
            files, warnings = write_added(store, owed, theirs, jobs, progress)
            names = listed([paper.student for paper in owed], most=5)
            finished = f"Finished adding {names}, which was stopped part-way."
            if theirs is not options:
                finished += Message(
                    " It has the exam's own page settings; ", Remedy.REPRINT, " gives others."
                )
            notices += [finished, *warnings]
        new = []
        if late or unnamed:
            new = _store_papers(store, late, unnamed, options, jobs, progress)
            written, warnings = write_added(store, new, options, jobs, progress)
            files = list(dict.fromkeys(files + written))
            notices += warnings
        if unnamed:
            ids = [paper.student for paper in earlier + new if not paper.is_open]
            notices += grid_warnings(store.exam.printing, ids)
        return Issued(folder, store.exam.seed, owed + new, files, notices)


def _store_papers(
    store: Store,
    students: Sequence[Student],
    unnamed: Sequence[str],
    options: PrintOptions,
    jobs: int,
    progress: Progress,
) -> list[Paper]:
    """Add the papers, unless one could not be printed as `options` ask or as the class is."""
    presses = map(PageComposer, {options.over(store.exam.printing), store.exam.printing})
    with store.transaction():
        name = f"the blueprint in {store.path}"
        papers = issue(store, name, students, unnamed, jobs, progress).papers
        for press, paper in product(presses, papers):
            for posed in store.issued(paper.number):
                press.fit(posed.figure)
        note_owed(store.path.parent, papers[0])
    return papers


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
    if out is None and (students or key):
        raise ExamError(Message("give ", Remedy.OUT, ", the file or folder to print to."))
    with open_store(folder) as store:
        everyone, run = store.papers(), options.run(store, jobs)
        chosen, notices = list(map(as_issued, everyone)), list[str]()
        if students:
            with store.transaction(writes=False):
                chosen, notices = sat_papers(store, students)
        papers = [sat.paper for sat in chosen]
        notices += run.font_notices(store, papers)
        pages: Pages = sat_key if key else worksheet
        entries = chosen if key else papers
        if out is None:
            files = print_all(store, run, progress, per_student=options.per_student)
        elif options.per_student:
            by_student = {sat.student: entry for sat, entry in zip(chosen, entries, strict=True)}
            among = list(dict.fromkeys([*(paper.student for paper in everyone), *by_student]))
            run.to_files(pages, by_student, Path(out), progress, among)
            files = [Path(out)]
        elif Path(out).suffix.lower() != ".pdf":
            raise ExamError(f"{out} is not a name for a PDF. End it with .pdf.")
        else:
            run.to_file(pages, entries, Path(out), progress)
            files = [Path(out)]
        return Issued(folder, store.exam.seed, papers, files, notices)
