"""The blank answers table as an xlsx workbook in which every cell is text.

It is written as XML here because importing openpyxl alone would add a sixth to a build's time.
The same table must always give the same bytes: that is how one that nobody has typed in is known.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from io import BytesIO
from pathlib import Path
from string import ascii_uppercase
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from autograde.files import replacing

_MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'

# The header, and the columns for the student, the name and the paper, stay in view.
_FROZEN_PANE = (
    '<pane xSplit="3" ySplit="1" topLeftCell="D2" activePane="bottomRight" state="frozen"/>'
)
# Columns count from 1, and widths are in characters.
_NAME_COLUMN, _NAME_WIDTH = 2, 28
_LEAST_WIDTH, _TITLE_PADDING = 10, 6
# Positions among the `cellXfs` of styles.xml.
_TEXT_STYLE, _BOLD_TEXT_STYLE = 1, 2


def _relationships(*targets: tuple[str, str]) -> str:
    entries = "".join(
        f'<Relationship Id="rId{number}" Type="{_OFFICE}/{kind}" Target="{target}"/>'
        for number, (kind, target) in enumerate(targets, 1)
    )
    return f'<Relationships xmlns="{_PACKAGE}/relationships">{entries}</Relationships>'


# Number format 49 is "@", text.
_FIXED_PARTS = {
    "[Content_Types].xml": f"""<Types xmlns="{_PACKAGE}/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="xml" ContentType="application/xml"/>
<Override PartName="/xl/workbook.xml" ContentType="{_TYPE}.sheet.main+xml"/>
<Override PartName="/xl/styles.xml" ContentType="{_TYPE}.styles+xml"/>
<Override PartName="/xl/worksheets/sheet1.xml" ContentType="{_TYPE}.worksheet+xml"/></Types>""",
    "_rels/.rels": _relationships(("officeDocument", "xl/workbook.xml")),
    "xl/_rels/workbook.xml.rels": _relationships(
        ("worksheet", "worksheets/sheet1.xml"), ("styles", "styles.xml")
    ),
    "xl/workbook.xml": f"""<workbook xmlns="{_MAIN}" xmlns:r="{_OFFICE}">
<sheets><sheet name="Answers" sheetId="1" r:id="rId1"/></sheets></workbook>""",
    "xl/styles.xml": f"""<styleSheet xmlns="{_MAIN}">
<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>
<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill>
<fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="3"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>
<xf numFmtId="49" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>
<xf numFmtId="49" fontId="1" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"/>
</cellXfs><cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>""",
}


def write_blank_workbook(path: Path, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Write a workbook of one sheet. A row may stop short: its other cells are text too."""
    sheet = BytesIO()
    sheet.writelines(xml.encode() for xml in _sheet_xml(header, rows))
    with replacing(path) as draft, ZipFile(draft, "w") as archive:
        # A bare ZipInfo has a fixed date.
        for name, xml in _FIXED_PARTS.items():
            archive.writestr(ZipInfo(name), _DECLARATION + xml, ZIP_DEFLATED)
        archive.writestr(ZipInfo("xl/worksheets/sheet1.xml"), sheet.getvalue(), ZIP_DEFLATED)


def _sheet_xml(header: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
    """Yield the sheet piece by piece, so that a large class is held in memory only once."""
    letters = [_letters(index) for index in range(len(header))]
    columns = "".join(_column_xml(number, title) for number, title in enumerate(header, 1))
    yield (
        f'{_DECLARATION}<worksheet xmlns="{_MAIN}"><sheetViews><sheetView workbookViewId="0">'
        f"{_FROZEN_PANE}</sheetView></sheetViews><cols>{columns}</cols><sheetData>"
    )
    yield _row_xml(1, letters, header, _BOLD_TEXT_STYLE)
    for number, row in enumerate(rows, 2):
        yield _row_xml(number, letters, row, _TEXT_STYLE)
    yield "</sheetData></worksheet>"


def _letters(index: int) -> str:
    """Return a column's letters: `A` for 0, `AA` for 26."""
    rounds, last = divmod(index, len(ascii_uppercase))
    prefix = _letters(rounds - 1) if rounds else ""
    return prefix + ascii_uppercase[last]


def _column_xml(number: int, title: str) -> str:
    width = max(_LEAST_WIDTH, len(title) + _TITLE_PADDING)
    if number == _NAME_COLUMN:
        width = _NAME_WIDTH
    return (
        f'<col min="{number}" max="{number}" width="{width}" '
        f'style="{_TEXT_STYLE}" customWidth="1"/>'
    )


def _row_xml(number: int, letters: Sequence[str], texts: Sequence[str], style: int) -> str:
    cells = "".join(
        f'<c r="{letter}{number}" s="{style}" t="inlineStr"><is><t>{_escaped(text)}</t></is></c>'
        for letter, text in zip(letters, texts, strict=False)
    )
    return f'<row r="{number}">{cells}</row>'


def _escaped(text: str) -> str:
    # Most ids and all codes need no escaping.
    return text if text.isalnum() else escape(_NOT_XML.sub("", text))
