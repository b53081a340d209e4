"""Setting a formula as outlines, with ziamath and its font, STIX Two Math."""

import re
import threading
from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

from autograde.drawing.glyph_outlines import PathPen
from autograde.drawing.scene import Point
from autograde.markup.maths.mathml import to_mathml
from autograde.markup.maths.plain import formula_text
from autograde.markup.maths.terms import Row, Symbol, Term

# The type size at which ziamath works, and the thousandths of a type size in each of its units.
_SIZE = 20
_SCALE = 1000 / _SIZE
_SEGMENT = re.compile(r"([MLQCZ])([^MLQCZ]*)")
# ziamath keeps the state of its font between calls.
_LOCK = threading.Lock()


class SetFormula(NamedTuple):
    """A formula's outlines as `Outline` takes them, its text, and its measures at size 1."""

    path: str
    text: str
    width: float
    ascent: float
    descent: float


@lru_cache(maxsize=4096)
def set_formula(formula: Row, is_displayed: bool) -> SetFormula:
    """Return the outlines of a formula, from the left end of its baseline."""
    from ziamath.config import config
    from ziamath.zmath import Math

    from autograde.drawing.formula_layout import adapted

    with _LOCK:
        # Without this, each glyph would be a reference to a symbol, not a path in its place.
        config.svg2 = False
        maths = Math(adapted(to_mathml(formula, is_displayed=is_displayed)), size=_SIZE)
        # A tall bracket is a group of several shapes.
        shapes = maths.svgxml().iter()
    box = maths.node.bbox
    left = min(box.xmin, 0)
    path = " ".join(_operators(shape, -left) for shape in shapes if shape.tag in ("path", "rect"))
    measures = (box.xmax - left, box.ymax, -box.ymin)
    width, ascent, descent = (max(length, 0) / _SIZE for length in measures)
    return SetFormula(path, formula_text(formula), width, ascent, descent)


def set_in_pieces(formula: Row) -> list[SetFormula]:
    """Set a formula for a line of text, in pieces that each end with an operator but the last."""
    pieces: list[list[Term]] = [[]]
    for term in formula.terms:
        pieces[-1].append(term)
        if isinstance(term, Symbol) and term.role == "operator" and len(pieces[-1]) > 1:
            # With an empty operand after it, the operator keeps its spaces.
            pieces[-1].append(Row(()))
            pieces.append([])
    return [set_formula(Row(tuple(terms)), False) for terms in pieces if terms]


def _operators(shape: Element, shift: float) -> str:
    """Return the PDF operators for one of ziamath's SVG shapes, moved right by `shift`."""

    def point(x: str, y: str) -> Point:
        return (float(x) + shift) * _SCALE, -float(y) * _SCALE

    if shape.tag == "rect":
        x, y = point(shape.attrib["x"], shape.attrib["y"])
        width, height = (float(shape.attrib[side]) * _SCALE for side in ("width", "height"))
        if not height:
            # A binomial is a fraction whose bar has no thickness, which would print as a hairline.
            return ""
        return f"{x:.0f} {y - height:.0f} {width:.0f} {height:.0f} re f"
    pen = PathPen()
    for command, numbers in _SEGMENT.findall(shape.attrib["d"]):
        values = numbers.split()
        points = list(map(point, values[::2], values[1::2]))
        match command:
            case "M":
                pen.moveTo(*points)
            case "L":
                pen.lineTo(*points)
            case "Q":
                pen.qCurveTo(*points)
            case "C":
                pen.curveTo(*points)
            case _:
                pen.closePath()
    return " ".join([*pen.operators, "f"])
