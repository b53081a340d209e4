"""Generate, solve, print and grade game-tree search exams.

Each name is imported when it is first used, so that `solve` does not pay for PDF libraries.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from autograde import old_paths

if TYPE_CHECKING:
    from autograde.analysis.blind_strategies import BlindStrategy
    from autograde.analysis.fairness import Fairness, Shortcut
    from autograde.analysis.term.mistakes import ClassMistake, StudentMistake
    from autograde.analysis.term.results import Term, TermExam, TermMark, TermStudent
    from autograde.analysis.term.weights import ExamGroup
    from autograde.blueprint.recipes import Recipe
    from autograde.course.backup import backup
    from autograde.course.term import term
    from autograde.errors import (
        AutogradeError,
        BlueprintError,
        DrawingError,
        ExamError,
        RequestError,
        ScanError,
        TableError,
        TreeError,
    )
    from autograde.exam.marks import PartMark, StudentMarks
    from autograde.exam.records import MarkChange, Paper
    from autograde.exam.schedule import Schedule
    from autograde.generate.request import Constraints
    from autograde.printing.print_runs import PrintOptions
    from autograde.question.model import Question
    from autograde.responses.collation import Finding
    from autograde.search.rules import Rules
    from autograde.search.solution import Solution
    from autograde.tables.roster import Student
    from autograde.tree.intervals import Interval
    from autograde.tree.model import Tree
    from autograde.tree.notation import write_tree
    from autograde.workflow.add import add_papers
    from autograde.workflow.audit import audit
    from autograde.workflow.bank import preview, recipes
    from autograde.workflow.build import build
    from autograde.workflow.correct import Corrections
    from autograde.workflow.export import export
    from autograde.workflow.feedback import write_feedback
    from autograde.workflow.generate import generate_trees
    from autograde.workflow.grade import Graded, grade
    from autograde.workflow.gradebook import write_gradebook
    from autograde.workflow.history import Corrected
    from autograde.workflow.issued import Issued
    from autograde.workflow.links import Link, links
    from autograde.workflow.report import write_report
    from autograde.workflow.reprint import reprint
    from autograde.workflow.scan import Scanned, ScannedPage, scan_files
    from autograde.workflow.schedule import schedule
    from autograde.workflow.solve import draw, solve, when_pruned
    from autograde.workflow.unpruned import when_unpruned

__all__ = [
    "AutogradeError",
    "BlindStrategy",
    "BlueprintError",
    "ClassMistake",
    "Constraints",
    "Corrected",
    "Corrections",
    "DrawingError",
    "ExamError",
    "ExamGroup",
    "Fairness",
    "Finding",
    "Graded",
    "Interval",
    "Issued",
    "Link",
    "MarkChange",
    "Paper",
    "PartMark",
    "PrintOptions",
    "Question",
    "Recipe",
    "RequestError",
    "Rules",
    "ScanError",
    "Scanned",
    "ScannedPage",
    "Schedule",
    "Shortcut",
    "Solution",
    "Student",
    "StudentMarks",
    "StudentMistake",
    "TableError",
    "Term",
    "TermExam",
    "TermMark",
    "TermStudent",
    "Tree",
    "TreeError",
    "add_papers",
    "audit",
    "backup",
    "build",
    "draw",
    "export",
    "generate_trees",
    "grade",
    "links",
    "preview",
    "recipes",
    "reprint",
    "scan_files",
    "schedule",
    "solve",
    "term",
    "when_pruned",
    "when_unpruned",
    "write_feedback",
    "write_gradebook",
    "write_report",
    "write_tree",
]

_HOMES = {
    "analysis.blind_strategies": ("BlindStrategy",),
    "analysis.fairness": ("Fairness", "Shortcut"),
    "analysis.term.mistakes": ("ClassMistake", "StudentMistake"),
    "analysis.term.results": ("Term", "TermExam", "TermMark", "TermStudent"),
    "analysis.term.weights": ("ExamGroup",),
    "blueprint.recipes": ("Recipe",),
    "course.backup": ("backup",),
    "course.term": ("term",),
    "errors": (
        "AutogradeError",
        "BlueprintError",
        "DrawingError",
        "ExamError",
        "RequestError",
        "ScanError",
        "TableError",
        "TreeError",
    ),
    "exam.marks": ("PartMark", "StudentMarks"),
    "exam.records": ("MarkChange", "Paper"),
    "exam.schedule": ("Schedule",),
    "generate.request": ("Constraints",),
    "printing.print_runs": ("PrintOptions",),
    "question.model": ("Question",),
    "responses.collation": ("Finding",),
    "search.rules": ("Rules",),
    "search.solution": ("Solution",),
    "tables.roster": ("Student",),
    "tree.intervals": ("Interval",),
    "tree.model": ("Tree",),
    "tree.notation": ("write_tree",),
    "workflow.add": ("add_papers",),
    "workflow.audit": ("audit",),
    "workflow.bank": ("preview", "recipes"),
    "workflow.build": ("build",),
    "workflow.correct": ("Corrections",),
    "workflow.export": ("export",),
    "workflow.feedback": ("write_feedback",),
    "workflow.generate": ("generate_trees",),
    "workflow.grade": ("Graded", "grade"),
    "workflow.gradebook": ("write_gradebook",),
    "workflow.history": ("Corrected",),
    "workflow.issued": ("Issued",),
    "workflow.links": ("Link", "links"),
    "workflow.report": ("write_report",),
    "workflow.reprint": ("reprint",),
    "workflow.scan": ("Scanned", "ScannedPage", "scan_files"),
    "workflow.schedule": ("schedule",),
    "workflow.solve": ("draw", "solve", "when_pruned"),
    "workflow.unpruned": ("when_unpruned",),
}

old_paths.install()


def __getattr__(name: str) -> object:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
