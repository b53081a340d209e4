"""Writing scenes as the pages of a PDF file.

ReportLab's document numbers the objects, and writes the catalogue, the page tree and the
cross-reference table. It is handed each page ready-made, because its canvas and its page objects
cost several times as much as everything else in printing.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from isal import isal_zlib
from reportlab import rl_config
from reportlab.lib.rl_accel import fp_str
from reportlab.pdfbase import pdfdoc

from autograde.drawing.pdf_bitmaps import NAME_START, bitmap_name, image_streams
from autograde.drawing.pdf_fonts import FontUse, Subset
from autograde.drawing.pdf_operators import PAINTERS, paint_bitmap
from autograde.drawing.scene import (
    Bitmap,
    Element,
    Group,
    Layer,
    Photo,
    Picture,
    Point,
    Stamps,
    placed,
)
from autograde.parallel import batches

_PDF_VERSION = (1, 4)
_ROUND_JOINS = "1 j"
# A form is clipped to its box, so the box is far larger than any page.
_FORM_ENTRIES = b"/Type /XObject /Subtype /Form /BBox [-20000 -20000 20000 20000]"


def write_pdf(path: Path, pages: Iterable[Picture], title: str) -> int:
    """Write the pages and return their number. The same pages always give the same bytes."""
    document = _Document(title)
    for batch in batches(pages):
        document.add_pages(batch)
    path.write_bytes(document.finished())
    return document.page_count


class _Formatted(pdfdoc.PDFObject):
    """An object that is already in PDF syntax."""

    def __init__(self, data: bytes) -> None:
        self._data = data

    def format(self, document: object) -> bytes:
        return self._data


class _Painter:
    """Turns elements into drawing operators. It is given the functions for layers and pictures."""

    def __init__(
        self, layer: Callable[[Layer], str], bitmap: Callable[[Bitmap], str] = paint_bitmap
    ) -> None:
        self._by_type = {**PAINTERS, Stamps: _paint_stamps, Layer: layer, Bitmap: bitmap}

    def paint(self, items: Sequence[Element]) -> str:
        operators: list[str] = []
        self._append(items, operators)
        return "\n".join(operators)

    def _append(self, items: Sequence[Element], operators: list[str]) -> None:
        for item in items:
            if type(item) is Group:
                operators.append(_moved(item.x, item.y))
                self._append(item.items, operators)
                operators.append("Q")
            else:
                operators.append(self._by_type[type(item)](item))


@lru_cache(maxsize=1024)
def _moved(x: float, y: float) -> str:
    return f"q 1 0 0 1 {x:.2f} {-y:.2f} cm"


def _paint_stamps(stamps: Stamps) -> str:
    return _stamp_places(stamps.points) % tuple(map(_stamp_operators, stamps.layers))


@lru_cache(maxsize=256)
def _stamp_places(points: tuple[Point, ...]) -> str:
    """Return the operators that go to each point in turn, with `%s` for what is drawn there."""
    return "\n".join([f"{_moved(x, y)} %s Q" for x, y in points])


@lru_cache(maxsize=2048)
def _stamp_operators(layer: Layer) -> str:
    return "\n".join([PAINTERS[type(item)](item) for item in layer.items])


@lru_cache(maxsize=64)
def _layer_operators(layer: Layer) -> str:
    return _Painter(_layer_operators).paint(layer.items)


@lru_cache(maxsize=8)
def _media_box(width: float, height: float) -> bytes:
    return f"[0 0 {fp_str(width, height)}]".encode()


class _Document:
    """One PDF file while its pages are added."""

    def __init__(self, title: str) -> None:
        self.page_count = 0
        pdf: Any = pdfdoc.PDFDocument(invariant=1, pdfVersion=_PDF_VERSION)
        self._pdf = pdf
        pdf.setTitle(title)
        pdf.setCreator("autograde")
        pdf.setAuthor("")
        pdf.setSubject("")
        self._painter = _Painter(self._paint_layer, self._paint_bitmap)
        self._font_use = FontUse()
        self._layers_seen: set[Layer] = set()
        self._form_names: dict[Layer, str] = {}
        # Pages share these two dictionaries, which are filled as forms and fonts are added.
        self._forms = pdfdoc.PDFDictionary()
        self._fonts = pdf.idToObject[pdfdoc.BasicFonts]
        self._resources = self._add_resources(self._forms)
        self._page_tree = self._add(pdf.Pages)

    def add_pages(self, pages: Sequence[Picture]) -> None:
        painted = [self._painter.paint(page.items) for page in pages]
        for page, operators in zip(pages, painted, strict=True):
            self._add_page(page, operators)

    def _add_page(self, page: Picture, operators: str) -> None:
        content = f"1 0 0 1 0 {page.height:.2f} cm {_ROUND_JOINS}\n{operators}"
        resources = self._resources
        if page.items and isinstance(photo := page.items[0], Photo):
            # Only this page refers to the photo, so a page that is cut out takes no other's along.
            own = {**self._forms.dict, "Photo": self._add(_image(photo))}
            resources = self._add_resources(pdfdoc.PDFDictionary(own))
            content = f"q {fp_str(page.width, 0, 0, page.height)} 0 0 cm /Photo Do Q\n{content}"
        entries = b"<< /Type /Page /Parent %s /MediaBox %s /Resources %s /Contents %s >>" % (
            self._page_tree,
            _media_box(page.width, page.height),
            resources,
            self._add_content(content),
        )
        self._pdf.addPage(_Formatted(entries))
        self.page_count += 1

    def finished(self) -> bytes:
        """Embed the fonts, and return the whole file."""
        for subset in self._font_use.subsets():
            self._fonts[subset.resource] = self._add_font(subset)
        return bytes(self._pdf.GetPDFData(None))

    def _paint_layer(self, layer: Layer) -> str:
        """A layer becomes a form at its second use. One that is used once is cheaper inline."""
        if layer not in self._layers_seen:
            self._layers_seen.add(layer)
            operators = _layer_operators(layer)
            if NAME_START in operators:
                self._embed_bitmaps(layer)
            return operators
        if layer not in self._form_names:
            name = self._form_names[layer] = f"L{len(self._form_names)}"
            content = f"{_ROUND_JOINS}\n{_layer_operators(layer)}"
            resources = b"/Font %s" % self._add(self._fonts)
            if NAME_START in content:
                resources += b" /XObject << %s >>" % self._embed_bitmaps(layer)
            entries = b"%s /Resources << %s >>" % (_FORM_ENTRIES, resources)
            self._forms[name] = self._add_content(content, entries)
        return f"/{self._form_names[layer]} Do"

    def _paint_bitmap(self, bitmap: Bitmap) -> str:
        self._embed(bitmap.data)
        return paint_bitmap(bitmap)

    def _embed_bitmaps(self, layer: Layer) -> bytes:
        """Embed a layer's pictures, and return the entries of a dictionary that names them."""
        shown = (item.data for _, _, item in placed(layer.items) if isinstance(item, Bitmap))
        return b" ".join(self._embed(data) for data in dict.fromkeys(shown))

    def _embed(self, data: bytes) -> bytes:
        """Put a picture into the file, unless it is there, and return its name and reference."""
        name = bitmap_name(data)
        if name not in self._forms.dict:
            image, mask = image_streams(data)
            entries = image.entries
            if mask is not None:
                entries += b" /SMask %s" % self._add_encoded(mask.data, mask.entries)
            self._forms[name] = self._add_encoded(image.data, entries)
        return b"/%s %s" % (name.encode(), self._forms.dict[name])

    def _add(self, pdf_object: pdfdoc.PDFObject) -> bytes:
        """Put an object into the file, unless it is there, and return the reference to it."""
        name = self._pdf.Reference(pdf_object).name
        return b"%d %d R" % self._pdf.idToObjectNumberAndVersion[name]

    def _add_resources(self, forms: pdfdoc.PDFDictionary) -> bytes:
        return self._add(pdfdoc.PDFDictionary({"Font": self._add(self._fonts), "XObject": forms}))

    def _add_content(self, operators: str, entries: bytes = b"") -> bytes:
        data = self._font_use.encoded(operators)
        return self._add_stream(isal_zlib.compress(data, level=1), entries)

    def _add_stream(self, compressed: bytes, entries: bytes = b"") -> bytes:
        return self._add_encoded(compressed, entries + b" /Filter /FlateDecode")

    def _add_encoded(self, data: bytes, entries: bytes) -> bytes:
        head = b"<< %s /Length %d >>" % (entries, len(data))
        return self._add(_Formatted(b"%s\nstream\n%s\nendstream" % (head, data)))

    def _add_font(self, subset: Subset) -> bytes:
        program = self._add_stream(subset.program, b"/Length1 %d" % subset.program_length)
        descriptor = b"<< %s /FontFile2 %s >>" % (subset.descriptor_entries, program)
        font = b"<< %s /FontDescriptor %s /ToUnicode %s >>" % (
            subset.font_entries,
            self._add(_Formatted(descriptor)),
            self._add_stream(subset.to_unicode),
        )
        return self._add(_Formatted(font))


def _image(photo: Photo) -> pdfdoc.PDFImageXObject:
    # By default ReportLab stores an image as ASCII, which is slow and a quarter larger.
    was_ascii, rl_config.useA85 = rl_config.useA85, 0
    try:
        return pdfdoc.PDFImageXObject("Photo", str(photo.path))
    finally:
        rl_config.useA85 = was_ascii
