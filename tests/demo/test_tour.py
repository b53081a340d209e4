"""The demo runs the whole job on a simulated class."""

import re

from support.commands import rows, run
from support.html_pages import Page
from support.studio import studio_in


def test_the_demo_shows_everything_and_says_that_it_is_simulated(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = run("demo").stdout
    assert "simulated" in text
    named = re.findall(r"^  (demo-exam/\S+)", text, re.MULTILINE)
    assert len(named) == 7
    assert all((tmp_path / name).exists() for name in named)
    assert len(rows(tmp_path / "demo-exam/grades.csv")) == 40
    report = Page(tmp_path / "demo-exam/report.html").text
    for expected in ("simulated", "Cronbach", "not a verdict", "Student 40", "Undo correction 2"):
        assert expected in report
    assert "studio demo-exam/course" in text
    with studio_in(tmp_path / "demo-exam/course") as studio:
        first_page = studio.owner().open().text
    assert first_page.count("feedback released") == 2 and "Drafts" in first_page
    monkeypatch.setattr("autograde.demo.tour.make_course", lambda folder, students: None)
    assert "demo-exam-2" in run("demo").stdout
