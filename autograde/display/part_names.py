"""What pages, feedback and the report call each part, in place of a column such as `q3.value`."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from autograde.display.solution_text import box_name
from autograde.language import say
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


def part_mentions(questions: Iterable[Posed]) -> dict[str, str]:
    """Return each column's label for a sentence, where a bare `3` must read `Question 3`."""
    return {
        column: say("Question {number}", number=label) if label.split()[0].isdecimal() else label
        for column, label in part_labels(questions).items()
    }


def part_headings(questions: Iterable[Posed], columns: Sequence[str]) -> dict[str, str]:
    """Return where each of these columns is, with the column itself if that is not enough."""
    places = dict(zip(columns, map(place_namer(questions), columns), strict=True))
    uses = Counter(places.values())
    return {
        column: place if place and uses[place] == 1 else f"{place} {column}".strip()
        for column, place in places.items()
    }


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
