"""The shapes that a request allows."""

from functools import lru_cache

from autograde.generate.request import Request
from autograde.generate.stream import Stream
from autograde.tree.model import Branch, Shape, flatten
from autograde.tree.numbers import Value

# How often a node of a ragged tree stops early, where it may.
_EARLY_LEAVES = 0.3


def is_fixed(request: Request) -> bool:
    """Tell whether the request allows only one shape."""
    return request.depth.size == 1 and all(level.size == 1 for level in request.branching)


def _branch(request: Request, level: int, children: list[Branch | Value]) -> Branch:
    """Return an inner node at `level`, from 0. Its odds only say whether it is a chance node."""
    is_chance = level + 1 in request.chance_levels
    return Branch(tuple(children), (1,) * len(children) if is_chance else ())


@lru_cache(maxsize=64)
def fullest(request: Request) -> Shape:
    """Return the shape with the most children everywhere. No allowed shape can prune more."""
    node: Branch | Value = 0
    for level in reversed(range(request.depth.high)):
        node = _branch(request, level, [node] * request.branching[level].high)
    assert isinstance(node, Branch)
    return flatten(node, request.turns).shape


def draw_shape(request: Request, stream: Stream, moves: int, fullness: float) -> Shape | None:
    """Draw a shape with this many moves at the root. Give None if its depth or size is wrong.

    `fullness`, from 0 to 1, leans towards the fullest shape, which the most pruning needs.
    """
    leaf_depths = set()

    def grow(level: int) -> Branch | Value:
        stops = level >= request.depth.low and stream.fraction() < _EARLY_LEAVES * (1 - fullness)
        if level == request.depth.high or stops:
            leaf_depths.add(level)
            return 0
        low, high = request.branching[level]
        count = high if stream.fraction() < fullness else stream.between(low, high)
        return _branch(request, level, [grow(level + 1) for _ in range(count)])

    root = _branch(request, 0, [grow(1) for _ in range(moves)])
    lacks_raggedness = request.depth.size > 1 and len(leaf_depths) == 1
    if request.depth.high not in leaf_depths or lacks_raggedness:
        return None
    shape, wanted = flatten(root, request.turns).shape, request.leaves
    return shape if wanted is None or wanted.low <= shape.leaf_count <= wanted.high else None
