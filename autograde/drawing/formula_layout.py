"""Adapting our MathML to ziamath, so that it sets a formula as LaTeX and browsers do.

Left alone, ziamath stretches sums and accents, sizes brackets wrongly round anything deep, and sets
a matrix's cells and a fraction's halves as if each were displayed.
"""

from typing import Any
from xml.etree.ElementTree import Element

from ziamath.drawable import Glyph, HLine
from ziamath.nodes.mnode import Mnode

from autograde.markup.maths import symbols

_LARGE = {symbol.shown for symbol in symbols.SYMBOLS.values() if symbol.role == "large"}
_SCRIPTED = ("msub", "msup", "msubsup", "munder", "mover", "munderover")
_BARS = {symbols.ACCENTS["overline"]: "over", "\N{COMBINING LOW LINE}": "under"}
_THIN_SPACE = "0.13em"
# As in TeX, a bracket covers this share of what it encloses, and all but this many ems.
_COVERED = 0.9
_SHORTFALL = 0.4
# The space between a bracket and a matrix or a fraction, in ems.
_MARGINS = {"mtable": 0.15, "mfrac": 0.08}
_BOX_PADDING = 0.25
_BOX_RULE = 0.04


def adapted(element: Element) -> Element:
    """Return the MathML for ziamath to set in place of an element, which is used up."""
    element[:] = map(adapted, element)
    match element.tag:
        case "mo" if element.text in _LARGE:
            element.attrib |= {"stretchy": "false", "lspace": "0", "rspace": "0"}
        case "mrow" if any(child.get("fence") for child in element):
            return _brackets(element)
        case "mrow" if element.get("displaystyle"):
            element[0].attrib |= element.attrib
        case "mrow" | "mtd" | "math":
            element[:] = _spaced(list(element))
        case "mtable":
            element.attrib.setdefault("displaystyle", "false")
        case "mfrac":
            for half in element:
                half.attrib.setdefault("displaystyle", "false")
        case "mover" | "munder" if element[1].text in _BARS:
            return _holding(element[0], "bar", side=_BARS[element[1].text])
        case "mover" if element.get("accent") and element[0].tag == "mi":
            return _holding(element[0], "accented", accent=element[1].text or "")
        case "menclose":
            return _holding(element[0], "boxed")
    return element


def _holding(inside: Element, tag: str, **attributes: str) -> Element:
    element = Element(tag, attributes)
    element.append(inside)
    return element


def _spaced(terms: list[Element]) -> list[Element]:
    """Put thin spaces round sums and their like. An empty row gets a size, which it would lack."""
    spaced = []
    for position, term in enumerate(terms):
        is_large = (term[0] if term.tag in _SCRIPTED else term).text in _LARGE
        if is_large and position > 0:
            spaced.append(Element("mspace", width=_THIN_SPACE))
        spaced.append(term)
        if is_large and position < len(terms) - 1:
            spaced.append(Element("mspace", width=_THIN_SPACE))
    return spaced or [Element("mspace", width="0em")]


def _brackets(row: Element) -> Element:
    fences = {fence.attrib["form"]: fence.text or "" for fence in row.findall("mo[@fence]")}
    inside = Element("mrow")
    inside.extend(_spaced([child for child in row if not child.get("fence")]))
    return _holding(inside, "brackets", **fences)


class _Composite(Mnode, tag="composite"):
    """A node that is made of placed parts. ziamath finds each subclass by its tag."""

    def __init__(self, element: Element, parent: Any, **context: Any) -> None:
        super().__init__(element, parent, **context)
        self.inside: Any = Mnode.fromelement(element[0], parent=self, **context)

    def place(self, part: Any, x: float, y: float = 0) -> None:
        """Add a part at `x`, raised by `y`."""
        self.nodes.append(part)
        self.nodexy.append((x, -y))
        self.bbox: Any = self.bbox._replace(
            xmax=max(self.bbox.xmax, x + part.xadvance()),
            ymin=min(self.bbox.ymin, y + part.bbox.ymin),
            ymax=max(self.bbox.ymax, y + part.bbox.ymax),
        )

    def place_rule(self, x: float, top: float, width: float, height: float) -> None:
        """Add a filled rectangle."""
        rule = HLine(width, height, self.style)
        # It is drawn downwards from its place, but measured from its middle.
        rule.bbox = rule.bbox._replace(ymin=-height, ymax=0)
        self.place(rule, x, top)


class _Brackets(_Composite, tag="brackets"):
    """A row between brackets that reach equally far above and below the axis."""

    def __init__(self, element: Element, parent: Any, **context: Any) -> None:
        super().__init__(element, parent, **context)
        margin = _MARGINS.get(element[0][0].tag, 0) * self.glyphsize
        if opening := element.get("prefix"):
            self._add_bracket(opening, 0)
        self.place(self.inside, self.bbox.xmax + margin)
        if self.inside.nodes[-1].mtag == "mfrac":
            # ziamath leaves a space after a fraction, and none before the first in a row.
            margin = _MARGINS["mfrac"] * self.glyphsize - self.size_px("thinmathspace")
        if closing := element.get("postfix"):
            self._add_bracket(closing, self.bbox.xmax + margin)

    def _add_bracket(self, character: str, x: float) -> None:
        axis = self.units_to_points(self.font.math.consts.axisHeight)
        full = 2 * max(self.inside.bbox.ymax - axis, axis - self.inside.bbox.ymin)
        height = max(_COVERED * full, full - _SHORTFALL * self.glyphsize)
        shape = self.font.math.variant(
            self.font.glyphindex(character), self.points_to_units(height)
        )
        bracket = Glyph(shape, character, self.glyphsize, self.style)
        self.place(bracket, x, axis - (bracket.bbox.ymin + bracket.bbox.ymax) / 2)


class _Bar(_Composite, tag="bar"):
    """A term with a rule over or under the whole of it."""

    def __init__(self, element: Element, parent: Any, **context: Any) -> None:
        super().__init__(element, parent, **context)
        self.place(self.inside, 0)
        constants, box = self.font.math.consts, self.inside.bbox
        thickness = self.units_to_points(constants.overbarRuleThickness)
        gap = self.units_to_points(constants.overbarVerticalGap)
        top = box.ymax + gap + thickness if element.get("side") == "over" else box.ymin - gap
        self.place_rule(0, top, max(box.xmax, self.bbox.xmax), thickness)


class _Boxed(_Composite, tag="boxed"):
    """A term in a frame."""

    def __init__(self, element: Element, parent: Any, **context: Any) -> None:
        super().__init__(element, parent, **context)
        padding, thickness = _BOX_PADDING * self.glyphsize, _BOX_RULE * self.glyphsize
        self.place(self.inside, padding)
        width, top = self.bbox.xmax + padding, self.bbox.ymax + padding
        height = top - self.bbox.ymin + padding
        for y in (top, top - height + thickness):
            self.place_rule(0, y, width, thickness)
        for x in (0, width - thickness):
            self.place_rule(x, top, thickness, height)


class _Accented(_Composite, tag="accented"):
    """A letter under an accent of the ordinary width."""

    def __init__(self, element: Element, parent: Any, **context: Any) -> None:
        super().__init__(element, parent, **context)
        self.place(self.inside, 0)
        # By this, ziamath knows to set scripts as it does on a bare letter.
        self.string = self.inside.string
        character, table = element.attrib["accent"], self.font.math
        accent = Glyph(self.font.glyph(character), character, self.glyphsize, self.style)
        attachment = table.topattachment(self.inside.lastglyph().index)
        middle = self.units_to_points(attachment) if attachment else self.bbox.xmax / 2
        lift = max(0, self.bbox.ymax - self.units_to_points(table.consts.accentBaseHeight))
        self.place(accent, middle - (accent.bbox.xmin + accent.bbox.xmax) / 2, lift)

    def lastglyph(self) -> Any:
        """Scripts are placed by the letter, not by its accent."""
        return self.inside.lastglyph()
