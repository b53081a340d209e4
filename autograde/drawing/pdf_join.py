"""Joining PDFs that `write_pdf` made, holding only one of them in memory at a time.

pikepdf and pypdf keep every page in memory until they save, which a large class cannot afford,
and take ten to twenty times as long. These files are regular enough to copy object by object: they
have one plain cross-reference table, and only their title is a string that might look like a
reference.

A joined file has the objects of each part in turn, then the catalog and the root of the page tree,
then the cross-reference table. Each part's own page tree is one branch of that root. So more parts
can be appended by writing only the end of the file again. A picture that several parts show is
copied from the first of them alone.
"""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import BinaryIO

from autograde.drawing.pdf_bitmaps import NAME_ENTRY

# ReportLab's files start differently, so this also tells a joined file from a single part.
_HEADER = b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n"
# The numbers of the two objects that a joined file has beside those of its parts.
_CATALOG, _PAGE_ROOT = 1, 2
# The last so many bytes of a file say where its cross-reference table starts.
_ENDING_BYTES = 40

_REFERENCE = re.compile(rb"\b(\d+) 0 (R|obj)\b")
_PICTURE = re.compile(rb"\n(\d+) 0 obj\n<< %s(\w+)" % NAME_ENTRY)
_TABLE_ENTRY = re.compile(rb"(\d{10}) 00000 n")
_ENTRY_FORMAT = b"%010d 00000 n \n"
_ENTRY_BYTES = len(_ENTRY_FORMAT % 0)
_UNUSED_ENTRY = b"0000000000 65535 f \n"


def join_pdfs(parts: Iterable[Path], path: Path) -> None:
    """Write the pages of all the parts to `path`. The first part gives the title."""
    with path.open("wb") as file:
        joined = _JoinedFile(file)
        joined.start()
        for part in parts:
            joined.add(part.read_bytes())
        joined.finish()


def append_pdfs(parts: Iterable[Path], path: Path) -> None:
    """Add the pages of the parts to a file that `write_pdf`, `join_pdfs` or this function wrote.

    The file is changed in place, so give it a copy.
    """
    with path.open("r+b") as file:
        joined = _JoinedFile(file)
        if file.read(len(_HEADER)) == _HEADER:
            joined.resume()
        else:
            first_part = path.read_bytes()
            joined.start()
            joined.add(first_part)
        for part in parts:
            joined.add(part.read_bytes())
        joined.finish()


class _JoinedFile:
    """A joined file while it is written."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        # The cross-reference entries of the parts' objects, which are numbered after `_PAGE_ROOT`.
        self._entries = bytearray()
        # The numbers of the parts' page trees, and of the object that holds the title.
        self._branches: list[int] = []
        self._info = 0
        self._page_count = 0
        # The number of the object that holds each picture, by the picture's name.
        self._pictures: dict[bytes, int] = {}

    @property
    def _object_count(self) -> int:
        return _PAGE_ROOT + len(self._entries) // _ENTRY_BYTES

    def start(self) -> None:
        """Begin the file afresh."""
        self._cut_at(0)
        self._file.write(_HEADER)

    def resume(self) -> None:
        """Read back what `finish` wrote, and cut it off."""
        file = self._file
        file.seek(-_ENDING_BYTES, os.SEEK_END)
        table_start = _number_after(b"startxref", file.read())
        file.seek(table_start)
        table, _, trailer = file.read().partition(b"trailer")
        _, _, entries = table.partition(_UNUSED_ENTRY)
        catalog_entry, _root_entry, part_entries = entries.split(b"\n", 2)
        [catalog_start] = map(int, _TABLE_ENTRY.findall(catalog_entry))
        file.seek(catalog_start)
        own_objects = file.read(table_start - catalog_start)
        _, _, kids = own_objects.partition(b"/Kids")

        self._entries = bytearray(part_entries)
        self._branches = [int(number) for number, _ in _REFERENCE.findall(kids)]
        self._info = _number_after(b"/Info ", trailer)
        self._page_count = _number_after(b"/Count ", own_objects)
        self._cut_at(catalog_start)

    def add(self, part: bytes) -> None:
        """Copy the objects of a part, numbering them after those that are there."""
        shift, info = self._object_count, _number_after(b"/Info ", part)
        self._info = self._info or info + shift

        repeated = self._repeated_pictures(part, shift)

        def shifted(reference: re.Match[bytes]) -> bytes:
            number = int(reference[1]) + shift
            return b"%d 0 %s" % (repeated.get(number, number), reference[2])

        for number, content in enumerate(_objects(part), 1):
            head, separator, stream = content.partition(b"\nstream\n")
            if number + shift in repeated:
                head, separator, stream = b"%d 0 obj\nnull\nendobj\n" % (number + shift), b"", b""
            elif number == info:
                # Only its own number changes. Anything else in it is part of the title.
                head = _REFERENCE.sub(shifted, head, count=1)
            else:
                head = _REFERENCE.sub(shifted, head)
                if b"/Type /Pages\n" in head:
                    head = self._as_branch(number + shift, head)
            self._entries += _ENTRY_FORMAT % self._file.tell()
            self._file.write(head + separator + stream)

    def finish(self) -> None:
        """Write the catalog, the root of the page tree and the cross-reference table."""
        file, size = self._file, self._object_count + 1
        kids = b" ".join(b"%d 0 R" % branch for branch in self._branches)
        own_objects = {
            _CATALOG: b"/Type /Catalog /Pages %d 0 R" % _PAGE_ROOT,
            _PAGE_ROOT: b"/Type /Pages /Count %d /Kids [%s]" % (self._page_count, kids),
        }
        own_entries = b""
        for number, content in own_objects.items():
            own_entries += _ENTRY_FORMAT % file.tell()
            file.write(b"%d 0 obj\n<< %s >>\nendobj\n" % (number, content))
        table_start = file.tell()
        file.writelines([b"xref\n0 %d\n" % size, _UNUSED_ENTRY, own_entries, self._entries])
        trailer = b"/Size %d /Root %d 0 R /Info %d 0 R" % (size, _CATALOG, self._info)
        file.write(b"trailer\n<< %s >>\nstartxref\n%d\n%%%%EOF\n" % (trailer, table_start))

    def _repeated_pictures(self, part: bytes, shift: int) -> dict[int, int]:
        """Note a part's pictures, and map the number of each repeated one to that of its first."""
        repeated = {}
        for match in _PICTURE.finditer(part) if NAME_ENTRY in part else ():
            number = int(match[1]) + shift
            first = self._pictures.setdefault(match[2], number)
            if first != number:
                repeated[number] = first
        return repeated

    def _as_branch(self, number: int, page_tree: bytes) -> bytes:
        """Count a part's page tree among the branches, and return it with the root as parent."""
        self._branches.append(number)
        self._page_count += _number_after(b"/Count ", page_tree)
        return page_tree.replace(b"/Type /Pages", b"/Type /Pages /Parent %d 0 R" % _PAGE_ROOT)

    def _cut_at(self, offset: int) -> None:
        self._file.seek(offset)
        self._file.truncate()


def _objects(part: bytes) -> Iterator[bytes]:
    """Yield the objects of a part. ReportLab writes them in the order of their numbers."""
    table_start = _number_after(b"startxref", part)
    starts = [int(start) for start in _TABLE_ENTRY.findall(part, table_start)]
    for start, end in pairwise([*starts, table_start]):
        yield part[start:end]


def _number_after(keyword: bytes, content: bytes) -> int:
    """Return the number that follows the last `keyword` in `content`."""
    _, _, rest = content.rpartition(keyword)
    number, *_ = rest.split(maxsplit=1)
    return int(number)
