"""Painting scenes as PDF pages.

ReportLab builds the file and embeds the fonts. The drawing operators are written here, and kept
for reuse, because its canvas calls cost ten times as much.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any

from reportlab import rl_config
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from autograde.drawing.fonts import builtin_bytes, plain_width
from autograde.drawing.scene import (
    Circle,
    Element,
    Group,
    Layer,
    Line,
    Outline,
    Photo,
    Picture,
    Plain,
    Polygon,
    Spot,
    Text,
)

# The distance of a control point that makes a Bézier curve a quarter circle.
_KAPPA = 0.5523
_REACH = 20_000


@cache
def _font(bold: bool) -> Any:
    name = f"autograde-{'bold' if bold else 'regular'}"
    font = TTFont(name, BytesIO(builtin_bytes(bold)), asciiReadable=True)
    pdfmetrics.registerFont(font)
    return font


def write_pdf(path: Path, pages: Iterable[Picture], title: str) -> int:
    """Write the pages and return their number. The same pages always give the same bytes."""
    text_encoded, rl_config.useA85 = rl_config.useA85, 0
    try:
        canvas = Canvas(str(path), invariant=1, initialFontName=_font(False).fontName)
        canvas.setTitle(title)
        canvas.setCreator("autograde")
        canvas.setAuthor("")
        canvas.setSubject("")
        painter, count = _Painter(canvas), 0
        for page in pages:
            operators = painter.paint(page.items)
            canvas.setPageSize((page.width, page.height))
            if page.items and isinstance(photo := page.items[0], Photo):
                canvas.drawImage(str(photo.path), 0, 0, page.width, page.height)
            canvas.addLiteral(f"1 0 0 1 0 {page.height:.2f} cm 1 j")
            for entry in operators:
                if isinstance(entry, str):
                    canvas.addLiteral(entry)
                else:
                    canvas.doForm(entry[0])
            canvas.showPage()
            count += 1
        canvas.save()
    finally:
        rl_config.useA85 = text_encoded
    return count


def _path(points: Sequence[tuple[float, float]]) -> str:
    return " ".join(f"{x:.2f} {-y:.2f} {'l' if n else 'm'}" for n, (x, y) in enumerate(points))


class _Painter:
    def __init__(self, canvas: Any) -> None:
        self._canvas = canvas
        self._used: set[bool] = set()
        self._known: dict[Element, str] = {}
        # A layer becomes a form at its second use; one that is used once is cheaper inline.
        self._forms: dict[Layer, str | None] = {}

    def paint(self, items: Sequence[Element]) -> list[str | tuple[str]]:
        """Operators, and in a tuple the name of each form that is to be drawn among them."""
        done: list[str | tuple[str]] = []
        run: list[str] = []
        self._add(items, run, done)
        return [*done, "\n".join(run)]

    def _add(
        self, items: Sequence[Element], run: list[str], done: list[str | tuple[str]] | None
    ) -> None:
        known = self._known
        for item in items:
            if isinstance(item, Group):
                run.append(f"q 1 0 0 1 {item.x:.2f} {-item.y:.2f} cm")
                self._add(item.items, run, done)
                run.append("Q")
            elif not isinstance(item, Layer):
                if (operators := known.get(item)) is None:
                    operators = known[item] = self._operators(item)
                run.append(operators)
            elif done is not None and item in self._forms:
                done += ("\n".join(run), (self._form(item),))
                run.clear()
            else:
                self._forms.setdefault(item, None)
                self._add(item.items, run, None)
        if len(known) > 50_000:
            known.clear()

    def _form(self, layer: Layer) -> str:
        if (name := self._forms[layer]) is None:
            name = self._forms[layer] = f"L{list(self._forms).index(layer)}"
            run: list[str] = []
            self._add(layer.items, run, None)
            self._canvas.beginForm(name, -_REACH, -_REACH, _REACH, _REACH)
            self._canvas.addLiteral("1 j\n" + "\n".join(run))
            self._canvas.endForm()
        return name

    def _operators(self, item: Plain) -> str:
        match item:
            case Spot() | Photo():
                return ""
            case Text(x, y, text, size, bold, grey):
                return f"BT {grey:g} g {x:.2f} {-y:.2f} Td {self._show(text, size, bold)} ET"
            case Line(points, width, grey, dashed):
                stroke = f"{width:.2f} w {grey:g} G {_path(points)} S"
                return f"[2.2 1.8] 0 d {stroke} [] 0 d" if dashed else stroke
            case Polygon(points, fill, width, grey):
                return (
                    f"{width:.2f} w {grey:g} G {fill:g} g {_path(points)} {'b' if width else 'f'}"
                )
            case Circle(x, y, radius, fill, width):
                curves = " ".join(
                    " ".join(
                        f"{x + radius * (a * c - b * s):.2f} {-y + radius * (a * s + b * c):.2f}"
                        for a, b in ((1, _KAPPA), (_KAPPA, 1), (0, 1))
                    )
                    + " c"
                    for c, s in ((1, 0), (0, 1), (-1, 0), (0, -1))
                )
                return f"{width:.2f} w 0 G {fill:g} g {x + radius:.2f} {-y:.2f} m {curves} b"
            case Outline(x, y, text, size, path, width, grey):
                # An invisible stand-in carries the real text, for searching and screen readers.
                actual, stretch = text.encode("utf-16-be").hex(), 100 * width / plain_width("_")
                return (
                    f"q {grey:g} g 1 0 0 1 {x:.2f} {-y:.2f} cm "
                    f"/Span <</ActualText <feff{actual}>>> BDC "
                    f"BT 3 Tr {stretch:.1f} Tz {self._show('_', size, False)} "
                    f"ET EMC {size / 1000:g} 0 0 {size / 1000:g} 0 0 cm {path} Q"
                )

    def _show(self, text: str, size: float, bold: bool) -> str:
        font, document = _font(bold), self._canvas._doc
        if bold in self._used and text.isascii():
            chunks = [(0, text.encode())]  # asciiReadable keeps ASCII at its own codes.
        else:
            chunks = font.splitString(text, document)
            self._used.add(bold)
        return " ".join(
            f"{font.getSubsetInternalName(subset, document)} {size:.2f} Tf <{chunk.hex()}> Tj"
            for subset, chunk in chunks
        )
