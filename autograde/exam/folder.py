"""The files that an exam folder owns."""

import re
from pathlib import Path

from autograde.errors import ExamError
from autograde.remedies import Message, Remedy

FILE_NAME = "exam.db"

_OWN_NAME = re.compile(
    r"""exam\.db.*                                 # with its journals and locks
    | (answers|worksheets) (-added-\d+)? (\.\w+)?
    | (key|grades|review) \.\w+
    | instructor-secret""",
    re.VERBOSE,
)


def database_in(folder: Path) -> Path:
    """Return the path of an exam's database, or refuse a folder that has none."""
    path = folder / FILE_NAME
    if not path.is_file():
        raise ExamError(Message(f"{folder} has no {FILE_NAME}. ", Remedy.GIVE_BUILT_FOLDER))
    return path


def refuse_own_file(out: Path, instead: str | Remedy = Remedy.ANOTHER_OUT) -> None:
    """Stop an output that would put something else in the place of an exam's own file."""
    full = out.resolve()
    has_own_name = _OWN_NAME.fullmatch(full.name.lower())
    if has_own_name and full.exists() and full.with_name(FILE_NAME).exists():
        raise ExamError(
            Message(
                f"{out} belongs to an exam, and this would destroy it. Give ",
                instead,
                ".",
            )
        )
