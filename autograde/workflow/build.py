"""Building an exam: issuing its papers into a new folder, and printing them."""

from collections.abc import Sequence
from pathlib import Path

from autograde.blueprint.loader import load_blueprint
from autograde.display.spreadsheets import columns_to_fill, write_blank_tables
from autograde.errors import ExamError, at
from autograde.exam.folder import FILE_NAME
from autograde.exam.records import Paper, Printing
from autograde.exam.store import Store, create_store
from autograde.files import AnyPath, new_folder
from autograde.issuing.author import Author
from autograde.issuing.fairness_warnings import fairness_warnings
from autograde.issuing.newcomers import newcomers
from autograde.issuing.papers import MAX_PAPERS, author_of, exam_record, issue
from autograde.issuing.spares import spare_ids
from autograde.language import speaking
from autograde.parallel import Progress, no_progress
from autograde.printing.class_files import update_class_files
from autograde.printing.pages import PageComposer
from autograde.printing.print_runs import PrintOptions, write_student_files
from autograde.printing.short_boxes import short_box_notices
from autograde.remedies import Message, Remedy
from autograde.tables.roster import Student
from autograde.workflow.given_students import given_students
from autograde.workflow.id_grids import fitted_to_roster, grid_warnings
from autograde.workflow.issued import Issued


def build(
    blueprint: AnyPath,
    out: AnyPath,
    *,
    roster: AnyPath | None = None,
    students: Sequence[Student] = (),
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

    `students` stand for a roster that is already read. The folder appears whole or not at all, and
    one that holds anything is never touched.
    """
    _check_counts(roster is not None or bool(students), papers, spares)
    options, out = options or PrintOptions(), Path(out)
    refuse_existing(out)
    plan, name = load_blueprint(Path(blueprint)), str(blueprint)
    students, notices = given_students(students, roster, id_column, encoding)
    students, warnings = newcomers(students, [])
    notices += [*warnings, *plan.notices]
    ids = [student.id for student in students]
    printing = fitted_to_roster(options.over(plan.printing), plan.text, ids)
    record = exam_record(plan, seed, printing)
    author = author_of(record, name, ())
    unnamed = [str(number + 1) for number in range(papers or 0)]
    if spares:
        unnamed += spare_ids(spares, set(ids))
        notices += grid_warnings(printing, ids)
    _check_samples_fit(author, printing)

    with new_folder(out) as draft:
        with create_store(draft / FILE_NAME, record) as store:
            with store.transaction():
                store.pictures.add(plan.pictures)
                batch = issue(store, name, students, unnamed, jobs, progress)
            notices += fairness_warnings(author, batch)
            notices += _write_files(store, name, batch.papers, options, jobs, progress)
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


def _check_counts(has_roster: bool, papers: int | None, spares: int) -> None:
    if has_roster == (papers is not None):
        raise ExamError("give either a roster or a number of papers.")
    papers_fit = papers is None or 1 <= papers <= MAX_PAPERS
    if not (papers_fit and 0 <= spares <= MAX_PAPERS):
        raise ExamError(f"an exam can have from 1 to {MAX_PAPERS:,} papers.")


def _check_samples_fit(author: Author, printing: Printing) -> None:
    """Refuse a bad font, or a figure too large for the page, before a whole class is made."""
    page = PageComposer(printing)
    for position, place in enumerate(author.blueprint.places):
        if figure := author.sample(position).posed.figure:
            with at(place), speaking(author.blueprint.language):
                page.fit(figure)


def _write_files(
    store: Store,
    name: str,
    papers: list[Paper],
    options: PrintOptions,
    jobs: int,
    progress: Progress,
) -> list[str]:
    """Write the PDFs and tables of a new exam, whose blueprint is `name`. Return notices."""
    run = options.run(store, jobs)
    notices = run.font_notices(store, papers)
    with at(name):
        notices += short_box_notices(store, run.printing, papers)
        update_class_files(store, run, papers, progress)
        if options.per_student:
            write_student_files(run, papers, progress)
    write_blank_tables(run.folder / "answers", columns_to_fill(store, store.columns()), papers)
    return notices
