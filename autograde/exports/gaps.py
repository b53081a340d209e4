"""A question's parts as the two controls that every learning system has: an entry and a pick.

A part that a system could mark wrongly as typed text becomes a choice. Every choice's label
reads back as the answer that it stands for, so responses need no table to be understood.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from math import ceil, floor
from typing import NamedTuple

from autograde.drawing.figure import minus, typeset
from autograde.exports.gap_choices import offered_answers
from autograde.exports.gap_wording import choice_label, for_screen, move_label, ticks_label
from autograde.fields.answers import NEVER_REACHED
from autograde.fields.base import Field
from autograde.fields.pick_field import cost_of_a_wrong_tick
from autograde.question.model import Item, Question
from autograde.tree.figure import Figure
from autograde.tree.numbers import Number, exact, rounded

# A part that is turned into a choice has this many options.
CHOICES = 6
NONE = "None"
_PLACES = 6


class Option(NamedTuple):
    label: str
    is_right: bool


class Target(NamedTuple):
    """A decimal, and how far from it a right entry may lie."""

    value: str
    tolerance: str = "0"


@dataclass(frozen=True)
class Gap:
    """One control. With no `options` it is an entry for a number, which is `value` as a decimal.

    Every right entry lies within `tolerance` of it. If the key may be rounded, not all that does is
    right: `roundings` lists what is, and `fraction` is the key in lowest terms.
    """

    part: str
    caption: str
    points: Number
    value: str = ""
    tolerance: str = "0"
    options: tuple[Option, ...] = ()
    many: bool = False
    is_strict: bool = False
    is_penalised: bool = False
    roundings: tuple[Target, ...] = ()
    fraction: str = ""

    @property
    def targets(self) -> tuple[Target, ...]:
        """What an entry accepts, for a system that takes several answers. The key comes first."""
        return self.roundings or (Target(self.value, self.tolerance),)

    @property
    def rights(self) -> int:
        return sum(option.is_right for option in self.options)

    @property
    def first_right(self) -> int:
        """Its position among the options, from 1."""
        return next(n for n, option in enumerate(self.options, 1) if option.is_right)

    @property
    def cost(self) -> Fraction:
        """The share of a pick of many that a wrong tick costs, as on paper."""
        boxes_but_none = len(self.options) - 1
        return Fraction(1) if self.is_strict else cost_of_a_wrong_tick(self.rights, boxes_but_none)

    def cost_of(self, label: str) -> Fraction:
        """What ticking this wrong box costs. "None" costs all that the others can earn."""
        return Fraction(1) if label == NONE else self.cost

    @property
    def is_short(self) -> bool:
        return max(len(option.label) for option in self.options) <= 12


class Task(NamedTuple):
    """One item. `is_converted` says that on paper it is written, and here chosen."""

    name: str
    label: str
    gaps: list[Gap]
    is_converted: bool


class Abilities(NamedTuple):
    """What a system can score. A part that it cannot becomes a single choice."""

    numbers: bool = True
    tolerances: bool = True
    # The numbers of right options that a pick of many may have; None for any.
    set_sizes: Sequence[int] | None = None
    tied_choices: bool = True
    # Whether each box of a pick of many can be given a cost of its own.
    weighs_ticks: bool = True


def tasks_of(question: Question, code: str, can: Abilities) -> list[Task]:
    question = for_screen(question)
    return [_task(question, item, code, can) for item in question.posed.items]


def _task(question: Question, item: Item, code: str, can: Abilities) -> Task:
    field, key, labels = item.field, question.key, question.posed.figure.shape.ids
    captions = item.captions or [labels[node] for node in item.nodes] or [""]
    rights = [key.accepted[part] for part in item.parts]
    is_set = item.picks_many
    is_native = item.picks_one or _is_entry(item, rights, can)
    if is_set:
        size = len(rights[0][0].split())
        is_native = can.set_sizes is None or size in can.set_sizes
    gaps = []
    for part, caption, accepted in zip(item.parts, captions, rights, strict=True):
        points = Fraction(exact(item.points), len(item.parts))
        if not is_native:
            options = _converted(question, item, part, code, can)
            gaps.append(Gap(part, caption, points, options=options))
        elif field.is_one_number:
            gaps.append(_entry(Gap(part, caption, points), accepted[0], item))
        else:
            options = _members(question, field, accepted, can.tied_choices)
            is_strict, is_penalised = item.rule != "partial", item.is_penalised
            gaps.append(
                Gap(part, caption, points, "", "0", options, is_set, is_strict, is_penalised)
            )
    label = _wording(item, can) if is_native else choice_label(item)
    return Task(item.name, label, gaps, not is_native)


def _is_entry(item: Item, rights: list[tuple[str, ...]], can: Abilities) -> bool:
    """Whether every box holds a plain number that a student can type as a decimal."""
    if not (item.field.is_one_number and can.numbers) or item.field.may_be_unreached:
        return False
    if item.tolerance != "0":
        return can.tolerances
    if item.places:
        return item.places < _PLACES
    return not any("/" in accepted[0] for accepted in rights)


def _entry(gap: Gap, right: str, item: Item) -> Gap:
    """The gap as an entry whose key is `right`."""
    key = exact(right)
    error = Fraction(1, 2 * 10**item.places) if item.places else exact(item.tolerance)
    if not error:
        return replace(gap, value=right)
    # The tolerance is widened by what rounding the key, or a float, could take away.
    tolerance = rounded(error + Fraction(2, 10**_PLACES), _PLACES)
    gap = replace(gap, value=rounded(key, _PLACES), tolerance=tolerance)
    if not item.places:
        return gap
    return replace(gap, roundings=_roundings(key, item.places), fraction=str(key))


def _roundings(key: Number, least_places: int) -> tuple[Target, ...]:
    """The key, then each correct rounding of it. A half goes either way.

    The first target of a key that has no short decimal covers all its longer roundings.
    """
    written = rounded(key, _PLACES)
    longer = "0" if exact(written) == key else rounded(Fraction(1, 10**_PLACES), _PLACES)
    targets = {written: longer}
    for places in range(least_places, _PLACES):
        unit = Fraction(1, 10**places)
        for neighbour in (floor(key / unit) * unit, ceil(key / unit) * unit):
            if 2 * abs(neighbour - key) <= unit:
                targets.setdefault(rounded(neighbour, places), "0")
    return tuple(Target(value, tolerance) for value, tolerance in targets.items())


def _wording(item: Item, can: Abilities) -> str:
    """The label of a part whose control is of the same sort as on paper."""
    if item.picks_many:
        return ticks_label(item, weighs_ticks=can.weighs_ticks)
    if item.picks_one:
        return item.label if item.options else move_label(item, may_tie=can.tied_choices)
    if item.tolerance != "0":
        return f"{item.label} Give a decimal, to within {rounded(exact(item.tolerance), _PLACES)}."
    if item.places:
        return f"{item.label} Give a decimal: exact, or rounded to {item.places} or more places."
    return item.label


def _members(
    question: Question, field: Field, accepted: tuple[str, ...], may_tie: bool
) -> tuple[Option, ...]:
    """An option for each move, leaf, edge or lettered option."""
    pick = field.pick
    assert pick
    is_one = not pick.many
    sets = [field.read_stored(text) for text in (accepted if is_one else accepted[:1])]
    right = sorted(member for chosen in sets if isinstance(chosen, frozenset) for member in chosen)
    # Where only one option can be right, the label says which of tied moves it is.
    tied = right[1:] if is_one and not may_tie else []
    options = []
    for member in field.members(question.posed.figure):
        if not (pick.options and member.number in tied):
            is_right = member.number in right and member.number not in tied
            options.append(Option(_unpunctuated(minus(member.label)), is_right))
    # An empty selection is no answer to these systems, so there is always a way to say "none".
    if not is_one:
        options.append(Option(NONE, not right))
    elif len(options) < 2:
        options.append(Option(NONE, False))
    return tuple(options)


def _converted(
    question: Question, item: Item, part: str, code: str, can: Abilities
) -> tuple[Option, ...]:
    options = offered_answers(
        question,
        item,
        part,
        count=CHOICES,
        salt=code,
        label=partial(_label, field=item.field, figure=question.posed.figure),
        may_tie=can.tied_choices,
    )
    if len(options) < 2:
        options["None of these"] = False
    return tuple(Option(*pair) for pair in options.items())


def _unpunctuated(text: str) -> str:
    """Reports join choices with commas and semicolons, so a label has neither."""
    return re.sub("[,;]", "", text)


def _label(text: str, field: Field, figure: Figure | None) -> str:
    if text == NEVER_REACHED:
        return "Never reached"
    return _unpunctuated(typeset(field.option_label(field.with_names(text, figure))))
