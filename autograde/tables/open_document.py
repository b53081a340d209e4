"""OpenDocument spreadsheets (.ods), read as the text that their cells show.

The XML is read as a stream, so that a repeat count is checked before it is acted on. Readers that
give only values would also lose the zeros of an id that is formatted as `00123`.
"""

from dataclasses import dataclass, field
from datetime import datetime
from xml.parsers import expat
from zipfile import ZipFile

from autograde.tables import model
from autograde.tables.model import HeaderScore, Row, Table, locked
from autograde.tables.workbook_sheets import Sheet, Tally, best_sheet, number_text

_OFFICE = "urn:oasis:names:tc:opendocument:xmlns:office:1.0 "
_TABLE = "urn:oasis:names:tc:opendocument:xmlns:table:1.0 "
_TEXT = "urn:oasis:names:tc:opendocument:xmlns:text:1.0 "
_DRAWING = "urn:oasis:names:tc:opendocument:xmlns:drawing:1.0 "
_CELLS = (f"{_TABLE}table-cell", f"{_TABLE}covered-table-cell")
# Comments, pictures, tracked changes and cached links hold text and rows that are in no sheet.
_ASIDES = (
    *(f"{_OFFICE}annotation", _DRAWING, f"{_TABLE}shapes"),
    *(f"{_TABLE}tracked-changes", f"{_TABLE}dde-links"),
)
_SPACING = {f"{_TEXT}s": " ", f"{_TEXT}tab": "\t", f"{_TEXT}line-break": "\n"}


def is_open_document(archive: ZipFile) -> bool:
    """Whether a zip is an OpenDocument file, and not one of Excel's."""
    return "META-INF/manifest.xml" in archive.namelist()


def read_open_document(archive: ZipFile, name: str, score: HeaderScore) -> Table:
    """Read the likeliest sheet of an ods file."""
    if b"encryption-data" in archive.read("META-INF/manifest.xml"):
        raise locked(name)
    content = _Content(Tally(name))
    parser = expat.ParserCreate(namespace_separator=" ")
    parser.buffer_text = True
    parser.StartElementHandler = content.start
    parser.EndElementHandler = content.end
    parser.CharacterDataHandler = content.text
    with archive.open("content.xml") as stream:
        while block := stream.read(1 << 24):
            parser.Parse(block)
    parser.Parse(b"", True)
    return best_sheet(name, content.sheets, score)


@dataclass
class _Cell:
    attributes: dict[str, str]
    pieces: list[str] = field(default_factory=list)

    def shown(self) -> str:
        text = "".join(self.pieces).strip()
        kind = self.attributes.get(f"{_OFFICE}value-type")
        value = self.attributes.get(f"{_OFFICE}value")
        is_error = text.startswith(("#", "Err:"))
        if kind in ("float", "percentage", "currency") and value and not is_error:
            zeros = "0" * len(text) if text.isdigit() and text.startswith("0") else ""
            return number_text(float(value), "0%" if kind == "percentage" else zeros)
        if kind == "date":
            date = self.attributes.get(f"{_OFFICE}date-value", text)
            try:
                return str(datetime.fromisoformat(date))
            except ValueError:
                return date
        # A formula that has no saved result stays, so that it is never taken for a blank.
        formula = "" if kind else self.attributes.get(f"{_TABLE}formula", "").removeprefix("of:")
        others = (f"{_OFFICE}{other}-value" for other in ("string", "time", "boolean"))
        return text or next(filter(None, map(self.attributes.get, others)), formula)


class _Content:
    """Gathers `sheets` from the events of content.xml."""

    def __init__(self, tally: Tally) -> None:
        self.sheets: list[Sheet] = []
        self._tally = tally
        self._rows: list[Row] = []
        self._line = self._repeats = self._column = self._aside_depth = 0
        self._cells: list[str] = []
        self._cell: _Cell | None = None

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if self._aside_depth or tag.startswith(_ASIDES):
            self._aside_depth += 1
        elif tag in _CELLS:
            self._cell = _Cell(attributes)
        elif tag == f"{_TABLE}table-row":
            self._cells, self._column = [], 0
            self._repeats = _count(attributes, "number-rows-repeated")
        elif tag == f"{_TABLE}table":
            self._rows, self._line = [], 1
            self.sheets.append(Sheet(attributes.get(f"{_TABLE}name", ""), self._rows))
        elif tag in _SPACING:
            self.text(_SPACING[tag])

    def text(self, text: str) -> None:
        if self._cell and not self._aside_depth:
            self._cell.pieces.append(text)

    def end(self, tag: str) -> None:
        if self._aside_depth:
            self._aside_depth -= 1
        elif tag == f"{_TEXT}p":
            self.text("\n")
        elif tag in _CELLS and self._cell:
            self._add_cell(self._cell)
            self._cell = None
        elif tag == f"{_TABLE}table-row":
            self._add_row()

    def _add_cell(self, cell: _Cell) -> None:
        """Empty cells run on to the edge of the sheet, so they are made only before a full one."""
        repeats = _count(cell.attributes, "number-columns-repeated")
        if text := cell.shown():
            self._tally.check_width(self._column + repeats)
            self._cells += [""] * (self._column - len(self._cells))
            if len(text) > model.MAX_CELL_LENGTH:
                text = text[: model.MAX_CELL_LENGTH + 1]
            self._cells += [text] * repeats
        self._column += repeats

    def _add_row(self) -> None:
        if self._cells:
            self._tally.add(self._repeats, self._repeats * len(self._cells))
            self._rows += (Row(self._line + n, self._cells) for n in range(self._repeats))
        self._line += self._repeats


def _count(attributes: dict[str, str], name: str) -> int:
    return max(1, int(attributes.get(_TABLE + name, 1)))
