"""The built-in font, FiraGO, and others for the characters that it lacks."""

import os
import sys
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TypeAlias

import uharfbuzz as hb

from autograde.drawing.scene import CAP_HEIGHT, Anchor, Face, Outline, Text
from autograde.errors import DrawingError
from autograde.remedies import Message, Remedy

# A HarfBuzz font. The library has no type hints.
Font: TypeAlias = Any

_FONT_SUFFIXES = (".ttf", ".otf", ".ttc", ".otc")
# Last Resort has a placeholder for every character, and colour emoji have no outlines.
_UNFIT_FONTS = ("lastresort", "emoji", "unifont")
_STYLES = ("bold", "italic", "oblique", "light", "thin")
# What pymupdf-fonts calls each face, in the regular weight and in bold. Its Fira Mono has outlines
# that ReportLab cannot embed, so code is in Cascadia Mono.
_BUILTIN_NAMES: dict[Face, tuple[str, str]] = {
    "upright": ("figo", "figbo"),
    "italic": ("figit", "figbi"),
    "mono": ("cascadia", "cascadiab"),
}
# How much of a text's width lies to the left of its anchor.
ANCHOR_SHARE = {"start": 0, "middle": 0.5, "end": 1}


@cache
def builtin_bytes(bold: bool, face: Face = "upright") -> bytes:
    """Return the file of the built-in font."""
    import pymupdf_fonts

    regular, heavy = _BUILTIN_NAMES[face]
    return bytes(pymupdf_fonts.myfont(heavy if bold else regular))


def _scaled(face: Any) -> Font:
    """Return a font that measures in thousandths of its size."""
    font = hb.Font(face)
    font.scale = (1000, 1000)
    return font


def builtin(bold: bool, face: Face = "upright") -> Font:
    """Return the built-in font, for measuring and shaping."""
    return _loaded(bold, face)


@cache
def _loaded(bold: bool, face: Face) -> Font:
    return _scaled(hb.Face(builtin_bytes(bold, face)))


class _Advances(dict[str, int]):
    """Each character's width in thousandths of the font size, looked up when first needed."""

    def __init__(self, bold: bool, face: Face) -> None:
        self._bold = bold
        self._face = face

    def __missing__(self, character: str) -> int:
        font = builtin(self._bold, self._face)
        self[character] = font.get_glyph_h_advance(font.get_nominal_glyph(ord(character)) or 0)
        return self[character]


_ADVANCES = {
    face: {bold: _Advances(bold, face) for bold in (False, True)} for face in _BUILTIN_NAMES
}


def plain_width(text: str, bold: bool = False, face: Face = "upright") -> float:
    """Return the width of unshaped text in the built-in font at size 1."""
    return sum(map(_ADVANCES[face][bold].__getitem__, text)) / 1000


def middle_of(text: Text | Outline) -> float:
    """Return the x of the middle of a text."""
    width = plain_width(text.text, text.bold, text.face) if isinstance(text, Text) else text.width
    return text.x + width * text.size / 2


def label(
    x: float,
    y: float,
    text: str,
    size: float,
    anchor: Anchor = "middle",
    bold: bool = False,
    grey: float = 0,
) -> Text:
    """Return unshaped text whose digits and capitals are centred on the height `y`."""
    shift = ANCHOR_SHARE[anchor] * plain_width(text, bold) * size
    return Text(x - shift, y + CAP_HEIGHT * size / 2, text, size, bold, grey)


def has(font: Font, text: str) -> bool:
    """Whether the font has a glyph for every character of `text`."""
    return all(font.get_nominal_glyph(ord(character)) for character in text)


@lru_cache(maxsize=64)
def from_file(path: Path) -> Font:
    """Load a font, or raise `DrawingError` if the file is not one."""
    font = _scaled(hb.Face(hb.Blob.from_file_path(str(path)))) if path.is_file() else None
    if font is None or not font.face.glyph_count:
        raise DrawingError(
            Message(f"{path} is not a font. Give ", Remedy.FONT, " a .ttf, .otf or .ttc file.")
        )
    return font


def _system_folders() -> list[Path]:
    home = Path.home()
    if sys.platform == "win32":
        windows = Path(os.environ.get("WINDIR", "C:/Windows"))
        return [windows / "Fonts", home / "AppData/Local/Microsoft/Windows/Fonts"]
    if sys.platform == "darwin":
        return [Path("/System/Library/Fonts"), Path("/Library/Fonts"), home / "Library/Fonts"]
    data_folders = os.environ.get("XDG_DATA_DIRS") or "/usr/local/share:/usr/share"
    shared = [Path(folder, "fonts") for folder in data_folders.split(":")]
    return [*shared, home / ".local/share/fonts", home / ".fonts"]


@cache
def _system_files() -> list[Path]:
    """Return the system's font files, with upright sans-serif ones first."""

    def is_usable(file: Path) -> bool:
        is_unfit = any(word in file.stem.lower() for word in _UNFIT_FONTS)
        return file.suffix.lower() in _FONT_SUFFIXES and not is_unfit

    def rank(file: Path) -> tuple[bool, bool, str]:
        name = file.stem.lower()
        is_styled = any(style in name for style in _STYLES)
        return is_styled, "sans" not in name, name

    files = (file for folder in _system_folders() for file in folder.rglob("*"))
    return sorted(filter(is_usable, files), key=rank)


@cache
def _system_font(path: Path) -> Font | None:
    try:
        return from_file(path)
    except (DrawingError, OSError, hb.HarfBuzzError):
        return None


def candidates(extra: Sequence[Path], bold: bool, face: Face = "upright") -> Iterator[Font]:
    """Yield fonts in order of preference: the built-in one, the instructor's, then the system's."""
    yield builtin(bold, face)
    yield builtin(bold)
    yield from map(from_file, extra)
    yield from filter(None, map(_system_font, _system_files()))
