"""Nim: take counters from one heap. Whoever takes the last one wins, or loses."""

import re
from functools import lru_cache
from itertools import product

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
from autograde.generate.request import Span, SpanLike, read_span
from autograde.generate.stream import VariantSeed
from autograde.language import (
    say,
)
from autograde.question.model import Question
from autograde.search.games import Nim

MAX_HEAPS = 4
MAX_COUNTERS = 24


class Keys(Options, frozen=True, kw_only=True):
    """The size and rules of the game, how many moves are drawn, or one position for everyone.

    `counters` is the total in all the heaps, and `take` the most that one move may take.
    """

    heaps: int = 3
    counters: SpanLike = "6..9"
    take: int | None = None
    last_wins: bool = True
    plies: int = 1
    position: str | None = None


# A game remembers the positions that it has solved, so the variants of a question share one.
_game = lru_cache(maxsize=8)(Nim)


def _check(spec: Spec) -> None:
    keys = spec.options
    if not 1 <= keys.heaps <= MAX_HEAPS:
        raise RequestError(f"heaps must be from 1 to {MAX_HEAPS}.")
    if keys.plies < 1 or (keys.take is not None and keys.take < 1):
        raise RequestError("plies and take must be at least 1.")


def _read_heaps(text: str) -> str:
    heaps = re.split(r"[\s,]+", text.strip())
    is_sound = len(heaps) <= MAX_HEAPS and all(re.fullmatch(r"[0-9]{1,2}", heap) for heap in heaps)
    if not is_sound or sum(map(int, heaps)) > MAX_COUNTERS:
        raise RequestError(
            f"position cannot be {quote(text)}. Give up to {MAX_HEAPS} heaps of up to "
            f"{MAX_COUNTERS} counters in all, as in 1,2,4."
        )
    return ",".join(str(int(heap)) for heap in heaps)


@lru_cache(maxsize=8)
def _deck(game: Nim, heaps: int, counters: Span, asked: tuple[str, ...]) -> Deck:
    positions = (
        Position(",".join(map(str, sizes)), is_max=True)
        for sizes in product(range(1, counters.high + 1), repeat=heaps)
        if counters.low <= sum(sizes) <= counters.high
    )
    return deck_of(game, positions, asked)


def _deal(spec: Spec, seed: VariantSeed) -> Case:
    keys = spec.options
    game = _game(keys.take, keys.last_wins)
    if keys.position is not None:
        return case_of(game, Position(_read_heaps(keys.position), is_max=True), keys.plies)
    counters = read_span("counters", keys.counters, 2, MAX_COUNTERS)
    deck = _deck(game, keys.heaps, counters, spec.asked)
    return case_of(game, deal_from(deck, seed), keys.plies)


def _moves_in_heaps(take: int | None) -> list[str]:
    position = say("A position lists the number of counters in each heap.")
    if take is None:
        return [position, say("A move takes one or more counters from one heap.")]
    if take == 1:
        return [position, say("A move takes one counter from one heap.")]
    return [position, say("A move takes from 1 to {most} counters from one heap.", most=take)]


def _moves_in_one_heap(take: int | None) -> list[str]:
    position = say("A position is the number of counters left.")
    if take is None:
        return [position, say("A move takes one or more counters.")]
    if take == 1:
        return [position, say("A move takes one counter.")]
    return [position, say("A move takes from 1 to {most} counters.", most=take)]


def _pose(spec: Spec, case: Case) -> Question:
    keys = spec.options
    root_state, *_ = case.details["states"]
    moves = _moves_in_heaps if "," in root_state else _moves_in_one_heap
    if keys.last_wins:
        ending = say("Whoever takes the last counter wins.")
    else:
        ending = say("Whoever takes the last counter loses.")
    rules = [
        say("The game is Nim, and MAX is to move."),
        *moves(keys.take),
        ending,
        say("A win for MAX is worth +1, and a win for MIN is worth −1."),
    ]
    game = _game(keys.take, keys.last_wins)
    return game_question(spec, case, game, say("Nim"), rules, one_best=keys.position is None)


KIND = Kind(
    name="nim",
    algorithm="minimax",
    ask={"nodes": 4},
    pose=_pose,
    parts=GAME_PARTS,
    options=Keys,
    # Most moves lose, so -1 in every box would earn most of any partial marks.
    rule="all-or-nothing",
    deal=_deal,
    check=_check,
)
