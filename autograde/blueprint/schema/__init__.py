"""The keys that a blueprint may have, with their types and labels."""

from autograde.blueprint.schema.exam import Document, HeaderTable, Print
from autograde.blueprint.schema.question import (
    DESCRIPTION_KEYS,
    KEYS_WITHOUT_A_TREE,
    TRAP_KEYS,
    PartTable,
    QuestionTable,
)
from autograde.blueprint.schema.shared import Conventions, Exact, Markup, Scoring, TomlTable

__all__ = [
    "DESCRIPTION_KEYS",
    "KEYS_WITHOUT_A_TREE",
    "TRAP_KEYS",
    "Conventions",
    "Document",
    "Exact",
    "HeaderTable",
    "Markup",
    "PartTable",
    "Print",
    "QuestionTable",
    "Scoring",
    "TomlTable",
]
