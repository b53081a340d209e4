"""A tree on a page: its picture, and the places of the controls that go over it."""

from typing import NotRequired, TypedDict

from markupsafe import Markup

from autograde.display.figure_text import describe
from autograde.display.solution_text import in_words
from autograde.drawing.figure import BORDER, draw_within, layout_within, minus
from autograde.drawing.layout import Box, Layout, along
from autograde.drawing.svg import to_svg
from autograde.language import say
from autograde.tree.figure import Figure, Overlay

# Lengths are in points, which a phone shows at about a pixel each.
_TREE_WIDTH = 380
_KNOB_SIZE = 12
# How far down its edge a knob lies. It moves up where the edge carries a text.
_KNOB_ALONG_EDGE = 0.62
_KNOB_ABOVE_TEXT = 0.3


class BoardNode(TypedDict):
    """Where a node lies in a tree's picture. `label` is its name, and `parent` is an id.

    All but the root have an `edge` up to the parent, as the points of a line, and on it a `knob`
    that cuts it. A `box` or a `knob` is "x y width height". `move` is the number of an edge at the
    root, and 0 for any other.
    """

    id: str
    label: str
    box: str
    is_leaf: bool
    is_shaded: bool
    parent: NotRequired[str]
    parent_label: NotRequired[str]
    edge: NotRequired[str]
    knob: NotRequired[str]
    move: NotRequired[int]


class Board(TypedDict):
    """A tree as a picture of "width height" `size`, and as `sentences` for a screen reader."""

    svg: Markup
    size: str
    nodes: list[BoardNode]
    sentences: list[str]


def board(figure: Figure, marks: Overlay | None = None) -> Board:
    """Draw a tree, and say where its nodes and edges lie, so that controls can go over them."""
    layout = layout_within(figure, _TREE_WIDTH)
    picture = draw_within(figure, marks, _TREE_WIDTH)
    return Board(
        svg=Markup(to_svg(picture, in_words(figure, marks) if marks else say("Game tree"))),
        size=f"{picture.width:.0f} {picture.height:.0f}",
        nodes=[_board_node(figure, layout, node) for node in range(figure.shape.size)],
        sentences=[minus(text) for text in describe(figure)],
    )


def _board_node(figure: Figure, layout: Layout, node: int) -> BoardNode:
    shape, names = figure.shape, figure.names
    entry = BoardNode(
        id=shape.ids[node],
        label=names[node],
        box=_box_text(layout.boxes[node]),
        is_leaf=node >= shape.inner,
        is_shaded=node in figure.shaded,
    )
    if node == 0:
        return entry
    edge, parent = layout.edges[node], shape.parents[node]
    x, y = along(edge, _KNOB_ABOVE_TEXT if node in layout.tags else _KNOB_ALONG_EDGE)
    entry["parent"], entry["parent_label"] = shape.ids[parent], names[parent]
    entry["edge"] = " ".join(f"{left + BORDER:.1f},{top + BORDER:.1f}" for left, top in edge)
    entry["knob"] = _box_text(Box(x - _KNOB_SIZE / 2, y - _KNOB_SIZE / 2, _KNOB_SIZE, _KNOB_SIZE))
    entry["move"] = shape.move_to(node) if parent == 0 else 0
    return entry


def _box_text(box: Box) -> str:
    return f"{box.x + BORDER:.1f} {box.y + BORDER:.1f} {box.width:.1f} {box.height:.1f}"
