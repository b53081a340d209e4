"""Putting a fault beside its field, in the form's words and not the blueprint's."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from autograde.blueprint.blueprint_text import Location
from autograde.course.editing.contents import INNER_LISTS
from autograde.course.editing.fields import Field
from autograde.course.editing.tick_lists import Parts, Traps
from autograde.search.mistakes import MISTAKES

# Advice on how to write TOML, with what a form's user needs in its place.
_REWORDINGS = (
    (r"^ask is empty\..*", "Tick at least one part."),
    (r"^pool must have from 1 to.*", "This pool has no alternatives yet. Add one."),
    (r"^an? [\w-]+ question needs its text\..*", "Write the text of the question."),
    (r' Add [\w-]+ = \[?"\.\.\.".*', ""),
    (r"Write it as \{.*", "Tick “Always last” beside it."),
    (r"Add wrong ones\.", "Add a wrong option."),
    (r"^labels must be .*", "Write the word letters, or names with commas, such as A, B, C."),
    (r"Add one, as in answer = .*", "Give a number or a formula."),
    (r"out with where", "out under “Conditions”"),
    (r"\bLO\.\.HI\b", "2..3"),
    (r"^maxn ", "Max-n "),
    (r" or a list in brackets| in brackets| in quotes", ""),
    (r"^unknown key ('.*?')\.", r"\1 is not a setting here. Clear it."),
    (r"\bRemove it\.", "Clear it."),
    (r"\bChange it, or the keys\.", "Change it, or the settings."),
)
# What shows that a word such as "depth" or "leaves" stands for a key.
_BEFORE_A_KEY = (
    r"^|\b(?:[Ss]et|[Dd]rop|[Gg]ive|[Rr]emove|[Ll]ower|[Rr]aise|[Aa]sk for|points for|but) "
    r"|Set leaves or "
)
_USERS_WORDS = r"(?<!\w)'[^']*'"


class Placed(NamedTuple):
    """A fault in words, with the name of its field, or "" if it is the whole form's."""

    field: str
    message: str


def entry_of(keys: Location) -> Location:
    """Return the steps of a fault's keys that lead to a part or a member, if it is in one."""
    length = 0
    while len(keys) > length + 1 and keys[length] in INNER_LISTS:
        length += 2
    return keys[:length]


def placed(cause: str, keys: Location, fields: Mapping[str, Field]) -> Placed:
    """Word a fault for a form. If its `keys` name no field, the first that it mentions gets it."""
    for pattern, replacement in _REWORDINGS:
        cause = re.sub(pattern, replacement, cause)
    labels, mentioned = _labels(fields), []

    def labelled(found: re.Match[str]) -> str:
        if (word := found["word"]) not in labels:
            return found[0]
        field, label = labels[word]
        is_set = found["equals"] is not None
        is_key = is_set or "-" in word or re.search(f"(?:{_BEFORE_A_KEY})$", cause[: found.start()])
        if not is_key:
            return found[0]
        mentioned.append(field)
        return f"“{label}”" + (" = " if is_set else "")

    message = re.sub(rf"{_USERS_WORDS}|(?P<word>[a-z][\w-]*)(?P<equals> = )?", labelled, cause)
    steps = [str(key).replace("_", "-") for key in keys]
    carried = [".".join(steps[:2]), *steps[:1], *(["trap"] if "traps" in steps else [])]
    name = next((each for each in [*carried, *mentioned] if each in fields), "")
    is_sentence = re.match(r"[a-z]+ ", message)
    return Placed(name, message[0].upper() + message[1:] if is_sentence else message)


def _labels(fields: Mapping[str, Field]) -> dict[str, tuple[str, str]]:
    """Return the field and the label of each key, part and trap that a message may name."""
    labels = {name: ("traps", each.lesson.title) for name, each in MISTAKES.items() if each.lesson}
    for name, field in fields.items():
        if isinstance(field.control, Parts | Traps):
            labels |= {word: (name, offer.label) for word, offer in field.control.offers.items()}
    return labels | {field.keys[-1]: (name, field.label) for name, field in fields.items()}
