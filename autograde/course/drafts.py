"""Drafts: the blueprints of exams that are not issued yet, each in a folder with its pictures."""

import re
import secrets
import shutil
import sqlite3
import unicodedata
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from hashlib import sha256
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from autograde.blueprint.blueprint_text import MAX_BYTES, BlueprintText, Raw, parse, source_of
from autograde.blueprint.loader import Blueprint, load_blueprint
from autograde.blueprint.named_files import confined_to, named_path
from autograde.blueprint.question_specs import MAX_TITLE
from autograde.blueprint.texts import MAX_PICTURES
from autograde.errors import AutogradeError, BlueprintError, CourseError, quote
from autograde.exam.store import WAIT_SECONDS
from autograde.files import locked, new_folder, replacing
from autograde.markup.pictures import file_ending, stored_picture
from autograde.markup.plain import to_plain
from autograde.markup.text import as_written

FOLDER = "drafts"
BLUEPRINT = "exam.toml"
MAX_DRAFTS = 500
UNTITLED = "Untitled exam"

_LOCK = ".lock"
_PICTURE_ENDINGS = (".png", ".jpg")
_LONGEST_NAME = 40
# Windows takes these for devices, whatever ending follows.
_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d")


class Draft(NamedTuple):
    """A draft. `name` is its folder's."""

    name: str
    folder: Path

    @property
    def blueprint(self) -> Path:
        return self.folder / BLUEPRINT

    def text(self) -> str:
        """Return the blueprint as it is saved, which need not be valid."""
        try:
            return self.blueprint.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError:
            # Another program has saved it. It is read, or refused, as a command would.
            return source_of(self.blueprint.read_bytes(), "The draft's file").text

    def unchecked_keys(self) -> Raw:
        """Return the blueprint's keys, or none if it cannot be parsed."""
        try:
            return parse(BlueprintText(self.text(), self.name))
        except BlueprintError:
            return {}

    def question_count(self) -> int:
        """Count the questions, faulty or not."""
        listed = self.unchecked_keys().get("question")
        return len(listed) if isinstance(listed, list) else 0

    def heading(self) -> str:
        """Return what to call the draft, in plain text, whatever state it is in."""
        keys = self.unchecked_keys()
        title = as_written(str(keys.get("title", "")), keys.get("markup") == "markdown")
        with suppress(AutogradeError):
            title = to_plain(title)
        return str(title).strip()[:MAX_TITLE] or UNTITLED

    def save(self, text: str) -> None:
        """Put this text in the blueprint's place, wholly or not at all."""
        if len(text.encode()) > MAX_BYTES:
            raise CourseError(f"A draft can hold at most {MAX_BYTES:,} bytes of text. Shorten it.")
        with replacing(self.blueprint) as unfinished:
            unfinished.write_text(text, encoding="utf-8", newline="")

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other writers waiting while a block reads, changes and saves. Do not nest it."""
        gone = CourseError("This draft has just been issued or deleted.")
        with ExitStack() as stack:
            try:
                stack.enter_context(locked(self.folder / _LOCK, WAIT_SECONDS))
            except sqlite3.OperationalError:
                busy = CourseError("This draft is being changed by someone else. Try again.")
                raise (busy if self.blueprint.exists() else gone) from None
            if not self.blueprint.exists():
                raise gone
            yield

    def confined(self) -> AbstractContextManager[None]:
        """Let no blueprint that is read in the block name a file outside this draft's folder."""
        return confined_to(self.folder)

    def load(self) -> Blueprint:
        """Read and check the blueprint. It may name no file outside the draft's folder."""
        with self.confined():
            return load_blueprint(self.blueprint)

    def pictures(self) -> dict[str, Path]:
        """Return the file of each picture, by the name that a text shows it by."""
        files = sorted(path for path in self.folder.iterdir() if path.suffix in _PICTURE_ENDINGS)
        return {path.name: path for path in files if path.is_file() and not path.is_symlink()}

    def add_picture(self, name: str, data: bytes) -> str:
        """Store a picture, and return the name to show it by. It never replaces another one."""
        picture, present = stored_picture(data, quote(name, 80)), self.pictures()
        stem, ending = plain_name(PureWindowsPath(name).stem, "picture"), file_ending(picture)
        stored = stem + ending
        if stored in present and present[stored].read_bytes() != picture:
            stored = f"{stem}-{sha256(picture).hexdigest()[:8]}{ending}"
        if stored not in present and len(present) >= MAX_PICTURES:
            raise CourseError(f"A draft can hold at most {MAX_PICTURES} pictures.")
        self.write_file(stored, picture)
        return stored

    def write_file(self, name: str, data: bytes) -> None:
        """Store a file beside the blueprint, or in a folder there. `name` must be one of ours."""
        with self.confined():
            path = named_path(self.folder, name)
        if path.parent != self.folder:
            path.parent.mkdir(exist_ok=True)
        with replacing(path) as unfinished:
            unfinished.write_bytes(data)

    def copy_into(self, copy: "Draft") -> None:
        """Put this draft's files, as they are at one moment, into another's folder."""
        with self.locked():
            # A link stays a link, so that nothing from outside the folder is brought into it.
            hidden = shutil.ignore_patterns(".*")
            shutil.copytree(self.folder, copy.folder, True, hidden, dirs_exist_ok=True)

    def delete(self) -> None:
        """Remove the draft with all its files. It leaves the course's list in one step."""
        with self.locked():
            self.blueprint.unlink()
        shutil.rmtree(self.folder, ignore_errors=True)


def plain_name(words: str, otherwise: str) -> str:
    """Return a name that is safe for a file and in an address, and that recalls these words."""
    letters = unicodedata.normalize("NFKD", words).encode("ascii", "ignore").decode().lower()
    name = "-".join(re.findall("[a-z0-9]+", letters))[:_LONGEST_NAME].strip("-")
    return name if name and not _DEVICE.fullmatch(name) else otherwise


def drafts_of(course_folder: Path) -> list[Draft]:
    """List a course's drafts, by name."""
    blueprints = sorted((course_folder / FOLDER).glob(f"[!.]*/{BLUEPRINT}"))
    return [Draft(path.parent.name, path.parent) for path in blueprints]


@contextmanager
def draft_in_the_making(course_folder: Path, name: str) -> Iterator[Draft]:
    """Give an empty draft to fill, which joins the course only if the block ends well.

    Its name starts like `name`. A random ending keeps an old tab from ever reaching a new draft.
    """
    if len(drafts_of(course_folder)) >= MAX_DRAFTS:
        raise CourseError(f"A course can hold at most {MAX_DRAFTS} drafts. Delete one first.")
    name = f"{plain_name(name, 'exam')}-{secrets.token_hex(3)}"
    with new_folder(course_folder / FOLDER / name) as unfinished:
        yield Draft(name, unfinished)


def new_draft(course_folder: Path, text: str, name: str = "exam") -> Draft:
    """Make a draft of a blueprint's text, which need not be valid. Its name starts like `name`."""
    with draft_in_the_making(course_folder, name) as draft:
        draft.save(text)
    return Draft(draft.name, course_folder / FOLDER / draft.name)
