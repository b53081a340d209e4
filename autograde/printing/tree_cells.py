"""Finding room on a tree for the cells in which its nodes' values are written."""

from functools import lru_cache
from itertools import pairwise, product

from autograde.drawing.layout import Box, Layout
from autograde.drawing.names import name_width
from autograde.drawing.scene import Point

# To clear the edges, cells may stand this many points further from their node's symbol, and lower.
_SHIFTS = (1, 5, 9, 13)
_DROPS = (0, 2, 4, 6)


@lru_cache(maxsize=64)
def corners_on_tree(
    layout: Layout,
    names: tuple[str, ...],
    nodes: tuple[int, ...],
    size: tuple[float, float],
    clear: float,
) -> tuple[Point, ...]:
    """Return the top left of cells of this size beside each node, or nothing unless all fit.

    Nothing else on the tree comes within `clear` points of them. The nodes' boxes are not drawn.
    """
    taken = [*layout.glyphs, *layout.tags.values(), *layout.estimates.values()]
    taken += [box for node, box in enumerate(layout.boxes) if node not in nodes]
    label_size = layout.style.label_size
    for name, (x, y) in zip(names, layout.labels, strict=True):
        width = name_width(name) * label_size
        taken.append(Box(x - width / 2, y - label_size / 2, width, label_size))
    if max(nodes) >= layout.shape.inner:
        return ()
    for shift, drop in product(_SHIFTS, _DROPS):
        frames = [_beside(layout.glyphs[node], size, clear + shift, drop) for node in nodes]
        if all(
            _is_free(frame, clear, layout, [*taken, *frames[:position]])
            for position, frame in enumerate(frames)
        ):
            return tuple((frame.x, frame.y) for frame in frames)
    return ()


def _beside(glyph: Box, size: tuple[float, float], gap: float, drop: float) -> Box:
    _, middle = glyph.centre
    return Box(glyph.x + glyph.width + gap, middle - size[1] / 2 + drop, *size)


def _is_free(frame: Box, clear: float, layout: Layout, taken: list[Box]) -> bool:
    if frame.x + frame.width > layout.width:
        return False
    room = Box(frame.x - clear, frame.y - clear, frame.width + 2 * clear, frame.height + 2 * clear)
    if any(_overlap(room, box) for box in taken):
        return False
    strokes = (stroke for edge in layout.edges for stroke in pairwise(edge))
    return not any(_crosses(start, end, room) for start, end in strokes)


def _overlap(one: Box, other: Box) -> bool:
    across = one.x < other.x + other.width and other.x < one.x + one.width
    down = one.y < other.y + other.height and other.y < one.y + one.height
    return across and down


def _crosses(start: Point, end: Point, box: Box) -> bool:
    """Return whether a stroke passes through a box, which then has corners on both its sides."""
    (x1, y1), (x2, y2) = start, end
    if not _overlap(box, Box(min(x1, x2), min(y1, y2), abs(x2 - x1), abs(y2 - y1))):
        return False
    sides = {
        (x2 - x1) * (y - y1) > (y2 - y1) * (x - x1)
        for x in (box.x, box.x + box.width)
        for y in (box.y, box.y + box.height)
    }
    return len(sides) > 1
