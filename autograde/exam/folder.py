"""The files that an exam folder owns."""

import re
from pathlib import Path

from autograde.errors import ExamError

FILE_NAME = "exam.db"

_OWN = re.compile(
    r"exam\.db.*|(answers|worksheets)(-added-\d+)?(\.\w+)?|(key|grades|review)\.\w+|instructor-secret"
)


def refuse_own_file(out: Path) -> None:
    """Stop an `--out` that would put something else in the place of an exam's own file."""
    full = out.resolve()
    if _OWN.fullmatch(full.name.lower()) and full.exists() and full.with_name(FILE_NAME).exists():
        raise ExamError(f"{out} belongs to an exam, and this would destroy it. Give another --out.")
