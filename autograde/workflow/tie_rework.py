"""Working an exam's keys out again, on the same trees, under another rule for ties."""

from autograde.authoring.spec import Spec
from autograde.errors import ExamError, RequestError
from autograde.exam.packing import pack
from autograde.exam.records import MarkChange, Paper, TieRule
from autograde.exam.store import Store
from autograde.issuing.papers import blueprint_of
from autograde.issuing.variant_maker import reworked
from autograde.question.model import Question
from autograde.remedies import Message, Remedy
from autograde.search.rules import Ties


def reworkable_questions(store: Store) -> list[str]:
    """Return the ids of the questions that a tie rule can affect: those whose search prunes."""
    return [
        spec.id for spec in _specs(store) if any(each.rules.prunes for each in spec.pool or [spec])
    ]


def draft_under(rule: TieRule, correction: int, store: Store) -> list[MarkChange]:
    """Rework the rule's questions on every paper, and return the keys that change.

    The new variants are the store's drafts for this `correction`. They last only if it is stored.
    """
    specs = {
        position: spec for position, spec in enumerate(_specs(store)) if spec.id in rule.questions
    }
    changed_keys = []
    store.start_drafts(correction)
    for paper in store.papers():
        questions = store.questions(paper.number, with_flips=False)
        for position, spec in specs.items():
            old = questions[position]
            new = _reworked_or_refused(spec, old, rule.ties, paper)
            store.add_draft(paper.number, position, pack(new))
            changed_keys += _changed_keys(paper.student, old, new)
    return changed_keys


def _specs(store: Store) -> list[Spec]:
    return list(blueprint_of(store.exam, str(store.path)).specs)


def _reworked_or_refused(spec: Spec, question: Question, ties: Ties, paper: Paper) -> Question:
    try:
        return reworked(spec, question, ties)
    except RequestError as error:
        raise ExamError(
            Message(
                f"{spec.id} cannot be reworked on paper {paper.code}: ",
                error.message,
                ". Name the other questions ",
                Remedy.QUESTION,
                f", and drop or override {spec.id}.",
            )
        ) from None


def _changed_keys(student: str, old: Question, new: Question) -> list[MarkChange]:
    """Return a row for each part whose printed answer, the first that is accepted, differs."""
    rows = []
    for part, accepted in old.key.accepted.items():
        before, after = accepted[0], new.key.accepted[part][0]
        if before != after:
            rows.append(MarkChange(student, f"{old.posed.id}.{part}", before, after))
    return rows
