"""Issuing an exam, adding papers to it, and printing it again."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path

from autograde.blueprint.reading import load_blueprint
from autograde.errors import ExamError, at, quote
from autograde.exam.codes import find_paper
from autograde.exam.folder import FILE_NAME, refuse_own_file
from autograde.exam.records import Paper
from autograde.exam.store import Store, create_store, open_store
from autograde.files import AnyPath, publish, scratch_folder
from autograde.formats.pages import Press
from autograde.formats.sheets import write_blank_tables
from autograde.parallel import Progress, no_progress
from autograde.tables.roster import Student, read_roster, student_fault
from autograde.workflow.issuing import MAX_PAPERS, author_of, exam_record, issue
from autograde.workflow.printing import PrintOptions, PrintRun, answer_key, worksheet, write_keys
from autograde.workflow.warning import fairness_warnings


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
    options, target = options or PrintOptions(), Path(out).resolve()
    _refuse_existing(Path(out))
    plan, name = load_blueprint(Path(blueprint)), str(blueprint)
    record = exam_record(plan, seed, options.over(plan.printing))
    author = author_of(record, name, ())
    students, notices = list[Student](), list[str]()
    if roster is not None:
        listing = read_roster(Path(roster), id_column=id_column, encoding=encoding)
        students, notices = listing.students, listing.notices
    unnamed = [str(number + 1) for number in range(papers or 0)]
    unnamed += _spare_ids(spares, {student.id for student in students})

    press = Press(record.printing)
    for position, place in enumerate(plan.places):
        figure = author.sample(position).posed.figure
        with at(place):
            press.fit(figure)
    target.parent.mkdir(parents=True, exist_ok=True)
    with scratch_folder(target) as scratch:
        draft = scratch / "draft"
        draft.mkdir()
        with create_store(draft / FILE_NAME, record) as store:
            with store.transaction():
                batch = issue(store, name, students, unnamed, jobs, progress)
            notices += fairness_warnings(author, batch)
            run = options.run(store, jobs)
            notices += run.font_notices(store, batch.papers)
            with at(name):
                _print_all(store, run, options.per_student, progress)
            write_blank_tables(draft / "answers", store.columns(), batch.papers)
        _refuse_existing(Path(out))
        publish(draft, target)
    return Issued(Path(out), record.seed, batch.papers, sorted(Path(out).iterdir()), notices)


def _refuse_existing(out: Path) -> None:
    if (out / FILE_NAME).exists():
        raise ExamError(
            f"{out} already holds an issued exam, which is never overwritten. Choose another "
            "--out, or use `autograde add` for more papers."
        )
    if out.exists() and (not out.is_dir() or any(out.iterdir()) or out.samefile(".")):
        raise ExamError(f"{out} is already in use. Give --out the name of a new folder.")


def _spare_ids(spares: int, taken: set[str]) -> list[str]:
    names = (f"spare-{number}" for number in count(1))
    return list(islice((name for name in names if name not in taken), spares))


def _print_all(store: Store, run: PrintRun, per_student: bool, progress: Progress) -> list[Path]:
    papers, folder = store.papers(), run.folder
    run.to_file(worksheet, papers, folder / "worksheets.pdf", progress)
    files = [folder / "worksheets.pdf", *write_keys(store, run, progress)]
    if per_student:
        files.append(folder / "worksheets")
        by_student = {paper.student: paper for paper in papers}
        run.to_files(worksheet, by_student, files[-1], progress, list(by_student))
    return files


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
    """Give a paper to each student who has none, and add spares. No other paper changes."""
    folder, options, notices = Path(folder), options or PrintOptions(), list[str]()
    if not 0 <= spares <= MAX_PAPERS:
        raise ExamError(f"an exam can have from 1 to {MAX_PAPERS:,} papers.")
    for student in students:
        if fault := student_fault(student):
            raise ExamError(f"cannot add {quote(student.id)}: {fault}.")
    with open_store(folder) as store:
        run = options.run(store, jobs)
        if roster is not None:
            listing = read_roster(Path(roster), id_column=id_column, encoding=encoding)
            students, notices = [*students, *listing.students], listing.notices
        with store.transaction():
            earlier = store.papers()
            late = _newcomers(students, earlier, notices)
            unnamed = _spare_ids(spares, {p.student for p in earlier} | {s.id for s in late})
            if not late and not unnamed:
                return Issued(folder, store.exam.seed, [], [], notices)
            columns = store.columns()
            new = issue(
                store, f"the blueprint in {store.path}", late, unnamed, jobs, progress
            ).papers
            press = Press(run.printing)
            for paper in new:
                for posed in store.issued(paper.number):
                    press.fit(posed.figure)
        notices += run.font_notices(store, new)
        suffix = f"added-{new[0].number}"
        files = [folder / f"worksheets-{suffix}.pdf"]
        run.to_file(worksheet, new, files[0], progress)
        per_student = options.per_student or (folder / "worksheets").is_dir()
        files += _print_all(store, run, per_student, progress)
        stem, rows = folder / "answers", earlier + new
        if not _is_untouched(stem, columns, earlier):
            stem, rows = folder / f"answers-{suffix}", new
            notices.append(f"The answers table is in use, so the new rows are in {stem}.csv.")
        write_blank_tables(stem, store.columns(), rows)
        files += [stem.with_suffix(".csv"), stem.with_suffix(".xlsx")]
        return Issued(folder, store.exam.seed, new, files, notices)


def _newcomers(
    students: Sequence[Student], papers: list[Paper], notices: list[str]
) -> list[Student]:
    """Those with no paper yet, even if a new export of the roster goes by another column."""
    ids = {paper.student for paper in papers}
    known = {
        (title, text) for p in papers for title, text in p.identifiers.items() if text == p.student
    }
    late = []
    for student in students:
        if student.id not in ids and known.isdisjoint(student.identifiers.items()):
            late.append(student)
            ids.add(student.id)
    if kept := len(students) - len(late):
        notices.append(f"{kept:,} of these students already had a paper, and keep it.")
    return late


def _is_untouched(stem: Path, columns: list[str], papers: list[Paper]) -> bool:
    """Whether the blank tables are still exactly as they were written."""
    with scratch_folder(stem) as scratch:
        write_blank_tables(scratch / stem.name, columns, papers)
        paths = [stem.with_suffix(suffix) for suffix in (".csv", ".xlsx")]
        return all(
            not p.exists() or p.read_bytes() == (scratch / p.name).read_bytes() for p in paths
        )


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
    """Print stored papers again: to `out`, or all of them over the folder's own PDFs."""
    folder, options = Path(folder), options or PrintOptions()
    if out is not None:
        refuse_own_file(Path(out))
    with open_store(folder) as store:
        papers, run = store.papers(), options.run(store, jobs)
        if students:
            papers = [find_paper(papers, student) for student in students]
        notices = run.font_notices(store, papers)
        pages = answer_key if key else worksheet
        if out is None and (students or key):
            raise ExamError("give --out, the file or folder to print to.")
        if out is None:
            files = _print_all(store, run, options.per_student, progress)
        elif options.per_student:
            everyone = [paper.student for paper in store.papers()]
            run.to_files(pages, {p.student: p for p in papers}, Path(out), progress, everyone)
            files = [Path(out)]
        elif Path(out).suffix.lower() != ".pdf":
            raise ExamError(f"{out} is not a name for a PDF. End it with .pdf.")
        else:
            run.to_file(pages, papers, Path(out), progress)
            files = [Path(out)]
        return Issued(folder, store.exam.seed, papers, files, notices)
