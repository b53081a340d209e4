"""Which boxes on a blank tree are marked, so that a sheet can show each answer's one place."""

from collections.abc import Sequence
from typing import NamedTuple

from autograde.question.model import Item
from autograde.tree.figure import Figure


class AnswerBoxes(NamedTuple):
    """The nodes whose boxes are `marked`. Any other empty box is for rough work.

    With `skips_root`, the root has no box, since its value is asked under the tree. Nor have
    the `bare` nodes, whose values are written in cells beside them.
    """

    marked: frozenset[int]
    skips_root: bool
    bare: frozenset[int] = frozenset()

    def has_rough_work(self, figure: Figure) -> bool:
        """Whether the figure has any box for rough work."""
        empty_boxes = figure.shape.inner + figure.leaves.count("") - bool(figure.trees)
        return empty_boxes > len(self.marked) + self.skips_root


def answer_boxes(items: Sequence[Item]) -> AnswerBoxes:
    """Return how a question with these items uses the boxes on its tree."""
    marked = frozenset([node for item in items for node in item.nodes])
    asks_root = any(item.is_node_value and not item.has_boxes for item in items)
    return AnswerBoxes(marked, asks_root and 0 not in marked)
