"""Finding room on a tree for the cells in which its nodes' values are written."""

from functools import lru_cache
from itertools import pairwise, product

from autograde.drawing.layout import Box, Layout
from autograde.drawing.names import name_width
from autograde.drawing.scene import Point

# To clear the edges, cells may stand this many points further from their node's symbol, and lower
# or higher.
_SHIFTS = (1, 2, 5, 9, 13)
_DROPS = (0, -2, 2, -4, 4, 6)
# Cells are this many times as far from the next node's label as from their own node, or more.
_FURTHER_FROM_THE_NEXT = 1.5


@lru_cache(maxsize=64)
def corners_on_tree(
    layout: Layout,
    names: tuple[str, ...],
    nodes: tuple[int, ...],
    size: tuple[float, float],
    clear: float,
) -> tuple[Point, ...]:
    """Return the top left of cells of this size beside each node, or nothing unless all fit.

    Nothing else on the tree comes within `clear` points of them, and they are plainly nearer to
    their own node than to the next. The nodes' boxes are not drawn.
    """
    if max(nodes) >= layout.shape.inner:
        return ()
    taken = [*layout.glyphs, *layout.tags.values(), *layout.estimates.values()]
    taken += [box for node, box in enumerate(layout.boxes) if node not in nodes]
    label_size = layout.style.label_size
    for name, (x, y) in zip(names, layout.labels, strict=True):
        width = name_width(name) * label_size
        taken.append(Box(x - width / 2, y - label_size / 2, width, label_size))
    frames: dict[int, Box] = {}
    depths = layout.shape.depths
    for depth in sorted({depths[node] for node in nodes}):
        level = [node for node in nodes if depths[node] == depth]
        found = _frames_on_level(layout, level, size, clear, [*taken, *frames.values()])
        if not found:
            return ()
        frames.update(zip(level, found, strict=True))
    return tuple((frames[node].x, frames[node].y) for node in nodes)


def _frames_on_level(
    layout: Layout, level: list[int], size: tuple[float, float], clear: float, taken: list[Box]
) -> list[Box]:
    """Return a frame beside each of a level's nodes, all placed alike and as near as can be."""
    for shift, drop in product(_SHIFTS, _DROPS):
        gap = clear + shift
        frames = [_beside(layout.glyphs[node], size, gap, drop) for node in level]
        if all(
            _is_free(frame, clear, layout, [*taken, *frames[:position]])
            and _has_room_after(frame, _FURTHER_FROM_THE_NEXT * gap, taken)
            for position, frame in enumerate(frames)
        ):
            return frames
    return []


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


def _has_room_after(frame: Box, room: float, taken: list[Box]) -> bool:
    after = Box(frame.x + frame.width, frame.y, room, frame.height)
    return not any(_overlap(after, box) for box in taken)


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
