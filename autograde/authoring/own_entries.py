"""Reading the options and statements that an instructor lists, and placing the right ones."""

from collections.abc import Iterable, Mapping, Sequence
from math import comb
from typing import Any, NamedTuple, TypeAlias

from autograde.authoring.own_questions import check_length
from autograde.errors import RequestError, quote, suggest
from autograde.generate.stream import VariantSeed
from autograde.markup.text import unindented

MAX_ENTRIES = 200
MAX_ENTRY_LENGTH = 2000

# What a blueprint may give for `right` or `wrong`: a list, or one entry by itself.
Listed: TypeAlias = tuple[Any, ...] | dict[str, Any] | str | int


class Entry(NamedTuple):
    """An option or a statement. `extras` holds the further keys of its table."""

    text: str
    feedback: str = ""
    extras: Mapping[str, Any] = {}


def as_list(key: str, given: Listed) -> list[Any]:
    """Return the entries that are given under a key."""
    entries = list(given) if isinstance(given, list | tuple) else [given]
    if len(entries) > MAX_ENTRIES:
        raise RequestError(f"{key} is over the limit of {MAX_ENTRIES} entries. Split the question.")
    return entries


def read_entry(key: str, given: object, extra_keys: Sequence[str] = ()) -> Entry:
    """Read one entry under `key`: a text, or a table with `text`, `feedback` and `extra_keys`."""
    table = dict(given) if isinstance(given, dict) else {"text": given}
    known = ("text", "feedback", *extra_keys)
    for name in table:
        if name not in known:
            raise RequestError(f"{key} has the unknown key {quote(name)}. {suggest(name, known)}")
    text = _text(f"an entry of {key}", table.pop("text", ""))
    if not text:
        raise RequestError(
            f"an entry of {key} has no text. Give it one, or remove it.", keys=(key,)
        )
    return Entry(text, _text(f"the feedback on {quote(text)}", table.pop("feedback", "")), table)


def _text(what: str, given: object) -> str:
    if isinstance(given, bool) or not isinstance(given, str | int):
        raise RequestError(f"{what} must be text in quotes.")
    check_length(what, str(given), MAX_ENTRY_LENGTH)
    return unindented(str(given))


def check_distinct(texts: Iterable[str], noun: str) -> None:
    """Refuse two texts that would look the same on a paper."""
    seen = set()
    for text in texts:
        printed = " ".join(text.split())
        if printed in seen:
            raise RequestError(f"the {noun} {quote(text)} is given twice. Remove one.")
        seen.add(printed)


def right_places(seed: VariantSeed, places: int, counts: range) -> list[bool]:
    """Return which of so many places hold a right entry, for one of the `counts` of them.

    Every such pattern is equally likely, and stays so when a repeated variant is drawn again.
    """
    number = seed.turn("pattern", sum(comb(places, count) for count in counts))
    for rights in counts:
        if number < comb(places, rights):
            break
        number -= comb(places, rights)
    # The patterns with a right entry in the next place are numbered before those without.
    pattern = []
    for later in reversed(range(places)):
        with_one_here = comb(later, rights - 1) if rights else 0
        pattern.append(number < with_one_here)
        if pattern[-1]:
            rights -= 1
        else:
            number -= with_one_here
    return pattern
