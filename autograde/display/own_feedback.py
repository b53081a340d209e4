"""What a student is told of their answer to one of the instructor's own questions."""

from typing import NamedTuple

from autograde.display.solution_text import option_labels, right_answer
from autograde.exam.marks import PartMark, RubricLine
from autograde.fields.pick_field import OPTION_LETTERS
from autograde.fields.typed_answers import read_answer
from autograde.markup.text import join_texts
from autograde.question.model import Item, Question, Reason
from autograde.tree.numbers import exact


class OwnFeedback(NamedTuple):
    """The feedback on an item that `is_own`. The instructor's texts in it may be `Markdown`.

    `given` is what the student answered: each chosen option in full, or else their text. `right` is
    the key in the same form, and is empty where people mark. `on_choices` has the instructor's
    notes on the chosen options. `reason` says why the key is right, or is a model answer.
    Unless `is_rubric_used`, the answer was not marked by its `rubric`, and no line of it is met.
    """

    given: list[str]
    right: list[str]
    on_choices: list[str]
    reason: str
    rubric: list[RubricLine]
    is_rubric_used: bool


def own_feedback(question: Question, item: Item, mark: PartMark) -> OwnFeedback:
    """Return the feedback on an item that `is_own`, whose one part got this mark."""
    reason = question.explanation.reasons.get(item.name, Reason())
    answer = read_answer(mark.answer, item.field, question.posed.figure)
    chosen = sorted(answer) if isinstance(answer, frozenset) else []
    criteria = question.key.rubrics.get(item.name, ())
    rubric = mark.rubric or [RubricLine(each.text, exact(each.points), False) for each in criteria]
    return OwnFeedback(
        given=_picked(item, chosen) or list(filter(str.strip, [mark.answer])),
        right=_right(question, item),
        on_choices=_notes_on(chosen, item, reason),
        reason=item.own_text(reason.text),
        rubric=[line._replace(text=item.own_text(line.text)) for line in rubric],
        is_rubric_used=bool(mark.rubric),
    )


def _notes_on(chosen: list[int], item: Item, reason: Reason) -> list[str]:
    """Return the note on each chosen option, after its letter if several may be chosen."""
    notes = []
    for number, (letter, note) in enumerate(zip(OPTION_LETTERS, reason.by_option, strict=False), 1):
        if note and number in chosen:
            notes.append(join_texts(f"({letter})" if item.picks_many else "", item.own_text(note)))
    return notes


def _picked(item: Item, numbers: list[int]) -> list[str]:
    """Return these options, or the words for true and false, as they were offered."""
    labels = list(option_labels(item).values())
    labels = labels or [member.label for member in item.field.members(None)]
    return [labels[number - 1] for number in numbers]


def _right(question: Question, item: Item) -> list[str]:
    if item.field.is_marked_by_people:
        return []
    key = item.field.read_stored(question.key.accepted[item.name][0])
    picked = _picked(item, sorted(key)) if isinstance(key, frozenset) else []
    return picked or [right_answer(question, item, item.name)]
