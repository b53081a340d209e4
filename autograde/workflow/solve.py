"""The `solve` job: searching one tree, and drawing it to a file."""

from pathlib import Path
from typing import TYPE_CHECKING

from autograde.errors import DrawingError, TreeError, quote
from autograde.search.rules import Rules, rules_for_tree
from autograde.search.solution import Solution, solve_tree
from autograde.search.unknown import pruning_range
from autograde.tree.intervals import Interval
from autograde.tree.notation import parse_tree, parse_with_unknown, write_tree

if TYPE_CHECKING:
    from autograde.files import AnyPath


def solve(tree: str, rules: Rules | None = None, *, turns: str | None = None) -> Solution:
    """Solve a tree that is written in the notation, such as `[[3,5],[2,9]]`."""
    parsed = parse_tree(tree, turns)
    return solve_tree(parsed, rules_for_tree(rules or Rules(), parsed), traced=True)


def when_pruned(
    tree: str, label: str, rules: Rules | None = None, *, turns: str | None = None
) -> tuple[str, list[Interval]]:
    """Find the values of a tree's one unknown for which the search never reaches a node.

    `label` is that node's id. Returns the letter of the unknown, and the values as intervals.
    """
    parsed, letter, positions = parse_with_unknown(tree, turns)
    shape = parsed.shape
    if label.upper() not in shape.ids:
        raise TreeError(f"there is no {quote(label)}. The leaves are L1 to L{shape.leaf_count}.")
    node = shape.ids.index(label.upper())
    return letter, pruning_range(parsed, rules_for_tree(rules or Rules(), parsed), positions, node)


def draw(solution: Solution, path: "AnyPath", *, blank: bool = False) -> None:
    """Draw a solved tree as SVG, PNG or PDF, whichever `path` ends in.

    With `blank`, the solution is left off.
    """
    # Importing these takes far longer than solving a tree, so only a picture pays for them.
    from autograde.authoring.assembly import figure_of
    from autograde.authoring.explanations import overlay_of
    from autograde.drawing.figure import draw_alone
    from autograde.exam.folder import refuse_own_file
    from autograde.files import replacing

    path = Path(path)
    suffix = path.suffix.lower()
    if suffix not in (".svg", ".png", ".pdf"):
        raise DrawingError(f"cannot draw to {path}. End the name with .svg, .png or .pdf.")
    refuse_own_file(path)
    overlay = overlay_of(solution)
    picture = draw_alone(figure_of(solution.tree, overlay.values), None if blank else overlay)
    with replacing(path) as draft:
        if suffix == ".svg":
            from autograde.drawing.svg import to_svg

            description = f"Game tree {write_tree(solution.tree)}"
            draft.write_text(to_svg(picture, description), encoding="utf-8")
        elif suffix == ".png":
            from autograde.drawing.png import to_png

            draft.write_bytes(to_png(picture))
        else:
            from autograde.drawing.pdf import write_pdf

            write_pdf(draft, [picture], "Game tree")
