"""A studio inside the test's own process, with staff who use its pages as a browser does."""

from contextlib import contextmanager

import pytest

import autograde
from autograde.course.store import start_course
from autograde.studio.app import open_studio
from autograde.studio.sign_in import owner_path
from autograde.web.service import Tally

from support.staff import Page, Staff
from support.thread_server import on_a_thread

ROSTER = "id,name,email\na,Student A,a@example.edu\nb,Student B,b@example.edu\n"


class Visitor(Staff):
    """One browser. `open` takes a whole path."""

    def __init__(self, app):
        self.app, self.client = app, app.test_client()

    def open(self, path="/studio/"):
        return Page(self, self.client.get(path, follow_redirects=True))


class Studio:
    def __init__(self, folder, app):
        self.folder, self.app = folder, app

    def visitor(self):
        return Visitor(self.app)

    def owner(self):
        visitor = self.visitor()
        visitor.open(owner_path(self.folder))
        return visitor

    def drop_in(self, name, blueprint, roster=ROSTER):
        """Build an exam into the course, as a command would, and return its folder."""
        inputs = self.folder.parent
        (inputs / "exam.toml").write_text(blueprint, encoding="utf-8")
        (inputs / "roster.csv").write_text(roster, encoding="utf-8")
        out = self.folder / name
        autograde.build(inputs / "exam.toml", out, roster=inputs / "roster.csv", seed=name)
        return out

    @contextmanager
    def in_browser(self, page):
        """Serve on loopback, sign this page in as the owner, and give the studio's URL."""
        with on_a_thread(self.app) as url:
            page.goto(url + owner_path(self.folder))
            yield url


@contextmanager
def studio_in(folder):
    start_course(folder)
    with open_studio(folder, False, Tally()) as app:
        yield Studio(folder, app)


@pytest.fixture
def studio(tmp_path):
    with studio_in(tmp_path / "course") as opened:
        yield opened
