"""What the editor remembers of a draft, in hidden files beside it. Any of it may be lost."""

from contextlib import suppress
from typing import TypeVar

import msgspec

from autograde.course.drafts import Draft
from autograde.files import replacing

T = TypeVar("T")


def read_note(draft: Draft, name: str, shape: type[T]) -> T | None:
    """Return a note, or None if it is missing or damaged."""
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode((draft.folder / f".{name}.json").read_bytes(), type=shape)
    return None


def write_note(draft: Draft, name: str, note: object) -> None:
    """Store a note, in place of any of that name."""
    with replacing(draft.folder / f".{name}.json") as unfinished:
        unfinished.write_bytes(msgspec.json.encode(note))
