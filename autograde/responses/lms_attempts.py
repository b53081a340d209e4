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
from autograde.fields.typed_answers import read_answer
from autograde.language import speaking
from autograde.question.model import Item, Posed
from autograde.responses.lms_labels import answer_in, could_be_options
from autograde.responses.lms_layout import box_number, boxed_items, is_native, main_items
from autograde.responses.student_matcher import Directory, Matcher
from autograde.tables.answer_rows import AnswerRow
from autograde.tables.quiz_reports import Attempt, Drawn

# What follows a variant's code, if the question is for one part or is an answer box.
_AFTER_THE_CODE = re.compile(r"(?:,\spart\s|/)(?P<part>[\w-]+)|(?P<box>\+[1-9]\d{0,2})")


class _Unplaced(Exception):
    """Why a response cannot be put on a variant."""


class _Variant(NamedTuple):
    """A question, and the number of the paper that it is on."""

    paper: int
    posed: Posed


def find_code(text: str) -> tuple[str, str] | None:
    """Return the variant's code in a text, and the part or box that is named after it, if any."""
    code = VARIANT_CODE.search(text)
    if not code:
        return None
    after = _AFTER_THE_CODE.match(text, code.end())
    return code.group(), after["part"] or after["box"] if after else ""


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
            with speaking(self._store.exam.language):
                answers = list(self._answers(attempt, blank))
            yield from answers

    def _answers(self, attempt: Attempt, blank: Response) -> Iterator[Response]:
        """Yield an attempt's answers, as copies of its `blank` row."""
        by_paper: dict[int, dict[str, str]] = {}
        # Boxes come last, so that their answers are kept even if the rest cannot be placed.
        for drawn in sorted(attempt.drawn, key=lambda drawn: bool(box_number(drawn.part))):
            variant = self._variant(drawn.code)
            if variant is None:
                problem = f"the variant {drawn.code} is not from this exam: check the folder"
                yield blank._replace(cells={drawn.code: drawn.text}, problem=problem)
                continue
            try:
                variant = self._answered(variant, drawn, attempt)
                texts = _texts_by_part(drawn, variant.posed)
            except _Unplaced as cause:
                yield blank._replace(cells={drawn.code: drawn.text}, problem=str(cause))
                if box_number(drawn.part):
                    continue
                # What it asks counts as blank, so that no earlier attempt's answer stands in.
                parts = variant.posed.parts
                texts = dict.fromkeys([drawn.part] if drawn.part in parts else parts, "")
            cells = by_paper.setdefault(variant.paper, {})
            cells.update({f"{variant.posed.id}.{part}": text for part, text in texts.items()})
        for paper, cells in by_paper.items():
            yield blank._replace(paper=paper, cells=cells)

    def _answered(self, named: _Variant, drawn: Drawn, attempt: Attempt) -> _Variant:
        """Return the variant that a response is to, given the one whose code its question shows.

        They differ for an answer box, which serves whichever variant the student drew.
        """
        question = named.posed.id
        codes = {other.code for other in attempt.drawn if not box_number(other.part)}
        drawn_variants = [v for v in map(self._variant, codes) if v and v.posed.id == question]
        if len(drawn_variants) > 1:
            several = "on several trees" if named.posed.figure else "in several variants"
            raise _Unplaced(f"{question} was drawn {several}: use the system's own marks")
        if not drawn_variants:
            raise _Unplaced(
                f"this answers a written part of {question}, but the attempt does not show which "
                f"variant of {question} was drawn: use the system's own marks"
            )
        return drawn_variants[0]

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
    parts, item_of = _parts_asked(drawn, posed), posed.item_of
    pieces: list[str] | None
    if not drawn.text:
        pieces = ["" for _ in parts]
    elif drawn.part or is_native(posed):
        pieces = [drawn.text]
    else:
        pieces = drawn.pieces(drawn.text, len(parts))
    if pieces is not None and len(pieces) < len(parts):
        pieces = _aligned(pieces, [item_of[part] for part in parts], posed)
    if pieces is None or not set(parts) <= set(item_of):
        raise _Unplaced(
            f"the response {quote(drawn.text)} does not fill the gaps of {posed.id} one for "
            "one: mend it in the file, with an empty place for each blank"
        )
    texts = {}
    for part, piece in zip(parts, pieces, strict=True):
        text = answer_in(piece, item_of[part], posed.figure)
        if text is None:
            raise _Unplaced(
                f"the response {quote(piece)} does not show which options of {posed.id} were "
                "ticked: mend it in the file, with just their letters, such as A C"
            )
        texts[part] = text
    return texts


def _parts_asked(drawn: Drawn, posed: Posed) -> list[str]:
    """Return the parts of a variant that one question in a learning system asks for."""
    if number := box_number(drawn.part):
        boxed = boxed_items(posed)
        if number <= len(boxed):
            return [boxed[number - 1].name]
        raise _Unplaced(
            f"this answers a written part, but the variant of {posed.id} that was drawn has no "
            "such part: use the system's own marks"
        )
    if drawn.part:
        return [drawn.part]
    return [part for item in main_items(posed) for part in item.parts]


def _aligned(pieces: list[str], items: list[Item], posed: Posed) -> list[str] | None:
    """Return a text for every part, from a response whose report left its blanks out.

    `items` has the item of each gap. Return None unless there is just one way to put the pieces,
    in order, into gaps that they fit. That is so if packing them to the front and packing them to
    the back come to the same.
    """

    def packed(texts: Iterable[str], gaps: Iterable[int]) -> dict[int, str] | None:
        """Put each text in the first gap that it fits after the one before."""
        filled, free = {}, iter(gaps)
        for text in texts:
            gap = next((gap for gap in free if _fits(text, items[gap], posed)), None)
            if gap is None:
                return None
            filled[gap] = text
        return filled

    gaps = range(len(items))
    to_the_front = packed(pieces, gaps)
    if to_the_front is None or to_the_front != packed(reversed(pieces), reversed(gaps)):
        return None
    return [to_the_front.get(gap, "") for gap in gaps]


def _fits(text: str, item: Item, posed: Posed) -> bool:
    """Whether a learning system could have given this text for a gap of this item."""
    if item.options:
        return could_be_options(text, item)
    answer = answer_in(text, item, posed.figure) or text
    if item.field.is_true_or_false:
        return answer in ("true", "false")
    # The label of a tick box always has a letter, although a student may type bare numbers.
    if item.picks_many and not re.search("[a-z]", answer.lower()):
        return False
    return not isinstance(read_answer(answer, item.field, posed.figure), Unreadable)
