"""Exams stay ordinary exam folders inside a course."""

import shutil

import autograde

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
