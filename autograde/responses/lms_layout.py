"""How a variant is laid out as questions in Moodle and Canvas, and how each of those is named.

The exports write by these rules and their reports are read by them, so nothing about an export is
stored. Exports live on in other systems, so the rules must never change for a stored question.

No question there can hold an essay beside other parts, and nothing links two random draws. So each
written part has an *answer box*: one essay that is not drawn, and serves every variant.
"""

from autograde.language import ENGLISH, current_language
from autograde.question.model import Item, Posed

_BOX_SIGN = "+"


def boxed_items(posed: Posed) -> list[Item]:
    """Return the written items that are answered in boxes, apart from the variant's question."""
    written = [item for item in posed.items if item.field.is_marked_by_people]
    return written[1:] if len(written) == len(posed.items) else written


def main_items(posed: Posed) -> list[Item]:
    """Return the items that are answered in the variant's own question. There is at least one."""
    boxed = boxed_items(posed)
    return [item for item in posed.items if item not in boxed]


def is_native(posed: Posed) -> bool:
    """Whether the variant's question is a system's plain choice, true-false, number or essay."""
    first, *others = main_items(posed)
    is_plain = first.is_own or first.field.is_marked_by_people
    return is_plain and not others and len(first.parts) == 1


def part_reference(code: str, part: str, posed: Posed) -> str:
    """Return the code of a question that asks for just one part of a variant.

    It spells out "part" only in English, and only where students know the nodes by their ids.
    """
    has_names = posed.figure is not None and bool(posed.figure.labels)
    if current_language().code == ENGLISH.code and not has_names:
        return f"{code}, part {part}"
    return f"{code}/{part}"


def box_reference(code: str, number: int) -> str:
    """Return the code of a question's answer box, from 1. `code` is that of any of its variants."""
    return f"{code}{_BOX_SIGN}{number}"


def box_number(part: str) -> int | None:
    """Return the number of the answer box that is named after a code, or None if a part is."""
    return int(part) if part.startswith(_BOX_SIGN) else None
