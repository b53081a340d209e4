"""A scene as a greyscale PNG file, which can be kept under a limit of size.

Pictures under a limit are made by the thousand, so their few chunks are written here. Pillow's
writer takes longer to choose row filters, which seldom help a palette, than to compress, and it
cannot reuse the rows that one picture shares with the last. See https://www.w3.org/TR/png-3/.
"""

import struct
import zlib
from functools import cache, lru_cache
from io import BytesIO
from typing import NamedTuple

from PIL import Image

from autograde.drawing.raster import WHITE, to_image
from autograde.drawing.scene import Picture


class _Quality(NamedTuple):
    """The `bits` for each pixel, and the `scale` of the width and the height."""

    bits: int
    scale: float = 1


class _Band(NamedTuple):
    """Some rows of a picture as PNG lays them out, before and after compression."""

    plain: bytes
    compressed: bytes


_BEST_TO_SMALLEST = (
    _Quality(4),
    _Quality(2),
    _Quality(2, 0.75),
    _Quality(2, 0.6),
    _Quality(2, 0.5),
    _Quality(1, 0.5),
)
_ROWS_IN_A_BAND = 64
# A file that is only this much too large may fit with Pillow's filters, which are tried before the
# picture loses any quality.
_NEARLY_FITS = 1.1

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_INDEXED_COLOUR = 3
_NO_FILTER = b"\x00"
_ZLIB_HEADER = b"\x78\x9c"
_LAST_DEFLATE_BLOCK = b"\x03\x00"


def to_png(picture: Picture, most_bytes: int | None = None) -> bytes:
    """Return the picture as a PNG file.

    With `most_bytes`, it has fewer greys, and then fewer pixels, until it is that small.
    """
    image = to_image(picture)
    if most_bytes is None:
        return _saved_by_pillow(image)
    for bits, scale in _BEST_TO_SMALLEST:
        size = round(image.width * scale), round(image.height * scale)
        scaled = image if scale == 1 else image.resize(size)
        data = _with_few_greys(scaled, bits)
        if most_bytes < len(data) <= _NEARLY_FITS * most_bytes:
            levels = scaled.point(list(_nearest_levels(bits)))
            levels.putpalette(_palette(bits))
            data = _saved_by_pillow(levels, bits=bits)
        if len(data) <= most_bytes:
            break
    return data


def _saved_by_pillow(image: Image.Image, **options: int) -> bytes:
    file = BytesIO()
    image.save(file, "PNG", **options)
    return file.getvalue()


def _with_few_greys(image: Image.Image, bits: int) -> bytes:
    """Return a PNG whose palette has 2 ** `bits` evenly spaced greys."""
    header = struct.pack(">IIBB3x", image.width, image.height, bits, _INDEXED_COLOUR)
    palette, stream = _palette(bits), _zlib_stream(image, bits)
    chunks = {b"IHDR": header, b"PLTE": palette, b"IDAT": stream, b"IEND": b""}
    return _SIGNATURE + b"".join(_chunk(name, data) for name, data in chunks.items())


def _chunk(name: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))


def _zlib_stream(image: Image.Image, bits: int) -> bytes:
    """Compress the image in bands of rows, so that a band that was seen before costs nothing."""
    pixels, band_size = image.tobytes(), image.width * _ROWS_IN_A_BAND
    blocks, checksum = [], zlib.adler32(b"")
    for start in range(0, len(pixels), band_size):
        band = _band(pixels[start : start + band_size], image.width, bits)
        blocks.append(band.compressed)
        checksum = zlib.adler32(band.plain, checksum)
    return b"".join([_ZLIB_HEADER, *blocks, _LAST_DEFLATE_BLOCK, struct.pack(">I", checksum)])


@lru_cache(maxsize=128)
def _band(pixels: bytes, width: int, bits: int) -> _Band:
    height = len(pixels) // width
    levels = Image.frombytes("P", (width, height), pixels.translate(_nearest_levels(bits)))
    packed = levels.tobytes("raw", f"P;{bits}")
    row_size = len(packed) // height
    starts = range(0, len(packed), row_size)
    plain = b"".join(_NO_FILTER + packed[start : start + row_size] for start in starts)
    # Negative `wbits` leave out zlib's header. A full flush ends on a whole byte, so bands join.
    deflater = zlib.compressobj(wbits=-zlib.MAX_WBITS)
    return _Band(plain, deflater.compress(plain) + deflater.flush(zlib.Z_FULL_FLUSH))


@cache
def _palette(bits: int) -> bytes:
    lightest = 2**bits - 1
    return bytes(WHITE * level // lightest for level in range(lightest + 1) for _ in "rgb")


@cache
def _nearest_levels(bits: int) -> bytes:
    """Return, for each of the 256 greys, the place of the nearest one in the palette."""
    return bytes(round(grey * (2**bits - 1) / WHITE) for grey in range(WHITE + 1))
