"""Painting a scene as TikZ, and writing text for LaTeX."""

import re

from autograde.drawing.fonts import plain_width
from autograde.drawing.scene import Circle, Line, Picture, Polygon, Text, placed

_MATH = {
    "α": r"\alpha",
    "β": r"\beta",
    "∞": r"\infty",
    "≤": r"\le",
    "≥": r"\ge",
    "−": "-",
    "×": r"\times",
    "→": r"\to",
    "²": "^2",
    "³": "^3",
    "≠": r"\ne",
}
_TEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {character: rf"\ensuremath{{{command}}}" for character, command in _MATH.items()}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': "''"}
    | {"[": "{[}", "]": "{]}", "`": "{`}", "*": "{*}"}
)
_KNOWN = re.compile(f"[ -~¡-ÿ{''.join(_MATH)}“”‘’–—…]")


def tex(text: str) -> str:
    """Return the text, such that LaTeX prints it and runs none of it."""
    # LaTeX would join two hyphens into a dash.
    return re.sub("-(?=-)", "-{}", text.translate(_TEX))


def beyond_latin(text: str) -> str:
    """Return the characters that pdfLaTeX may not be able to set."""
    return "".join(sorted(set(_KNOWN.sub("", " ".join(text.split())))))


def to_tikz(picture: Picture) -> str:
    """Return the picture as a `tikzpicture` environment."""
    lines = [
        r"\begin{tikzpicture}[x=1pt, y=-1pt, line join=round, inner sep=0pt]",
        rf"\useasboundingbox (0,0) rectangle ({picture.width:.1f},{picture.height:.1f});",
    ]
    for x, y, item in placed(picture.items):
        if isinstance(item, Text):
            lines.append(_text(x, y, item))
        elif isinstance(item, Circle):
            lines.append(_circle(x, y, item))
        elif isinstance(item, Line | Polygon):
            lines.append(_line_or_polygon(x, y, item))
    return "\n".join([*lines, r"\end{tikzpicture}"])


def _text(x: float, y: float, text: Text) -> str:
    # Centred, so that the text stays in its box in the document's own font.
    middle = x + text.x + plain_width(text.text, text.bold) * text.size / 2
    font = rf"\sffamily\fontsize{{{text.size:.1f}}}{{0}}\selectfont"
    if text.bold:
        font += r"\bfseries"
    return (
        rf"\node[anchor=base, text={_shade(text.grey)}, font={font}] "
        f"at ({middle:.1f},{y + text.y:.1f}) {{{tex(text.text)}}};"
    )


def _circle(x: float, y: float, circle: Circle) -> str:
    return (
        rf"\draw[fill={_shade(circle.fill)}, line width={circle.width:.2f}pt] "
        f"({x + circle.x:.1f},{y + circle.y:.1f}) circle[radius={circle.radius:.1f}pt];"
    )


def _line_or_polygon(x: float, y: float, item: Line | Polygon) -> str:
    path = " -- ".join(f"({x + across:.1f},{y + down:.1f})" for across, down in item.points)
    style = []
    if item.width:
        style.append(f"draw={_shade(item.grey)}, line width={item.width:.2f}pt")
    if isinstance(item, Polygon):
        style.append(f"fill={_shade(item.fill)}")
        path += " -- cycle"
    elif item.dashed:
        style.append("densely dashed")
    return rf"\path[{', '.join(style)}] {path};"


def _shade(grey: float) -> str:
    return f"black!{round(100 * (1 - grey))}"
