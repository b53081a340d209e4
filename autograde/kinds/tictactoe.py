"""Tic-tac-toe endgames, with the boards drawn."""

import re
from functools import cache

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
from autograde.question.model import Question
from autograde.search.games import TicTacToe

_GAME = TicTacToe()
_WHOLE_TREE = 3


class Keys(Options, frozen=True, kw_only=True):
    empty: int | None = None
    plies: int | None = None
    position: str | None = None


def _given(text: str) -> str:
    cells = re.sub(r"[-_]", ".", re.sub(r"[/|\s]", "", text.upper()))
    state = "/".join(cells[start : start + 3] for start in (0, 3, 6))
    if len(cells) != 9 or state not in _GAME.positions(cells.count(".")):
        raise RequestError(
            f"{quote(text)} is not an unfinished game in which X went first. "
            "Write three rows, as in XO./.X./..O."
        )
    return state


def _check(spec: Spec) -> None:
    keys = spec.options
    if keys.empty is not None and not 2 <= keys.empty <= 7:
        raise RequestError("empty must be from 2 to 7.")
    if keys.plies is not None and keys.plies < 1:
        raise RequestError("plies must be at least 1.")


@cache
def _deck(empty: int, asked: tuple[str, ...]) -> Deck:
    return deck_of(_GAME, (Position(s, empty % 2 == 1) for s in _GAME.positions(empty)), asked)


def _deal(spec: Spec, lot: VariantSeed) -> Case:
    keys = spec.options
    if keys.position is None:
        state = deal_from(_deck(keys.empty or _WHOLE_TREE, spec.asked), lot).state
    else:
        state = _given(keys.position)
    empty = state.count(".")
    plies = keys.plies or (empty if empty <= _WHOLE_TREE else 1)
    return case_of(_GAME, Position(state, empty % 2 == 1), plies)


def _pose(spec: Spec, case: Case) -> Question:
    mover = "X" if case.details["states"][0].count(".") % 2 else "O"
    rules = [
        f"The game is tic-tac-toe, and {mover} is to move. X is MAX and O is MIN.",
        "A win for X is worth +1, a draw 0, and a win for O −1.",
    ]
    one_best = spec.options.position is None
    return game_question(spec, case, _GAME, "Tic-tac-toe", rules, one_best=one_best)


KIND = Kind(
    name="tictactoe",
    algorithm="minimax",
    ask={"nodes": 3, "value": 1, "move": 1},
    pose=_pose,
    parts=GAME_PARTS,
    options=Keys,
    deal=_deal,
    check=_check,
    is_scarce=True,
)
