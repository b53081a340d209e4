"""Finding a practice exercise by its address, and marking the answers to it."""

import re
from collections.abc import Mapping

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
    """Mark answers that are given by column, and return the marks by part."""
    prefix = f"{question.posed.id}."
    by_part = {column.removeprefix(prefix): text for column, text in cells.items()}
    return mark_question(question.posed, question.key, by_part)
