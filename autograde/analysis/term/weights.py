"""How much each exam counts in a term: the settings, and the exact shares that they come to."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from autograde.errors import ExamError, quote, suggest
from autograde.record import Record
from autograde.tree.numbers import read_number, rounded
from autograde.words import listed

MAX_GROUP_NAME = 200


class ExamGroup(Record, frozen=True):
    """Exams that share one `weight`. Each student's `drop` lowest among them do not count."""

    name: str
    exams: Sequence[str]
    weight: str | int = ""
    drop: int = 0


class Weighting(Record, frozen=True):
    """The settings of a term. `weights` has those of exams, by name, within any group.

    A weight such as `30%` takes that share. Plain numbers divide what is left, and the default is
    1. `drop` is for a term with no groups. With `no_paper_is_zero`, an exam counts as 0 for a
    student who had no paper in it.
    """

    weights: Mapping[str, str | int] = {}
    groups: Sequence[ExamGroup] = ()
    drop: int = 0
    no_paper_is_zero: bool = False


class Block(NamedTuple):
    """A group, or with no `name` an exam by itself, and its `share` of the term.

    `exams` has each one's share of the block, by its position in the term.
    """

    name: str
    share: Fraction
    exams: dict[int, Fraction]
    drop: int = 0


def blocks_of(weighting: Weighting, names: Sequence[str]) -> tuple[list[Block], list[str]]:
    """Return the blocks that the exams with these names fall into, and notices."""
    _check(weighting, names)
    notices: list[str] = []
    positions = {name: position for position, name in enumerate(names)}

    def block_of(group: ExamGroup, share: Fraction) -> Block:
        exams = sorted(set(group.exams), key=names.index)
        shares = _shares([(exam, weighting.weights.get(exam, "")) for exam in exams], notices)
        by_position = {positions[exam]: part for exam, part in zip(exams, shares, strict=True)}
        if group.drop >= len(exams):
            notices.append(
                f"{group.name or 'The term'} has too few exams to drop {group.drop}, "
                "so each student's best one is kept."
            )
        return Block(group.name, share, by_position, group.drop)

    groups = [group for group in weighting.groups if group.exams]
    if not groups:
        return [block_of(ExamGroup("", names, drop=weighting.drop), Fraction(1))], notices
    grouped = {exam for group in groups for exam in group.exams}
    alone = [name for name in names if name not in grouped]
    weights = [(group.name, group.weight) for group in groups]
    shares = _shares(weights + [(name, weighting.weights.get(name, "")) for name in alone], notices)
    blocks = [block_of(group, share) for group, share in zip(groups, shares, strict=False)]
    for name, share in zip(alone, shares[len(groups) :], strict=True):
        blocks.append(Block("", share, {positions[name]: Fraction(1)}))
    return blocks, notices


def _check(weighting: Weighting, names: Sequence[str]) -> None:
    for name in [*weighting.weights, *(exam for g in weighting.groups for exam in g.exams)]:
        if name not in names:
            raise ExamError(f"the term has no exam {quote(name)}. {suggest(name, names)}")
    for drop in (weighting.drop, *(group.drop for group in weighting.groups)):
        if not isinstance(drop, int) or drop < 0:
            raise ExamError(f"{quote(str(drop))} cannot be dropped. Give a whole number from 0.")
    if weighting.drop and any(group.exams for group in weighting.groups):
        raise ExamError("with groups, marks are dropped within a group. Say which group drops one.")
    group_of: dict[str, str] = {}
    for number, group in enumerate(weighting.groups):
        if not 0 < len(group.name.strip()) <= MAX_GROUP_NAME:
            raise ExamError(f"give each group a name, of at most {MAX_GROUP_NAME} characters.")
        if any(group.name == earlier.name for earlier in weighting.groups[:number]):
            raise ExamError(f"two groups are called {quote(group.name)}. Rename one.")
        _read_weight(group.name, group.weight)
        for exam in group.exams:
            if group_of.setdefault(exam, group.name) != group.name:
                raise ExamError(
                    f"{quote(exam)} is in both {quote(group_of[exam])} and {quote(group.name)}. "
                    "Take it out of one."
                )


class _Weight(NamedTuple):
    amount: Fraction
    is_per_cent: bool
    is_given: bool


def _read_weight(name: str, given: object) -> _Weight:
    text = str(given).strip()
    try:
        amount = Fraction(read_number(text.removesuffix("%").rstrip() if text else "1"))
    except ValueError:
        amount = Fraction(-1)
    if amount < 0:
        raise ExamError(
            f"the weight of {quote(name)} cannot be {quote(text)}. "
            "Give a share such as 30%, or a number from 0 such as 2 or 1.5."
        )
    return _Weight(amount, text.endswith("%"), bool(text))


def _shares(given: Sequence[tuple[str, object]], notices: list[str]) -> list[Fraction]:
    """Return the shares of some named weights, which add up to 1. Add to `notices` if in doubt."""
    names = [name for name, _ in given]
    weights = [_read_weight(name, weight) for name, weight in given]
    fixed = sum(weight.amount for weight in weights if weight.is_per_cent)
    loose = sum(weight.amount for weight in weights if not weight.is_per_cent)
    adding_up = f"weights of {listed(names, most=5)} add up to {rounded(fixed, 4)}%"
    if fixed > 100:
        raise ExamError(f"the {adding_up}. Lower them to 100%, or give plain numbers.")
    if not fixed and not loose:
        raise ExamError(f"every weight of {listed(names, most=5)} is 0. Give one of them more.")
    if fixed < 100 and not loose:
        notices.append(f"The {adding_up}, so they are scaled up to 100%.")
    unset = [name for name, weight in zip(names, weights, strict=True) if not weight.is_given]
    if unset and fixed == 100:
        notices.append(f"The percentages leave no weight for {listed(unset, most=5)}.")
    elif unset and any(weight.is_given and not weight.is_per_cent for weight in weights):
        notices.append(f"No weight is set for {listed(unset, most=5)}, so it is 1.")
    unit = Fraction(100 - fixed, loose) if loose else Fraction(0)
    amounts = [weight.amount * (1 if weight.is_per_cent else unit) for weight in weights]
    return [amount / sum(amounts) for amount in amounts]
