"""What is written at each inner node after a search, in the course's bounds style."""

from typing import Any

from autograde.search.rules import BoundsStyle
from autograde.search.work import Cutoff, Work, bound_text
from autograde.tree.model import CHANCE, MAX
from autograde.tree.numbers import INFINITY, plain

NOT_REACHED = "pruned"

# The sign that is written before a node's value.
_EXACT, _AT_MOST, _AT_LEAST = "", "<=", ">="


def written(work: Work, style: BoundsStyle) -> list[str]:
    """Return the text for each inner node: a value, a bound such as `<=2`, or `pruned`."""
    values = work.values
    if _has_bounds(work):
        if style == "hard":
            values = _hard_values(work)
        elif style == "inequality":
            pairs = zip(_signs(work), written(work, "soft"), strict=True)
            return [sign + text for sign, text in pairs]
    inner_values = values[: work.shape.inner]
    return [NOT_REACHED if value is None else plain(value) for value in inner_values]


def accepted(work: Work, style: BoundsStyle) -> list[tuple[str, ...]]:
    """Return the right texts for each inner node: what `written` gives, then any other reading.

    Textbooks differ on a node whose test held only at its last child, and on a node above a cut
    one, so both readings count there. A true inequality counts in every style.
    """
    keys = written(work, style)
    if not _has_bounds(work):
        return [(key,) for key in keys]
    signs, cut = _signs(work), _cut_nodes(work)
    for cutoff in work.cutoffs:
        signs[cutoff.node] = _sign_of(cutoff)
    readings: list[tuple[str, ...]] = []
    for node, key in enumerate(keys):
        texts: tuple[str, ...] = (key,)
        value: Any = work.values[node]
        if value is not None:
            if style == "hard":
                alpha, beta = work.windows[node]
                value = min(max(value, alpha), beta)
            bare = bound_text(value)
            signed = signs[node] + bare
            if signed != key:
                texts += (signed,)
            needs_sign = style == "inequality" and node in cut
            if bare not in texts and not needs_sign:
                texts += (bare,)
        readings.append(texts)
    return readings


def _has_bounds(work: Work) -> bool:
    """Tell whether some values are only bounds. Max-n has no windows, so it writes none."""
    return bool(work.cutoffs and work.windows)


def _cut_nodes(work: Work) -> set[int]:
    """Return the nodes that skipped a child."""
    return {cutoff.node for cutoff in work.cutoffs if cutoff.skipped}


def _sign_of(cutoff: Cutoff) -> str:
    return _AT_LEAST if cutoff.high else _AT_MOST


def _hard_values(work: Work) -> list[Any]:
    """Return every node's value if a cut node returns the bound that it passed."""
    shape = work.shape
    values: list[Any] = list(work.values)
    bounds = {cutoff.node: cutoff.bound for cutoff in work.cutoffs if cutoff.skipped}
    for node in reversed(range(shape.inner)):
        player, children = shape.players[node], shape.children[node]
        if node in bounds:
            values[node] = bounds[node]
        elif player != CHANCE and any(values[child] != work.values[child] for child in children):
            choose = max if player == MAX else min
            values[node] = choose(values[child] for child in children)
    return values


def _signs(work: Work) -> list[str]:
    """Return the sign of each inner node: `<=` or `>=` where the search proved only a bound."""
    shape, values, cut = work.shape, work.values, _cut_nodes(work)
    signs = [_EXACT] * shape.size
    for cutoff in work.cutoffs:
        # Nothing lies beyond an infinite value, so the children that are skipped cannot change it.
        is_settled = values[cutoff.node] == (INFINITY if cutoff.high else -INFINITY)
        signs[cutoff.node] = _EXACT if is_settled else _sign_of(cutoff)
    for node in reversed(range(shape.inner)):
        if values[node] is None or node in cut:
            continue
        children = shape.children[node]
        # `_EXACT` sorts before the other signs, so `min` finds it and `max` avoids it.
        if shape.players[node] == CHANCE:
            signs[node] = max([signs[child] for child in children])
        elif sources := [signs[child] for child in children if values[child] == values[node]]:
            # One exact child with this value makes the node exact. A node that returns α or β
            # after its last child may have no child with its value, and keeps its own sign.
            signs[node] = min(sources)
    return signs[: shape.inner]
