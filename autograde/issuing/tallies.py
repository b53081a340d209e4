"""Tallies of the right answers to one question over a class, and the columns that it needs."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TypeAlias

from autograde.issuing.author import PackedVariant

# For each item and each of its parts, how often each answer is the key.
Tally: TypeAlias = dict[str, dict[str, Counter[str]]]


def add_parts(tally: Tally, item: str, parts: Iterable[str]) -> None:
    """Give these parts of an item a place in the tally, without counting any answer."""
    counters = tally.setdefault(item, {})
    for part in parts:
        if part not in counters:
            counters[part] = Counter()


def count_answers(tally: Tally, variant: PackedVariant) -> None:
    """Add the key of one variant to the tally."""
    for item, answers in variant.answers.items():
        add_parts(tally, item, answers)
        counters = tally[item]
        for part, answer in answers.items():
            counters[part][answer] += 1


def columns_of(question_id: str, tally: Tally) -> Iterator[str]:
    """Yield a column for every part that some paper has: trees differ in their nodes."""
    for parts in tally.values():
        for part in sorted(parts, key=_column_order):
            yield f"{question_id}.{part}"


def _column_order(part: str) -> tuple[bool, int, str]:
    """Inner nodes come before leaves, and N2 before N10."""
    is_leaf = part.startswith("L")
    return is_leaf, len(part), part
