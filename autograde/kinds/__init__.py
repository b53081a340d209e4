"""The kinds of question. Each module here that defines `KIND` is one."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from autograde.authoring.spec import Case, Kind, Spec
from autograde.question.model import Question
from autograde.search.mistakes import MISTAKES
from autograde.tree.model import Tree


@cache
def all_kinds() -> dict[str, Kind]:
    modules = [import_module(f"{__name__}.{found.name}") for found in iter_modules(__path__)]
    return {module.KIND.name: module.KIND for module in modules if hasattr(module, "KIND")}


def all_habits() -> dict[str, str]:
    """What a student with each mistake does, for the searches' mistakes and the kinds' own."""
    own = {name: h.text for kind in all_kinds().values() for name, h in kind.mistakes.items()}
    return {name: mistake.habit for name, mistake in MISTAKES.items()} | own


def pose(spec: Spec, tree: Case | Tree) -> Question:
    return all_kinds()[spec.kind].pose(spec, Case(tree) if isinstance(tree, Tree) else tree)
