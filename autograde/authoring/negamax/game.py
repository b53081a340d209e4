"""A game that is searched by negamax under a question's conventions, and the signs of its answers.

The shared items and mistakes see a search as the first player does. Their answers are `signed` for
the question's side only at the end.
"""

from dataclasses import replace
from typing import Annotated, Literal, NamedTuple

from autograde.authoring.descriptions import labelled
from autograde.authoring.spec import Options, Spec
from autograde.search.negamax import (
    METHODS,
    Negamax,
    Side,
    as_minimax,
    negamax,
    rescored,
    signs_for,
)
from autograde.search.node_text import NOT_REACHED
from autograde.search.solution import Solution, solve_tree
from autograde.tree.model import Tree
from autograde.tree.numbers import exact, plain

_OPPOSITE_BOUNDS = {"": "", "<=": ">=", ">=": "<="}


class Keys(Options, frozen=True, kw_only=True):
    """Whom a node's value is for, and whom the leaves are scored for if that is another side."""

    sign: Annotated[
        Literal["to-move", "just-moved"],
        labelled(
            "A value is for",
            "The player from whose side a node is scored.",
            is_main=True,
            choices={"to-move": "Who is to move", "just-moved": "Who has just moved"},
        ),
    ] = "to-move"
    leaf_scores: Annotated[
        Side | None,
        labelled(
            "A leaf is scored for",
            "The side that the printed leaves are for.",
            usual="the same player",
            choices={"to-move": "Who is to move", "just-moved": "Who has just moved"},
        ),
    ] = None

    @property
    def leaf_side(self) -> Side:
        return self.leaf_scores or self.sign


class Game(NamedTuple):
    """One variant. `printed` is its tree as students see it, and `tree` has it scored by `sign`.

    `solution` holds the same `search` as the first player sees it.
    """

    keys: Keys
    printed: Tree
    tree: Tree
    search: Negamax
    solution: Solution
    signs: list[int]

    def signed(self, text: str, node: int) -> str:
        """Turn the first player's value or bound at a node into that of the question's side."""
        if self.signs[node] == 1 or text == NOT_REACHED:
            return text
        number = text.lstrip("<>=")
        return _OPPOSITE_BOUNDS[text.removesuffix(number)] + plain(-exact(number))


def game_of(spec: Spec, printed: Tree) -> Game:
    """Search a tree whose leaves are as they are printed."""
    keys: Keys = spec.options
    rules = spec.rules
    if rules.bounds_style == "hard":
        # No node is asked in this style, and the solution shows what each one returns.
        rules = replace(rules, bounds_style="soft")
    tree = rescored(printed, keys.leaf_side, keys.sign)
    search = negamax(tree, rules, METHODS[keys.sign])
    solution = replace(
        solve_tree(rescored(tree, keys.sign, "first-player"), rules),
        work=as_minimax(search, tree.shape, keys.sign),
    )
    return Game(keys, printed, tree, search, solution, signs_for(tree.shape, keys.sign))
