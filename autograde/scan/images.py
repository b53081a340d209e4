"""The pages of a PDF or an image file, in grey. The format is told from the contents."""

import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pypdfium2
from PIL import Image

from autograde.errors import ScanError

MAX_FILE_BYTES = 4_000_000_000
MAX_PAGES = 20_000
MAX_PIXELS = 120_000_000
# An A4 page at 170 dpi. A photograph keeps more, since its page fills only a part of it.
_PDF_SIDE = 2000
_PHOTO_SIDE = 2600
_FORMATS = ("PNG", "JPEG", "TIFF")


class ScanFile:
    """An open file. `page` raises `ScanError` for one that is damaged or too large."""

    def __init__(self, path: Path) -> None:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise ScanError(f"it is over the limit of {MAX_FILE_BYTES:,} bytes. Split it.")
        with path.open("rb") as file:
            self._is_pdf = b"%PDF-" in file.read(1024)
        with _explained():
            opened: Any = (
                pypdfium2.PdfDocument(path) if self._is_pdf else Image.open(path, formats=_FORMATS)
            )
            self._file = opened
            # A phone's JPEG may hold a second picture, which is no page.
            is_tiff = not self._is_pdf and self._file.format == "TIFF"
            self.count: int = (
                len(self._file) if self._is_pdf else self._file.n_frames if is_tiff else 1
            )
        if not 1 <= self.count <= MAX_PAGES:
            self.close()
            raise ScanError(f"it does not have from 1 to {MAX_PAGES:,} pages. Split it.")

    def close(self) -> None:
        self._file.close()

    def page(self, index: int) -> Any:
        with _explained():
            return self._pdf_page(index) if self._is_pdf else self._frame(index)

    def _pdf_page(self, index: int) -> Any:
        with closing(self._file[index]) as page:
            for picture in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]):
                _check_size(*picture.get_px_size())
            return (
                page.render(scale=_PDF_SIDE / max(page.get_size()), grayscale=True)
                .to_numpy()
                .squeeze()
                .copy()
            )

    def _frame(self, index: int) -> Any:
        image = self._file
        image.seek(index)
        _check_size(*image.size)
        share = min(1, _PHOTO_SIDE / 1.4 / max(image.size))
        image.draft("L", (int(image.width * share), int(image.height * share)))
        if image.mode.startswith("I"):
            image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
        elif image.has_transparency_data:
            image = Image.alpha_composite(
                Image.new("RGBA", image.size, "white"), image.convert("RGBA")
            )
        grey = image if image.mode == "L" else image.convert("L")
        factor = round(max(grey.size) / _PHOTO_SIDE)
        return np.asarray(grey.reduce(factor) if factor > 1 else grey)


def _check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise Image.DecompressionBombError


@contextmanager
def _explained() -> Iterator[None]:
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
            "it is damaged, locked, or not a PDF, TIFF, PNG or JPEG. Convert it, or scan it again."
        ) from None
