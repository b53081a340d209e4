"""Answers as a page or a program sends them, and the checks on them that need no key."""

from collections.abc import Mapping
from zlib import crc32

import msgspec

from autograde.display.stored_sentences import without_spreadsheet_advice
from autograde.fields.answers import Unreadable
from autograde.fields.typed_answers import read_answer
from autograde.grading import day_numbers
from autograde.language import decimal_text, say
from autograde.online.refusals import InvalidAnswers
from autograde.question.model import Item, Posed

_LONGEST_COLUMN_QUOTED = 60
# JSON may spell one character as two escapes, and a form as four bytes of three signs each.
_MOST_BYTES_PER_CHARACTER = 12


class Answers(msgspec.Struct, forbid_unknown_fields=True):
    """Answers by column, with what is needed to order them among other saves.

    `page` names the open page that sent them, and `sequence` numbers that page's saves, so that
    one that was held up cannot undo a later one. `over` lists the texts that each answer may
    replace, so that it cannot undo another page's; a long one may go by its checksum. `ages` gives
    the seconds since each was entered, which no error in a device's clock affects.
    """

    answers: dict[str, str | int | float | None] = {}
    over: dict[str, list[str]] = {}
    page: str = ""
    sequence: int = 0
    ages: dict[str, float] = {}


def stands_for(entry: str, text: str) -> bool:
    """Whether an entry of `Answers.over` is this text, or its checksum."""
    return entry in (text, f"crc32:{crc32(text.encode()):08x}")


def longest_written(questions: list[Posed]) -> dict[str, int]:
    """Return the most characters that each written answer takes, by column."""
    items = _items_by_column(questions)
    return {
        column: item.field.longest_answer
        for column, item in items.items()
        if item.field.writing_lines
    }


def room_for_writing(questions: list[Posed]) -> int:
    """Return the bytes that a request may need for the written answers, if all are at the limit."""
    return sum(longest_written(questions).values()) * _MOST_BYTES_PER_CHARACTER


def _items_by_column(questions: list[Posed]) -> dict[str, Item]:
    return {
        f"{posed.id}.{part}": item for posed in questions for part, item in posed.item_of.items()
    }


def checked(answers: Mapping[str, object], questions: list[Posed]) -> dict[str, str]:
    """Return the answers as text. Raise `InvalidAnswers` if one is too long or is for no part."""
    items = _items_by_column(questions)
    cells = {column: _as_text(answer) for column, answer in answers.items()}
    for column, text in cells.items():
        if column not in items:
            quoted = repr(column[:_LONGEST_COLUMN_QUOTED])
            message = say("There is no part {column} here. Nothing was saved.", column=quoted)
            raise InvalidAnswers(message)
        longest = items[column].field.longest_answer
        if len(text) > longest:
            message = say(
                "{column} is over the limit of {most} characters.",
                column=column,
                most=decimal_text(longest),
            )
            raise InvalidAnswers(message)
    return cells


def _as_text(answer: object) -> str:
    """A form sends each line break as two characters."""
    return "" if answer is None else str(answer).replace("\r\n", "\n").strip()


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
                    # Translators: {cause} continues the sentence, as in "is not a number".
                    causes[column] = say("This {cause}.", cause=cause)
    return causes


def _cause(text: str, item: Item, posed: Posed) -> str:
    """Return why a text cannot be read, as the rest of a sentence, or nothing if it can."""
    answer = read_answer(text, item.field, posed.figure)
    if isinstance(answer, Unreadable):
        return without_spreadsheet_advice(answer.cause)
    if answer and not item.is_own and day_numbers.is_day_number(text, posed):
        return without_spreadsheet_advice(say(day_numbers.CAUSE))
    return ""
