"""Writing an export's text and zip files, with the same bytes on every run and every system."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from shutil import copyfileobj
from typing import TypeAlias
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

# Adds an entry to a zip, given its name and its bytes, its text, or a file to copy.
AddToZip: TypeAlias = Callable[[str, bytes | str | Path], None]

# A zip keeps Unix permissions in the upper 16 bits of an entry's attributes.
_READABLE_BY_ALL = 0o644 << 16


def write_text(path: Path, chunks: Iterable[str]) -> None:
    """Write the pieces of a text as they come, in UTF-8 with Unix line ends."""
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(chunks)


@contextmanager
def zipped(path: Path) -> Iterator[AddToZip]:
    """Open a new zip, and give a function that adds an entry to it.

    Bytes are taken to be a picture, which is compressed already.
    """
    with ZipFile(path, "w") as archive:

        def add(name: str, content: bytes | str | Path) -> None:
            entry = ZipInfo(name)
            entry.compress_type = ZIP_STORED if isinstance(content, bytes) else ZIP_DEFLATED
            entry.external_attr = _READABLE_BY_ALL
            if not isinstance(content, Path):
                archive.writestr(entry, content)
                return
            entry.file_size = content.stat().st_size
            with content.open("rb") as source, archive.open(entry, "w") as target:
                copyfileobj(source, target)

        yield add
