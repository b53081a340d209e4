"""How kinds and keys describe themselves to an instructor who fills in a form."""

from collections.abc import Mapping
from typing import Literal, NamedTuple, TypeAlias

from msgspec import Meta

# Where a question's tree comes from: it is generated, given, or that of an earlier question.
Source: TypeAlias = Literal["generated", "given", "same"]
Group: TypeAlias = Literal[
    "Two players",
    "Pruning in depth",
    "Chance, and more players",
    "Other searches and games",
    "Your own words",
    "From other packages",
]


class Description(NamedTuple):
    """A kind in plain words. `parts` has a name for each item that may be asked."""

    title: str = ""
    summary: str = ""
    group: Group = "From other packages"
    parts: Mapping[str, str] = {}


class Column(NamedTuple):
    """One box in each row of a growing list. `name` is its key, if the entries are tables."""

    name: str
    label: str
    is_tick: bool = False


class Hints(NamedTuple):
    """What a form needs to know of a key, beyond its type, label and help. See `labelled`."""

    is_main: bool = False
    usual: str = ""
    choices: Mapping[object, str] = {}
    source: Source | None = None
    is_long: bool = False
    columns: tuple[Column, ...] = ()


def labelled(
    label: str,
    help_text: str = "",
    *,
    is_main: bool = False,
    usual: str = "",
    choices: Mapping[object, str] | None = None,
    source: Source | None = None,
    is_long: bool = False,
    columns: tuple[Column, ...] = (),
) -> Meta:
    """Describe a key, as in `depth: Annotated[int, labelled("Depth", "In plies.")] = 2`.

    - One that `is_main` is shown at once, and the others under "More".
    - `usual` says what holds if it is left out, where its default does not say so.
    - `choices` has plain words for its fixed values.
    - With `source`, it is only for questions whose tree comes from there.
    - A text that `is_long` may have several lines.
    - With `columns`, a list or a table is a growing list. A table's are its keys and its values.
    """
    hints = Hints(is_main, usual, choices or {}, source, is_long, columns)
    return Meta(title=label, description=help_text, extra={"hints": hints})
