"""From a file's bytes to its text."""

import json
import logging

from autograde.errors import TableError, quote
from autograde.remedies import Message, Remedy

# Latin-1 takes the five bytes that Windows-1252 lacks, so no other encoding is ever guessed.
_LEGACY = ("windows-1252", "latin-1")

# The library logs an empty file as a failure, which would reach the terminal.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


def decode(data: bytes, name: str, encoding: str | None = None) -> tuple[str, bool]:
    """The text, and whether its encoding had to be guessed as Windows-1252."""
    if encoding:
        return _decode_as(data, name, encoding), False
    from bs4 import UnicodeDammit

    found = UnicodeDammit(data, user_encodings=[json.detect_encoding(data), *_LEGACY])
    return (found.unicode_markup or "").lstrip("\ufeff"), found.original_encoding in _LEGACY


def _decode_as(data: bytes, name: str, encoding: str) -> str:
    try:
        return data.decode(encoding).lstrip("\ufeff")
    except LookupError:
        raise TableError(
            f"there is no text encoding {quote(encoding)}. Try utf-8, cp1252 or shift_jis."
        ) from None
    except UnicodeError as error:
        raise TableError(
            Message(
                f"{name} is not {encoding} text ({error}). Save it as CSV UTF-8, or give ",
                Remedy.ENCODING,
                ".",
            )
        ) from None
