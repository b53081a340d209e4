"""Records that something has been done, so that it is never done twice or left half done."""

import sqlite3
from typing import Literal, TypeAlias

from autograde.exam.records import now

# A correction is stored first, and the files that follow from it are written afterwards.
Deed: TypeAlias = Literal["correction stored", "correction written", "form sent", "signed out"]


class Receipts:
    """Each receipt has a deed, a name that is unique for that deed, and any text."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def add(self, deed: Deed, name: str, text: str = "") -> None:
        query = "INSERT OR IGNORE INTO receipts VALUES (NULL, ?, ?, ?, ?)"
        self._db.execute(query, (now(), deed, name, text))

    def text(self, deed: Deed, name: str) -> str | None:
        """The text of a receipt, or None if there is no such receipt."""
        query = "SELECT text FROM receipts WHERE deed = ? AND name = ?"
        row = self._db.execute(query, (deed, name)).fetchone()
        return None if row is None else str(row[0])

    def unwritten_corrections(self) -> list[int]:
        """The corrections that are stored, but that the folder's files do not show yet."""
        query = """SELECT name FROM receipts WHERE deed = 'correction stored'
            EXCEPT SELECT name FROM receipts WHERE deed = 'correction written'"""
        return sorted(int(name) for (name,) in self._db.execute(query))
