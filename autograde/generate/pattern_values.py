"""Giving whole numbers to the leaves of a pattern."""

from autograde.generate.patterns import Pattern, PatternLink
from autograde.generate.request import Request
from autograde.generate.stream import Stream
from autograde.tree.model import Shape


def value_pattern(
    pattern: Pattern, shape: Shape, move: int, request: Request, stream: Stream
) -> list[int] | None:
    """Scores for the leaves that follow the pattern, or None if this one has no room for them."""
    scores, count = request.scores, shape.leaf_count
    best_span = shape.under[shape.children[0][move - 1]]
    winning = range(best_span.start - shape.inner, best_span.stop - shape.inner)
    links, ranking = pattern.links, pattern.ranking
    lifted = 0
    if "high-leaf" in request.traps:
        if not _lift(pattern, winning, request, stream):
            return None
        lifted = request.high_leaves

    if scores.size >= count and (request.distinct or not (request.needs_ties and lifted)):
        spread = request.margin - 1 if scores.size >= count + request.margin - 1 else 0
        ideal = sorted(stream.sample(scores.low, scores.high - spread, count))
        if lifted:
            step = stream.between(ranking.index(pattern.best) + 1, count - lifted)
            ideal[step:] = [value + spread for value in ideal[step:]]
            links += [PatternLink(ranking[rank - 1], ranking[rank], 1) for rank in range(1, count)]
        values = _fit(ranking, ideal, links if lifted else [], scores.low, scores.high)
    else:
        if request.single_best:
            links += [
                PatternLink(below, above, 1)
                for below, above, _ in links
                if pattern.best in (below, above) and not (below in winning and above in winning)
            ]
        ideal = sorted(stream.between(*scores) for _ in range(count))
        values = _fit(ranking, ideal, links, scores.low, scores.high)

    if values and request.needs_ties and pattern.tests:
        for _ in range(1 + stream.below(1 + len(pattern.tests) // 3)):
            leaf, bound = stream.choice(pattern.tests)
            values[leaf] = values[bound]
    return values


def _lift(pattern: Pattern, winning: range, request: Request, stream: Stream) -> bool:
    """Move leaves of losing moves to the top of the ranking, where the pattern lets them go."""
    ranking, top = pattern.ranking, list[int]()
    for _ in range(request.high_leaves):
        held = {below for below, above, _ in pattern.links if above not in top}
        free = [leaf for leaf in ranking if leaf not in held and leaf not in winning]
        if not free:
            return False
        top.append(stream.choice(free))
        ranking.remove(top[-1])
    pattern.links += [PatternLink(leaf, top[-1], 1) for leaf in ranking]
    pattern.links += [
        PatternLink(top[rank], top[rank - 1], int(rank == 1)) for rank in range(1, len(top))
    ]
    pattern.links.append(PatternLink(pattern.best, top[-1], request.margin))
    ranking += reversed(top)
    return True


def _fit(
    ranking: list[int], ideal: list[int], links: list[PatternLink], low: int, high: int
) -> list[int] | None:
    """Move each rank's ideal value no further than the links require."""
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
