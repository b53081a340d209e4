"""Finding the pictures that a text shows, and reading them into the form that is stored."""

import re
import warnings
from base64 import b64encode
from functools import lru_cache
from io import BytesIO
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING

from autograde.errors import quote, system_message
from autograde.markup.blocks import Illustration, all_spans
from autograde.markup.parser import parse
from autograde.markup.text import Markdown, MarkupError

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_BYTES = 30_000_000
MOST_PIXELS = 60_000_000
# A larger picture is scaled down to this, which is 300 pixels an inch across a page's column.
LONGEST_SIDE = 2100

# Pillow's name for the format of each file ending. It is asked to try no other.
_FORMATS = {
    ".png": "PNG",
    ".jpg": "JPEG",
    ".jpeg": "JPEG",
    ".gif": "GIF",
    ".webp": "WEBP",
    ".bmp": "BMP",
    ".tif": "TIFF",
    ".tiff": "TIFF",
}
_DRAWINGS = (".svg", ".pdf", ".eps")
_EXPORT_AS_PNG = "Export it as a PNG, about 2,000 pixels wide."
_ADDRESS = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+:|//")
_PNG_SIGNATURE = b"\x89PNG"
_JPEG_QUALITY = 90
# A picture that takes more bytes than this as a PNG is a photograph, and becomes a JPEG.
_LARGEST_OPAQUE_PNG = 1_500_000


def picture_names(text: str) -> list[str]:
    """Return the name of each picture in a text, once and in order."""
    if not isinstance(text, Markdown) or "![" not in text:
        return []
    pictures = (span for span in all_spans(parse(text)) if isinstance(span, Illustration))
    return list(dict.fromkeys(picture.name for picture in pictures))


def check_picture_name(name: str) -> None:
    """Raise `MarkupError` unless `name` is a relative path to a kind of file that we read."""
    picture, path = f"the picture {quote(name, 80)}", PureWindowsPath(name)
    if _ADDRESS.match(name):
        raise MarkupError(
            f"{picture} is an address, and nothing is fetched from a network. "
            "Save it beside the blueprint, and give its file's name."
        )
    if path.anchor or name.startswith("~") or ".." in path.parts:
        raise MarkupError(
            f"{picture} is not given by a path within the blueprint's folder. "
            "Copy it there, and give its path from there, such as figures/tree.png."
        )
    if path.suffix.lower() in _DRAWINGS:
        raise MarkupError(f"{picture} is a drawing, not a picture of pixels. {_EXPORT_AS_PNG}")
    if path.suffix.lower() not in _FORMATS or not name.isprintable():
        raise MarkupError(f"{picture} must be a file that ends in one of {', '.join(_FORMATS)}.")


def load_picture(path: Path) -> bytes:
    """Return the `stored_picture` of a file."""
    return stored_picture(_read(path), str(path))


def stored_picture(data: bytes, name: str) -> bytes:
    """Return a picture as a PNG or a JPEG that is upright, not huge, and holds only its pixels.

    Of an animation, the first frame is taken. Raise `MarkupError` if the file is unfit.
    """
    from PIL import Image

    if len(data) > MOST_BYTES:
        raise _too_large(name)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            image = Image.open(BytesIO(data), formats=sorted(set(_FORMATS.values())))
            if image.width * image.height > MOST_PIXELS:
                raise Image.DecompressionBombError
            return _encoded(_prepared(image), is_photograph=image.format in ("JPEG", "MPO"))
    except Image.DecompressionBombError:
        raise MarkupError(
            f"the picture {name} has over {MOST_PIXELS:,} pixels. Scale it down."
        ) from None
    except (OSError, ValueError, SyntaxError, EOFError):
        if data.startswith((b"%PDF", b"%!PS")) or b"<svg" in data[:2000]:
            cause = f"is a drawing, not a picture of pixels. {_EXPORT_AS_PNG}"
        else:
            cause = "is damaged, or is no picture. Open it, and save it again as a PNG or a JPEG."
        raise MarkupError(f"the picture {name} {cause}") from None


def _too_large(name: str) -> MarkupError:
    return MarkupError(f"the picture {name} has over {MOST_BYTES:,} bytes. Scale it down.")


def _read(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise MarkupError(f"the picture {path} does not exist. Check its name and its folder.")
        if path.stat().st_size > MOST_BYTES:
            raise _too_large(str(path))
        return path.read_bytes()
    except OSError as error:
        raise MarkupError(f"the picture {system_message(error)}") from None


def _prepared(image: "Image") -> "Image":
    """Return the pixels alone, upright and scaled down, in grey, in colour or with transparency."""
    from PIL import Image, ImageOps

    image = ImageOps.exif_transpose(image) or image
    if image.mode.startswith("I"):
        # Converting sixteen bits to eight would clip them, not scale them.
        image = image.convert("I").point(lambda level: level * (1 / 257)).convert("L")
    if image.has_transparency_data:
        image = image.convert("RGBA")
    if image.mode != "RGBA" or image.getchannel("A").getextrema() == (255, 255):
        image = image.convert("L" if image.mode in ("1", "L") else "RGB")
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.LANCZOS)
    return Image.frombytes(image.mode, image.size, image.tobytes())


def _encoded(image: "Image", *, is_photograph: bool) -> bytes:
    if not is_photograph:
        image.save(png := BytesIO(), "PNG")
        if image.mode == "RGBA" or png.tell() <= _LARGEST_OPAQUE_PNG:
            return png.getvalue()
    image.save(jpeg := BytesIO(), "JPEG", quality=_JPEG_QUALITY, subsampling=0)
    return jpeg.getvalue()


def media_type(data: bytes) -> str:
    """Return the media type of a stored picture, which its name's ending need not tell."""
    return "image/png" if data.startswith(_PNG_SIGNATURE) else "image/jpeg"


def file_ending(data: bytes) -> str:
    """Return the ending for a file that holds a stored picture."""
    return ".png" if data.startswith(_PNG_SIGNATURE) else ".jpg"


def data_address(data: bytes) -> str:
    """Return an address that holds a stored picture within itself."""
    return f"data:{media_type(data)};base64,{b64encode(data).decode()}"


@lru_cache(maxsize=64)
def pixel_size(data: bytes) -> tuple[int, int]:
    """Return the width and the height of a stored picture."""
    from PIL import Image

    return Image.open(BytesIO(data), formats=["PNG", "JPEG"]).size
