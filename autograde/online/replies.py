"""Replying to an appeal, with new points if it earns them."""

from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from autograde.errors import ExamError
from autograde.exam.appeals import Appeal
from autograde.exam.folder import FILE_NAME
from autograde.exam.marks import PartMark
from autograde.exam.store import WAIT_SECONDS, Store, open_store
from autograde.files import locked
from autograde.grading.marker import Marker
from autograde.search.rules import read_exact
from autograde.workflow.correct import Corrections
from autograde.workflow.correction_proposals import unrounded
from autograde.workflow.history import Corrected

MAX_REPLY = 2000
_VERSION_LENGTH = 12


class Decision(NamedTuple):
    """What a member of staff has typed. `seen` is the `version_of` the appeal that they read."""

    author: str
    text: str
    points: str
    seen: str


def version_of(appeal: Appeal, mark: PartMark | None) -> str:
    """Return a text that changes with the replies to an appeal, and with its answer."""
    shown = (len(appeal.replies), mark.answer if mark else None)
    return sha256(repr(shown).encode()).hexdigest()[:_VERSION_LENGTH]


def reply_to(
    folder: Path, number: int, decision: Decision, corrections: Corrections
) -> Corrected | None:
    """Store a reply, and return the override that it made, if it changed the points.

    The override comes first, so no student reads of points that they lack. If the reply then
    fails, the appeal still waits, and sending it again finds the points already given.
    """
    text = decision.text.replace("\r\n", "\n").strip()
    if not text:
        raise ExamError("write a reply for the student.")
    if len(text) > MAX_REPLY:
        raise ExamError(f"the reply is over the limit of {MAX_REPLY:,} characters. Shorten it.")
    # The exam is opened first, so that a wait that runs out becomes a plain refusal.
    with open_store(folder) as store, locked(folder / f"{FILE_NAME}-replying", WAIT_SECONDS):
        with store.transaction(writes=False):
            appeal, mark = _appeal_and_mark(store, number)
        if appeal.replies and appeal.replies[-1].text == text and not _changes(decision, mark):
            return None
        if decision.seen != version_of(appeal, mark):
            raise ExamError(
                "nothing was sent: this appeal has a new reply, or the student a new answer, since "
                "you opened it. Look at it as it is now, and send yours again if it still applies."
            )
        done = None
        if _changes(decision, mark):
            done = corrections.override(
                appeal.student,
                appeal.column,
                decision.points,
                reason=f"Appeal {number}",
                penalty=False,
            )
        with store.transaction():
            store.appeals.add_reply(number, decision.author, text)
    return done


def _appeal_and_mark(store: Store, number: int) -> tuple[Appeal, PartMark | None]:
    if (appeal := store.appeals.numbered(number)) is None:
        raise ExamError("there is no such appeal.")
    marks = Marker(store, only=appeal.student).mark(appeal.student)
    return appeal, marks.parts.get(appeal.column)


def _changes(decision: Decision, mark: PartMark | None) -> bool:
    """Whether the decision gives points that the part does not have already."""
    if not decision.points.strip():
        return False
    if mark is None or mark.status == "awaiting":
        return True
    return unrounded(read_exact("the points", decision.points), [mark.score]) != mark.score
