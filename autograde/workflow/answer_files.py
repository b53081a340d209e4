"""Reading files of answers into rows for the store, and noticing a file that is a slip."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path, PurePath

from msgspec.json import encode

from autograde.display.spreadsheets import key_cells
from autograde.errors import Confirm, TableError, quote
from autograde.exam.records import Response, Withdraw, in_force
from autograde.exam.store import Store
from autograde.files import AnyPath
from autograde.remedies import Message, Remedy
from autograde.responses.lms_attempts import LmsAttempts, find_code
from autograde.responses.student_matcher import Directory, Matcher
from autograde.responses.timestamps import same_time
from autograde.tables.answer_rows import read_answers
from autograde.words import counted, listed

# Fewer rows than this may all be right to the letter without being a copy of the key.
_ROWS_OF_A_KEY = 5
# Fewer answers than this may equal their own marks by chance.
_CELLS_OF_MARKS = 6
_MARK = re.compile(r"-?[\d.]+")
# An edit seldom empties this many cells.
_MANY_CLEARED = 10


@dataclass(frozen=True)
class AnswerFile:
    """A file that stands for `source`, such as an upload that is a new version of an earlier one.

    With `is_presumed`, only its name says that it is that source.
    """

    path: Path
    source: str
    is_presumed: bool = False


@dataclass(frozen=True)
class LoadedFile:
    """The rows of one version of a file. Files with the same rows have the same `digest`."""

    source: str
    rows: list[Response]
    digest: str


def source_of(path: Path, store: Store) -> str:
    """A file's identity. One inside the exam folder keeps it when the folder is moved."""
    full, folder = path.resolve(), store.path.resolve().parent
    source = full.relative_to(folder).as_posix() if full.is_relative_to(folder) else str(full)
    return source.encode(errors="replace").decode()


def withdrawn_files(store: Store) -> dict[str, int]:
    """The sources of which nothing counts, each with the correction that withdrew it."""
    last_loads = {source.name: source.last_load for source in store.sources()}
    return {
        change.source: number
        for number, _, change, _ in in_force(store.corrections())
        if isinstance(change, Withdraw)
        and change.source
        and change.loads >= last_loads[change.source]
    }


def read_mapping(pairs: Iterable[str]) -> dict[str, str]:
    """Texts such as `Root value?=q1.value`, as the column for each header."""
    mapping = {}
    for pair in pairs:
        header, _, target = pair.rpartition("=")
        if not (header and target):
            raise TableError(f"cannot map {quote(pair)}. Write it as 'Root value?=q1.value'.")
        mapping[header] = target.strip()
    return mapping


class Loader:
    """Reads the files of one command. `notices` gathers what the user should know of them."""

    def __init__(
        self,
        store: Store,
        *,
        mapping: Mapping[str, str] | None,
        id_column: str | None,
        encoding: str | None,
    ) -> None:
        self._store, self._directory = store, Directory(store.papers())
        self._mapping, self._id_column, self._encoding = mapping, id_column, encoding
        self.notices: list[str] = []
        self._doubts: list[str] = []

    def load(
        self, given: Sequence[AnyPath | AnswerFile], *, keep: bool, confirm: Confirm | None
    ) -> list[LoadedFile]:
        """Store the files that hold anything new if `keep`, and otherwise return them."""
        files = [self._read(file) for file in given]
        if keep and self._doubts:
            if confirm:
                confirm(self._doubts)
            self.notices += self._doubts
        with self._store.transaction(writes=keep and bool(files)):
            new = self._new_among(files)
            if not keep:
                return new
            for file in new:
                self._store.add_load(file.source, file.digest, file.rows)
        return []

    def _read(self, given: AnyPath | AnswerFile) -> LoadedFile:
        store = self._store
        file = given
        if not isinstance(file, AnswerFile):
            file = AnswerFile(Path(file), source_of(Path(file), store), is_presumed=True)
        path, source = file.path, file.source
        table = read_answers(
            path,
            store.columns(),
            mapping=self._mapping,
            id_column=self._id_column,
            encoding=self._encoding,
            find_code=find_code,
        )
        if table.attempts:
            returns = LmsAttempts(store, self._directory, table.attempts)
            matcher, rows = returns.matcher, list(returns.responses(source))
            self._note_questions_left_out(path, rows)
        else:
            matcher = Matcher(self._directory, table.rows, store.has_guests())
            rows = [matcher.response(row, source) for row in table.rows]
        self.notices += table.notices + matcher.notices(str(path))
        if not rows:
            self.notices.append(f"{path} has no answers in it.")
        if self._is_the_key(path, rows):
            self._doubts.append(
                Message(
                    f"{path} is the key, and storing it gives it as everyone's answers, in "
                    f"place of "
                    f"any real ones. To have those count, set it aside with ",
                    Remedy.WITHDRAW_FILE,
                    ".",
                )
            )
        if source not in store.latest_digests() and self._is_the_marks(rows):
            raise TableError(
                f"{path} holds marks, not answers: its cells are those of grades.csv. Give the "
                "filled-in answers.csv."
            )
        if file.is_presumed and (doubt := _why_another_file(self._last_version(source), rows)):
            self._doubts.append(
                Message(
                    f"{path} is taken for a new version of the earlier file of that name, but "
                    f"{doubt}. If it is another marker's file, ",
                    Remedy.KEEP_APART,
                    ".",
                )
            )
        rows += [Response(source, 0, "", None, None, {}, doubt) for doubt in table.doubts]
        return LoadedFile(source, rows, _digest(rows))

    def _new_among(self, files: Sequence[LoadedFile]) -> list[LoadedFile]:
        """The files that hold anything new."""
        digests, new = self._store.latest_digests(), []
        withdrawn = withdrawn_files(self._store)
        for file in files:
            # A copy under a new name is the same file. An edit back to an earlier state is not.
            earlier = [file.source] if file.source in digests else list(digests)
            same = [source for source in earlier if digests[source] == file.digest]
            is_withdrawn, name = file.source in withdrawn, PurePath(file.source).name
            if is_withdrawn and _is_read_again(self._last_version(file.source), file.rows):
                same = [file.source]
            if not same and (file.rows or file.source in digests):
                digests[file.source] = file.digest
                new.append(file)
                if is_withdrawn:
                    self.notices.append(
                        f"{name} was withdrawn. It reads differently now, so it counts again."
                    )
            elif same and file.rows:
                notice = f"{name} was loaded before; nothing changes."
                if all(source in withdrawn for source in same):
                    notice += Message(" It is withdrawn, and comes back with ", Remedy.UNDO, ".")
                self.notices.append(notice)
        return new

    def _note_questions_left_out(self, path: Path, rows: Sequence[Response]) -> None:
        drawn = {column.partition(".")[0] for row in rows if row.paper for column in row.cells}
        if absent := [posed.id for posed in self._store.issued(1) if posed.id not in drawn]:
            self.notices.append(
                Message(
                    f"{path} has no answers to {listed(absent)}. If that was not in the quiz, "
                    f"take its parts out with ",
                    Remedy.DROP,
                    ".",
                )
            )

    def _is_the_marks(self, rows: Sequence[Response]) -> bool:
        """Whether every cell is the mark that grades.csv has there, whatever the other headers."""
        given = {(row.student, c): text for row in rows for c, text in row.cells.items() if text}
        path = self._store.path.with_name("grades.csv")
        if len(given) < _CELLS_OF_MARKS or len(set(given.values())) < 2 or not path.is_file():
            return False
        if not all(_MARK.fullmatch(text) for text in given.values()):
            return False
        with path.open(encoding="utf-8", errors="replace", newline="") as file:
            marks = {row.get("student"): row for row in csv.DictReader(file)}
        return all(marks.get(who, {}).get(column) == text for (who, column), text in given.items())

    def _is_the_key(self, path: Path, rows: Sequence[Response]) -> bool:
        if not rows or (len(rows) < _ROWS_OF_A_KEY and "key" not in path.stem.lower()):
            return False
        return all(map(self._is_a_key_row, rows))

    def _is_a_key_row(self, row: Response) -> bool:
        """Whether it is the key to the letter, as that was issued or as it now stands."""
        if row.paper is None or row.is_drawn:
            return False
        given = {column: text.removeprefix("'") for column, text in row.cells.items() if text}
        for revisions in (None, ()):
            questions = self._store.keys(row.paper, revisions)
            if given == {c: text for q in questions for c, text in key_cells(*q).items()}:
                return True
        return False

    def _last_version(self, source: str) -> list[Response]:
        rows: list[Response] = []
        for name, loaded in self._store.loads() if source in self._store.latest_digests() else ():
            if name == source:
                rows = loaded
        return rows


def _why_another_file(earlier: Sequence[Response], rows: Sequence[Response]) -> str:
    """Why the rows do not look like an edit of the `earlier` ones, or an empty text if they do."""
    before, after = _answered(earlier), _answered(rows)
    cells = {(row.student, column) for row in rows for column in row.cells}
    cleared = Counter(column for _, column in (before - after) & cells)
    held = Counter(column for _, column in before)
    is_most_of_a_column = any(n > 1 and 2 * n >= held[column] for column, n in cleared.items())
    if is_most_of_a_column or cleared.total() >= _MANY_CLEARED:
        return f"its empty cells clear {counted(cleared.total(), 'stored answer')}"
    is_any_row_kept = not _contents(earlier).isdisjoint(_contents(rows))
    if before and after and before.isdisjoint(after) and not is_any_row_kept:
        return "the two have nothing in common"
    return ""


def _is_read_again(earlier: Sequence[Response], rows: Sequence[Response]) -> bool:
    """Whether the rows are the `earlier` ones, though a later release sees more in their file."""
    old, new = ([row for row in version if not row.problem] for version in (earlier, rows))
    return len(old) == len(new) and all(
        (one.student, one.paper, one.cells) == (other.student, other.paper, other.cells)
        and (one.submitted is None or same_time(one.submitted, other.submitted))
        for one, other in zip(old, new, strict=True)
    )


def _answered(rows: Sequence[Response]) -> set[tuple[str, str]]:
    """Each student and column that has an answer."""
    return {(row.student, column) for row in rows for column, text in row.cells.items() if text}


def _contents(rows: Sequence[Response]) -> set[frozenset[tuple[str, str]]]:
    """The answers of each row, whoever's they are. A row in review also holds its paper code."""
    return {
        frozenset((c, text) for c, text in row.cells.items() if text and c != "paper")
        for row in rows
    }


def _digest(rows: Sequence[Response]) -> str:
    content = sha256()
    for row in rows:
        fields = (row.student, row.paper, row.submitted, row.cells, str(row.problem), row.name)
        content.update(encode((*fields, row.has_code)))
    return content.hexdigest()
