"""How a sentence mentions a move or a player, so that neither is taken for a word or a node."""

from collections.abc import Iterable

from autograde.language import all_of, say, say_as
from autograde.tree.figure import Figure
from autograde.tree.model import CHANCE, LETTERS, Tree, player_name


def move_mention(tree: Tree | Figure, move: int) -> str:
    """Return what follows the word "move": its number, or else its name in quotation marks."""
    name = tree.move_name(move)
    return name if name.isdecimal() else say_as("a move's name", "“{name}”", name=name)


def moves_mention(tree: Tree | Figure, moves: Iterable[int]) -> str:
    """Return what follows the word "moves", as in `1 and 3`."""
    return all_of([move_mention(tree, move) for move in moves])


def player_mention(player: str) -> str:
    """Return a player for a note in brackets. A letter alone could be the name of a node."""
    if player == CHANCE:
        return say_as("player", "Chance")
    # Translators: in brackets after a node's name, as in "N2 (player B)".
    return say("player {letter}", letter=player) if player in LETTERS else player_name(player)
