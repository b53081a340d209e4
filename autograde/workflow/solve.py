"""Solving and generating single trees, and drawing one to a file."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from autograde.errors import DrawingError, RequestError, TreeError, quote
from autograde.exam.folder import refuse_own_file
from autograde.files import AnyPath, replacing
from autograde.generate.generator import Generator
from autograde.generate.request import Constraints, make_request
from autograde.search.rules import Rules, settle
from autograde.search.solution import Solution, solve_tree
from autograde.search.unknown import pruning_range
from autograde.tree.intervals import Interval
from autograde.tree.notation import parse_tree, parse_with_unknown, write_tree

MAX_COUNT = 1_000_000


def solve(tree: str, rules: Rules | None = None, *, turns: str | None = None) -> Solution:
    """Solve a tree that is given in the notation."""
    parsed = parse_tree(tree, turns)
    return solve_tree(parsed, settle(rules or Rules(), parsed), traced=True)


def when_pruned(
    tree: str, label: str, rules: Rules | None = None, *, turns: str | None = None
) -> tuple[str, list[Interval]]:
    """The letter of the tree's one unknown, and its values for which `label` is never reached."""
    parsed, letter, positions = parse_with_unknown(tree, turns)
    shape = parsed.shape
    if label.upper() not in shape.ids:
        raise TreeError(f"there is no {quote(label)}. The leaves are L1 to L{shape.leaf_count}.")
    node = shape.ids.index(label.upper())
    return letter, pruning_range(parsed, settle(rules or Rules(), parsed), positions, node)


def generate_trees(
    constraints: Constraints, rules: Rules | None = None, *, seed: str, count: int = 1
) -> Iterator[Solution]:
    """`count` different trees, solved. An impossible request is refused before the first."""
    if not 1 <= count <= MAX_COUNT:
        raise RequestError(f"count must be from 1 to {MAX_COUNT:,}.")
    given = rules or Rules()
    settled = replace(given, algorithm=given.algorithm or "alphabeta")
    parts = ("value", "move", *(("pruned",) if settled.prunes else ()))
    generator = Generator(make_request(constraints, settled, parts))
    return (solve_tree(tree, settled, traced=True) for tree in generator.variants(seed, count))


def draw(solution: Solution, path: AnyPath, *, blank: bool = False) -> None:
    """Draw the tree, solved or blank, as the SVG, PNG or PDF that `path` ends in."""
    from autograde.authoring.assembly import figure_of
    from autograde.authoring.explanations import marks_of
    from autograde.drawing.figure import draw_alone

    path = Path(path)
    suffix = path.suffix.lower()
    if suffix not in (".svg", ".png", ".pdf"):
        raise DrawingError(f"cannot draw to {path}. End the name with .svg, .png or .pdf.")
    refuse_own_file(path)
    marks = marks_of(solution)
    picture = draw_alone(figure_of(solution.tree, marks.values), None if blank else marks)
    description = f"Game tree {write_tree(solution.tree)}"
    with replacing(path) as draft:
        if suffix == ".svg":
            from autograde.drawing.svg import to_svg

            draft.write_text(to_svg(picture, description), encoding="utf-8")
        elif suffix == ".png":
            from autograde.drawing.png import to_png

            draft.write_bytes(to_png(picture))
        else:
            from autograde.drawing.pdf import write_pdf

            write_pdf(draft, [picture], "Game tree")
