"""Answers as a page or a program sends them, and the checks on them that need no key."""

from collections.abc import Mapping

import msgspec

from autograde.fields.answers import Unreadable
from autograde.fields.typed_answers import read_answer
from autograde.grading import day_numbers
from autograde.online.refusals import InvalidAnswers
from autograde.parsing.typed_text import MAX_ANSWER_LENGTH
from autograde.question.model import Item, Posed

_LONGEST_COLUMN_QUOTED = 60


class Answers(msgspec.Struct, forbid_unknown_fields=True):
    """Answers by column, with what is needed to order them among other saves.

    `page` names the open page that sent them, and `sequence` numbers that page's saves, so that
    one that was held up cannot undo a later one. `over` lists the texts that each answer may
    replace, so that it cannot undo another page's. `ages` gives the seconds since each was
    entered, which no error in a device's clock affects.
    """

    answers: dict[str, str | int | float | None] = {}
    over: dict[str, list[str]] = {}
    page: str = ""
    sequence: int = 0
    ages: dict[str, float] = {}


def checked(answers: Mapping[str, object], questions: list[Posed]) -> dict[str, str]:
    """Return the answers as text. Raise `InvalidAnswers` if one is too long or is for no part."""
    columns = {f"{posed.id}.{part}" for posed in questions for part in posed.parts}
    cells = {column: "" if text is None else str(text).strip() for column, text in answers.items()}
    for column, text in cells.items():
        if column not in columns:
            quoted = repr(column[:_LONGEST_COLUMN_QUOTED])
            raise InvalidAnswers(f"There is no part {quoted} here. Nothing was saved.")
        if len(text) > MAX_ANSWER_LENGTH:
            raise InvalidAnswers(f"{column} is over the limit of {MAX_ANSWER_LENGTH:,} characters.")
    return cells


def unreadable(cells: dict[str, str], questions: list[Posed]) -> dict[str, str]:
    """Return, by column, why each answer that cannot be read cannot.

    It is given no key, so it can give no hint.
    """
    causes = {}
    for posed in questions:
        for item in posed.items:
            for part in item.parts:
                column = f"{posed.id}.{part}"
                if (text := cells.get(column)) and (cause := _cause(text, item, posed)):
                    causes[column] = f"This {cause}."
    return causes


def _cause(text: str, item: Item, posed: Posed) -> str:
    """Return why a text cannot be read, as the rest of a sentence, or nothing if it can."""
    answer = read_answer(text, item.field, posed.figure)
    if isinstance(answer, Unreadable):
        return answer.cause
    if answer and day_numbers.is_day_number(text, posed):
        return day_numbers.CAUSE
    return ""
