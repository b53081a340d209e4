"""Painting a scene as TikZ."""

from autograde.drawing.fonts import middle_of
from autograde.drawing.scene import Circle, Line, Outline, Picture, Polygon, Text, placed
from autograde.markup.latex_text import beyond_latin, tex

__all__ = ["beyond_latin", "tex", "to_tikz"]


def to_tikz(picture: Picture) -> str:
    """Return the picture as a `tikzpicture` environment."""
    lines = [
        r"\begin{tikzpicture}[x=1pt, y=-1pt, line join=round, inner sep=0pt]",
        rf"\useasboundingbox (0,0) rectangle ({picture.width:.1f},{picture.height:.1f});",
    ]
    for x, y, item in placed(picture.items):
        if isinstance(item, Text | Outline):
            lines.append(_text(x, y, item))
        elif isinstance(item, Circle):
            lines.append(_circle(x, y, item))
        elif isinstance(item, Line | Polygon):
            lines.append(_line_or_polygon(x, y, item))
    return "\n".join([*lines, r"\end{tikzpicture}"])


def _text(x: float, y: float, text: Text | Outline) -> str:
    # Centred, so that the text stays in its box in the document's own font.
    middle = x + middle_of(text)
    font = rf"\sffamily\fontsize{{{text.size:.1f}}}{{0}}\selectfont"
    if isinstance(text, Text) and text.bold:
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
