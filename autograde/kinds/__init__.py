"""The kinds of question. Each module here that defines `KIND` is one."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from autograde.kinds.spec import Kind, Spec
from autograde.question.model import Question
from autograde.tree.model import Tree


@cache
def all_kinds() -> dict[str, Kind]:
    modules = [import_module(f"{__name__}.{found.name}") for found in iter_modules(__path__)]
    return {module.KIND.name: module.KIND for module in modules if hasattr(module, "KIND")}


def pose(spec: Spec, tree: Tree) -> Question:
    return all_kinds()[spec.kind].pose(spec, tree)
