"""A blueprint as text: reading its file, parsing its TOML, and finding the line of a key."""

import re
import tomllib
from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Any

from autograde.errors import BlueprintError
from autograde.remedies import Message

MAX_BYTES = 1_000_000
# Python refuses to print a far longer number, though it reads one in base 2, 8 or 16.
MAX_DIGITS = 1_000
# The name of a blueprint that the program puts together, whose lines would mean nothing to a user.
NO_FILE = "the given keys"

# The keys and list positions that lead to a value, such as `("question", 0, "ask")`.
Location = tuple[str | int, ...]
# A TOML table that has not been checked.
Raw = dict[str, Any]

_QUESTION_HEADING = re.compile(r"\s*\[\[\s*question\s*]]")
_TOO_LARGE = 10**MAX_DIGITS
# Even in base 16, a number that is too large takes this many characters.
_LONG_NUMBER = re.compile(r"[0-9A-Fa-f_]{800,}")


class NumberTooLong(ValueError):
    """Some TOML has a whole number of more than `MAX_DIGITS` digits."""


class BlueprintText:
    """A blueprint's text, and the name that messages call it by."""

    def __init__(self, text: str, name: str) -> None:
        self.text = text
        self.name = name

    def place(self, location: Location) -> str:
        """Return the file, and as near as can be told the line and the question, of a key."""
        if self.name == NO_FILE:
            return self.name
        match location:
            case ("question", index, *keys):
                return f"{self._line(int(index), keys)} (question {int(index) + 1})"
        return self._line(None, list(location))

    def place_of_question(self, index: int, question_id: str) -> str:
        """Return the file, the line, the number and the id of a question."""
        return f"{self._line(index, [])} (question {index + 1}, {question_id})"

    def refuse(self, location: Location, message: str) -> BlueprintError:
        """Return the error for a fault at this location."""
        return BlueprintError(Message(self.place(location), ": ", message), keys=location)

    def _line(self, question: int | None, keys: list[str | int]) -> str:
        """Return the file and the line. Each key is looked for from the line of the one before."""
        lines, found = self.text.splitlines(), 0
        if question is not None:
            headings = [n for n, line in enumerate(lines) if _QUESTION_HEADING.match(line)]
            if question < len(headings):
                found = headings[question]
            if question + 1 < len(headings):
                # A key that comes from a recipe must not be found in a later question.
                lines = lines[: headings[question + 1]]
        for previous, key in pairwise(["", *keys]):
            if isinstance(key, int):
                heading = re.compile(
                    rf"\s*\[\[\s*question\.(\w+\.)?{re.escape(str(previous))}\s*]]"
                )
                later = [n for n in range(found, len(lines)) if heading.match(lines[n])]
                # A list may also be written on one line, with no headings.
                if later[:1] == [found] and key < len(later):
                    found = later[key]
                continue
            spelt = re.escape(str(key)).replace(r"\-", "[-_]")
            pattern = re.compile(rf"""(^|[\[{{,.])\s*["']?{spelt}["']?\s*[=\].]""")
            found = next((n for n in range(found, len(lines)) if pattern.search(lines[n])), found)
        return f"{self.name}, line {found + 1}"


def load_source(path: Path) -> BlueprintText:
    """Read a blueprint's file, with its line ends made uniform."""
    with path.open("rb") as file:
        return source_of(file.read(MAX_BYTES + 1), str(path))


def source_of(data: bytes, name: str) -> BlueprintText:
    """Read what a blueprint's file holds. `name` is what messages call it."""
    if len(data) > MAX_BYTES:
        raise BlueprintError(f"{name} is over the limit of {MAX_BYTES:,} bytes for a blueprint.")
    return BlueprintText(re.sub(r"\r\n?", "\n", _decoded(data, name)), name)


def _decoded(data: bytes, name: str) -> str:
    """Return the text of a file in UTF-8, UTF-16 or UTF-32, and refuse any other."""
    # The general decoder is slow to import. Zero bytes are the sign of UTF-16 or UTF-32.
    if b"\0" not in data:
        with suppress(UnicodeDecodeError):
            return data.decode().lstrip("\ufeff")
    from autograde.tables.text_encoding import decode

    text, guessed = decode(data, name)
    if guessed:
        raise BlueprintError(f"{name} is not UTF-8 text. Save it again with the UTF-8 encoding.")
    return text


def read_toml(text: str, parse_float: Callable[[str], Any]) -> Raw:
    """Parse TOML. Raise `ValueError` if it is not valid, or has a number that is too long."""
    try:
        data = tomllib.loads(text, parse_float=parse_float)
    except tomllib.TOMLDecodeError:
        raise
    except ValueError:
        raise _too_long(text) from None
    values: list[object] = [data]
    while values:
        value = values.pop()
        if isinstance(value, dict | list):
            values += value.values() if isinstance(value, dict) else value
        elif isinstance(value, int) and abs(value) >= _TOO_LARGE:
            raise _too_long(text)
    return data


def _too_long(text: str) -> NumberTooLong:
    """Return the error, with the place as tomllib would give it."""
    found = _LONG_NUMBER.search(text)
    lines = text[: found.start() if found else 0].split("\n")
    place = f"at line {len(lines)}, column {len(lines[-1]) + 1}"
    return NumberTooLong(f"a number has over {MAX_DIGITS:,} digits ({place}). Shorten it.")


def parse(source: BlueprintText) -> Raw:
    """Parse a blueprint's TOML. A float is kept as its text, so that it stays exact."""
    try:
        return read_toml(source.text, lambda text: text.replace("_", ""))
    except NumberTooLong as error:
        raise BlueprintError(f"{source.name}: {error}") from None
    except (ValueError, RecursionError) as error:
        cause = str(error) if isinstance(error, tomllib.TOMLDecodeError) else "it nests too deeply"
        advice = 'Text and ranges go in quotes, as in values = "0..20".'
        if "Unescaped '\\'" in cause or "hex value" in cause:
            advice = "Put a text with a backslash in single quotes, as in text = '$\\alpha$'."
        elif "“" in source.text or "”" in source.text:
            advice += " Use straight quotes, not curly ones."
        raise BlueprintError(f"{source.name} is not valid TOML: {cause}. {advice}") from None
