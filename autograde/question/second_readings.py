"""Noticing an answer that can be read, but that its writer may have meant in another way.

It is marked as it is read, so no stored mark changes. If that is not right, it also goes to review.
"""

import re

from autograde.parsing.typed_text import tidied
from autograde.question import day_numbers
from autograde.question.model import (
    EdgesField,
    Figure,
    Item,
    Posed,
    SubsetField,
    ValuesField,
    WindowField,
)

_SPACED_DASH = re.compile(r"[\w∞] - [\w∞]")


def second_reading(text: str, item: Item, posed: Posed) -> str:
    """What else a readable answer may mean, as the rest of a sentence about it; or nothing."""
    if day_numbers.is_day_number(text, posed):
        return day_numbers.CAUSE
    field, figure = item.field, posed.figure
    if isinstance(field, SubsetField | EdgesField) and _names_a_node_and_one_below(text, figure):
        return "names a node beside part of what lies under it, so it may mean only that part"
    if isinstance(field, WindowField | ValuesField) and _SPACED_DASH.search(tidied(text)):
        return "has a dash that could be a minus sign, or could only part the numbers"
    if item.name in ("evaluated", "fewest") and text.replace(" ", "").endswith(
        f"/{len(figure.leaves)}"
    ):
        return "could be a fraction, or a count out of all the leaves"
    return ""


def _names_a_node_and_one_below(text: str, figure: Figure) -> bool:
    """As in `N3: L5 L6`. The upper end of an edge such as `N3-L5` is not named by itself."""
    shape = figure.shape
    apart = re.sub(r"[NL]\d+ ?(?:-|>|→|TO\b)+ ?(?=[NL])", "", text.upper())
    labels = set(re.findall(r"[NL]\d+", apart))
    named = {node for node, label in enumerate(shape.labels) if label in labels}
    for node in named:
        above = shape.parents[node]
        while above > 0:
            if above in named:
                return True
            above = shape.parents[above]
    return False
