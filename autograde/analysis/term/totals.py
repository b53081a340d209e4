"""One student's total for a term, worked out exactly."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import lcm
from typing import NamedTuple

from autograde.analysis.term.weights import Block


class Total(NamedTuple):
    """A `share` of full marks, and that in each group by name. None says that nothing counts.

    `dropped` has the positions of exams.
    """

    share: Fraction | None
    groups: dict[str, Fraction | None]
    dropped: list[int]


def total_of(shares: Mapping[int, Fraction], blocks: Sequence[Block]) -> Total:
    """Return the total of a student who earned these shares of the exams at these positions.

    The weight of an exam that is not among them goes to the rest of its block, and that of a block
    with none to the other blocks.
    """
    means, weights, groups, dropped = [], [], {}, []
    for block in blocks:
        exams = [exam for exam, weight in block.exams.items() if weight and exam in shares]
        mean = None
        if exams:
            marks, parts = [shares[exam] for exam in exams], [block.exams[exam] for exam in exams]
            mean, left_out = best_mean(marks, parts, block.drop)
            dropped += [exams[place] for place in left_out]
            if block.share:
                means.append(mean)
                weights.append(block.share)
        if block.name:
            groups[block.name] = mean
    return Total(best_mean(means, weights, 0)[0] if means else None, groups, sorted(dropped))


def best_mean(
    marks: Sequence[Fraction], weights: Sequence[Fraction], drop: int
) -> tuple[Fraction, list[int]]:
    """Return the highest weighted mean that dropping `drop` marks can leave, and their places.

    One mark is always kept. Of equally good choices, the earliest marks go. With unequal weights
    the lowest need not be the best to drop, so each round drops those that pull the last round's
    mean down most, until it rises no more.
    """
    numerators, denominator = _over_one_denominator(marks)
    sizes, _ = _over_one_denominator(weights)
    places, drop = range(len(marks)), min(drop, len(marks) - 1)
    earned, possible = sum(numerators[at] * sizes[at] for at in places), sum(sizes)
    order = list(places)
    while drop:
        pulls = [sizes[at] * (numerators[at] * possible - earned) for at in places]
        order = sorted(places, key=pulls.__getitem__)
        kept = order[drop:]
        earned = sum(numerators[at] * sizes[at] for at in kept)
        possible = sum(sizes[at] for at in kept)
        if not sum(pulls[at] for at in kept):
            break
    return Fraction(earned, possible * denominator), sorted(order[:drop])


def _over_one_denominator(numbers: Sequence[Fraction]) -> tuple[list[int], int]:
    """Return the numerators and their denominator. Whole numbers are far quicker to work with."""
    common = lcm(*[number.denominator for number in numbers])
    return [number.numerator * (common // number.denominator) for number in numbers], common
