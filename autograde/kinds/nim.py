"""Nim: take counters from one heap. Whoever takes the last one wins, or loses."""

import re
from functools import lru_cache
from itertools import product
from typing import Annotated

from autograde.authoring.descriptions import Description, labelled
from autograde.authoring.game_mistakes import GAME_MISTAKES
from autograde.authoring.game_questions import (
    GAME_PARTS,
    Deck,
    Position,
    case_of,
    deal_from,
    deck_of,
    game_question,
)
from autograde.authoring.spec import Case, Kind, KindMistake, Options, Spec
from autograde.errors import RequestError, quote
from autograde.generate.request import Span, SpanLike, read_span
from autograde.generate.stream import VariantSeed
from autograde.language import say, translatable
from autograde.markup.text import join_texts
from autograde.question.lesson import Lesson
from autograde.question.model import Question
from autograde.search.games import Nim

MAX_HEAPS = 4
MAX_COUNTERS = 24
_MOST_LOSSES_LISTED = 8

_MISTAKES = {
    "other-ending": KindMistake(
        "plays as if taking the last counter wins where it loses, or the other way round",
        lesson=Lesson(
            translatable("The wrong rule for the last counter"),
            translatable("You used the opposite rule for who wins by taking the last counter."),
            translatable("Settle who has won when no counter is left, and work back from there."),
        ),
        is_trap=False,
    ),
    "ignored-limit": KindMistake(
        "lets a move take any number of counters",
        lesson=Lesson(
            translatable("Taking too many"),
            translatable("You let a move take more counters than the rules allow."),
            translatable("A limit on a move changes which positions are lost, so list the moves."),
        ),
        is_trap=False,
    ),
}


class Keys(Options, frozen=True, kw_only=True):
    """The size and rules of the game, how many moves are drawn, or one position for everyone.

    `counters` is the total in all the heaps, and `take` the most that one move may take.
    """

    heaps: Annotated[int, labelled("Heaps", "How many there are.", is_main=True)] = 3
    counters: Annotated[
        SpanLike,
        labelled("Counters", "Their total in all the heaps: a number or a range.", is_main=True),
    ] = "6..9"
    take: Annotated[int | None, labelled("Most to take", "In one move.", usual="any")] = None
    last_wins: Annotated[
        bool, labelled("The last counter wins", "Otherwise whoever takes it loses.", is_main=True)
    ] = True
    plies: Annotated[int, labelled("Moves drawn", "How many levels of the tree are shown.")] = 1
    position: Annotated[
        str | None,
        labelled("Position", "One for everyone, such as 1,2,4.", usual="drawn at random"),
    ] = None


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


@lru_cache(maxsize=256)
def _lost_positions(game: Nim, state: str) -> list[str]:
    """Return the smallest positions below this one in which the player to move loses."""
    heaps = [range(int(size) + 1) for size in state.split(",")]
    below = sorted({tuple(sorted(sizes)) for sizes in product(*heaps) if any(sizes)})
    states = [",".join(map(str, sizes)) for sizes in sorted(below, key=sum)]
    return [state for state in states if game.value(state, True) < 0][:_MOST_LOSSES_LISTED]


def _method(game: Nim, state: str) -> str:
    method = say(
        "Work up from the smallest positions: the player to move wins just when some move leaves "
        "a position that is lost for the other player."
    )
    if not (lost := _lost_positions(game, state)):
        return method
    # Translators: {positions} is a list, such as "0,1,1; 0,2,2".
    examples = say("These are lost for the player to move: {positions}.", positions="; ".join(lost))
    any_order = say("The order of the heaps does not matter.") if "," in state else ""
    return join_texts(method, examples, any_order)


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
    return game_question(
        spec,
        case,
        game,
        say("Nim"),
        rules,
        method=_method(game, root_state),
        one_best=keys.position is None,
        other_games={
            "other-ending": _game(keys.take, not keys.last_wins),
            "ignored-limit": _game(None, keys.last_wins),
        },
    )


KIND = Kind(
    name="nim",
    algorithm="minimax",
    ask={"nodes": 4},
    pose=_pose,
    parts=GAME_PARTS,
    options=Keys,
    # Most moves lose, so -1 in every box would earn most of any partial marks.
    rule="all-or-nothing",
    mistakes=_MISTAKES | GAME_MISTAKES,
    deal=_deal,
    check=_check,
    description=Description(
        "Nim", "Find the winning positions among heaps of counters.", "Other searches and games"
    ),
)
