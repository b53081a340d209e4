"""What the templates draw: a question to answer, and through here a tree and a marked question.

Nodes are shown by their names. Their ids go only into data attributes and the names of controls.
"""

from typing import NamedTuple, TypedDict

from autograde.display.part_names import part_labels as part_labels
from autograde.display.solution_text import option_text
from autograde.drawing.figure import minus
from autograde.fields.base import TreeRole
from autograde.online.cuts import cut_spellings, cuts_the_tree
from autograde.printing.heading import points_text
from autograde.question.model import Item, Posed
from autograde.question.prompts import item_letter
from autograde.question.scoring_note import scoring_note
from autograde.tree.figure import Figure
from autograde.tree.numbers import exact
from autograde.web.boards import Board
from autograde.web.boards import board as board
from autograde.web.item_words import captions_of, wording_of
from autograde.web.marked_questions import explained_json as explained_json
from autograde.web.marked_questions import marked as marked


class OfferedChoice(NamedTuple):
    """One option of a pick: what is saved for it, and what is shown after any `letter`."""

    value: str
    label: str
    letter: str = ""


class ItemForm(TypedDict):
    """The controls of one item, with a column for each.

    They are boxes `on_tree`, a row of boxes, `choices` of which one or `many` are picked, an area
    of so many `lines` for up to `longest` characters, or else one line of text. `captions` names
    each box of a row, and `node_names` each box on the tree. Cuts are typed by their `spellings`.
    Where picking nothing can be right, it `offers_none` as a further choice.
    """

    letter: str
    label: str
    note: str
    points: str
    columns: list[str]
    captions: tuple[str, ...]
    node_names: tuple[str, ...]
    on_tree: bool
    choices: list[OfferedChoice]
    many: bool
    offers_none: bool
    lines: int
    longest: int
    role: TreeRole
    spellings: dict[str, str]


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


def form(posed: Posed) -> QuestionForm:
    """Lay out a question to answer.

    Each answer has one control, below the tree or in a node's box. Others only help to fill those.
    """
    figure = posed.figure
    items = [_item_form(item, posed) for item in posed.items]
    is_cut = any(map(cuts_the_tree, posed.items))
    return QuestionForm(
        id=posed.id,
        title=posed.heading,
        texts=posed.texts,
        points=points_text(sum(exact(item.points) for item in posed.items)),
        board=board(figure, with_stems=is_cut) if figure else None,
        boxes=_columns_by_node(posed, figure) if figure else {},
        empty=_empty_leaves(figure) if figure else [],
        parts=items,
        roles={item["role"] for item in items},
    )


def _item_form(item: Item, posed: Posed) -> ItemForm:
    figure, role = posed.figure, _role(item, posed)
    choices = [] if cuts_the_tree(item) else _choices(item, figure)
    nodes = _answered_nodes(item, posed)
    return ItemForm(
        letter=item_letter(posed.items.index(item), len(posed.items)),
        label=wording_of(item),
        note=scoring_note(item),
        points=points_text(exact(item.points)),
        columns=[f"{posed.id}.{part}" for part in item.parts],
        captions=captions_of(item, figure),
        node_names=tuple(figure.names[node] for node in nodes) if figure else (),
        on_tree=bool(nodes),
        choices=choices,
        many=item.picks_many,
        offers_none=item.picks_many and not item.is_own,
        lines=item.field.writing_lines,
        longest=item.field.longest_answer,
        role=role,
        spellings=cut_spellings(item, figure) if figure and cuts_the_tree(item) else {},
    )


def _choices(item: Item, figure: Figure | None) -> list[OfferedChoice]:
    members = item.field.members(figure)
    if not item.options:
        return [OfferedChoice(member.id, minus(member.label)) for member in members]
    return [
        OfferedChoice(member.id, option_text(item, text), letter=member.id)
        for member, text in zip(members, item.options, strict=True)
    ]


def _answered_nodes(item: Item, posed: Posed) -> tuple[int, ...]:
    """Return the nodes in whose boxes an item is answered. The root's value has no other box."""
    return (0,) if _role(item, posed) == "root" else item.nodes


def _columns_by_node(posed: Posed, figure: Figure) -> dict[str, str]:
    return {
        figure.shape.ids[node]: f"{posed.id}.{part}"
        for item in posed.items
        for node, part in zip(_answered_nodes(item, posed), item.parts, strict=False)
    }


def _empty_leaves(figure: Figure) -> list[str]:
    leaves = zip(figure.shape.leaf_ids, figure.leaves, strict=True)
    return [leaf_id for leaf_id, text in leaves if not text]


def _role(item: Item, posed: Posed) -> TreeRole:
    """Return how the tree helps to fill in the item, if it does."""
    if posed.figure is None or item.is_own:
        return ""
    role = item.field.tree_role(item.name)
    # Beside a `shallow-value`, for one, it would be unclear which value the root's box is for.
    others = [other for other in posed.items if other is not item and not other.is_own]
    has_rival = any(other.name.endswith(item.name) for other in others)
    if role == "root" and any(0 in other.nodes for other in others):
        return ""
    return "" if role in ("root", "move") and has_rival else role
