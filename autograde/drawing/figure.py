"""Drawing a tree, blank or solved, with the textbook's symbols.

A whole class shares a few layouts, so each piece is cached by its layout and its node.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import compress
from math import hypot

from autograde.drawing.answer_boxes import AnswerBoxes
from autograde.drawing.fonts import label, plain_width
from autograde.drawing.layout import Box, Layout, along, lay_out
from autograde.drawing.measures import LINE_HEIGHT, Style, is_board, needs_of
from autograde.drawing.names import name_at, name_width
from autograde.drawing.scene import (
    Circle,
    Element,
    Group,
    Layer,
    Line,
    Picture,
    Point,
    Polygon,
    Stamps,
    Text,
    box,
)
from autograde.drawing.typesetting import Typesetter
from autograde.errors import DrawingError
from autograde.markup.text import Markdown
from autograde.tree.figure import Figure, Overlay
from autograde.tree.model import CHANCE, MAX, MIN

MAX_DRAWN_NODES = 2500
# The margins round a picture that is part of a page, and round one that is a file of its own.
BORDER = 6
_FILE_BORDER = 12
# The width of the line round a box that is marked.
ANSWER_LINE = 1.0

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
    return _with_border(layout, draw_figure(layout, figure, marks), _FILE_BORDER)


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


def draw_within(
    figure: Figure, marks: Overlay | None, width: float, *, boxes: AnswerBoxes | None = None
) -> Picture:
    """Draw a figure in the layout that `layout_within` gives, inside a `BORDER`."""
    layout = layout_within(figure, width)
    return _with_border(layout, draw_figure(layout, figure, marks, boxes=boxes), BORDER)


def _with_border(layout: Layout, tree: list[Element], border: float) -> Picture:
    items = [Group(border, border, tree)]
    return Picture(layout.width + 2 * border, layout.height + 2 * border, items)


def draw_figure(
    layout: Layout,
    figure: Figure,
    marks: Overlay | None = None,
    *,
    boxes: AnswerBoxes | None = None,
    setter: Typesetter | None = None,
) -> list[Element]:
    """Return the elements of a tree, with the overlay `marks` on it if there is one.

    With `boxes`, a blank tree shows which of its boxes are marked. `setter` has further fonts.
    """
    shape, style = layout.shape, layout.style
    items: list[Element]
    empty = _empty_leaves(figure) if boxes else ()
    nodes = _node_layer(layout, figure.labels, figure.trees or figure.moves, boxes, empty, setter)
    if marks is None:
        items = [_edge_layer(layout), nodes]
        for leaf in figure.shaded:
            if boxes and leaf in empty and leaf not in boxes.marked:
                frame = layout.boxes[leaf]
                items += [box(*frame, fill=_SHADE, line=0), _dashed(frame)]
            else:
                items.append(_shaded(layout, leaf))
    else:
        items = _solved_tree(layout, figure, marks, nodes)
    items.append(_values(layout, figure.leaves, shape.inner, bold=False))
    for node, frame in layout.estimates.items():
        items.append(label(*frame.centre, typeset(figure.estimates[node]), style.size))
    for state, frame in zip(figure.states, layout.glyphs, strict=False):
        items += _position(state, frame, style.size)
    for node, odds in enumerate(figure.odds):
        for child, text in zip(shape.children[node], odds, strict=False):
            items.append(label(*layout.tags[child].centre, typeset(text), style.label_size))
    return items


def _empty_leaves(figure: Figure) -> tuple[int, ...]:
    if "" not in figure.leaves:
        return ()
    return tuple([leaf for leaf, text in enumerate(figure.leaves, figure.shape.inner) if not text])


def _solved_tree(layout: Layout, figure: Figure, overlay: Overlay, nodes: Layer) -> list[Element]:
    """Return the edges and the `nodes`, with the overlay's best line, cuts and values."""
    shape = layout.shape
    skipped = set(overlay.cuts)
    items: list[Element]
    if skipped:
        for node, children in enumerate(shape.children):
            if node in skipped:
                skipped.update(children)
        edges = _plain_edges(layout).copy()
        for node in edges.keys() & overlay.best_line:
            edges[node] = _best_edge(layout, node)
        for node in edges.keys() & skipped:
            edges[node] = _skipped_edge(layout, node)
        items = [*edges.values(), nodes]
    else:
        # A heavy edge hides the plain one under it.
        best_edges = [_best_edge(layout, node) for node in overlay.best_line if node]
        items = [_edge_layer(layout), *best_edges, nodes]
    items += [_cut_stroke(layout, node) for node in overlay.cuts]
    shaded = sorted(skipped.union(figure.shaded))
    items += [_shaded(layout, node) for node in shaded if node >= shape.inner]
    first = layout.first_node
    items.append(_values(layout, overlay.values[first:], first, bold=True))
    return items


def draw_node(
    layout: Layout, figure: Figure, node: int, setter: Typesetter | None, *, is_shaded: bool
) -> list[Element]:
    """Return all that a figure shows of one node, with the tag on its edge but not the edge."""
    shape, style, parent = layout.shape, layout.style, layout.shape.parents[node]
    items: list[Element] = []
    if figure.states:
        items += _position(figure.states[node], layout.glyphs[node], style.size)
    elif node < shape.inner:
        items += _symbol(shape.players[node], layout.glyphs[node], style.size)
    if node < shape.inner:
        items += _empty_box(layout, node, None)
    else:
        items.append(_shaded(layout, node) if is_shaded else box(*layout.boxes[node]))
        if text := figure.leaves[node - shape.inner]:
            items += value_in(layout, node, text, bold=False)
    if frame := layout.estimates.get(node):
        estimate = typeset(figure.estimates[node])
        items += [box(*frame, fill=_SHADE), label(*frame.centre, estimate, style.size)]
    if name := figure.names[node]:
        items.append(name_at(layout.labels[node], name, style.label_size, setter, grey=_LABEL_GREY))
    if tag := layout.tags.get(node):
        position = shape.children[parent].index(node)
        is_move = shape.players[parent] != CHANCE
        text = figure.move_name(position + 1) if is_move else typeset(figure.odds[parent][position])
        items += [
            box(*tag, line=0),
            name_at(tag.centre, text, style.label_size, setter, bold=is_move),
        ]
    return items


def draw_edge(layout: Layout, node: int, *, is_cut: bool, is_skipped: bool) -> list[Line]:
    """Return the edge above a node: dashed if it is skipped, and with a stroke if it is cut."""
    edge = _skipped_edge(layout, node) if is_skipped else _plain_edges(layout)[node]
    return [edge, _cut_stroke(layout, node)] if is_cut else [edge]


def flag(layout: Layout, node: int) -> Line:
    """Return a heavy frame round a node's value."""
    corners = box(*layout.boxes[node]).points
    first, second, *_ = corners
    # The first side is drawn again, so that the corner where the line starts is closed.
    return Line((*corners, first, second), 0.2 * layout.style.size)


def value_in(layout: Layout, node: int, stored: str, bold: bool) -> Sequence[Text]:
    """Return a value centred in its node's box."""
    frame = layout.boxes[node]
    value = _value(stored, layout.style.size, frame.width, frame.height, bold)
    lines = [item for item in value.items if isinstance(item, Text)]
    x, y = frame.centre
    return [line._replace(x=x + line.x, y=y + line.y) for line in lines]


def _values(layout: Layout, texts: Sequence[str], first_node: int, *, bold: bool) -> Stamps:
    """Return the texts in the boxes from `first_node` on. An unknown's letter is always bold."""
    writers = _box_writers(layout, bold)[first_node:]
    values = [write(text) for write, text in zip(writers, texts, strict=False) if text]
    return Stamps(tuple(compress(_box_centres(layout)[first_node:], texts)), values)


@lru_cache(maxsize=32)
def _box_centres(layout: Layout) -> list[Point]:
    return [frame.centre for frame in layout.boxes]


@lru_cache(maxsize=64)
def _box_writers(layout: Layout, bold: bool) -> list[Callable[[str], Layer]]:
    return [_writer(layout.style.size, frame.width, frame.height, bold) for frame in layout.boxes]


@lru_cache(maxsize=32)
def _writer(size: float, width: float, height: float, bold: bool) -> Callable[[str], Layer]:
    """Return the function that draws values for all the boxes of one size, and remembers them."""

    @lru_cache(maxsize=512)
    def write(stored: str) -> Layer:
        return _value(stored, size, width, height, bold or stored.isalpha())

    return write


def _value(stored: str, size: float, width: float, height: float, bold: bool) -> Layer:
    """Return a value centred on the origin, a payoff to a line if its box is that tall."""
    lines, fitted_size, bold = _fitted_value(stored, size, width, height, bold)
    top = -(len(lines) - 1) * LINE_HEIGHT * size / 2
    return Layer(
        [
            label(0, top + number * LINE_HEIGHT * size, line, fitted_size, "middle", bold)
            for number, line in enumerate(lines)
        ]
    )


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


@lru_cache(maxsize=128)
def _node_layer(
    layout: Layout,
    labels: tuple[str, ...],
    moves: tuple[str, ...],
    boxes: AnswerBoxes | None,
    empty_leaves: tuple[int, ...],
    setter: Typesetter | None,
) -> Layer:
    """Return what all variants of a layout share: symbols, boxes, and names of nodes and moves."""
    shape, style = layout.shape, layout.style
    items: list[Element] = []
    first = layout.first_node
    for node, player in enumerate(shape.players[first:], first):
        if not layout.has_states:
            items += _symbol(player, layout.glyphs[node], style.size)
        items += _empty_box(layout, node, boxes)
    for leaf in range(shape.inner, shape.size):
        is_empty = leaf in empty_leaves
        items += _empty_box(layout, leaf, boxes) if is_empty else [box(*layout.boxes[leaf])]
    items += [box(*frame, fill=_SHADE) for frame in layout.estimates.values()]
    for name, centre in zip((labels or shape.ids)[first:], layout.labels[first:], strict=True):
        if name:
            items.append(name_at(centre, name, style.label_size, setter, grey=_LABEL_GREY))
    for node, tag in layout.tags.items():
        items.append(box(*tag, line=0))
        if shape.players[shape.parents[node]] != CHANCE:
            move = shape.move_to(node)
            name = moves[move - 1] if moves else str(move)
            items.append(name_at(tag.centre, name, style.label_size, setter, bold=True))
    return Layer([*items, *player_names(layout, setter)])


def _empty_box(layout: Layout, node: int, boxes: AnswerBoxes | None) -> list[Element]:
    """Return a box to write in: solid if it is marked, and dashed if it is for rough work."""
    frame = layout.boxes[node]
    if boxes is None:
        return [box(*frame, line=0.5, grey=_BOX_GREY)]
    if node in boxes.marked:
        return [box(*frame, line=ANSWER_LINE)]
    if node in boxes.bare or (node == 0 and boxes.skips_root):
        return []
    # The white ground hides any edge that passes behind the box.
    return [box(*frame, line=0), _dashed(frame)]


def _dashed(frame: Box) -> Line:
    corners = box(*frame).points
    return Line((*corners, corners[0]), 0.5, _BOX_GREY, dashed=True)


def player_names(layout: Layout, setter: Typesetter | None) -> Iterator[Element]:
    """Yield the names of those who move at each level, at the left of the tree."""
    size = layout.style.label_size
    for y, names in zip(layout.levels, layout.players, strict=False):
        for line, name in enumerate(names):
            centre = name_width(name, True) * size / 2, y + line * size * LINE_HEIGHT
            yield name_at(centre, name, size, setter, bold=True)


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
