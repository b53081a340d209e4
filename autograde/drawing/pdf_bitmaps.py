"""Pictures as a PDF holds them."""

import hashlib
import zlib
from functools import lru_cache
from io import BytesIO
from typing import NamedTuple

# A picture is named after its content, so the operators that show it suit any file.
NAME_START = "/Bitmap"
# Each picture's dictionary starts so, which lets joining recognise one that it has copied.
NAME_ENTRY = b"/Name " + NAME_START.encode()


class ImageStream(NamedTuple):
    """The entries of an image's dictionary, and its encoded pixels."""

    entries: bytes
    data: bytes


@lru_cache(maxsize=256)
def bitmap_name(data: bytes) -> str:
    """Return the name by which pages call a picture."""
    return NAME_START.removeprefix("/") + hashlib.sha256(data).hexdigest()[:24]


@lru_cache(maxsize=64)
def image_streams(data: bytes) -> tuple[ImageStream, ImageStream | None]:
    """Return a PNG's or a JPEG's colours, and its transparency if it has any."""
    from PIL import Image

    image = Image.open(BytesIO(data), formats=["PNG", "JPEG"])
    name = bitmap_name(data)

    def stream(name: str, mode: str, encoding: str, pixels: bytes) -> ImageStream:
        colours = "DeviceGray" if mode == "L" else "DeviceRGB"
        entries = (
            f"/Name /{name} /Type /XObject /Subtype /Image /Width {image.width} "
            f"/Height {image.height} /ColorSpace /{colours} /BitsPerComponent 8 /Filter /{encoding}"
        )
        return ImageStream(entries.encode(), pixels)

    if image.format == "JPEG" and image.mode in ("L", "RGB"):
        return stream(name, image.mode, "DCTDecode", data), None
    mode, mask = "L" if image.mode == "L" else "RGB", None
    if image.has_transparency_data:
        opacity = image.convert("RGBA").getchannel("A").tobytes()
        mask = stream(f"{name}Mask", "L", "FlateDecode", zlib.compress(opacity))
    return stream(name, mode, "FlateDecode", zlib.compress(image.convert(mode).tobytes())), mask
