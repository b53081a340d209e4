"""The pictures that an exam's texts and header show."""

import sqlite3
from collections.abc import Iterator, Mapping


class Pictures(Mapping[str, bytes]):
    """An exam's pictures, each a PNG or a JPEG, by the name that its texts use."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def add(self, pictures: Mapping[str, bytes]) -> None:
        """Store pictures under names that are not in use."""
        self._db.executemany("INSERT INTO pictures VALUES (?, ?)", pictures.items())

    def __getitem__(self, name: str) -> bytes:
        row = self._db.execute("SELECT data FROM pictures WHERE name = ?", (name,)).fetchone()
        if row is None:
            raise KeyError(name)
        [data] = row
        return bytes(data)

    def __iter__(self) -> Iterator[str]:
        return iter([name for (name,) in self._db.execute("SELECT name FROM pictures")])

    def __len__(self) -> int:
        [count] = self._db.execute("SELECT count(*) FROM pictures").fetchone()
        return int(count)
