"""Exams stay ordinary exam folders inside a course."""

import shutil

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
