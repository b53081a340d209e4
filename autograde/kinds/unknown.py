"""An unknown leaf or probability: for which values a leaf is pruned or a move is best."""

from autograde.authoring.assembly import assemble
from autograde.authoring.descriptions import Description
from autograde.authoring.spec import Case, Kind, Spec
from autograde.authoring.unknown.cases import (
    Keys,
    check_spec,
    implied_by_chance,
    read_case,
    select_case,
)
from autograde.authoring.unknown.chance_mistakes import CHANCE_MISTAKES
from autograde.authoring.unknown.mistakes import UNKNOWN_MISTAKES
from autograde.authoring.unknown.questions import work_out
from autograde.authoring.unknown.sweep import RANGES
from autograde.authoring.unknown.sweep import Outcomes as Outcomes  # A released name.
from autograde.question.model import Question


def _pose(spec: Spec, case: Case) -> Question:
    worked = work_out(spec, case)
    return assemble(
        spec,
        case,
        title=worked.title,
        task=worked.task,
        conventions=worked.conventions,
        figure=worked.figure,
        parts=worked.parts,
        explanation=worked.explanation,
        guesses=worked.guesses,
        notation=worked.notation,
    )


KIND = Kind(
    name="unknown",
    algorithm="alphabeta",
    other_algorithms=("expectiminimax",),
    ask={"when-pruned": 2, "when-best": 1, "function": 1},
    pose=_pose,
    parts=dict.fromkeys((*RANGES, "function", "interval"), ()),
    options=Keys,
    defaults={"branching": 2, "depth": 3, "values": "1..20"},
    mistakes=UNKNOWN_MISTAKES | CHANCE_MISTAKES,
    select=select_case,
    wanted="answers that depend on the unknown and set any traps",
    read=read_case,
    check=check_spec,
    implied=implied_by_chance,
    description=Description(
        "An unknown leaf",
        "Find the values of x for which a leaf is pruned or a move is best.",
        "Pruning in depth",
        {
            "when-pruned": "When a leaf is pruned",
            "no-pruning": "When nothing is pruned",
            "when-best": "When a move is best",
            "function": "The root's value as a function",
            "interval": "The range of a chance node",
        },
    ),
)
