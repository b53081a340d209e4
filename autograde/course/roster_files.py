"""Class lists that have been uploaded, and wait for the instructor to confirm what was read."""

import secrets
import time
from contextlib import suppress
from pathlib import Path

from autograde.errors import CourseError
from autograde.files import replacing

_FOLDER = ".rosters"
_KEPT_SECONDS = 24 * 3600
_OWNER_ONLY = 0o700


def keep_file(course_folder: Path, data: bytes) -> str:
    """Keep a file and return its key. Any that was kept over a day ago is deleted."""
    folder = course_folder / _FOLDER
    folder.mkdir(_OWNER_ONLY, exist_ok=True)
    for old in folder.iterdir():
        with suppress(FileNotFoundError):
            if old.stat().st_mtime < time.time() - _KEPT_SECONDS:
                old.unlink()
    key = secrets.token_hex(8)
    with replacing(folder / key) as unfinished:
        unfinished.write_bytes(data)
    return key


def kept_file(course_folder: Path, key: str) -> Path:
    """Return the file with this key, which is only compared and never made a path."""
    for path in (course_folder / _FOLDER).glob("[!.]*"):
        if path.name == key:
            return path
    raise CourseError(
        "that file is no longer waiting: it was confirmed, or uploaded over a day ago."
    )
