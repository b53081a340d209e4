"""True or false: some of the instructor's own statements for each student."""

from collections import Counter
from fractions import Fraction
from functools import lru_cache
from typing import Annotated, Any, NamedTuple

from autograde.authoring.descriptions import Column, Description, labelled
from autograde.authoring.own_entries import (
    Listed,
    as_list,
    check_distinct,
    read_entry,
    right_places,
)
from autograde.authoring.own_questions import (
    DEFAULT_POINTS,
    OwnOptions,
    assemble_own,
    check_shared_keys,
    own_item,
    points_of,
)
from autograde.authoring.spec import Case, Kind, Spec
from autograde.errors import RequestError
from autograde.fields.types.true_false import FALSE, TRUE, TrueFalseField
from autograde.generate.stream import VariantSeed
from autograde.markup.text import unindented
from autograde.question.model import ALL_ITEMS, Question, Reason
from autograde.words import counted

MAX_PICK = 30
_STATEMENT = (
    Column("text", "Statement"),
    Column("feedback", "Feedback"),
    Column("opposite", "Opposite"),
)


class TrueFalseOptions(OwnOptions, frozen=True, kw_only=True):
    """The keys of a `true-false`: the true statements, the false ones, and how many are shown."""

    right: Annotated[
        Listed,
        labelled(
            "True statements",
            "A student may get a statement's opposite in its place.",
            is_main=True,
            columns=_STATEMENT,
        ),
    ] = ()
    wrong: Annotated[
        Listed,
        labelled(
            "False statements",
            "The feedback says why a statement is true or false.",
            is_main=True,
            columns=_STATEMENT,
        ),
    ] = ()
    pick: Annotated[
        int | None,
        labelled(
            "Statements for each student",
            "Up to 30 are drawn from yours.",
            is_main=True,
            usual="all",
        ),
    ] = None


class _Statement(NamedTuple):
    text: str
    feedback: str
    is_true: bool


class _Family(NamedTuple):
    """The phrasings and opposites of one statement. A student gets at most one of them."""

    statements: list[_Statement]
    truths: frozenset[bool]


def _family(key: str, given: Any, *, is_true: bool) -> _Family:
    statements = []
    for phrasing in as_list(key, given):
        text, feedback, extras = read_entry(key, phrasing, ["opposite"])
        statements.append(_Statement(text, feedback, is_true))
        for each in as_list("opposite", extras.get("opposite", [])):
            opposite = read_entry("opposite", each)
            statements.append(_Statement(opposite.text, opposite.feedback or feedback, not is_true))
    if not statements:
        raise RequestError(f"{key} holds an empty list. Remove it.")
    return _Family(statements, frozenset(statement.is_true for statement in statements))


@lru_cache(maxsize=256)
def _families(spec: Spec) -> list[_Family]:
    keys: TrueFalseOptions = spec.options
    families = [_family("right", each, is_true=True) for each in as_list("right", keys.right)]
    families += [_family("wrong", each, is_true=False) for each in as_list("wrong", keys.wrong)]
    return families


def _pick(spec: Spec) -> int:
    pick: int | None = spec.options.pick
    return len(_families(spec)) if pick is None else pick


def _check(spec: Spec) -> None:
    check_shared_keys(spec, needs_text=False)
    families, pick = _families(spec), _pick(spec)
    if not families:
        raise RequestError(
            'a true-false question needs statements. Add right = ["..."] and wrong = ["..."].',
            keys=("right",),
        )
    check_distinct([each.text for family in families for each in family.statements], "statement")
    if not 1 <= pick <= MAX_PICK:
        raise RequestError(f"a student can get from 1 to {MAX_PICK} statements. Set pick to that.")
    if pick > len(families):
        raise RequestError(
            f"pick is {pick}, but a student can get only {counted(len(families), 'statement')}. "
            "Lower it, or add statements."
        )


def _supply(families: list[_Family]) -> Counter[bool]:
    """Count the families that have a true statement, and those that have a false one."""
    return Counter(truth for family in families for truth in family.truths)


def _deal(spec: Spec, seed: VariantSeed) -> Case:
    """Choose the pattern of true and false, and then a statement for each place in it."""
    families, pick, stream = _families(spec), _pick(spec), seed.stream("statements")
    supply = _supply(families)
    trues = range(max(0, pick - supply[False]), min(pick, supply[True]) + 1)
    pattern = right_places(seed, pick, trues)
    # How many families can still be spent, in each direction, without running short.
    spare = supply - Counter(pattern)
    unused, chosen = stream.shuffled(range(len(families))), []
    for truth in pattern:
        usable = {truth, not truth} if spare[not truth] else {truth}
        number = next(number for number in unused if {truth} <= families[number].truths <= usable)
        unused.remove(number)
        statements, truths = families[number]
        if len(truths) > 1:
            spare[not truth] -= 1
        forms = [form for form, each in enumerate(statements) if each.is_true == truth]
        chosen.append(f"{number}.{stream.choice(forms)}")
    return Case(None, {"statements": tuple(chosen)})


def _pose(spec: Spec, case: Case) -> Question:
    families, shown = _families(spec), {}
    for place, position in enumerate(case.details["statements"], 1):
        number, form = map(int, position.split("."))
        shown[f"S{place}"] = families[number].statements[form]
    points = Fraction(points_of(spec), len(shown))
    reasons = {name: Reason(each.feedback) for name, each in shown.items()}
    return assemble_own(
        spec,
        case,
        [own_item(spec, name, each.text, TrueFalseField(), points) for name, each in shown.items()],
        accepted={name: TRUE if each.is_true else FALSE for name, each in shown.items()},
        reasons=reasons | {ALL_ITEMS: Reason(unindented(spec.options.reason))},
    )


KIND = Kind(
    name="true-false",
    ask={"statements": DEFAULT_POINTS},
    options=TrueFalseOptions,
    check=_check,
    deal=_deal,
    pose=_pose,
    is_own=True,
    description=Description(
        "True or false", "Your statements, of which each student gets some.", "Your own words"
    ),
)
