"""Finding a practice exercise by its address, and marking the answers to it."""

import re
from collections.abc import Mapping
from dataclasses import replace

from autograde.exam.marks import PartMark
from autograde.grading.scoring import mark_question
from autograde.question.model import Question
from autograde.workflow.practice import Exercise, exists, question_for

_SEED = re.compile(r"[\w-]{1,40}")


def find_question(exercise: Exercise) -> Question | None:
    """Return an exercise's question, or None if there is no such recipe, seed or trap."""
    if _SEED.fullmatch(exercise.seed) and exists(exercise):
        return question_for(exercise)
    return None


def mark_exercise(question: Question, cells: Mapping[str, str]) -> dict[str, PartMark]:
    """Mark answers that are given by column, and return the marks by part.

    No person is there to mark a written part, so it is out of 0.
    """
    prefix = f"{question.posed.id}."
    by_part = {column.removeprefix(prefix): text for column, text in cells.items()}
    marks = mark_question(question.posed, question.key, by_part)
    for part, item in question.posed.item_of.items():
        if item.field.is_marked_by_people:
            marks[part] = replace(marks[part], max=0)
    return marks
