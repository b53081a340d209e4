"""The conventions of a search in words, as printed on worksheets and by `solve`."""

from autograde.search.rules import Rules
from autograde.tree.model import LETTERS, Tree
from autograde.tree.numbers import plain
from autograde.words import listed

_NEVER_REACHED = "Write X at a node that the search never reaches."
_STYLES = {
    "soft": "At a node that is cut, write the value that it holds at that moment.",
    "hard": "At a node that is cut, write the bound, α or β, that cut it.",
    "inequality": "At a node that is cut, write what is known of it, with ≤ or ≥.",
}

# A search that prunes by the bounds of its leaves has no α or β, so every style is worded alike.
AT_BOUNDED_NODES = (
    "Where pruning leaves a node's value unknown, write the bound on that value which allowed the "
    f"pruning, with ≤ or ≥. {_NEVER_REACHED}"
)
# Where a tie does not prune, a search that returns α or β makes ties, and so prunes less.
RETURNS_OWN_VALUE = "Every node, even one that is cut, returns the best value that it has seen."

TWO_SIDES = "MAX (triangle up) seeks the highest value and MIN (triangle down) the lowest."
CHANCE_NODES = "A circle is a chance node: weight each child by the probability on its edge."


def direction(rules: Rules) -> str:
    return "left to right" if rules.order == "ltr" else "right to left"


def payoffs(tree: Tree) -> str:
    return (
        f"Each leaf lists the payoffs of {listed(LETTERS[: len(tree.vectors[0])])}, in that order."
    )


def alphabeta_rule(rules: Rules) -> str:
    test = "α ≥ β, so a tie prunes" if rules.ties == "prune" else "α > β, so a tie does not prune"
    return f"Visit children from {direction(rules)}. Cut off when {test}."


def tie_rule(rules: Rules) -> str:
    return "A tie prunes." if rules.ties == "prune" else "A tie does not prune."


def maxn_ties(rules: Rules) -> str:
    side = "leftmost" if rules.order == "ltr" else "rightmost"
    return f"A player who is offered equal payoffs takes the {side} of them."


def shallow_rule(rules: Rules) -> str:
    assert rules.max_sum is not None
    total, reaches = plain(rules.max_sum), "reaches" if rules.ties == "prune" else "exceeds"
    return (
        f"Payoffs are never negative and total at most {total}. Visit children from "
        f"{direction(rules)} with shallow pruning: cut off when a player's payoff {reaches} "
        f"{total} minus the best that a different player at the parent node already has "
        "(0 if there is none)."
    )


def bounded_rule(rules: Rules) -> str:
    assert rules.bounds
    low, high = map(plain, rules.bounds)
    return (
        f"Every leaf is known to lie from {low} to {high}. Visit children from {direction(rules)}, "
        "and skip a leaf if these bounds and the leaves seen so far show that it cannot change "
        f"the value of the root. {tie_rule(rules)}"
    )


def paranoid_rule(tree: Tree, rules: Rules) -> str:
    if not tree.has_vectors:
        return f"{TWO_SIDES} Each MIN level is an opponent who plays against MAX."
    first = tree.shape.players[0]
    score = f"{first}'s payoff" + (" minus the total of the others" * (rules.payoff != "own"))
    return (
        f"A node's value is one number: {score}. "
        f"{first} maximises it, and every other player minimises it."
    )


def at_cut_nodes(rules: Rules) -> str:
    style = "soft" if rules.algorithm == "maxn" else rules.bounds_style
    return f"{_STYLES[style]} {_NEVER_REACHED}"
