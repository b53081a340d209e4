"""Advice on what to do about a refusal or a notice, kept apart from how each edge words it.

The library names no command, flag or page. It puts a `Remedy` into a `Message`, and the command
line (`cli/remedies.py`) and the instructor's pages (`web/remedies.py`) each word it their own way.
"""

from collections.abc import Callable, Iterable, Mapping
from enum import Enum, unique
from typing import Self, TypeAlias

# An edge's way of wording the remedies in a message. `str` leaves them in their plain wording.
Reword: TypeAlias = Callable[[str], str]


@unique
class Remedy(Enum):
    """Something that a user can do or give. Its value is the wording for a program or a file."""

    CHECK_PATH = "Check the path."

    # Reading a table.
    ID_COLUMN = "the id column option"
    ENCODING = "the encoding option"
    USE_MAP = "map it to a part"
    MAP_AS_IN = "in the column map, as in"
    MAP_TO_ITSELF = "map each to its own name"
    ADD_STUDENT = "then add the student"
    KEEP_APART = "store a copy of the earlier file, under another name"
    GRADE_FIRST = "Store some students' answers first."
    MARKS_FILE = "grades.csv"
    ANSWERS_FILE = "answers.csv"

    # Corrections.
    FINISH = "Then mark the class again to finish."
    GIVE_REASON = "Give one."
    SEE_HISTORY = "See the history of corrections."
    FEEDBACK_AGAIN = "Write the feedback again."
    SEE_IDS = "See key.csv for both."
    MAY_CHANGE = "in review.csv may change a mark"
    OVERRIDE = "an override"
    WITHDRAW = "a correction that withdraws the student's answers"
    WITHDRAW_FILE = "a correction that withdraws the file"
    UNDO = "a correction that undoes the withdrawal"
    ACCEPT = "a correction that accepts it"
    DROP = "a correction that drops them"
    CHOOSE_ATTEMPT = "Choose the highest, the latest or the first with a correction."
    GIVE_ANSWER = "give either an answer or a mistake."
    ACCEPT_WHERE = (
        "Name a student for one paper or a mistake for each tree's own answer, or accept it for"
        " everyone."
    )
    MEMBER = "the member option"
    QUESTION = "by their ids"

    # The schedule.
    ADD_OFFSET = "Add the offset that you mean."
    GIVE_EXTRA = "extra time in place of a closing time"

    # Gradebooks.
    COLUMN = "Give the column option"
    OUT_OF = "the out-of option"
    ROSTER = "the roster option"
    KEY = "the key option"
    OTHER_OUT = "Give the output another name."

    # Building and printing.
    GIVE_BUILT_FOLDER = "Give the folder of an exam that was built."
    OUT = "the output option"
    ANOTHER_OUT = "another place for the output"
    ADD_PAPERS = "add more papers to it"
    REPRINT = "printing again"
    FONT = "the fonts option"
    INSTALL_FONT = "Install such a font, or give one with the fonts option"
    CLASS_FILE = "worksheets.pdf"
    FINISH_ADDING = "Then run the same command again: that only finishes it."
    PRINT_AGAIN = "print again"
    ONE_JOB = "Run again with one process."
    LIST_RECIPES = "The question bank lists them."
    MAKE_CATALOGUE = "Write a catalogue to translate, and put it there."
    MAKE_SCANNABLE = "Build it with scannable = true."
    ASK_RANGE = "ask for the range in which a leaf is pruned"

    # Exporting and serving.
    KEEP = "the keep option"
    FEWER_VARIANTS = "Ask for fewer variants."
    KEEP_THE_EXAM = (
        "The responses can be marked only with an exam folder. If you will want that, export "
        "again and keep one, or export an exam that was built."
    )
    COPY_TEMPLATES = "Copy the shipped templates to a folder, and edit those."
    MARKING = "marking"
    ANOTHER_ADDRESS = "Give another host or port."


# How the remedies in findings are spelt in what an exam stores. A file's digest and a settled
# finding's fingerprint are made from this text, so it never changes. It is not shown to anyone.
_STORED_WORDING = {
    Remedy.ID_COLUMN: "--id-column",
    Remedy.USE_MAP: "use --map",
    Remedy.OVERRIDE: "`autograde correct override`",
    Remedy.WITHDRAW: "`autograde correct withdraw`",
}


class Message(str):
    """Text that remembers the remedies in it. As a plain string it has their plain wording.

    Adding text to it keeps the remedies. An f-string or `str.join` leaves only the plain wording,
    so use `Message(...)` or `joined` for those.
    """

    pieces: tuple[str | Remedy, ...]

    def __new__(cls, *pieces: str | Remedy) -> Self:
        flat: list[str | Remedy] = []
        for piece in pieces:
            if isinstance(piece, Message):
                flat += piece.pieces
            else:
                flat.append(piece)
        message = super().__new__(cls, _in_words(flat, {}))
        message.pieces = tuple(flat)
        return message

    def __add__(self, other: str) -> "Message":
        return Message(self, other)

    def __radd__(self, other: str) -> "Message":
        return Message(other, self)


def joined(separator: str, texts: Iterable[str]) -> Message:
    """Join texts as `str.join` does, keeping their remedies."""
    pieces: list[str] = []
    for text in texts:
        if pieces:
            pieces.append(separator)
        pieces.append(text)
    return Message(*pieces)


def stored_form(text: str) -> str:
    """Return a finding's cause as the plain string that is stored, or made into a fingerprint."""
    return worded(text, _STORED_WORDING)


def restored(stored: str) -> str:
    """Return a finding's cause that was kept as a plain string, with the remedy at its end again.

    The remedy may be in its stored wording or its plain one.
    """
    if isinstance(stored, Message):
        return stored
    for remedy, wording in _STORED_WORDING.items():
        for ending in (wording, remedy.value):
            if stored.endswith(ending):
                return Message(stored.removesuffix(ending), remedy)
    return stored


def worded(text: str, wording: Mapping[Remedy, str]) -> str:
    """Return a text with its remedies in this wording. One that is not listed stays plain."""
    return _in_words(text.pieces, wording) if isinstance(text, Message) else text


def _in_words(pieces: Iterable[str | Remedy], wording: Mapping[Remedy, str]) -> str:
    return "".join(
        wording.get(piece, piece.value) if isinstance(piece, Remedy) else piece for piece in pieces
    )
