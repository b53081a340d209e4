"""Writing the files for papers that are added to an exam, so that a stopped job can be finished.

The papers are stored first. A marker in the folder says that their files are still owed.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from autograde.display.spreadsheets import write_blank_tables
from autograde.errors import after
from autograde.exam.records import Paper
from autograde.exam.store import Store
from autograde.files import scratch_folder
from autograde.parallel import Progress
from autograde.printing.print_runs import PrintOptions, print_all, worksheet
from autograde.words import counted

# Followed by the number of the first paper whose files are owed.
_MARKER = ".adding-from-"
_TABLE_SUFFIXES = (".csv", ".xlsx")


def note_owed(folder: Path, first: Paper) -> None:
    """Call this before the papers from `first` on are committed."""
    (folder / f"{_MARKER}{first.number}").touch()


def owed_papers(folder: Path, papers: Sequence[Paper]) -> list[Paper]:
    """The stored papers whose files were never finished.

    The last papers count as such if key.csv lacks them, since older releases left no marker.
    """
    firsts = [int(path.name.removeprefix(_MARKER)) for path in folder.glob(f"{_MARKER}*")]
    if (folder / "key.csv").is_file():
        words = set(re.findall(rb"\w+", (folder / "key.csv").read_bytes()))
        if numbers := [paper.number for paper in papers if paper.code.encode() in words]:
            firsts.append(max(numbers) + 1)
    return [paper for paper in papers if firsts and paper.number >= min(firsts)]


def write_added(
    store: Store, added: list[Paper], options: PrintOptions, jobs: int, progress: Progress
) -> tuple[list[Path], list[str]]:
    """Write the files for the exam's last papers. Returns the files, and notices.

    `options` apply to the added papers' own files. Those of the whole class keep its settings.
    """
    folder, everyone = store.path.parent, store.papers()
    run, class_run = options.run(store, jobs), PrintOptions(fonts=options.fonts).run(store, jobs)
    own_file = folder / f"worksheets-added-{added[0].number}.pdf"
    notices = run.font_notices(store, added)
    if run != class_run:
        notices.append(
            f"The page settings apply to {own_file.name}. In worksheets.pdf every paper keeps "
            "the exam's own."
        )
    stored = f"the exam now holds {counted(len(added), 'more paper')}"
    with after(stored, "Then run the same command again: that only finishes it."):
        run.to_file(worksheet, added, own_file, progress)
        tables = _write_blank_rows(store, everyone, added, notices)
        folders = []
        if options.per_student or (folder / "worksheets").is_dir():
            folders.append(folder / "worksheets")
            names = [paper.student for paper in everyone]
            run.to_files(worksheet, {p.student: p for p in added}, folders[0], progress, names)
            class_run.fill_in(worksheet, {p.student: p for p in everyone}, folders[0], progress)
        files = print_all(store, class_run, progress)
        for marker in folder.glob(f"{_MARKER}*"):
            marker.unlink()
    return [own_file, *files, *folders, *tables], notices


def _write_blank_rows(
    store: Store, everyone: list[Paper], added: list[Paper], notices: list[str]
) -> list[Path]:
    """Give the added papers rows to fill in, without touching a table that anyone has typed in."""
    folder, columns = store.path.parent, store.columns()
    earlier = [paper for paper in everyone if paper.number < added[0].number]
    stem = folder / "answers"
    if _is_untouched(stem, [(store.earlier_columns(), earlier), (columns, everyone)]):
        write_blank_tables(stem, columns, everyone)
    else:
        stem = folder / f"answers-added-{added[0].number}"
        notices.append(f"The answers table is in use, so the new rows are in {stem}.csv.")
        if _is_untouched(stem, [(columns, added)]):
            write_blank_tables(stem, columns, added)
    return [stem.with_suffix(suffix) for suffix in _TABLE_SUFFIXES]


def _is_untouched(stem: Path, versions: list[tuple[list[str], list[Paper]]]) -> bool:
    """Whether each of the tables is absent, or is still the blank for one of the `versions`."""
    changed = [path for path in map(stem.with_suffix, _TABLE_SUFFIXES) if path.exists()]
    with scratch_folder(stem) as scratch:
        for columns, papers in versions:
            if changed:
                write_blank_tables(scratch / stem.name, columns, papers)
                changed = [p for p in changed if p.read_bytes() != (scratch / p.name).read_bytes()]
    return not changed
