"""Drawing a tree, blank or solved, with the textbook's symbols.

A whole class shares a few layouts, so each piece is cached by its layout and its node.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import hypot

from autograde.drawing.fonts import label, plain_width
from autograde.drawing.layout import Box, Layout, along, lay_out
from autograde.drawing.measures import LINE_HEIGHT, Style, is_board, needs_of
from autograde.drawing.scene import Circle, Element, Group, Layer, Line, Picture, Polygon, Text, box
from autograde.errors import DrawingError
from autograde.markup.text import Markdown
from autograde.tree.figure import Figure, Overlay
from autograde.tree.model import CHANCE, MAX, MIN, player_name

MAX_DRAWN_NODES = 2500
# The margins round a picture that is part of a page, and round one that is a file of its own.
BORDER = 6
_FILE_BORDER = 12

_FILE_STYLE = Style(12, 10)
# The styles for a picture of limited width, best first.
_PAGE_STYLES = (Style(11, 9), Style(10, 8), Style(11, 9, columns=True), Style(10, 8, columns=True))

_LABEL_GREY = 0.25
_FAINT_GREY = 0.4
_BOX_GREY = 0.45
_SHADE = 0.85
_LIGHT_SHADE = 0.93
# A cut is marked this share of the way down its edge: higher, if a tag is in the way.
_CUT_AT = 0.68
_CUT_ABOVE_TAG_AT = 0.33
# A hyphen at the start of a sentence, or after a space or a bracket.
_HYPHEN_AS_MINUS = re.compile(r"-(?<![^ (]-)")


def typeset(text: str) -> str:
    """Return a stored value as it is printed: with mathematical signs, and `X` for `pruned`."""
    if text == "pruned":
        return "X"
    return text.replace("-", "−").replace("inf", "∞").replace("<=", "≤").replace(">=", "≥")


def minus(sentence: str) -> str:
    """Return one of our own sentences with true minus signs. Hyphens inside words stay.

    Markdown is an instructor's, and is returned as it is.
    """
    if isinstance(sentence, Markdown):
        return sentence
    return _HYPHEN_AS_MINUS.sub("−", sentence)


def draw_alone(figure: Figure, marks: Overlay | None = None) -> Picture:
    """Draw a figure at its natural size, for a file of its own."""
    if figure.shape.size > MAX_DRAWN_NODES:
        raise DrawingError(
            f"the tree is over the limit of {MAX_DRAWN_NODES:,} nodes for a picture."
        )
    layout = lay_out(needs_of(figure), _FILE_STYLE, None, None)
    assert layout, "with no limits, there is always a layout"
    return _with_border(layout, figure, marks, _FILE_BORDER)


def layout_within(figure: Figure, width: float) -> Layout:
    """Return a layout that is no wider than `width`, or as little wider as stays legible."""
    needs = needs_of(figure)
    natural = lay_out(needs, _PAGE_STYLES[0], None, None)
    if natural and natural.width <= width:
        return natural
    while True:
        for style in _PAGE_STYLES:
            if layout := lay_out(needs, style, width, None):
                return layout
        width = round(1.1 * width)


def draw_within(figure: Figure, marks: Overlay | None, width: float) -> Picture:
    """Draw a figure in the layout that `layout_within` gives, inside a `BORDER`."""
    return _with_border(layout_within(figure, width), figure, marks, BORDER)


def _with_border(layout: Layout, figure: Figure, overlay: Overlay | None, border: float) -> Picture:
    items = [Group(border, border, draw_figure(layout, figure, overlay))]
    return Picture(layout.width + 2 * border, layout.height + 2 * border, items)


def draw_figure(layout: Layout, figure: Figure, marks: Overlay | None = None) -> list[Element]:
    """Return the elements of a tree, with the overlay `marks` on it if there is one."""
    shape, style = layout.shape, layout.style
    items: list[Element]
    if marks is None:
        items = [_edge_layer(layout), _node_layer(layout, figure.labels)]
        items += [_shaded(layout, leaf) for leaf in figure.shaded]
    else:
        items = _solved_tree(layout, figure, marks)
    for node, text in enumerate(figure.leaves, shape.inner):
        if text:
            is_unknown = text.isalpha()
            items += value_in(layout, node, text, is_unknown)
    for node, frame in layout.estimates.items():
        items.append(label(*frame.centre, typeset(figure.estimates[node]), style.size))
    for state, frame in zip(figure.states, layout.glyphs, strict=False):
        items += _position(state, frame, style.size)
    for node, odds in enumerate(figure.odds):
        for child, text in zip(shape.children[node], odds, strict=False):
            items.append(label(*layout.tags[child].centre, text, style.label_size))
    return items


def _solved_tree(layout: Layout, figure: Figure, overlay: Overlay) -> list[Element]:
    """Return the edges and the nodes, with the overlay's best line, cuts and values."""
    shape = layout.shape
    skipped = set(overlay.cuts)
    for node, children in enumerate(shape.children):
        if node in skipped:
            skipped.update(children)
    edges = _plain_edges(layout).copy()
    for node in edges.keys() & overlay.best_line:
        edges[node] = _best_edge(layout, node)
    for node in edges.keys() & skipped:
        edges[node] = _skipped_edge(layout, node)
    items: list[Element] = [*edges.values(), _node_layer(layout, figure.labels)]
    items += [_cut_stroke(layout, node) for node in overlay.cuts]
    shaded = sorted(skipped.union(figure.shaded))
    items += [_shaded(layout, node) for node in shaded if node >= shape.inner]
    for node, text in enumerate(overlay.values):
        if text:
            items += value_in(layout, node, text, True)
    return items


def flag(layout: Layout, node: int) -> Line:
    """Return a heavy frame round a node's value."""
    corners = box(*layout.boxes[node]).points
    first, second, *_ = corners
    # The first side is drawn again, so that the corner where the line starts is closed.
    return Line((*corners, first, second), 0.2 * layout.style.size)


@lru_cache(maxsize=8192)
def value_in(layout: Layout, node: int, stored: str, bold: bool) -> Sequence[Text]:
    """Return a value centred in its node's box, a payoff to a line if the box is that tall."""
    frame, size = layout.boxes[node], layout.style.size
    lines, fitted_size, bold = _fitted_value(stored, size, frame.width, frame.height, bold)
    x, y = frame.centre
    top = y - (len(lines) - 1) * LINE_HEIGHT * size / 2
    return [
        label(x, top + number * LINE_HEIGHT * size, line, fitted_size, "middle", bold)
        for number, line in enumerate(lines)
    ]


@lru_cache(maxsize=2048)
def _fitted_value(
    stored: str, size: float, width: float, height: float, bold: bool
) -> tuple[list[str], float, bool]:
    """Return a value's lines, and the size and the weight at which they fit a box.

    A value that is too wide first loses its bold, and then shrinks.
    """
    text, room = typeset(stored), width - 1
    is_column = text.startswith("(") and height > 2 * size
    lines = text[1:-1].split(", ") if is_column else [text]
    widest = max(plain_width(line, bold) for line in lines)
    if widest * size > room:
        bold, widest = False, max(map(plain_width, lines))
    return lines, min(size, room / widest), bold


def _edge_weight(layout: Layout) -> float:
    """Edges are as wide as stated at a type size of 10, and in proportion at others."""
    return layout.style.size / 10


@lru_cache(maxsize=32)
def _plain_edges(layout: Layout) -> dict[int, Line]:
    width = 0.7 * _edge_weight(layout)
    return {node: Line(layout.edges[node], width) for node in range(1, layout.shape.size)}


@lru_cache(maxsize=32)
def _edge_layer(layout: Layout) -> Layer:
    return Layer(list(_plain_edges(layout).values()))


@lru_cache(maxsize=2048)
def _best_edge(layout: Layout, node: int) -> Line:
    return Line(layout.edges[node], 2.3 * _edge_weight(layout))


@lru_cache(maxsize=2048)
def _skipped_edge(layout: Layout, node: int) -> Line:
    return Line(layout.edges[node], 0.6 * _edge_weight(layout), _FAINT_GREY, dashed=True)


@lru_cache(maxsize=4096)
def _shaded(layout: Layout, leaf: int) -> Polygon:
    return box(*layout.boxes[leaf], fill=_SHADE, grey=_BOX_GREY)


@lru_cache(maxsize=4096)
def _cut_stroke(layout: Layout, node: int) -> Line:
    """Return a short stroke at right angles across an edge."""
    edge, size = layout.edges[node], layout.style.size
    x, y = along(edge, _CUT_ABOVE_TAG_AT if node in layout.tags else _CUT_AT)
    (x1, y1), (x2, y2), *_ = edge
    across, down = x2 - x1, y2 - y1
    reach = 0.36 * size / hypot(across, down)
    ends = ((x - down * reach, y + across * reach), (x + down * reach, y - across * reach))
    return Line(ends, 0.17 * size)


@lru_cache(maxsize=32)
def _node_layer(layout: Layout, labels: tuple[str, ...]) -> Layer:
    """Return what all variants of a layout share: symbols, empty boxes, names and move numbers."""
    shape, style = layout.shape, layout.style
    items: list[Element] = []
    for node, player in enumerate(shape.players):
        if not layout.has_states:
            items += _symbol(player, layout.glyphs[node], style.size)
        items.append(box(*layout.boxes[node], line=0.5, grey=_BOX_GREY))
    items += [box(*frame) for frame in layout.boxes[shape.inner :]]
    items += [box(*frame, fill=_SHADE) for frame in layout.estimates.values()]
    for name, centre in zip(labels or shape.ids, layout.labels, strict=True):
        if name:
            items.append(label(*centre, name, style.label_size, grey=_LABEL_GREY))
    for node, tag in layout.tags.items():
        items.append(box(*tag, line=0))
        if shape.players[shape.parents[node]] != CHANCE:
            items.append(label(*tag.centre, str(shape.move_to(node)), style.label_size, bold=True))
    return Layer([*items, *_player_names(layout)])


def _player_names(layout: Layout) -> Iterator[Text]:
    """Yield the names of those who move at each level, at the left of the tree."""
    shape, size = layout.shape, layout.style.label_size
    for depth, y in enumerate(layout.levels):
        players = [
            player for node, player in enumerate(shape.players) if shape.depths[node] == depth
        ]
        for line, player in enumerate(dict.fromkeys(players)):
            name = player_name(player)
            yield label(0, y + line * size * LINE_HEIGHT, name, size, "start", bold=True)


def _symbol(player: str, frame: Box, size: float) -> list[Element]:
    """Return a triangle for MAX or MIN, a circle for chance, or a square with a player's name."""
    left, top, width, height = frame
    right, bottom = left + width, top + height
    x, y = frame.centre
    if player == MAX:
        return [Polygon(((x, top), (right, bottom), (left, bottom)))]
    if player == MIN:
        return [Polygon(((left, top), (right, top), (x, bottom)), _SHADE)]
    if player == CHANCE:
        return [Circle(x, y, width / 2)]
    return [box(*frame, fill=_SHADE, line=0.9), label(x, y, player, size, bold=True)]


def _position(state: str, frame: Box, size: float) -> list[Element]:
    """Return a game's position: a board of noughts and crosses, or a text in a box."""
    if not is_board(state):
        return [box(*frame, fill=_LIGHT_SHADE, line=0.9), label(*frame.centre, state, size)]
    rows = state.split("/")
    left, top, width, height = frame
    cell = width / len(rows)
    items: list[Element] = [box(*frame, line=0.9)]
    for number in range(1, len(rows)):
        x, y = left + cell * number, top + cell * number
        items.append(Line(((x, top), (x, top + height)), 0.4, _FAINT_GREY))
        items.append(Line(((left, y), (left + width, y)), 0.4, _FAINT_GREY))
    reach, weight = 0.27 * cell, 0.11 * size
    for row, cells in enumerate(rows):
        for column, content in enumerate(cells):
            x, y = left + (column + 0.5) * cell, top + (row + 0.5) * cell
            if content == "O":
                items.append(Circle(x, y, 1.08 * reach, width=weight))
            elif content == "X":
                items.append(Line(((x - reach, y - reach), (x + reach, y + reach)), weight))
                items.append(Line(((x - reach, y + reach), (x + reach, y - reach)), weight))
    return items
