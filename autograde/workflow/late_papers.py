"""Writing the files for papers that are added to an exam, so that a stopped job can be finished.

The papers are stored first. A marker in the folder says that their files are still owed.
"""

import re
import sqlite3
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple

from autograde.display.spreadsheets import columns_to_fill, write_blank_tables
from autograde.errors import BusyError, after
from autograde.exam.folder import FILE_NAME
from autograde.exam.records import Paper
from autograde.exam.store import Store
from autograde.files import locked, scratch_folder
from autograde.parallel import Progress
from autograde.printing.class_files import update_class_files
from autograde.printing.print_runs import PrintOptions, PrintRun, worksheet
from autograde.printing.short_boxes import short_box_notices
from autograde.remedies import Message, Remedy
from autograde.words import counted

# Followed by the number of the first paper whose files are owed.
_MARKER = ".adding-from-"
# What the marker holds if the papers were issued online, and so no call was stopped.
_ONLINE = "online"
TABLE_IN_USE = "The answers table is in use"
_TABLE_SUFFIXES = (".csv", ".xlsx")


class _BlankTable(NamedTuple):
    """The columns and the rows of an answers table that nobody has typed in."""

    columns: list[str]
    papers: list[Paper]


def storing(folder: Path, patience: float) -> AbstractContextManager[object]:
    """Take the lock under which papers are drawn and stored. It is not held while they print."""
    try:
        return locked(folder / f"{FILE_NAME}-storing", patience)
    except sqlite3.OperationalError:
        raise BusyError(f"papers are being added to {folder}. Try again shortly.") from None


def note_owed(folder: Path, first: Paper, *, is_online: bool = False) -> None:
    """Leave the marker for the papers from `first` on. Call it before they are committed."""
    (folder / f"{_MARKER}{first.number}").write_text(_ONLINE if is_online else "")


def are_owed_online(folder: Path) -> bool:
    """Whether files are owed only because papers were issued online."""
    return {path.read_text() for path in _markers(folder).values()} == {_ONLINE}


def _markers(folder: Path) -> dict[int, Path]:
    return {int(path.name.removeprefix(_MARKER)): path for path in folder.glob(f"{_MARKER}*")}


def owed_papers(folder: Path, papers: Sequence[Paper]) -> list[Paper]:
    """Return the stored papers whose files were never finished.

    The last papers count as such if key.csv lacks them, since older releases left no marker.
    """
    firsts = list(_markers(folder))
    if last_listed := _last_in_key_table(folder / "key.csv", papers):
        firsts.append(last_listed.number + 1)
    if not firsts:
        return []
    first = min(firsts)
    return [paper for paper in papers if paper.number >= first]


def _last_in_key_table(path: Path, papers: Sequence[Paper]) -> Paper | None:
    """Return the last of the papers whose code is in the table, however it has been edited."""
    if not (papers and path.is_file()):
        return None
    table = path.read_bytes()
    # Nearly always it is the very last, and the table need not be taken apart.
    if f",{papers[-1].code},".encode() in table:
        return papers[-1]
    words = set(re.findall(rb"\w+", table))
    return next((paper for paper in reversed(papers) if paper.code.encode() in words), None)


def write_added(
    store: Store, added: list[Paper], options: PrintOptions, jobs: int, progress: Progress
) -> tuple[list[Path], list[str]]:
    """Write the files for the exam's last papers. Return the files, and notices.

    `options` apply to the added papers' own files. Those of the whole class keep its settings.
    """
    # Papers that have been issued online since are left to the next call.
    folder, everyone = store.path.parent, store.papers()[: added[-1].number]
    run, class_run = options.run(store, jobs), PrintOptions(fonts=options.fonts).run(store, jobs)
    own_file = folder / f"worksheets-added-{added[0].number}.pdf"
    # The class's files may be written again, without a font that only an earlier call was given.
    notices = run.font_notices(store, everyone) + short_box_notices(store, run.printing, added)
    if run != class_run:
        notices.append(
            Message(
                f"The page settings apply to {own_file.name}. In ",
                Remedy.CLASS_FILE,
                " every paper keeps the exam's own.",
            )
        )
    stored = f"the exam now holds {counted(len(added), 'more paper')}"
    with after(stored, Message(Remedy.FINISH_ADDING)):
        run.to_file(worksheet, added, own_file, progress)
        tables, table_notices = _write_blank_rows(store, everyone, added)
        folders = []
        if options.per_student or (folder / "worksheets").is_dir():
            folders.append(_add_student_files(run, class_run, everyone, added, progress))
        class_files = update_class_files(store, class_run, everyone, progress)
        for first, marker in _markers(folder).items():
            if first <= len(everyone):
                marker.unlink()
    return [own_file, *class_files, *folders, *tables], notices + table_notices


def _add_student_files(
    run: PrintRun,
    class_run: PrintRun,
    everyone: list[Paper],
    added: list[Paper],
    progress: Progress,
) -> Path:
    """Give each added paper a PDF of its own, and any other that lacks one. Return the folder."""
    folder = run.folder / "worksheets"
    by_student = {paper.student: paper for paper in everyone}
    run.to_files(worksheet, {p.student: p for p in added}, folder, progress, list(by_student))
    class_run.fill_in(worksheet, by_student, folder, progress)
    return folder


def _write_blank_rows(
    store: Store, everyone: list[Paper], added: list[Paper]
) -> tuple[list[Path], list[str]]:
    """Give the added papers rows to fill in, without touching a table that anyone has typed in.

    Return the tables that have those rows, and notices.
    """
    folder, first = store.path.parent, added[0].number
    columns = columns_to_fill(store, store.columns())
    earlier_columns = columns_to_fill(store, store.earlier_columns())
    earlier = [paper for paper in everyone if paper.number < first]
    # A call that was stopped may have written the table for everyone already.
    blanks = [_BlankTable(earlier_columns, earlier), _BlankTable(columns, everyone)]
    stem = folder / "answers"
    if _is_untouched(stem, blanks):
        write_blank_tables(stem, columns, everyone)
        return _tables(stem), []
    stem = folder / f"answers-added-{first}"
    if _is_untouched(stem, [_BlankTable(columns, added)]):
        write_blank_tables(stem, columns, added)
    return _tables(stem), [f"{TABLE_IN_USE}, so the new rows are in {stem}.csv."]


def _tables(stem: Path) -> list[Path]:
    return [stem.with_suffix(suffix) for suffix in _TABLE_SUFFIXES]


def _is_untouched(stem: Path, blanks: list[_BlankTable]) -> bool:
    """Return whether each of the tables is absent, or is still one of the `blanks` to the byte."""
    changed = [path for path in _tables(stem) if path.exists()]
    with scratch_folder(stem) as scratch:
        for blank in blanks:
            if changed:
                write_blank_tables(scratch / stem.name, blank.columns, blank.papers)
                changed = [p for p in changed if p.read_bytes() != (scratch / p.name).read_bytes()]
    return not changed
