"""Checking the corrections that come from marking written answers. None of them writes anything."""

from fractions import Fraction

from autograde.errors import ExamError, quote
from autograde.exam.markings import Marking
from autograde.exam.marks import mark_text
from autograde.exam.records import CriterionChange, ManyMarks
from autograde.exam.store import Store
from autograde.grading.marker import Marker
from autograde.remedies import Message, Remedy
from autograde.search.rules import read_exact
from autograde.words import counted, listed
from autograde.workflow.correction_proposals import Proposal, unrounded
from autograde.workflow.marking_queue import answers_by_student, known_column, variant_of

MAX_CRITERION_TEXT = 300


def propose_criterion(
    marker: Marker, column: str, number: int, points: object, text: str, member: str
) -> Proposal:
    """Propose new points for the criterion with this number, from 1, and perhaps a new text."""
    column = known_column(marker, column)
    member, paper = _member_meant(marker, column, member)
    posed, key = variant_of(marker, column, paper)
    _, _, part = column.partition(".")
    rubric, most = marker.given.rubric(posed, key, part), marker.points(posed, part)
    if not most:
        raise ExamError(f"{column} is dropped, so its rubric earns nothing.")
    if not rubric:
        raise ExamError(f"{column} has no rubric. Give its answers plain marks.")
    if not 1 <= number <= len(rubric):
        raise ExamError(f"{column} has no criterion {number}. Give one from 1 to {len(rubric)}.")
    old = rubric[number - 1]
    typed = read_exact("the points", str(points).replace(",", "."))
    worth = unrounded(typed, [most, old.share * most])
    if not -most <= worth <= most:
        raise ExamError(
            f"{column} is worth {mark_text(most)}. Give a criterion from {mark_text(-most)} to "
            f"{mark_text(most)} points."
        )
    text = " ".join(text.encode(errors="replace").decode().split())
    if len(text) > MAX_CRITERION_TEXT:
        raise ExamError(f"the text is over the limit of {MAX_CRITERION_TEXT} characters.")
    share = Fraction(worth, most)
    shares = [share, *(other.share for n, other in enumerate(rubric, 1) if n != number)]
    best, notices = most * sum(each for each in shares if each > 0), []
    if best != most:
        effect = "No mark goes above that." if best > most else "Nobody gets full marks by it."
        notices.append(
            f"the rubric now adds up to {mark_text(best)}, and {column} is worth "
            f"{mark_text(most)}. {effect}"
        )
    new_text = "" if text == str(old.text) else text
    change = CriterionChange(column, number - 1, str(share), new_text, member, str(worth))
    return Proposal(change, notices)


def _member_meant(marker: Marker, column: str, member: str) -> tuple[str, int]:
    """Return the member of a pool whose rubric is meant, and a paper that has it."""
    examples = marker.written.examples
    papers = {name: paper for (own, name), paper in examples.items() if own == column}
    if not member and len(papers) == 1:
        [member] = papers
    if member in papers:
        return member, papers[member]
    if "" in papers:
        raise ExamError(f"{column} is in no pool, so it has no member {quote(member)}.")
    raise ExamError(
        Message(
            f"{column} is in a pool, where each question has its own rubric. Choose "
            f"{listed(list(papers), 'or')} with ",
            Remedy.MEMBER,
            ".",
        )
    )


def propose_zero_for_blanks(store: Store, marker: Marker, column: str) -> Proposal:
    """Propose 0 for each unmarked answer in a column that is known to be blank."""
    column = known_column(marker, column)
    markings = [
        Marking(student, column, "mark", "0", answer=marker.script(student).seen(column))
        for student, answer in answers_by_student(store, marker, column).items()
        if answer.is_blank and not answer.is_marked
    ]
    if not markings:
        raise ExamError(f"no unmarked answer to {column} was left blank online.")
    summary = f"Give 0 for {counted(len(markings), 'blank answer')} to {column}"
    return Proposal(ManyMarks(summary), markings=markings)
