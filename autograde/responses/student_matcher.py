"""Deciding whose answers a row holds, and to which paper. What is in doubt is not marked."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence

from autograde.errors import quote
from autograde.exam.codes import is_well_formed, tidy_code
from autograde.exam.records import Paper, Response
from autograde.remedies import Message, Remedy
from autograde.tables.answer_rows import AnswerRow
from autograde.words import listed

_ROUNDED = re.compile(r"(\d)(?:[.,](\d+))?e\+(\d{1,2})", re.IGNORECASE)


class _InDoubt(Exception):
    pass


def loose(text: str) -> str:
    """An id without what spreadsheets change: case, leading zeros, grouping and a final `.0`."""
    text = unicodedata.normalize("NFKC", text).casefold()
    if re.fullmatch(r"\d{1,3}([,.' ])\d{3}(\1\d{3})*([.,]00?)?|\d+[.,]00?", text):
        text = re.sub(r"[.,]00?$|[,.' ]", "", text)
    return (text.lstrip("0") or "0") if text.isdigit() else text


def name_words(name: str) -> tuple[str, ...]:
    """A name's words in any case and order, so that `Last, First` is `First Last`."""
    plain = unicodedata.normalize("NFKC", name).casefold()
    return tuple(sorted(re.findall(r"[^\s,.]+", plain)))


def _rounds_to(typed: str, student: str) -> bool:
    """Whether a spreadsheet could have shown the id `student` as `typed`, such as 1.23457E+10."""
    match = _ROUNDED.fullmatch(typed)
    if not (match and student.isascii() and student.isdigit()):
        return False
    decimals = match[2] or ""
    unit: int = 10 ** max(0, int(match[3]) - len(decimals))
    return 2 * abs(int(match[1] + decimals) * unit - int(student)) <= unit


class Directory:
    """An exam's papers, by code and by every identifier that the roster gave."""

    def __init__(self, papers: Sequence[Paper]) -> None:
        self.by_code = {paper.code: paper for paper in papers}
        self.has_roster = any(not paper.is_open for paper in papers)
        self.by_name = {paper.name.casefold(): paper for paper in papers if paper.name}
        self._by_words = {name_words(paper.name): paper for paper in papers if paper.name}
        # For each kind of identifier, the papers under each loose spelling. "" is the id itself.
        self._kinds: dict[str, dict[str, list[tuple[str, Paper]]]] = {}
        for paper in papers:
            for kind, text in {"": paper.student, **paper.identifiers}.items():
                if text != paper.student or not kind:
                    spellings = self._kinds.setdefault(kind, {})
                    spellings.setdefault(loose(text), []).append((text, paper))

    def named(self, name: str) -> Paper | None:
        """A paper with this name on it, in any order and with or without further initials."""
        words = name_words(name)
        in_full = tuple(word for word in words if len(word) > 1)
        return self._by_words.get(words) or self._by_words.get(in_full)

    def kinds_for(self, ids: Sequence[str]) -> list[str]:
        """The kinds of identifier, those that match more of `ids` first."""
        spellings = [loose(text) for text in ids]
        return sorted(self._kinds, key=lambda k: -sum(s in self._kinds[k] for s in spellings))

    def lookalikes(self, typed: str, kinds: Sequence[str]) -> list[tuple[str, Paper]]:
        spelling = loose(typed)
        return next((self._kinds[k][spelling] for k in kinds if spelling in self._kinds[k]), [])


class Matcher:
    """Matches the rows of one file. `notices` gathers the ids that were not typed exactly."""

    def __init__(self, directory: Directory, rows: Sequence[AnswerRow], shared: bool) -> None:
        """`shared` says that open papers are already known to be sat under other ids."""
        self._directory = directory
        columns = range(len(rows[0].ids)) if rows else ()
        self._kinds = [directory.kinds_for([row.ids[n] for row in rows]) for n in columns]
        self._typed = Counter(text for row in rows for text in set(row.ids))
        self._is_shared = shared or any(
            (paper := directory.by_code.get(tidy_code(row.paper)))
            and paper.is_open
            and next(filter(None, row.ids), paper.student) != paper.student
            for row in rows
        )
        self._inexact: dict[str, str] = {}
        self._unnamed = Counter(tidy_code(row.paper) for row in rows if not any(row.ids))
        self._names: dict[tuple[str, ...], set[str]] = {}
        for row in rows:
            if row.name and any(row.ids):
                self._names.setdefault(row.ids, set()).add(row.name.casefold())

    def notices(self, name: str) -> list[str]:
        pairs = [f"{typed} as {student}" for typed, student in self._inexact.items()]
        return [f"{name}: matched {listed(pairs, most=5)}."] if pairs else []

    def response(self, row: AnswerRow, source: str) -> Response:
        typed = next(filter(None, row.ids), "")
        try:
            if row.fault:
                raise _InDoubt(row.fault)
            student, paper = self._match(row, typed)
            self._check_name(row, student, paper)
        except _InDoubt as doubt:
            cells = {**row.cells, "paper": row.paper}
            return Response(source, row.line, typed, None, row.submitted, cells, str(doubt))
        return Response(
            source,
            row.line,
            student,
            paper.number,
            row.submitted,
            row.cells,
            "",
            row.name,
            bool(row.paper),
        )

    def student(self, row: AnswerRow) -> tuple[str, str]:
        """Whose row this is, whichever papers it drew from; or the id as typed, and the doubt."""
        typed = next(filter(None, row.ids), "")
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
        """A name never identifies a student, but it can show that the id is wrong."""
        if paper.is_open and len(self._names.get(row.ids, ())) > 1:
            raise _InDoubt(f"rows with different names have the id {student}: give each their own")
        other = self._directory.named(row.name)
        # A spare paper's own number stands for nobody, but any other id on it may be a guest's.
        is_guest = paper.is_open and student != paper.student
        if other and not is_guest and name_words(other.name) != name_words(paper.name):
            raise _InDoubt(
                f"the row is for {student} but has the name of {other.student}: correct one"
            )

    def _match(self, row: AnswerRow, typed: str) -> tuple[str, Paper]:
        paper = self._paper(row.paper) if row.paper else None
        if not typed:
            if paper is None:
                raise _InDoubt("the row names no student and no paper: fill in one")
            if paper.is_open and self._unnamed[paper.code] > 1:
                raise _InDoubt("several rows give this paper and no student: add their ids")
            return paper.student, paper
        is_open = paper is not None and paper.is_open
        owner = self._owner(row, paper, enrolled_only=is_open)
        if owner is None and _ROUNDED.fullmatch(typed):
            if not (paper and _rounds_to(typed, paper.student)):
                raise _InDoubt(
                    f"a spreadsheet has rounded the id to {typed}: format the column as text "
                    "and type it again"
                )
            self._inexact[typed], owner = paper.student, paper
        if paper and is_open:
            is_own = typed in (paper.student, f"{paper.student}.0")
            return (owner.student if owner else paper.student if is_own else typed), paper
        if owner is None:
            has = f", and paper {paper.code} is {paper.student}'s" if paper else ""
            raise _InDoubt(
                f"{quote(typed)} is not on the roster{has}: correct the id, add the student, or "
                "give the code of the spare or numbered paper that they sat; then grade this "
                "file again"
            )
        if paper and paper is not owner:
            raise _InDoubt(
                f"the student and the paper disagree: {owner.student} was given {owner.code}, and "
                f"{paper.code} is {paper.student}'s. Check the sheet and correct one"
            )
        if paper is None and owner.is_open and self._is_shared:
            raise _InDoubt("students share the papers of this exam: give this row's paper code")
        return owner.student, owner

    def _paper(self, text: str) -> Paper:
        code = tidy_code(text)
        if paper := self._directory.by_code.get(code):
            return paper
        cause = "belongs to another exam" if is_well_formed(code) else "is mistyped"
        raise _InDoubt(f"the paper code {quote(text)} {cause}: check it against the sheet")

    def _owner(self, row: AnswerRow, paper: Paper | None, *, enrolled_only: bool) -> Paper | None:
        """The one student that the row's id columns point to."""
        owners: dict[str, Paper] = {}
        for typed, kinds in zip(row.ids, self._kinds, strict=True):
            found = self._directory.lookalikes(typed, kinds) if typed else []
            found = [(text, own) for text, own in found if not (enrolled_only and own.is_open)]
            exact = [own for text, own in found if text == typed]
            # 00123 and 123 become one in a spreadsheet, and then only the paper tells them apart.
            lost_twin = any(text not in self._typed for text, _ in found)
            if exact and lost_twin and self._typed[typed] > 1 and paper is None:
                exact = []
            matches = exact or [own for _, own in found if own is paper] or [o for _, o in found]
            if len(matches) > 1:
                raise _InDoubt(
                    f"{quote(typed)} could be {listed([own.student for own in matches], 'or')}: "
                    "type the id in full, in a text column, or give the paper code"
                )
            if matches:
                owners[matches[0].student] = matches[0]
                if not exact:
                    self._inexact[typed] = matches[0].student
        if len(owners) > 1:
            raise _InDoubt(
                Message(
                    f"the row's id columns point to different students, {listed(list(owners))}: "
                    f"correct one, or choose the column with ",
                    Remedy.ID_COLUMN,
                )
            )
        return next(iter(owners.values()), None)


def open_paper_notices(
    rows: Mapping[str, Sequence[Response]], papers: Sequence[Paper]
) -> list[str]:
    """Ids on spare and numbered papers have no roster to check them, so these point to slips."""
    own = {paper.student for paper in papers}
    has_roster = not papers[0].is_open
    spellings: dict[str, list[str]] = {}
    sitters: dict[int, list[str]] = {}
    for student, responses in rows.items():
        number = None if responses[-1].is_drawn else responses[-1].paper
        if number and papers[number - 1].is_open:
            sitters.setdefault(number, []).append(student)
            spellings.setdefault(loose(student), []).append(student)
    notices = [
        f"{listed(ids)} count as different students. If they are one, type the id alike."
        for ids in spellings.values()
        if len(ids) > 1
    ]
    for number, students in sitters.items() if has_roster else ():
        spare = papers[number - 1].student
        if len(students) > 1:
            notices.append(f"{listed(students, most=5)} are all marked on the one paper {spare}.")
        if strangers := [student for student in students if student not in own]:
            notices.append(
                f"Marked on {spare}, but not on the roster: {listed(strangers, most=5)}."
            )
    return notices
