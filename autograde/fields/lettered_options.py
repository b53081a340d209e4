"""Reading which lettered options an answer picks, by their letters or by the text of one."""

import re
from contextlib import suppress

from autograde.language import say
from autograde.parsing.typed_text import NOTHING, SEPARATORS, CannotRead, tidied
from autograde.parsing.typed_words import IN_OPTIONS, in_english

OPTION_LETTERS = "ABCDEFGH"
# How a key spells the answer in which nothing is picked.
NONE_PICKED = "none"

_BARE_LETTERS = re.compile(r"[a-h]([ ,;]+[a-h])*|\([a-h]\)([ ,;]+\([a-h]\))*")


def read_options(text: str, options: tuple[str, ...]) -> frozenset[int]:
    """Read options, from 1, that are given by their letters or by the text of one.

    The text of an option comes first, so no option may look like a letter.
    """
    text, texts = _in_english(text, options), comparable_texts(options)
    for spellings in (texts, [option.removeprefix("move ") for option in texts]):
        if text in spellings:
            return frozenset([spellings.index(text) + 1])
    if text in ("y", "n") and texts == ["yes", "no"]:
        return frozenset(["yn".index(text) + 1])
    return frozenset() if NOTHING.fullmatch(text) else _read_letters(text, options)


def read_letters_first(text: str, options: tuple[str, ...], *, many: bool) -> frozenset[int]:
    """Read options that may say anything, such as `B` or `A and C`.

    Bare letters are always letters, since that is what keys, bubbles and tick boxes store.
    """
    if _BARE_LETTERS.fullmatch(text):
        with suppress(CannotRead):
            return _read_letters(text, options)
    if many and text == NONE_PICKED:
        return frozenset()
    english, texts = _in_english(text, options), comparable_texts(options)
    for place, option in enumerate(texts):
        if english == f"({OPTION_LETTERS[place].lower()}) {option}":
            return frozenset([place + 1])
    meanings = {
        frozenset([place + 1])
        for place, option in enumerate(texts)
        if english in (option, option.removeprefix("move "))
    }
    if many and not meanings and (listed := _read_listed_texts(english, texts)):
        meanings.add(listed)
    if not meanings:
        return read_options(english, options)
    # Where only one is picked, an option such as "bad" is not the letters B, A and D.
    if many or not english.isalpha():
        with suppress(CannotRead):
            meanings.add(_read_letters(english, options))
    if len(meanings) > 1:
        raise CannotRead(say("could mean different options: give only the letter of each"))
    return meanings.pop()


def _read_listed_texts(text: str, texts: list[str]) -> frozenset[int]:
    """Return the options in a list of their texts, such as `AB, CD`, or none if it is not one."""
    listed = re.split(r", |; ?| and ", text)
    are_letters = all(len(each) == 1 and each.isalpha() for each in listed)
    if are_letters or not all(each and texts.count(each) == 1 for each in listed):
        return frozenset()
    return frozenset(texts.index(each) + 1 for each in listed)


def comparable_texts(options: tuple[str, ...]) -> list[str]:
    """Return each option as a typed answer would be tidied, or empty if it could not be typed."""
    texts = []
    for option in options:
        try:
            texts.append(_in_english(tidied(option), options))
        except CannotRead:
            texts.append("")
    return texts


def _letters_of(options: tuple[str, ...]) -> str:
    return OPTION_LETTERS[: len(options)].lower()


def _in_english(tidy: str, options: tuple[str, ...]) -> str:
    return in_english(tidy, IN_OPTIONS, _letters_of(options))


def _read_letters(text: str, options: tuple[str, ...]) -> frozenset[int]:
    letters = _letters_of(options)
    chosen = "".join(SEPARATORS.split(re.sub(r"[()\[\]{}.]|\b(options?|only)\b", " ", text)))
    if not chosen or not set(chosen) <= set(letters) or len(set(chosen)) < len(chosen):
        last = letters[-1].upper()
        raise CannotRead(say("is not among the options A to {last}: give the letter", last=last))
    return frozenset(letters.index(letter) + 1 for letter in chosen)
