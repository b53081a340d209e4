"""Search without pruning. Minimax, expectiminimax and max-n all back values up from the leaves."""

from functools import lru_cache
from math import isnan
from operator import itemgetter
from typing import Any

from autograde.errors import TreeError
from autograde.search.rules import Payoff
from autograde.tree.model import CHANCE, LETTERS, MAX, MIN, Tree
from autograde.tree.numbers import Number, Value, Vector, plain, weighted_mean
from autograde.tree.trace import NO_CHILD, Step, step_from


def back_up(tree: Tree, order: str = "ltr") -> list[Value]:
    """Return the exact value of every node.

    A max-n player who is offered equal payoffs keeps the child that `order` meets first.
    """
    shape = tree.shape
    ordered, players = shape.in_order(order), shape.players
    values: list[Any] = [0] * shape.inner
    values += tree.leaves
    for node in reversed(range(shape.inner)):
        player, children = players[node], ordered[node]
        best = values[children[0]]
        # On so few children, a loop is much faster than `max` and `min`.
        if player == MAX:
            for child in children:
                if values[child] > best:
                    best = values[child]
        elif player == MIN:
            for child in children:
                if values[child] < best:
                    best = values[child]
        elif player == CHANCE:
            best = _expected_value(tree, node, values)
        else:
            own_payoff = itemgetter(LETTERS.index(player))
            best = max([values[child] for child in children], key=own_payoff)
        values[node] = best
    return values


def _expected_value(tree: Tree, node: int, values: list[Value]) -> Value:
    outcomes = [values[child] for child in tree.shape.children[node]]
    try:
        return weighted_mean(tree.odds[node], outcomes)
    except ArithmeticError:
        raise TreeError(
            f"the chance node {tree.names[node]} has outcomes worth ∞ and -∞, which have no mean. "
            "Use large numbers in their place."
        ) from None


def backup_steps(tree: Tree, values: list[Value], order: str) -> list[Step]:
    """Return the calculation at each inner node, as a depth-first search finishes them."""
    shape, texts = tree.shape, [plain(value) for value in values]
    steps = []
    for node in shape.finishing_order(order):
        player = shape.players[node]
        terms = [texts[child] for child in shape.children[node]]
        if player in (MAX, MIN):
            detail = f"{player}({', '.join(terms)})"
        elif player == CHANCE:
            pairs = zip(tree.odds[node], terms, strict=True)
            detail = " + ".join(f"{plain(chance)} × {term}" for chance, term in pairs)
        else:
            detail = f"best for {player} of {', '.join(terms)}"
        steps.append(step_from(("backup", node, NO_CHILD, texts[node], "", "", detail)))
    return steps


def best_moves(tree: Tree, values: list[Any]) -> tuple[int, ...]:
    """Return the moves, from 1, that are as good for the root's player as the root's value.

    A move whose value is None, because a search never reached it, is not among them.
    """
    player, children = tree.shape.players[0], tree.shape.children[0]
    best, moves = values[0], []
    if player in (MAX, MIN):
        for move, child in enumerate(children, 1):
            if values[child] == best:
                moves.append(move)
    elif player != CHANCE:
        own = LETTERS.index(player)
        for move, child in enumerate(children, 1):
            if values[child] is not None and values[child][own] == best[own]:
                moves.append(move)
    return tuple(moves)


def score(vector: Vector, player: str, payoff: Payoff) -> Number:
    """Return a leaf's worth to a paranoid `player`: their payoff, or that minus all the others."""
    own = LETTERS.index(player)
    if payoff == "own":
        return vector[own]
    difference = vector[own] - sum(vector[:own]) - sum(vector[own + 1 :])
    if isnan(difference):
        raise TreeError(
            f"the payoff difference of the leaf {plain(vector)} is ∞ - ∞, which has no value. "
            "Use large numbers in place of ∞."
        )
    return difference


def paranoid_view(tree: Tree, payoff: Payoff) -> Tree:
    """Return the two-sided game in which the root's player is MAX and all the others are MIN."""
    if not tree.has_vectors:
        return tree
    shape = tree.shape
    scores = tuple([score(leaf, shape.players[0], payoff) for leaf in tree.vectors])
    return tree.with_players(two_sides(shape.players)).with_leaves(scores)


@lru_cache(maxsize=256)
def two_sides(players: tuple[str, ...]) -> tuple[str, ...]:
    """Return MAX in place of the first player, and MIN in place of every other."""
    return tuple(MAX if player == players[0] else MIN for player in players)
