"""Turning attempts in a learning system into stored answers, each on the variant that was drawn."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from autograde.errors import quote
from autograde.exam.records import Response
from autograde.exam.store import Store
from autograde.exam.variant_codes import VARIANT_CODE, variant_code
from autograde.fields.answers import Unreadable
from autograde.fields.base import Field
from autograde.fields.typed_answers import read_answer
from autograde.question.model import Posed
from autograde.responses.student_matcher import Directory, Matcher
from autograde.tables.answer_rows import AnswerRow
from autograde.tables.quiz_reports import Attempt, Drawn

# What an export writes after a variant's code, if it makes a question of each part.
_PART = re.compile(r",\spart\s(?P<name>[\w-]+)")
# The letter at the start of an option's label.
_LETTER = re.compile(r"\(([A-H])\)")


class _Unplaced(Exception):
    """Why a response cannot be put on a variant."""


class _Variant(NamedTuple):
    """A question, and the number of the paper that it is on."""

    paper: int
    posed: Posed


def find_code(text: str) -> tuple[str, str] | None:
    """Return the variant's code in a text, and the part that is named after it, if any."""
    code = VARIANT_CODE.search(text)
    if not code:
        return None
    part = _PART.match(text, code.end())
    return code.group(), part["name"] if part else ""


def _telling_id_columns(attempts: Sequence[Attempt], directory: Directory) -> list[int]:
    """Return the id columns that match the roster at least half as often as the best one does.

    A system's own numbers can match it now and then by accident.
    """
    matches = []
    for ids in zip(*(attempt.ids for attempt in attempts), strict=True):
        kinds = directory.kinds_for(ids)
        found = (directory.lookalikes(typed, kinds) for typed in ids if typed)
        matches.append(sum(any(not alike.paper.is_open for alike in alikes) for alikes in found))
    return [column for column, count in enumerate(matches) if 2 * count >= max(matches)]


def _identifying_row(attempt: Attempt, id_columns: list[int]) -> AnswerRow:
    """Return what a `Matcher` needs of an attempt: a row with no paper code and no answers."""
    return AnswerRow(
        line=attempt.line,
        ids=tuple(attempt.ids[column] for column in id_columns),
        paper="",
        submitted=attempt.submitted,
        cells={},
        fault=attempt.fault,
        name=attempt.name,
    )


class LmsAttempts:
    """Turns the attempts in one report into rows: one for each paper that an attempt drew from."""

    def __init__(self, store: Store, directory: Directory, attempts: Sequence[Attempt]) -> None:
        self._store, self._directory, self._attempts = store, directory, attempts
        self._variant = lru_cache(maxsize=8192)(self._find_variant)
        id_columns = _telling_id_columns(attempts, directory)
        self._rows = [_identifying_row(attempt, id_columns) for attempt in attempts]
        self.matcher = Matcher(directory, self._rows, shared=True)

    def responses(self, source: str) -> Iterator[Response]:
        """Yield the rows to store, with one more for each problem that needs a person."""
        most_drawn = max((len(attempt.drawn) for attempt in self._attempts), default=0)
        for attempt, row in zip(self._attempts, self._rows, strict=True):
            student, problem = self.matcher.student(row)
            blank = Response(
                source,
                row.line,
                student,
                paper=None,
                submitted=row.submitted,
                cells={},
                name=row.name,
                has_code=True,
                is_drawn=True,
            )
            if problem:
                cells = {drawn.code: drawn.text for drawn in attempt.drawn}
                yield blank._replace(cells=cells, problem=problem)
                continue
            if len(attempt.drawn) < most_drawn:
                yield blank._replace(
                    problem=f"others drew {most_drawn} questions with a variant's code, and this "
                    f"attempt {len(attempt.drawn)}: if a question's text was edited, put its code "
                    "back"
                )
            yield from self._answers(attempt, blank)

    def _answers(self, attempt: Attempt, blank: Response) -> Iterator[Response]:
        """Yield an attempt's answers, as copies of its `blank` row."""
        by_paper: dict[int, dict[str, str]] = {}
        for drawn in attempt.drawn:
            variant = self._variant(drawn.code)
            if variant is None:
                problem = f"the variant {drawn.code} is not from this exam: check the folder"
                yield blank._replace(cells={drawn.code: drawn.text}, problem=problem)
                continue
            posed = variant.posed
            try:
                self._check_drawn_once(posed.id, drawn, attempt)
                texts = _texts_by_part(drawn, posed)
            except _Unplaced as cause:
                yield blank._replace(cells={drawn.code: drawn.text}, problem=str(cause))
                # The question counts as blank, so that no earlier attempt's answer stands in.
                texts = dict.fromkeys(posed.parts, "")
            cells = by_paper.setdefault(variant.paper, {})
            cells.update({f"{posed.id}.{part}": text for part, text in texts.items()})
        for paper, cells in by_paper.items():
            yield blank._replace(paper=paper, cells=cells)

    def _check_drawn_once(self, question: str, drawn: Drawn, attempt: Attempt) -> None:
        others = (self._variant(other.code) for other in attempt.drawn if other.code != drawn.code)
        if any(other and other.posed.id == question for other in others):
            raise _Unplaced(f"{question} was drawn on several trees: use the system's own marks")

    def _find_variant(self, code: str) -> _Variant | None:
        """Return the variant that has this code, or None if it is from another exam."""
        found = VARIANT_CODE.fullmatch(code)
        assert found
        paper_code, question_number = found.group(1, 2)
        paper = self._directory.by_code.get(paper_code)
        if paper is None:
            return None
        questions, position = self._store.issued(paper.number), int(question_number) - 1
        if not 0 <= position < len(questions):
            return None
        posed = questions[position]
        is_ours = variant_code(paper.code, position, posed) == code
        return _Variant(paper.number, posed) if is_ours else None


def _texts_by_part(drawn: Drawn, posed: Posed) -> dict[str, str]:
    """Split a response into the answer to each part, or raise `_Unplaced`."""
    parts = [drawn.part] if drawn.part else posed.parts
    pieces = drawn.pieces(drawn.text, len(parts)) if drawn.text else ["" for _ in parts]
    if pieces is not None and len(pieces) < len(parts):
        pieces = _aligned(pieces, posed)
    if pieces is None or not set(parts) <= set(posed.parts):
        raise _Unplaced(
            f"the response {quote(drawn.text)} does not fill the gaps of {posed.id} one for "
            "one: mend it in the file, with an empty place for each blank"
        )
    # Every label but a lettered option's is itself an answer.
    lettered = {item.name for item in posed.items if item.options}
    return {
        part: _option_letters(text) if part in lettered else text
        for part, text in zip(parts, pieces, strict=True)
    }


def _option_letters(text: str) -> str:
    """Return the letters of the options whose labels are in a text, or else the text itself."""
    letters = _LETTER.findall(text)
    if not letters:
        return text
    # Moodle may shuffle the boxes, so "None" can stand anywhere among the ticks.
    if "None" in map(str.strip, re.split("[;,]", text)):
        letters.append("None")
    return " ".join(letters)


def _aligned(pieces: list[str], posed: Posed) -> list[str] | None:
    """Return a text for every part, from a response whose report left its blanks out.

    Return None unless there is just one way to put the pieces, in order, into gaps that they fit.
    That is so if packing them to the front and packing them to the back come to the same.
    """
    fields = [item.field for item in posed.items for _ in item.parts]

    def packed(texts: Iterable[str], gaps: Iterable[int]) -> dict[int, str] | None:
        """Put each text in the first gap that it fits after the one before."""
        filled, free = {}, iter(gaps)
        for text in texts:
            gap = next((gap for gap in free if _fits(text, fields[gap], posed)), None)
            if gap is None:
                return None
            filled[gap] = text
        return filled

    gaps = range(len(fields))
    to_the_front = packed(pieces, gaps)
    if to_the_front is None or to_the_front != packed(reversed(pieces), reversed(gaps)):
        return None
    return [to_the_front.get(gap, "") for gap in gaps]


def _fits(text: str, field: Field, posed: Posed) -> bool:
    """Whether a learning system could have given this text for a gap with this field."""
    pick = field.pick
    if pick and pick.options:
        return bool(_LETTER.search(text))
    # The label of a tick box always has a letter, although a student may type bare numbers.
    if pick and pick.many and not re.search("[a-z]", text.lower()):
        return False
    return not isinstance(read_answer(text, field, posed.figure), Unreadable)
