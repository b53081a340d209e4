"""Applying the corrections that reverse the key of a true-or-false statement."""

from collections.abc import Sequence

from msgspec.structs import replace

from autograde.exam.records import Flip
from autograde.question.model import Key, Posed, Question


def statement_parts(text: str, member: str, posed: Posed) -> list[str]:
    """Return the parts of a question that have this statement, if it is that `member` of a pool."""
    if member and posed.member != member:
        return []
    return [item.name for item in posed.items if item.field.is_true_or_false and item.label == text]


def flipped_key(flips: Sequence[Flip], posed: Posed, key: Key) -> Key:
    """Return a question's key, with the answer that the last flip gives each statement."""
    for flip in flips:
        if flip.question == posed.id:
            parts = statement_parts(flip.statement, flip.member, posed)
            key = replace(key, accepted=key.accepted | dict.fromkeys(parts, (flip.answer,)))
    return key


def flipped(flips: Sequence[Flip], question: Question) -> Question:
    """Return a question with its `flipped_key`, and without the reasons for the old answers."""
    key, explanation = question.key, question.explanation
    new_key = flipped_key(flips, question.posed, key)
    if new_key is key:
        return question
    reasons = {
        part: reason
        for part, reason in explanation.reasons.items()
        if key.accepted.get(part) == new_key.accepted.get(part)
    }
    return question._replace(key=new_key, explanation=replace(explanation, reasons=reasons))
