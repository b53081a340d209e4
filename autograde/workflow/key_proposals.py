"""Checking a correction that accepts another answer, or reverses a statement's key.

Options and statements are drawn and shuffled for each paper, so across a class they go by their
text, and never by their letter or their place.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from autograde.errors import ExamError, nearest, quote
from autograde.exam import records
from autograde.exam.store import Store
from autograde.fields.answers import Unreadable
from autograde.fields.typed_answers import read_answer
from autograde.grading.corrected_keys import parts_named
from autograde.grading.marker import Marker
from autograde.kinds import all_habits
from autograde.language import speaking
from autograde.markup.plain import to_plain
from autograde.question.model import Key, Posed
from autograde.remedies import Message, Remedy
from autograde.responses.counted_answers import question_of
from autograde.words import listed
from autograde.workflow.correction_proposals import (
    Proposal,
    correctable,
    known_name,
    known_student,
    question_ids,
)

_LONGEST_QUOTED = 80


class _Variant(NamedTuple):
    """A question on one paper, with its key."""

    posed: Posed
    key: Key

    @property
    def substance(self) -> tuple[object, ...]:
        """What makes it the same question as another, however a release words it."""
        posed = self.posed
        items = [(item.field, item.parts, item.is_own and item.label) for item in posed.items]
        return posed.figure or posed.texts, items, self.key.accepted


def propose_accepted_mistake(
    store: Store, marker: Marker, column: str, mistake: str, student: str | None
) -> Proposal:
    """Propose to accept what a mistake gives on each tree, or on one student's."""
    column = known_name(column, correctable(store))
    paper = _paper_answered(marker, student, column)
    mistake = known_name(mistake, list(all_habits()))
    return Proposal(records.Accept(column, mistake=mistake, paper=paper))


def propose_accepted_answer(
    store: Store,
    marker: Marker,
    column: str,
    answer: str,
    student: str | None,
    *,
    everyone: bool,
    member: str = "",
) -> Proposal:
    """Propose to accept an answer on every paper, or on one student's.

    The answer may be the text of an option or a statement, which then counts whichever way it was
    answered. Any other seldom suits different variants, so that is refused without `everyone`.
    """
    column = known_name(column, [*store.columns(), *question_ids(store)])
    paper = _paper_answered(marker, student, column)
    variants = _variants(store, marker, question_of(column), paper, member)
    if found := _statement_meant(answer, variants):
        text, member = found
        change = records.Accept(question_of(column), paper=paper, statement=text, member=member)
        return Proposal(change, ["both true and false now count as right for that statement."])
    if column == question_of(column):
        column = _only_column(column, answer, variants)
    variants = [variant for variant in variants if parts_named(column, variant.posed)]
    if not variants:
        raise ExamError(f"that student's tree has no part {column}.")
    if paper is None and (found := _option_meant(answer, column, variants)):
        text, member = found
        return Proposal(records.Accept(column, option=text, member=member))
    _refuse_unless_alike(column, answer, variants, everyone=everyone)
    with speaking(store.exam.language):
        spelling = _spelling(answer, column, variants[0].posed)
    member = variants[0].posed.member if paper is None else ""
    return Proposal(records.Accept(column, spelling, paper=paper, member=member))


def propose_flip(store: Store, marker: Marker, question: str, text: str, member: str) -> Proposal:
    """Propose to reverse the key of the statement with this text, on every paper that has it."""
    question = question_of(known_name(question, [*question_ids(store), *store.columns()]))
    variants = _variants(store, marker, question, None, member)
    if not (found := _statement_meant(text, variants)):
        raise ExamError(_no_such_text(text, f"statement of {question}", _statements(variants)))
    text, member = found
    answer = next(
        "false" if key.accepted[item.name][0] == "true" else "true"
        for posed, key in variants
        for item in posed.items
        if (item.label, posed.member) == (text, member)
    )
    return Proposal(records.Flip(question, text, answer, member))


def _paper_answered(marker: Marker, student: str | None, column: str) -> int | None:
    """Return the paper on which a student answered the column's question, if one is named."""
    if student is None:
        return None
    return marker.script(known_student(student, marker)).paper_of(question_of(column))


def _variants(
    store: Store, marker: Marker, question: str, paper: int | None, member: str
) -> list[_Variant]:
    """Return a question on one paper or on all, or only where it is one `member` of a pool."""
    position = marker.written.position(question)
    papers = [paper] if paper else range(1, len(marker.papers) + 1)
    variants = [_Variant(*store.key_at(number, position)) for number in papers]
    if not member:
        return variants
    members = _members(variants)
    if members == [""]:
        raise ExamError(f"{question} is not a pool, so it has no member {quote(member)}.")
    member = known_name(member, members)
    return [variant for variant in variants if variant.posed.member == member]


def _members(variants: Iterable[_Variant]) -> list[str]:
    return sorted({variant.posed.member for variant in variants})


def _statements(variants: Iterable[_Variant]) -> dict[tuple[str, str], str]:
    """Return each statement as it reads, by its stored text and its member of a pool."""
    return {
        (item.label, posed.member): item.wording
        for posed, _ in variants
        for item in posed.items
        if item.field.is_true_or_false
    }


def _options(column: str, variants: Iterable[_Variant]) -> dict[tuple[str, str], str]:
    """Return each of the instructor's own options in a column, as `_statements` does."""
    _, _, part = column.partition(".")
    options: dict[tuple[str, str], str] = {}
    for posed, _ in variants:
        item = posed.item_of[part]
        if item.is_own and item.field.pick:
            options |= {
                (text, posed.member): item.own_text(text) for text in item.field.pick.options
            }
    return options


def _statement_meant(typed: str, variants: Sequence[_Variant]) -> tuple[str, str] | None:
    return _text_meant(typed, _statements(variants))


def _option_meant(typed: str, column: str, variants: Sequence[_Variant]) -> tuple[str, str] | None:
    return _text_meant(typed, _options(column, variants))


def _text_meant(typed: str, texts: dict[tuple[str, str], str]) -> tuple[str, str] | None:
    """Return the stored text that was typed, with or without its Markdown, and its member."""
    found = [(text, member) for text, member in texts if text == typed.strip()] or [
        (text, member)
        for (text, member), shown in texts.items()
        if _tidy(typed) in (_tidy(text), _tidy(to_plain(shown)))
    ]
    if len(members := sorted({member for _, member in found})) > 1:
        raise ExamError(
            _which_member(f"several questions of the pool have {quote(typed)}", members)
        )
    if len(found) > 1:
        spellings = listed([quote(text, _LONGEST_QUOTED) for text, _ in found], "or")
        raise ExamError(f"{quote(typed)} could be {spellings}. Give it to the letter.")
    return found[0] if found else None


def _tidy(text: str) -> str:
    return " ".join(text.casefold().split()).removesuffix(".")


def _which_member(cause: str, members: Sequence[str]) -> str:
    return Message(f"{cause}. Choose {listed(members, 'or')} with ", Remedy.MEMBER, ".")


def _no_such_text(typed: str, what: str, texts: dict[tuple[str, str], str]) -> str:
    plain = [to_plain(shown) for shown in texts.values()]
    if not plain:
        return f"there is no {what}. Only true-or-false questions have statements."
    near = nearest(typed, plain)
    advice = f"Did you mean {quote(near, len(near))}?" if near else ""
    example = f"Give its whole text, such as {quote(plain[0], _LONGEST_QUOTED)}."
    return f"{quote(typed)} is not the text of any {what}. {advice or example}"


def _only_column(question: str, answer: str, variants: Sequence[_Variant]) -> str:
    """Return the column that a question's id stands for, or else refuse."""
    parts = list(dict.fromkeys(part for posed, _ in variants for part in posed.parts))
    if "answer" in parts:
        return f"{question}.answer"
    if statements := _statements(variants):
        raise ExamError(_no_such_text(answer, f"statement of {question}", statements))
    raise ExamError(f"say which part of {question} it answers, such as {question}.{parts[0]}.")


def _refuse_unless_alike(
    column: str, answer: str, variants: Sequence[_Variant], *, everyone: bool
) -> None:
    """Refuse one answer for variants on which it would not mean the same."""
    question, _, part = column.partition(".")
    items = [posed.item_of[part] for posed, _ in variants]
    first = items[0]
    if all(item.field.is_marked_by_people for item in items):
        raise ExamError(f"people mark {column}, so no key can accept an answer. Give it a mark.")
    if len(members := _members(variants)) > 1:
        raise ExamError(_which_member(f"{question} is a pool of different questions", members))
    if first.field.is_true_or_false and any(item.label != first.label for item in items):
        cause = f"{column} is a different statement on different papers, and "
        raise ExamError(cause + _no_such_text(answer, "of them", _statements(variants)))
    if first.is_own and first.options:
        if any(item.options != first.options for item in items):
            cause = f"the options of {column} have different letters on different papers, and "
            raise ExamError(cause + _no_such_text(answer, "of them", _options(column, variants)))
    elif not everyone and any(each.substance != variants[0].substance for each in variants):
        what = "trees" if variants[0].posed.figure else "variants"
        raise ExamError(
            Message(f"students have different {what} for {question}. ", Remedy.ACCEPT_WHERE)
        )


def _spelling(answer: str, column: str, posed: Posed) -> str:
    """Return an answer as a key spells it, or else refuse."""
    field = posed.item_of[column.partition(".")[2]].field
    reading = read_answer(answer, field, posed.figure)
    if reading is None:
        raise ExamError(f"{quote(answer)} is empty.")
    if isinstance(reading, Unreadable):
        raise ExamError(f"{quote(answer)} {reading.cause}.")
    return field.spelling(reading)
