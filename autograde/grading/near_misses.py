"""Plausible wrong answers to any part: for a simulated student, or as the options of a choice."""

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import chain, combinations, islice, product
from math import inf
from random import Random

from autograde.grading.credit import exact
from autograde.grading.scoring import judge
from autograde.question.answers import Amount, Unreadable, plainest, read_answer, read_stored
from autograde.question.model import (
    AlgebraField,
    ChoiceField,
    Figure,
    FormulaField,
    FunctionField,
    Item,
    Key,
    Posed,
    RangeField,
    SequenceField,
    SetField,
    ValuesField,
    WindowField,
)
from autograde.tree.numbers import Number, plain, simplest

_NEAREST = 16
_NUMBER = re.compile(r"-?\d+(?:[./]\d+)?")


def choices_for(posed: Posed, key: Key, item: Item, part: str, count: int, salt: str) -> list[str]:
    """The key among up to `count` - 1 answers that the marker rejects, shuffled by `salt`.

    Some come from named mistakes. The rest form a chain of small slips with the key at a random
    place in it: if each were one slip from the key, the key would be the one most like the others.
    """
    figure, field, right = posed.figure, item.field, key.accepted[part][0]
    chosen, rng = [right], Random(f"{salt} {part}")

    def shuffled(texts: Iterable[str]) -> list[str]:
        return sorted(texts, key=lambda text: rng.random())

    def take(texts: Iterable[str]) -> str | None:
        for text in texts:
            answer = read_answer(text, field, figure)
            if answer is not None and not isinstance(answer, Unreadable):
                text = plainest(answer, field)
                if text not in chosen and judge(answer, part, item, key, figure)[0] < 1:
                    chosen.append(text)
                    return text
        return None

    def step(start: str) -> str | None:
        near = slips(start, item, figure)
        nearest = shuffled(islice(near, _NEAREST))
        if isinstance(field, RangeField | FunctionField):
            nearest.sort(key=lambda text: _form(text) != _form(right))
        return take(chain(nearest, near))

    position = posed.parts.index(part)
    named = shuffled(
        text for p in key.predictions for text in p.answers[position].split("|") if text
    )
    for _ in range(count // 3):
        take(named)
    before = int(rng.random() * (count - len(chosen) + 1))
    for length in (before, count - len(chosen) - before):
        end = right
        for _ in range(length):
            end = step(end) or step(right) or right
    return shuffled(chosen)


def _form(text: str) -> str:
    """A range or function without its numbers and direction. Keys favour some forms, such as ≤."""
    return _NUMBER.sub("", text).replace(">", "<")


def slips(right: str, item: Item, figure: Figure) -> Iterator[str]:
    """Texts that are one small change from `right`. Some may be right too, or unreadable."""
    field, answer = item.field, read_stored(right, item.field)
    numbers = sorted(
        {text for leaf in figure.leaves for text in _NUMBER.findall(leaf)} or {"-1", "0", "1"},
        key=exact,
    )
    if isinstance(field, SetField) and isinstance(answer, frozenset):
        # The last leaves come first, since they are the likeliest to be pruned.
        for member in range(field.count, 0, -1):
            is_one = isinstance(field, ChoiceField)
            yield plainest(frozenset([member]) if is_one else answer ^ {member}, field)
    elif isinstance(field, SequenceField):
        yield from _sequences(right.split(), field, figure)
    elif isinstance(field, ValuesField):
        values = right.split(", ")
        for one, other in sorted(combinations(range(len(values)), 2), key=lambda p: p[1] - p[0]):
            swapped = list(values)
            swapped[one], swapped[other] = values[other], values[one]
            yield ", ".join(swapped)
    elif isinstance(field, WindowField):
        alpha, beta = ("-inf", "inf") if right == "pruned" else right[1:-1].split(", ")
        windows = [(alpha, "inf"), ("-inf", beta)]
        windows += [pair for n in numbers for pair in ((n, beta), (alpha, n))]
        yield "pruned"
        yield from (
            f"({a}, {b})"
            for a, b in windows
            if item.name != "windows" or "inf" in a + b or exact(a) < exact(b)
        )
    elif isinstance(field, AlgebraField):
        yield from _algebra(right, field, numbers)
    elif isinstance(answer, Amount) and answer.value is not None:
        is_value = bool(item.nodes or item.captions or item.name.endswith("value"))
        if isinstance(answer.value, tuple) or (is_value and not figure.odds):
            yield from _renumbered(right, numbers)
        if not isinstance(answer.value, tuple):
            yield from map(
                plain, _neighbours(answer.value, is_value, len(figure.leaves), item.name)
            )
    else:
        yield from [*figure.leaves, *numbers]


def _neighbours(number: Number, is_value: bool, leaves: int, part: str) -> Iterator[Number]:
    """Numbers of the same look. One that is no node's value is a count or a loss."""
    unit = Fraction(1, 10 if "." in plain(number) else number.denominator)
    least, most = (1, leaves) if part in ("evaluated", "fewest") else (0, inf)
    near = (simplest(number + step * unit) for step in (1, -1, 2, -2, 3, -3))
    return (other for other in near if is_value or least <= other <= most)


def _renumbered(text: str, numbers: list[str]) -> Iterator[str]:
    """The text with one of its numbers replaced, by the nearest of `numbers` first."""
    changes = [
        (
            abs(exact(number) - exact(found[0])),
            re.sub(rf"(?<![\d./-]){re.escape(found[0])}(?![\d./])", number, text),
        )
        for found in _NUMBER.finditer(text)
        for number in numbers
    ]
    yield from (changed for _, changed in sorted(changes))


def _algebra(right: str, field: AlgebraField, numbers: list[str]) -> Iterator[str]:
    if isinstance(field, FormulaField):
        changes = (("- 1", "+ 1"), ("+ 1", "- 1"), ("2", "3"), ("3", "2"), ("ceil", "floor"))
        for old, new in (*changes, ("floor", "ceil"), ("- 1", f"- {field.letters[0]}")):
            yield right.replace(old, new, 1)
            yield new.join(right.rsplit(old, 1))
        return
    if isinstance(field, RangeField):
        yield re.sub("[<>]=?", lambda sign: sign[0][0] + "=" * (len(sign[0]) == 1), right, count=1)
        yield right.translate(str.maketrans("<>", "><"))
    for text in _renumbered(right, numbers):
        ends = [exact(number) for number in _NUMBER.findall(text)]
        if ends == sorted(set(ends)):
            yield text
    for number, form in product(numbers, ("{0} <= {1}", "{0} > {1}", "min({0}, {1})")):
        yield form.format(field.letter, number)


def _sequences(labels: list[str], field: SequenceField, figure: Figure) -> Iterator[str]:
    shape = figure.shape
    if field.of == "path":
        for leaf in shape.under[0]:
            path = [leaf]
            while path[-1]:
                path.append(shape.parents[path[-1]])
            yield " ".join(shape.labels[node] for node in reversed(path))
    elif field.of == "leaves":
        leaves = shape.labels[shape.inner :]
        ordered = leaves if labels[0] != leaves[-1] else leaves[::-1]
        for toggled in ordered[:0:-1]:
            yield " ".join(leaf for leaf in ordered if (leaf in labels) != (leaf == toggled))
    else:
        for under in shape.under[: shape.inner]:
            places = [labels.index(shape.labels[leaf]) for leaf in under]
            start, stop = min(places), max(places) + 1
            yield " ".join([*labels[:start], *labels[start:stop][::-1], *labels[stop:]])
        yield " ".join(shape.labels[shape.inner :])
