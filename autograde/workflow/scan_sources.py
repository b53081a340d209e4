"""Finding the files of scans among what was given: files, folders and zips."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from hashlib import file_digest
from pathlib import Path
from typing import NamedTuple

from autograde.errors import ScanError
from autograde.files import AnyPath
from autograde.remedies import Message, Remedy
from autograde.scan.archives import Archive, is_zip, name_of
from autograde.words import listed

SUFFIXES = (".pdf", ".png", ".jpg", ".jpeg", ".tif", ".tiff", ".heic", ".heif", ".webp", ".zip")
_FILE_DIGEST_LENGTH = 24


class GivenFile(NamedTuple):
    """A file of scans, with a digest for each of its pages by their numbers from 1.

    It is read at `path`, called `label` in messages, and stored as `name`.
    """

    path: Path
    label: str
    name: str
    digests: dict[int, str]


class Sources:
    """Finds files of scans, and says what it `refused`. What is zipped is copied to `scratch`."""

    def __init__(self, scratch: Path, refused: list[str], notices: list[str]) -> None:
        self._scratch, self._refused, self._notices = scratch, refused, notices

    def opened(self, given: Sequence[AnyPath]) -> Iterator[GivenFile]:
        """Yield each file that can be opened."""
        for path in self._files_in(given):
            with self._refusing(str(path)):
                if is_zip(path):
                    yield from self._members(path)
                else:
                    yield _given_file(path, str(path), path.name)

    def _files_in(self, given: Sequence[AnyPath]) -> Iterator[Path]:
        """Yield each given file, and the scans in each given folder at any depth."""
        if isinstance(given, str | Path):
            given = [given]
        for path in map(Path, given):
            if not path.is_dir():
                yield path
                continue
            inside = [file for file in sorted(path.rglob("[!.]*")) if file.is_file()]
            if others := [str(file) for file in inside if file.suffix.lower() not in SUFFIXES]:
                self._notices.append(
                    f"passed over {listed(others, most=5)}. Convert any scan to PDF or JPEG."
                )
            yield from (file for file in inside if file.suffix.lower() in SUFFIXES)

    def _members(self, path: Path) -> Iterator[GivenFile]:
        with closing(Archive(path)) as archive:
            for member in archive.members:
                name = name_of(member)
                label = f"{path}/{name}"
                with self._refusing(label):
                    copy = archive.copy_out(member, self._scratch)
                    if is_zip(copy):
                        raise ScanError("a zip inside a zip is not opened. Give it by itself.")
                    yield _given_file(copy, label, f"{path.name}/{name}")

    @contextmanager
    def _refusing(self, label: str) -> Iterator[None]:
        """Note what is wrong with one file, so that the rest are still read."""
        try:
            yield
        except ScanError as error:
            self._refused.append(f"{label}: " + error.message)
        except OSError as error:
            self._refused.append(Message(f"{label}: {error.strerror}. ", Remedy.CHECK_PATH))


def _given_file(path: Path, label: str, name: str) -> GivenFile:
    from autograde.scan.images import ScanFile

    with closing(ScanFile(path)) as source, path.open("rb") as file:
        digest = file_digest(file, "sha256").hexdigest()[:_FILE_DIGEST_LENGTH]
    digests = {page: f"{digest}-{page}" for page in range(1, source.count + 1)}
    return GivenFile(path, label, name.encode(errors="replace").decode(), digests)
