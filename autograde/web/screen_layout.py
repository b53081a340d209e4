"""The layout of a tree on a screen, where a finger must be able to hit each box and each edge.

Lengths are in CSS pixels, at the least size at which a tree with controls is shown.
"""

from dataclasses import replace
from functools import lru_cache
from itertools import combinations
from math import ceil

from autograde.drawing.layout import Box, Layout, lay_out
from autograde.drawing.measures import Needs, Style, needs_of
from autograde.tree.figure import Figure

# WCAG 2.2 asks for targets of 24 pixels each way. One more is left for rounding.
TARGET = 25

# At this size a leaf and its gap are wider than a `TARGET`, and so is any other node.
_STYLE = Style(15, 11, level_gap=0.8)
# A tree that is a little too wide for a phone of 360 pixels gets smaller type, if it then fits.
_COMPACT = Style(13, 10, leaf_gap=0.15, level_gap=0.95)
_WIDEST_COMPACT = 326
# What a phone of 320 pixels has room for, and the widest tree that keeps its payoffs on one line.
_PHONE_WIDTH = 284
_WIDEST_WITH_ROWS = 420
_WIDENING = 1.03
# A stacked payoff gets the room of at least so many digits, which keeps its leaf a full target.
_LEAST_PAYOFF = 2
# A bracket, a comma or a space takes about this share of a digit's room.
_PUNCTUATION_SHARE = 0.55


def screen_layout(figure: Figure, *, with_stems: bool = False) -> Layout:
    """Return a layout that fills a narrow phone, or is as little wider as the tree allows.

    `with_stems` ends each edge in an upright stretch, one `TARGET` long, for the knob that cuts it.
    """
    return _screen_layout(needs_of(figure), with_stems)


@lru_cache(maxsize=128)
def _screen_layout(needs: Needs, with_stems: bool) -> Layout:
    needs = _with_boxes_of_one_line(needs)
    layout = _narrowest(needs, _STYLE)
    if needs.payoffs > 1 and layout.width > _WIDEST_WITH_ROWS:
        stacked = needs._replace(payoff=max(needs.payoff, _LEAST_PAYOFF))
        layout = _narrowest(stacked, _STYLE._replace(columns=True))
    if with_stems:
        return _with_stems(layout)
    if layout.width > _WIDEST_COMPACT and needs.payoffs == 1:
        compact = lay_out(needs, _COMPACT, _WIDEST_COMPACT, None)
        if compact and _has_room_for_fingers(compact):
            return compact
    return layout


def _has_room_for_fingers(layout: Layout) -> bool:
    """Whether each node's box is at least a `TARGET` from every other, across or down."""
    middles = [(box.x + box.width / 2, box.y + box.height / 2) for box in layout.boxes]
    return all(
        max(abs(x1 - x2), abs(y1 - y2)) >= TARGET for (x1, y1), (x2, y2) in combinations(middles, 2)
    )


def _with_boxes_of_one_line(needs: Needs) -> Needs:
    """Return needs under which no inner node's box is a column, since what is typed is one line."""
    if needs.box_payoffs == 1:
        return needs
    punctuation = 2 * needs.box_payoffs
    room = needs.room - punctuation + ceil(punctuation * _PUNCTUATION_SHARE)
    return needs._replace(room=room, box_payoffs=1)


def _narrowest(needs: Needs, style: Style) -> Layout:
    width = _PHONE_WIDTH
    while (layout := lay_out(needs, style, width, None)) is None:
        width = ceil(_WIDENING * width)
    return layout


def _with_stems(layout: Layout) -> Layout:
    """Move each level down from the one above, and lengthen its edges to reach it."""
    drops = [TARGET * depth for depth in layout.shape.depths]
    edges = list(layout.edges)
    for node in range(1, layout.shape.size):
        points = [(x, y + drops[node] - TARGET) for x, y in edges[node]]
        x, y = points[-1]
        edges[node] = (*points, (x, y + TARGET))
    return replace(
        layout,
        height=layout.height + max(drops),
        glyphs=list(map(_lowered, layout.glyphs, drops)),
        boxes=list(map(_lowered, layout.boxes, drops)),
        labels=[(x, y + drop) for (x, y), drop in zip(layout.labels, drops, strict=True)],
        edges=edges,
        tags={node: _lowered(tag, drops[node] - TARGET) for node, tag in layout.tags.items()},
        levels=[y + TARGET * depth for depth, y in enumerate(layout.levels)],
        estimates={node: _lowered(box, drops[node]) for node, box in layout.estimates.items()},
    )


def _lowered(box: Box, drop: float) -> Box:
    return box._replace(y=box.y + drop)
