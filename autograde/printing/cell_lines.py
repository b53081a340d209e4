"""An item whose whole numbers are written in cells: blank on a worksheet, or filled on a key."""

from collections.abc import Sequence
from functools import lru_cache

from autograde.printing.cells import Entry, captioned_rows, cells_for
from autograde.printing.item_frame import ItemFrame
from autograde.printing.pages import PageComposer, Piece, kept
from autograde.printing.written_lines import reason_lines
from autograde.question.model import Item, Key, Posed, Reason
from autograde.question.prompts import item_letter
from autograde.question.written_numbers import NumberForm, number_form


def form_on(press: PageComposer, posed: Posed, item: Item) -> NumberForm | None:
    """Return the cells that an item has in this printing, if it has any."""
    return number_form(item, posed.figure) if press.printing.handwriting else None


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
        return frame.around(frame.with_instruction(), cells_for(press, form, entries[0]))
    wording = frame.with_instruction()
    rows = captioned_rows(press, form, entries, frame.left, width)
    return [*frame.wording(wording), *rows]
