"""Noticing an answer that can be read, but that its writer may have meant in another way.

It is marked as it is read, so no stored mark changes. If that is not right, it also goes to review.
"""

from autograde.grading import day_numbers
from autograde.language import say
from autograde.question.model import Item, Posed


def second_reading(text: str, item: Item, posed: Posed) -> str:
    """Return what else a readable answer may mean, as the rest of a sentence about it."""
    if item.is_own:
        return item.field.second_reading(text, None)
    if day_numbers.is_day_number(text, posed):
        return say(day_numbers.CAUSE)
    figure = posed.figure
    if figure and item.is_leaf_count and text.replace(" ", "").endswith(f"/{len(figure.leaves)}"):
        return say("could be a fraction, or a count out of all the leaves")
    return item.field.second_reading(text, figure)
