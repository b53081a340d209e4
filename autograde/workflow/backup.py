"""The `backup` job: copying an exam to a safe place."""

import shutil
from pathlib import Path

from autograde.errors import ExamError
from autograde.exam.folder import FILE_NAME
from autograde.exam.scans import FOLDER
from autograde.exam.store import open_store
from autograde.files import AnyPath, replacing, writing_database
from autograde.remedies import Message, Remedy


def backup(folder: AnyPath, out: AnyPath) -> Path:
    """Copy `exam.db` and any scans into the folder `out`, even while the exam is being served.

    A damaged exam is refused. `exam.db` appears last, so a folder that has it is a whole copy.
    Returns the path of the copied `exam.db`.
    """
    scans, out = Path(folder, FOLDER), Path(out)
    if (out / FILE_NAME).exists():
        raise ExamError(
            Message(f"{out} already holds an exam. Give ", Remedy.OUT, " the name of a new folder.")
        )
    if out.resolve().is_relative_to(scans.resolve()):
        raise ExamError(
            Message(f"{out} is among the scans that it would copy. Give ", Remedy.ANOTHER_OUT, ".")
        )
    with open_store(Path(folder)) as store:
        store.check()
        out.mkdir(parents=True, exist_ok=True)
        with replacing(out / FILE_NAME) as draft:
            with writing_database(draft):
                store.copy_to(draft)
            # A picture is written before its row, so every one that the copy names is there now.
            if scans.is_dir():
                _copy_folder(scans, out / FOLDER)
    return out / FILE_NAME


def _copy_folder(source: Path, target: Path) -> None:
    """Copy a folder, apart from its hidden files, which may be half written."""
    target.mkdir(exist_ok=True)
    for path in source.iterdir():
        if path.name.startswith("."):
            continue
        if path.is_dir():
            _copy_folder(path, target / path.name)
        else:
            with replacing(target / path.name) as draft:
                shutil.copyfile(path, draft)
