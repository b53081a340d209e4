"""The labels of choices in a learning system, and the answers that they stand for in a report."""

import re

from autograde.fields.base import Member
from autograde.language import ENGLISH, current_language, say, say_as
from autograde.markup.html import to_inline_html
from autograde.question.model import Item
from autograde.tree.figure import Figure

# Reports join choices with commas and semicolons, so a name has these lookalikes in their place.
_HARMLESS_PUNCTUATION = str.maketrans({",": "，", ";": "；"})
# A report takes `<` for the start of a tag unless a space follows, and drops any later choices.
# So a label has this lookalike.
_LESS_THAN = "˂"
_AS_TYPED = str.maketrans({"，": ",", "；": ";", _LESS_THAN: "<"})
_LETTER = re.compile(r"\(([A-H])\)")
_BARE_LETTERS = re.compile("[A-H]( [A-H])*")
# A report may put a bold text in capitals, and emphasis between underscores.
_LETTER_IN_ANY_TEXT = re.compile(r"\(_*([A-H])_*\)", re.IGNORECASE)
_SEPARATOR = re.compile("[;,]")
# Moodle words a true-false answer in the language that the student has chosen for the site.
_TRUE = ("true", "wahr", "vrai", "verdadero", "vero", "verdadeiro", "waar")
_FALSE = ("false", "falsch", "faux", "falso", "onwaar", "niet waar")


def none_label() -> str:
    """Return the label of the box that says that no other box is right."""
    return say_as("tick box", "None")


def none_of_these_label() -> str:
    return say("None of these")


def never_reached_label() -> str:
    # Translators: a choice for the value of a node that the search does not visit.
    return say("Never reached")


def is_as_released(figure: Figure | None) -> bool:
    """Whether labels are in English and by ids, so that each is itself an answer."""
    has_names = figure is not None and bool(figure.labels or figure.moves)
    return not has_names and current_language() == ENGLISH


def reportable(text: str) -> str:
    """Return a choice's plain text, such that a report gives all of it."""
    return re.sub(r"<(?!\s)", _LESS_THAN, text)


def reportable_html(html: str) -> str:
    """Return a choice's HTML, such that a report gives all of it."""
    return re.sub(r"&lt;(?!\s)", _LESS_THAN, html)


def named_label(text: str) -> str:
    """Return a label with an instructor's names in it, such that a report gives it in one piece."""
    return reportable(text.translate(_HARMLESS_PUNCTUATION))


def member_label(member: Member) -> str:
    """Return the label of a move, a leaf or an edge that may have a name."""
    label = named_label(member.label)
    is_mistakable = _folded(label) in (_folded(none_label()), "none", "-")
    return f"{label} ({member.id})" if is_mistakable else label


def answer_in(text: str, item: Item, figure: Figure | None) -> str | None:
    """Return the answer that a report's text for one gap stands for, or None if it is in doubt.

    A text that is no label of ours is returned as it is, for the item's field to read or refuse.
    """
    if item.field.is_marked_by_people:
        return text
    if item.field.is_true_or_false:
        return _truth_in(text, item)
    if item.options:
        return _own_letters(text, item) if item.is_own else _letters(text)
    if is_as_released(figure):
        return text
    meanings = {
        _folded(none_label()): "None",
        _folded(none_of_these_label()): "None of these",
        _folded(never_reached_label()): "Never reached",
    }
    meanings |= {_folded(member_label(each)): each.id for each in item.field.members(figure)}
    labels = [_folded(label) for label in _SEPARATOR.split(text)]
    if all(label in meanings for label in labels):
        return ", ".join(meanings[label] for label in labels)
    return text.translate(_AS_TYPED)


def could_be_options(text: str, item: Item) -> bool:
    """Whether the text could be what was chosen for an item with lettered options."""
    if item.is_own and item.picks_many:
        return text == none_label() or bool(_BARE_LETTERS.fullmatch(text) or _LETTER.match(text))
    return bool(_LETTER.search(text))


def _folded(text: str) -> str:
    return " ".join(text.split()).casefold()


def _truth_in(text: str, item: Item) -> str:
    meanings = dict.fromkeys(_TRUE, "true") | dict.fromkeys(_FALSE, "false")
    meanings |= {_folded(member.label): member.id for member in item.field.members(None)}
    return meanings.get(_folded(text), text)


def _letters(text: str) -> str:
    """Return the letters of the options whose labels are in a text, or else the text itself."""
    letters = _LETTER.findall(text)
    is_none = none_label() in map(str.strip, _SEPARATOR.split(text))
    if not letters:
        return "None" if is_none else text
    # Moodle may shuffle the boxes, so "None" can stand anywhere among the ticks.
    return " ".join([*letters, "None"] if is_none else letters)


def _own_letters(text: str, item: Item) -> str | None:
    """Return the letters that begin the labels in a text.

    An instructor's option may hold any punctuation, and letters of its own, as "P(A)" or
    "(A) or (B)" do. After each label's first letter, just those must follow.
    """
    if not _LETTER.match(text):
        return "None" if text == none_label() else text
    if item.picks_one:
        return text[1]
    found, letters = _LETTER_IN_ANY_TEXT.finditer(text), []
    for start in found:
        before = text[: start.start()].rstrip()
        position = ord(start[1]) - ord("A")
        if before[-1:] not in ("", ";", ",") or position not in range(len(item.options)):
            return None
        for inner in _LETTER_IN_ANY_TEXT.findall(_as_reported(item.options[position])):
            following = next(found, None)
            if following is None or following[1].upper() != inner.upper():
                return None
        letters.append(start[1])
    return " ".join(letters)


def _as_reported(option: str) -> str:
    """Return about what a report makes of an option: its HTML without the tags."""
    return to_inline_html(option, maths="tex").striptags()
