"""Deciding which students of a roster need a paper, and warning of those who are in doubt.

Two papers for one student do as much harm as none: the answers are marked against the wrong trees.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from autograde.errors import quote
from autograde.exam.records import Paper
from autograde.exam.student_ids import loose
from autograde.issuing.names import Words, is_one_name, may_be_one_name, name_keys
from autograde.tables import vocabulary
from autograde.tables.model import header_key
from autograde.tables.roster import Student
from autograde.words import counted, listed

ALREADY_HAD_ONE = "of these students already had a paper, and keep it."
_MOST_NAMED = 5
_IF_DIFFERENT = "If they are different people, add a roster that lists both"
# Stands for the id itself among the columns that identify a student.
_ID_COLUMN = ""


class _Spelling(NamedTuple):
    """One of a student's identifiers: the kind of its column, and its loose spelling."""

    column: str
    text: str


def newcomers(
    students: Sequence[Student], papers: Sequence[Paper]
) -> tuple[list[Student], list[str]]:
    """Return the students who need a paper beside `papers`, each once, and notices."""
    students, notices = each_once(students)
    enrolled = Enrolled(papers, students)
    matches = [enrolled.papers_of(student) for student in students]
    claims = Counter(paper.number for own in matches for paper in own)
    late: list[Student] = []
    matched: list[tuple[Student, Paper]] = []
    for student, own in zip(students, matches, strict=True):
        namesakes = [] if own else enrolled.namesakes_of(student)
        who = _who(student.id, student.name)
        if doubt := _doubt(student, own, namesakes, claims):
            notices.append(f"No paper was added for {who}: {doubt}.")
        elif own:
            matched.append((student, own[0]))
        else:
            late.append(student)
            if namesakes:
                notices.append(
                    f"{who} gets a paper, though {namesakes[0].student} has the same name. "
                    "If they are one person, hand out only one."
                )
    notices += _matched_notices(matched)
    notices += _lookalike_warnings(late, papers)
    notices += _twin_warnings(students, late)
    notices += _nameless_warnings(late)
    return late, notices


def each_once(students: Sequence[Student]) -> tuple[list[Student], list[str]]:
    """Drop each student who is listed again, by the same id or by a look-alike and the name."""
    once, notices = [], []
    seen: dict[str, list[Student]] = defaultdict(list)
    for student in students:
        alike = seen[loose(student.id)]
        repeats = (
            other
            for other in alike
            if other.id == student.id or is_one_name(other.name, student.name)
        )
        if first := next(repeats, None):
            notices.append(
                f"{_who(student.id, student.name)} is also listed as "
                f"{_who(first.id, first.name)}; one paper."
            )
        else:
            alike.append(student)
            once.append(student)
    return once, notices


class Enrolled:
    """The papers of an exam, to look up the students of a newer list in."""

    def __init__(self, papers: Sequence[Paper], students: Sequence[Student]) -> None:
        self._by_id = {paper.student: paper for paper in papers}
        # For each loose spelling, the papers that have it, each with its column.
        self._by_spelling: dict[str, list[tuple[str, Paper]]] = defaultdict(list)
        self._by_name: dict[Words, list[Paper]] = defaultdict(list)
        # A student whom the list has under their exact id is not any of its other rows.
        listed_ids = {student.id for student in students}
        for paper in papers:
            if paper.is_open or paper.student in listed_ids:
                continue
            for column, spelling in _spellings(paper.student, paper.identifiers):
                self._by_spelling[spelling].append((column, paper))
            for words in name_keys(paper.name):
                self._by_name[words].append(paper)
        # A value that several students have in one column, such as `n/a`, identifies nobody.
        self._shared = _repeated([p.identifiers for p in papers])
        self._shared |= _repeated([student.identifiers for student in students])

    def papers_of(self, student: Student) -> list[Paper]:
        """Return the papers that any of the student's ids could mean.

        The id itself is looked for in every column, and another identifier in its own column and
        among the ids, because two other columns may hold the same numbers for different people.
        """
        if exact := self._by_id.get(student.id):
            return [exact]
        found: dict[int, Paper] = {}
        for column, spelling in _spellings(student.id, student.identifiers):
            if (column, spelling) in self._shared:
                continue
            for own_column, paper in self._by_spelling.get(spelling, ()):
                is_comparable = column == own_column or _ID_COLUMN in (column, own_column)
                if is_comparable and (own_column, spelling) not in self._shared:
                    found[paper.number] = paper
        return list(found.values())

    def namesakes_of(self, student: Student) -> list[Paper]:
        """Return the papers of other students with this student's name."""
        keys = sorted(name_keys(student.name))
        found = {paper.number: paper for words in keys for paper in self._by_name.get(words, ())}
        return list(found.values())


@lru_cache(maxsize=64)
def _column_kind(header: str) -> str:
    """Return one name for all the headers of an email address, and one for those of a login."""
    for headers in (vocabulary.EMAILS, vocabulary.LOGINS):
        if vocabulary.is_among(header, headers):
            return headers[0]
    return header_key(header)


def _spellings(student_id: str, identifiers: dict[str, str]) -> Iterator[_Spelling]:
    yield _Spelling(_ID_COLUMN, loose(student_id))
    for header, text in identifiers.items():
        yield _Spelling(_column_kind(header), loose(text))


def _repeated(rows: Sequence[dict[str, str]]) -> set[_Spelling]:
    """Return the identifiers that several rows have in the same column."""
    counts = Counter(
        _Spelling(_column_kind(header), loose(text)) for row in rows for header, text in row.items()
    )
    return {spelling for spelling, count in counts.items() if count > 1}


def _doubt(student: Student, own: list[Paper], namesakes: list[Paper], claims: Counter[int]) -> str:
    """Say why it cannot be told whether the student has a paper, or return "" if it can.

    `own` has the papers that the student's ids could mean. `claims` counts, for the number of each
    paper, the students whose ids could mean it.
    """
    if not own:
        return _doubt_from_namesakes(student, namesakes)
    if len(own) > 1:
        others = listed([_who(paper.student, paper.name) for paper in own], "or", _MOST_NAMED)
        return f"this could be {others}. If it is someone else, add a roster that lists them all"
    [paper] = own
    if paper.is_open:
        return "a numbered or spare paper has that id. Give the student another"
    if not may_be_one_name(student.name, paper.name):
        if paper.student == student.id:
            return (
                f"the paper with that id is for {quote(paper.name)}. Anyone else needs another id"
            )
        return f"this could be {_who(paper.student, paper.name)}, who has one. {_IF_DIFFERENT}"
    if claims[paper.number] > 1:
        return f"this and another row could each be {paper.student}. Give that one its exact id"
    return ""


def _doubt_from_namesakes(student: Student, namesakes: list[Paper]) -> str:
    """A namesake may be the same person, if the two rosters identify people in different ways."""
    columns = {_column_kind(header) for header in student.identifiers}
    for paper in namesakes:
        their_columns = {_column_kind(header) for header in paper.identifiers}
        if columns and their_columns and columns.isdisjoint(their_columns):
            return (
                f"{paper.student} has that name and a paper, and the two rosters share no id "
                f"column to compare. {_IF_DIFFERENT}"
            )
    return ""


def _who(student_id: str, name: str) -> str:
    return f"{student_id} ({name})" if name else student_id


def _matched_notices(matched: Sequence[tuple[Student, Paper]]) -> Iterator[str]:
    """Say how many students already have a paper, and which were found under another id."""
    if matched:
        yield f"{len(matched):,} {ALREADY_HAD_ONE}"
    inexact = [f"{s.id} as {paper.student}" for s, paper in matched if s.id != paper.student]
    if inexact:
        yield f"Matched {listed(inexact, most=_MOST_NAMED)}. The exam keeps its own ids."


def _lookalike_warnings(late: Sequence[Student], papers: Sequence[Paper]) -> list[str]:
    """Warn of a new id that a spreadsheet could turn into another student's."""
    late_ids = [student.id for student in late]
    alike: dict[str, list[str]] = {loose(student_id): [] for student_id in late_ids}
    for student_id in [*(paper.student for paper in papers if not paper.is_open), *late_ids]:
        if (spelling := loose(student_id)) in alike:
            alike[spelling].append(student_id)
    return [
        f"{listed(ids, most=_MOST_NAMED)} each have a paper, but a spreadsheet can make their ids "
        "equal. Record the paper's code with their answers."
        for ids in alike.values()
        if len(ids) > 1
    ]


def _twin_warnings(students: Sequence[Student], late: Sequence[Student]) -> list[str]:
    """Warn of rows with different ids that agree in the name and in another identifier."""
    late_ids = {student.id for student in late}
    groups: dict[object, list[str]] = defaultdict(list)
    for student in students:
        for words in sorted(name_keys(student.name)):
            for header, text in student.identifiers.items():
                groups[words, header, loose(text)].append(student.id)
    twins = dict.fromkeys(tuple(ids) for ids in groups.values() if len(ids) > 1)
    return [
        f"{listed(ids, most=_MOST_NAMED)} each have a paper, but share a name and another id. "
        "If they are one person, hand out only one."
        for ids in twins
        if not late_ids.isdisjoint(ids)
    ]


def _nameless_warnings(late: Sequence[Student]) -> list[str]:
    nameless = [student.id for student in late if not student.name]
    if not nameless:
        return []
    return [
        f"There is no name on {counted(len(nameless), 'paper')}, only the id: "
        f"{listed(nameless, most=_MOST_NAMED)}. In a roster, call the column of names 'name'."
    ]
