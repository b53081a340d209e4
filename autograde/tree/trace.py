"""The steps of a search, as plain data and in words."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from autograde.tree.model import CHANCE, MAX, MIN, Shape, player_name
from autograde.words import listed


class Step(NamedTuple):
    """One event at an inner node. Numbers are text; `alpha` and `beta` are empty for max-n.

    `update` and `cutoff` name the child that was just searched. `value` is the node's running
    value: for a chance node the weighted sum so far, or at its cutoff the bound that this proves.
    `alpha` and `beta` are the node's window after the event, so on `return` its final one.
    A max-n cutoff has its threshold in `beta`. `detail` is a cutoff's comparison sign, or the
    sum behind a `backup`, which is the only event of a search that does not prune.
    """

    event: Literal["enter", "update", "cutoff", "return", "backup"]
    node: int
    child: int
    value: str
    alpha: str
    beta: str
    detail: str = ""


def narrate(steps: Iterable[Step], shape: Shape, order: str) -> list[tuple[int, str]]:
    """A sentence for each step, with the depth of the node that it is about."""
    return [(shape.depths[step.node], sentence(step, shape, order)) for step in steps]


def sentence(step: Step, shape: Shape, order: str) -> str:
    name, player = shape.ids[step.node], shape.players[step.node]
    window = f"α = {step.alpha}, β = {step.beta}" if step.alpha else ""
    if step.event == "backup":
        return f"{name} = {step.detail} = {step.value}."
    if step.event == "enter":
        return f"Enter {name} ({player_name(player)}){window and ' with '}{window}."
    if step.event == "return":
        return f"{name} returns {step.value}."
    if step.event == "update":
        running = "has a weighted sum of" if player == CHANCE else "holds"
        bounds = f"; {window}" if player in (MAX, MIN) else ""
        return f"After {shape.ids[step.child]}, {name} {running} {step.value}{bounds}."
    siblings = shape.in_order(order)[step.node]
    skipped = [shape.ids[child] for child in siblings[siblings.index(step.child) + 1 :]]
    if not step.alpha:
        test = f"{player} has {step.value} {step.detail} {step.beta}"
    elif step.detail in "≥>":
        test = f"{step.value} {step.detail} β = {step.beta}"
    else:
        test = f"{step.value} {step.detail} α = {step.alpha}"
    return f"Cutoff at {name}: {test}, so skip {listed(skipped)}."
