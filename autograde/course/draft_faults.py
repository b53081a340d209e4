"""Wording what is wrong with a draft for someone who sees questions, and no files."""

import re
from typing import NamedTuple

from autograde.blueprint.blueprint_text import Location
from autograde.course.drafts import BLUEPRINT, Draft
from autograde.errors import AutogradeError, message_of
from autograde.remedies import Message, Remedy

_NAME = re.escape(BLUEPRINT)
# What `BlueprintText` puts before a fault, once the folder is taken from it.
_PLACE = re.compile(rf"(?<!\S){_NAME}, line (?P<line>\d+)( \(question (?P<number>\d+)[^)]*\))?: ")
_WHOLE = re.compile(rf"^{_NAME}(?P<colon>: )?")
_NO_QUESTIONS = re.compile(rf"^{_NAME} has 0 questions\..*")


class DraftFault(NamedTuple):
    """A fault's `cause`, with the `position` of its question, from 0, and its `line`, from 1.

    Either may be unknown, as may the `keys` that lead to it. The cause keeps its remedies.
    """

    cause: str
    position: int | None = None
    line: int | None = None
    keys: Location = ()

    @property
    def message(self) -> str:
        """The cause, after its question if it has one: "Question 2: …"."""
        if self.position is None:
            return self.cause
        return Message(f"Question {self.position + 1}: ", self.cause)


def fault_of(draft: Draft, error: Exception) -> DraftFault:
    """Return one of the `FAILURES` that came of reading or issuing a draft, with no path in it."""
    folders = "|".join(re.escape(str(each)) for each in (draft.folder.resolve(), draft.folder))
    pieces = [
        piece if isinstance(piece, Remedy) else re.sub(rf"({folders})[/\\]?", "", piece)
        for piece in _joined_pieces(message_of(error))
    ]
    place = _PLACE.search(Message(*pieces))
    cause = Message(*(piece if isinstance(piece, Remedy) else _unplaced(piece) for piece in pieces))
    keys = error.keys if isinstance(error, AutogradeError) else ()
    if place is None:
        return DraftFault(cause, keys=keys)
    position = int(place["number"]) - 1 if place["number"] else None
    return DraftFault(cause, position, int(place["line"]), keys)


def worded_fault(draft: Draft, error: Exception) -> str:
    """Return the message of `fault_of`."""
    return fault_of(draft, error).message


def _joined_pieces(message: str) -> list[str | Remedy]:
    """Return a message's pieces, with each run of text as one."""
    pieces: list[str | Remedy] = []
    for piece in Message(message).pieces:
        if isinstance(piece, str) and pieces and isinstance(pieces[-1], str):
            pieces[-1] += piece
        else:
            pieces.append(piece)
    return pieces


def _unplaced(text: str) -> str:
    text = _NO_QUESTIONS.sub("The draft has no questions yet. Add one.", _PLACE.sub("", text))
    return _WHOLE.sub(lambda found: "" if found["colon"] else "The draft", text)
