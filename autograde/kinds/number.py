"""Number: the instructor's own question, with values drawn for each student and a formula."""

from functools import lru_cache, partial
from itertools import product
from typing import Annotated, Any, NamedTuple

from msgspec import field
from msgspec.structs import replace

from autograde.authoring.descriptions import Column, Description, labelled
from autograde.authoring.key_faults import KeyFault, fault_of
from autograde.authoring.own_arithmetic import NoValue, Real
from autograde.authoring.own_formulas import Calculator, read_condition, read_formula
from autograde.authoring.own_numbers import Marking, check_answer, key_text, marking_for
from autograde.authoring.own_questions import (
    ANSWER,
    DEFAULT_POINTS,
    OwnOptions,
    answer_item,
    assemble_own,
    check_shared_keys,
    points_of,
)
from autograde.authoring.own_variables import names_in, read_variables, with_values
from autograde.authoring.phrases import Label
from autograde.authoring.spec import Case, Kind, Spec
from autograde.errors import RequestError
from autograde.fields.types.number import NumberField
from autograde.generate.stream import VariantSeed
from autograde.language import all_of, say
from autograde.markup.text import Markdown, source_of, unindented
from autograde.question.model import Question, Reason
from autograde.search.rules import read_exact
from autograde.words import listed


class NumberOptions(OwnOptions, frozen=True, kw_only=True):
    """The keys of a `number`. `where` holds conditions that every draw of the variables meets."""

    variables: Annotated[
        dict[str, Any],
        labelled(
            "Variables",
            "Each student gets one value of each, such as 2..5 or 3, 4, 6. Write {{b}} in the "
            "text for b.",
            is_main=True,
            columns=(Column("", "Name"), Column("", "Values")),
        ),
    ] = field(default_factory=dict)
    where: Annotated[
        tuple[str, ...] | str,
        labelled(
            "Conditions",
            "What every student's values meet, such as b != d.",
            columns=(Column("", "Condition"),),
        ),
    ] = ()
    answer: Annotated[
        int | str | None,
        labelled("Answer", "A number, or a formula such as b^d - 1.", is_main=True),
    ] = None
    tolerance: Annotated[
        int | str | None,
        labelled("Largest error", "In place of decimal places: how far off an answer may be."),
    ] = None
    places: Annotated[
        int | None,
        labelled(
            "Decimal places",
            "A right rounding to this many or more is accepted.",
            usual="as the answers need",
        ),
    ] = None


class _Plan(NamedTuple):
    """Every draw that a student may get, as a text for each of the `names`, with its answer."""

    names: tuple[str, ...]
    answers: dict[tuple[str, ...], Real]
    draws: list[tuple[str, ...]]
    marking: Marking


def _refusal(key: str, fault: NoValue, names: tuple[str, ...], draw: tuple[str, ...]) -> KeyFault:
    """Return the refusal of a formula that has no value, naming the draw for which it has none."""
    if not names:
        return KeyFault(f"{key} {fault}. Change the formula.", key)
    values = listed([f"{name} = {text}" for name, text in zip(names, draw, strict=True)])
    return KeyFault(
        f"with {values}, {key} {fault}. "
        "Change the formula or the variables, or rule that draw out with where.",
        key,
    )


def _answers(keys: NumberOptions) -> dict[tuple[str, ...], Real]:
    """Work out the answer for every combination of values that meets the conditions."""
    with fault_of("variables"):
        variables = read_variables(keys.variables)
    names, calculator = tuple(variables), Calculator()
    with fault_of("answer"):
        formula = read_formula("answer", str(keys.answer), names)
    written = [keys.where] if isinstance(keys.where, str) else keys.where
    with fault_of("where"):
        conditions = [read_condition("where", text, names) for text in written]
    answers = {}
    for combination in product(*variables.values()):
        draw = tuple([value.text for value in combination])
        values = {name: value.real for name, value in zip(names, combination, strict=True)}
        try:
            if not all(calculator.holds(condition, values) for condition in conditions):
                continue
        except NoValue as fault:
            raise _refusal("where", fault, names, draw) from None
        try:
            answers[draw] = calculator.value(formula, values)
            check_answer(answers[draw])
        except NoValue as fault:
            raise _refusal("answer", fault, names, draw) from None
    if not answers:
        raise RequestError("no values of the variables meet where. Loosen it, or add values.")
    return answers


@lru_cache(maxsize=64)
def _plan(spec: Spec) -> _Plan:
    keys: NumberOptions = spec.options
    tolerance = spec.asks[0].tolerance
    if keys.tolerance is not None:
        tolerance = read_exact("tolerance", keys.tolerance)
    answers = _answers(keys)
    marking = marking_for(set(answers.values()), tolerance, keys.places)
    return _Plan(tuple(keys.variables), answers, list(answers), marking)


def _check(spec: Spec) -> None:
    check_shared_keys(spec)
    keys: NumberOptions = spec.options
    if keys.answer is None:
        raise RequestError('a number question needs its answer. Add one, as in answer = "b^d".')
    shown = names_in("text", spec.text or "", keys.variables)
    shown |= names_in("title", spec.title or "", keys.variables)
    names_in("reason", keys.reason, [*keys.variables, ANSWER])
    _check_answerable(_plan(spec), shown)


def _check_answerable(plan: _Plan, shown: set[str]) -> None:
    """Refuse a question whose answer depends on a value that students are not told."""
    hidden = [name for name in plan.names if name not in shown]
    if not hidden:
        return
    by_what_is_shown: dict[tuple[str, ...], tuple[str, ...]] = {}
    for draw, answer in plan.answers.items():
        seen = tuple(text for name, text in zip(plan.names, draw, strict=True) if name in shown)
        other = by_what_is_shown.setdefault(seen, draw)
        if plan.answers[other] != answer:
            pairs = zip(plan.names, draw, other, strict=True)
            name = next(name for name, one, another in pairs if one != another)
            raise RequestError(
                f"the answer depends on {name}, which students are not told. "
                f"Put {{{{{name}}}}} in the text."
            )


def _deal(spec: Spec, seed: VariantSeed) -> Case:
    return Case(None, {"values": seed.stream("values").choice(_plan(spec).draws)})


def _working(spec: Spec, names: tuple[str, ...], draw: tuple[str, ...]) -> str:
    """Say how the answer follows from a student's values, where the instructor gives no reason."""
    if not names:
        return ""
    values = all_of([f"{name} = {text}" for name, text in zip(names, draw, strict=True)])
    working = say("Work out {formula}, with {values}.", formula=spec.options.answer, values=values)
    return source_of(Markdown.of_plain(working)) if spec.is_markdown else working


def _pose(spec: Spec, case: Case) -> Question:
    plan, draw = _plan(spec), case.details["values"]
    marking, answer = plan.marking, key_text(plan.answers[draw])
    values = {ANSWER: answer} | dict(zip(plan.names, draw, strict=True))
    fill = partial(with_values, values=values, is_markdown=spec.is_markdown)
    number = NumberField(whole=marking.are_whole)
    label = Label("", instruction=say("Give a number."))
    item = replace(
        answer_item(spec, label, number, points_of(spec)),
        tolerance=str(marking.tolerance),
        places=marking.places,
        digits=marking.grid.digits,
        symbols=marking.grid.symbols,
    )
    reason = Reason(unindented(fill(spec.options.reason)) or _working(spec, plan.names, draw))
    return assemble_own(spec, case, [item], {ANSWER: answer}, {ANSWER: reason}, fill=fill)


KIND = Kind(
    name="number",
    ask={ANSWER: DEFAULT_POINTS},
    options=NumberOptions,
    check=_check,
    deal=_deal,
    pose=_pose,
    is_own=True,
    description=Description(
        "Number", "Your formula, with different values for each student.", "Your own words"
    ),
)
