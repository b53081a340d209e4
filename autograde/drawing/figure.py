"""Drawing a tree, blank or solved, with the textbook's symbols."""

import re
from collections.abc import Sequence
from functools import lru_cache
from math import hypot

from autograde.drawing.fonts import label, plain_width
from autograde.drawing.layout import LINE_HEIGHT, Box, Layout, Style, along, lay_out, needs_of
from autograde.drawing.scene import Circle, Element, Group, Layer, Line, Picture, Polygon, Text, box
from autograde.errors import DrawingError
from autograde.tree.figure import Figure, Overlay
from autograde.tree.model import CHANCE, MAX, MIN, player_name

MAX_DRAWN_NODES = 2500
BORDER = 6

_LABEL_GREY = 0.25
_SHADE = 0.85


def typeset(text: str) -> str:
    """A stored value as it is printed: with a true minus sign, and `X` for `pruned`."""
    if text == "pruned":
        return "X"
    return text.replace("-", "−").replace("inf", "∞").replace("<=", "≤").replace(">=", "≥")


def minus(sentence: str) -> str:
    """Our own sentence, with true minus signs."""
    return re.sub(r"(?<![^ (])-", "−", sentence)


def draw_alone(figure: Figure, marks: Overlay | None = None) -> Picture:
    """A figure at its natural size, with a margin, for a file of its own."""
    if figure.shape.size > MAX_DRAWN_NODES:
        raise DrawingError(
            f"the tree is over the limit of {MAX_DRAWN_NODES:,} nodes for a picture."
        )
    layout = lay_out(needs_of(figure), Style(12, 10), None, None)
    assert layout
    items = draw_figure(layout, figure, marks)
    return Picture(layout.width + 24, layout.height + 24, [Group(12, 12, items)])


def layout_within(figure: Figure, width: float) -> Layout:
    """A layout that is no wider than `width`, unless it cannot be legible in that."""
    needs = needs_of(figure)
    layout = lay_out(needs, Style(11, 9), None, None)
    if layout and layout.width > width:
        layout = None
    while layout is None:
        styles = (Style(size, size - 2, columns) for columns in (False, True) for size in (11, 10))
        layout = next(filter(None, (lay_out(needs, style, width, None) for style in styles)), None)
        width = round(1.1 * width)
    return layout


def draw_within(figure: Figure, marks: Overlay | None, width: float) -> Picture:
    layout = layout_within(figure, width)
    items = [Group(BORDER, BORDER, draw_figure(layout, figure, marks))]
    return Picture(layout.width + 2 * BORDER, layout.height + 2 * BORDER, items)


def draw_figure(layout: Layout, figure: Figure, marks: Overlay | None = None) -> list[Element]:
    shape = layout.shape
    items: list[Element] = []
    if marks is None:
        items += (_edges(layout), _nodes(layout, figure.labels))
        items += [_shaded(layout, leaf) for leaf in figure.shaded]
    else:
        skipped = set(marks.cuts)
        for node in range(shape.inner):
            if node in skipped:
                skipped.update(shape.children[node])
        line = set(marks.best_line)
        items += [
            _edge(layout, node, node in skipped, node in line and node not in skipped)
            for node in range(1, shape.size)
        ]
        items.append(_nodes(layout, figure.labels))
        items += [_cut_mark(layout, node) for node in marks.cuts]
        shaded = sorted(skipped.union(figure.shaded))
        items += [_shaded(layout, node) for node in shaded if node >= shape.inner]
        for node, text in enumerate(marks.values):
            items += value_in(layout, node, text, True) if text else ()
    for node, text in enumerate(figure.leaves, shape.inner):
        items += value_in(layout, node, text, text.isalpha()) if text else ()
    for node, frame in layout.estimates.items():
        items.append(label(*frame.centre, typeset(figure.estimates[node]), layout.style.size))
    for state, frame in zip(figure.states, layout.glyphs, strict=False):
        items += _position(state, frame, layout.style.size)
    for node, odds in enumerate(figure.odds):
        for child, text in zip(shape.children[node], odds, strict=False):
            items.append(label(*layout.tags[child].centre, text, layout.style.label_size))
    return items


def flag(layout: Layout, node: int) -> Line:
    """A heavy frame round a node's value."""
    corners = box(*layout.boxes[node]).points
    return Line((*corners, *corners[:2]), 0.2 * layout.style.size)


@lru_cache(maxsize=8192)
def value_in(layout: Layout, node: int, stored: str, bold: bool) -> Sequence[Text]:
    """A value centred in its node's box, a payoff to a line if the box is made for that."""
    frame, size, text = layout.boxes[node], layout.style.size, typeset(stored)
    is_column = text.startswith("(") and frame.height > 2 * size
    lines = text[1:-1].split(", ") if is_column else [text]
    widest = max(plain_width(line, bold) for line in lines)
    if widest * size > frame.width - 1:
        bold, widest = False, max(map(plain_width, lines))
    x, y = frame.centre
    first = y - (len(lines) - 1) * LINE_HEIGHT * size / 2
    fitted = min(size, (frame.width - 1) / widest)
    return [
        label(x, first + n * LINE_HEIGHT * size, t, fitted, bold=bold) for n, t in enumerate(lines)
    ]


@lru_cache(maxsize=4096)
def _edge(layout: Layout, node: int, is_skipped: bool, is_best: bool) -> Line:
    weight = layout.style.size / 10
    if is_skipped:
        return Line(layout.edges[node], 0.6 * weight, 0.4, dashed=True)
    return Line(layout.edges[node], (2.3 if is_best else 0.7) * weight)


@lru_cache(maxsize=32)
def _edges(layout: Layout) -> Layer:
    return Layer([_edge(layout, node, False, False) for node in range(1, layout.shape.size)])


@lru_cache(maxsize=4096)
def _shaded(layout: Layout, leaf: int) -> Polygon:
    return box(*layout.boxes[leaf], fill=_SHADE, grey=0.45)


@lru_cache(maxsize=4096)
def _cut_mark(layout: Layout, node: int) -> Line:
    """A stroke across an edge."""
    edge, size = layout.edges[node], layout.style.size
    x, y = along(edge, 0.33 if node in layout.tags else 0.68)
    across, down = edge[1][0] - edge[0][0], edge[1][1] - edge[0][1]
    reach = 0.36 * size / hypot(across, down)
    ends = ((x - down * reach, y + across * reach), (x + down * reach, y - across * reach))
    return Line(ends, 0.17 * size)


@lru_cache(maxsize=32)
def _nodes(layout: Layout, renamed: tuple[str, ...]) -> Layer:
    shape, small = layout.shape, layout.style.label_size
    items: list[Element] = []
    for node, player in enumerate(shape.players):
        items += (
            () if layout.has_states else _symbol(player, layout.glyphs[node], layout.style.size)
        )
        items.append(box(*layout.boxes[node], line=0.5, grey=0.45))
    items += [box(*frame) for frame in layout.boxes[shape.inner :]]
    items += [box(*frame, fill=_SHADE) for frame in layout.estimates.values()]
    for node, point in enumerate(layout.labels):
        text = renamed[node] if renamed else shape.ids[node]
        items += [label(*point, text, small, grey=_LABEL_GREY)] if text else ()
    for node, tag in layout.tags.items():
        items.append(box(*tag, line=0))
        if shape.players[shape.parents[node]] != CHANCE:
            items.append(label(*tag.centre, str(shape.move_to(node)), small, bold=True))
    for depth, y in enumerate(layout.levels[:-1]):
        players = [p for node, p in enumerate(shape.players) if shape.depths[node] == depth]
        for line, player in enumerate(dict.fromkeys(players)):
            items.append(
                label(0, y + line * small * LINE_HEIGHT, player_name(player), small, "start", True)
            )
    return Layer(items)


def _symbol(player: str, frame: Box, size: float) -> list[Element]:
    left, top, width, height = frame
    (x, y), right, bottom = frame.centre, left + width, top + height
    if player == MAX:
        return [Polygon(((x, top), (right, bottom), (left, bottom)))]
    if player == MIN:
        return [Polygon(((left, top), (right, top), (x, bottom)), _SHADE)]
    if player == CHANCE:
        return [Circle(x, y, width / 2)]
    return [box(*frame, fill=_SHADE, line=0.9), label(x, y, player, size, bold=True)]


def _position(state: str, frame: Box, size: float) -> list[Element]:
    if "/" not in state:
        return [box(*frame, fill=0.93, line=0.9), label(*frame.centre, state, size)]
    rows = state.split("/")
    cell, (left, top) = frame.width / len(rows), frame[:2]
    items: list[Element] = [box(*frame, line=0.9)]
    for step in (cell * n for n in range(1, len(rows))):
        items.append(Line(((left + step, top), (left + step, top + frame.height)), 0.4, 0.4))
        items.append(Line(((left, top + step), (left + frame.width, top + step)), 0.4, 0.4))
    reach, weight = 0.27 * cell, 0.11 * size
    for row, marks in enumerate(rows):
        for column, mark in enumerate(marks):
            x, y = left + (column + 0.5) * cell, top + (row + 0.5) * cell
            if mark == "O":
                items.append(Circle(x, y, 1.08 * reach, 1, weight))
            elif mark == "X":
                items += [
                    Line(((x - reach, y - d), (x + reach, y + d)), weight) for d in (reach, -reach)
                ]
    return items
