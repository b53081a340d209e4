"""GATE style: a numeric, single-choice or multi-select item, whose options do not show the key."""

from typing import Annotated, Literal

from msgspec.structs import fields

from autograde.authoring.descriptions import Description, labelled
from autograde.authoring.gate import search as gate_search
from autograde.authoring.gate import unknown as gate_unknown
from autograde.authoring.gate import unknown_cases as gate_unknown_cases
from autograde.authoring.gate.tree_pairs import read_trees
from autograde.authoring.spec import Case, Kind, Spec
from autograde.authoring.unknown import cases as unknown_cases
from autograde.errors import RequestError
from autograde.fields.pick_field import OPTION_LETTERS
from autograde.kinds import alphabeta, expectiminimax, maxn, minimax, paranoid, unknown
from autograde.question.model import Question

# The title and the wording of each search.
_SEARCHES: dict[str, tuple[str, gate_search.Describe]] = {
    "minimax": (minimax.TITLE, minimax.describe),
    "alphabeta": (alphabeta.TITLE, alphabeta.describe),
    "paranoid": (paranoid.TITLE, paranoid.describe),
    "maxn": (maxn.TITLE, maxn.describe),
    "expectiminimax": (expectiminimax.TITLE, expectiminimax.describe),
}


class Keys(unknown_cases.Keys, frozen=True, kw_only=True):
    """The form of the items, and how many options each has. The rest is for an unknown.

    `trees` is how many are generated. `second_leaf` and `second_move` are for a second given one.
    """

    style: Annotated[
        Literal["numeric", "single", "multi"],
        labelled(
            "Style",
            "How the answer is given.",
            is_main=True,
            choices={
                "numeric": "A number (NAT)",
                "single": "Single choice (MCQ)",
                "multi": "Multiple select (MSQ)",
            },
        ),
    ] = "single"
    choices: Annotated[int, labelled("Number of options", "From 2 to 8.")] = 4
    trees: Annotated[
        Literal[1, 2] | None,
        labelled(
            "Number of trees",
            "A part about an unknown may have two.",
            usual="1",
            source="generated",
        ),
    ] = None
    second_leaf: Annotated[
        str | None,
        labelled(
            "Leaf in the second tree",
            "The one to ask about, counted within that tree.",
            source="given",
        ),
    ] = None
    second_move: Annotated[
        int | str | None,
        labelled("Move in the second tree", "The one to ask about.", source="given"),
    ] = None


def _check_choices(spec: Spec) -> None:
    most = len(OPTION_LETTERS)
    if not 2 <= spec.options.choices <= most:
        raise RequestError(f"choices must be from 2 to {most}.")


def _check(spec: Spec) -> None:
    _check_choices(spec)
    keys: Keys = spec.options
    plain = Keys(style=keys.style, choices=keys.choices)
    for field in fields(Keys):
        if getattr(keys, field.name) != getattr(plain, field.name):
            raise RequestError(
                f"{field.encode_name} goes with an unknown. Remove it, or ask for when-pruned."
            )
    gate_search.check(spec)


def _check_with_unknown(spec: Spec) -> None:
    _check_choices(spec)
    gate_unknown_cases.check(spec)


def _pose(spec: Spec, case: Case) -> Question:
    return gate_search.pose(spec, case, *_SEARCHES[str(spec.rules.algorithm)])


_WITH_UNKNOWN = Kind(
    name="gate",
    algorithm=unknown.KIND.algorithm,
    other_algorithms=unknown.KIND.other_algorithms,
    ask={"when-pruned": 2},
    pose=gate_unknown.pose,
    parts=unknown.KIND.parts,
    options=Keys,
    defaults={"branching": [4, 3]},
    rule="gate",
    select=gate_unknown_cases.select,
    wanted="enough options that depend on the unknown (lower choices for fewer)",
    read=read_trees,
    check=_check_with_unknown,
    shares_trees=False,
)

KIND = Kind(
    name="gate",
    algorithm="minimax",
    other_algorithms=("alphabeta", "paranoid", "maxn", "expectiminimax"),
    ask={"value": 1},
    pose=_pose,
    parts={
        "value": ("value",),
        "move": ("move",),
        "strategy": ("value", "move"),
        "pruned": ("pruned",),
        "evaluated": ("evaluated",),
    },
    options=Keys,
    defaults={"branching": [3, 3, 2]},
    rule="gate",
    select=gate_search.select,
    wanted="enough different wrong options (lower choices for fewer)",
    check=_check,
    forms=(_WITH_UNKNOWN,),
    description=Description(
        "GATE style",
        "A search or an unknown, as a number, a single choice or a multiple select.",
        "Two players",
        {
            "strategy": "A move with its value",
            "when-pruned": "When a leaf is pruned",
            "no-pruning": "When nothing is pruned",
            "when-best": "When a move is best",
            "function": "The root's value as a function",
            "interval": "The range of a chance node",
        },
    ),
)
