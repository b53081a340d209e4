"""Exams stay ordinary exam folders inside a course."""

import os
import shutil
import sys

import pytest

import autograde
from autograde.exam.schema import MIGRATIONS

from support.paths import DATA
from support.site import QUIZ


def token_of(folder, student="a"):
    links = autograde.links(folder, "http://localhost")
    return next(link.url.rpartition("/")[2] for link in links if link.student == student)


def test_each_link_saves_into_its_own_exam(studio):
    folders = [studio.drop_in(name, QUIZ) for name in ("first", "Zweite Prüfung")]
    client = studio.visitor().client
    for value, folder in enumerate(folders):
        answers = {"answers": {"q.value": str(value)}}
        assert client.post(f"/api/p/{token_of(folder)}", json=answers).status_code == 200
    saved = [client.get(f"/api/p/{token_of(folder)}").json["answers"] for folder in folders]
    assert saved == [{"q.value": "0"}, {"q.value": "1"}]
    assert "Student A" in studio.owner().open("/studio/exams/Zweite Prüfung").text
    assert client.get("/api/p/unknown").status_code == 404


def test_a_copy_never_takes_the_answers_of_its_original(studio):
    original = studio.drop_in("quiz", QUIZ)
    token, client = token_of(original), studio.visitor().client
    shutil.copytree(original, studio.folder.parent / "copy")
    assert client.get(f"/api/p/{token}").status_code == 200
    shutil.move(studio.folder.parent / "copy", studio.folder / "a copy")
    client.post(f"/api/p/{token_of(original, 'b')}", json={"answers": {"q.value": "1"}})
    assert len(autograde.grade(original).scores) == 1
    assert studio.owner().client.get("/studio/exams/a copy").status_code == 404


def test_a_copy_does_not_take_over_while_its_original_cannot_be_read(studio):
    original, course = studio.drop_in("quiz", QUIZ), studio.app.extensions["autograde"].course
    course.shelf()
    shutil.copytree(original, studio.folder / "a copy")
    whole = (original / "exam.db").read_bytes()
    (original / "exam.db").write_bytes(whole[: len(whole) // 2])
    assert course.shelf().exams == []
    (original / "exam.db").write_bytes(whole)
    assert [exam.name for exam in course.shelf().exams] == ["quiz"]


def test_an_exam_in_the_place_of_another_is_not_taken_for_it(studio):
    database, course = (
        studio.drop_in("quiz", QUIZ) / "exam.db",
        studio.app.extensions["autograde"].course,
    )
    [before] = course.shelf().exams
    # A new file often gets the inode of one just deleted. Overwriting makes sure of that.
    database.write_bytes((studio.drop_in(".new", QUIZ) / "exam.db").read_bytes())
    [after] = course.shelf().exams
    assert after.number != before.number


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows such a name")
def test_a_folder_whose_name_is_not_text_stops_nothing_else(studio):
    studio.drop_in("quiz", QUIZ).rename(studio.folder / os.fsdecode(b"caf\xe9"))
    [warning] = studio.owner().open().warnings
    assert "Rename it" in warning


def test_the_root_page_and_the_health_check_are_of_the_course(studio):
    visitor = studio.visitor()
    page = visitor.open("/")
    assert page.root.xpath("string(//h1)") == "course" and "private link" in page.text
    assert page.root.xpath("//main//a[@href='/studio/']")
    assert visitor.client.get("/healthz").status_code == 200
    (studio.folder / "course.db").unlink()
    assert visitor.client.get("/healthz").status_code == 503


def test_the_first_page_says_why_a_folder_is_left_out_and_the_others_still_work(studio):
    shutil.copytree(studio.drop_in("quiz", QUIZ), studio.folder / "quiz copy")
    (studio.folder / "broken").mkdir()
    (studio.folder / "broken/exam.db").write_text("half of a file")
    page = studio.owner().open()
    assert "2 papers" in page.text and str(studio.folder) not in page.text
    broken, copy = page.warnings
    assert "“broken” is left out" in broken and "a copy of “quiz”" in copy


@pytest.mark.parametrize("number", range(1, len(MIGRATIONS) + 1))
def test_an_exam_of_any_release_can_be_dropped_in(studio, number):
    shutil.copytree(DATA / f"format-{number}", studio.folder / "old")
    owner = studio.owner()
    assert owner.open().warnings == []
    for tab in ("", "/files", "/history", "/report"):
        assert owner.open(f"/studio/exams/old{tab}").refusal == ""


def test_the_address_setting_starts_the_links_and_a_bad_one_is_kept_for_mending(studio):
    page = studio.owner().open("/studio/settings")
    page = page.press("Save", {"title": "Games", "address": "exams.example.edu"})
    assert "https://" in page.refusal and page.form("Save")[1]["title"] == "Games"
    assert len(page.warnings) == 1
    page = page.press("Save", {"address": "https://exams.example.edu/"})
    assert page.warnings == [] and page.text.startswith("Settings: Games")
