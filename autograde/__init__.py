"""Generate, solve, print and grade game-tree search exams.

Each name is imported when it is first used, so that `solve` does not pay for PDF libraries.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from autograde import released

if TYPE_CHECKING:
    from autograde.errors import AutogradeError
    from autograde.generate.request import Constraints
    from autograde.printing.print_runs import PrintOptions
    from autograde.search.rules import Rules
    from autograde.search.solution import Solution
    from autograde.tables.roster import Student
    from autograde.tree.notation import write_tree
    from autograde.workflow.audit import audit
    from autograde.workflow.backup import backup
    from autograde.workflow.bank import preview, recipes
    from autograde.workflow.build import add_papers, build, reprint
    from autograde.workflow.correct import Corrections
    from autograde.workflow.export import export
    from autograde.workflow.feedback import write_feedback
    from autograde.workflow.generate import generate_trees
    from autograde.workflow.grade import grade
    from autograde.workflow.gradebook import write_gradebook
    from autograde.workflow.links import links
    from autograde.workflow.report import write_report
    from autograde.workflow.scan import scan_files
    from autograde.workflow.schedule import schedule
    from autograde.workflow.solve import draw, solve, when_pruned

__all__ = [
    "AutogradeError",
    "Constraints",
    "Corrections",
    "PrintOptions",
    "Rules",
    "Solution",
    "Student",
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
    "when_pruned",
    "write_feedback",
    "write_gradebook",
    "write_report",
    "write_tree",
]

_HOMES = {
    "errors": ("AutogradeError",),
    "generate.request": ("Constraints",),
    "search.rules": ("Rules",),
    "search.solution": ("Solution",),
    "tables.roster": ("Student",),
    "tree.notation": ("write_tree",),
    "workflow.audit": ("audit",),
    "workflow.backup": ("backup",),
    "workflow.bank": ("preview", "recipes"),
    "workflow.build": ("add_papers", "build", "reprint"),
    "workflow.correct": ("Corrections",),
    "workflow.export": ("export",),
    "workflow.grade": ("grade",),
    "printing.print_runs": ("PrintOptions",),
    "workflow.feedback": ("write_feedback",),
    "workflow.report": ("write_report",),
    "workflow.scan": ("scan_files",),
    "workflow.links": ("links",),
    "workflow.schedule": ("schedule",),
    "workflow.generate": ("generate_trees",),
    "workflow.solve": ("draw", "solve", "when_pruned"),
    "workflow.gradebook": ("write_gradebook",),
}

released.install()


def __getattr__(name: str) -> object:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
