"""Classical test statistics. One that the class is too small for is None."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import fsum
from statistics import correlation, fmean

# A correlation from 20 students still has a standard error of about 0.23.
LEAST_FOR_DISCRIMINATION = 20
LEAST_FOR_RELIABILITY = 30
_BINS = 10


@dataclass(frozen=True)
class PartStatistics:
    """`facility` is the mean share of the points, and `discrimination` the correlation of the
    part's score with the score on everything else."""

    name: str
    points: float
    facility: float
    discrimination: float | None


def _variance(values: Sequence[float]) -> float:
    mean = fmean(values)
    return fsum((value - mean) ** 2 for value in values) / len(values)


def part_statistics(
    name: str, points: float, scores: Sequence[float], totals: Sequence[float]
) -> PartStatistics:
    discrimination = None
    if len(scores) >= LEAST_FOR_DISCRIMINATION:
        rest = [total - score for total, score in zip(totals, scores, strict=True)]
        # Rounding noise in a constant column must not pass for a correlation.
        if min(_variance(scores), _variance(rest)) > 1e-12:
            discrimination = correlation(scores, rest)
    return PartStatistics(name, points, fmean(scores) / points, discrimination)


def cronbach_alpha(columns: Sequence[Sequence[float]]) -> float | None:
    """Each column holds every student's score on one part."""
    if len(columns) < 2 or len(columns[0]) < LEAST_FOR_RELIABILITY:
        return None
    spread = _variance([fsum(row) for row in zip(*columns, strict=True)])
    if spread < 1e-12:
        return None
    return len(columns) / (len(columns) - 1) * (1 - fsum(map(_variance, columns)) / spread)


def histogram(scores: Sequence[float], most: float) -> list[tuple[float, float, int]]:
    """The lower edge, upper edge and count of each bin. The last bin includes its upper edge."""
    step = next((s for s in (0.5, 1, 2, 5, 10, 20, 50) if most <= 1.5 * _BINS * s), most / _BINS)
    first = min(0, int(min(scores) // step))
    last = max(0, -int(-most // step) - 1)
    counts = [0] * (last - first + 1)
    for score in scores:
        counts[min(int((score + 1e-9) // step), last) - first] += 1
    return [
        ((first + n) * step, min(most, (first + n + 1) * step), c) for n, c in enumerate(counts)
    ]
