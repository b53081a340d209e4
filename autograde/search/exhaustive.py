"""Exhaustive search: minimax, expectiminimax and max-n are one backing-up of values."""

from functools import lru_cache
from operator import itemgetter
from typing import Any

from autograde.search.rules import Payoff
from autograde.tree.model import CHANCE, LETTERS, MAX, MIN, Tree, shape_of
from autograde.tree.numbers import Number, Value, Vector, plain, weighted_mean
from autograde.tree.trace import Step


def back_up(tree: Tree, order: str = "ltr") -> list[Value]:
    """The exact value of every node.

    A max-n player who is offered equal payoffs keeps the child that `order` meets first.
    """
    shape = tree.shape
    children, players = shape.in_order(order), shape.players
    values: list[Any] = [0] * shape.inner
    values += tree.leaves
    value_of = values.__getitem__
    for node in range(shape.inner - 1, -1, -1):
        player = players[node]
        if player == MAX:
            values[node] = max(map(value_of, children[node]))
        elif player == MIN:
            values[node] = min(map(value_of, children[node]))
        elif player == CHANCE:
            values[node] = weighted_mean(tree.odds[node], [values[c] for c in shape.children[node]])
        else:
            values[node] = max(map(value_of, children[node]), key=itemgetter(LETTERS.index(player)))
    return values


def backup_steps(tree: Tree, values: list[Value], order: str) -> list[Step]:
    """The sum at each inner node, in the order that a depth-first search finishes them."""
    shape, texts = tree.shape, [plain(value) for value in values]
    steps = []
    for node in shape.finishing_order(order):
        player, terms = shape.players[node], [texts[child] for child in shape.children[node]]
        if player == CHANCE:
            pairs = zip(tree.odds[node], terms, strict=True)
            detail = " + ".join(f"{plain(chance)} × {term}" for chance, term in pairs)
        elif player in (MAX, MIN):
            detail = f"{player}({', '.join(terms)})"
        else:
            detail = f"best for {player} of {', '.join(terms)}"
        steps.append(Step("backup", node, -1, texts[node], "", "", detail))
    return steps


def best_moves(tree: Tree, values: list[Any]) -> tuple[int, ...]:
    """The moves, from 1, that are as good for the root's player as the root's value."""
    player, moves = tree.shape.players[0], [values[child] for child in tree.shape.children[0]]
    if player == CHANCE:
        return ()
    best = values[0]
    if player not in (MAX, MIN):
        own = LETTERS.index(player)
        best, moves = best[own], [move and move[own] for move in moves]
    return tuple([move for move, value in enumerate(moves, 1) if value == best])


def score(vector: Vector, player: str, payoff: Payoff) -> Number:
    """What a paranoid `player` makes of a leaf: their payoff, or that minus the others' total."""
    own = vector[LETTERS.index(player)]
    return own if payoff == "own" else 2 * own - sum(vector)


def paranoid_view(tree: Tree, payoff: Payoff) -> Tree:
    """The two-sided game in which the root's player is MAX and every other player is MIN."""
    if not tree.has_vectors:
        return tree
    shape = tree.shape
    scores = tuple([score(leaf, shape.players[0], payoff) for leaf in tree.vectors])
    return Tree(shape_of(shape.children, two_sides(shape.players)), scores)


@lru_cache(maxsize=256)
def two_sides(players: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(MAX if player == players[0] else MIN for player in players)
