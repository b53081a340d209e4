"""Joining PDFs that `write_pdf` made, holding only one of them in memory at a time.

PDF libraries keep every page in memory until they save, which is what a class of 30,000 cannot
afford. These files are regular enough to copy object by object: they have one plain
cross-reference table, and only their title is a string that might look like a reference.
"""

import re
from collections.abc import Iterable
from pathlib import Path

_REFERENCE = re.compile(rb"\b(\d+) 0 (R|obj)\b")
_CATALOG, _PAGES = 1, 2


def join_pdfs(parts: Iterable[Path], path: Path) -> None:
    """Each part's page tree becomes one branch of the whole. The first part gives the title."""
    offsets, branches, pages, info = [0, 0], list[int](), 0, 0
    with path.open("wb") as out:
        out.write(b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n")
        for part in parts:
            data, shift = part.read_bytes(), len(offsets)
            table = int(data[data.rindex(b"startxref") :].split()[1])
            starts = [int(start) for start in re.findall(rb"(\d{10}) 00000 n", data[table:])]
            own_info = int(data[data.index(b"/Info ", table) :].split()[1])
            info = info or own_info + shift
            for number, (start, end) in enumerate(
                zip(starts, [*starts[1:], table], strict=True), 1
            ):
                head, marker, stream = data[start:end].partition(b"\nstream\n")
                head = _renumbered(head, shift, 1 if number == own_info else 0)
                if number != own_info and b"/Type /Pages\n" in head:
                    branches.append(number + shift)
                    pages += int(head[head.index(b"/Count ") :].split()[1])
                    head = head.replace(b"/Type /Pages", b"/Type /Pages /Parent %d 0 R" % _PAGES)
                offsets.append(out.tell())
                out.write(head + marker + stream)
        kids = b" ".join(b"%d 0 R" % branch for branch in branches)
        for number, entries in (
            (_CATALOG, b"/Type /Catalog /Pages %d 0 R" % _PAGES),
            (_PAGES, b"/Type /Pages /Count %d /Kids [%s]" % (pages, kids)),
        ):
            offsets[number - 1] = out.tell()
            out.write(b"%d 0 obj\n<< %s >>\nendobj\n" % (number, entries))
        table, size = out.tell(), len(offsets) + 1
        out.write(b"xref\n0 %d\n0000000000 65535 f \n" % size)
        out.writelines(b"%010d 00000 n \n" % offset for offset in offsets)
        out.write(b"trailer\n<< /Size %d /Root %d 0 R /Info %d 0 R >>\n" % (size, _CATALOG, info))
        out.write(b"startxref\n%d\n%%%%EOF\n" % table)


def _renumbered(head: bytes, shift: int, most: int) -> bytes:
    return _REFERENCE.sub(lambda m: b"%d 0 %s" % (int(m[1]) + shift, m[2]), head, count=most)
