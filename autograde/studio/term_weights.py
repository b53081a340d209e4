"""The page that sets how much each exam counts in the term."""

from fractions import Fraction

from flask import Blueprint, render_template, request

from autograde.analysis.term.weights import MAX_GROUP_NAME, ExamGroup, Weighting, blocks_of
from autograde.course.weighting import save_order, save_weighting, term_exams, weighting_of
from autograde.errors import AutogradeError, CourseError, quote
from autograde.studio.service import current_course, studio
from autograde.web.forms import Outcome, acting

pages = Blueprint("weights", __name__)

MAX_GROUPS = 30
_BLANK_GROUPS = 2


def _labels() -> dict[int, str]:
    """Return what the page and its messages call each exam, by its number and in order."""
    shelf = studio().course.shelf()
    with current_course() as course:
        exams = term_exams(course, shelf.exams)
    return {exam.number: exam.label for exam in exams}


@pages.get("/term/weights")
def overview() -> str:
    """Show the weights, with the share that each exam then has."""
    labels = _labels()
    with current_course() as course:
        weighting = weighting_of(course, labels)
    groups = [*weighting.groups, *[ExamGroup("", ())] * _BLANK_GROUPS][:MAX_GROUPS]
    return render_template(
        "studio/term_weights.html",
        labels=labels,
        weighting=weighting,
        groups=groups,
        group_of={exam: str(row) for row, group in enumerate(groups) for exam in group.exams},
        shares=_shares(weighting, list(labels.values())),
        longest_name=MAX_GROUP_NAME,
    )


def _shares(weighting: Weighting, labels: list[str]) -> dict[str, Fraction]:
    """Return each exam's share. There are none if an exam has gone and left the rest unsound."""
    try:
        blocks, _ = blocks_of(weighting, labels)
    except AutogradeError:
        return {}
    return {labels[at]: block.share * part for block in blocks for at, part in block.exams.items()}


@pages.post("/term/weights")
@acting("studio.term.weights.overview")
def save() -> Outcome:
    """Store the weights and the order, if they can be worked out."""
    labels = _labels()
    if not labels:
        raise CourseError("The course has no exams yet, so there is nothing to weigh.")
    weights = {label: _typed(f"weight-{number}") for number, label in labels.items()}
    groups = []
    for row in range(MAX_GROUPS):
        exams = [label for number, label in labels.items() if _typed(f"group-{number}") == str(row)]
        name, weight = " ".join(_typed(f"name-{row}").split()), _typed(f"share-{row}")
        if name or exams:
            groups.append(ExamGroup(name, exams, weight, _count(f"drop-{row}")))
    weighting = Weighting(
        {label: weight for label, weight in weights.items() if weight},
        groups,
        _count("drop"),
        no_paper_is_zero=_typed("no_paper") == "zero",
    )
    _, notices = blocks_of(weighting, list(labels.values()))
    notices += [f"{g.name} has no exams, so its weight is not used." for g in groups if not g.exams]
    order = sorted(labels, key=lambda exam: request.form.get(f"order-{exam}", len(labels), int))
    with current_course() as course, course.transaction():
        save_weighting(course, weighting, labels)
        save_order(course, order)
    return Outcome("The term's weights are saved.", notices)


def _typed(name: str) -> str:
    return request.form.get(name, "").strip()


def _count(name: str) -> int:
    text = _typed(name) or "0"
    if not (text.isdecimal() and len(text) <= 3):
        raise CourseError(f"{quote(text)} is no number of marks to drop. Give one such as 0 or 1.")
    return int(text)
