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
from typing import NamedTuple

from autograde.drawing import fonts
from autograde.drawing.fonts import Font
from autograde.drawing.glyph_outlines import trace_text
from autograde.drawing.scene import Anchor, Face, Outline, Text
from autograde.drawing.text_direction import visual_runs

# Latin, Greek, Cyrillic, punctuation and symbols, without combining accents.
_UNSHAPED = re.compile(
    "[ -~\xa0-\u02ff\u0370-\u0482\u048a-\u052f\u1e00-\u1fff"
    "\u2010-\u2027\u2030-\u205e\u2070-\u20cf\u2100-\u2bff]"
)
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
# No line holds more characters than this.
_LONGEST_LINE = 400


class Shaped(NamedTuple):
    """A shaped line: its outlines, its width at size 1, and the characters that no font has."""

    path: str
    width: float
    missing: str


@lru_cache(maxsize=4096)
def _is_plain_character(character: str, face: Face) -> bool:
    both = (fonts.builtin(False), fonts.builtin(False, face))
    return bool(_UNSHAPED.match(character)) and all(fonts.has(font, character) for font in both)


def _is_plain(text: str, face: Face = "upright") -> bool:
    """Whether the built-in font can set `text` with no shaping."""
    return text.isascii() or all(_is_plain_character(character, face) for character in text)


def _tidy(text: str) -> str:
    """Return `text` with spaces for control characters, and accents joined to their letters."""
    if text.isascii() and text.isprintable():
        return text
    return unicodedata.normalize("NFC", _CONTROLS.sub(" ", text))


def _visible(text: str) -> str:
    """Return `text` without format characters, such as joiners, which need no glyph."""
    return "".join(character for character in text if unicodedata.category(character) != "Cf")


class Typesetter:
    """Measures, wraps and sets lines of text.

    `extra` are the instructor's font files, which are tried before the system's.
    `width(text, bold, face)` returns the width of a line at size 1.
    """

    def __init__(self, extra: Sequence[Path] = ()) -> None:
        self._extra = tuple(extra)
        # A file that is not a font is refused now, even if no text turns out to need it.
        for path in extra:
            fonts.from_file(path)
        self._shape = lru_cache(maxsize=1024)(self._shape_afresh)
        self._font_for = lru_cache(maxsize=4096)(self._find_font)
        self.width = lru_cache(maxsize=8192)(self._measure)

    def _measure(self, text: str, bold: bool = False, face: Face = "upright") -> float:
        text = _tidy(text)
        if _is_plain(text, face):
            return fonts.plain_width(text, bold, face)
        return self._shape(text, bold, face).width

    def missing(self, text: str) -> str:
        """Return the characters of `text` that no font has."""
        text = _tidy(text)
        return "" if _is_plain(text) else self._shape(text, False, "upright").missing

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: float,
        anchor: Anchor = "start",
        bold: bool = False,
        grey: float = 0,
        face: Face = "upright",
    ) -> Text | Outline:
        """Return one line of text on the baseline `y`."""
        if anchor != "start":
            x -= self.width(text, bold, face) * size * fonts.ANCHOR_SHARE[anchor]
        text = _tidy(text)
        if _is_plain(text, face):
            return Text(x, y, text, size, bold, grey, face)
        shaped = self._shape(text, bold, face)
        return Outline(x, y, text, size, shaped.path, shaped.width, grey)

    def wrap(self, text: str, size: float, width: float, bold: bool = False) -> list[str]:
        """Split text into lines no wider than `width`. A word that is wider than that is broken."""
        room, space = width / size, self.width(" ", bold)
        lines: list[str] = []
        used = room  # As if a full line came before, so that the first word starts a new one.
        for word in text.split(" "):
            needed = self.width(word, bold)
            if used + space + needed <= room:
                lines[-1] += " " + word
                used += space + needed
                continue
            while needed > room and len(word) > 1:
                head = self.longest_fit(word, room, bold)
                lines.append(head)
                word = word[len(head) :]
                needed = self.width(word, bold)
            lines.append(word)
            used = needed
        return lines

    def shortened(self, text: str, size: float, width: float) -> str:
        """Return `text`, cut short with an ellipsis if it is wider than `width`."""
        if self.width(text) * size <= width:
            return text
        # The ellipsis is at most as wide as the type size.
        return self.longest_fit(text, width / size - 1, False) + "…"

    def longest_fit(self, word: str, room: float, bold: bool, face: Face = "upright") -> str:
        """Return the longest start of `word` that fits, with no letter parted from its accent."""
        low, high = 1, min(len(word), _LONGEST_LINE)
        while low < high:
            middle = (low + high + 1) // 2
            if self.width(word[:middle], bold, face) <= room:
                low = middle
            else:
                high = middle - 1
        while 1 < low < len(word) and unicodedata.category(word[low]).startswith("M"):
            low -= 1
        return word[:low]

    def _find_font(self, characters: str, bold: bool, face: Face) -> Font | None:
        candidates = fonts.candidates(self._extra, bold, face)
        return next((font for font in candidates if fonts.has(font, characters)), None)

    def _shape_afresh(self, text: str, bold: bool, face: Face) -> Shaped:
        operators: list[str] = []
        x, missing = 0, ""
        for run in visual_runs(text):
            stretches = self._split_by_font(run.text, bold, face)
            if run.is_right_to_left:
                stretches.reverse()
            for font, stretch in stretches:
                if font is None:
                    missing += _visible(stretch)
                glyphs, x = trace_text(
                    font or fonts.builtin(bold), stretch, x, right_to_left=run.is_right_to_left
                )
                operators += glyphs
        return Shaped(" ".join(operators), x / 1000, "".join(dict.fromkeys(missing)))

    def _split_by_font(self, text: str, bold: bool, face: Face) -> list[tuple[Font | None, str]]:
        """Return stretches of `text`, each with a font that has it. One for all is preferred."""
        characters = "".join(sorted(set(_visible(text))))
        if (font := self._font_for(characters, bold, face)) is not None:
            return [(font, text)]
        by_font = groupby(text, key=lambda character: self._font_for(character, bold, face))
        return [(font, "".join(stretch)) for font, stretch in by_font]
