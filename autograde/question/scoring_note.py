"""The sentences that tell a student how an item is marked."""

from autograde.language import decimal_text, say
from autograde.question.model import Item
from autograde.tree.numbers import exact, plain


def scoring_note(item: Item) -> str:
    """Return what a student should know of how the item is marked, which may be nothing."""
    notes, pick = [], item.field.pick
    if item.tolerance != "0" and item.field.can_be_rounded:
        tolerance = decimal_text(plain(exact(item.tolerance)))
        notes.append(say("Answer to within {tolerance}.", tolerance=tolerance))
    if places := item.places:
        notes.append(
            say("Answer exactly, or round to {places} or more decimal places.", places=places)
        )
    if item.is_penalised:
        notes.append(say("A wrong choice costs a third of the points."))
    elif item.rule != "partial" and (item.has_boxes or item.picks_many):
        notes.append(say("No partial marks."))
    elif pick and pick.many:
        notes.append(_cost_of_wrong_ticks(pick.noun))
    return " ".join(notes)


def _cost_of_wrong_ticks(noun: str) -> str:
    if noun == "leaves":
        return say("Wrong leaves cost marks.")
    if noun == "edges":
        return say("Wrong edges cost marks.")
    return say("Wrong choices cost marks.")
