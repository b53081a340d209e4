"""Records that something has been done, so that it is never done twice or left half done."""

import sqlite3
from typing import Literal, TypeAlias

from autograde.exam.records import now

Deed: TypeAlias = Literal[
    # A correction is stored first, and the files that follow from it are written afterwards.
    # The text of the first is who made it, if that is known.
    "correction stored",
    "correction written",
    # The instructor's pages.
    "form sent",
    "signed out",
    # These only save work when papers are added: see `issuing/earlier_variants.py` and
    # `printing/class_files.py`.
    "papers summarised",
    "file written",
]


class Receipts:
    """An exam's receipts. Each has a deed, a name that is unique for that deed, and any text."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def add(self, deed: Deed, name: str, text: str = "") -> None:
        """Store a receipt, unless the deed already has one of this name."""
        query = "INSERT OR IGNORE INTO receipts VALUES (NULL, ?, ?, ?, ?)"
        self._db.execute(query, (now(), deed, name, text))

    def text(self, deed: Deed, name: str) -> str | None:
        """Return the text of a receipt, or None if there is no such receipt."""
        query = "SELECT text FROM receipts WHERE deed = ? AND name = ?"
        row = self._db.execute(query, (deed, name)).fetchone()
        if row is None:
            return None
        [text] = row
        return str(text)

    def texts(self, deed: Deed) -> list[str]:
        """Return the text of every receipt for a deed, oldest first."""
        query = "SELECT text FROM receipts WHERE deed = ? ORDER BY number"
        return [text for (text,) in self._db.execute(query, (deed,))]

    def unwritten_corrections(self) -> list[int]:
        """Return the corrections that are stored, but that the folder's files do not show yet."""
        query = """SELECT name FROM receipts WHERE deed = 'correction stored'
            EXCEPT SELECT name FROM receipts WHERE deed = 'correction written'"""
        return sorted(int(name) for (name,) in self._db.execute(query))
