"""The sentences that tell a student how an item is marked."""

from autograde.question.model import Item
from autograde.tree.numbers import exact, plain


def scoring_note(item: Item) -> str:
    """Return what a student should know of how the item is marked, which may be nothing."""
    notes, pick = [], item.field.pick
    if item.tolerance != "0" and item.field.can_be_rounded:
        notes.append(f"Answer to within {plain(exact(item.tolerance))}.")
    if item.places:
        notes.append(f"Answer exactly, or round to {item.places} or more decimal places.")
    if item.is_penalised:
        notes.append("A wrong choice costs a third of the points.")
    elif item.rule != "partial" and (item.has_boxes or item.picks_many):
        notes.append("No partial marks.")
    elif pick and pick.many:
        notes.append(f"Wrong {pick.noun} cost marks.")
    return " ".join(notes)
