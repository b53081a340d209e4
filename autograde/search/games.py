"""Tic-tac-toe and Nim, solved exactly. MAX wins +1, a draw is 0, and MIN wins -1."""

from abc import ABC, abstractmethod
from functools import cache

_LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))
_SQUARES = (
    *("top left", "top middle", "top right"),
    *("middle left", "centre", "middle right"),
    *("bottom left", "bottom middle", "bottom right"),
)


class Game(ABC):
    """A position is text, as a figure draws it, together with whether MAX is to move."""

    def __init__(self) -> None:
        self.value = cache(self._value)
        self.size = cache(self._size)
        self.reach = cache(self._reach)

    @abstractmethod
    def moves(self, state: str, is_max: bool) -> dict[str, str]:
        """Each position that one move leads to, with that move in words. Empty once it is over."""

    @abstractmethod
    def utility(self, state: str, is_max: bool) -> int:
        """The outcome of a game that is over."""

    def _value(self, state: str, is_max: bool) -> int:
        values = [self.value(after, not is_max) for after in self.moves(state, is_max)]
        return (max if is_max else min)(values) if values else self.utility(state, is_max)

    def _size(self, state: str, is_max: bool) -> int:
        """The number of leaves in the whole game tree."""
        return sum(self.size(after, not is_max) for after in self.moves(state, is_max)) or 1

    def _reach(self, state: str, is_max: bool) -> int:
        """The number of different positions that play can lead to."""
        seen, level = set[str](), {state}
        while level := {after for s in level for after in self.moves(s, is_max)} - seen:
            seen, is_max = seen | level, not is_max
        return len(seen)

    def best_moves(self, state: str, is_max: bool) -> list[int]:
        best, afters = self.value(state, is_max), enumerate(self.moves(state, is_max), 1)
        return [move for move, after in afters if self.value(after, not is_max) == best]

    def best_play(self, state: str, is_max: bool) -> list[str]:
        """One line of best play to the end, in words, taking the simplest of equal moves."""
        if not (moves := self.moves(state, is_max)):
            return []
        best = [a for a in moves if self.value(a, not is_max) == self.value(state, is_max)]
        after = min(best, key=lambda option: self.size(option, not is_max))
        return [moves[after], *self.best_play(after, not is_max)]


class TicTacToe(Game):
    """A position is three rows, as in `XO./.X./..O`. X is MAX, and moves first."""

    def moves(self, state: str, is_max: bool) -> dict[str, str]:
        cells, mark = state.replace("/", ""), "X" if is_max else "O"
        empty = [] if self.utility(state, is_max) else [n for n in range(9) if cells[n] == "."]
        return {
            state[: n + n // 3] + mark + state[n + n // 3 + 1 :]: f"{mark} {_SQUARES[n]}"
            for n in empty
        }

    def utility(self, state: str, is_max: bool) -> int:
        cells = state.replace("/", "")
        lines = {cells[a] + cells[b] + cells[c] for a, b, c in _LINES}
        return 1 if "XXX" in lines else -1 if "OOO" in lines else 0

    def positions(self, empty: int) -> list[str]:
        """Every unfinished position that play can reach with this many empty squares."""
        states = [".../.../..."]
        for turn in range(9 - empty):
            states = sorted({after for s in states for after in self.moves(s, turn % 2 == 0)})
        return [state for state in states if self.moves(state, True)]


class Nim(Game):
    """A position is the heaps, as in `3,0,2`. A move takes up to `take` counters from one heap."""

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
        return {after: f"{'MAX' if is_max else 'MIN'} leaves {after}" for after in afters}

    def utility(self, state: str, is_max: bool) -> int:
        return -1 if is_max == self.last_wins else 1
