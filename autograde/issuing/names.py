"""Comparing people's names, whatever their accents, order, case and punctuation."""

import re
import unicodedata
from functools import lru_cache
from itertools import product

# Only the accents of Latin, Greek and Cyrillic, and the optional points of Hebrew and Arabic. In
# other scripts a mark makes another letter.
_ACCENTS = re.compile("[\u0300-\u036f\u05b0-\u05bd\u05c1\u05c2\u064b-\u0652]")
# Letters that Unicode does not take apart.
_PLAIN_LETTERS = str.maketrans(
    dict(zip("øłđðħŧ\u0131", "olddhti", strict=True)) | {"æ": "ae", "œ": "oe", "þ": "th"}
)
_APOSTROPHES = re.compile("['`\u00b4\u2018\u2019\u02bb\u02bc]")

Words = tuple[str, ...]


@lru_cache(maxsize=4096)
def name_keys(name: str) -> frozenset[Words]:
    """Return a name's plain words, sorted, in each way that it can be read. No name has none.

    One system writes a space for a hyphen or an apostrophe, and another writes nothing.
    """
    text = unicodedata.normalize("NFKD", _APOSTROPHES.sub("'", name)).casefold()
    text = "".join(map(_plain_sign, _ACCENTS.sub("", text).translate(_PLAIN_LETTERS)))
    readings = [
        text.replace("-", hyphen).replace("'", apostrophe).split() or name.split()
        for hyphen, apostrophe in product((" ", ""), repeat=2)
    ]
    return frozenset(tuple(sorted(words)) for words in readings if words)


def is_one_name(one: str, other: str) -> bool:
    """Whether both names are given, and have the same words."""
    return not name_keys(one).isdisjoint(name_keys(other))


def may_be_one_name(one: str, other: str) -> bool:
    """Whether either name is missing, or only leaves out some words of the other."""
    pairs = [(set(own), set(theirs)) for own, theirs in product(name_keys(one), name_keys(other))]
    return not pairs or any(own <= theirs or theirs <= own for own, theirs in pairs)


def _plain_sign(sign: str) -> str:
    """Make a hyphen of any dash, and a space of other punctuation but an apostrophe."""
    category = unicodedata.category(sign)
    if category == "Pd":
        return "-"
    if category == "Cf":
        return ""
    return " " if category.startswith("P") and sign != "'" else sign
