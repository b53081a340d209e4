"""What a student's page and their feedback call each part."""

from collections.abc import Iterable

from autograde.display.solution_text import box_name
from autograde.question.model import Posed
from autograde.question.prompts import item_letter


def part_labels(questions: Iterable[Posed]) -> dict[str, str]:
    """Return the name that the student's page gives to each column, such as `1(a) N2`."""
    labels = {}
    for number, posed in enumerate(questions, 1):
        for position, item in enumerate(posed.items):
            letter = item_letter(position, len(posed.items))
            for part in item.parts:
                name = box_name(item, part, posed.figure) if item.has_boxes else ""
                labels[f"{posed.id}.{part}"] = f"{number}{letter} {name}".strip()
    return labels
