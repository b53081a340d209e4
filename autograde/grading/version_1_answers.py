"""Answers that scoring version 1 marks wrong, though its sheet allowed them.

A stored exam keeps its marks, so these only go to review. What the sheet allowed is read from its
own sentences, which no later release changes. Like `working_answers`, this uses no solver.
"""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from math import inf
from typing import Any

from autograde.fields.answers import Answer, stored_amount
from autograde.grading.credit import credit
from autograde.grading.working_answers import unread_leaves
from autograde.question.model import Key, Posed
from autograde.tree.figure import Figure, required
from autograde.tree.model import CHANCE, LETTERS, MAX, MIN, Tree, reordered, shape_of
from autograde.tree.numbers import Number, exact, plain, weighted_mean

_DECIDE = "so the instructor decides whether it counts"
ROUNDED = f"is right but for rounding, and the sheet gave no precision, {_DECIDE}"
_BOUNDED = f"is true of this node, and the sheet did not say which figure to write, {_DECIDE}"
_FAIL_HARD = f"is right under another reading of what a cut node returns, {_DECIDE}"
_BEST_FIRST = f"comes from a best-first order, which is not the best on this tree, {_DECIDE}"
_LOOKS_TIED = f"only looks tied for best, but the sheet said to give any tied move, {_DECIDE}"

_BOUNDS = re.compile(r"Every leaf is known to lie from (\S+) to (\S+)\. ")
_SOFT_STYLE = "write the value that it holds"
_INEQUALITY_STYLE = "write what is known of it"

# A part, the answers to it that are fair, and why such an answer goes to review.
_Fair = tuple[str, tuple[str, ...], str]


def fair_answers(posed: Posed, key: Key, wrong: Mapping[str, Answer]) -> dict[str, str]:
    """For each of the `wrong` answers that was fair, the cause of its review."""
    items, figure = posed.item_of, required(posed.figure)
    conventions = posed.texts[-1]
    readings = [
        *_bounded_readings(figure, key, conventions),
        *_fail_hard_readings(figure, key, conventions),
        *_predicted_readings(posed, key),
    ]
    causes = {}
    for part, texts, cause in readings:
        is_typed = part in wrong and not items[part].options
        if is_typed and credit(wrong[part], texts, items[part]) == 1:
            causes[part] = cause
    if isinstance(order := wrong.get("reorder"), str) and _is_best_first(order, figure, key):
        causes["reorder"] = _BEST_FIRST
    return causes


def _predicted_readings(posed: Posed, key: Key) -> Iterator[_Fair]:
    """The answers of two named mistakes that the sheet itself invited."""
    invites_ties = any("If moves tie" in item.label for item in posed.items)
    for prediction in key.predictions:
        if prediction.mistake == "best-first":
            part, cause = "fewest", _BEST_FIRST
        elif prediction.mistake == "bound-as-value" and invites_ties:
            part, cause = "move", _LOOKS_TIED
        else:
            continue
        if predicted := dict(zip(posed.parts, prediction.answers, strict=True)).get(part):
            yield part, tuple(predicted.split("|")), cause


def _two_sided(figure: Figure, conventions: str) -> Tree:
    """The figure as a game between MAX and MIN, which for vectors is the paranoid one."""
    values: list[Any] = [stored_amount(leaf).value for leaf in figure.leaves]
    odds = tuple(tuple(map(exact, chances)) for chances in figure.odds)
    first = figure.players[0]
    if not isinstance(values[0], tuple):
        return Tree(figure.shape, tuple(values), odds)
    scores = [vector[LETTERS.index(first)] for vector in values]
    if "minus the total of the others" in conventions:
        scores = [own - (sum(vector) - own) for own, vector in zip(scores, values, strict=True)]
    players = tuple(MAX if player == first else MIN for player in figure.players)
    return Tree(shape_of(figure.children, players), tuple(scores))


def _node_values(tree: Tree) -> list[Any]:
    shape = tree.shape
    values: list[Any] = [0] * shape.inner + list(tree.leaves)
    for node in reversed(range(shape.inner)):
        below = [values[child] for child in shape.children[node]]
        if shape.players[node] == CHANCE:
            values[node] = weighted_mean(tree.odds[node], below)
        else:
            values[node] = max(below) if shape.players[node] == MAX else min(below)
    return values


def _is_best_first(order: str, figure: Figure, key: Key) -> bool:
    leaves = [figure.shape.ids.index(label) for label in order.split()]
    if (tree := reordered(_two_sided(figure, ""), leaves)) is None:
        return False
    values = _node_values(tree)
    return all(
        values[one] >= values[later] if player == MAX else values[one] <= values[later]
        for player, children in zip(tree.shape.players, tree.shape.in_order(key.order), strict=True)
        for one, later in pairwise(children)
    )


def _bounded_readings(figure: Figure, key: Key, conventions: str) -> Iterator[_Fair]:
    """What is true of each node of a search that is pruned by the bounds of its leaves."""
    if not (found := _BOUNDS.search(conventions)):
        return
    tree, shape = _two_sided(figure, conventions), figure.shape
    low, high = exact(found[1]), exact(found[2])
    ties = "keep" if "A tie does not prune" in conventions else "prune"
    unread = set(unread_leaves(tree, ties, key.order, (low, high)))

    def with_unread_at(end: Number) -> list[Any]:
        pairs = zip(shape.under[0], tree.leaves, strict=True)
        leaves = tuple(end if leaf in unread else value for leaf, value in pairs)
        return _node_values(Tree(shape, leaves, tree.odds))

    lowest, highest = with_unread_at(low), with_unread_at(high)
    for node in range(1, shape.inner):
        if unread.issuperset(shape.under[node]) or unread.isdisjoint(shape.under[node]):
            continue
        texts = [f">={plain(lowest[node])}", f"<={plain(highest[node])}"]
        if lowest[node] == highest[node]:
            texts.append(plain(lowest[node]))
        if _INEQUALITY_STYLE not in conventions:
            # The node's bound is the upper one if the search left it for being too low.
            is_upper = any(t.startswith("<=") for t in key.accepted.get(shape.ids[node], ()))
            ends = highest if is_upper else lowest
            texts.append(plain(ends[node]))
            if shape.players[node] == CHANCE:
                outcomes = zip(tree.odds[node], shape.children[node], strict=True)
                running = [p * ends[c] for p, c in outcomes if set(shape.under[c]) - unread]
                texts.append(plain(sum(running)))
        yield shape.ids[node], tuple(texts), _BOUNDED


def _fail_hard_readings(figure: Figure, key: Key, conventions: str) -> Iterator[_Fair]:
    """The answers of a search whose cut nodes return α or β, where a tie does not prune."""
    is_ruled_out = _SOFT_STYLE in conventions or _INEQUALITY_STYLE in conventions
    has_values = all(leaf and not leaf.isalpha() for leaf in figure.leaves)
    if "Cut off when α > β" not in conventions or is_ruled_out or not has_values:
        return
    tree, shape = _two_sided(figure, conventions), figure.shape
    labels = shape.ids
    for even_at_last_child in (False, True):
        returned = _fail_hard(tree, key.order, even_at_last_child=even_at_last_child)
        read = [labels[node] for node in returned if node >= shape.inner]
        unreached = [node for node in range(shape.size) if node not in returned]
        answers = {
            "pruned": " ".join(labels[node] for node in unreached if node >= shape.inner),
            "cuts": " ".join(labels[n] for n in unreached if shape.parents[n] in returned),
            "sequence": " ".join(read),
            "evaluated": str(len(read)),
        }
        answers |= {labels[n]: plain(value) for n, value in returned.items() if n < shape.inner}
        for part, text in answers.items():
            yield part, (text or "none",), _FAIL_HARD


def _fail_hard(tree: Tree, order: str, *, even_at_last_child: bool) -> dict[int, Number]:
    """What each node that is reached returns, in the order in which they do."""
    shape, returned = tree.shape, dict[int, Number]()

    def search(node: int, alpha: Any, beta: Any) -> Any:
        if node >= shape.inner:
            return tree.numbers[node - shape.inner]
        is_max, seen = shape.players[node] == MAX, []
        children = shape.in_order(order)[node]
        for child in children:
            returned[child] = search(child, alpha, beta)
            seen.append(returned[child])
            alpha, beta = (max(alpha, *seen), beta) if is_max else (alpha, min(beta, *seen))
            if alpha > beta and (even_at_last_child or child != children[-1]):
                return beta if is_max else alpha
        return max(seen) if is_max else min(seen)

    returned[0] = search(0, -inf, inf)
    return returned
