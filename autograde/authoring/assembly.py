"""Putting what a kind has worked out into the stored form of a question."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from autograde.authoring.precision import places_for
from autograde.authoring.spec import Ask, Case, Spec
from autograde.authoring.wording import RETURNS_OWN_VALUE
from autograde.errors import RequestError
from autograde.fields.base import Field
from autograde.fields.types.number import NumberField
from autograde.question.model import (
    Backup,
    Block,
    Check,
    Explanation,
    Item,
    Key,
    Paragraph,
    Posed,
    Prediction,
    Question,
    Rule,
)
from autograde.tree.figure import Figure
from autograde.tree.model import Tree
from autograde.tree.notation import write_tree
from autograde.tree.numbers import plain

# A box holds a leaf's value with a sign in front, and never less than this.
_LEAST_ROOM = 4


class ItemDraft(NamedTuple):
    """One name of the `ask` table. `accepted` holds the right answers for each of its columns.

    With no `columns` it has one, under its own name. A part that `is_count` is never rounded.
    `essentials` says what in `label` the key depends on, and follows an instructor's own label.
    The rest is as in `Item` and `Key`.
    """

    label: str
    field: Field
    accepted: Sequence[tuple[str, ...]]
    columns: tuple[str, ...] = ()
    nodes: tuple[int, ...] = ()
    captions: tuple[str, ...] = ()
    check: Check | None = None
    rule: Rule | None = None
    digits: int = 0
    is_count: bool = False
    essentials: str = ""


def one(
    label: str, field: Field, *accepted: str, check: Check | None = None, essentials: str = ""
) -> ItemDraft:
    """A part with one column."""
    return ItemDraft(label, field, [accepted], check=check, essentials=essentials)


def counting(label: str, count: int) -> ItemDraft:
    """A part that asks how many."""
    return ItemDraft(label, NumberField(), [(str(count),)], is_count=True)


class PredictionDraft(NamedTuple):
    """What a mistake answers, in each column of some parts. `why` is called only if it is wrong."""

    mistake: str
    answers: Mapping[str, Sequence[str]]
    why: Callable[[], str]


def assemble(
    spec: Spec,
    case: Case,
    *,
    title: str,
    task: str,
    conventions: Sequence[str],
    figure: Figure,
    parts: Mapping[str, ItemDraft],
    explanation: Explanation,
    guesses: Iterable[PredictionDraft] = (),
    backups: Mapping[str, Backup] | None = None,
    steps: tuple[str, ...] = (),
    dropped: dict[str, str] | None = None,
    notation: str = "",
) -> Question:
    """The instructor's own text takes the place of `task`, but never of the `conventions`."""
    places = 0 if spec.is_version_1 else places_for(figure)
    stated = list(conventions)
    if spec.rules.is_alphabeta and spec.rules.ties == "keep" and not spec.is_version_1:
        stated.append(RETURNS_OWN_VALUE)
    if places and any(parts[name].field.needs_exact_values for name in spec.asked):
        stated.append("In a window, a range or a function, give each number exactly.")
    if spec.credit:
        stated.append(f"Source of the tree: {spec.credit}.")
    if spec.text is None:
        texts = [" ".join([task, *stated])]
    else:
        texts = [*spec.text.strip().split("\n\n"), " ".join(stated)]
    blocks: tuple[Block, ...] = (*map(Paragraph, texts), figure)
    items = tuple([_item(spec, ask, parts[ask.name], figure, places) for ask in spec.asks])
    posed = Posed(spec.id, spec.kind, title if spec.title is None else spec.title, blocks, items)
    right = {
        column: texts
        for item in items
        for column, texts in zip(item.parts, parts[item.name].accepted, strict=True)
    }
    predictions = []
    for mistake, answers, why in guesses:
        row = [text for i in items for text in answers.get(i.name) or [""] * len(i.parts)]
        pairs = zip(row, right.values(), strict=True)
        if any(text and text not in texts and text != "|".join(texts) for text, texts in pairs):
            predictions.append(Prediction(mistake, tuple(row), why()))
    key = Key(
        right,
        {
            column: backup
            for column, backup in (backups or {}).items()
            if column in right and all(s in right or s[0] == "=" for s in backup.sources)
        },
        tuple(predictions),
        steps,
        spec.rules.order,
        dropped or {},
        {name: check for name in spec.asked if (check := parts[name].check)},
        dict(case.details),
        spec.scoring_version,
    )
    return Question(notation or write_tree(case.tree), posed, key, explanation)


def _item(spec: Spec, ask: Ask, part: ItemDraft, figure: Figure, places: int) -> Item:
    if not part.accepted:
        raise RequestError(f"this tree has no inner node below the root. Do not ask {ask.name}.")
    label = ask.label or part.label
    if ask.label and part.essentials and not spec.is_version_1:
        label = f"{ask.label} {part.essentials}"
    digits, symbols = 0, ""
    if part.field.is_one_number and not part.columns:
        digits, symbols = _grid(part, figure)
    is_measured = part.field.can_be_rounded and not part.is_count
    return Item(
        ask.name,
        label,
        part.field,
        str(ask.points),
        part.columns or (ask.name,),
        part.nodes,
        part.rule or ask.rule,
        str(ask.follow_through),
        str(ask.tolerance),
        part.captions,
        digits,
        symbols,
        places if is_measured and not ask.tolerance else 0,
    )


def _grid(part: ItemDraft, figure: Figure) -> tuple[int, str]:
    """It goes by the figure, so that its size says nothing of the answer unless it has to."""
    texts = figure.leaves
    key = part.accepted[0][0].lstrip("-")
    longest = max(len(leaf.lstrip("-")) for leaf in figure.leaves) if "(" not in texts[0] else 2
    # Every chance tree gets both, or the grid would tell whether its value is whole.
    symbols = "".join(s for s in "./" if figure.odds or any(s in text for text in (*texts, key)))
    return max(2, longest + 3 * bool(figure.odds), part.digits, len(key)), symbols


def figure_of(tree: Tree, node_texts: tuple[str, ...]) -> Figure:
    """The tree, with boxes that can hold any of `node_texts`."""
    leaves = tuple(map(plain, tree.leaves))
    room = max(_LEAST_ROOM, max(map(len, leaves)) + (3 if tree.odds else not tree.has_vectors))
    if tree.has_vectors and not node_texts[0].startswith("("):
        room = _LEAST_ROOM
    room = max([room, *(len(text) - ("=" in text) for text in node_texts if text != "pruned")])
    odds = tuple(tuple(map(plain, chances)) for chances in tree.odds)
    return Figure(tree.shape.children, tree.shape.players, leaves, room, odds)


def bare_figure(tree: Tree, shaded: tuple[int, ...] = ()) -> Figure:
    """The shape, with nothing in its leaves."""
    shape = tree.shape
    return Figure(
        shape.children, shape.players, ("",) * shape.leaf_count, _LEAST_ROOM, shaded=shaded
    )
