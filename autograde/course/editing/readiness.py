"""Whether a draft can be issued, as far as the editor's checks can tell."""

from typing import NamedTuple

from autograde.blueprint.blueprint_text import Location
from autograde.blueprint.loader import Blueprint
from autograde.course.draft_faults import DraftFault, fault_of
from autograde.course.drafts import Draft
from autograde.course.editing.checks import Checker
from autograde.course.editing.contents import QUESTIONS, Contents
from autograde.course.editing.fault_words import entry_of
from autograde.course.editing.form_words import with_labels
from autograde.course.editing.outline import Outline, outline_of
from autograde.errors import FAILURES
from autograde.remedies import Reword


class Remark(NamedTuple):
    """A fault or a doubt, with the location of its entry. That is () outside any question."""

    message: str
    location: Location


class Readiness(NamedTuple):
    """`faults` stop a draft from being issued, and `doubts` do not.

    One that cannot be read has no `plan` and no `outline`.
    """

    plan: Blueprint | None
    outline: Outline | None
    faults: list[Remark]
    doubts: list[Remark]


def readiness_of(draft: Draft, reword: Reword) -> Readiness:
    """Read a draft, and check as many more of its questions as one request has time for."""
    try:
        plan = draft.load()
    except FAILURES as error:
        return Readiness(None, None, [_remark(draft, fault_of(draft, error), reword)], [])
    contents = Contents(draft, draft.text())
    checker = Checker(contents, reword)
    checker.check()
    faults, doubts = [], []
    for position in range(len(contents.questions)):
        verdict = checker.of_question(position)
        if verdict and verdict.fault:
            fault = DraftFault(verdict.fault, position, keys=(*QUESTIONS, position, *verdict.keys))
            faults.append(_remark(draft, fault, reword))
        elif verdict and verdict.doubt:
            doubts.append(_remark(draft, DraftFault(verdict.doubt, position), reword))
    return Readiness(plan, outline_of(contents, checker), faults, doubts)


def _remark(draft: Draft, fault: DraftFault, reword: Reword) -> Remark:
    message = with_labels(draft, fault, reword).message
    if fault.position is None:
        return Remark(message, ())
    question = (*QUESTIONS, fault.position)
    inner = entry_of(fault.keys[2:]) if fault.keys[:2] == question else ()
    return Remark(message, (*question, *inner))
