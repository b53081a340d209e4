"""The files that hold the whole class, which grow by only the papers that they lack.

They are `worksheets.pdf`, `key.pdf` and `key.csv`. Each version that is written here gets a receipt
in the store, under the fingerprint of its bytes, which says how many papers it holds and under what
conditions it was made. A file with such a receipt, whose conditions still hold, is copied and
extended. Any other is written again in full: one that was deleted, replaced, printed with other
options or made by an earlier release, or whose keys a correction has changed, or in which a paper
has since been given its own cover.
"""

import hashlib
import shutil
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import msgspec
from msgspec.structs import replace

from autograde.exam.records import Flip, Paper, Printing, TieRule, in_force
from autograde.exam.store import Store
from autograde.files import replacing
from autograde.parallel import Progress
from autograde.printing.print_runs import Pages, PrintRun, answer_key, worksheet
from autograde.record import Record

# The files of a class this small are always written in full. That is quick, and it spares them the
# further copy of the fonts that comes with appended pages.
SMALL_CLASS = 25

_PDFS: dict[str, Pages] = {"worksheets.pdf": worksheet, "key.pdf": answer_key}
CLASS_FILES = (*_PDFS, "key.csv")


class _Conditions(Record, frozen=True):
    """Whatever decides the contents of a file, other than the papers as they were issued.

    `tie_rules` has the numbers of the corrections that changed the keys. `missing_characters` are
    those that no font had: once such a font is installed, the earlier pages would come out better.
    `covers` grows whenever one of its papers is given its own title, date or time allowed.
    """

    printing: Printing | None = None
    missing_characters: str = ""
    tie_rules: tuple[int, ...] = ()
    columns: tuple[str, ...] = ()
    covers: int = 0


class _Version(Record, frozen=True):
    """The receipt for one version of a file, which holds the first `papers` papers."""

    papers: int
    conditions: _Conditions


def update_class_files(
    store: Store,
    run: PrintRun,
    papers: Sequence[Paper],
    progress: Progress,
    names: Sequence[str] = CLASS_FILES,
) -> list[Path]:
    """Bring the files up to date with `papers`, which are all the exam's. Return them."""
    while True:
        files = _ClassFiles(store, run, papers, progress)
        written = [
            files.update_pdf(name, _PDFS[name]) if name in _PDFS else files.update_key_table(name)
            for name in names
        ]
        if not files.are_keys_outdated():
            return written


def is_current(store: Store, name: str) -> bool:
    """Whether one of the files is known to hold every paper, with today's keys and covers."""
    path = store.path.with_name(name)
    try:
        status = path.stat()
        receipt = _cached_receipt_name(path, (status.st_ino, status.st_size, status.st_ctime_ns))
    except OSError:
        return False
    if not (text := store.receipts.text("file written", receipt)):
        return False
    version = msgspec.json.decode(text, type=_Version)
    made_under, count = version.conditions, store.paper_count()
    has_keys = _PDFS.get(name) is not worksheet
    return (
        version.papers == count
        and (not has_keys or made_under.tie_rules == _key_changes(store))
        and (name not in _PDFS or made_under.covers == store.covers.last_change(count))
    )


def printed_version(store: Store) -> str:
    """Return a text that changes with the exam's papers, their keys and their covers."""
    count = store.paper_count()
    return repr((count, _key_changes(store), store.covers.last_change(count)))


@lru_cache(maxsize=64)
def _cached_receipt_name(path: Path, version: object) -> str:
    return _receipt_name(path, path)


def _key_changes(store: Store) -> tuple[int, ...]:
    counting = in_force(store.corrections(only=""))
    return tuple(each.number for each in counting if isinstance(each.change, TieRule | Flip))


class _ClassFiles:
    """Each file is made in a draft, whose receipt is stored before it takes the file's place."""

    def __init__(
        self, store: Store, run: PrintRun, papers: Sequence[Paper], progress: Progress
    ) -> None:
        self._store, self._run, self._papers, self._progress = store, run, papers, progress
        self._key_changes = _key_changes(store)

    def update_pdf(self, name: str, pages: Pages) -> Path:
        path = self._run.folder / name
        with replacing(path) as draft:
            version, held = self._copy_if_known(path, draft), 0
            if version and version.conditions == self._pdf_conditions(pages, version.papers):
                held = version.papers
            # A cover that changes while the pages are drawn must leave the receipt outdated.
            conditions = self._pdf_conditions(pages, len(self._papers))
            lacking = self._papers[held:]
            self._run.to_draft(pages, lacking, path, draft, self._progress, append=held > 0)
            self._add_receipt(path, draft, conditions)
        return path

    def update_key_table(self, name: str) -> Path:
        path, store = self._run.folder / name, self._store
        conditions = _Conditions(tie_rules=self._key_changes, columns=tuple(store.columns()))
        with replacing(path) as draft:
            version = self._copy_if_known(path, draft)
            if version and version.conditions == conditions:
                earlier_table = draft.read_bytes()
                self._run.to_key_table(conditions.columns, self._papers[version.papers :], draft)
                _header, _, new_rows = draft.read_bytes().partition(b"\n")
                draft.write_bytes(earlier_table + new_rows)
            else:
                self._run.to_key_table(conditions.columns, self._papers, draft)
            self._add_receipt(path, draft, conditions)
        return path

    def _pdf_conditions(self, pages: Pages, paper_count: int) -> _Conditions:
        """Return the conditions under which the first so many papers would be printed now."""
        printing = self._run.printing
        return _Conditions(
            # A build's fonts are listed twice: as its options, and as the exam's own.
            printing=replace(printing, fonts=tuple(dict.fromkeys(printing.fonts))),
            missing_characters=self._run.missing_characters(
                self._store, self._papers[:paper_count]
            ),
            tie_rules=self._key_changes if pages is answer_key else (),
            covers=self._store.covers.last_change(paper_count),
        )

    def are_keys_outdated(self) -> bool:
        """Whether a correction has changed the keys since the work on these files began."""
        return _key_changes(self._store) != self._key_changes

    def _copy_if_known(self, path: Path, draft: Path) -> _Version | None:
        """Copy a file to its draft, and return its receipt if it has one.

        It is the copy that is checked, since another command may replace the file meanwhile.
        """
        if len(self._papers) <= SMALL_CLASS:
            return None
        with suppress(OSError):
            shutil.copyfile(path, draft)
            if text := self._store.receipts.text("file written", _receipt_name(path, draft)):
                return msgspec.json.decode(text, type=_Version)
        return None

    def _add_receipt(self, path: Path, draft: Path, conditions: _Conditions) -> None:
        name = _receipt_name(path, draft)
        text = msgspec.json.encode(_Version(len(self._papers), conditions)).decode()
        with self._store.transaction():
            # If a correction came meanwhile, the draft may mix old keys with new ones.
            if not self.are_keys_outdated():
                self._store.receipts.add("file written", name, text)


def _receipt_name(path: Path, draft: Path) -> str:
    with draft.open("rb") as file:
        return f"{path.name} {hashlib.file_digest(file, 'sha256').hexdigest()}"
