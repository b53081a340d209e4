"""Scans as they come: zipped, two to a picture, mirrored, cut short, or with smudged codes."""

import json
from contextlib import closing
from pathlib import Path
from unittest.mock import patch
from zipfile import ZIP_DEFLATED, ZipFile

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

import autograde
from autograde.errors import AutogradeError
from autograde.exam.page_maps import CODE, SIZES, code_corners
from autograde.exam.scans import Scans, picture_path
from autograde.exam.store import Store, open_store
from autograde.responses.scan_stack import read_page
from autograde.scan import acceptance, archives
from autograde.scan.images import ScanFile
from autograde.workflow.scan import assign, type_in

from support.commands import run
from support.exams import given
from support.pen import PIXELS, blank_sheet, saved

ONE_PAGE = "scannable = true\n[print]\nduplex = false\n"
QUIZ = ONE_PAGE + given("[[[-13,-15],[6,9]],[[-21,-22],[0,-1]]]", "move = 1, pruned = 3")
NODES = '[[question]]\nid = "r"\nkind = "minimax"\nbranching = 2\ndepth = 4\nask = { nodes = 14 }\n'
WIDTH, HEIGHT, LETTER_HEIGHT = 1654, 2339, 2200


def answered(made, number=1, move="1"):
    """Move 1 is right, and L4, L7 and L8 are pruned."""
    sheet = blank_sheet(made, number)
    return sheet.fill(sheet.after(move), *map(sheet.under, ("L4", "L7", "L8"))).image


def scan(made, *files):
    return autograde.scan_files(made.folder, files)


def outcome(scanned):
    return [(page.student, page.status) for page in scanned.pages]


def picture(made, image):
    return saved(made, "picture.jpg", image, quality=90)


def zipped(made, members, name="stack.zip"):
    with ZipFile(made.home / name, "w", ZIP_DEFLATED) as archive:
        for member, data in members.items():
            archive.writestr(member, data)
    return made.home / name


def whited_out(image, left, top, right, bottom):
    ImageDraw.Draw(image).rectangle([PIXELS * edge for edge in (left, top, right, bottom)], 255)
    return image


def smudged(image):
    for x, y in code_corners(SIZES[0]):
        whited_out(image, x, y, x + CODE, y + CODE)
    return image


def test_a_heic_picture_is_opened_and_its_code_is_read(exam):
    [page] = scan(exam(QUIZ), Path(__file__).parents[1] / "data/sheet.heic").pages
    assert "from another exam" in page.cause


def test_a_zip_is_read_in_natural_order_and_its_unfit_members_are_named(exam):
    made = exam(QUIZ)
    first = saved(made, "a.webp", answered(made), method=0)
    members = {
        "in/10.jpg": picture(made, answered(made, 2)).read_bytes(),
        "in/9.webp": first.read_bytes(),
        "__MACOSX/in/9.webp": b"",
        "in/.DS_Store": b"",
        "in/Thumbs.db": b"",
        "../notes.txt": b"notes",
        "more.zip": zipped(made, {"x": b""}, "more.zip").read_bytes(),
    }
    scanned = scan(made, zipped(made, members), first)
    assert outcome(scanned) == [("a", "read"), ("b", "read"), ("a", "duplicate")]
    assert scanned.pages[0].file.endswith("stack.zip/in/9.webp") and scanned.pages[2].scan == 1
    notes, inner = scanned.refused
    assert "notes.txt: it is damaged" in notes and "more.zip: a zip inside" in inner
    assert made.scores() == {"a": 4, "b": 4}


def test_unfit_zips_are_refused_by_name(exam, monkeypatch):
    made = exam(QUIZ)
    monkeypatch.setattr(archives, "MAX_MEMBERS", 2)
    monkeypatch.setattr(archives, "_SMALL_UNPACKED_BYTES", 1000)
    plain = zipped(made, {"a.png": b"some bytes"}).read_bytes()
    locked = bytearray(plain)
    locked[plain.index(b"PK\x01\x02") + 8] |= 1
    unfit = {
        "is locked": made.file(bytes(locked), "locked.zip"),
        "zip is damaged": made.file(plain[:-30], "cut.zip"),
        "damaged in the zip": made.file(plain[:37] + b"??" + plain[39:], "spoilt.zip"),
        "no files": zipped(made, {}, "empty.zip"),
        "limit of 2 files": zipped(made, dict.fromkeys("abc", b""), "many.zip"),
        "times its size": zipped(made, {"a.png": bytes(500_000)}, "dense.zip"),
    }
    refused = scan(made, *unfit.values()).refused
    for (cause, path), said in zip(unfit.items(), refused, strict=True):
        assert cause in said and path.name in said


@pytest.mark.parametrize(("corner", "turn"), [((WIDTH, 0), 0), ((0, HEIGHT), 180)])
def test_two_pages_in_one_picture_are_two_scans(exam, corner, turn):
    made = exam(QUIZ)
    both = Image.new("L", (WIDTH + corner[0], HEIGHT + corner[1]))
    # The second sheet has the marker that the first has lost.
    both.paste(whited_out(answered(made), 520, 760, 595, 842))
    both.paste(answered(made, 2, move="2").rotate(turn), corner)
    file = picture(made, both)
    assert outcome(scan(made, file)) == [("a", "read"), ("b", "read")]
    assert outcome(scan(made, file)) == [("a", "duplicate"), ("b", "duplicate")]
    assert made.scores() == {"a": 4, "b": 3}


def test_a_mirrored_page_is_read(exam):
    made = exam(QUIZ)
    scan(made, picture(made, ImageOps.mirror(answered(made))))
    assert made.scores() == {"a": 4}


@pytest.mark.parametrize("top", [0, HEIGHT - LETTER_HEIGHT])
def test_a4_cut_to_letter_is_read_though_the_feeder_stretched_it(exam, top):
    made = exam(QUIZ)
    cut = answered(made).crop((0, top, WIDTH, top + LETTER_HEIGHT))
    scan(made, picture(made, cut.resize((WIDTH, LETTER_HEIGHT + 40))))
    assert made.scores() == {"a": 4}


def test_a_cut_page_that_cannot_be_aligned_goes_to_a_person(exam):
    made = exam(QUIZ)
    x, y = blank_sheet(made).under("L4")
    torn = whited_out(answered(made), x - 9, y - 9, x + 9, y + 9)
    [page] = scan(made, picture(made, torn.crop((0, 0, WIDTH, LETTER_HEIGHT)))).pages
    assert (page.student, page.status, page.to_type) == ("a", "review", 2)


def test_a_repeat_says_that_its_page_awaits_review(exam):
    made = exam(QUIZ)
    sheet = blank_sheet(made)
    file = picture(made, sheet.fill(sheet.after("1"), sheet.after("2")))
    scan(made, file)
    pages = scan(made, file, saved(made, "again.jpg", sheet)).pages
    assert ["awaits review" in page.cause for page in pages] == [True, True]
    type_in(made.folder, {1: {"q.move": "1"}})
    assert scan(made, file).pages[0].was_stored


def test_an_assigned_page_is_read_only_as_a_sheet_with_its_layout(exam):
    made = exam(QUIZ + NODES + NODES.replace('"r"', '"s"'), "id\na\n")
    assert outcome(scan(made, picture(made, smudged(answered(made))))) == [(None, "unidentified")]
    assign(made.folder, 1, "a", 1)
    assert made.scores() == {"a": 4}
    assign(made.folder, 1, "a", 2)
    with open_store(made.folder) as store:
        assert read_page(store, 1).cells == store.scans.scan(1).cells == {}


def test_an_answer_whose_place_is_cut_off_goes_to_a_person(exam):
    made = exam(QUIZ + NODES, "id\na\n")
    with open_store(made.folder) as store:
        lowest = max(store.scans.sheet(1).map.places, key=lambda place: place.box[3])
    cut = answered(made).crop((0, 0, WIDTH, round(PIXELS * (lowest.box[3] - 5))))
    [page] = scan(made, picture(made, cut)).pages
    assert f"{lowest.column}: its place is cut off" in page.cause
    assert made.scores() == {"a": 4}


def test_handwriting_accepted_by_one_papers_key_is_not_kept_for_another(exam):
    question = '[[question]]\nid = "q"\nkind = "minimax"\nbranching = 2\ndepth = 2\n'
    made = exam("handwriting = true\n" + ONE_PAGE + question + "ask = { value = 1 }\n")
    assert made.key["a"]["q.value"] != made.key["b"]["q.value"]
    run("print", made.folder, "--map", made.home / "map.jsonl")
    box = json.loads((made.home / "map.jsonl").read_text().splitlines()[0])
    sheet = blank_sheet(made)
    sheet.write(box, made.key["a"]["q.value"])
    scan(made, picture(made, smudged(sheet.image)))
    assign(made.folder, 1, "a", 1)
    assert made.scores() == {"a": 1}
    assign(made.folder, 1, "b", 1)
    assert made.grade()["b"]["parts"]["q.value"]["status"] == "awaiting"


@pytest.fixture(scope="module")
def quiz(exam):
    """An exam for tests that do not look at its marks, and its first page at 100 dpi."""
    made = exam(QUIZ)
    return made, answered(made).reduce(2)


def in_a_row(*images):
    return Image.fromarray(np.hstack(images))


@pytest.mark.parametrize(("name", "encoding"), [("é.png", "cp437"), ("e\u0301.png", "utf-8")])
def test_accents_are_read_in_zips_from_windows_and_macos(quiz, name, encoding):
    made, _ = quiz
    spelt = name.encode(encoding)
    stand_in = b"Q" * len(spelt)
    data = zipped(made, {stand_in.decode(): b""}).read_bytes().replace(stand_in, spelt)
    [refusal] = scan(made, made.file(data, "accents.zip")).refused
    assert "accents.zip/é.png: " in refusal


def test_print_that_shows_through_the_back_is_not_the_page(quiz):
    made, page = quiz
    back = ImageOps.mirror(page).point(lambda grey: 200 + grey // 5)
    assert outcome(scan(made, picture(made, back))) == [(None, "unidentified")]


def test_a_bent_sheet_is_one_scan(quiz):
    made, page = quiz
    y, x = np.mgrid[: page.height, : page.width].astype(np.float32)
    across = x + 65 * np.sin(2 * np.pi * x / page.width)
    bent = cv2.remap(np.asarray(page), across, y, cv2.INTER_LINEAR, borderValue=255)
    [found] = scan(made, picture(made, Image.fromarray(bent))).pages
    assert found.student == "a"


def test_too_many_sheets_in_a_picture_are_refused(quiz):
    made, page = quiz
    scanned = scan(made, picture(made, in_a_row(*[page.crop((0, 0, 400, page.height))] * 5)))
    assert not scanned.pages and "limit of 4 sheets" in scanned.refused[0]


def test_a_stop_between_two_sheets_loses_neither_and_each_has_its_own_picture(quiz):
    made, page = quiz
    file = picture(made, in_a_row(page, page.crop((0, 0, 400, page.height))))
    add = Scans.add

    def add_only_the_first(scans, found):
        if not found.sheet:
            raise OSError(28, "No space left on device")
        add(scans, found)

    with patch.object(Scans, "add", add_only_the_first), pytest.raises(AutogradeError):
        scan(made, file)
    whole, edge = scan(made, file).pages
    assert (whole.student, whole.was_stored, edge.student) == ("a", False, None)
    with open_store(made.folder) as store:
        kept = picture_path(made.folder, store.scans.scan(edge.scan).digest)
    with Image.open(kept) as shown:
        assert shown.width < shown.height and np.asarray(shown)[:, shown.width // 2 :].min() > 200


def test_every_picture_in_a_webp_is_a_page_and_a_jpeg_can_be_opened_larger(quiz):
    made, _ = quiz
    frames = (Image.new("L", (20, 20), grey) for grey in (255, 240))
    assert len(scan(made, saved(made, "two.webp", *frames)).pages) == 2
    with closing(ScanFile(picture(made, Image.new("L", (4032, 16))))) as file:
        assert [file.page(0, detail).shape[1] for detail in (1, 1.5)] == [2016, 4032]


def test_the_roster_is_read_once_for_many_batches(quiz):
    made, _ = quiz
    with patch.object(Store, "papers", autospec=True, side_effect=Store.papers) as papers:
        for _ in range(2):
            with open_store(made.folder) as store:
                assert acceptance._roster(store).enrolled_as("a")
    assert papers.call_count == 1


def test_cells_on_a_cut_page_are_not_taken_for_their_neighbours(exam):
    tree = given("[[[-13,-15],[6,9]],[[-21,-22],[0,-1]]]", "nodes = 6, value = 1")
    made = exam("handwriting = true\n" + ONE_PAGE + tree, "id\na\n")
    run("print", made.folder, "--map", made.home / "map.jsonl")
    sheet = blank_sheet(made)
    for box in map(json.loads, (made.home / "map.jsonl").read_text().splitlines()):
        sheet.write(box, made.key["a"][box["column"]].replace("pruned", "X"))
    cut = sheet.image.crop((0, HEIGHT - LETTER_HEIGHT, WIDTH, HEIGHT))
    scan(made, picture(made, cut.resize((WIDTH, LETTER_HEIGHT + 40))))
    assert made.scores() == {"a": 7}
