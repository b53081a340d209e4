"""Tables as xls, ods and HTML, and text in each encoding.

The files in data/workbooks are one workbook, saved by LibreOffice 7.4.
"""

import io
import random
import struct
import zipfile
from contextlib import suppress

import pytest
import xlwt

from autograde.errors import TableError
from autograde.tables.answer_rows import read_answers
from autograde.tables.roster import read_roster
from autograde.tables.table_files import read_table
from autograde.tables.text_encoding import decode

from support.commands import refusal
from support.exams import given
from support.paths import DATA

WORKBOOKS = DATA / "workbooks"
SAVED = ["answers.xls", "answers.ods", "answers.html"]
COLUMNS = ["q.value", "q.move", "q.pruned"]


@pytest.fixture
def read(tmp_path):
    """Reads a table from its content, under a name that says nothing true about it."""

    def table(content):
        (tmp_path / "t.xls").write_bytes(
            content if isinstance(content, bytes) else content.encode()
        )
        return read_table(tmp_path / "t.xls", lambda row: "id" in row)

    return table


def cells(table):
    return [table.header, *(row.cells for row in table.rows)]


@pytest.mark.parametrize("name", SAVED)
def test_each_format_gives_the_text_that_its_cells_show(name):
    table = read_answers(WORKBOOKS / name, COLUMNS)
    assert (table.doubts, table.notices) == ([], [])
    assert [(row.line, *row.ids, row.name, row.submitted) for row in table.rows] == [
        (4, "00123", "Student One", "2026-03-02 09:10:05"),
        (5, "00124", "Zoë Núñez 李", "2026-03-02 11:00:07"),
        (6, "00124", "Zoë Núñez 李", "2026-03-02 10:00:07"),
    ]
    assert [[" ".join(text.split()) for text in row.cells.values()] for row in table.rows] == [
        ["-3", "1", "L4 L5"],
        ["1", "1", "L4"],
        ["-2.5", "", "2<x<5 & ≤2"],
    ]


@pytest.mark.parametrize("name", SAVED)
def test_each_format_serves_as_roster_and_as_answers(exam, name):
    made = exam(given("[[-3,5],[-4,9,1]]", "value = 1, move = 2, pruned = 4"), WORKBOOKS / name)
    assert made.scores(WORKBOOKS / name, "--strict") == {"00123": 7, "00124": 4}


def old_workbook(*sheets):
    """An xls file with a sheet for each mapping of (row, column) to a value."""
    book, out = xlwt.Workbook(), io.BytesIO()
    for number, values in enumerate(sheets):
        sheet = book.add_sheet(f"Section {number}")
        for (row, column), value in values.items():
            sheet.write(row, column, value)
    book.save(out)
    return out.getvalue()


def test_marks_are_refused_in_another_format(exam):
    made = exam(given("[1,2]", "value = 2"))
    made.grade(made.file("student,q.value\na,2\n"))
    text = (made.folder / "grades.csv").read_text(encoding="utf-8")
    grid = [line.split(",") for line in text.splitlines()]
    values = {(r, c): cell for r, row in enumerate(grid) for c, cell in enumerate(row)}
    page = "<table>" + "".join("<tr><td>" + "<td>".join(row) for row in grid) + "</table>"
    for content in (old_workbook(values), page):
        assert "holds marks" in refusal("grade", made.folder, made.file(content))


def test_an_old_workbook_keeps_long_ids_and_names_a_second_sheet(read):
    values = {(0, 0): "id", (1, 0): 12345678901, (2, 0): 1234567890123456789, (3, 0): True}
    table = read(old_workbook(values, values))
    assert cells(table) == [["id"], ["12345678901"], ["1.23456789012346E+18"], ["True"]]
    assert "'Section 1'" in table.doubts[0]


def open_document(rows, before=""):
    out = io.BytesIO()
    names = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"{before}<office:document-content {names}><table:table>{row(cell('id'))}{rows}"
            "</table:table></office:document-content>",
        )
    return out.getvalue()


def row(content, repeats=1):
    return f'<table:table-row table:number-rows-repeated="{repeats}">{content}</table:table-row>'


def cell(text="", repeats=1, more=""):
    start = f'<table:table-cell table:number-columns-repeated="{repeats}" {more}>'
    return f"{start}<text:p>{text}</text:p></table:table-cell>"


def test_repeats_in_an_open_document_are_expanded_and_empty_ones_cost_nothing(read):
    rounded = cell("7.33", more='office:value-type="float" office:value="7.3333"')
    failed = cell("#DIV/0!", more='office:value-type="float" office:value="0"')
    unsaved = cell(more='table:formula="of:=1-4"')
    full = row(cell("a", 2) + cell("", 2) + rounded + failed + unsaved + cell("", 10**12), 2)
    table = read(open_document(row(cell("", 16384), 5) + full + row(cell("", 16384), 10**12)))
    assert [entry.line for entry in table.rows] == [7, 8]
    assert table.rows[1].cells == ["a", "a", "", "", "7.3333", "#DIV/0!", "=1-4"]


def test_a_web_page_is_read_as_a_browser_lays_it_out(read):
    page = """<html xmlns:x="urn:schemas-microsoft-com:office:excel"><style>td {}</style>
        <TABLE><TR><TD>Menu<TD><table><thead><tr><th>id<th>a<th>b</thead>
        <tr><td rowspan=2>007<td colspan="2">x<2<script>document.write("<td>")</script>
        <tr><td>&nbsp;<td><b>L</b>1<br>L2<!-- <td>note -->
        </table></TABLE>"""
    assert cells(read(page)) == [["id", "a", "b"], ["007", "x<2", ""], ["", "", "L1 L2"]]


def test_what_a_web_page_loses_is_named(read):
    table = read("<table><tr><td>id<td>a<tr><td>1<td>2<x<5</td></tr><tr><td>2<td>4<tr><td>3<td>1")
    assert [bool(entry.fault) for entry in table.rows] == [True, False, True]
    assert "rows may be lost" in table.doubts[0]


def test_markup_in_a_delimited_table_stays_text(read):
    assert cells(read("id,a\n1,<table><tr><td>\n")) == [["id", "a"], ["1", "<table><tr><td>"]]


def with_endless_sectors():
    """An xls file with billions of sector tables, listed in a sector that leads to itself."""
    data = bytearray((WORKBOOKS / "answers.xls").read_bytes())
    last, lists = len(data) // 512 - 1, 30_000_000
    struct.pack_into("<I", data, 44, 109 + 127 * lists)
    struct.pack_into("<II", data, 68, last, lists)
    return bytes(data) + struct.pack("<128I", *[0] * 127, last)


REFUSED = {
    "1,000,000 rows": [
        lambda: open_document(row(cell("a"), 10**12)),
        lambda: "<table>" + "<tr>" * 1_000_001,
    ],
    "5,000 columns": [
        lambda: open_document(row(cell("a", 10**12))),
        lambda: open_document(row(cell("", 10**12) + cell("a"))),
        lambda: f"<table><tr><td colspan={'9' * 5000}>id",
    ],
    "10,000,000 cells": [
        lambda: open_document(row(cell("a", 5000), 900_000)),
        lambda: "<table>" + "<tr><td colspan=5000>a" * 2001,
        lambda: old_workbook({(line, 255): 1 for line in range(40_000)}),
    ],
    "bytes when unpacked": [
        lambda: open_document(" " * 200_000_001),
        lambda: open_document(row(cell("a" * 20_000, 5000), 1000)),
    ],
    "XML entities": [lambda: open_document("", '<!DOCTYPE a [<!ENTITY b "c">]>')],
    "20 levels": [lambda: "<table><tr><td>" * 21],
    "no HTML table": [
        lambda: "<!DOCTYPE html><p>Please sign in",
        lambda: '<?xml version="1.0"?><Workbook xmlns="x"><Table><Row><Cell>id</Cell></Row>',
    ],
    "damaged": [
        with_endless_sectors,
        lambda: (WORKBOOKS / "answers.ods").read_bytes()[:5000],
        lambda: (WORKBOOKS / "answers.xls").read_bytes()[:5000],
        lambda: open_document("<table:table-row>"),
    ],
    "locked with a password": [
        (WORKBOOKS / f"locked.{suffix}").read_bytes for suffix in ("ods", "xls", "xlsx")
    ],
}


@pytest.mark.parametrize(
    ("cause", "content"), [(cause, make) for cause, makers in REFUSED.items() for make in makers]
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(read, cause, content):
    with pytest.raises(TableError, match=cause):
        read(content())


@pytest.mark.parametrize("name", SAVED)
def test_damage_anywhere_gives_a_table_or_a_message(tmp_path, name):
    chance, whole, loaded = random.Random(name), (WORKBOOKS / name).read_bytes(), 0
    for _ in range(150):
        data = bytearray(whole)
        for _ in range(chance.choice([1, 4, 20])):
            data[chance.randrange(len(data))] = chance.choice([0, 1, 255, chance.randrange(256)])
        (tmp_path / name).write_bytes(data)
        with suppress(TableError):
            loaded += len(read_roster(tmp_path / name).students)
    assert 0 < loaded < 2 * 150


WESTERN = ["id\n1", "id,name\n1,Zoë", "id,name\n1,É\x1a", "a;–3;½", "id\n" + "1\n" * 200_000 + "é"]
UNICODE = ["≤2", "id,a\n1,≤2\n", "id,name\n1,李 طالب 😀\n"]


@pytest.mark.parametrize("text", WESTERN + UNICODE, ids=lambda text: text[:14])
def test_text_comes_back_as_it_was_saved(text):
    assert decode(text.encode(), "t") == (text, False)
    for encoding in ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"):
        assert decode(f"\ufeff{text}".encode(encoding), "t") == (text, False)
        assert decode(f"id,{text}".encode(encoding), "t") == (f"id,{text}", False)
        assert decode(text.encode(encoding), "t", encoding) == (text, False)
    if text in WESTERN:
        assert decode(text.encode("cp1252"), "t") == (text, not text.isascii())


def test_an_encoding_that_is_named_is_never_replaced_by_a_guess():
    assert decode("学生".encode("shift_jis"), "t", "shift_jis") == ("学生", False)
    with pytest.raises(TableError, match="is not utf-8 text"):
        decode("Zoë".encode("cp1252"), "t", "utf-8")
    with pytest.raises(TableError, match="no text encoding"):
        decode(b"id", "t", "unicorn")
