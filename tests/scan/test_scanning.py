"""Scannable sheets, filled in by their printed labels and read back."""

import errno
import subprocess
import sys

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw
from pypdf import PdfReader

import autograde
from autograde.exam.page_maps import MARKER_BITS
from autograde.exam.store import open_store
from autograde.kinds import all_kinds
from autograde.responses.scan_stack import Stack
from autograde.scan import images
from autograde.scan import page_reader as reading
from autograde.workflow import scan as scanning

from support.commands import lines, refusal, run
from support.exams import given
from support.pen import PIXELS, Sheet, blank_sheet, saved

TREE = "[[[-13,-15],[6,9]],[[-21,-22],[0,-1]]]"
ONE_PAGE = "scannable = true\n[print]\nduplex = false\n"
QUIZ = ONE_PAGE + given(TREE, "value = 1, move = 1, pruned = 3")
TWO_PAGES = QUIZ + '[[question]]\nid = "r"\nkind = "minimax"\nbranching = 2\ndepth = 4\n'
TWO_PAGES += "ask = { nodes = 14 }\n"


def answered(made, number=1):
    """Worked out by hand: the root is -13 by move 1, and L4, L7 and L8 are pruned."""
    sheet = blank_sheet(made, number)
    sheet.fill(sheet.after("Minus"), sheet.cell(1, "1"), sheet.cell(2, "3"), sheet.after("1"))
    return sheet.fill(*map(sheet.under, ("L4", "L7", "L8")))


def scan(made, *files, status=0):
    return lines("scan", made.folder, *files, status=status)


def outcome(pages):
    return [(page["student"], page["status"]) for page in pages]


def test_the_markers_are_those_of_opencvs_dictionary():
    dictionary = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)
    for number, bits in enumerate(MARKER_BITS):
        cells = cv2.aruco.generateImageMarker(dictionary, number, 6)[1:5, 1:5] // 255
        assert "".join(map(str, cells.flatten())) == f"{bits:016b}"


@pytest.mark.parametrize(
    ("name", "mode"), [("s.pdf", "L"), ("s.tif", "RGB"), ("s.png", "RGBA"), ("s.jpg", "RGB")]
)
def test_each_format_in_any_order_and_any_way_up(exam, name, mode):
    made = exam(QUIZ)
    pages = [answered(made, 2).image.rotate(183, fillcolor=230), answered(made).image]
    pages = [pages[0].convert(mode), pages[1].rotate(90, expand=True).convert(mode)]
    if name in ("s.pdf", "s.tif"):
        files = [saved(made, name, *pages)]
    else:
        files = [saved(made, f"{n}{name}", page) for n, page in enumerate(pages)]
    assert outcome(scan(made, *files)) == [("b", "read"), ("a", "read")]
    assert made.scores() == {"a": 5, "b": 5} and made.review == []


def test_a_photograph_at_an_angle_and_in_shadow(exam):
    made = exam(QUIZ)
    page = np.asarray(answered(made).image) * np.linspace(0.5, 0.95, 2339)[:, None]
    corners = np.float32([(0, 0), (1654, 0), (1654, 2339), (0, 2339)])
    seen = np.float32([(500, 400), (2600, 300), (2900, 3700), (150, 3600)])
    photo = cv2.warpPerspective(
        page.astype(np.uint8), cv2.getPerspectiveTransform(corners, seen), (3000, 4000)
    )
    scan(made, saved(made, "photo.jpg", Image.fromarray(photo)))
    assert made.scores() == {"a": 5}


@pytest.mark.parametrize("flags", [["--paper", "letter"], ["--large-print"]])
def test_other_printings(exam, flags):
    made = exam(QUIZ, "id\na\n", *flags)
    count = len(PdfReader(made.folder / "worksheets.pdf").pages)
    sheets = [blank_sheet(made, number) for number in range(1, count + 1)]
    for sheet in (sheet for sheet in sheets if any(word[0] == "L4" for word in sheet.words)):
        sheet.fill(*map(sheet.under, ("L4", "L7", "L8")))
    scan(made, saved(made, "s.pdf", *sheets))
    assert made.scores() == {"a": 3}


def test_the_bubbles_of_a_crowded_tree_go_in_rows_below_it(exam):
    question = '[[question]]\nid = "q"\nkind = "alphabeta"\ndepth = 4\nbranching = 3\n'
    made = exam(ONE_PAGE + question + "ask = { pruned = 1 }", "id\na\n")
    count = len(PdfReader(made.folder / "worksheets.pdf").pages)
    sheet = blank_sheet(made, count)
    sheet.fill(*map(sheet.after, made.key["a"]["q.pruned"].split()))
    scan(made, saved(made, "s.png", sheet))
    assert made.scores() == {"a": 1}


def test_every_kind_prints_a_place_for_every_part_and_scans_as_empty(exam):
    of_trees = [name for name, kind in all_kinds().items() if not kind.is_own]
    kinds = "".join(f'[[question]]\nkind = "{kind}"\n' for kind in of_trees)
    made = exam(ONE_PAGE + kinds, "id\na\n")
    pages = scan(made, made.folder / "worksheets.pdf")
    assert set(outcome(pages)) == {("a", "read")}
    parts = made.grade()["a"]["parts"]
    assert {part["status"] for part in parts.values()} == {"blank", "awaiting"}
    with open_store(made.folder) as store:
        stack = Stack(store, store.papers())
    assert {place.column for page in stack.pages for place in page.places} == set(parts)


@pytest.mark.parametrize(
    ("spoil", "column", "cause"),
    [
        (lambda s: s.fill(s.under("L2"), grey=205), "q.pruned", "faint"),
        (lambda s: s.cross_out(s.under("L2")), "q.pruned", "crossed out"),
        (lambda s: s.cross_out(s.under("L2"), grey=170), "q.pruned", "crossed out"),
        (lambda s: s.circle(s.under("L2")), "q.pruned", "ink round"),
        (lambda s: s.fill(s.after("None")), "q.pruned", "“None” is marked"),
        (lambda s: s.fill(s.after("2")), "q.move", "two bubbles"),
        (lambda s: s.fill(s.cell(2, "8")), "q.value", "two bubbles"),
        (lambda s: s.stroke(s.under("L1"), (-3, 0), (-1, 2), (4, -4)), "q.pruned", "partial"),
    ],
)
def test_a_doubtful_mark_waits_for_a_person(exam, spoil, column, cause):
    made = exam(QUIZ)
    spoil(sheet := answered(made))
    [page] = scan(made, saved(made, "s.png", sheet))
    assert page["status"] == "review" and cause in page["cause"]
    parts = made.grade()["a"]["parts"]
    assert [name for name, part in parts.items() if part["status"] != "right"] == [column]
    assert parts[column]["score"] == 0 and cause in str(made.review)
    assert "1 answer is still to be marked" in run("feedback", made.folder).stderr
    scanning.type_in(made.folder, {1: {column: made.key["a"][column]}})
    assert made.scores() == {"a": 5} and made.review == []


@pytest.mark.parametrize(
    "stray", [None, [(-8, -8), (8, 8), (0, 0), (8, -8), (-8, 8)], [(-1, -20), (1, 4)]]
)
def test_ticks_are_read_but_not_other_ink_among_them(exam, stray):
    made = exam(QUIZ)
    sheet = blank_sheet(made)
    for ring in (*map(sheet.under, ("L4", "L7", "L8")), sheet.after("1")):
        sheet.stroke(ring, (-3, 0), (-1, 2.5), (5, -5))
    if stray:
        sheet.stroke(sheet.under("L2"), *stray)
    [page] = scan(made, saved(made, "s.png", sheet))
    assert (page["status"], made.scores()["a"]) == (("review", 1) if stray else ("read", 4))
    assert "on the tree" in next(row["cause"] for row in made.review if row["column"] == "q.value")


def test_a_rescan_that_may_say_more_is_not_passed_over(exam):
    made = exam(TWO_PAGES, "id\na\nb\n")
    faint, written = answered(made), blank_sheet(made, 2)
    faint.fill(faint.under("L2"), grey=205)
    x, y = next((x, y) for text, x, y in written.words if text == "N2")
    written.stroke((x, y), (30, -4), (50, 4), (30, 4))
    run("print", made.folder, "--student", "b", "--large-print", "--out", made.home / "large.pdf")
    stack = [faint, answered(made), blank_sheet(made, 2), written, blank_sheet(made, 3)]
    pages = scan(made, saved(made, "s.pdf", *stack, Sheet(made.home / "large.pdf", 1)))
    assert [page["status"] for page in pages] == ["review", "review"] + ["read", "review"] * 2
    made.grade()
    assert str(made.review).count("set one aside") == 3


def test_a_folder_is_read_to_its_depths_and_other_files_are_named(exam):
    made = exam(QUIZ)
    (made.home / "in/deep").mkdir(parents=True)
    saved(made, "in/deep/s.JPG", answered(made))
    made.file(b"", "in/IMG_1.GIF")
    assert "IMG_1.GIF" in run("scan", made.folder, made.home / "in").stderr
    assert made.scores() == {"a": 5}


def test_a_spare_with_an_id_that_is_not_on_the_roster_is_asked_about(exam):
    made = exam(QUIZ.replace("[print]", "id-length = 2\n[print]"), "id\n11\n", "--spares", "1")
    sheet = blank_sheet(made, 2)
    scan(made, saved(made, "s.png", sheet.fill(sheet.cell(1, "7"), sheet.cell(2, "1"))))
    assert list(made.scores()) == ["71"] and "not on the roster" in str(made.review)
    scanning.type_in(made.folder, {1: {"student": "11"}})
    assert scanning.type_in(made.folder, {1: {"student": ""}}, replaces=False)
    assert list(made.scores()) == ["11"] and "roster" not in str(made.review)


def test_nothing_is_dropped_and_a_second_run_adds_nothing(exam):
    made, other = exam(TWO_PAGES, "id\na\nb\nc\n"), exam(QUIZ, "id\nz\n")
    torn = answered(made, 3).image.crop((0, 0, 1654, 1400))
    empty = Image.new("L", (1654, 2339), 250)
    again = answered(made).image.rotate(180)
    stack = saved(made, "s.pdf", answered(made), again, blank_sheet(other), torn, empty)
    first = scan(made, stack)
    assert outcome(first) == [("a", "read"), ("a", "duplicate"), *[(None, "unidentified")] * 3]
    assert "another exam" in first[2]["cause"] and "blank" in first[4]["cause"]
    said = run("scan", made.folder, stack).stderr
    assert "a: no scan of page 2" in said and "no pages yet from b and c" in said
    assert "s.pdf, page 4 (scan 4)" in said
    run("backup", made.folder, "--out", made.home / "copy")
    assert len(list((made.home / "copy/scans").iterdir())) == 5
    assert made.scores() == {"a": 5}

    assert "has no page 7" in refusal("assign", made.folder, 4, "--student", "b", "--page", 7)
    assert "only be set aside" in refusal("assign", made.folder, 1, "--student", "b")
    run("assign", made.folder, 4, "--student", "b")
    run("assign", made.folder, 3, "--aside")
    scanning.type_in(made.folder, {4: {"q.value": "-13", "q.move": "2", "q.pruned": ""}})
    assert made.scores() == {"a": 5, "b": 1}
    assert [row["student"] for row in made.review] == ["a", "b"]


def test_a_page_that_was_changed_and_scanned_again_is_not_guessed_at(exam):
    made = exam(QUIZ)
    files = saved(made, "1.png", blank_sheet(made)), saved(made, "2.png", answered(made))
    assert outcome(scan(made, *files)) == [("a", "read"), ("a", "review")]
    assert made.scores() == {"a": 0} and "set one aside" in str(made.review)
    assert "no answer is seen" in str(made.review)
    run("assign", made.folder, 1, "--aside")
    assert made.scores() == {"a": 5} and made.review == []


def test_an_interrupted_scan_is_resumed(exam):
    made = exam(QUIZ, "id\n" + "".join(f"s{n}\n" for n in range(24)))
    stack = made.folder / "worksheets.pdf"

    def stop(stage, done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        autograde.scan_files(made.folder, [stack], progress=stop)
    pages = lines("scan", made.folder, stack, "--jobs", 2)
    assert [page["status"] for page in pages] == ["duplicate"] * 10 + ["read"] * 14
    assert [page["student"] for page in pages] == list(made.scores()) == list(made.key)


def test_a_bad_file_is_refused_by_name_and_the_rest_are_read(exam, monkeypatch):
    made = exam(QUIZ)
    good, whole = saved(made, "good.png", answered(made)), saved(made, "w.jpg", answered(made, 2))
    bad = [
        made.file(whole.read_bytes()[:40_000], "cut.jpg"),
        made.file(b"%PDF-1.4 and no more", "broken.pdf"),
        made.file(b"", "empty.png"),
        made.home / "absent.pdf",
        *(saved(made, name, Image.new("1", (3000, 3000))) for name in ("big.png", "big.pdf")),
    ]
    monkeypatch.setattr(images, "MAX_PIXELS", 8_000_000)
    said = run("scan", made.folder, *bad, good, status=1).stderr
    assert all(path.name in said for path in bad) and said.count("over the limit") == 2
    assert made.scores() == {"a": 5}


def test_a_black_and_white_scan_is_warned_of(exam):
    made = exam(QUIZ)
    image = answered(made).image.convert("1", dither=Image.Dither.NONE)
    assert "Scan in grey" in run("scan", made.folder, saved(made, "s.tif", image)).stderr
    assert made.scores() == {"a": 5}


def test_the_id_grid_names_an_open_paper(exam):
    blueprint = QUIZ.replace("[print]", 'id-length = 3\nid-alphabet = "ABCDEF0123"\n[print]')
    made, sheets = exam(blueprint, 4), []
    for number, student in enumerate(("AB1", "C00", "C00", "F"), 1):
        sheet = blank_sheet(made, number)
        sheet.fill(*(sheet.cell(n, c, "ABCDEF0123") for n, c in enumerate(student, 1)))
        sheets.append(sheet.fill(sheet.after("1")))
    scan(made, saved(made, "s.pdf", *sheets))
    assert set(made.scores()) == {"AB1", "2", "3", "4"}
    assert str(made.review).count("so has another paper") == 2
    scanning.type_in(made.folder, {3: {"student": "C01"}, 4: {"student": "F22"}})
    assert made.scores() == dict.fromkeys(("AB1", "C00", "C01", "F22"), 1)


def test_scans_and_files_share_one_store(exam):
    made = exam(QUIZ)
    scan(made, saved(made, "s.png", answered(made)))
    assert made.scores(made.file("student,q.move\na,2\n")) == {"a": 4}
    run("correct", "withdraw", made.folder, "a", "--reason", "Sat the wrong paper.")
    assert made.scores() == {}
    scan(made, saved(made, "again.jpg", answered(made)))
    assert made.scores() == {"a": 5}


def test_feedback_carries_the_students_own_page(exam):
    made = exam(QUIZ)
    sheet = answered(made, 2)
    scan(made, saved(made, "s.pdf", answered(made), sheet.fill(sheet.under("L1"))))
    run("feedback", made.folder, "--scans", "--out", made.folder / "feedback.pdf")
    pages = PdfReader(made.folder / "feedback.pdf").pages
    own = [page for page in pages if page.images]
    assert ["3 of 3" in page.extract_text() for page in own] == [True, False]
    x, y = (round(2 * edge) for edge in sheet.under("L1"))
    assert [page.images[0].image.convert("L").getpixel((x, y)) < 100 for page in own] == [0, 1]


def test_one_spoiled_code_and_one_lost_corner_do_not_matter(exam):
    made = exam(QUIZ)
    sheet = answered(made)
    ImageDraw.Draw(sheet.image).rectangle((440 * PIXELS, 0, 600 * PIXELS, 75 * PIXELS), 255)
    scan(made, saved(made, "s.png", sheet))
    assert made.scores() == {"a": 5}


def test_what_is_needed_is_said(exam):
    made = exam(given(TREE, "value = 1"))
    assert "scannable = true" in refusal("scan", made.folder, made.folder / "worksheets.pdf")
    code = "import sys; sys.modules['cv2'] = None; from autograde.cli import main; main()"
    done = subprocess.run(
        [sys.executable, "-c", code, "scan", made.folder, "s.pdf"], capture_output=True, text=True
    )
    assert done.returncode == 1 and "pip install '.[scan]'" in done.stderr


def test_a_scan_that_stops_says_how_far_it_came_and_a_repeat_finishes_it(exam, monkeypatch):
    made, read_batch = exam(QUIZ), reading.read_batch
    files = [saved(made, f"{number}.png", answered(made, number)) for number in (1, 2)]

    def until_the_disk_is_full(folder, batch):
        if batch.path == files[1]:
            raise OSError(errno.ENOSPC, "No space left on device")
        return read_batch(folder, batch)

    with monkeypatch.context() as patch:
        patch.setattr(reading, "read_batch", until_the_disk_is_full)
        assert "1 new page is stored" in refusal("scan", made.folder, *files)
    assert outcome(scan(made, *files)) == [("a", "duplicate"), ("b", "read")]
