"""The keys that an exam and a single question may both have."""

from typing import Annotated, Literal

from msgspec import Struct

from autograde.authoring.descriptions import labelled
from autograde.question.model import Rule
from autograde.search.rules import BoundsStyle, Order, Ties

# A TOML float reaches these fields as the text that was written, so it stays exact.
Exact = int | str
Markup = Literal["plain", "markdown"]


class TomlTable(Struct, frozen=True, kw_only=True, rename="kebab"):
    """Base class for a table of a blueprint. Its keys have `-` where its fields have `_`."""


class Conventions(TomlTable, frozen=True, kw_only=True):
    """How trees are searched: under `[conventions]` for the exam, or in one question."""

    ties: Annotated[
        Ties | None,
        labelled(
            "Ties",
            "Whether a value that equals the bound causes a cutoff.",
            usual="prune",
            choices={
                "prune": "A tie prunes: cut when α ≥ β",
                "keep": "A tie does not: cut when α > β",
            },
        ),
    ] = None
    order: Annotated[
        Order | None,
        labelled(
            "Order of search",
            "The side from which children are visited.",
            usual="ltr",
            choices={"ltr": "Left to right", "rtl": "Right to left"},
        ),
    ] = None
    bounds_style: Annotated[
        BoundsStyle | None,
        labelled(
            "At a cut node",
            "What students write there. It does not change what is pruned.",
            usual="soft",
            choices={
                "soft": "The value that it holds",
                "hard": "The α or β that cut it",
                "inequality": "What is known, such as ≤ 2",
            },
        ),
    ] = None


class Scoring(TomlTable, frozen=True, kw_only=True):
    """How answers are marked: under `[scoring]` for the exam, or for one question or item."""

    rule: Annotated[
        Rule | None,
        labelled(
            "Scoring rule",
            "How an answer that is partly right is marked.",
            usual="partial",
            choices={
                "partial": "Partial marks",
                "all-or-nothing": "All or nothing",
                "gate": "GATE: a wrong choice costs a third",
            },
        ),
    ] = None
    follow_through: Annotated[
        Exact | bool | None,
        labelled(
            "Follow-through",
            "From 0 to 1: the share that an answer earns if it follows from an earlier slip.",
            usual="1",
        ),
    ] = None
    tolerance: Annotated[
        Exact | None,
        labelled(
            "Tolerance", "The largest error that is accepted in an expected value.", usual="0"
        ),
    ] = None
    guess_penalty: Annotated[
        Exact | bool | None,
        labelled(
            "Penalty for guessing",
            "From 0 to 1: how much of a right box a wrong one cancels.",
            usual="0",
        ),
    ] = None
