"""Storing answers and marking a class."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, nullcontext
from dataclasses import dataclass, field
from pathlib import Path

from autograde.display.spreadsheets import grades_table, write_review
from autograde.errors import Confirm, after
from autograde.exam.folder import FILE_NAME
from autograde.exam.marks import StudentMarks
from autograde.exam.records import Response, tie_rules
from autograde.exam.store import WAIT_SECONDS, Store, open_store
from autograde.files import AnyPath, locked
from autograde.grading.marker import Marker
from autograde.parallel import Progress, no_progress
from autograde.remedies import Message, Remedy
from autograde.responses.collation import Finding
from autograde.tree.numbers import Number
from autograde.words import counted, listed
from autograde.workflow.answer_files import AnswerFile, Loader
from autograde.workflow.answer_files import source_of as source_of  # Kept for programs.

Load = tuple[str, list[Response]]


@dataclass
class Graded:
    """A class's results in outline. `absent` lists the roster's students who have no answers.

    The students in `awaiting` have parts that wait for a person, so their scores may still rise.
    """

    scores: dict[str, Number] = field(default_factory=dict)
    max: Number = 0
    absent: list[str] = field(default_factory=list)
    mistakes: Counter[str] = field(default_factory=Counter)
    findings: list[Finding] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    awaiting: list[str] = field(default_factory=list)


def grade(
    folder: AnyPath,
    answers: Sequence[AnyPath | AnswerFile] = (),
    *,
    dry_run: bool = False,
    mapping: Mapping[str, str] | None = None,
    id_column: str | None = None,
    encoding: str | None = None,
    on_student: Callable[[StudentMarks], object] | None = None,
    confirm: Confirm | None = None,
    progress: Progress = no_progress,
) -> Graded:
    """Store the answer files, all or none, then mark all that is stored.

    `on_student` is given each student's marks in roster order. A dry run writes nothing.
    `confirm` is told of a file that looks like a slip before anything is stored, and may raise.
    """
    if isinstance(answers, str | Path):
        answers = [answers]
    with open_store(Path(folder)) as store:
        loader = Loader(store, mapping=mapping, id_column=id_column, encoding=encoding)
        unstored = loader.load(answers, keep=not dry_run, confirm=confirm)
        if dry_run:
            extra = [(file.source, file.rows) for file in unstored]
            graded = mark_class(store, extra, False, on_student, progress)
        else:
            remedy = "Then grade again. A file that is given twice is stored once."
            with after("the answers are stored", remedy) if answers else nullcontext():
                graded = write_results(store, on_student=on_student, progress=progress)
    graded.notices[:0] = loader.notices
    return graded


def write_results(
    store: Store,
    *,
    on_student: Callable[[StudentMarks], object] | None = None,
    jobs: int = 1,
    progress: Progress = no_progress,
) -> Graded:
    """Write the marks, and the keys if a correction has changed them since they were written."""
    with store.transaction(writes=False):
        unwritten, history = store.receipts.unwritten_corrections(), store.corrections()
    graded = mark_class(store, [], True, on_student, progress)
    if unwritten:
        if any(tie_rules(history[: n - 1]) != tie_rules(history[:n]) for n in unwritten):
            from autograde.printing.print_runs import PrintOptions, write_keys

            write_keys(store, PrintOptions().run(store, jobs), no_progress)
        with store.transaction():
            for number in unwritten:
                store.receipts.add("correction written", str(number))
    return graded


def open_work(findings: Sequence[Finding], awaiting: Sequence[str]) -> list[str]:
    """Warnings for anyone who takes the marks away while some may still change."""
    warnings: list[str] = []
    if findings:
        entries = counted(len(findings), "entry", "entries")
        warnings.append(Message(f"{entries} ", Remedy.MAY_CHANGE, "."))
    if awaiting:
        warnings.append(
            f"Answers of {listed(awaiting, most=5)} are awaiting marking, and count as 0 until "
            "they are typed in from the scans."
        )
    return warnings


def mark_class(
    store: Store,
    extra: Sequence[Load] = (),
    writes: bool = True,
    on_student: Callable[[StudentMarks], object] | None = None,
    progress: Progress = no_progress,
) -> Graded:
    """Mark what the store holds, and write `grades.csv` and `review.csv` if `writes`."""
    folder = store.path.parent
    # The lock is held until the files are in place, so the last command leaves the latest marks.
    # While students are saving answers it is a lock of its own, so that they need not wait.
    with ExitStack() as stack:
        if writes and store.is_shared:
            stack.enter_context(locked(folder / f"{FILE_NAME}-marking", WAIT_SECONDS))
        stack.enter_context(store.transaction(writes=writes and not store.is_shared))
        marker = Marker(store, extra)
        graded = Graded(findings=marker.findings, notices=marker.notices)
        add = None
        if writes:
            table = grades_table(
                folder / "grades.csv", store.columns(), any_awaiting=bool(marker.awaiting_ids())
            )
            add = stack.enter_context(table)
        marked = dict.fromkeys(marker.marked_ids())
        own = {paper.student: paper for paper in marker.papers}
        for student in {**own, **marked}:
            if student not in marked:
                if not own[student].is_open:
                    graded.absent.append(student)
                    if add:
                        add(own[student])
                continue
            marks = marker.mark(student)
            graded.scores[student], graded.max = marks.score, max(graded.max, marks.max)
            if marks.awaiting:
                graded.awaiting.append(student)
            graded.mistakes.update(
                {name for part in marks.parts.values() for name in part.mistakes}
            )
            for receive in filter(None, (add, on_student)):
                receive(marks)
            if len(graded.scores) % 200 == 0 or len(graded.scores) == len(marked):
                progress("Marking", len(graded.scores), len(marked))
        if writes:
            write_review(folder / "review.csv", graded.findings)
            graded.files = [folder / "grades.csv", folder / "review.csv"]
    return graded
