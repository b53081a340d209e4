"""Reading files of answers and marks into rows, and storing those that hold anything new."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path, PurePath

from msgspec.json import encode

from autograde.errors import Confirm, TableError, quote
from autograde.exam.records import Response, Withdraw, in_force
from autograde.exam.store import Store
from autograde.exam.written_parts import WrittenParts
from autograde.files import AnyPath
from autograde.grading.marker import Marker
from autograde.language import decimal_text, speaking
from autograde.remedies import Message, Remedy, restored, stored_form
from autograde.responses.lms_attempts import LmsAttempts, find_code
from autograde.responses.student_matcher import Directory, Matcher
from autograde.responses.timestamps import same_time
from autograde.tables.answer_rows import AnswerTable, read_answers
from autograde.words import listed
from autograde.workflow.answer_file_slips import is_the_key, is_the_marks, why_another_file
from autograde.workflow.correction_effects import extent_of, store_correction
from autograde.workflow.marks_tables import MarksTable, PendingMarks, is_withdrawn


@dataclass(frozen=True)
class AnswerFile:
    """A file of answers, with the name that it is stored under.

    Files with the same `source` are versions of one file, as an edited upload is of the first.
    With `is_presumed`, nobody has said so, and only its name suggests it.
    """

    path: Path
    source: str
    is_presumed: bool = False


@dataclass(frozen=True)
class LoadedFile:
    """The rows of one version of a file. Files with the same rows have the same `digest`.

    `table` is all that was read, with any marks that people gave.
    """

    source: str
    rows: list[Response]
    digest: str
    table: AnswerTable


@dataclass
class _Plan:
    """What a command's files will add to the store: `files` of answers, and `marks`."""

    marks: PendingMarks
    files: list[LoadedFile] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def source_of(path: Path, store: Store) -> str:
    """Return the name under which a file's answers are stored, which is its full path.

    Inside the exam's folder it is the path from there, so that the folder can be moved.
    """
    full, folder = path.resolve(), store.path.resolve().parent
    source = full.relative_to(folder).as_posix() if full.is_relative_to(folder) else str(full)
    return source.encode(errors="replace").decode()


def withdrawn_files(store: Store) -> dict[str, int]:
    """Return the sources of which nothing counts, each with the correction that withdrew it."""
    last_loads = {source.name: source.last_load for source in store.sources()}
    withdrawn = {}
    history = store.corrections()
    for correction in in_force(history):
        change = correction.change
        if not (isinstance(change, Withdraw) and change.source):
            continue
        is_loaded_since = last_loads.get(change.source, 0) > change.loads
        if not is_loaded_since and is_withdrawn(change.source, history):
            withdrawn[change.source] = correction.number
    return withdrawn


def read_mapping(pairs: Iterable[str]) -> dict[str, str]:
    """Read texts such as `Root value?=q1.value`, and return the column for each header."""
    mapping = {}
    for pair in pairs:
        header, _, target = pair.rpartition("=")
        if not (header and target):
            raise TableError(f"cannot map {quote(pair)}. Write it as 'Root value?=q1.value'.")
        mapping[header] = target.strip()
    return mapping


class Loader:
    """Reads and stores the files of one command. `notices` gathers what its user should know."""

    def __init__(
        self,
        store: Store,
        *,
        mapping: Mapping[str, str] | None,
        id_column: str | None,
        encoding: str | None,
    ) -> None:
        self._store = store
        self._directory = Directory(store.papers())
        self._mapping = mapping
        self._id_column = id_column
        self._encoding = encoding
        self._doubts: list[str] = []
        self.notices: list[str] = []

    def load(self, given: Sequence[AnyPath | AnswerFile], *, confirm: Confirm | None) -> None:
        """Store the files that hold anything new, all or none. `confirm` hears any doubts first.

        The slow part only reads, so students who are saving answers never wait for it.
        """
        files = [self._read(file) for file in given]
        while files:
            with self._store.transaction(writes=False):
                extent, plan = extent_of(self._store), self._plan(files)
            doubts = self._doubts + plan.marks.doubts
            if doubts and confirm:
                confirm(doubts)
            with self._store.transaction():
                if extent_of(self._store) != extent:
                    continue
                for file in plan.files:
                    self._store.add_load(file.source, file.digest, file.rows)
                for pending in plan.marks.corrections:
                    store_correction(self._store, *pending)
            self.notices += doubts + plan.notices + plan.marks.summaries("is") + plan.marks.notices
            return

    def try_out(self, given: Sequence[AnyPath | AnswerFile]) -> Marker:
        """Return a marker for the exam as `load` would leave it. Call it in a transaction."""
        plan = self._plan([self._read(file) for file in given])
        self.notices += plan.notices + plan.marks.summaries("would be") + plan.marks.notices
        return plan.marks.marker()

    def _read(self, file: AnyPath | AnswerFile) -> LoadedFile:
        if not isinstance(file, AnswerFile):
            file = AnswerFile(Path(file), source_of(Path(file), self._store), is_presumed=True)
        table = read_answers(
            file.path,
            self._store.columns(),
            mapping=self._mapping,
            id_column=self._id_column,
            encoding=self._encoding,
            find_code=find_code,
            prose=WrittenParts(self._store).columns,
            finds_marks=not self._store.was_loaded_before_marks(file.source),
        )
        if table.attempts:
            attempts = LmsAttempts(self._store, self._directory, table.attempts)
            matcher = attempts.matcher
            rows = list(attempts.responses(file.source))
            self._note_questions_left_out(file.path, rows)
        else:
            matcher = Matcher(self._directory, table.rows, self._store.has_guests())
            rows = [matcher.response(row, file.source) for row in table.rows]
        self.notices += table.notices + matcher.notices(str(file.path))
        if table.unread_marks:
            self.notices.append(
                Message(
                    f"{file.path} was first loaded when columns such as "
                    f"{quote(table.unread_marks[0])} were ignored, and they still are. To have "
                    "them count, give them in a file of their own, or ",
                    Remedy.MAP_TO_ITSELF,
                    ".",
                )
            )
        if not rows and not _has_marks(table):
            self.notices.append(f"{file.path} has no answers in it.")
        self._look_for_slips(file, rows)
        # A doubt about the whole table goes to review as a row of nobody's.
        rows += [
            Response(file.source, 0, "", paper=None, submitted=None, cells={}, problem=doubt)
            for doubt in table.doubts
        ]
        rows = [_as_stored(row) for row in rows]
        return LoadedFile(file.source, rows, _digest(rows), table)

    def _look_for_slips(self, file: AnswerFile, rows: Sequence[Response]) -> None:
        """Refuse a file of marks, and note a doubt about one that may be another slip."""
        if is_the_key(file.path, rows, self._store):
            self._doubts.append(
                Message(
                    f"{file.path} is the key, and storing it gives it as everyone's answers, in "
                    "place of any real ones. To have those count, set it aside with ",
                    Remedy.WITHDRAW_FILE,
                    ".",
                )
            )
        if file.source not in self._store.latest_digests() and is_the_marks(rows, self._store):
            raise TableError(
                Message(
                    f"{file.path} holds marks, not answers: its cells are those of ",
                    Remedy.MARKS_FILE,
                    ". Give the filled-in ",
                    Remedy.ANSWERS_FILE,
                    ".",
                )
            )
        if file.is_presumed and (doubt := why_another_file(self._last_version(file.source), rows)):
            self._doubts.append(
                Message(
                    f"{file.path} is taken for a new version of the earlier file of that name, but "
                    f"{doubt}. If it is another marker's file, ",
                    Remedy.KEEP_APART,
                    ".",
                )
            )

    def _plan(self, files: Sequence[LoadedFile]) -> _Plan:
        """Find what is new in the files, and give a notice for each repeat."""
        digests, withdrawn = self._store.latest_digests(), withdrawn_files(self._store)
        loads: list[tuple[str, list[Response]]] = []
        plan, repeats = _Plan(PendingMarks(self._store, loads)), []
        for file in files:
            name, was_withdrawn = PurePath(file.source).name, file.source in withdrawn
            if was_withdrawn and _is_read_again(self._last_version(file.source), file.rows):
                repeated = [file.source]
            else:
                repeated = _sources_repeated(file, digests)
            is_new = not repeated and bool(file.rows or file.source in digests)
            if is_new:
                digests[file.source] = file.digest
                plan.files.append(file)
                loads.append((file.source, file.rows))
                if was_withdrawn:
                    plan.notices.append(
                        f"{name} was withdrawn. It reads differently now, so it counts again."
                    )
            repeats.append((is_new, bool(repeated) and all(s in withdrawn for s in repeated)))
        # Marks are for the answers as they will stand, in whatever order the files were given.
        for file, (is_new, is_set_aside) in zip(files, repeats, strict=True):
            # A withdrawn file's marks come back only with its answers.
            is_read = bool(file.table.marks) and not (is_set_aside and file.table.rows)
            has_new_marks = is_read and plan.marks.add(self._marks_in(file, plan))
            if not (is_new or has_new_marks) and (file.rows or _has_marks(file.table)):
                notice = f"{PurePath(file.source).name} was loaded before; nothing changes."
                if is_set_aside or is_withdrawn(file.source, plan.marks.history):
                    notice += Message(" It is withdrawn, and comes back with ", Remedy.UNDO, ".")
                plan.notices.append(notice)
        return plan

    def _marks_in(self, file: LoadedFile, plan: _Plan) -> MarksTable:
        """Match a file's rows of marks to students."""
        table, guests = file.table, plan.marks.marker().guests()
        matcher = Matcher(self._directory, table.marks, self._store.has_guests())
        rows = [matcher.marks_response(row, file.source, guests) for row in table.marks]
        if not table.rows:
            plan.notices += matcher.notices(PurePath(file.source).name)
        # A row that is in review for its answers is listed once.
        in_review = {row.line for row in file.rows if row.problem}
        rows = [_as_stored(row) for row in rows if row.line not in in_review]
        with speaking(self._store.exam.language):
            writes_commas = "," in decimal_text("0.5")
        return MarksTable(file.source, rows, table.has_semicolons or writes_commas)

    def _note_questions_left_out(self, path: Path, rows: Sequence[Response]) -> None:
        """Add a notice if a learning system's report lacks some of the exam's questions."""
        columns = {column for row in rows if row.paper for column in row.cells}
        answered = {column.partition(".")[0] for column in columns}
        if absent := [posed.id for posed in self._store.issued(1) if posed.id not in answered]:
            self.notices.append(
                Message(
                    f"{path} has no answers to {listed(absent)}. If that was not in the quiz, "
                    "take its parts out with ",
                    Remedy.DROP,
                    ".",
                )
            )

    def _last_version(self, source: str) -> list[Response]:
        """Return the rows that were last stored for a source, or none if it is new."""
        rows: list[Response] = []
        if source in self._store.latest_digests():
            for name, loaded in self._store.loads():
                if name == source:
                    rows = loaded
        return rows


def _has_marks(table: AnswerTable) -> bool:
    return any(text for row in table.marks for text in row.cells.values())


def _sources_repeated(file: LoadedFile, digests: Mapping[str, str]) -> list[str]:
    """Return the sources whose latest version has just the rows of this file.

    A copy under a new name is a repeat. A known file is compared only with its own latest version,
    so that an edit back to an earlier state counts as new.
    """
    candidates = [file.source] if file.source in digests else list(digests)
    return [source for source in candidates if digests[source] == file.digest]


def _is_read_again(earlier: Sequence[Response], rows: Sequence[Response]) -> bool:
    """Whether the rows are the `earlier` ones, though a later release sees more in their file."""
    old_rows = [row for row in earlier if not row.problem]
    new_rows = [row for row in rows if not row.problem]
    return len(old_rows) == len(new_rows) and all(
        (old.student, old.paper, old.cells) == (new.student, new.paper, new.cells)
        and (old.submitted is None or same_time(old.submitted, new.submitted))
        for old, new in zip(old_rows, new_rows, strict=True)
    )


def _as_stored(row: Response) -> Response:
    """Return the row with its problem in the wording that the store has always kept."""
    if not row.problem:
        return row
    return row._replace(problem=stored_form(restored(row.problem)))


def _digest(rows: Sequence[Response]) -> str:
    """Return a fingerprint of what the rows say, whichever file and lines they are in."""
    content = sha256()
    for row in rows:
        fields = (row.student, row.paper, row.submitted, row.cells, row.problem, row.name)
        content.update(encode((*fields, row.has_code)))
    return content.hexdigest()
