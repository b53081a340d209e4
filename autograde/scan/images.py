"""The pages of a PDF or an image file, in grey. The format is told from the contents."""

import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pi_heif
import pypdfium2
from PIL import Image

from autograde.errors import ScanError

MAX_FILE_BYTES = 4_000_000_000
MAX_PAGES = 20_000
MAX_PIXELS = 120_000_000
# An A4 page at 170 dpi. A photograph keeps more, since its page fills only a part of it.
_PDF_SIDE = 2000
_PHOTO_SIDE = 2600
# A JPEG is decoded at a fraction of its size, if that leaves it at least this long.
_LEAST_DRAFT_SIDE = _PHOTO_SIDE / 1.4
_FORMATS = ("PNG", "JPEG", "TIFF", "WEBP", "HEIF")
# A phone's JPEG may hold a second picture too, but that is no page.
_FORMATS_WITH_PAGES = ("TIFF", "WEBP", "HEIF")
# A PDF says what it is somewhere in this many bytes at its start.
_PDF_HEADER_BYTES = 1024

pi_heif.register_heif_opener()


class ScanFile:
    """An open file of `count` scanned pages. What is damaged or too large raises `ScanError`."""

    def __init__(self, path: Path) -> None:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise ScanError(f"it is over the limit of {MAX_FILE_BYTES:,} bytes. Split it.")
        self._path = path
        with path.open("rb") as file:
            self._is_pdf = b"%PDF-" in file.read(_PDF_HEADER_BYTES)
        with _explained():
            self._file: Any = (
                pypdfium2.PdfDocument(path) if self._is_pdf else Image.open(path, formats=_FORMATS)
            )
            self.count = self._page_count()
        if not 1 <= self.count <= MAX_PAGES:
            self.close()
            raise ScanError(f"it does not have from 1 to {MAX_PAGES:,} pages. Split it.")

    def _page_count(self) -> int:
        if self._is_pdf:
            return len(self._file)
        return int(self._file.n_frames) if self._file.format in _FORMATS_WITH_PAGES else 1

    def close(self) -> None:
        self._file.close()

    def page(self, index: int, detail: float = 1) -> Any:
        """Return a page, counted from 0, as an array of greys, at `detail` times the usual size."""
        with _explained():
            return self._pdf_page(index, detail) if self._is_pdf else self._frame(index, detail)

    def _pdf_page(self, index: int, detail: float) -> Any:
        with closing(self._file[index]) as page:
            for picture in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]):
                _check_size(*picture.get_px_size())
            bitmap = page.render(scale=detail * _PDF_SIDE / max(page.get_size()), grayscale=True)
            return bitmap.to_numpy().squeeze().copy()

    def _frame(self, index: int, detail: float) -> Any:
        if self._file.format in _FORMATS_WITH_PAGES:
            self._file.seek(index)
            return _greys(self._file, detail)
        # An open JPEG keeps the size at which it was first decoded.
        with Image.open(self._path, formats=_FORMATS) as image:
            share = min(1, detail * _LEAST_DRAFT_SIDE / max(image.size))
            _check_size(*image.size)
            image.draft("L", (int(image.width * share), int(image.height * share)))
            return _greys(image, detail)


def _greys(image: Image.Image, detail: float) -> Any:
    """Return an image as an array of greys, reduced if it is far larger than is needed."""
    _check_size(*image.size)
    grey = _in_grey(image)
    factor = round(max(grey.size) / (detail * _PHOTO_SIDE))
    return np.asarray(grey.reduce(factor) if factor > 1 else grey)


def _in_grey(image: Image.Image) -> Image.Image:
    """Return an image in 8 bits of grey, with white behind any part that is transparent."""
    has_16_bits = image.mode.startswith("I")
    if has_16_bits:
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    elif image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image if image.mode == "L" else image.convert("L")


def _check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise Image.DecompressionBombError


@contextmanager
def _explained() -> Iterator[None]:
    """Turn whatever goes wrong in a decoder into a `ScanError`."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    except Image.DecompressionBombError:
        raise ScanError(
            f"it is over the limit of {MAX_PIXELS:,} pixels. Scan it at 200 to 300 dpi."
        ) from None
    # The decoders raise errors of many types on a damaged file.
    except Exception:
        raise ScanError(
            "it is damaged, locked, or not a PDF, TIFF, PNG, JPEG, HEIC or WebP. "
            "Convert it, or scan it again."
        ) from None
