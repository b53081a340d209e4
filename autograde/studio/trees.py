"""Reading the text of a tree, for the editor that draws it."""

from contextlib import suppress
from typing import Any

import msgspec
from flask import Blueprint, request

from autograde.errors import AutogradeError, TreeError
from autograde.kinds import find_kind
from autograde.tree.flat_leaves import nested_notation
from autograde.tree.model import LETTERS, Tree
from autograde.tree.notation import parse_tree, read_turns
from autograde.tree.sketch import Sketch, sketches_of
from autograde.web.fault_lines import fault_line
from autograde.web.forms import sentence

pages = Blueprint("trees", __name__)

MAX_DRAWN_NODES = 1000


@pages.post("/trees/parse")
def parse() -> dict[str, Any]:
    """Return a text's `tree`, if it can be drawn, and any `fault` that its kind of question finds.

    A text can have both, or neither. Nothing is changed.
    """
    text = request.form.get("text", "").replace("\r\n", "\n")
    turns = request.form.get("turns", "").strip() or None
    branching = request.form.get("branching", "").strip(" []") or None
    sketches, fault = sketches_of(text, branching), None
    if branching and not sketches:
        sketches = sketches_of(text)
    try:
        tree = _read_as_kind(text, turns, branching)
        sketches = [each for each in sketches if each.root.leaf_count == tree.shape.leaf_count]
    except AutogradeError as error:
        place = fault_line(text, error.message)
        fault = {"message": sentence(error.message), "place": place._asdict() if place else None}
    drawn = [sketch for sketch in sketches if sketch.root.size <= MAX_DRAWN_NODES]
    return {"tree": _as_json(drawn[0], turns) if drawn else None, "fault": fault}


def _read_as_kind(text: str, turns: str | None, branching: str | None) -> Tree:
    """Read a tree that any form of the question's kind takes."""
    notation = nested_notation(text, branching) if branching else text
    kind = find_kind(request.form.get("kind", ""))
    if kind is None:
        return parse_tree(notation, turns)
    for form in kind.forms:
        with suppress(AutogradeError):
            return form.read(notation, turns).required_tree
    return kind.read(notation, turns).required_tree


def _as_json(sketch: Sketch, turns: str | None) -> dict[str, Any]:
    """Return a sketch with its `players`, and their `turns`: the usual ones, if these are bad."""
    payoffs = min(sketch.payoffs, len(LETTERS))
    players = read_turns(None, payoffs)
    try:
        order = read_turns(turns, payoffs)
    except TreeError:
        order = players
    root = msgspec.to_builtins(sketch.root)
    return sketch._asdict() | {"root": root, "players": players, "turns": order}
