"""Reading boxes of cells that are drawn here, and deciding which reads count."""

import cv2
import numpy as np
import pytest

from autograde.exam.page_maps import SCALE, Cell, PageMap, Place
from autograde.exam.scans import Read
from autograde.exam.store import open_store
from autograde.responses.paper_index import PaperIndex
from autograde.scan import cell_ink, handwriting
from autograde.scan.acceptance import answer_counts, id_counts
from autograde.scan.alignment import AlignedPage
from autograde.scan.characters import MODEL
from autograde.scan.handwriting import Handwritten, read_handwriting

SIZE = (140, 70)
SIGN = Cell(20, 25, 11, 20)
CELLS = tuple(Cell(35 + 15 * n, 25, 15, 20) for n in range(3))
# A page is drawn with this many pixels to a point.
FINE = 8
# Each character's strokes, in points from the middle of its cell.
STROKES = {
    " ": [],
    "-": [[(-4, 0), (4, 0)]],
    "+": [[(-4, 0), (4, 0)], [(0, -4), (0, 4)]],
    ".": [[(0, 5), (1, 6)]],
    "0": [[(4 * np.cos(n / 3), 7 * np.sin(n / 3)) for n in range(20)]],
    "1": [[(1, -7), (-1, 7)]],
    "4": [[(-3, -7), (-4, 1), (4, 1)], [(3, -7), (2, 7)]],
    "7": [[(-4, -6), (4, -7), (3, -2), (0, 7)]],
    "X": [[(-4, -6), (4, 6)], [(4, -6), (-4, 6)]],
    "≤": [[(4, -6), (-4, -2), (4, 2)], [(-4, 5), (4, 6)]],
    "#": [[(5 * (-1) ** n, n - 6) for n in range(13)]],
}


class Box:
    """A printed box, `moved` from where the map has it."""

    def __init__(self, text="", *, moved=(0, 0), grey=40, is_printed=True):
        self.page, self.moved = np.full((SIZE[1] * FINE, SIZE[0] * FINE), 255, np.uint8), moved
        for cell in (SIGN, *CELLS) if is_printed else ():
            left, top, right, bottom = cell.x, cell.y, cell.x + cell.width, cell.y + cell.height
            corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
            self.line(corners, 153, 3)
        for character, cell in zip(text, (SIGN, *CELLS), strict=False):
            self.write(character, cell.x + cell.width / 2, grey=grey)

    def line(self, points, grey=40, width=8):
        path = (np.array(points) + self.moved) * FINE
        cv2.polylines(self.page, [path.astype(np.int32)], False, grey, width)
        return self

    def write(self, character, x, y=35, grey=40):
        for stroke in STROKES[character]:
            self.line(np.add(stroke, (x, y)), grey)
        return self

    def read(self, column="q.a", *, takes_x=True):
        small = cv2.resize(self.page, np.multiply(SIZE, SCALE), interpolation=cv2.INTER_AREA)
        sheet = AlignedPage(SIZE, cv2.GaussianBlur(small, (0, 0), 0.6))
        place = Place(column, "write", (20, 25, 80, 45), cells=CELLS, sign=SIGN, takes_x=takes_x)
        return read_handwriting(sheet, PageMap(SIZE, (place,), (1,)))[column].read


@pytest.mark.parametrize("moved", [(0, 0), (3, -3), (-5.3, 2.2)])
@pytest.mark.parametrize("text", ["", " 7", "   4", "-14", "- 70", " 401", " 0", "  X"])
def test_a_plain_number_is_read_wherever_its_box_lies(text, moved):
    read = Box(text, moved=moved).read()
    assert (read.text, read.doubt) == (text.replace(" ", ""), "")
    assert read.confidence > 0.8


def test_a_digit_is_kept_whole_where_it_crosses_a_border():
    read = Box().write("7", 47, 39.5).read()
    assert (read.text, read.doubt) == ("7", "")


def test_a_digit_along_a_border_is_not_taken_for_the_border():
    read = Box(" 7").line([(65, 28), (65, 42)]).read()
    assert read.doubt or read.text == "71"


@pytest.mark.parametrize(
    ("box", "doubt"),
    [
        (Box(" 1 4"), handwriting.GAP),
        (Box(" 07"), handwriting.LEADING_ZERO),
        (Box("-0"), handwriting.LEADING_ZERO),
        (Box("-"), handwriting.LONE_SIGN),
        (Box("+7"), handwriting.UNCLEAR_SIGN),
        (Box("17"), handwriting.UNCLEAR_SIGN),
        (Box(" X7"), handwriting.STRAY_X),
        (Box("-X"), handwriting.STRAY_X),
        (Box(" #7"), handwriting.SPOILT),
        (Box(" ≤7"), handwriting.SPOILT),
        (Box(" 4").write("X", 42.5), handwriting.SPOILT),
        (Box(" 7", grey=205), cell_ink.GHOST),
        (Box(" 7").write("4", 57.5, grey=220), cell_ink.GHOST),
        (Box(" 7").write("-", 25.5, grey=220), cell_ink.GHOST),
        (Box(" 7").write("4", 86), cell_ink.OUTSIDE),
        (Box(" 7").write("-", 14), cell_ink.OUTSIDE),
        (Box(" 47").line([(36, 36), (64, 34)]), cell_ink.ACROSS),
        (Box(" 7", is_printed=False), cell_ink.NOT_FOUND),
    ],
)
def test_what_is_unusual_is_in_doubt(box, doubt):
    assert box.read().doubt == doubt


@pytest.mark.parametrize("text", ["  -7", " 1.4", " 7."])
def test_a_small_mark_is_never_a_digit(text):
    assert Box(text).read().doubt


def test_only_some_boxes_take_an_x_or_a_leading_zero():
    assert Box(" X").read(takes_x=False).doubt == handwriting.STRAY_X
    assert Box(" 074").read("student").doubt == ""


def test_the_model_is_small_and_has_its_notice():
    assert MODEL.stat().st_size < 2_000_000
    assert "CC BY-SA 3.0" in MODEL.with_name("characters.NOTICE.txt").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def issued(exam):
    blueprint = """scannable = true
handwriting = true
[[question]]
kind = "alphabeta"
branching = 2
depth = 4
pruned = "6..8"
ask = { nodes = 14, value = 1 }
"""
    with open_store(exam(blueprint, "id\n0174\n0177\n").folder) as store:
        return *store.key_at(1, 0), PaperIndex(store.papers())


def test_only_the_key_or_a_surer_modelled_answer_counts(issued):
    posed, key, _ = issued
    [right] = key.accepted["value"]
    position = posed.parts.index("value")
    predicted = {each.answers[position] for each in key.predictions}
    mistaken = min(text for text in predicted - {right} if text.lstrip("-").isdigit())

    def counts(*read):
        return answer_counts(Read(*read), posed, key, "value")

    assert counts(right, 0.9)
    assert counts(mistaken, 0.999)
    assert not counts(right, 0.4)
    assert not counts(right, 1, handwriting.GAP)
    assert not counts(mistaken, 0.9)
    assert not any(counts(text, 1) for text in ("987", "", "X", "-"))


def test_an_x_counts_where_the_node_is_never_reached(issued):
    posed, key, _ = issued
    unreached = {part for part, texts in key.accepted.items() if "pruned" in texts}
    counted = {part for part in posed.parts if answer_counts(Read("X", 0.9), posed, key, part)}
    assert unreached
    assert counted == unreached


def test_an_id_counts_if_it_can_only_be_one_on_the_roster(issued):
    *_, roster = issued
    assert id_counts(Handwritten(Read("0174", 0.99), ("0179",)), roster)
    assert not id_counts(Handwritten(Read("0174", 0.99), ("0177",)), roster)
    assert not id_counts(Handwritten(Read("0174", 0.4)), roster)
    assert not id_counts(Handwritten(Read("0174", 1, handwriting.GAP)), roster)
    assert not id_counts(Handwritten(Read("0179", 1)), roster)
    assert not id_counts(Handwritten(Read("0174", 1)), PaperIndex([]))
