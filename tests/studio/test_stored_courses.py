"""A course that was stored in each format opens whole."""

import shutil

import pytest

from autograde.course.roster import members_of
from autograde.course.schema import MIGRATIONS
from autograde.course.store import open_course

from support.paths import DATA
from support.studio import studio_in


@pytest.mark.parametrize("number", range(1, len(MIGRATIONS) + 1))
def test_a_stored_course_keeps_its_links_marks_extra_time_and_appeals(tmp_path, number):
    folder = shutil.copytree(DATA / f"course-{number}", tmp_path / "course")
    shutil.copytree(DATA / "format-6", folder / "mock")
    with studio_in(folder) as studio:
        with open_course(folder) as course:
            sat, waiting = members_of(course)
        assert "1 of 3" in studio.visitor().open(f"/s/{sat.token}").text
        assert "45 minutes" in studio.visitor().open(f"/s/{waiting.token}").text
        first_page = studio.owner().open().text
    assert "A stored course" in first_page and "1 appeal waits" in first_page
