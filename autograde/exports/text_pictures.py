"""The pictures in an instructor's texts and header, as files that go into an export."""

import re
from base64 import b64encode
from collections.abc import Mapping
from hashlib import sha256
from typing import NamedTuple

from autograde.markup.pictures import data_address, file_ending

# The folder, beside an export of one file, that has the pictures which the file cannot hold.
FOLDER_BESIDE = "pictures"
_FINGERPRINT_LENGTH = 16
_FILE_NAME = re.compile(rf"picture-[0-9a-f]{{{_FINGERPRINT_LENGTH}}}\.\w{{3}}")


class PictureFile(NamedTuple):
    """A PNG or a JPEG under the name that it has in an export."""

    name: str
    data: bytes

    @property
    def base64(self) -> str:
        return b64encode(self.data).decode()


class TextPictures:
    """Gives each of an exam's pictures a file, and remembers which have been asked for.

    A file is named by its content. So the name suits any system, and cannot give an answer away.
    """

    def __init__(self, pictures: Mapping[str, bytes]) -> None:
        self._pictures = pictures
        self._by_picture: dict[str, PictureFile] = {}
        self._by_file_name: dict[str, PictureFile] = {}
        self.beside: dict[str, bytes] = {}

    def file(self, picture: str) -> PictureFile:
        """Return the file of the picture that texts call by this name."""
        if picture not in self._by_picture:
            data = self._pictures[picture]
            name = f"picture-{sha256(data).hexdigest()[:_FINGERPRINT_LENGTH]}{file_ending(data)}"
            self._by_picture[picture] = self._by_file_name[name] = PictureFile(name, data)
        return self._by_picture[picture]

    def data_address(self, picture: str) -> str:
        """Return an address that holds the picture itself."""
        return data_address(self.file(picture).data)

    def path_beside(self, picture: str) -> str:
        """Have the picture written beside the export, and return its path from there."""
        name, data = self.file(picture)
        self.beside[name] = data
        return f"{FOLDER_BESIDE}/{name}"

    def files(self) -> list[PictureFile]:
        """Return every file that has been asked for."""
        return list(self._by_file_name.values())

    def files_in(self, written: str) -> list[PictureFile]:
        """Return the files that a piece of the export refers to, once each."""
        if not self._by_file_name:
            return []
        names = dict.fromkeys(_FILE_NAME.findall(written))
        return [self._by_file_name[name] for name in names if name in self._by_file_name]
