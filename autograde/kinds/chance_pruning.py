"""Chance with bounds: which leaves expectiminimax can skip."""

from autograde.authoring.descriptions import Description
from autograde.authoring.search_questions import search_question
from autograde.authoring.spec import Kind
from autograde.kinds.expectiminimax import describe
from autograde.language import translatable

KIND = Kind(
    name="chance-pruning",
    algorithm="expectiminimax",
    ask={"value": 1, "pruned": 3},
    pose=search_question(translatable("Pruning with chance"), describe),
    defaults={"branching": 3, "depth": 2, "bounds": "0..10", "pruned": 2},
    description=Description(
        "Pruning with chance",
        "Find the leaves that known bounds let the search skip.",
        "Chance, and more players",
    ),
)
