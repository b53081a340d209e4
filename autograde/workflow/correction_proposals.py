"""Checking a correction that an instructor asks for, and turning it into a record to store.

Each function refuses a request that does not fit the exam. None of them writes anything.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from pathlib import Path, PurePath
from typing import NamedTuple

from autograde.errors import ExamError, quote, suggest
from autograde.exam import records
from autograde.exam.codes import find_paper
from autograde.exam.markings import Marking
from autograde.exam.marks import mark_text
from autograde.exam.records import Change, Correction, in_force
from autograde.exam.store import Store
from autograde.fields.answers import Unreadable
from autograde.fields.typed_answers import read_answer
from autograde.grading.corrected_keys import parts_named
from autograde.grading.marker import Marker
from autograde.grading.scoring import GATE_PENALTY
from autograde.kinds import all_habits
from autograde.question.model import Posed
from autograde.question.prompts import as_on_paper
from autograde.remedies import Message, Remedy
from autograde.search.rules import Ties, read_exact
from autograde.tree.numbers import Number
from autograde.words import listed
from autograde.workflow.answer_files import source_of
from autograde.workflow.tie_rework import reworkable_questions

# A refusal of an unknown name offers no more than this many of the known ones.
_MOST_SUGGESTED = 60


class Proposal(NamedTuple):
    """A change that has been checked, and anything that the instructor should know about it.

    `markings` are to be stored with it.
    """

    change: Change
    notices: Sequence[str] = ()
    markings: Sequence[Marking] = ()


def correctable(store: Store) -> list[str]:
    """Return every column, and every item such as `q1.nodes`, that a correction can name."""
    items = [f"{posed.id}.{item.name}" for posed in store.issued(1) for item in posed.items]
    return list(dict.fromkeys(items + store.columns()))


def propose_override(
    store: Store, marker: Marker, student: str, column: str, points: object, *, penalty: bool
) -> Proposal:
    """Propose a mark for one part. With `penalty`, it may be lower than any answer could earn."""
    marks = marker.mark(_known_student(student, marker))
    column = _known(column, list(marks.parts))
    part = marks.parts[column]
    most = part.max
    least = most * _least_share(column, marks.variants(store.issued))
    score = unrounded(read_exact("the mark", points), [most, least])
    lowest_allowed = -most if penalty else least
    if not most or not lowest_allowed <= score <= most:
        raise ExamError(
            f"{column} is worth {mark_text(most)}. Give a mark within that, from "
            f"{mark_text(least)} to {mark_text(most)}."
        )
    notices = []
    if score < least:
        notices.append(
            f"{mark_text(score)} is a penalty: no answer to {column} earns less than "
            f"{mark_text(least)}."
        )
    share = str(Fraction(score, most))
    return Proposal(records.Override(marks.student, column, share, part.answer), notices)


def _least_share(column: str, questions: Sequence[Posed]) -> Number:
    """Return the least share of a part's points that any answer earns."""
    for posed in questions:
        for item in posed.items:
            if item.is_penalised and column == f"{posed.id}.{item.name}":
                return -GATE_PENALTY
    return 0


def unrounded(typed: Number, exact_marks: Sequence[Number]) -> Number:
    """Return the exact mark that is shown as `typed`, such as a third for 0.3333, if one is."""
    for mark in exact_marks:
        if mark_text(mark) == mark_text(typed):
            return mark
    return typed


def propose_settlement(marker: Marker, wanted: Mapping[str, str]) -> Proposal:
    """Propose to settle the findings that match `wanted`, a text for some of their attributes."""
    found = [
        finding
        for finding in marker.all_findings()
        if all(getattr(finding, name) == text for name, text in wanted.items())
    ]
    if not found:
        raise ExamError("no such entry is in review. It may be settled already.")
    summary = listed([finding.place for finding in found], most=3)
    return Proposal(records.Settle(tuple(finding.fingerprint for finding in found), summary))


def propose_student_withdrawal(store: Store, marker: Marker, student: str) -> Proposal:
    """Propose to set aside all that a student has so far, from files, the web and scans."""
    withdrawal = records.Withdraw(
        student=_known_student(student, marker),
        loads=store.load_count(),
        source="",
        saves=store.sittings.save_count(),
        scans=store.scans.count(),
        markings=store.markings.count(),
    )
    return Proposal(withdrawal)


def propose_source_withdrawal(store: Store, source: str) -> Proposal:
    """Propose to set aside all that was loaded from the file that is stored as `source`."""
    sources = _sources(store)
    if source not in sources:
        loaded = listed(sources, most=10) or "none"
        raise ExamError(f"{source} has not been loaded. These have: {loaded}.")
    loads, markings = store.load_count(), store.markings.count()
    return Proposal(records.Withdraw(student="", loads=loads, source=source, markings=markings))


def _sources(store: Store) -> list[str]:
    """Return the stored name of every file that answers or marks were loaded from."""
    tables = records.marks_tables(store.corrections()).values()
    return list(dict.fromkeys([*store.latest_digests(), *(table.source for table in tables)]))


def source_meant(store: Store, typed: str) -> str:
    """Return the stored name of the file that a user typed, or `typed` if it is not one file."""
    names = _sources(store)
    for name in (source_of(Path(typed), store), typed):
        if name in names:
            return name
    # An upload lies in a folder that its user never sees, so its file name alone will do.
    namesakes = [name for name in names if PurePath(name).name == typed]
    if len(namesakes) == 1 and not Path(typed).exists():
        return namesakes[0]
    return typed


def propose_accepted_mistake(
    store: Store, marker: Marker, column: str, mistake: str, student: str | None
) -> Proposal:
    """Propose to accept what a mistake gives on each tree, or on one student's."""
    column = _known(column, correctable(store))
    paper = _paper_answered(marker, student, column)
    mistake = _known(mistake, list(all_habits()))
    return Proposal(records.Accept(column, mistake=mistake, paper=paper))


def propose_accepted_answer(
    store: Store, marker: Marker, column: str, answer: str, student: str | None, *, everyone: bool
) -> Proposal:
    """Propose to accept an answer on every paper, or on one student's.

    One answer seldom suits different trees, so that is refused without `everyone`.
    """
    column = _known(column, store.columns())
    question, _, part = column.partition(".")
    paper = _paper_answered(marker, student, column)
    papers = [paper] if paper else range(1, len(marker.papers) + 1)
    position, posed = _first_variant_with(column, papers, store)
    variants = (store.issued(number)[position] for number in papers)
    if not everyone and any(as_on_paper(variant) != as_on_paper(posed) for variant in variants):
        raise ExamError(
            Message(f"students have different trees for {question}. ", Remedy.ACCEPT_WHERE)
        )
    field = posed.item_of[part].field
    reading = read_answer(answer, field, posed.figure)
    if reading is None:
        raise ExamError(f"{quote(answer)} is empty.")
    if isinstance(reading, Unreadable):
        raise ExamError(f"{quote(answer)} {reading.cause}.")
    return Proposal(records.Accept(column, field.spelling(reading), paper=paper))


def _paper_answered(marker: Marker, student: str | None, column: str) -> int | None:
    """Return the paper on which a student answered the column's question, if one is named."""
    if student is None:
        return None
    question, _, _ = column.partition(".")
    return marker.mark(_known_student(student, marker)).papers[question]


def _first_variant_with(column: str, papers: Sequence[int], store: Store) -> tuple[int, Posed]:
    """Return the first variant that has this column, and its position on the paper."""
    for paper in papers:
        for position, posed in enumerate(store.issued(paper)):
            if parts_named(column, posed):
                return position, posed
    raise ExamError(f"that student's tree has no part {column}.")


def propose_reweight(store: Store, column: str, points: Number) -> Proposal:
    """Propose new points for a column, or for all the parts of an item together."""
    return Proposal(records.Reweight(_known(column, correctable(store)), str(points)))


def propose_tie_rule(store: Store, rule: Ties, questions: Sequence[str]) -> Proposal:
    """Propose a tie rule for these questions, or if none is named for all that it can affect."""
    affected = reworkable_questions(store)
    if not affected:
        raise ExamError("no question of this exam prunes, so the tie rule changes nothing.")
    chosen = [_known(question, affected) for question in questions] or affected
    return Proposal(records.TieRule(rule, tuple(chosen)))


def propose_undo(store: Store, number: int | None) -> Proposal:
    """Propose to undo a correction: by default, the latest that is in force.

    If the last undo could not write its files, this is taken for a second try at it, so that it
    does not undo one correction more.
    """
    history = store.corrections()
    unfinished = _unfinished_undo(store, history)
    if unfinished and number in (None, unfinished.number):
        return Proposal(unfinished)
    standing = in_force(history)
    if number is None and standing:
        return Proposal(records.Undo(standing[-1].number))
    if number is None or not 1 <= number <= len(history):
        raise ExamError(Message("there is no such correction to undo. ", Remedy.SEE_HISTORY))
    if number in records.undone(history):
        raise ExamError(f"correction {number} is already undone.")
    return Proposal(records.Undo(number))


def _unfinished_undo(store: Store, history: list[Correction]) -> records.Undo | None:
    """Return the latest correction, if it is an undo whose files could not be written."""
    if len(history) not in store.receipts.unwritten_corrections():
        return None
    change = history[-1].change
    return change if isinstance(change, records.Undo) else None


def _known(typed: str, known: Sequence[str]) -> str:
    """Return the one of `known` that was typed, whatever its case, or else refuse."""
    for name in known:
        if name.lower() == typed.strip().lower():
            return name
    raise ExamError(f"there is no {quote(typed)} here. {suggest(typed, known[:_MOST_SUGGESTED])}")


def _known_student(typed: str, marker: Marker) -> str:
    """Return the id of the student who was named by id, or by the code of their paper."""
    if typed in marker.marked_ids():
        return typed
    return find_paper(marker.papers, typed).student
