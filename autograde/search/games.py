"""Tic-tac-toe and Nim, solved exactly. MAX wins +1, a draw is 0, and MIN wins -1."""

from abc import ABC, abstractmethod
from functools import cache

from autograde.language import say, translatable

_LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))
_SQUARES = (
    # Translators: a move in tic-tac-toe. The symbol is X or O.
    translatable("{symbol} top left"),
    translatable("{symbol} top middle"),
    translatable("{symbol} top right"),
    translatable("{symbol} middle left"),
    translatable("{symbol} centre"),
    translatable("{symbol} middle right"),
    translatable("{symbol} bottom left"),
    translatable("{symbol} bottom middle"),
    translatable("{symbol} bottom right"),
)
# Where each square is in a position's text, which has a `/` after each of the first two rows.
_PLACES = (0, 1, 2, 4, 5, 6, 8, 9, 10)


class Game(ABC):
    """A two-player game, with its solution cached.

    A position is a text, as a figure draws it, together with whether MAX is to move. For each
    position, `value` gives the minimax value, `size` the number of leaves in the whole game tree,
    and `reach` the number of different positions that play can lead to.
    """

    def __init__(self) -> None:
        self.value = cache(self._value)
        self.size = cache(self._size)
        self.reach = cache(self._reach)

    @abstractmethod
    def moves(self, state: str, is_max: bool) -> dict[str, str]:
        """Map each position that a move leads to onto that move in words. Empty at the end."""

    @abstractmethod
    def utility(self, state: str, is_max: bool) -> int:
        """Return the outcome of a game that is over."""

    def _value(self, state: str, is_max: bool) -> int:
        values = [self.value(after, not is_max) for after in self.moves(state, is_max)]
        if not values:
            return self.utility(state, is_max)
        return max(values) if is_max else min(values)

    def _size(self, state: str, is_max: bool) -> int:
        sizes = [self.size(after, not is_max) for after in self.moves(state, is_max)]
        return sum(sizes) if sizes else 1

    def _reach(self, state: str, is_max: bool) -> int:
        seen: set[str] = set()
        level = {state}
        while level:
            level = {after for before in level for after in self.moves(before, is_max)} - seen
            seen |= level
            is_max = not is_max
        return len(seen)

    def best_moves(self, state: str, is_max: bool) -> list[int]:
        """Return the numbers, from 1, of the moves that keep the position's value."""
        best, afters = self.value(state, is_max), enumerate(self.moves(state, is_max), 1)
        return [move for move, after in afters if self.value(after, not is_max) == best]

    def best_play(self, state: str, is_max: bool) -> list[str]:
        """Return one line of best play to the end, in words, taking the simplest of equal moves."""
        moves = self.moves(state, is_max)
        if not moves:
            return []
        value = self.value(state, is_max)
        best = [after for after in moves if self.value(after, not is_max) == value]
        simplest = min(best, key=lambda after: self.size(after, not is_max))
        return [moves[simplest], *self.best_play(simplest, not is_max)]


class TicTacToe(Game):
    """Tic-tac-toe. A position is three rows, as in `XO./.X./..O`. X is MAX, and moves first."""

    def moves(self, state: str, is_max: bool) -> dict[str, str]:
        if self.utility(state, is_max) != 0:
            return {}
        symbol, moves = "X" if is_max else "O", {}
        for place, square in zip(_PLACES, _SQUARES, strict=True):
            if state[place] == ".":
                moves[state[:place] + symbol + state[place + 1 :]] = say(square, symbol=symbol)
        return moves

    def utility(self, state: str, is_max: bool) -> int:
        cells = state.replace("/", "")
        lines = {cells[a] + cells[b] + cells[c] for a, b, c in _LINES}
        if "XXX" in lines:
            return 1
        return -1 if "OOO" in lines else 0

    def positions(self, empty: int) -> list[str]:
        """Return every unfinished position that play can reach with this many empty squares."""
        states = [".../.../..."]
        for turn in range(len(_SQUARES) - empty):
            is_max = turn % 2 == 0
            states = sorted({after for state in states for after in self.moves(state, is_max)})
        return [state for state in states if self.moves(state, True)]


class Nim(Game):
    """Nim. A position is the heaps, as in `3,0,2`. A move takes up to `take` from one heap."""

    def __init__(self, take: int | None, last_wins: bool) -> None:
        super().__init__()
        self.take, self.last_wins = take, last_wins

    def moves(self, state: str, is_max: bool) -> dict[str, str]:
        heaps = state.split(",")
        afters = [
            ",".join([*heaps[:index], str(size - taken), *heaps[index + 1 :]])
            for index, size in enumerate(map(int, heaps))
            for taken in range(1, min(size, self.take or size) + 1)
        ]
        player = "MAX" if is_max else "MIN"
        # Translators: a move in Nim. The heaps are what is left after it, such as 3,0,2.
        return {
            after: say("{player} leaves {heaps}", player=player, heaps=after) for after in afters
        }

    def utility(self, state: str, is_max: bool) -> int:
        max_took_last = not is_max
        return 1 if max_took_last == self.last_wins else -1
