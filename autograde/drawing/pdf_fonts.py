"""The built-in font in a PDF: the code of each character, and the subsets that are embedded.

A simple PDF font has 256 codes, so a file holds several subsets of each weight. The common subset
has ASCII and our own symbols. It is the same in every file, so it is made once. Any other
character goes into a subset for its block of 128 code points, which holds only what a file uses.
A character's code thus never depends on the file. Italics and code have no common subset: a file
holds only those of their characters that it uses.
"""

import re
import zlib
from collections.abc import Iterator
from functools import lru_cache
from io import BytesIO
from itertools import groupby
from typing import Any, NamedTuple

import uharfbuzz as hb
from reportlab.lib.rl_accel import fp_str
from reportlab.pdfbase import ttfonts

from autograde.drawing import fonts
from autograde.drawing.scene import Face

_BLOCK_SIZE = 128
# Block 0 is ASCII, which keeps its own codes. All other characters have codes from 128 up.
_COMMON_BLOCK = 0
_SYMBOLS = "−∞≤≥αβ·×²³→“”’…"
_COMMON_CODES = {chr(code): code for code in range(ord(" "), ord("~") + 1)} | {
    symbol: code for code, symbol in enumerate(_SYMBOLS, _BLOCK_SIZE)
}
# The code of the box that stands for a character which the font lacks.
_MISSING = 0
_LAYOUT_TABLES = (b"GSUB", b"GPOS", b"GDEF")


class _Style(NamedTuple):
    """One of the built-in fonts.

    `letter` starts the names of its subsets. Until a file encodes it, each character that is in no
    common subset is written after `sign`, which is not ASCII and is in no text.
    """

    bold: bool
    face: Face
    letter: str
    sign: str


_STYLES = (
    _Style(False, "upright", "R", "\x80"),
    _Style(True, "upright", "B", "\x81"),
    _Style(False, "italic", "I", "\x82"),
    _Style(True, "italic", "J", "\x83"),
    _Style(False, "mono", "M", "\x84"),
    _Style(True, "mono", "N", "\x85"),
)
_STYLE_OF = {(style.bold, style.face): style for style in _STYLES}
_STYLE_OF_SIGN = {style.sign: style for style in _STYLES}
_UNCOMMON = re.compile(f"([{''.join(_STYLE_OF_SIGN)}])(.)", re.DOTALL)


class Subset(NamedTuple):
    """Some characters of one weight, ready to embed. Pages call it by the name `resource`.

    `program` is the compressed font file, and `to_unicode` the compressed map from codes to text.
    """

    resource: str
    font_entries: bytes
    descriptor_entries: bytes
    program: bytes
    program_length: int
    to_unicode: bytes


@lru_cache(maxsize=4096)
def show_text(text: str, size: float, bold: bool, face: Face = "upright") -> str:
    """Return the operators that choose the font and show `text`, for `FontUse.encoded`."""
    style = _STYLE_OF[bold, face]
    if face == "upright" and text.isascii() and text.isprintable():
        escaped = text.replace("\\", "\\\\").replace("(", "\\(").replace(")", "\\)")
        return f"/{_resource(style, _COMMON_BLOCK)} {size:.2f} Tf ({escaped}) Tj"
    operators = []
    for block, run in groupby(text.replace("\N{NO-BREAK SPACE}", " "), _block_of):
        if face == "upright" and block == _COMMON_BLOCK:
            string = "".join(map(_common_character, run))
        else:
            string = "".join(style.sign + character for character in run)
        operators.append(f"/{_resource(style, block)} {size:.2f} Tf ({string}) Tj")
    return " ".join(operators)


class FontUse:
    """Keeps track of the characters that one file uses beyond the common ones."""

    def __init__(self) -> None:
        self._used: dict[tuple[_Style, int], set[str]] = {}

    def encoded(self, operators: str) -> bytes:
        """Return operators as the file holds them, and note the characters that they show."""
        if not operators.isascii():
            operators = _UNCOMMON.sub(self._note, operators)
        return operators.encode("ascii")

    def _note(self, match: re.Match[str]) -> str:
        sign, character = match.groups()
        self._used.setdefault((_STYLE_OF_SIGN[sign], _block_of(character)), set()).add(character)
        return _octal(_code_of(character))

    def subsets(self) -> Iterator[Subset]:
        """Yield the subsets that the file must embed."""
        for bold in (False, True):
            yield _subset(_STYLE_OF[bold, "upright"], _COMMON_BLOCK, frozenset(_COMMON_CODES))
        for (style, block), characters in self._used.items():
            yield _subset(style, block, frozenset(characters))


def _resource(style: _Style, block: int) -> str:
    return f"{style.letter}{block}"


@lru_cache(maxsize=4096)
def _block_of(character: str) -> int:
    if character in _COMMON_CODES or not fonts.has(fonts.builtin(False), character):
        return _COMMON_BLOCK
    return ord(character) // _BLOCK_SIZE


def _code_of(character: str) -> int:
    if _block_of(character) == _COMMON_BLOCK:
        return _COMMON_CODES.get(character, _MISSING)
    return _BLOCK_SIZE + ord(character) % _BLOCK_SIZE


@lru_cache(maxsize=256)
def _common_character(character: str) -> str:
    """Return a character of the common subset as it is written in a PDF string."""
    code = _code_of(character)
    return character if code == ord(character) and character not in "\\()\0" else _octal(code)


def _octal(code: int) -> str:
    return f"\\{code:03o}"


@lru_cache(maxsize=128)
def _subset(style: _Style, block: int, characters: frozenset[str]) -> Subset:
    code_point_at = {_code_of(character): ord(character) for character in characters}
    code_points = [code_point_at.get(code, 0) for code in range(max(code_point_at) + 1)]
    face = _face_with(style, characters)
    name = f"{ttfonts.SUBSETN(block).decode()}+{face.name.decode()}"
    widths = " ".join([f"{face.getCharWidth(code_point):g}" for code_point in code_points])
    font_entries = (
        f"/Type /Font /Subtype /TrueType /BaseFont /{name} "
        f"/FirstChar 0 /LastChar {len(code_points) - 1} /Widths [{widths}]"
    )
    flags = face.flags & ~ttfonts.FF_NONSYMBOLIC | ttfonts.FF_SYMBOLIC
    descriptor_entries = (
        f"/Type /FontDescriptor /FontName /{name} /Flags {flags} /FontBBox [{fp_str(face.bbox)}] "
        f"/Ascent {face.ascent:g} /Descent {face.descent:g} /CapHeight {face.capHeight:g} "
        f"/ItalicAngle {face.italicAngle:g} /StemV {face.stemV} /MissingWidth {face.defaultWidth:g}"
    )
    program = face.makeSubset(code_points)
    return Subset(
        resource=_resource(style, block),
        font_entries=font_entries.encode(),
        descriptor_entries=descriptor_entries.encode(),
        program=zlib.compress(program),
        program_length=len(program),
        to_unicode=zlib.compress(ttfonts.makeToUnicodeCMap(name, code_points).encode()),
    )


def _face_with(style: _Style, characters: frozenset[str]) -> Any:
    """Return ReportLab's reading of the built-in font, cut down to these characters.

    HarfBuzz cuts it down first, because ReportLab is slow to read all its thousands of glyphs.
    """
    wanted = hb.SubsetInput()
    wanted.unicode_set.update(set(map(ord, characters)))
    wanted.drop_table_tag_set.update({int.from_bytes(tag) for tag in _LAYOUT_TABLES})
    wanted.flags = hb.SubsetFlags.NOTDEF_OUTLINE
    small = hb.subset(fonts.builtin(style.bold, style.face).face, wanted)
    return ttfonts.TTFontFace(BytesIO(small.blob.data))
