"""Setting people's text in any script: shaping, direction, fallback fonts and line breaks.

Latin, Greek and Cyrillic are set as ordinary text. Other scripts need their letters joined and
reordered, so HarfBuzz shapes them and their outlines are drawn.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import uharfbuzz as hb

from autograde.drawing import fonts
from autograde.drawing.scene import Anchor, Outline, Text

_UNSHAPED = re.compile(
    "[ -~\xa0-\u02ff\u0370-\u0482\u048a-\u052f\u1e00-\u1fff"
    "\u2010-\u2027\u2030-\u205e\u2070-\u20cf\u2100-\u2bff]*"
)
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


class Shaped(NamedTuple):
    path: str
    width: float
    missing: str


def _is_plain(text: str) -> bool:
    return text.isascii() or bool(
        _UNSHAPED.fullmatch(text) and fonts.has(fonts.builtin(False), text)
    )


def _tidy(text: str) -> str:
    if text.isascii() and text.isprintable():
        return text
    return unicodedata.normalize("NFC", _CONTROLS.sub(" ", text))


def is_right_to_left(text: str) -> bool:
    classes = map(unicodedata.bidirectional, text)
    return next((found != "L" for found in classes if found in ("L", "R", "AL")), False)


class Typesetter:
    """`extra` are the instructor's fonts, tried before the system's."""

    def __init__(self, extra: Sequence[Path] = ()) -> None:
        self._extra = tuple(extra)
        for path in extra:
            fonts.from_file(path)
        self._shape = lru_cache(maxsize=1024)(self._shape_afresh)
        self._font_for = lru_cache(maxsize=4096)(self._find_font)
        self.width = lru_cache(maxsize=8192)(self._measure)

    def _measure(self, text: str, bold: bool = False) -> float:
        """The width at size 1."""
        text = _tidy(text)
        return fonts.plain_width(text, bold) if _is_plain(text) else self._shape(text, bold).width

    def missing(self, text: str) -> str:
        """The characters of `text` that no font has."""
        text = _tidy(text)
        return "" if _is_plain(text) else self._shape(text, False).missing

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: float,
        anchor: Anchor = "start",
        bold: bool = False,
        grey: float = 0,
    ) -> Text | Outline:
        """One line of text on the baseline `y`."""
        if anchor != "start":
            x -= self.width(text, bold) * size / (2 if anchor == "middle" else 1)
        text = _tidy(text)
        if _is_plain(text):
            return Text(x, y, text, size, bold, grey)
        shaped = self._shape(text, bold)
        return Outline(x, y, text, size, shaped.path, shaped.width, grey)

    def wrap(self, text: str, size: float, width: float, bold: bool = False) -> list[str]:
        """Lines no wider than `width`. A word that is wider than that is broken."""
        room, space = width / size, self.width(" ", bold)
        lines: list[str] = []
        used = room
        for word in text.split(" "):
            needed = self.width(word, bold)
            if used + space + needed <= room:
                lines[-1] += " " + word
                used += space + needed
                continue
            while needed > room and len(word) > 1:
                head = self._longest_fit(word, room, bold)
                lines.append(head)
                word = word[len(head) :]
                needed = self.width(word, bold)
            lines.append(word)
            used = needed
        return lines

    def shortened(self, text: str, size: float, width: float) -> str:
        """`text`, cut short with an ellipsis if it is wider than `width`."""
        if self.width(text) * size <= width:
            return text
        return self._longest_fit(text, width / size - 1, False) + "…"

    def _longest_fit(self, word: str, room: float, bold: bool) -> str:
        low, high = 1, min(len(word), 400)
        while low < high:
            middle = (low + high + 1) // 2
            fits = self.width(word[:middle], bold) <= room
            low, high = (middle, high) if fits else (low, middle - 1)
        while 1 < low < len(word) and unicodedata.category(word[low]).startswith("M"):
            low -= 1
        return word[:low]

    def _find_font(self, characters: str, bold: bool) -> Any:
        return next(
            (f for f in fonts.candidates(self._extra, bold) if fonts.has(f, characters)), None
        )

    def _shape_afresh(self, text: str, bold: bool) -> Shaped:
        operators: list[str] = []
        pen, missing = 0, ""
        for run, is_rtl in _visual_runs(text):
            letters = "".join(sorted({c for c in run if unicodedata.category(c) != "Cf"}))
            font = self._font_for(letters, bold)
            pieces = [(font, run)]
            if font is None:
                by_font = groupby(run, key=lambda character: self._font_for(character, bold))
                pieces = [(font, "".join(piece)) for font, piece in by_font]
            for font, piece in reversed(pieces) if is_rtl else pieces:
                missing += "".join(c for c in piece if not font and unicodedata.category(c) != "Cf")
                pen = _draw(font or fonts.builtin(bold), piece, is_rtl, pen, operators)
        return Shaped(" ".join(operators), pen / 1000, "".join(dict.fromkeys(missing)))


def _visual_runs(text: str) -> list[tuple[str, bool]]:
    """Runs of one script and direction, from left to right, each with whether it reads leftwards.

    This is the Unicode bidirectional algorithm for one line with no explicit embeddings.
    """
    base = int(is_right_to_left(text))
    kinds = [unicodedata.bidirectional(character) for character in text]
    sides: list[int | None] = []
    is_digit: list[bool] = []
    strong = base
    for index, kind in enumerate(kinds):
        joins = (
            kind in ("CS", "ES")
            and is_digit[-1:] == [True]
            and text[index + 1 : index + 2].isdigit()
        )
        is_digit.append(kind in ("EN", "AN") or joins)
        if kind in ("L", "R", "AL"):
            strong = int(kind != "L")
        has_side = kind in ("L", "R", "AL", "NSM", "BN") or is_digit[-1]
        sides.append(strong if has_side else None)

    _pair_brackets(text, sides, base)

    keyed = []
    script = ""
    for index, (character, side) in enumerate(zip(text, sides, strict=True)):
        if side is None:
            before = next((s for s in reversed(sides[:index]) if s is not None), base)
            after = next((s for s in sides[index:] if s is not None), base)
            side = before if before == after else base
        if not unicodedata.category(character).startswith(("M", "Cf")):
            script = unicodedata.name(character, "").split(" ")[0] if character.isalpha() else ""
        level = 2 if (side and is_digit[index]) or (base and not side) else side
        keyed.append(((level, script), character))
    runs = [(key[0], "".join(c for _, c in run)) for key, run in groupby(keyed, key=lambda k: k[0])]
    for least in (2, 1):
        stretches = groupby(runs, key=lambda run, least=least: run[0] >= least)  # type: ignore[misc]
        runs = [run for turned, group in stretches for run in list(group)[:: -1 if turned else 1]]
    return [(run, level == 1) for level, run in runs]


def _pair_brackets(text: str, sides: list[int | None], base: int) -> None:
    """Give both brackets of a pair one direction, so that they face each other."""
    opened: list[int] = []
    for end, character in enumerate(text):
        if character in "([{":
            opened.append(end)
        elif opened and text[opened[-1]] + character in ("()", "[]", "{}"):
            start = opened.pop()
            inside = set(sides[start:end]) - {None}
            before = next((side for side in reversed(sides[:start]) if side is not None), base)
            if inside:
                sides[start] = sides[end] = base if base in inside else before


def _draw(font: Any, text: str, is_rtl: bool, pen: int, operators: list[str]) -> int:
    """Append the outlines of `text`, shaped, and return where the pen ends."""
    buffer = hb.Buffer()
    buffer.add_str(text)
    buffer.guess_segment_properties()
    buffer.direction = "rtl" if is_rtl else "ltr"
    hb.shape(font, buffer)
    for glyph, position in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
        if path := _glyph_path(font, glyph.codepoint):
            operators.append(
                f"q 1 0 0 1 {pen + position.x_offset} {position.y_offset} cm {path} f Q"
            )
        pen += position.x_advance
    return pen


@lru_cache(maxsize=4096)
def _glyph_path(font: Any, glyph: int) -> str:
    pen = _PathPen()
    font.draw_glyph_with_pen(glyph, pen)
    return " ".join(pen.operators)


class _PathPen:
    """Collects an outline as PDF operators. HarfBuzz fixes the names of its methods."""

    def __init__(self) -> None:
        self.operators: list[str] = []
        self._at = (0.0, 0.0)

    def _add(self, operator: str, *points: tuple[float, float]) -> None:
        self.operators += [*(f"{x:.0f} {y:.0f}" for x, y in points), operator]
        self._at = points[-1]

    def moveTo(self, point: tuple[float, float]) -> None:
        self._add("m", point)

    def lineTo(self, point: tuple[float, float]) -> None:
        self._add("l", point)

    def curveTo(self, *points: tuple[float, float]) -> None:
        self._add("c", *points)

    def qCurveTo(self, control: tuple[float, float], end: tuple[float, float]) -> None:
        handles = [((x + 2 * control[0]) / 3, (y + 2 * control[1]) / 3) for x, y in (self._at, end)]
        self._add("c", *handles, end)

    def closePath(self) -> None:
        self.operators.append("h")
