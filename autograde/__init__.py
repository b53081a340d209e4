"""Generate, solve, print and grade game-tree search exams.

Each name is imported when it is first used, so that `solve` does not pay for PDF libraries.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from autograde.errors import AutogradeError
    from autograde.generate.request import Constraints
    from autograde.search.rules import Rules
    from autograde.search.solution import Solution
    from autograde.tables.roster import Student
    from autograde.tree.notation import write_tree
    from autograde.workflow.auditing import audit
    from autograde.workflow.backups import backup
    from autograde.workflow.browsing import preview, recipes
    from autograde.workflow.building import add_papers, build, reprint
    from autograde.workflow.correcting import Corrections
    from autograde.workflow.exporting import export
    from autograde.workflow.marking import grade
    from autograde.workflow.printing import PrintOptions
    from autograde.workflow.reporting import write_feedback, write_report
    from autograde.workflow.scanning import scan_files
    from autograde.workflow.scheduling import links, schedule
    from autograde.workflow.solving import draw, generate_trees, solve, when_pruned
    from autograde.workflow.uploading import write_gradebook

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
    "workflow.auditing": ("audit",),
    "workflow.backups": ("backup",),
    "workflow.browsing": ("preview", "recipes"),
    "workflow.building": ("add_papers", "build", "reprint"),
    "workflow.correcting": ("Corrections",),
    "workflow.exporting": ("export",),
    "workflow.marking": ("grade",),
    "workflow.printing": ("PrintOptions",),
    "workflow.reporting": ("write_feedback", "write_report"),
    "workflow.scanning": ("scan_files",),
    "workflow.scheduling": ("links", "schedule"),
    "workflow.solving": ("draw", "generate_trees", "solve", "when_pruned"),
    "workflow.uploading": ("write_gradebook",),
}


def __getattr__(name: str) -> object:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
