"""Written: the instructor's own question, answered in words and marked by a person."""

from typing import Annotated

from msgspec import field

from autograde.authoring.descriptions import Column, Description, labelled
from autograde.authoring.key_faults import fault_of
from autograde.authoring.own_entries import check_distinct
from autograde.authoring.own_questions import (
    ANSWER,
    DEFAULT_POINTS,
    MAX_POINTS,
    OwnOptions,
    answer_item,
    assemble_own,
    check_length,
    check_shared_keys,
    given_points,
    points_of,
)
from autograde.authoring.phrases import Label
from autograde.authoring.spec import Case, Kind, Spec
from autograde.errors import RequestError, quote
from autograde.fields.types.written import WrittenField
from autograde.generate.stream import VariantSeed
from autograde.language import say
from autograde.markup.text import unindented
from autograde.question.model import Criterion, Question, Reason
from autograde.search.rules import read_exact
from autograde.tree.numbers import Number, plain

MAX_LINES = 60
# A marker ticks each criterion with one of the keys 1 to 9.
MAX_CRITERIA = 9
MAX_CRITERION_LENGTH = 300


class WrittenOptions(OwnOptions, frozen=True, kw_only=True):
    """The keys of a `written`: the room to write, and the points for each criterion."""

    lines: Annotated[
        int, labelled("Lines to write on", "On paper, from 1 to 60.", is_main=True)
    ] = 5
    rubric: Annotated[
        dict[str, int | str],
        labelled(
            "Rubric",
            "Up to 9 things that earn points. The question is worth their total.",
            is_main=True,
            columns=(Column("", "Criterion"), Column("", "Points")),
        ),
    ] = field(default_factory=dict)


def _rubric(spec: Spec) -> dict[str, Number]:
    return {
        text.strip(): read_exact(f"the points for {quote(text)}", points)
        for text, points in spec.options.rubric.items()
    }


def _check(spec: Spec) -> None:
    check_shared_keys(spec)
    if not 1 <= spec.options.lines <= MAX_LINES:
        raise RequestError(f"lines must be from 1 to {MAX_LINES}.")
    with fault_of("rubric"):
        check_distinct(spec.options.rubric, "criterion")
        if rubric := _rubric(spec):
            _check_rubric(rubric, given_points(spec))


def _check_rubric(rubric: dict[str, Number], points: Number | None) -> None:
    if len(rubric) > MAX_CRITERIA:
        raise RequestError(
            f"the rubric has {len(rubric)} criteria, but there are number keys for only "
            f"{MAX_CRITERIA}. Merge some, or split the question."
        )
    for text, earned in rubric.items():
        if not text:
            raise RequestError("a criterion of the rubric has no text. Say what earns its points.")
        check_length(f"the criterion {quote(text)}", text, MAX_CRITERION_LENGTH)
        if earned <= 0:
            raise RequestError(f"{quote(text)} needs points above 0. Word it as what earns them.")
    total = sum(rubric.values())
    if points not in (None, total):
        raise RequestError(
            f"the rubric adds up to {plain(total)}, but points is {plain(points or 0)}. "
            "Change one of them, or remove points."
        )
    if total > MAX_POINTS:
        raise RequestError(f"the rubric adds up to over the limit of {MAX_POINTS:,} points.")


def _deal(spec: Spec, seed: VariantSeed) -> Case:
    return Case()


def _pose(spec: Spec, case: Case) -> Question:
    rubric, room = _rubric(spec), WrittenField(spec.options.lines)
    points = sum(rubric.values()) or points_of(spec)
    label = Label("", instruction=say("Write your answer."))
    return assemble_own(
        spec,
        case,
        [answer_item(spec, label, room, points)],
        accepted={ANSWER: ""},
        reasons={ANSWER: Reason(unindented(spec.options.reason))},
        rubric=tuple(Criterion(text, str(earned)) for text, earned in rubric.items()),
    )


KIND = Kind(
    name="written",
    ask={ANSWER: DEFAULT_POINTS},
    options=WrittenOptions,
    check=_check,
    deal=_deal,
    pose=_pose,
    is_own=True,
    description=Description(
        "Written answer",
        "Answered in words, and marked by a person with your rubric.",
        "Your own words",
    ),
)
