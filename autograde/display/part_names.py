"""What pages, feedback and the report call each part, in place of a column such as `q3.value`."""

from collections.abc import Callable, Iterable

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


def place_namer(questions: Iterable[Posed]) -> Callable[[str], str]:
    """Return what says where a column, an item or a question is, as in `Question 3 (b)`.

    The `questions` are any one paper's. Where papers may differ, it gives only the question, and
    for a name that is of no question it gives nothing.
    """
    places = {}
    for number, posed in enumerate(questions, 1):
        places[posed.id] = f"Question {number}"
        for position, item in enumerate(() if posed.member else posed.items):
            place = f"Question {number} {item_letter(position, len(posed.items))}".strip()
            places |= {f"{posed.id}.{name}": place for name in (item.name, *item.parts)}
    return lambda name: places.get(name) or places.get(name.partition(".")[0], "")


def places_in(text: str, place_of: Callable[[str], str]) -> str:
    """Return where the columns are that a text names, such as a correction's description."""
    names = (word.strip(",;:()") for word in text.split() if "." in word)
    return ", ".join(dict.fromkeys(filter(None, map(place_of, names))))
