"""An item whose whole numbers are written in cells: blank on a worksheet, or filled on a key."""

from collections.abc import Sequence
from functools import lru_cache

from autograde.drawing.layout import Layout
from autograde.drawing.scene import Element, Group
from autograde.exam.records import CellNeeds
from autograde.language import say
from autograde.printing.cells import CLEAR, Entry, bare_cells, captioned_rows, cells_in_line
from autograde.printing.item_frame import AFTER_ITEM, ItemFrame
from autograde.printing.pages import PageComposer, Piece, kept, space
from autograde.printing.tree_cells import corners_on_tree
from autograde.printing.written_lines import reason_lines
from autograde.question.model import Item, Key, Posed, Reason
from autograde.question.prompts import item_letter
from autograde.question.written_numbers import NumberForm, number_form
from autograde.tree.figure import required


def form_on(press: PageComposer, posed: Posed, item: Item) -> NumberForm | None:
    """Return the cells that an item has in this printing, if it has any."""
    if not press.printing.handwriting:
        return None
    own_needs = (needs for needs in press.printing.cell_needs if needs.question == posed.id)
    needs = next(own_needs, CellNeeds(posed.id))
    if needs.asks_for_bounds and item.field.may_be_a_bound:
        return None
    return number_form(item, posed.figure, needs.leaf_digits)


def cells_on_tree(press: PageComposer, posed: Posed, item: Item, layout: Layout) -> list[Element]:
    """Return the cells beside each of an item's nodes, or nothing unless they all fit there."""
    form = form_on(press, posed, item)
    if form is None or not item.nodes:
        return []
    cells = [bare_cells(press, form, Entry(column=f"{posed.id}.{part}")) for part in item.parts]
    size, names = (cells[0].width, cells[0].piece.height), tuple(required(posed.figure).names)
    corners = corners_on_tree(layout, names, item.nodes, size, CLEAR - 0.5)
    return [Group(x, y, each.piece.items) for (x, y), each in zip(corners, cells, strict=False)]


def wording_alone(
    press: PageComposer, posed: Posed, position: int, form: NumberForm, width: float
) -> list[Piece]:
    """Return the question's item at `position`, whose cells are on the tree."""
    frame = ItemFrame(press, item_letter(position, len(posed.items)), posed.items[position], width)
    # The tree has no room for the caption that a sign's cell has elsewhere.
    hint = say("A minus goes in the narrow cell.") if form.has_sign else ""
    return [*frame.wording(frame.with_instruction(hint)), Piece(AFTER_ITEM * press.body, ())]


def blank_cells(
    press: PageComposer, posed: Posed, position: int, form: NumberForm, width: float
) -> list[Piece]:
    """Return the question's item at `position`, with empty cells for a scan to read."""
    item = posed.items[position]
    entries = [
        Entry(caption, column=f"{posed.id}.{part}")
        for caption, part in zip(_captions(posed, item), item.parts, strict=True)
    ]
    return _lines(press, item_letter(position, len(posed.items)), item, form, tuple(entries), width)


def solved_cells(
    press: PageComposer, posed: Posed, position: int, key: Key, reason: Reason | None, width: float
) -> list[Piece] | None:
    """Return the item with its answers in its cells, or None if cells cannot show them all."""
    item = posed.items[position]
    form = form_on(press, posed, item)
    if form is None or item.name in key.checks:
        return None
    if not item.has_boxes and len(key.accepted[item.name]) > 1:
        return None
    answers = [next(filter(form.holds, key.accepted[part]), "") for part in item.parts]
    if not all(answers):
        return None
    entries = [
        Entry(caption, answer=answer)
        for caption, answer in zip(_captions(posed, item), answers, strict=True)
    ]
    letter = item_letter(position, len(posed.items))
    lines = _lines(press, letter, item, form, tuple(entries), width)
    if reason and (reasons := reason_lines(ItemFrame(press, letter, item, width), reason)):
        return [*kept(lines), *reasons]
    return lines


def _captions(posed: Posed, item: Item) -> Sequence[str]:
    """Return what stands beside each part's cells, with a node's name in place of its id."""
    figure = posed.figure
    if figure is None:
        return item.captions or ("",)
    ids = item.captions or [figure.shape.ids[node] for node in item.nodes] or [""]
    return [figure.name_of(caption) for caption in ids]


@lru_cache(maxsize=1024)
def _lines(
    press: PageComposer,
    letter: str,
    item: Item,
    form: NumberForm,
    entries: tuple[Entry, ...],
    width: float,
) -> list[Piece]:
    frame = ItemFrame(press, letter, item, width)
    if not item.has_boxes:
        return frame.around(frame.with_instruction(), cells_in_line(press, form, entries[0]))
    wording = frame.with_instruction()
    if item.nodes and entries[0].column:
        wording = frame.without_place(say("Only what you write in the cells below is marked."))
    rows = captioned_rows(press, form, entries, frame.left, width)
    gap = AFTER_ITEM * press.body
    return [*frame.wording(wording), space(gap), *rows, Piece(gap, ())]
