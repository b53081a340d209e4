"""The files in a zip of scans. A member is copied out under a name of ours, never its own."""

import re
import shutil
import unicodedata
import zlib
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from autograde.errors import ScanError

MAX_MEMBERS = 20_000
MAX_UNPACKED_BYTES = 4_000_000_000
MAX_RATIO = 200
# A few clean pages may pack better than that, so the ratio is not asked of a zip this small.
_SMALL_UNPACKED_BYTES = 20_000_000
_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
_LOCKED_FLAG, _UTF8_FLAG = 1, 0x800
# What Windows and macOS hide in a folder, beside names that start with a dot.
_HIDDEN_NAMES = ("__macosx", "icon\r", "thumbs.db", "desktop.ini")
_DAMAGE = (BadZipFile, EOFError, NotImplementedError, ValueError, zlib.error)
_DAMAGED_MEMBER = "it is damaged in the zip. Make the zip again."


def is_zip(path: Path) -> bool:
    """Whether a file starts as a zip does."""
    with path.open("rb") as file:
        return file.read(len(_SIGNATURES[0])) in _SIGNATURES


class Archive:
    """An open zip, with its visible `members` in natural order. An unfit one raises `ScanError`."""

    def __init__(self, path: Path) -> None:
        try:
            self._zip = ZipFile(path)
        except _DAMAGE:
            raise ScanError("the zip is damaged. Make it, or download it, again.") from None
        self.members = list(filter(_is_visible, self._zip.infolist()))
        if fault := _fault(self.members, path.stat().st_size):
            self.close()
            raise ScanError(fault)
        self.members.sort(key=_natural_order)

    def close(self) -> None:
        self._zip.close()

    def copy_out(self, member: ZipInfo, folder: Path) -> Path:
        """Copy a member to a new file in `folder`. No more than its stated size is ever read."""
        if member.header_offset < 0:
            raise ScanError(_DAMAGED_MEMBER)
        if member.flag_bits & _LOCKED_FLAG:
            raise ScanError("it is locked. Zip it again without a password.")
        # The other methods cannot be unpacked a little at a time.
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise ScanError("it is packed in an unusual way. Unzip it, and give the file itself.")
        with NamedTemporaryFile(dir=folder, delete=False) as copy:
            try:
                with self._zip.open(member) as packed:
                    shutil.copyfileobj(packed, copy)
            except _DAMAGE:
                raise ScanError(_DAMAGED_MEMBER) from None
        return Path(copy.name)


def name_of(member: ZipInfo) -> str:
    """Return a member's name as its owner sees it, and fit to print."""
    name = member.filename
    if not member.flag_bits & _UTF8_FLAG:
        # macOS writes UTF-8 without saying so, which is then taken for the code page of DOS.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    name = unicodedata.normalize("NFC", name)
    return "".join(char if char.isprintable() else "?" for char in name)


def _is_visible(member: ZipInfo) -> bool:
    *folders, name = re.split(r"[/\\]", member.filename.lower())
    parts = [part for part in (*folders, name) if part not in (".", "..")]
    return bool(name) and not any(part.startswith(".") or part in _HIDDEN_NAMES for part in parts)


def _natural_order(member: ZipInfo) -> list[tuple[int, str]]:
    """Return a key that puts `page 2` before `page 10`."""
    pieces = re.split(r"([0-9]+)", member.filename.casefold())
    key = []
    for position, piece in enumerate(pieces):
        is_number = position % 2 == 1
        key.append((len(piece.lstrip("0")), piece.lstrip("0")) if is_number else (0, piece))
    return key


def _fault(members: list[ZipInfo], packed_bytes: int) -> str:
    """Return why a zip is refused as a whole, or an empty text."""
    unpacked_bytes = sum(member.file_size for member in members)
    if not members:
        return "the zip has no files in it. Make it again."
    if len(members) > MAX_MEMBERS:
        return f"the zip is over the limit of {MAX_MEMBERS:,} files. Split it."
    if unpacked_bytes > MAX_UNPACKED_BYTES:
        return f"unpacked, the zip is over the limit of {MAX_UNPACKED_BYTES:,} bytes. Split it."
    if unpacked_bytes > max(_SMALL_UNPACKED_BYTES, MAX_RATIO * packed_bytes):
        return f"the zip unpacks to over {MAX_RATIO} times its size. Give the files themselves."
    if all(member.flag_bits & _LOCKED_FLAG for member in members):
        return "the zip is locked. Make it again without a password."
    return ""
