"""Turning a draft into one of the course's exams, exactly once."""

import hmac
import shutil
from collections.abc import Iterator
from contextlib import suppress
from hashlib import file_digest, sha256
from itertools import chain, count
from pathlib import Path

from autograde.course import drafts
from autograde.course.drafts import Draft, plain_name
from autograde.course.exams import exam_folders
from autograde.course.store import Course
from autograde.errors import CourseError, ExamError
from autograde.exam.store import open_store
from autograde.files import publish

# The folder, within an exam's, that keeps the draft from which it was issued.
BLUEPRINT_FOLDER = "blueprint"
_SEED_LENGTH = 20


def _files_of(draft: Draft) -> Iterator[Path]:
    """Yield the paths of a draft's own files, from its folder. Hidden files and links are not."""
    for path in sorted(draft.folder.rglob("*")):
        inner = path.relative_to(draft.folder)
        is_hidden = any(part.startswith(".") for part in inner.parts)
        if path.is_file() and not (is_hidden or path.is_symlink()):
            yield inner


def fingerprint(draft: Draft) -> str:
    """Return a text that changes with any of a draft's files."""
    contents = []
    for inner in _files_of(draft):
        with (draft.folder / inner).open("rb") as file:
            contents.append((inner.as_posix(), file_digest(file, "sha256").hexdigest()))
    return sha256(repr(contents).encode()).hexdigest()


def copy_draft(draft: Draft, folder: Path) -> Draft:
    """Copy a draft's files into a folder, and return the copy."""
    for inner in _files_of(draft):
        (folder / inner).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(draft.folder / inner, folder / inner)
    return Draft(draft.name, folder)


def seed_for(course: Course, draft: Draft) -> str:
    """Return the seed of the exam that this version of a draft becomes. No student can guess it.

    Every attempt to issue it gets the same seed, by which it finds an exam that is already made.
    """
    version = f"issue {draft.name} {fingerprint(draft)}".encode(errors="replace")
    return hmac.new(course.setting("secret").encode(), version, sha256).hexdigest()[:_SEED_LENGTH]


def exam_with_seed(course: Course, seed: str) -> Path | None:
    """Return the folder of the course's exam that has this seed, if there is one."""
    for folder in exam_folders(course.folder):
        with suppress(ExamError), open_store(folder) as store:
            if store.exam.seed == seed:
                return folder
    return None


def move_into_course(course: Course, built: Path, title: str) -> Path:
    """Give a finished exam folder a free name that recalls its title. Return where it now is."""
    stem = plain_name(title, "exam")
    names = chain([stem], (f"{stem}-{number}" for number in count(2)))
    # The transaction keeps two exams from choosing one name.
    with course.transaction():
        taken = {path.name.casefold() for path in course.folder.iterdir()} | {drafts.FOLDER}
        folder = course.folder / next(name for name in names if name not in taken)
        publish(built, folder)
    return folder


def retire(draft: Draft, issued: Draft) -> bool:
    """Remove a draft if it is still as it was `issued`, and return whether it is gone."""
    with suppress(CourseError), draft.locked():
        if fingerprint(draft) != fingerprint(issued):
            return False
        draft.blueprint.unlink()
    if draft.blueprint.exists():
        return False
    shutil.rmtree(draft.folder, ignore_errors=True)
    return True
