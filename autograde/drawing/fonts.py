"""The built-in font, FiraGO, and others for the characters that it lacks."""

import os
import sys
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import uharfbuzz as hb

from autograde.drawing.scene import CAP_HEIGHT, Anchor, Text
from autograde.errors import DrawingError
from autograde.remedies import Message, Remedy

_FONT_SUFFIXES = (".ttf", ".otf", ".ttc", ".otc")


@cache
def builtin_bytes(bold: bool) -> bytes:
    import pymupdf_fonts

    return bytes(pymupdf_fonts.myfont("figbo" if bold else "figo"))


def _scaled(face: Any) -> Any:
    font = hb.Font(face)
    font.scale = (1000, 1000)
    return font


@cache
def builtin(bold: bool) -> Any:
    return _scaled(hb.Face(builtin_bytes(bold)))


class _Advances(dict[str, int]):
    """Each character's width in thousandths of the font size, looked up when first needed."""

    def __init__(self, bold: bool) -> None:
        self._bold = bold

    def __missing__(self, character: str) -> int:
        font = builtin(self._bold)
        self[character] = font.get_glyph_h_advance(font.get_nominal_glyph(ord(character)) or 0)
        return self[character]


_ADVANCES = (_Advances(False), _Advances(True))


def plain_width(text: str, bold: bool = False) -> float:
    """The width of unshaped text at size 1."""
    return sum(map(_ADVANCES[bold].__getitem__, text)) / 1000


def label(
    x: float,
    y: float,
    text: str,
    size: float,
    anchor: Anchor = "middle",
    bold: bool = False,
    grey: float = 0,
) -> Text:
    """Plain text whose digits are centred on the height `y`."""
    shift = {"start": 0, "middle": 0.5, "end": 1}[anchor] * plain_width(text, bold) * size
    return Text(x - shift, y + CAP_HEIGHT * size / 2, text, size, bold, grey)


def has(font: Any, text: str) -> bool:
    return all(font.get_nominal_glyph(ord(character)) for character in text)


@lru_cache(maxsize=64)
def from_file(path: Path) -> Any:
    font = _scaled(hb.Face(hb.Blob.from_file_path(str(path)))) if path.is_file() else None
    if font is None or not font.face.glyph_count:
        raise DrawingError(
            Message(f"{path} is not a font. Give ", Remedy.FONT, " a .ttf, .otf or .ttc file.")
        )
    return font


@cache
def _system_files() -> list[Path]:
    home = Path.home()
    if sys.platform == "win32":
        folders = [Path(os.environ.get("WINDIR", "C:/Windows"), "Fonts")]
        folders.append(home / "AppData/Local/Microsoft/Windows/Fonts")
    elif sys.platform == "darwin":
        folders = [Path("/System/Library/Fonts"), Path("/Library/Fonts"), home / "Library/Fonts"]
    else:
        shared = os.environ.get("XDG_DATA_DIRS") or "/usr/local/share:/usr/share"
        folders = [Path(folder, "fonts") for folder in shared.split(":")]
        folders += [home / ".local/share/fonts", home / ".fonts"]
    files = [
        f for folder in folders for f in folder.rglob("*") if f.suffix.lower() in _FONT_SUFFIXES
    ]

    def rank(file: Path) -> tuple[bool, bool, str]:
        name = file.stem.lower()
        is_styled = any(word in name for word in ("bold", "italic", "oblique", "light", "thin"))
        return is_styled, "sans" not in name, name

    # Last Resort has a placeholder for every character, and colour emoji have no outlines.
    unfit = ("lastresort", "emoji", "unifont")
    return sorted((f for f in files if not any(word in f.stem.lower() for word in unfit)), key=rank)


@cache
def _system_font(path: Path) -> Any:
    try:
        return from_file(path)
    except (DrawingError, OSError, hb.HarfBuzzError):
        return None


def candidates(extra: Sequence[Path], bold: bool) -> Iterator[Any]:
    """Fonts in order of preference: the built-in one, the instructor's, then the system's."""
    yield builtin(bold)
    yield from map(from_file, extra)
    yield from filter(None, map(_system_font, _system_files()))
