"""The tables of a web page, which many systems save under a name that ends in .xls."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

from autograde.errors import TableError
from autograde.tables import model
from autograde.tables.model import Formatted, HeaderScore, Row, Table
from autograde.tables.workbook_sheets import Sheet, Tally, best_sheet, trimmed

_START = re.compile(r"\s*<(!|\?xml|[a-z][\w:]*[\s/>])", re.IGNORECASE)
_PAGE = re.compile(r"<(!doctype|\?xml|html|table)\b", re.IGNORECASE)
_SPREADSHEET_XML = re.compile(r"<(\w+:)?(Workbook|document)\s")
_UNSEEN = ("script", "style", "comment")
_BREAKS = ("br", "p", "div", "li")
# It stands for a tag that breaks the line. A line break in the page's own text is just a space.
_LINE_BREAK = "\u2028"


def is_markup(text: str) -> bool:
    """Whether a text is HTML or XML, and not a delimited table."""
    return bool(_START.match(text) and _PAGE.search(text))


def read_html(text: str, name: str, score: HeaderScore) -> Table:
    """Read the likeliest table of a web page.

    Each table is a sheet, and a row's line is its number in its table.
    """
    lowered = text.lower()
    Tally(name).add(lowered.count("<tr"), lowered.count("<td") + lowered.count("<th"))
    del lowered
    page = _Page(name)
    if not _SPREADSHEET_XML.search(text, 0, 2000):
        try:
            page.feed(text)
        except AssertionError:  # how the parser refuses a malformed declaration
            raise TableError(f"{name} is a damaged web page. Save it as xlsx or CSV.") from None
    is_cut_short = page.finish()
    if not any(sheet.rows for sheet in page.sheets):
        raise TableError(
            f"{name} is a web page or XML file with no HTML table in it. "
            "Open it, and save the table as xlsx or CSV."
        )
    table = best_sheet(name, page.sheets, score, may_run_on=True)
    if is_cut_short:
        table.doubts.append("the file ends inside its table, so rows may be lost: save it again")
    return table


@dataclass
class _Grid:
    """A table that is being read. A merged cell leaves empty ones, as it does in a spreadsheet.

    `covered` has, for each column, the last line that a cell from above reaches.
    """

    rows: list[Row] = field(default_factory=list)
    line: int = 0
    cells: list[str] | None = None
    fault: str = ""
    pieces: list[str] | None = None
    column: int = 0
    covered: dict[int, int] = field(default_factory=dict)

    def start_row(self) -> None:
        self.end_row()
        self.line, self.cells, self.fault = self.line + 1, [], ""

    def start_cell(self, width: int, height: int, tally: Tally) -> None:
        self.end_cell()
        if self.cells is None:
            self.start_row()
        assert self.cells is not None
        self.column = len(self.cells)
        while self.covered.get(self.column, 0) >= self.line:
            self.column += 1
        end = self.column + width
        tally.check_width(end)
        tally.add(0, end - len(self.cells))
        self.cells += [""] * (end - len(self.cells))
        if height > 1:
            self.covered |= dict.fromkeys(range(self.column, end), self.line + height - 1)
        self.pieces = []

    def end_cell(self) -> None:
        if self.cells is not None and self.pieces is not None:
            lines = [" ".join(line.split()) for line in "".join(self.pieces).split(_LINE_BREAK)]
            text, shown = " ".join(filter(None, lines)), "\n".join(lines).strip()
            shown = re.sub(r"\n{3,}", "\n\n", shown)
            self.cells[self.column] = text if text == shown else Formatted(text, shown)
        self.pieces = None

    def end_row(self) -> None:
        self.end_cell()
        if self.cells and (cells := trimmed(self.cells)):
            self.rows.append(Row(self.line, cells, self.fault))
        self.cells = None


class _Page(HTMLParser):
    """Gathers `sheets` from the tags. Nothing that the page refers to is opened or run."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.sheets: list[Sheet] = []
        self._name, self._tally = name, Tally(name)
        self._open: list[_Grid] = []
        self._is_unseen = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "table":
            self._start_table()
        elif tag in _UNSEEN:
            self._is_unseen = True
        elif not self._open:
            return
        elif tag == "tr":
            self._open[-1].start_row()
        elif tag in ("td", "th"):
            spans = dict(attrs)
            width, height = _span(spans.get("colspan")), _span(spans.get("rowspan"))
            self._open[-1].start_cell(width, height, self._tally)
        elif "<" in tag or any("<" in attribute for attribute, _ in attrs):
            # As in 2<x<5, which a browser would show as 2.
            self._open[-1].fault = "a cell has a < that the page takes for a tag: write it as &lt;"
        elif tag in _BREAKS:
            self.handle_data(_LINE_BREAK)
        elif tag == "sup":
            self.handle_data("^")

    def _start_table(self) -> None:
        if len(self._open) >= model.MAX_NESTING:
            raise TableError(
                f"{self._name} nests tables deeper than the limit of {model.MAX_NESTING} levels. "
                "Save the table as xlsx or CSV."
            )
        self._tally.add(1, 0)
        self._open.append(_Grid())
        self.sheets.append(Sheet(f"table {len(self.sheets) + 1}", self._open[-1].rows))

    def handle_endtag(self, tag: str) -> None:
        if tag in _UNSEEN:
            self._is_unseen = False
        elif not self._open:
            return
        elif tag == "table":
            self._open.pop().end_row()
        elif tag == "tr":
            self._open[-1].end_row()
        elif tag in ("td", "th"):
            self._open[-1].end_cell()
        elif tag in _BREAKS and tag != "br":
            self.handle_data(_LINE_BREAK)

    def handle_data(self, data: str) -> None:
        if self._open and not self._is_unseen and (pieces := self._open[-1].pieces) is not None:
            pieces.append(data)

    def finish(self) -> bool:
        """Ends the tables that the page left open, and tells whether there were any."""
        for grid in self._open:
            if grid.cells is not None:
                grid.fault = "the file ends inside this row: save it again"
            grid.end_row()
        return bool(self._open)


def _span(text: str | None) -> int:
    digits = re.match(r"\s*0*(\d{1,12})", text or "")
    return max(1, int(digits[1])) if digits else 1
