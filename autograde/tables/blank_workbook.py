"""The blank answers table as an xlsx workbook in which every cell is text.

It is written as XML here because importing openpyxl alone would add a sixth to a build's time.
"""

import re
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from autograde.files import replacing

_MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def _relationships(*targets: tuple[str, str]) -> str:
    entries = "".join(
        f'<Relationship Id="rId{number}" Type="{_OFFICE}/{kind}" Target="{target}"/>'
        for number, (kind, target) in enumerate(targets, 1)
    )
    return f'<Relationships xmlns="{_PACKAGE}/relationships">{entries}</Relationships>'


# Number format 49 is "@", text. Style 1 is text, and style 2 is bold text.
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


def _letters(column: int) -> str:
    """`A` for 0, `AA` for 26."""
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(65 + column % 26)


def write_blank_workbook(path: Path, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """The first three columns and the header stay in view. Empty cells take the column's style."""
    letters = [_letters(column) for column in range(len(header))]

    def row_xml(number: int, texts: Sequence[str], style: int) -> str:
        cells = "".join(
            f'<c r="{letter}{number}" s="{style}" t="inlineStr"><is><t>'
            f"{escape(_NOT_XML.sub('', text))}</t></is></c>"
            for letter, text in zip(letters, texts, strict=False)
        )
        return f'<row r="{number}">{cells}</row>'

    columns = "".join(
        f'<col min="{n}" max="{n}" width="{28 if n == 2 else max(10, len(title) + 6)}" '
        'style="1" customWidth="1"/>'
        for n, title in enumerate(header, 1)
    )
    body = "".join(row_xml(number, row, 1) for number, row in enumerate(rows, 2))
    sheet = (
        f'<worksheet xmlns="{_MAIN}"><sheetViews><sheetView workbookViewId="0"><pane xSplit="3" '
        'ySplit="1" topLeftCell="D2" activePane="bottomRight" state="frozen"/></sheetView>'
        f"</sheetViews><cols>{columns}</cols><sheetData>{row_xml(1, header, 2)}{body}</sheetData>"
        "</worksheet>"
    )
    with replacing(path) as draft, ZipFile(draft, "w") as archive:
        for name, xml in {**_FIXED_PARTS, "xl/worksheets/sheet1.xml": sheet}.items():
            # A bare ZipInfo has a fixed date, so the same table always gives the same bytes.
            text = f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n{xml}'
            archive.writestr(ZipInfo(name), text, ZIP_DEFLATED)
