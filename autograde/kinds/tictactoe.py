"""Tic-tac-toe endgames, with the boards drawn."""

import re
from functools import lru_cache
from typing import Annotated

from autograde.authoring.descriptions import Description, labelled
from autograde.authoring.game_mistakes import TICTACTOE_MISTAKES
from autograde.authoring.game_questions import (
    GAME_PARTS,
    Deck,
    Position,
    case_of,
    deal_from,
    deck_of,
    game_question,
)
from autograde.authoring.spec import Case, Kind, Options, Spec
from autograde.errors import RequestError, quote
from autograde.generate.stream import VariantSeed
from autograde.language import say
from autograde.markup.text import join_texts
from autograde.question.model import Question
from autograde.search.games import TicTacToe

_GAME = TicTacToe()
_SIDE = 3
_MOST_EMPTY = 7
# With up to this many empty squares the whole tree is drawn. It is also the default for `empty`.
_WHOLE_TREE = 3


class Keys(Options, frozen=True, kw_only=True):
    """How many squares are empty, how many moves are drawn, or one position for everyone.

    Without `win_in_one`, no position is dealt in which a move wins at once.
    """

    empty: Annotated[
        int | None, labelled("Empty squares", "From 2 to 7. X went first.", is_main=True, usual="3")
    ] = None
    plies: Annotated[
        int | None,
        labelled(
            "Moves drawn",
            "How many levels of the tree are shown.",
            is_main=True,
            usual="all, up to 3 squares; else 1",
        ),
    ] = None
    position: Annotated[
        str | None,
        labelled(
            "Position", "One for everyone, row by row, such as XO./.X./..O", usual="drawn at random"
        ),
    ] = None
    win_in_one: Annotated[
        bool, labelled("Allow a win in one move", "Otherwise no such position is dealt.")
    ] = True


def _position(state: str) -> Position:
    """Return a board with its turn. X goes first, so it moves when an odd number are empty."""
    return Position(state, is_max=state.count(".") % 2 == 1)


def _read_board(text: str) -> str:
    cells = re.sub(r"[-_]", ".", re.sub(r"[/|\s]", "", text.upper()))
    state = "/".join(cells[row * _SIDE : (row + 1) * _SIDE] for row in range(_SIDE))
    if len(cells) != _SIDE * _SIDE or state not in _GAME.positions(cells.count(".")):
        raise RequestError(
            f"{quote(text)} is not an unfinished game in which X went first. "
            "Write three rows, as in XO./.X./..O."
        )
    return state


def _check(spec: Spec) -> None:
    keys = spec.options
    if keys.empty is not None and not 2 <= keys.empty <= _MOST_EMPTY:
        raise RequestError(f"empty must be from 2 to {_MOST_EMPTY}.")
    if keys.position is not None and not keys.win_in_one:
        raise RequestError("win-in-one is for dealt positions. Remove it, or remove position.")
    if keys.plies is not None and keys.plies < 1:
        raise RequestError("plies must be at least 1.")


def _has_a_win_in_one(position: Position) -> bool:
    return any(_GAME.utility(after, not position.is_max) for after in _GAME.moves(*position))


@lru_cache(maxsize=32)
def _deck(empty: int, asked: tuple[str, ...], win_in_one: bool) -> Deck:
    positions = map(_position, _GAME.positions(empty))
    allowed = (each for each in positions if win_in_one or not _has_a_win_in_one(each))
    return deck_of(_GAME, allowed, asked)


def _deal(spec: Spec, seed: VariantSeed) -> Case:
    keys = spec.options
    if keys.position is None:
        deck = _deck(keys.empty or _WHOLE_TREE, spec.asked, keys.win_in_one)
        state = deal_from(deck, seed).state
    else:
        state = _read_board(keys.position)
    empty = state.count(".")
    default_plies = empty if empty <= _WHOLE_TREE else 1
    return case_of(_GAME, _position(state), keys.plies or default_plies)


def _pose(spec: Spec, case: Case) -> Question:
    root_state, *_ = case.details["states"]
    mover = "X" if _position(root_state).is_max else "O"
    rules = [
        say("The game is tic-tac-toe, and {player} is to move.", player=mover),
        say("X is MAX and O is MIN."),
        say("A win for X is worth +1, a draw is worth 0, and a win for O is worth −1."),
    ]
    method = join_texts(
        say("Play each position out until a player has three in a row or the board is full."),
        say("Then work back up: X takes the highest value of its moves, and O the lowest."),
    )
    one_best = spec.options.position is None
    return game_question(
        spec, case, _GAME, say("Tic-tac-toe"), rules, one_best=one_best, method=method
    )


KIND = Kind(
    name="tictactoe",
    algorithm="minimax",
    ask={"nodes": 3, "value": 1, "move": 1},
    pose=_pose,
    parts=GAME_PARTS,
    options=Keys,
    mistakes=TICTACTOE_MISTAKES,
    deal=_deal,
    check=_check,
    description=Description(
        "Tic-tac-toe", "Solve an endgame, with the boards drawn.", "Other searches and games"
    ),
)
