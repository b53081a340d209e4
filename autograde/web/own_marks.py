"""What the templates draw for a marked part that the instructor wrote."""

from collections.abc import Mapping
from typing import NamedTuple, TypedDict

from autograde.display.own_feedback import OwnFeedback, own_feedback
from autograde.display.solution_text import out_of, verdict
from autograde.exam.marks import PartMark, Status
from autograde.fields.typed_answers import read_answer
from autograde.markup.text import join_texts
from autograde.printing.heading import points_text
from autograde.question.model import Item, Question, Reason
from autograde.question.prompts import item_letter, prompt_of


class MarkedOption(NamedTuple):
    """One option of a pick. Without the key, none `is_right` or has a `reason`."""

    letter: str
    text: str
    is_chosen: bool
    is_right: bool
    reason: str


class ShownCriterion(NamedTuple):
    """One line of a rubric. `is_met` is None unless the answer was marked by the rubric."""

    text: str
    points: str
    is_met: bool | None


class OwnMark(TypedDict):
    """A marked part. `reason` is the model answer if it `is_written`.

    `answer` is as it was typed, or empty if the `options` show it.
    """

    column: str
    letter: str
    label: str
    answer: str
    is_written: bool
    options: list[MarkedOption]
    status: Status
    verdict: str
    marks: str
    comment: str
    right: str
    reason: str
    rubric: list[ShownCriterion]


def own_marks(
    question: Question, parts: Mapping[str, PartMark], *, with_key: bool
) -> list[OwnMark]:
    """Lay out a question's own parts. Without the key, none has a reason or a rubric."""
    return [
        _own_mark(question, item, parts[part], with_key=with_key)
        for part, item in question.posed.item_of.items()
        if item.is_own
    ]


def _own_mark(question: Question, item: Item, mark: PartMark, *, with_key: bool) -> OwnMark:
    posed, feedback = question.posed, own_feedback(question, item, mark)
    options = _options(question, item, mark.answer, with_key=with_key)
    return OwnMark(
        column=f"{posed.id}.{item.name}",
        letter=item_letter(posed.items.index(item), len(posed.items)),
        label=prompt_of(item).question,
        answer="" if any(option.is_chosen for option in options) else mark.answer,
        is_written=item.field.is_marked_by_people,
        options=options,
        status=mark.status,
        verdict=verdict(mark),
        marks=out_of([mark]),
        comment=mark.comment,
        right=join_texts(*feedback.right) if with_key and not options else "",
        reason=feedback.reason if with_key else "",
        rubric=_rubric(feedback) if with_key else [],
    )


def _options(question: Question, item: Item, answer: str, *, with_key: bool) -> list[MarkedOption]:
    reading = read_answer(answer, item.field, question.posed.figure)
    chosen = reading if isinstance(reading, frozenset) else frozenset()
    right_ids: list[str] = []
    notes: tuple[str, ...] = ()
    if with_key:
        right_ids = " ".join(question.key.accepted[item.name]).split()
        notes = question.explanation.reasons.get(item.name, Reason()).by_option
    options = []
    for position, member in enumerate(item.field.members(None)):
        is_chosen = member.number in chosen
        option = MarkedOption(
            letter=member.id if item.options else "",
            text=item.options[position] if item.options else member.label,
            is_chosen=is_chosen,
            is_right=member.id in right_ids,
            reason=item.own_text(notes[position]) if notes and is_chosen else "",
        )
        options.append(option)
    return options


def _rubric(feedback: OwnFeedback) -> list[ShownCriterion]:
    return [
        ShownCriterion(text, points_text(points), is_met if feedback.is_rubric_used else None)
        for text, points, is_met in feedback.rubric
    ]
