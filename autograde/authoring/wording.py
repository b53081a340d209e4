"""The conventions of a search in words, as printed on worksheets and by `solve`."""

from autograde.authoring.phrases import Sentence, join_sentences
from autograde.search.rules import Rules
from autograde.tree.model import LETTERS, Tree
from autograde.tree.numbers import plain
from autograde.words import listed

TWO_SIDES = "MAX (triangle up) seeks the highest value and MIN (triangle down) the lowest."
CHANCE_NODES = "A circle is a chance node: weight each child by the probability on its edge."
# Where a tie does not prune, a search that returns α or β makes ties, and so prunes less.
RETURNS_OWN_VALUE = "Every node, even one that is cut, returns the best value that it has seen."
EXACT_NUMBERS = Sentence(
    "In a window, a range or a function, give each number exactly.", on_screen=""
)
IF_MOVES_TIE = Sentence("If moves tie, give one.", "If moves tie, choose one.")

_NEVER_REACHED = Sentence(
    "Write X at a node that the search never reaches.",
    "Choose “Never reached” for a node that the search never reaches.",
)
_AT_A_CUT_NODE = {
    "soft": Sentence(
        "At a node that is cut, write the value that it holds at that moment.",
        "At a node that is cut, choose the value that it holds at that moment.",
    ),
    "hard": Sentence(
        "At a node that is cut, write the bound, α or β, that cut it.",
        "At a node that is cut, choose the bound, α or β, that cut it.",
    ),
    "inequality": Sentence(
        "At a node that is cut, write what is known of it, with ≤ or ≥.",
        "At a node that is cut, choose what is known of it, with ≤ or ≥.",
        asks_for_bounds=True,
    ),
}
# A search that prunes by the bounds of its leaves has no α or β, so every style is worded alike.
_AT_A_BOUNDED_NODE = Sentence(
    "Where pruning leaves a node's value unknown, write the bound on that value which allowed the "
    "pruning, with ≤ or ≥.",
    "Where pruning leaves a node's value unknown, choose the bound on that value which allowed the "
    "pruning, with ≤ or ≥.",
    asks_for_bounds=True,
)
AT_BOUNDED_NODES = join_sentences([_AT_A_BOUNDED_NODE, _NEVER_REACHED])
_AT_CUT_NODES = {
    style: join_sentences([sentence, _NEVER_REACHED]) for style, sentence in _AT_A_CUT_NODE.items()
}


def direction(rules: Rules) -> str:
    """Return the order in which children are visited, to follow "from"."""
    return "left to right" if rules.order == "ltr" else "right to left"


def payoffs(tree: Tree) -> str:
    """Say whose payoffs the leaves of a tree with vectors list."""
    players = LETTERS[: len(tree.vectors[0])]
    return f"Each leaf lists the payoffs of {listed(players)}, in that order."


def alphabeta_rule(rules: Rules) -> str:
    """State the order and the cutoff test of alpha-beta."""
    test = "α ≥ β, so a tie prunes" if rules.ties == "prune" else "α > β, so a tie does not prune"
    return f"Visit children from {direction(rules)}. Cut off when {test}."


def tie_rule(rules: Rules) -> str:
    """Say whether a tie prunes."""
    return "A tie prunes." if rules.ties == "prune" else "A tie does not prune."


def maxn_ties(rules: Rules) -> str:
    """Say which of several equally good children a player takes in max-n."""
    side = "leftmost" if rules.order == "ltr" else "rightmost"
    return f"A player who is offered equal payoffs takes the {side} of them."


def shallow_rule(rules: Rules) -> str:
    """State shallow pruning, for max-n with a limit on the sum of the payoffs."""
    assert rules.max_sum is not None
    total = plain(rules.max_sum)
    reaches = "reaches" if rules.ties == "prune" else "exceeds"
    return (
        f"Payoffs are never negative and total at most {total}. Visit children from "
        f"{direction(rules)} with shallow pruning: cut off when a player's payoff {reaches} "
        f"{total} minus the best that a different player at the parent node already has "
        "(0 if there is none)."
    )


def bounded_rule(rules: Rules) -> str:
    """State how expectiminimax prunes when the leaves have known bounds."""
    assert rules.bounds
    low, high = map(plain, rules.bounds)
    return (
        f"Every leaf is known to lie from {low} to {high}. Visit children from {direction(rules)}, "
        "and skip a leaf if these bounds and the leaves seen so far show that it cannot change "
        f"the value of the root. {tie_rule(rules)}"
    )


def paranoid_rule(tree: Tree, rules: Rules) -> str:
    """Say what a node's value is in paranoid search, and who seeks what."""
    if not tree.has_vectors:
        return f"{TWO_SIDES} Each MIN level is an opponent who plays against MAX."
    first = tree.shape.players[0]
    if rules.payoff == "own":
        score = f"{first}'s payoff"
    else:
        score = f"{first}'s payoff minus the total of the others"
    return (
        f"A node's value is one number: {score}. "
        f"{first} maximises it, and every other player minimises it."
    )


def at_cut_nodes(rules: Rules) -> str:
    """Say what to answer at a node that is cut, and at one that is never reached."""
    style = "soft" if rules.algorithm == "maxn" else rules.bounds_style
    return _AT_CUT_NODES[style]


def mistake_sentence(habit: str) -> str:
    """Return the sentence with which the explanation of a mistake opens."""
    return f"A student with this mistake {habit}."


def which_is_best(moves: tuple[int, ...]) -> str:
    """Return the clause "move 2 is best", or "moves 1 and 2 are best"."""
    return f"move {moves[0]} is best" if len(moves) == 1 else f"moves {listed(moves)} are best"
