"""What is written at each inner node after a search, in the course's bounds style."""

from typing import Any

from autograde.search.rules import BoundsStyle
from autograde.search.work import Work, bound_text
from autograde.tree.model import CHANCE, MAX
from autograde.tree.numbers import plain

NOT_REACHED = "pruned"
_SIGNS = ("<=", ">=")


def written(work: Work, style: BoundsStyle) -> list[str]:
    """The text for each inner node: a value, a bound such as `<=2`, or `pruned`."""
    values: list[Any] = work.values
    if work.cutoffs and work.windows:
        if style == "hard":
            values = _hard_values(work)
        elif style == "inequality":
            pairs = zip(_signs(work), written(work, "soft"), strict=True)
            return [sign + text for sign, text in pairs]
    return [NOT_REACHED if v is None else plain(v) for v in values[: work.shape.inner]]


def accepted(work: Work, style: BoundsStyle) -> list[tuple[str, ...]]:
    """For each inner node, what `written` gives, then every other reading of the style.

    Textbooks differ on a node whose test held only at its last child, and on a node above a cut
    one, so both readings count there. A true inequality counts in every style.
    """
    keys = written(work, style)
    if not (work.cutoffs and work.windows):
        return [(key,) for key in keys]
    signs = _signs(work)
    cut = {cutoff.node for cutoff in work.cutoffs if cutoff.skipped}
    for cutoff in work.cutoffs:
        signs[cutoff.node] = _SIGNS[cutoff.high]
    readings = []
    for node, key in enumerate(keys):
        value: Any = work.values[node]
        texts = [key]
        if value is not None:
            alpha, beta = work.windows[node]
            number = bound_text(min(max(value, alpha), beta) if style == "hard" else value)
            texts.append(signs[node] + number)
            if style != "inequality" or node not in cut:
                texts.append(number)
        readings.append(tuple(dict.fromkeys(texts)))
    return readings


def _hard_values(work: Work) -> list[Any]:
    shape, values = work.shape, list[Any](work.values)
    bounds = {cutoff.node: cutoff.bound for cutoff in work.cutoffs if cutoff.skipped}
    for node in reversed(range(shape.inner)):
        if node in bounds:
            values[node] = bounds[node]
        elif values[node] is not None and shape.players[node] != CHANCE:
            children = shape.children[node]
            if any(values[child] != work.values[child] for child in children):
                values[node] = (max if shape.players[node] == MAX else min)(
                    values[child] for child in children
                )
    return values


def _signs(work: Work) -> list[str]:
    """`<=` or `>=` for each inner node of which the search proved only a bound."""
    shape, values = work.shape, work.values
    signs = [""] * shape.size
    cut = {cutoff.node for cutoff in work.cutoffs if cutoff.skipped}
    tested = {cutoff.node: _SIGNS[cutoff.high] for cutoff in work.cutoffs}
    for node in reversed(range(shape.inner)):
        if node in cut:
            signs[node] = tested[node]
        elif shape.players[node] == CHANCE:
            signs[node] = max([signs[child] for child in shape.children[node]])
        elif values[node] is not None:
            # The empty sign sorts first: one exact child with this value makes the node exact.
            # A node that returns α or β after its last child may have no such child.
            sources = [signs[c] for c in shape.children[node] if values[c] == values[node]]
            signs[node] = min(sources) if sources else tested[node]
    return signs[: shape.inner]
