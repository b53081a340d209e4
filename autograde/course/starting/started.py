"""What all the ways of starting a draft share."""

from collections.abc import Sequence
from typing import NamedTuple

from autograde.course.editing.toml_edits import with_value

# The folder in a draft that holds the instructor's own recipes.
BANKS = "banks"


class Started(NamedTuple):
    """The name of a new draft, and what its instructor should know of it."""

    name: str
    notices: Sequence[str] = ()


def with_key(text: str, key: str, value: object) -> str:
    """Return a blueprint with one of its top keys set, or removed if the value is None.

    Its comments are kept. A text that is not valid TOML is returned as it is.
    """
    try:
        return with_value(text, (key,), value)
    except ValueError:
        return text
