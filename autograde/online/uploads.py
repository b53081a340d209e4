"""Files that the instructor uploads: where each is kept, and which earlier file it replaces."""

import re
import secrets
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from typing import TypeAlias

from autograde.errors import TableError
from autograde.exam.records import Source
from autograde.exam.store import open_store
from autograde.files import replacing
from autograde.parallel import Progress, no_progress
from autograde.record import Record
from autograde.words import counted
from autograde.workflow.answer_files import AnswerFile, read_mapping
from autograde.workflow.grade import grade

UPLOADS = "uploads"
# The choice, in the list of earlier files, for an upload that is a version of none of them.
SEPARATE = "/separate"

_FINGERPRINT_LENGTH = 12
_LONGEST_NAME = 60
_UNSAFE_IN_A_NAME = re.compile(r'[\x00-\x1f/\\:*?"<>|]')
_KEPT_NAME = re.compile(rf"[0-9a-f]{{{_FINGERPRINT_LENGTH}}}/[^/\\:\x00]+")


class AnswerOptions(Record, frozen=True):
    """What the form for a file of answers says about it, as it was typed."""

    version_of: str = ""
    id_column: str = ""
    encoding: str = ""
    map: str = ""

    @classmethod
    def of(cls, form: Mapping[str, str]) -> "AnswerOptions":
        return cls(*(form.get(name, "") for name in cls.__struct_fields__))


# Told the doubts about a file, and for each way to go on, its label and its `version_of`.
AskFirst: TypeAlias = Callable[[list[str], dict[str, str]], object]


def store_answers(
    folder: Path,
    path: Path,
    options: AnswerOptions,
    ask: AskFirst | None,
    progress: Progress = no_progress,
) -> tuple[str, list[str]]:
    """Store a kept upload and mark the class. Return what was done, and notices."""
    with open_store(folder) as store:
        file = as_a_version(path, store.sources(), options.version_of)
    ways = {"Store it anyway": options.version_of}
    if file.is_presumed:
        ways = {"Store it as a separate file": SEPARATE, "Store it as a new version": ""}
    graded = grade(
        folder,
        [file],
        mapping=read_mapping(line for line in options.map.splitlines() if line.strip()),
        id_column=options.id_column.strip() or None,
        encoding=options.encoding.strip() or None,
        confirm=(lambda doubts: ask(doubts, ways)) if ask else None,
        progress=progress,
    )
    marked = counted(len(graded.scores), "student has", "students have")
    done = f"{path.name} is stored. {marked} marks, with {len(graded.findings):,} for review."
    return done, graded.notices


def safe_name(file_name: str, otherwise: str) -> str:
    """Return the name of an uploaded file as one that can lead to no other folder."""
    return _UNSAFE_IN_A_NAME.sub("_", file_name)[-_LONGEST_NAME:].strip(". ") or otherwise


@contextmanager
def keeping_upload(folder: Path, file_name: str, data: bytes) -> Iterator[Path]:
    """Keep a file in the exam's folder, under the fingerprint of its data, and give its path.

    A new file is removed again if a `TableError` shows that it is no table.
    """
    name = safe_name(file_name, "answers")
    path = folder / UPLOADS / sha256(data).hexdigest()[:_FINGERPRINT_LENGTH] / name
    is_new = not path.exists()
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft:
        draft.write_bytes(data)
    try:
        yield path
    except TableError:
        if is_new:
            path.unlink()
        raise


def kept_name(path: Path) -> str:
    """Return the name by which `kept_path` finds an upload again."""
    return f"{path.parent.name}/{path.name}"


def kept_path(folder: Path, name: str) -> Path | None:
    """Return where an upload is kept, or None if `kept_name` cannot have given this name."""
    return folder / UPLOADS / name if _KEPT_NAME.fullmatch(name) else None


def as_a_version(path: Path, sources: Sequence[Source], chosen: str) -> AnswerFile:
    """Return an upload as a version of the source that is `chosen`, or as a `SEPARATE` file.

    With nothing chosen, it is presumed to be a new version of the earlier file of its name.
    """
    if chosen not in ("", SEPARATE):
        if all(source.name != chosen for source in sources):
            raise TableError("that earlier file is not in the list. Choose again.")
        return AnswerFile(path, chosen)
    namesakes = [source.name for source in sources if source.file_name == path.name]
    if chosen == SEPARATE or not namesakes:
        return AnswerFile(path, _new_source_name(path, namesakes))
    if len(namesakes) > 1:
        raise TableError(
            f"{len(namesakes)} stored files are called {path.name}. Under “This file is”, choose "
            "the one that this is a new version of."
        )
    [namesake] = namesakes
    return AnswerFile(path, namesake, is_presumed=True)


def _new_source_name(path: Path, taken: Sequence[str]) -> str:
    name = f"{UPLOADS}/{kept_name(path)}"
    if name in taken:
        return f"{UPLOADS}/{secrets.token_hex(_FINGERPRINT_LENGTH // 2)}/{path.name}"
    return name
