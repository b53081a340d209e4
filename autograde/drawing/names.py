"""Measuring and setting the names on a tree, which may be in any script."""

from functools import cache, lru_cache

from autograde.drawing.scene import CAP_HEIGHT, Outline, Point, Text
from autograde.drawing.typesetting import Typesetter
from autograde.language import say_as


@cache
def _usual_setter() -> Typesetter:
    return Typesetter()


@lru_cache(maxsize=4096)
def name_width(name: str, bold: bool = False) -> float:
    """Return the width of a name at size 1.

    If only an instructor's own font can have it, each character counts as a full square.
    """
    setter = _usual_setter()
    return len(name) if setter.missing(name) else setter.width(name, bold)


def name_at(
    centre: Point,
    name: str,
    size: float,
    setter: Typesetter | None,
    *,
    bold: bool = False,
    grey: float = 0,
) -> Text | Outline:
    """Return a name that is centred on a point. With no `setter` it has the usual fonts."""
    x, y = centre
    baseline = y + CAP_HEIGHT * size / 2
    return (setter or _usual_setter()).text(x, baseline, name, size, "middle", bold, grey)


def chance_name() -> str:
    """Return what stands beside a level of chance nodes."""
    # Translators: beside a tree's level of chance nodes, like MAX and MIN. Keep it short.
    return say_as("player", "Chance")
