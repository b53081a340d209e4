"""Deciding whose answers a row holds, and to which paper. What is in doubt is not marked."""

import re
import unicodedata
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

from autograde.errors import quote
from autograde.exam.codes import is_well_formed, tidy_code
from autograde.exam.records import Paper, Response
from autograde.exam.student_ids import loose
from autograde.remedies import Message, Remedy
from autograde.tables.answer_rows import AnswerRow
from autograde.words import listed

# How a spreadsheet shows a long number, such as 1.23457E+10.
_ROUNDED = re.compile(
    r"(?P<first>\d)(?:[.,](?P<decimals>\d+))?e\+(?P<exponent>\d{1,2})", re.IGNORECASE
)
# The kind of identifier that is the student's id itself. The others are columns of the roster.
_OWN_ID = ""


class _InDoubt(Exception):
    """Why a row cannot be matched."""


class Lookalike(NamedTuple):
    """An identifier as the roster spells it, and the paper of the student who has it."""

    text: str
    paper: Paper


def name_words(name: str) -> tuple[str, ...]:
    """Return a name's words, sorted and in lower case, so that `Last, First` is `First Last`."""
    plain = unicodedata.normalize("NFKC", name).casefold()
    return tuple(sorted(re.findall(r"[^\s,.]+", plain)))


def _rounds_to(typed: str, student: str) -> bool:
    """Whether a spreadsheet could have shown the id `student` as `typed`, such as 1.23457E+10."""
    match = _ROUNDED.fullmatch(typed)
    if not (match and student.isascii() and student.isdigit()):
        return False
    decimals = match["decimals"] or ""
    last_digit_unit: int = 10 ** max(0, int(match["exponent"]) - len(decimals))
    shown = int(match["first"] + decimals) * last_digit_unit
    return 2 * abs(shown - int(student)) <= last_digit_unit


def _first_id(row: AnswerRow) -> str:
    """Return the text of the first id column that is filled in, or an empty text."""
    return next(filter(None, row.ids), "")


class Directory:
    """An exam's papers, by code and by every identifier that the roster gave."""

    def __init__(self, papers: Sequence[Paper]) -> None:
        self.by_code = {paper.code: paper for paper in papers}
        self.has_roster = any(not paper.is_open for paper in papers)
        self.by_name = {paper.name.casefold(): paper for paper in papers if paper.name}
        self._by_words = {name_words(paper.name): paper for paper in papers if paper.name}
        # For each kind of identifier, the students under each loose spelling.
        self._kinds: dict[str, dict[str, list[Lookalike]]] = {}
        for paper in papers:
            for kind, text in {_OWN_ID: paper.student, **paper.identifiers}.items():
                if kind == _OWN_ID or text != paper.student:
                    spellings = self._kinds.setdefault(kind, {})
                    spellings.setdefault(loose(text), []).append(Lookalike(text, paper))

    def named(self, name: str) -> Paper | None:
        """Return a paper with this name on it, in any order and with or without more initials."""
        words = name_words(name)
        in_full = tuple(word for word in words if len(word) > 1)
        return self._by_words.get(words) or self._by_words.get(in_full)

    def kinds_for(self, ids: Sequence[str]) -> list[str]:
        """Return the kinds of identifier, those that match more of `ids` first."""
        spellings = [loose(text) for text in ids]

        def match_count(kind: str) -> int:
            return sum(spelling in self._kinds[kind] for spelling in spellings)

        return sorted(self._kinds, key=match_count, reverse=True)

    def lookalikes(self, typed: str, kinds: Sequence[str]) -> list[Lookalike]:
        """Return the identifiers that `typed` may stand for, of the first kind that has any."""
        spelling = loose(typed)
        for kind in kinds:
            if spelling in self._kinds[kind]:
                return self._kinds[kind][spelling]
        return []


class Matcher:
    """Matches the rows of one file to students and papers.

    `shared` says that open papers are already known to be sat under ids other than their own.
    """

    def __init__(self, directory: Directory, rows: Sequence[AnswerRow], shared: bool) -> None:
        self._directory = directory
        id_columns = zip(*(row.ids for row in rows), strict=True)
        self._kinds_by_column = [directory.kinds_for(ids) for ids in id_columns]
        self._is_shared = shared or any(map(self._is_under_another_id, rows))
        self._rows_with_id = Counter(text for row in rows for text in set(row.ids))
        self._unnamed_rows_on = Counter(tidy_code(row.paper) for row in rows if not any(row.ids))
        self._names_by_ids: dict[tuple[str, ...], set[str]] = {}
        for row in rows:
            if row.name and any(row.ids):
                self._names_by_ids.setdefault(row.ids, set()).add(row.name.casefold())
        # The student whom each id that was not typed exactly has been taken for.
        self._inexact: dict[str, str] = {}

    def _is_under_another_id(self, row: AnswerRow) -> bool:
        """Whether a row gives an open paper's code, with an id that is not that paper's own."""
        paper = self._directory.by_code.get(tidy_code(row.paper))
        return paper is not None and paper.is_open and _first_id(row) not in ("", paper.student)

    def notices(self, name: str) -> list[str]:
        """Return a notice of the ids in the file `name` that were matched, but not exactly."""
        pairs = [f"{typed} as {student}" for typed, student in self._inexact.items()]
        return [f"{name}: matched {listed(pairs, most=5)}."] if pairs else []

    def response(self, row: AnswerRow, source: str) -> Response:
        """Return a row as it is stored: with its student and paper, or else with its problem."""
        typed = _first_id(row)
        try:
            if row.fault:
                raise _InDoubt(row.fault)
            student, paper = self._match(row, typed)
            self._check_name(row, student, paper)
        except _InDoubt as doubt:
            cells = {**row.cells, "paper": row.paper}
            # A problem is stored as plain text, in which `remedies.restored` finds the remedy.
            return Response(source, row.line, typed, None, row.submitted, cells, problem=str(doubt))
        return Response(
            source,
            row.line,
            student,
            paper.number,
            row.submitted,
            row.cells,
            name=row.name,
            has_code=bool(row.paper),
        )

    def marks_response(self, row: AnswerRow, source: str, guests: Container[str]) -> Response:
        """Return a row of marks as `response` would, but with just its own cells.

        It needs no paper code for one of the `guests`, whose answers on an open paper are stored.
        """
        typed = _first_id(row)
        if typed in guests and not (row.fault or row.paper):
            return Response(source, row.line, typed, None, None, row.cells)
        return self.response(row, source)._replace(cells=row.cells)

    def student(self, row: AnswerRow) -> tuple[str, str]:
        """Return the student of a row that has no paper code, and an empty text.

        If the student is in doubt, return the id as it was typed, and the problem.
        """
        typed = _first_id(row)
        try:
            if row.fault or not typed:
                raise _InDoubt(row.fault or "the row names no student: fill in the id")
            if owner := self._owner(row, None, enrolled_only=True):
                self._check_name(row, owner.student, owner)
                return owner.student, ""
            if self._directory.has_roster:
                raise _InDoubt(
                    f"{quote(typed)} is not among the roster's ids: put the student's id in the "
                    "row, or add the student; then grade this file again"
                )
        except _InDoubt as doubt:
            return typed, str(doubt)
        return typed, ""

    def _check_name(self, row: AnswerRow, student: str, paper: Paper) -> None:
        """Raise `_InDoubt` if the row's name shows its id to be wrong. A name never identifies."""
        if paper.is_open and len(self._names_by_ids.get(row.ids, ())) > 1:
            raise _InDoubt(f"rows with different names have the id {student}: give each their own")
        other = self._directory.named(row.name)
        # A spare paper's own number stands for nobody, but any other id on it may be a guest's.
        is_guest = paper.is_open and student != paper.student
        if other and not is_guest and name_words(other.name) != name_words(paper.name):
            raise _InDoubt(
                f"the row is for {student} but has the name of {other.student}: correct one"
            )

    def _match(self, row: AnswerRow, typed: str) -> tuple[str, Paper]:
        """Return a row's student and paper, or raise `_InDoubt`."""
        paper = self._paper(row.paper) if row.paper else None
        if not typed:
            if paper is None:
                raise _InDoubt("the row names no student and no paper: fill in one")
            if paper.is_open and self._unnamed_rows_on[paper.code] > 1:
                raise _InDoubt("several rows give this paper and no student: add their ids")
            return paper.student, paper
        owner = self._owner(row, paper, enrolled_only=paper is not None and paper.is_open)
        if owner is None and _ROUNDED.fullmatch(typed):
            owner = self._owner_of_rounded(typed, paper)
        if paper is None or not paper.is_open:
            own_paper = self._check_own_paper(typed, owner, paper)
            return own_paper.student, own_paper
        if owner:
            return owner.student, paper
        is_papers_number = typed in (paper.student, f"{paper.student}.0")
        return paper.student if is_papers_number else typed, paper

    def _owner_of_rounded(self, typed: str, paper: Paper | None) -> Paper:
        """Return the row's paper, if the id that a spreadsheet has rounded could be its own."""
        if not (paper and _rounds_to(typed, paper.student)):
            raise _InDoubt(
                f"a spreadsheet has rounded the id to {typed}: format the column as text "
                "and type it again"
            )
        self._inexact[typed] = paper.student
        return paper

    def _check_own_paper(self, typed: str, owner: Paper | None, paper: Paper | None) -> Paper:
        """Return the paper that the id points to, unless it or the code leaves a doubt."""
        if owner is None:
            whose = f", and paper {paper.code} is {paper.student}'s" if paper else ""
            raise _InDoubt(
                f"{quote(typed)} is not on the roster{whose}: correct the id, add the student, "
                "or give the code of the spare or numbered paper that they sat; then grade this "
                "file again"
            )
        if paper and paper is not owner:
            raise _InDoubt(
                f"the student and the paper disagree: {owner.student} was given {owner.code}, and "
                f"{paper.code} is {paper.student}'s. Check the sheet and correct one"
            )
        if paper is None and owner.is_open and self._is_shared:
            raise _InDoubt("students share the papers of this exam: give this row's paper code")
        return owner

    def _paper(self, text: str) -> Paper:
        code = tidy_code(text)
        if paper := self._directory.by_code.get(code):
            return paper
        cause = "belongs to another exam" if is_well_formed(code) else "is mistyped"
        raise _InDoubt(f"the paper code {quote(text)} {cause}: check it against the sheet")

    def _owner(self, row: AnswerRow, paper: Paper | None, *, enrolled_only: bool) -> Paper | None:
        """Return the paper issued to the one student whom the row's id columns point to."""
        owners: dict[str, Paper] = {}
        for typed, kinds in zip(row.ids, self._kinds_by_column, strict=True):
            found = self._directory.lookalikes(typed, kinds) if typed else []
            if enrolled_only:
                found = [alike for alike in found if not alike.paper.is_open]
            if found:
                owner = self._choose(typed, found, paper)
                owners[owner.student] = owner
        if len(owners) > 1:
            raise _InDoubt(
                Message(
                    f"the row's id columns point to different students, {listed(list(owners))}: "
                    "correct one, or choose the column with ",
                    Remedy.ID_COLUMN,
                )
            )
        return next(iter(owners.values()), None)

    def _choose(self, typed: str, found: list[Lookalike], paper: Paper | None) -> Paper:
        """Choose among the students whom an id may stand for: by its spelling, then by the code."""
        exact = [alike.paper for alike in found if alike.text == typed]
        # 00123 and 123 become one in a spreadsheet, and then only the paper tells them apart.
        has_lost_twin = any(alike.text not in self._rows_with_id for alike in found)
        if has_lost_twin and self._rows_with_id[typed] > 1 and paper is None:
            exact = []
        by_code = [alike.paper for alike in found if alike.paper is paper]
        matches = exact or by_code or [alike.paper for alike in found]
        if len(matches) > 1:
            raise _InDoubt(
                f"{quote(typed)} could be {listed([own.student for own in matches], 'or')}: "
                "type the id in full, in a text column, or give the paper code"
            )
        [owner] = matches
        if not exact:
            self._inexact[typed] = owner.student
        return owner


def open_paper_notices(
    rows: Mapping[str, Sequence[Response]], papers: Sequence[Paper]
) -> list[str]:
    """Return notices of likely slips in the ids on open papers, which no roster has checked."""
    spellings: dict[str, list[str]] = {}
    sitters: dict[int, list[str]] = {}
    for student, responses in rows.items():
        last = responses[-1]
        if last.paper and not last.is_drawn and papers[last.paper - 1].is_open:
            sitters.setdefault(last.paper, []).append(student)
            spellings.setdefault(loose(student), []).append(student)
    notices = [
        f"{listed(ids)} count as different students. If they are one, type the id alike."
        for ids in spellings.values()
        if len(ids) > 1
    ]
    has_roster = not papers[0].is_open
    if not has_roster:
        return notices
    issued = {paper.student for paper in papers}
    for number, students in sitters.items():
        spare = papers[number - 1].student
        if len(students) > 1:
            notices.append(f"{listed(students, most=5)} are all marked on the one paper {spare}.")
        if strangers := [student for student in students if student not in issued]:
            notices.append(
                f"Marked on {spare}, but not on the roster: {listed(strangers, most=5)}."
            )
    return notices
