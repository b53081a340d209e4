"""What is read on a scan once a person has said which sheet it is.

A stored scan never changes, so this is kept as a note. It names its sheet, and holds only while the
scan is assigned to that sheet.
"""

from collections.abc import Mapping

from msgspec.json import decode, encode
from msgspec.structs import replace

from autograde.exam.scans import PAGE, Scan

READING = "@reading"


def assignment(sheet: int, reading: Scan | None) -> dict[str, str]:
    """Return the notes that assign a scan to a sheet, with any `reading` of it as that sheet."""
    return {PAGE: str(sheet), READING: encode(reading).decode() if reading else ""}


def as_assigned(scan: Scan, notes: Mapping[str, str]) -> Scan:
    """Return a scan with what was read at its assignment. Its own `sheet` stays 0."""
    if not notes.get(READING):
        return scan
    reading = decode(notes[READING], type=Scan)
    return replace(reading, sheet=0) if str(reading.sheet) == notes.get(PAGE) else scan
