"""A question's parts as the two controls that every learning system has: an entry and a pick.

A part that a system could mark wrongly as typed text becomes a choice. Every choice's label
reads back as the answer that it stands for, so responses need no table to be understood.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from autograde.drawing.figure import minus, typeset
from autograde.grading.credit import exact
from autograde.grading.near_misses import choices_for
from autograde.grading.scoring import judge
from autograde.question.answers import member_name, read_stored, stored_amount
from autograde.question.model import (
    OPTION_LETTERS,
    ChoiceField,
    EdgesField,
    Field,
    FunctionField,
    Item,
    NumberField,
    Question,
    SequenceField,
    SubsetField,
    VectorField,
    WindowField,
    options_of,
)
from autograde.tree.numbers import Number, rounded

# A part that is turned into a choice has this many options.
CHOICES = 6
_PLACES = 6
_WRONG_TICKS = "Wrong ticks cost marks."


class Option(NamedTuple):
    label: str
    is_right: bool


@dataclass(frozen=True)
class Gap:
    """One control. With no `options` it is an entry for a number, which is `value` as a decimal."""

    part: str
    caption: str
    points: Number
    value: str = ""
    tolerance: str = "0"
    options: tuple[Option, ...] = ()
    many: bool = False
    is_strict: bool = False
    is_penalised: bool = False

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
        fewer = min(self.rights, len(self.options) - 1 - self.rights)
        return Fraction(1, 1 if self.is_strict else max(1, fewer))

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
    """What a system can score. Each is false where such a part must become a single choice."""

    numbers: bool = True
    tolerances: bool = True
    # The numbers of right options that a pick of many may have; None for any.
    set_sizes: Sequence[int] | None = None
    tied_choices: bool = True


def tasks_of(question: Question, code: str, can: Abilities) -> list[Task]:
    return [_task(question, item, code, can) for item in question.posed.items]


def _task(question: Question, item: Item, code: str, can: Abilities) -> Task:
    field, key, labels = item.field, question.key, question.posed.figure.shape.labels
    captions = item.captions or [labels[node] for node in item.nodes] or [""]
    rights = [key.accepted[part] for part in item.parts]
    is_set = isinstance(field, SubsetField | EdgesField)
    is_native = isinstance(field, ChoiceField) or _is_entry(item, rights, can)
    if is_set:
        size = len(rights[0][0].split())
        is_native = can.set_sizes is None or size in can.set_sizes
    gaps = []
    for part, caption, accepted in zip(item.parts, captions, rights, strict=True):
        points = Fraction(exact(item.points), len(item.parts))
        if not is_native:
            gaps.append(Gap(part, caption, points, options=_converted(question, item, part, code)))
        elif isinstance(field, NumberField):
            gaps.append(Gap(part, caption, points, *_decimal(accepted[0], item.tolerance)))
        else:
            options = _members(question, field, accepted, can.tied_choices)
            is_strict, is_penalised = item.rule != "partial", item.rule == "gate" and not is_set
            gaps.append(
                Gap(part, caption, points, "", "0", options, is_set, is_strict, is_penalised)
            )
    return Task(item.name, _wording(item, is_native), gaps, not is_native)


def _is_entry(item: Item, rights: list[tuple[str, ...]], can: Abilities) -> bool:
    """Whether every box holds a plain number that a student can type as a decimal."""
    if not (isinstance(item.field, NumberField) and can.numbers) or item.field.searched:
        return False
    if item.tolerance != "0":
        return can.tolerances
    return not any("/" in accepted[0] for accepted in rights)


def _decimal(right: str, tolerance: str) -> tuple[str, str]:
    """The tolerance is widened by what rounding the key, or a float, could take away."""
    if tolerance == "0":
        return right, "0"
    slack = Fraction(2, 10**_PLACES)
    return rounded(exact(right), _PLACES), rounded(exact(tolerance) + slack, _PLACES)


def _wording(item: Item, is_native: bool) -> str:
    """The label, less what it says about writing on paper."""
    label = re.sub(r" (Give their labels|Name each by|Write both,)[^.]*\.$", "", item.label)
    label = re.sub(r"^Write (the value of each .*) in its box\.", r"Give \1.", label)
    if not is_native:
        return label if item.nodes or item.captions else f"{label} Choose one."
    if isinstance(item.field, EdgesField):
        return f"{label} Tick only the topmost edge of each part that is cut off. {_WRONG_TICKS}"
    if isinstance(item.field, SubsetField):
        return f"{label} {_WRONG_TICKS}"
    if isinstance(item.field, NumberField) and item.tolerance != "0":
        return f"{label} Give a decimal, to within {rounded(exact(item.tolerance), _PLACES)}."
    return label


def _members(
    question: Question, field: Field, accepted: tuple[str, ...], may_tie: bool
) -> tuple[Option, ...]:
    """An option for each move, leaf, edge or lettered option."""
    assert isinstance(field, ChoiceField | SubsetField | EdgesField)
    shape, is_one = question.posed.figure.shape, isinstance(field, ChoiceField)
    sets = [read_stored(text, field) for text in (accepted if is_one else accepted[:1])]
    right = sorted(member for chosen in sets if isinstance(chosen, frozenset) for member in chosen)
    options = []
    for member in range(1, field.count + 1):
        if texts := options_of(field):
            label = f"({OPTION_LETTERS[member - 1]}) {_unpunctuated(minus(texts[member - 1]))}"
        elif isinstance(field, EdgesField):
            label = f"{shape.labels[shape.parents[member]]}–{shape.labels[member]}"
        else:
            label = f"Move {member}" if is_one else member_name(member, field)
        if may_tie or not is_one or member not in right[1:]:
            options.append(Option(label, member in right))
    # An empty selection is no answer to these systems, so there is always a way to say "none".
    if not is_one:
        options.append(Option("None", not right))
    return (*options, *[Option("None", False)] * (len(options) < 2))


def _converted(question: Question, item: Item, part: str, code: str) -> tuple[Option, ...]:
    """One right option among wrong ones, in an order that says nothing about which it is."""
    posed, key = question.posed, question.key
    right, field = key.accepted[part][0], item.field

    texts = _every_value(question, item, part)
    if right in texts and len(texts) > 1:
        wrong = [
            t for t in texts if judge(read_stored(t, field), part, item, key, posed.figure)[0] < 1
        ]
        texts = [text for text in texts if text == right or text in wrong]
    if right not in texts or len(texts) < 2:
        texts = choices_for(posed, key, item, part, CHOICES, code)
    options = {_label(text, field): text == right for text in texts}
    if len(options) < 2:
        options["None of these"] = False
    return tuple(Option(*pair) for pair in options.items())


def _every_value(question: Question, item: Item, part: str) -> list[str]:
    """All that a node could hold if it holds a leaf's value. Empty for any other part."""
    figure, field = question.posed.figure, item.field
    if not isinstance(field, NumberField | VectorField) or figure.odds:
        return []
    if not (item.nodes or item.captions or item.name.endswith("value")):
        return []
    shape, label = figure.shape, part.partition("-")[0]
    node = shape.labels.index(label) if label in shape.labels and not field.searched else 0
    leaves = {figure.leaves[leaf - shape.inner] for leaf in shape.under[node]} - {""}
    values = sorted(leaves or {"-1", "0", "1"}, key=lambda text: (stored_amount(text).value,))
    if not field.searched:
        return values
    keys = (question.key.accepted[name][0] for name in item.parts)
    signs = ("", "<=", ">=") if any(text[0] in "<>" for text in keys) else ("",)
    return [*(sign + value for sign in signs for value in values), "pruned"]


def _unpunctuated(text: str) -> str:
    """Reports join choices with commas and semicolons, so a label has neither."""
    return re.sub("[,;]", "", text)


def _label(text: str, field: Field) -> str:
    if text == "pruned":
        return "Never reached"
    if options_of(field) and text != "none":
        return " ".join(f"({letter})" for letter in text.split())
    if isinstance(field, WindowField):
        text = "α=" + text[1:-1].replace(", ", " β=")
    if isinstance(field, FunctionField):
        text = _in_cases(text, field.letter)
    if isinstance(field, SequenceField) and field.of == "path":
        text = text.replace(" ", " → ")
    return _unpunctuated(typeset(text))


def _in_cases(formula: str, letter: str) -> str:
    """`max(3, min(x, 7))` as `3 if x < 3 else 7 if x > 7 else x`."""
    low, high = re.search(r"max\(([^,]+),", formula), re.search(r"min\(\w, ([^)]+)\)", formula)
    cases = [
        f"{m[1]} if {letter} {sign} {m[1]} else " for m, sign in ((low, "<"), (high, ">")) if m
    ]
    return "".join(cases) + letter if cases else formula
