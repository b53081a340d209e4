"""Painting a scene as SVG."""

from xml.etree.ElementTree import Element, SubElement, tostring

from autograde.drawing.fonts import plain_width
from autograde.drawing.scene import Circle, Line, Picture, Polygon, Text, placed


def _colour(grey: float) -> str:
    return "#" + f"{round(grey * 255):02x}" * 3


def to_svg(picture: Picture, description: str) -> str:
    """`description` is read out by screen readers."""
    width, height = f"{picture.width:.0f}", f"{picture.height:.0f}"
    root = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img")
    root.attrib |= {"width": f"{width}pt", "height": f"{height}pt", "stroke-linejoin": "round"}
    root.attrib |= {
        "viewBox": f"0 0 {width} {height}",
        "font-family": "FiraGO, Fira Sans, sans-serif",
    }
    SubElement(root, "title").text = description
    SubElement(root, "rect", width="100%", height="100%", fill="#fff")
    for x, y, item in placed(picture.items):
        if isinstance(item, Text):
            # Centred, so that the text stays in its box in whichever font the viewer has.
            middle = x + item.x + plain_width(item.text, item.bold) * item.size / 2
            text = SubElement(root, "text", x=f"{middle:.1f}", y=f"{y + item.y:.1f}")
            text.attrib |= {"font-size": f"{item.size:.1f}", "text-anchor": "middle"}
            text.attrib |= {
                "fill": _colour(item.grey),
                "font-weight": "bold" if item.bold else "normal",
            }
            text.text = item.text
        elif isinstance(item, Circle):
            centre = {
                "cx": f"{x + item.x:.1f}",
                "cy": f"{y + item.y:.1f}",
                "r": f"{item.radius:.1f}",
            }
            style = {
                "fill": _colour(item.fill),
                "stroke": "#000",
                "stroke-width": f"{item.width:.2f}",
            }
            SubElement(root, "circle", centre | style)
        elif isinstance(item, Line | Polygon):
            style = {"stroke": _colour(item.grey), "stroke-width": f"{item.width:.2f}"}
            style["points"] = " ".join(f"{x + a:.1f},{y + b:.1f}" for a, b in item.points)
            if isinstance(item, Polygon):
                SubElement(root, "polygon", style, fill=_colour(item.fill))
            else:
                dashes = {"stroke-dasharray": "2.2 1.8"} if item.dashed else {}
                SubElement(root, "polyline", style | dashes, fill="none")
    return tostring(root, encoding="unicode")
