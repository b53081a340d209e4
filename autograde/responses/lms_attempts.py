"""Turning attempts in a learning system into stored answers, each on the variant that was drawn."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from autograde.errors import quote
from autograde.exam.records import Paper, Response
from autograde.exam.store import Store
from autograde.exam.variant_codes import VARIANT_CODE, variant_code
from autograde.fields.answers import Unreadable
from autograde.fields.base import Field
from autograde.fields.typed_answers import read_answer
from autograde.question.model import Posed
from autograde.responses.student_matcher import Directory, Matcher
from autograde.tables.answer_rows import AnswerRow
from autograde.tables.quiz_reports import Attempt, Drawn

_PART = re.compile(r",\spart\s([\w-]+)")
_LETTER = re.compile(r"\(([A-H])\)")


class _Unplaced(Exception):
    """Why a response cannot be put on a variant."""


def find_code(text: str) -> tuple[str, str] | None:
    if not (found := VARIANT_CODE.search(text)):
        return None
    part = _PART.match(text, found.end())
    return found[0], part[1] if part else ""


def _telling_ids(attempts: Sequence[Attempt], directory: Directory) -> list[int]:
    """The id columns that the roster knows. A system's own numbers can match it by accident."""
    counts = []
    for column in range(len(attempts[0].ids)):
        ids = [attempt.ids[column] for attempt in attempts]
        kinds = directory.kinds_for(ids)
        found = (directory.lookalikes(typed, kinds) for typed in ids if typed)
        counts.append(sum(any(not paper.is_open for _, paper in pairs) for pairs in found))
    return [column for column, count in enumerate(counts) if 2 * count >= max(counts)]


class LmsAttempts:
    """The rows for one report: one for each paper that an attempt drew a question from."""

    def __init__(self, store: Store, directory: Directory, attempts: Sequence[Attempt]) -> None:
        self._store, self._directory, self._attempts = store, directory, attempts
        self._locate = lru_cache(maxsize=8192)(self._find)
        columns = _telling_ids(attempts, directory) if attempts else []
        self._rows = [
            AnswerRow(
                a.line, tuple(a.ids[n] for n in columns), "", a.submitted, {}, a.fault, a.name
            )
            for a in attempts
        ]
        self.matcher = Matcher(directory, self._rows, True)

    def responses(self, source: str) -> Iterator[Response]:
        most = max((len(attempt.drawn) for attempt in self._attempts), default=0)
        for attempt, row in zip(self._attempts, self._rows, strict=True):
            student, problem = self.matcher.student(row)
            blank = Response(
                source, row.line, student, None, row.submitted, {}, "", row.name, True, True
            )
            if problem:
                yield blank._replace(cells={d.code: d.text for d in attempt.drawn}, problem=problem)
                continue
            if len(attempt.drawn) < most:
                yield blank._replace(
                    problem=f"others drew {most} questions with a variant's code, and this attempt "
                    f"{len(attempt.drawn)}: if a question's text was edited, put its code back"
                )
            by_paper: dict[int, dict[str, str]] = {}
            for drawn in attempt.drawn:
                try:
                    paper, cells = self._read(drawn, attempt)
                except _Unplaced as cause:
                    yield blank._replace(cells={drawn.code: drawn.text}, problem=str(cause))
                    # The question counts as blank, so that no earlier attempt's answer stands in.
                    if found := self._locate(drawn.code):
                        columns = (f"{found[1].id}.{part}" for part in found[1].parts)
                        by_paper.setdefault(found[0].number, {}).update(dict.fromkeys(columns, ""))
                else:
                    by_paper.setdefault(paper, {}).update(cells)
            for paper, cells in by_paper.items():
                yield blank._replace(paper=paper, cells=cells)

    def _read(self, drawn: Drawn, attempt: Attempt) -> tuple[int, dict[str, str]]:
        if not (found := self._locate(drawn.code)):
            raise _Unplaced(f"the variant {drawn.code} is not from this exam: check the folder")
        paper, posed = found
        others = (self._locate(other.code) for other in attempt.drawn if other.code != drawn.code)
        if any(other and other[1].id == posed.id for other in others):
            raise _Unplaced(f"{posed.id} was drawn on several trees: use the system's own marks")
        if (cells := _cells(drawn, posed)) is None:
            raise _Unplaced(
                f"the response {quote(drawn.text)} does not fill the gaps of {posed.id} one for "
                "one: mend it in the file, with an empty place for each blank"
            )
        return paper.number, cells

    def _find(self, code: str) -> tuple[Paper, Posed] | None:
        found = VARIANT_CODE.fullmatch(code)
        assert found
        paper, position = self._directory.by_code.get(found[1]), int(found[2]) - 1
        questions = self._store.issued(paper.number) if paper else []
        if paper and 0 <= position < len(questions):
            is_ours = variant_code(paper.code, position, questions[position]) == code
            return (paper, questions[position]) if is_ours else None
        return None


def _aligned(pieces: list[str], posed: Posed) -> list[str] | None:
    """A text for every part, if there is only one way to put the pieces in gaps that they fit."""
    fields = [item.field for item in posed.items for _ in item.parts]

    def fits(text: str, field: Field) -> bool:
        pick = field.pick
        if pick and pick.options:
            return bool(_LETTER.search(text))
        if pick and pick.many and not re.search("[a-z]", text.lower()):
            return False
        return not isinstance(read_answer(text, field, posed.figure), Unreadable)

    def packed(texts: list[str], order: Iterable[int]) -> list[int]:
        """Each piece in the first gap that it fits after the one before."""
        places = iter(order)
        return [next((n for n in places if fits(text, fields[n])), -1) for text in texts]

    early = packed(pieces, range(len(fields)))
    if -1 in early or early != packed(pieces[::-1], reversed(range(len(fields))))[::-1]:
        return None
    return [pieces[early.index(n)] if n in early else "" for n in range(len(fields))]


def _cells(drawn: Drawn, posed: Posed) -> dict[str, str] | None:
    """The text for each column. Every label but a lettered option's is itself an answer."""
    parts = [drawn.part] if drawn.part else posed.parts
    pieces = drawn.pieces(drawn.text, len(parts)) if drawn.text else [""] * len(parts)
    if pieces is not None and len(pieces) < len(parts):
        pieces = _aligned(pieces, posed)
    if pieces is None or not set(parts) <= set(posed.parts):
        return None
    lettered = {item.name for item in posed.items if item.options}
    cells = {}
    for part, text in zip(parts, pieces, strict=True):
        if part in lettered and (letters := _LETTER.findall(text)):
            # Moodle may shuffle the boxes, so "None" can stand anywhere among the ticks.
            has_none = "None" in map(str.strip, re.split("[;,]", text))
            text = " ".join([*letters, "None"] if has_none else letters)
        cells[f"{posed.id}.{part}"] = text
    return cells
