"""Where each part of a tree goes. It depends on the shape and on the length of the labels only,
so a blank figure and its solution share their geometry and spacing gives nothing away."""

from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple, TypeAlias

from autograde.drawing.fonts import plain_width
from autograde.tree.figure import Figure
from autograde.tree.model import Shape, player_name

# The widest digit, as a share of the font size.
_DIGIT = 0.56
LINE_HEIGHT = 1.15
# How far down an edge its move number or probability sits.
_TAG_AT = 0.62
BOARD = -1
# The height that a bubble takes, and its width among others and beside a subtree.
_BUBBLE, _BUBBLE_PITCH, _BUBBLE_ALONE = 17.0, 14.0, 22.0
# A leaf that is left empty has room to write this many characters.
_EMPTY_LEAF = 3

# Where a node's box for writing goes: to its right, under it, or under it with a line per payoff.
BoxPlace: TypeAlias = Literal["beside", "below", "column"]


class Style(NamedTuple):
    """`columns` stacks the payoffs of a leaf, and `staggered` puts the last leaves in two rows.

    `bubbles` leaves room for one under each leaf.
    """

    size: float
    label_size: float
    columns: bool = False
    staggered: bool = False
    bubbles: bool = False


class Needs(NamedTuple):
    """All that the layout knows of a figure. Lengths are in characters.

    `state` is the length of a game's position, or `BOARD`. The `estimated` nodes have estimates.
    """

    shape: Shape
    leaf: int
    payoff: int
    payoffs: int
    room: int
    box_payoffs: int
    odds: int
    state: int = 0
    estimate: int = 0
    estimated: tuple[int, ...] = ()


def needs_of(figure: Figure) -> Needs:
    leaves = figure.leaves
    payoffs = leaves[0].count(",") + 1
    parts = [part for leaf in leaves for part in leaf[1:-1].split(", ")] if payoffs > 1 else leaves
    payoff = max(2 if payoffs == 1 else 1, *(len(part) or _EMPTY_LEAF for part in parts))
    leaf = payoff if payoffs == 1 else payoffs * (payoff + 2)
    has_vector_boxes = payoffs > 1 and figure.room >= 3 * payoffs
    room = max(figure.room, leaf) if has_vector_boxes else figure.room
    odds = max((len(chance) for chances in figure.odds for chance in chances), default=0)
    needs = Needs(
        figure.shape, leaf, payoff, payoffs, room, payoffs if has_vector_boxes else 1, odds
    )
    if figure.states:
        return needs._replace(state=BOARD if "/" in figure.states[0] else len(figure.states[0]))
    if figure.estimates:
        estimated = tuple(node for node, text in enumerate(figure.estimates) if text)
        return needs._replace(estimate=max(room - 1, 2), estimated=estimated)
    return needs


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2


Point: TypeAlias = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Layout:
    """Lists are indexed by node; an edge and its tag go by the node at the lower end.

    `glyphs` frames each node's symbol or position, and `boxes` each node's value.
    """

    shape: Shape
    style: Style
    width: float
    height: float
    glyphs: list[Box]
    boxes: list[Box]
    labels: list[Point]
    edges: list[tuple[Point, ...]]
    tags: dict[int, Box]
    levels: list[float]
    has_states: bool = False
    estimates: dict[int, Box] = field(default_factory=dict)


class _Sizes:
    """The sizes of a figure's parts in one style."""

    def __init__(self, needs: Needs, style: Style) -> None:
        size, shape = style.size, needs.shape
        self.size, self.glyph, self.glyph_height = size, 2 * size, 2 * size
        if needs.state == BOARD:
            self.glyph = self.glyph_height = 3.3 * size
        elif needs.state:
            self.glyph = max(2, (needs.state + 1) / 2 * (_DIGIT + 0.29) + 0.7) * size
            self.glyph_height = 1.7 * size
        # How far a leaf's box lies under the position that is drawn above it.
        self.leaf_drop = self.glyph_height + 0.3 * size if needs.state else 0
        self.estimate = (_width(needs.estimate, 1) + 0.5) * size if needs.estimated else 0
        self.estimated = needs.estimated
        self.label_height = style.label_size * 1.35
        self.node_label = (0.69 + _DIGIT * len(str(shape.inner))) * style.label_size
        leaf_label = (0.5 + _DIGIT * len(str(shape.leaf_count))) * style.label_size
        lines = needs.payoffs if style.columns else 1
        text = _width(needs.payoff, 1) if style.columns else _width(needs.leaf, needs.payoffs)
        padding = 0.3 if style.staggered and size <= 7 else 0.5
        self.leaf = ((text + padding) * size, (0.45 + LINE_HEIGHT * lines) * size)
        self.leaf_span = max(self.leaf[0], leaf_label) + 0.22 * size
        self.bubbles = style.bubbles
        if style.bubbles:
            self.leaf_span = max(self.leaf_span, _BUBBLE_PITCH)
        if needs.state:
            self.leaf_span = max(self.leaf_span, self.glyph + 0.6 * size)
        wide = (_width(needs.room, needs.box_payoffs) + 0.5) * size + self.estimate
        self.box: dict[BoxPlace, tuple[float, float]] = {
            "beside": (max(wide, 2.8 * size), 1.8 * size),
            "below": (wide, 1.9 * size),
        }
        if style.columns and needs.box_payoffs > 1:
            longest = needs.payoff + needs.room - needs.leaf
            height = (0.45 + LINE_HEIGHT * needs.box_payoffs) * size
            self.box["column"] = ((_width(max(2, longest), 1) + 0.6) * size, height)
        narrowest = min(width for width, _ in self.box.values())
        self.node_span = max(narrowest, self.glyph, self.node_label) + 0.3 * size
        self.odds = ((_DIGIT * needs.odds + 0.2) * style.label_size, 1.3 * style.label_size)
        moves = len(str(len(shape.children[0])))
        self.move = ((_DIGIT * moves + 0.75) * style.label_size, 1.3 * style.label_size)
        names = {player_name(player) for player in shape.players}
        self.gutter = (max(plain_width(name, True) for name in names) + 0.7) * style.label_size

    def reach(self, place: BoxPlace) -> tuple[float, float]:
        """How far an inner node extends to the left and the right of its centre."""
        if place == "beside":
            half = self.glyph / 2 + 0.25 * self.size
            return half + self.node_label, half + self.box[place][0]
        half = max(self.box[place][0], self.glyph, self.node_label) / 2
        return half, half

    def node_height(self, place: BoxPlace) -> float:
        below = 0 if place == "beside" else self.label_height + self.box[place][1]
        return self.glyph_height + below


def _width(characters: int, payoffs: int) -> float:
    """At size 1. A vector's brackets, commas and spaces are narrower than its digits."""
    punctuation = 2 * payoffs if payoffs > 1 else 0
    return (characters - punctuation) * _DIGIT + punctuation * 0.29


@lru_cache(maxsize=64)
def lay_out(needs: Needs, style: Style, width: float | None, height: float | None) -> Layout | None:
    """A layout that fills `width` and is no taller than `height`, or None if there is none.

    With no `width` it takes the room that it needs.
    """
    shape, sizes = needs.shape, _Sizes(needs, style)
    deepest = max(shape.depths)
    tags = _tag_sizes(shape, sizes)
    spans = _least_spans(shape, sizes, tags, deepest if style.staggered else -1)
    overhang = sizes.leaf_span / 4 if style.staggered else 0
    fixed = sizes.gutter + 2 * overhang
    comfortable = max(1.25, (sum(sizes.reach("beside")) + sizes.size) / _tightest(shape, spans))
    scale = comfortable if width is None else (width - fixed) / spans[0]
    if scale < 1:
        return None
    scale = min(scale, max(2.6, comfortable))
    width = width or fixed + spans[0] * scale
    left = sizes.gutter + overhang + (width - fixed - spans[0] * scale) / 2
    xs = _centres(shape, [span * scale for span in spans], left, sizes.node_span / 2)
    rows: list[list[int]] = [[] for _ in range(deepest + 1)]
    for node in sorted(range(shape.size), key=xs.__getitem__):
        rows[shape.depths[node]].append(node)
    places = [_box_place(row, shape, xs, sizes, (sizes.gutter, width)) for row in rows]
    for stretch in (1.0, 0.7):
        layout = _stack(shape, style, sizes, xs, rows, places, tags, width, stretch)
        if height is None or layout.height <= height:
            return layout
    return None


def _tag_sizes(shape: Shape, sizes: _Sizes) -> dict[int, tuple[float, float]]:
    tags: dict[int, tuple[float, float]] = {}
    for node, player in enumerate(shape.players):
        if player == "chance" or node == 0:
            tags |= dict.fromkeys(
                shape.children[node], sizes.odds if player == "chance" else sizes.move
            )
    return tags


def _least_spans(
    shape: Shape, sizes: _Sizes, tags: dict[int, tuple[float, float]], staggered_depth: int
) -> list[float]:
    spans = [0.0] * shape.size
    for node in reversed(range(shape.size)):
        if node < shape.inner:
            span = max(sizes.node_span, sum(spans[child] for child in shape.children[node]))
        else:
            is_alone = sizes.bubbles and shape.depths[node] < max(shape.depths)
            span = max(sizes.leaf_span, _BUBBLE_ALONE * is_alone)
        span = max(span, tags[node][0] + 2 if node in tags else 0)
        is_staggered = shape.depths[node] == staggered_depth
        spans[node] = span / 2 + 0.08 * sizes.size if is_staggered else span
    return spans


def _tightest(shape: Shape, spans: list[float]) -> float:
    """The narrowest span of an inner node that has a choice of children."""
    return min((spans[n] for n in range(shape.inner) if shape.children[n][1:]), default=spans[0])


def _centres(shape: Shape, spans: list[float], left: float, half_node: float) -> list[float]:
    lefts = [left] * shape.size
    for node, children in enumerate(shape.children):
        edge = lefts[node] + (spans[node] - sum(spans[child] for child in children)) / 2
        for child in children:
            lefts[child], edge = edge, edge + spans[child]
    xs = [start + span / 2 for start, span in zip(lefts, spans, strict=True)]
    for node in reversed(range(shape.inner)):
        middle = (xs[shape.children[node][0]] + xs[shape.children[node][-1]]) / 2
        xs[node] = min(max(middle, lefts[node] + half_node), lefts[node] + spans[node] - half_node)
    return xs


def _box_place(
    row: list[int], shape: Shape, xs: list[float], sizes: _Sizes, limits: tuple[float, float]
) -> BoxPlace:
    """The first place for the boxes at which nothing in the row touches."""
    leaf = (sizes.leaf_span / 2, sizes.leaf_span / 2)
    for place in sizes.box:
        reaches = [sizes.reach(place) if node < shape.inner else leaf for node in row]
        ends = [
            (xs[n] - before, xs[n] + after) for n, (before, after) in zip(row, reaches, strict=True)
        ]
        ends = [(0.0, limits[0] - 2), *ends, (limits[1] + 2, 0.0)]
        if all(one[1] + 1.5 <= other[0] for one, other in pairwise(ends)):
            return place
    return min(sizes.box, key=lambda place: sizes.reach(place)[1])


def _stack(
    shape: Shape,
    style: Style,
    sizes: _Sizes,
    xs: list[float],
    rows: list[list[int]],
    places: list[BoxPlace],
    tag_sizes: dict[int, tuple[float, float]],
    width: float,
    stretch: float,
) -> Layout:
    """Place the rows from the top down. `stretch` scales the gaps between them."""
    nowhere = Box(0, 0, 0, 0)
    glyphs, boxes = [nowhere] * shape.size, [nowhere] * shape.size
    labels: list[Point] = [(0, 0)] * shape.size
    edges: list[tuple[Point, ...]] = [()] * shape.size
    exits: dict[int, Point] = {}
    tags: dict[int, Box] = {}
    levels = []
    leaf_height = sizes.leaf_drop + sizes.leaf[1] + sizes.label_height + _BUBBLE * style.bubbles
    bottom = 0.0
    for depth, (row, place) in enumerate(zip(rows, places, strict=True)):
        tagged = [node for node in row if node in tag_sizes]
        fan = max((abs(xs[node] - xs[shape.parents[node]]) for node in row if node), default=0)
        gap = max(2 * sizes.size, min(fan / 5, 6 * sizes.size)) * stretch
        on_edge = all(_has_room_on_edge(node, shape, xs, tag_sizes[node][0]) for node in tagged)
        drop = 0 if on_edge else sizes.move[1] + 3
        if (tagged and on_edge) or (style.staggered and row is rows[-1]):
            gap = max(gap, 3.3 * sizes.size * (1 if tagged else stretch))
        top = bottom + gap + drop if depth else 1.0
        levels.append(top + sizes.glyph_height / 2)
        for position, node in enumerate(row):
            x, y = xs[node], top
            if node < shape.inner:
                boxes[node], labels[node] = _box_and_label(x, y, place, sizes)
                exits[node] = (x, y + sizes.node_height(place))
                bottom = max(bottom, exits[node][1])
            else:
                if style.staggered and row is rows[-1] and position % 2:
                    y += leaf_height + 2 + drop
                boxes[node] = Box(x - sizes.leaf[0] / 2, y + sizes.leaf_drop, *sizes.leaf)
                labels[node] = (x, y + sizes.leaf_drop + sizes.leaf[1] + sizes.label_height * 0.55)
                bottom = max(bottom, y + leaf_height)
            glyphs[node] = Box(x - sizes.glyph / 2, y, sizes.glyph, sizes.glyph_height)
            if node:
                start, bend = exits[shape.parents[node]], (x, top - drop)
                edges[node] = tuple(dict.fromkeys((start, bend, (x, y))))
                if node in tag_sizes:
                    wide, high = tag_sizes[node]
                    centre = along(edges[node], _TAG_AT) if on_edge else (x, y - 1.5 - high / 2)
                    tags[node] = Box(centre[0] - wide / 2, centre[1] - high / 2, wide, high)
    estimates = {node: boxes[node]._replace(width=sizes.estimate) for node in sizes.estimated}
    for node in estimates:
        x, _, wide, _ = boxes[node]
        boxes[node] = boxes[node]._replace(x=x + sizes.estimate, width=wide - sizes.estimate)
    has_states = bool(sizes.leaf_drop)
    return Layout(
        shape,
        style,
        width,
        bottom + 1,
        glyphs,
        boxes,
        labels,
        edges,
        tags,
        levels,
        has_states,
        estimates,
    )


def _has_room_on_edge(node: int, shape: Shape, xs: list[float], width: float) -> bool:
    siblings = shape.children[shape.parents[node]]
    nearest = min((xs[b] - xs[a] for a, b in pairwise(siblings)), default=2 * width + 8)
    return len(siblings) <= 4 and nearest * _TAG_AT >= width + 4


def _box_and_label(x: float, y: float, place: BoxPlace, sizes: _Sizes) -> tuple[Box, Point]:
    width, height = sizes.box[place]
    if place == "beside":
        half = sizes.glyph / 2 + 0.25 * sizes.size
        centre = y + sizes.glyph_height / 2
        return Box(x + half, centre - height / 2, width, height), (
            x - half - sizes.node_label / 2,
            centre,
        )
    label_top = y + sizes.glyph_height
    box = Box(x - width / 2, label_top + sizes.label_height, width, height)
    return box, (x, label_top + sizes.label_height / 2)


def along(edge: tuple[Point, ...], share: float) -> Point:
    """The point that lies this share of the way down the first stretch of an edge."""
    (x1, y1), (x2, y2) = edge[:2]
    return x1 + (x2 - x1) * share, y1 + (y2 - y1) * share
