"""What the templates draw: a tree, a question to answer, and one that has been marked.

Nodes are shown by their names. Their ids go only into data attributes and the names of controls.
"""

from collections.abc import Mapping
from itertools import zip_longest
from string import ascii_lowercase
from typing import NamedTuple, NotRequired, TypedDict

from markupsafe import Markup

from autograde.display.figure_text import describe
from autograde.display.solution_text import (
    closing_notes,
    diagnosis,
    in_words,
    out_of,
    right_answer,
    solved_views,
    verdict,
    working,
    working_sentences,
)
from autograde.drawing.figure import BORDER, draw_within, layout_within, minus
from autograde.drawing.layout import Box, Layout, along
from autograde.drawing.svg import to_svg
from autograde.exam.marks import PartMark, Status
from autograde.fields.base import TreeRole
from autograde.online.cuts import cuts_the_tree
from autograde.printing.heading import points_text
from autograde.question.model import Item, Posed, Question
from autograde.question.scoring_note import scoring_note
from autograde.tree.figure import Figure, Overlay
from autograde.tree.numbers import exact

# Lengths are in points, which a phone shows at about a pixel each.
_TREE_WIDTH = 380
_KNOB_SIZE = 12
# How far down its edge a knob lies. It moves up where the edge carries a text.
_KNOB_ALONG_EDGE = 0.62
_KNOB_ABOVE_TEXT = 0.3
# The style sheet indents the working no further than this.
_DEEPEST_INDENT = 6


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


class OfferedChoice(NamedTuple):
    """One option of a pick: what is saved for it, and what is shown."""

    value: str
    label: str


class ItemForm(TypedDict):
    """The controls of one item, with a column for each.

    They are boxes `on_tree`, a row of boxes, `choices` of which one or `many` are picked, or else
    one line of text. `captions` names each box of a row, and `node_names` each box on the tree.
    """

    label: str
    points: str
    columns: list[str]
    captions: tuple[str, ...]
    node_names: tuple[str, ...]
    on_tree: bool
    choices: list[OfferedChoice]
    many: bool
    role: TreeRole


class QuestionForm(TypedDict):
    """A question to answer. `parts` has its items, and `board` is None if it has no figure.

    `boxes` gives the column that is answered in a node's box, by the node's id. `empty` has the
    ids of the leaves that show no value.
    """

    id: str
    title: str
    texts: tuple[str, ...]
    points: str
    board: Board | None
    boxes: dict[str, str]
    empty: list[str]
    parts: list[ItemForm]
    roles: set[TreeRole]


class MarkRow(TypedDict):
    """One part in the table of marks. Only an item's first part has the item's `label`."""

    column: str
    label: str
    caption: str
    answer: str
    status: Status
    verdict: str
    marks: str
    right: str


class CaptionedBoard(NamedTuple):
    """One tree of a marked question. The question's own has no caption."""

    caption: str
    board: Board


class ShownLine(NamedTuple):
    """A line of the solution. It `is_astray` where the student's work first leaves it."""

    depth: int
    text: str
    is_astray: bool


class MarkedView(TypedDict):
    """A marked question. `views` are its trees, and `notes` say what went wrong."""

    id: str
    title: str
    texts: tuple[str, ...]
    marks: str
    rows: list[MarkRow]
    with_key: bool
    views: list[CaptionedBoard]
    notes: list[str]
    working: list[ShownLine]


class SolutionJson(TypedDict):
    """A question's solution in the JSON interface. `accepted` is by column, and holds ids."""

    question: str
    accepted: dict[str, tuple[str, ...]]
    diagnosis: list[str]
    working: list[str]


def board(figure: Figure, marks: Overlay | None = None) -> Board:
    """Draw a tree, and say where its nodes and edges lie, so that controls can go over them."""
    layout = layout_within(figure, _TREE_WIDTH)
    picture = draw_within(figure, marks, _TREE_WIDTH)
    return Board(
        svg=Markup(to_svg(picture, in_words(figure, marks) if marks else "Game tree")),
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


def form(posed: Posed) -> QuestionForm:
    """Lay out a question to answer.

    Each answer has one control, below the tree or in a node's box. Others only help to fill those.
    """
    figure = posed.figure
    items = [_item_form(item, posed) for item in posed.items]
    return QuestionForm(
        id=posed.id,
        title=posed.title,
        texts=posed.texts,
        points=points_text(sum(exact(item.points) for item in posed.items)),
        board=board(figure) if figure else None,
        boxes=_columns_by_node(posed, figure) if figure else {},
        empty=_empty_leaves(figure) if figure else [],
        parts=items,
        roles={item["role"] for item in items},
    )


def _item_form(item: Item, posed: Posed) -> ItemForm:
    figure = posed.figure
    members = [] if cuts_the_tree(item) else item.field.members(figure)
    return ItemForm(
        label=f"{item.label} {scoring_note(item)}".strip(),
        points=points_text(exact(item.points)),
        columns=[f"{posed.id}.{part}" for part in item.parts],
        captions=_captions(item, figure),
        node_names=_node_names(item, figure),
        on_tree=bool(item.nodes),
        choices=[OfferedChoice(member.id, minus(member.label)) for member in members],
        many=item.picks_many,
        role=_role(item, posed),
    )


def _columns_by_node(posed: Posed, figure: Figure) -> dict[str, str]:
    return {
        figure.shape.ids[node]: f"{posed.id}.{part}"
        for item in posed.items
        for node, part in zip(item.nodes, item.parts, strict=False)
    }


def _empty_leaves(figure: Figure) -> list[str]:
    leaves = zip(figure.shape.leaf_ids, figure.leaves, strict=True)
    return [leaf_id for leaf_id, text in leaves if not text]


def _role(item: Item, posed: Posed) -> TreeRole:
    """Return how the tree helps to fill in the item, if it does."""
    if posed.figure is None:
        return ""
    role = item.field.tree_role(item.name)
    # Beside a `shallow-value`, for one, it would be unclear which value the root's box is for.
    has_rival = any(other is not item and other.name.endswith(item.name) for other in posed.items)
    return "" if role in ("root", "move") and has_rival else role


def _captions(item: Item, figure: Figure | None) -> tuple[str, ...]:
    """Return the captions of an item's row of boxes, with names in place of ids."""
    return tuple(map(figure.name_of, item.captions)) if figure else item.captions


def _node_names(item: Item, figure: Figure | None) -> tuple[str, ...]:
    """Return the names of the nodes in whose boxes an item is answered."""
    return tuple(figure.names[node] for node in item.nodes) if figure else ()


def _box_names(item: Item, figure: Figure | None) -> dict[str, str]:
    """Return what each part's own box is called. A part that has none gets an empty text."""
    names = _node_names(item, figure) or _captions(item, figure)
    return dict(zip_longest(item.parts, names, fillvalue=""))


def part_labels(questions: list[Posed]) -> dict[str, str]:
    """Return the name that the student's page gives to each column, such as `1(a) N2`."""
    labels = {}
    for number, posed in enumerate(questions, 1):
        for letter, item in zip(ascii_lowercase, posed.items, strict=False):
            for part, name in _box_names(item, posed.figure).items():
                labels[f"{posed.id}.{part}"] = f"{number}({letter}) {name}".strip()
    return labels


def marked(question: Question, parts: Mapping[str, PartMark], *, with_key: bool) -> MarkedView:
    """Lay out a marked question. Without the key it has no right answer, mistake or working."""
    posed = question.posed
    view = MarkedView(
        id=posed.id,
        title=posed.title,
        texts=posed.texts,
        marks=out_of(list(parts.values())),
        rows=_mark_rows(question, parts, with_key=with_key),
        with_key=with_key,
        views=[],
        notes=[],
        working=[],
    )
    if with_key:
        _add_solution(view, question, parts)
    elif posed.figure:
        view["views"].append(CaptionedBoard("", board(posed.figure)))
    return view


def _mark_rows(
    question: Question, parts: Mapping[str, PartMark], *, with_key: bool
) -> list[MarkRow]:
    posed, rows = question.posed, []
    for item in posed.items:
        for part, box_name in _box_names(item, posed.figure).items():
            mark = parts[part]
            row = MarkRow(
                column=f"{posed.id}.{part}",
                label=item.label if part == item.parts[0] else "",
                caption=box_name or part,
                answer=_answer_with_names(mark.answer, item, posed.figure),
                status=mark.status,
                verdict=verdict(mark),
                marks=out_of([mark]),
                right=right_answer(question, item, part) if with_key else "",
            )
            rows.append(row)
    return rows


def _answer_with_names(answer: str, item: Item, figure: Figure | None) -> str:
    """Return a student's answer with names for its ids. Where those are one, it stays as typed."""
    if figure is None or figure.names == figure.shape.ids:
        return answer
    return item.field.with_names(answer, figure)


def _add_solution(view: MarkedView, question: Question, parts: Mapping[str, PartMark]) -> None:
    view["notes"], step_astray = diagnosis(question, dict(parts))
    for solved in solved_views(question):
        view["views"].append(CaptionedBoard(solved.caption, board(solved.figure, solved.marks)))
    for depth, steps, text in working(question):
        view["working"].append(ShownLine(min(depth, _DEEPEST_INDENT), text, step_astray in steps))
    for note in closing_notes(question):
        view["working"].append(ShownLine(0, note, is_astray=False))


def explained_json(question: Question, parts: Mapping[str, PartMark]) -> SolutionJson:
    """Return a question's key and working, with what went wrong in these marked parts."""
    posed, accepted = question.posed, question.key.accepted
    notes, _ = diagnosis(question, dict(parts))
    return SolutionJson(
        question=posed.id,
        accepted={f"{posed.id}.{part}": texts for part, texts in accepted.items()},
        diagnosis=notes,
        working=working_sentences(question),
    )
