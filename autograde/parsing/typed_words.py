"""The words that students type in their exam's language, put into the English that readers know."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from autograde.language import cached_by_language, decimal_text, typed_words

# The English words that each sort of answer can hold.
IN_NUMBERS = ("minus", "infinity")
IN_AMOUNTS = (*IN_NUMBERS, "pruned", "at most", "at least", "or less", "or more", "leaves")
IN_LISTS = ("none", "and", "or", "to", "then", "leaves", "node", "edge")
IN_MOVES = ("and", "or", "move", "left", "middle", "right", "first", "second", "third", "last")
IN_OPTIONS = ("none", "and", "or", "yes", "no", "move")
IN_RANGES = (
    *IN_NUMBERS,
    *("none", "all", "and", "or", "to", "at most", "at least", "or less", "or more"),
)
IN_FUNCTIONS = (*IN_RANGES, "if", "then", "else")

# A bracketed pair such as (2,5) has to keep its comma, which parts its two ends.
_PAIR_OR_DECIMAL = re.compile(
    r"(?P<pair>[\[\](][^\[\](),;<>=]*+,[^\[\](),;<>=]*+[\[\])])"
    r"|(?<![\w,])(?<!\d\.)\d++,\d++(?!\.\d|,\S)"
)


@cached_by_language(maxsize=8)
def _vocabulary() -> dict[str, list[str]]:
    """Return what may be typed for each English word. The first spelling is the usual one."""
    return {
        # Translators: the sign of a negative number, as a word.
        "minus": typed_words("minus"),
        "infinity": typed_words("infinity"),
        # Translators: said of a node that the search cuts off, never reaches or does not visit.
        "pruned": typed_words("pruned"),
        # Translators: before a number, as in "at most 3".
        "at most": typed_words("at most"),
        "at least": typed_words("at least"),
        # Translators: after a number, as in "3 or less".
        "or less": typed_words("or less"),
        "or more": typed_words("or more"),
        # Translators: a whole answer that means no leaves, no edges, no option or no value.
        "none": typed_words("none"),
        # Translators: a whole answer that means every value, as in "all" or "any x".
        "all": typed_words("all"),
        "and": typed_words("and"),
        "or": typed_words("or"),
        # Translators: between the ends of a run, as in "L2 to L5" or "1 to 4".
        "to": typed_words("to"),
        # Translators: as in "L1 then L2", and in "if x < 3 then 3".
        "then": typed_words("then"),
        # Translators: as in "3 if x < 3", or "3 for x < 3".
        "if": typed_words("if"),
        # Translators: as in "3 if x < 3 else x", or "x otherwise".
        "else": typed_words("else"),
        # Translators: the leaves of a tree. Give the singular too, and so for the next three.
        "leaves": typed_words("leaves"),
        "node": typed_words("node"),
        "edge": typed_words("edge"),
        # Translators: a move in a game, as in "move 2".
        "move": typed_words("move"),
        # Translators: this and the next six say which move is meant, by its place in the picture.
        "left": typed_words("left"),
        "middle": typed_words("middle"),
        "right": typed_words("right"),
        "first": typed_words("first"),
        "second": typed_words("second"),
        "third": typed_words("third"),
        "last": typed_words("last"),
        # Translators: the answer to a question, with any abbreviation, such as "j" in German.
        "yes": typed_words("yes"),
        "no": typed_words("no"),
        # Translators: said of a statement, with any abbreviation, such as "w" in German.
        "true": typed_words("true"),
        "false": typed_words("false"),
    }


class _Dictionary(NamedTuple):
    """The English for some spellings, and a pattern that finds them as whole words."""

    english: dict[str, str]
    pattern: re.Pattern[str]


def _without_accents(word: str) -> str:
    letters = unicodedata.normalize("NFD", word)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def spellings_of(words: Iterable[str]) -> dict[str, str]:
    """Return the English for each way to type one of these words, with or without its accents.

    A spelling that could be two of them is left out, as is one that is itself an English word.
    """
    vocabulary, meanings = _vocabulary(), dict[str, set[str]]()
    for word in words:
        for listed in vocabulary[word]:
            spelling = unicodedata.normalize("NFKC", listed).replace("’", "'")
            for each in {spelling, _without_accents(spelling)} - vocabulary.keys():
                meanings.setdefault(each, set()).add(word)
    return {spelling: found.pop() for spelling, found in meanings.items() if len(found) == 1}


@cached_by_language(maxsize=64)
def _dictionary(words: tuple[str, ...]) -> _Dictionary | None:
    if not (english := spellings_of(words)):
        return None
    longest_first = "|".join(map(re.escape, sorted(english, key=len, reverse=True)))
    return _Dictionary(english, re.compile(rf"(?<!\w)(?:{longest_first})(?![^\W\d])"))


def in_english(tidy: str, words: tuple[str, ...], letters: str = "") -> str:
    """Return a tidied answer with these words in English.

    `letters` mean something else in this answer, as the unknown `y` does, which is a Spanish word.
    """
    if (dictionary := _dictionary(words)) is None:
        return tidy

    def translated(found: re.Match[str]) -> str:
        is_a_letter = len(found[0]) == 1 and found[0] in letters
        return found[0] if is_a_letter else dictionary.english[found[0]]

    return dictionary.pattern.sub(translated, tidy)


def as_typed(english: str) -> str:
    """Return the usual word for an English one, to show in an answer. It reads back as that one."""
    return next(iter(_vocabulary()[english]), english)


def has_decimal_comma() -> bool:
    """Whether the exam's language writes 2,5 for two and a half."""
    return decimal_text("0.5") == "0,5"


def with_decimal_points(tidy: str) -> str:
    """Return a range or a formula with a point for each comma that is clearly a decimal one."""
    if not has_decimal_comma():
        return tidy
    return _PAIR_OR_DECIMAL.sub(lambda found: found["pair"] or found[0].replace(",", "."), tidy)


def has_doubtful_comma(tidy: str) -> bool:
    """Whether a comma between digits is left that could be a decimal one, as in `min(x,2,5)`."""
    return has_decimal_comma() and bool(re.search(r"\d,\d", _PAIR_OR_DECIMAL.sub(" ", tidy)))
