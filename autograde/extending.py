"""All that another package needs to add a kind of question or an export format.

These names stay importable from here in every later release. docs/extending.md explains them.
"""

from autograde.authoring.assembly import PredictionDraft, assemble, counting, figure_of, one
from autograde.authoring.descriptions import Description, labelled
from autograde.authoring.explanations import explain_for
from autograde.authoring.spec import Case, Kind, KindMistake, Options, Spec
from autograde.errors import RequestError
from autograde.exports.contents import ExportContents
from autograde.exports.export_format import Format
from autograde.exports.variants import QuestionGroup, Variant
from autograde.fields.types.choice import ChoiceField
from autograde.fields.types.number import NumberField
from autograde.fields.types.subset import SubsetField
from autograde.generate.stream import VariantSeed
from autograde.question.lesson import Lesson
from autograde.question.model import Question
from autograde.search.solution import solve_tree

__all__ = [
    "Case",
    "ChoiceField",
    "Description",
    "ExportContents",
    "Format",
    "Kind",
    "KindMistake",
    "Lesson",
    "NumberField",
    "Options",
    "PredictionDraft",
    "Question",
    "QuestionGroup",
    "RequestError",
    "Spec",
    "SubsetField",
    "Variant",
    "VariantSeed",
    "assemble",
    "counting",
    "explain_for",
    "figure_of",
    "labelled",
    "one",
    "solve_tree",
]
