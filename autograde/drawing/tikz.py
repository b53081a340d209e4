"""Painting a scene as TikZ, and writing text for LaTeX."""

import re

from autograde.drawing.fonts import plain_width
from autograde.drawing.scene import Circle, Line, Picture, Polygon, Text, placed

_MATH = {
    **{"α": r"\alpha", "β": r"\beta", "∞": r"\infty", "≤": r"\le", "≥": r"\ge", "−": "-"},
    **{"×": r"\times", "→": r"\to", "²": "^2", "³": "^3", "≠": r"\ne"},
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
    """The text, such that LaTeX prints it and runs none of it."""
    return re.sub("-(?=-)", "-{}", text.translate(_TEX))


def beyond_latin(text: str) -> str:
    """The characters that pdfLaTeX may not be able to set."""
    return "".join(sorted(set(_KNOWN.sub("", " ".join(text.split())))))


def _shade(grey: float) -> str:
    return f"black!{round(100 * (1 - grey))}"


def to_tikz(picture: Picture) -> str:
    lines = [
        r"\begin{tikzpicture}[x=1pt, y=-1pt, line join=round, inner sep=0pt]",
        rf"\useasboundingbox (0,0) rectangle ({picture.width:.1f},{picture.height:.1f});",
    ]
    for x, y, item in placed(picture.items):
        if isinstance(item, Text):
            # Centred, so that the text stays in its box in the document's own font.
            middle = x + item.x + plain_width(item.text, item.bold) * item.size / 2
            font = (
                rf"\sffamily\fontsize{{{item.size:.1f}}}{{0}}\selectfont" + r"\bfseries" * item.bold
            )
            lines.append(
                rf"\node[anchor=base, text={_shade(item.grey)}, font={font}] "
                f"at ({middle:.1f},{y + item.y:.1f}) {{{tex(item.text)}}};"
            )
        elif isinstance(item, Circle):
            lines.append(
                rf"\draw[fill={_shade(item.fill)}, line width={item.width:.2f}pt] "
                f"({x + item.x:.1f},{y + item.y:.1f}) circle[radius={item.radius:.1f}pt];"
            )
        elif isinstance(item, Line | Polygon):
            path = " -- ".join(f"({x + a:.1f},{y + b:.1f})" for a, b in item.points)
            style = [f"draw={_shade(item.grey)}, line width={item.width:.2f}pt"] * bool(item.width)
            if isinstance(item, Polygon):
                style, path = [*style, f"fill={_shade(item.fill)}"], f"{path} -- cycle"
            elif item.dashed:
                style.append("densely dashed")
            lines.append(rf"\path[{', '.join(style)}] {path};")
    return "\n".join([*lines, r"\end{tikzpicture}"])
