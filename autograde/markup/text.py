"""Telling a text that is Markdown from one that is plain."""

import re
from textwrap import dedent
from typing import Self

from autograde.errors import AutogradeError

_SPECIAL = re.compile(r"[\\`*_$\[\]<>&~|#]")
_LIST_OR_CODE = re.compile(r"(?:[-+*]|[0-9]+[.)]) |```|~~~")


class MarkupError(AutogradeError):
    """A text, a formula or a picture cannot be shown."""


class Markdown(str):
    """A text that is to be read as Markdown, with maths and pictures. Any other `str` is plain.

    Each medium looks for this type where it sets text. An f-string or `+` gives a plain text, so
    use `join_texts`. It never equals a plain text, so that no cache takes one for the other.
    """

    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Markdown) and str.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__

    @classmethod
    def of_plain(cls, text: str) -> Self:
        """Return Markdown that shows a plain text as it is."""
        return cls(_SPECIAL.sub(r"\\\g<0>", text))


def as_written(text: str, is_markdown: bool) -> str:
    """Return a stored text as `Markdown` if it is that, and otherwise unchanged."""
    return Markdown(text) if is_markdown and text else text


def source_of(text: str) -> str:
    """Return any text as a plain `str` with the same characters, to store or to put in JSON."""
    return str.__str__(text)


def unindented(text: str) -> str:
    """Return a text without the indentation that it has in its blueprint, or any space round it.

    The first line may follow the opening quotes, so the others are also taken on their own, unless
    they could be nested in it.
    """
    first, _, rest = dedent(text).strip().partition("\n")
    if not _LIST_OR_CODE.match(first):
        rest = dedent(rest)
    return f"{first}\n{rest}".strip()


def join_texts(*texts: str, between: str = " ") -> str:
    """Join the texts that are not empty. If any is `Markdown`, so is the result."""
    present = [text for text in texts if text]
    if not any(isinstance(text, Markdown) for text in present):
        return between.join(present)
    marked = (text if isinstance(text, Markdown) else Markdown.of_plain(text) for text in present)
    return Markdown(between.join(marked))
