"""Plain random leaves, payoff vectors and probabilities, and small changes to them."""

from fractions import Fraction
from itertools import pairwise
from math import floor

from autograde.generate.request import Request, Span
from autograde.generate.stream import Stream
from autograde.tree.model import CHANCE, LETTERS, Shape, Tree
from autograde.tree.numbers import Number, Value, Vector, simplest

# Where ties are needed, about one leaf in this many repeats another.
_LEAVES_PER_REPEAT = 4
# Under a max-sum, one vector in this many may total less.
_VECTORS_PER_SHORT_SUM = 4
# A chance node with more outcomes than this has its probabilities in hundredths.
_MOST_OUTCOMES_IN_TENTHS = 5
# The ways to nudge a tree, each listed as often as it should be tried.
_NUDGES = ("odds", "swap", "swap", "redraw", "redraw", "redraw")


def draw_numbers(span: Span, count: int, request: Request, stream: Stream) -> list[int]:
    """Draw numbers that differ if there is room, and then repeat some if ties are needed."""
    if span.size < count:
        return [stream.between(*span) for _ in range(count)]
    numbers = stream.sample(span.low, span.high, count)
    if request.needs_ties:
        for _ in range(1 + count // _LEAVES_PER_REPEAT):
            numbers[stream.below(count)] = stream.choice(numbers)
    return numbers


def from_scores(shape: Shape, scores: list[int], request: Request, stream: Stream) -> Tree:
    """Return a tree whose leaves are worth `scores` to the search, drawing all else."""
    if request.payoffs == 1:
        return Tree(shape, tuple(scores), draw_odds(shape, stream))
    own = LETTERS.index(shape.players[0])
    if request.rules.payoff == "difference":
        return Tree(shape, tuple(_with_lead(lead, own, request, stream) for lead in scores))
    others = range(request.payoffs - 1)
    columns = [draw_numbers(request.values, len(scores), request, stream) for _ in others]
    columns.insert(own, scores)
    return Tree(shape, tuple(zip(*columns, strict=True)))


def draw_tree(shape: Shape, request: Request, stream: Stream) -> Tree:
    """Fill a shape with random leaves and probabilities, aiming at no pattern."""
    count = shape.leaf_count
    if request.rules.max_sum is not None:
        return Tree(shape, tuple(_draw_vector(request, stream) for _ in range(count)))
    return from_scores(shape, draw_numbers(request.scores, count, request, stream), request, stream)


def _draw_shares(total: int, count: int, span: Span, stream: Stream) -> list[int]:
    """Draw `count` numbers within `span` that add up to `total`."""
    shares = []
    for left in reversed(range(count)):
        least = max(span.low, total - left * span.high)
        shares.append(stream.between(least, min(span.high, total - left * span.low)))
        total -= shares[-1]
    return stream.shuffled(shares)


def _with_lead(lead: int, own: int, request: Request, stream: Stream) -> Vector:
    """Draw a vector in which payoff `own` minus all the others is `lead`."""
    (low, high), others = request.values, request.payoffs - 1
    mine = stream.between(max(low, lead + others * low), min(high, lead + others * high))
    vector = _draw_shares(mine - lead, others, request.values, stream)
    vector.insert(own, mine)
    return tuple(vector)


def _draw_vector(request: Request, stream: Stream) -> Vector:
    values, count = request.values, request.payoffs
    if request.rules.max_sum is None:
        return tuple(stream.between(*values) for _ in range(count))
    # Payoffs that use the whole sum make cutoffs likely; the rest add variety.
    total = min(floor(request.rules.max_sum), count * values.high)
    if stream.below(_VECTORS_PER_SHORT_SUM) == 0:
        total = stream.between(count * values.low, total)
    return tuple(_draw_shares(total, count, values, stream))


def draw_odds(shape: Shape, stream: Stream) -> tuple[tuple[Number, ...], ...]:
    """Draw the probabilities at a shape's chance nodes, as `Tree.odds` holds them."""
    if CHANCE not in shape.players:
        return ()
    return tuple(
        _draw_probabilities(len(children), stream) if player == CHANCE else ()
        for children, player in zip(shape.children, shape.players, strict=True)
    )


def _draw_probabilities(count: int, stream: Stream) -> tuple[Number, ...]:
    """Draw tenths where that leaves a choice, so that the sums can be done by hand."""
    whole = 10 if count <= _MOST_OUTCOMES_IN_TENTHS else 100
    cuts = [0, *sorted(stream.sample(1, whole - 1, count - 1)), whole]
    return tuple(simplest(Fraction(high - low, whole)) for low, high in pairwise(cuts))


def nudge(tree: Tree, request: Request, stream: Stream) -> Tree:
    """Return the tree with a leaf redrawn, two leaves swapped, or one node's odds redrawn."""
    leaves, odds = list(tree.leaves), list(tree.odds)
    first, second = stream.below(len(leaves)), stream.below(len(leaves))
    way = stream.choice(_NUDGES)
    if way == "odds" and odds:
        node = stream.choice([node for node, chances in enumerate(odds) if chances])
        odds[node] = _draw_probabilities(len(odds[node]), stream)
    elif way in ("odds", "swap"):
        leaves[first], leaves[second] = leaves[second], leaves[first]
    else:
        # This is drawn even for a vector: leaving it out would change every seed's trees.
        fresh: Value = stream.between(*request.values)
        leaves[first] = _draw_vector(request, stream) if tree.has_vectors else fresh
    return Tree(tree.shape, tuple(leaves), tuple(odds))


def swap_moves(tree: Tree, first: int, second: int) -> Tree:
    """Exchange the leaves under two moves that have subtrees of the same shape."""
    width = tree.shape.leaf_count // len(tree.shape.children[0])
    one = slice((first - 1) * width, first * width)
    other = slice((second - 1) * width, second * width)
    leaves = list(tree.leaves)
    leaves[one], leaves[other] = leaves[other], leaves[one]
    return Tree(tree.shape, tuple(leaves), tree.odds)
