"""Giving whole numbers to the leaves of a pattern."""

from itertools import pairwise

from autograde.generate.patterns import Pattern, PatternLink
from autograde.generate.request import Request
from autograde.generate.stream import Stream
from autograde.tree.model import Shape

# Where ties are needed, up to about one in this many of the possible ones is made.
_TESTS_PER_TIE = 3


def value_pattern(
    pattern: Pattern, shape: Shape, move: int, request: Request, stream: Stream
) -> list[int] | None:
    """Draw scores for the leaves that follow the pattern, or return None if it has no room.

    `move` is the best move. The pattern is changed to meet the request.
    """
    best_span = shape.under[shape.children[0][move - 1]]
    winning = range(best_span.start - shape.inner, best_span.stop - shape.inner)
    lifted = 0
    if "high-leaf" in request.traps:
        if not _lift(pattern, winning, request, stream):
            return None
        lifted = request.high_leaves

    has_room = request.scores.size >= shape.leaf_count
    if has_room and (request.distinct or not (request.needs_ties and lifted)):
        values = _distinct_values(pattern, lifted, request, stream)
    else:
        values = _repeating_values(pattern, winning, request, stream)

    if values and request.needs_ties and pattern.tests:
        for _ in range(stream.between(1, 1 + len(pattern.tests) // _TESTS_PER_TIE)):
            leaf, bound = stream.choice(pattern.tests)
            values[leaf] = values[bound]
    return values


def _distinct_values(
    pattern: Pattern, lifted: int, request: Request, stream: Stream
) -> list[int] | None:
    """Draw a different score for each leaf. The top `lifted` must beat the best by the margin."""
    scores, ranking = request.scores, pattern.ranking
    count = len(ranking)
    # Keep some values back, to open a gap as wide as the margin somewhere above the best leaf.
    spare = request.margin - 1 if scores.size >= count + request.margin - 1 else 0
    ideal = sorted(stream.sample(scores.low, scores.high - spare, count))
    if not lifted:
        return _fit(ranking, ideal, [], scores.low, scores.high)
    above_gap = stream.between(ranking.index(pattern.best) + 1, count - lifted)
    ideal[above_gap:] = [value + spare for value in ideal[above_gap:]]
    pattern.links += [PatternLink(below, above, 1) for below, above in pairwise(ranking)]
    return _fit(ranking, ideal, pattern.links, scores.low, scores.high)


def _repeating_values(
    pattern: Pattern, winning: range, request: Request, stream: Stream
) -> list[int] | None:
    """Draw scores that may be equal wherever the links allow it."""
    if request.single_best:
        # No leaf under another move may tie with the best one.
        pattern.links += [
            PatternLink(below, above, 1)
            for below, above, _ in pattern.links
            if pattern.best in (below, above) and not (below in winning and above in winning)
        ]
    low, high = request.scores
    ideal = sorted(stream.between(low, high) for _ in pattern.ranking)
    return _fit(pattern.ranking, ideal, pattern.links, low, high)


def _lift(pattern: Pattern, winning: range, request: Request, stream: Stream) -> bool:
    """Move leaves of losing moves to the top of the ranking. Tell whether enough could go."""
    ranking = pattern.ranking
    top: list[int] = []  # Highest first.
    for _ in range(request.high_leaves):
        held = {link.below for link in pattern.links if link.above not in top}
        free = [leaf for leaf in ranking if leaf not in held and leaf not in winning]
        if not free:
            return False
        top.append(stream.choice(free))
        ranking.remove(top[-1])
    highest, lowest = top[0], top[-1]
    pattern.links += [PatternLink(leaf, lowest, 1) for leaf in ranking]
    for above, below in pairwise(top):
        # Only the highest leaf has to be unique.
        pattern.links.append(PatternLink(below, above, 1 if above == highest else 0))
    pattern.links.append(PatternLink(pattern.best, lowest, request.margin))
    ranking += reversed(top)
    return True


def _fit(
    ranking: list[int], ideal: list[int], links: list[PatternLink], low: int, high: int
) -> list[int] | None:
    """Give each leaf its rank's ideal value, moved no further than the links require.

    Return None if the links do not fit between `low` and `high`.
    """
    values = [0] * len(ranking)
    if not links:
        for leaf, value in zip(ranking, ideal, strict=True):
            values[leaf] = value
        return values
    upward: list[list[PatternLink]] = [[] for _ in ranking]
    for link in links:
        upward[link.below].append(link)
    floors, ceilings = [low] * len(ranking), [high] * len(ranking)
    for leaf in reversed(ranking):
        for _, above, gap in upward[leaf]:
            ceilings[leaf] = min(ceilings[leaf], ceilings[above] - gap)
    if min(ceilings) < low:
        return None
    for leaf, value in zip(ranking, ideal, strict=True):
        values[leaf] = min(max(value, floors[leaf]), ceilings[leaf])
        for _, above, gap in upward[leaf]:
            floors[above] = max(floors[above], values[leaf] + gap)
    return values
