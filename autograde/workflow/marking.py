"""Storing answers and marking a class."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from msgspec.json import encode

from autograde.errors import TableError
from autograde.exam.folder import FILE_NAME
from autograde.exam.records import Response
from autograde.exam.store import WAIT_SECONDS, Store, open_store
from autograde.files import AnyPath, locked
from autograde.formats.sheets import grades_table, write_review
from autograde.grading.collating import Finding
from autograde.grading.marker import Marker
from autograde.grading.marks import StudentMarks
from autograde.grading.matching import Directory, Matcher
from autograde.grading.returning import Returns, find_code
from autograde.parallel import Progress, no_progress
from autograde.tables.answer_rows import read_answers
from autograde.tree.numbers import Number
from autograde.words import listed

Load = tuple[str, list[Response]]


@dataclass
class Graded:
    """A class's results in outline. `absent` lists the roster's students who have no answers."""

    scores: dict[str, Number] = field(default_factory=dict)
    max: Number = 0
    absent: list[str] = field(default_factory=list)
    mistakes: Counter[str] = field(default_factory=Counter)
    findings: list[Finding] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)


def grade(
    folder: AnyPath,
    answers: Sequence[AnyPath] = (),
    *,
    dry_run: bool = False,
    mapping: Mapping[str, str] | None = None,
    id_column: str | None = None,
    encoding: str | None = None,
    on_student: Callable[[StudentMarks], object] | None = None,
    progress: Progress = no_progress,
) -> Graded:
    """Store the answer files, all or none, then mark all that is stored.

    `on_student` is given each student's marks in roster order. A dry run writes nothing.
    """
    if isinstance(answers, str | Path):
        answers = [answers]
    with open_store(Path(folder)) as store:
        notices: list[str] = []
        directory, columns = Directory(store.papers()), store.columns()
        shared = store.has_guests()
        loads: list[Load] = []
        for path in map(Path, answers):
            if path.resolve() == (Path(folder) / "grades.csv").resolve():
                raise TableError(
                    f"{path} holds marks, not answers. Give the filled-in answers.csv."
                )
            table = read_answers(
                path,
                columns,
                mapping=mapping,
                id_column=id_column,
                encoding=encoding,
                find_code=find_code,
            )
            matcher, source = Matcher(directory, table.rows, shared), source_of(path, store)
            rows = [matcher.response(row, source) for row in table.rows]
            if table.attempts:
                returns = Returns(store, directory, table.attempts)
                matcher, rows = returns.matcher, list(returns.responses(source))
                drawn = {
                    column.partition(".")[0] for row in rows if row.paper for column in row.cells
                }
                if absent := [posed.id for posed in store.issued(1) if posed.id not in drawn]:
                    notices.append(
                        f"{path} has no answers to {listed(absent)}. If that was not in the quiz, "
                        "take its parts out with `autograde correct drop`."
                    )
            rows += [Response(source, 0, "", None, None, {}, doubt) for doubt in table.doubts]
            loads.append((source, rows))
            notices += table.notices + matcher.notices(str(path))
            if source == "key.csv" and not dry_run:
                notices.append(
                    "The key is now stored as everyone's answers. Before you grade real ones, run "
                    f"`autograde correct withdraw {folder} --file {path}`."
                )
            if not (table.rows or table.attempts):
                notices.append(f"{path} has no answers in it.")
            del table, matcher, rows
        with store.transaction(writes=bool(loads) and not dry_run):
            loads = list(_unseen(store, loads, notices, keep=not dry_run))
        graded = mark_class(store, loads if dry_run else [], not dry_run, on_student, progress)
    graded.notices[:0] = notices
    return graded


def source_of(path: Path, store: Store) -> str:
    """A file's identity. One inside the exam folder keeps it when the folder is moved."""
    full, folder = path.resolve(), store.path.resolve().parent
    source = full.relative_to(folder).as_posix() if full.is_relative_to(folder) else str(full)
    return source.encode(errors="replace").decode()


def _unseen(store: Store, loads: list[Load], notices: list[str], *, keep: bool) -> Iterator[Load]:
    """Store the loads that hold anything new if `keep`, and otherwise yield them."""
    digests = store.latest_digests()
    for source, rows in loads:
        content = sha256()
        for row in rows:
            content.update(encode(row[2:9]))
        digest = content.hexdigest()
        # A copy under a new name is the same file. An edit back to an earlier state is not.
        if digests.get(source) == digest or (source not in digests and digest in digests.values()):
            if rows:
                notices.append(f"{Path(source).name} was loaded before; nothing changes.")
        elif rows or source in digests:
            digests[source] = digest
            if keep:
                store.add_load(source, digest, rows)
            else:
                yield source, rows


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
        add = (
            stack.enter_context(grades_table(folder / "grades.csv", store.columns()))
            if writes
            else None
        )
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
