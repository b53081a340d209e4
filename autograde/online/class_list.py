"""The instructor's list of the class: how far each student has got, and searching it.

An open page asks for it every few seconds, so it marks nobody and reads no saved answer.
"""

import re
import unicodedata
from collections.abc import Container, Iterable
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias, get_args

from autograde.exam.records import Paper
from autograde.exam.schedule import Schedule, SittingProgress, standing
from autograde.exam.store import Store
from autograde.grading.marker import Marker

# Answers that were loaded came from a file or a scan.
StudentStatus: TypeAlias = Literal[
    "submitted", "started", "time is up", "not started", "answers loaded"
]
STATUSES: tuple[StudentStatus, ...] = get_args(StudentStatus)
# A written part awaits marking from the first save on, so this goes beside a student's status.
AWAITING = "awaiting marking"

_STATUS_IN_WORDS = re.compile(rf"(?<!\S)({'|'.join([*STATUSES, AWAITING])})(?!\S)")
# Letters that Unicode does not split into a plain one and its accent, and marks that come and go.
_PLAINER = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
    | {",": " ", "'": "", "’": ""}
)


class Headcount(NamedTuple):
    """An exam in figures. Those who have `started` include those who have `submitted`."""

    papers: int
    started: int
    submitted: int
    waiting_appeals: int

    @property
    def unsubmitted(self) -> int:
        """How many are still answering, or ran out of time."""
        return self.started - self.submitted


def headcount(store: Store) -> Headcount:
    """Count an exam's papers, sitters and appeals, cheaply enough for a list of exams."""
    started, submitted = store.attendance.started_count(), store.attendance.submitted_count()
    return Headcount(store.paper_count(), started, submitted, store.appeals.waiting_count())


class ListedStudent(NamedTuple):
    """One line of the list. `paper` is a paper's number, or None if they have none of their own.

    `saved` is the time of their last save. `deadline` is when an attempt that is under way ends.
    """

    student: str
    name: str
    paper: int | None
    status: StudentStatus
    saved: str = ""
    deadline: str = ""


def class_list(store: Store, papers: list[Paper], moment: str) -> list[ListedStudent]:
    """List everyone who has one of the exam's `papers`, and then anyone else who has marks."""
    schedule, progress = store.sittings.schedule(), store.attendance.progress()
    loaded = dict.fromkeys(_loaded_ids(store, papers))
    listed = [
        _listed(paper, progress[paper.number], schedule, moment, is_loaded=paper.student in loaded)
        for paper in papers
        if paper.number in progress
    ]
    enrolled = {paper.student for paper in papers}
    guests = [student for student in loaded if student not in enrolled]
    return listed + [ListedStudent(guest, "", None, "answers loaded") for guest in guests]


def has_marks(store: Store, papers: list[Paper]) -> bool:
    """Whether anyone has saved an answer online, or has answers or marks from elsewhere."""
    return bool(store.sittings.save_count() or _loaded_ids(store, papers))


def _listed(
    paper: Paper, done: SittingProgress, schedule: Schedule, moment: str, *, is_loaded: bool
) -> ListedStudent:
    status: StudentStatus
    deadline = ""
    if not done.has_sat:
        status = "answers loaded" if is_loaded else "not started"
    elif done.is_submitted:
        status = "submitted"
    else:
        place = standing(schedule, paper.student, done, moment)
        status = "time is up" if place.state == "closed" else "started"
        deadline = place.closes if place.state == "open" else ""
    return ListedStudent(paper.student, paper.name, paper.number, status, done.saved, deadline)


# What `_loaded_ids` last found for each exam, after all that it depends on.
_latest: dict[Path, tuple[object, list[str]]] = {}


def _loaded_ids(store: Store, papers: list[Paper]) -> list[str]:
    """Return those who would have marks with no save, worked out again only after a change."""
    state = (store.exam, store.attendance.extent_of_marks())
    known_state, ids = _latest.get(store.path, (None, []))
    if known_state != state:
        ids = Marker(store, papers=papers, last_save=0).marked_ids()
        _latest[store.path] = (state, ids)
    return ids


class Search(NamedTuple):
    """What is looked for: students who have all of these statuses, and these words."""

    statuses: frozenset[str]
    words: list[str]

    def among(
        self, everyone: Iterable[ListedStudent], awaiting: Container[str] = ()
    ) -> list[ListedStudent]:
        """Return those whom it finds. `awaiting` has the ids of those who await marking."""
        found = list(everyone)
        if AWAITING in self.statuses:
            found = [listed for listed in found if listed.student in awaiting]
        for status in self.statuses - {AWAITING}:
            found = [listed for listed in found if listed.status == status]
        return list(filter(self._has_words, found)) if self.words else found

    def _has_words(self, listed: ListedStudent) -> bool:
        text = _plain(f"{listed.student} {listed.name}")
        return all(word in text for word in self.words)


def read_search(text: str) -> Search:
    """Read a search. A status must be given whole, and other words may come in any order."""
    plain = " ".join(_plain(text).split())
    words = _STATUS_IN_WORDS.sub("", plain).split()
    return Search(frozenset(_STATUS_IN_WORDS.findall(plain)), words)


def _plain(text: str) -> str:
    """Return a text with no capitals, accents, commas or apostrophes."""
    if not text.isascii():
        split = unicodedata.normalize("NFKD", text)
        text = "".join(letter for letter in split if not unicodedata.combining(letter))
    return text.casefold().translate(_PLAINER)
