"""Languages, and the catalogues that hold their sentences. `language.py` looks sentences up."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from autograde.record import Record
from autograde.resources import data_folder

if TYPE_CHECKING:
    from babel.messages import Catalog

# The context of the entries that list what students may type, with `|` between the spellings.
TYPED = "typed"
# gettext's sign between a message's context and its text.
_AFTER_CONTEXT = "\x04"
GAP = re.compile(r"\{(\w+)\}")
# A number that is not whole takes the form of this one.
_LIKE_A_FRACTION = 2
_BELOW_TWO = re.compile(r"[01]\.\d+")

# The translations of messages, by `message_key`. A message with a count has a list of forms.
Messages: TypeAlias = dict[str, str | list[str]]


class Language(Record, frozen=True):
    """The language of an exam, such as `de`, with all that the exam itself keeps of it.

    `messages` is JSON of the `Messages` from the instructor's own catalogue, and of the words that
    students may type. `replacements` is JSON of the instructor's sentences, by those they replace.
    """

    code: str = "en"
    messages: str = ""
    replacements: str = ""


def gaps_in(text: str) -> set[str]:
    """Return the names of a message's gaps."""
    return set(GAP.findall(text))


def _english_form(count: int) -> int:
    return 0 if count == 1 else 1


@dataclass(eq=False)
class Catalogue:
    """A language's messages, ready to be looked up. `form_for` picks the form for a count.

    With `is_singular_below_two`, as in French, 0.5 and 1.5 take the form of 1.
    """

    language: Language
    replacements: dict[str, str]
    form_for: Callable[[int], int] = _english_form
    is_singular_below_two: bool = False
    sentences: dict[str, str] = field(default_factory=dict)
    plurals: dict[str, list[str]] = field(default_factory=dict)
    typed_words: dict[str, list[str]] = field(default_factory=dict)

    def plural_form(self, one: str, many: str, count: str) -> str:
        """Return the form of a message that goes with this count."""
        whole = int(count) if count.isdecimal() else _LIKE_A_FRACTION
        if forms := self.plurals.get(one):
            if self.is_singular_below_two and _BELOW_TWO.fullmatch(count):
                whole = 1
            return forms[min(self.form_for(whole), len(forms) - 1)]
        return one if whole == 1 else many


def message_key(text: str, context: str | None = None) -> str:
    """Return the key under which a catalogue holds a message."""
    return f"{context}{_AFTER_CONTEXT}{text}" if context else text


def is_typed(key: str) -> bool:
    """Whether the message with this key lists what students may type."""
    return key.startswith(TYPED + _AFTER_CONTEXT)


def shipped_catalogues() -> dict[str, Path]:
    """Return the file of each language that comes with autograde, by its code."""
    return {path.stem: path for path in sorted(data_folder("templates").glob("locale/*.po"))}


def template_path() -> Path:
    """Return the file that lists every message, with no translation."""
    return data_folder("templates") / "locale" / "messages.pot"


def read_po(path: Path) -> "Catalog":
    """Read a gettext catalogue."""
    # An exam in English should not wait for Babel.
    from babel.messages import pofile

    with path.open(encoding="utf-8-sig") as file:
        return pofile.read_po(file, abort_invalid=True)


def blank_catalog(code: str | None = None) -> "Catalog":
    """Return a catalogue with no messages, whose header names no person and no date."""
    from babel.messages import Catalog

    never = datetime.fromtimestamp(0, UTC)
    return Catalog(
        code,
        header_comment="",
        project="autograde",
        creation_date=never,
        revision_date=never,
        fuzzy=False,
        version="-",
        msgid_bugs_address="-",
        last_translator="-",
        language_team="-",
    )


def write_po(path: Path, catalog: "Catalog", *, with_places: bool = False) -> None:
    """Write a gettext catalogue, with each text on one line."""
    from babel.messages import pofile

    for message in catalog:
        # Babel takes a per cent sign for a gap.
        message.flags.discard("python-format")
    with path.open("wb") as file:
        pofile.write_po(file, catalog, width=0, no_location=not with_places, ignore_obsolete=True)


def translations_in(catalog: "Catalog") -> Messages:
    """Return the messages that a catalogue translates in full, less those marked fuzzy."""
    messages: Messages = {}
    for message in catalog:
        if not message.id or not message.string or message.fuzzy:
            continue
        if isinstance(message.id, str):
            messages[message_key(message.id, message.context)] = str(message.string)
        elif all(message.string):
            messages[message_key(message.id[0], message.context)] = list(message.string)
    return messages


@lru_cache(maxsize=8)
def shipped_messages(code: str) -> Messages:
    """Return the translations that come with autograde for a language, if there are any."""
    shipped, (without_region, _, _) = shipped_catalogues(), code.partition("_")
    path = shipped.get(code) or shipped.get(without_region)
    return translations_in(read_po(path)) if path else {}


@lru_cache(maxsize=32)
def catalogue_of(language: Language) -> Catalogue:
    """Return the catalogue of a language. What the exam keeps comes before what is shipped."""
    catalogue = Catalogue(language, json.loads(language.replacements or "{}"))
    messages: Messages = {}
    if language.code != "en":
        shipped = shipped_messages(language.code)
        messages = {key: text for key, text in shipped.items() if not is_typed(key)}
        catalogue.form_for = _plural_rule(language.code)
        catalogue.is_singular_below_two = _is_singular_below_two(language.code)
    messages |= json.loads(language.messages or "{}")
    for key, text in messages.items():
        if isinstance(text, list):
            catalogue.plurals[key] = text
        elif is_typed(key):
            _, _, english = key.partition(_AFTER_CONTEXT)
            spellings = (" ".join(word.lower().split()) for word in text.split("|"))
            catalogue.typed_words[english] = list(filter(None, spellings))
        else:
            catalogue.sentences[key] = text
    return catalogue


def _plural_rule(code: str) -> Callable[[int], int]:
    """The rule is Babel's, never the one in a catalogue's header, since it is compiled as code."""
    from gettext import c2py

    from babel.messages.plurals import get_plural

    return c2py(get_plural(code).plural_expr)


def _is_singular_below_two(code: str) -> bool:
    from babel import Locale

    return Locale.parse(code).plural_form(1.5) == "one"
