"""The steps of a search, as plain data and in words."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Literal, NamedTuple, TypeAlias

from autograde.tree.model import CHANCE, MAX, MIN, Shape, player_name
from autograde.words import listed

Event: TypeAlias = Literal["enter", "update", "cutoff", "return", "backup"]

# The `child` of a step that is not about one.
NO_CHILD = -1


class Step(NamedTuple):
    """One event at an inner node. Numbers are text; `alpha` and `beta` are empty for max-n.

    `update` and `cutoff` name the child that was just searched. `value` is the node's running
    value: for a chance node the weighted sum so far, or at its cutoff the bound that this proves.
    `alpha` and `beta` are the node's window after the event, so on `return` its final one.
    A max-n cutoff has its threshold in `beta`. `detail` is a cutoff's comparison sign, or the
    sum behind a `backup`, which is the only event of a search that does not prune.
    """

    event: Event
    node: int
    child: int
    value: str
    alpha: str
    beta: str
    detail: str = ""


# Makes a step from all its fields, in half the time that `Step(...)` takes. A search has dozens.
step_from: Callable[[tuple[Event, int, int, str, str, str, str]], Step] = partial(
    tuple.__new__, Step
)


def narrate(
    steps: Iterable[Step], shape: Shape, order: str, *, names: Sequence[str] = ()
) -> list[tuple[int, str]]:
    """Return each step's `sentence`, after the depth of the node that it is about."""
    return [(shape.depths[step.node], sentence(step, shape, order, names=names)) for step in steps]


def sentence(step: Step, shape: Shape, order: str, *, names: Sequence[str] = ()) -> str:
    """Put one step into words. `names` gives every node's name; without it the ids are used."""
    names = names or shape.ids
    name, player = names[step.node], shape.players[step.node]
    if step.event == "backup":
        return f"{name} = {step.detail} = {step.value}."
    if step.event == "enter":
        window = f" with {_window(step)}" if step.alpha else ""
        return f"Enter {name} ({player_name(player)}){window}."
    if step.event == "return":
        return f"{name} returns {step.value}."
    if step.event == "update":
        holds = "has a weighted sum of" if player == CHANCE else "holds"
        window = f"; {_window(step)}" if player in (MAX, MIN) else ""
        return f"After {names[step.child]}, {name} {holds} {step.value}{window}."
    siblings = shape.in_order(order)[step.node]
    skipped = [names[child] for child in siblings[siblings.index(step.child) + 1 :]]
    return f"Cutoff at {name}: {_cutoff_test(step, player)}, so skip {listed(skipped)}."


def _window(step: Step) -> str:
    return f"α = {step.alpha}, β = {step.beta}"


def _cutoff_test(step: Step, player: str) -> str:
    is_maxn = not step.alpha
    if is_maxn:
        return f"{player} has {step.value} {step.detail} {step.beta}"
    if step.detail in ("≥", ">"):
        return f"{step.value} {step.detail} β = {step.beta}"
    return f"{step.value} {step.detail} α = {step.alpha}"
