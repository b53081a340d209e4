"""Fixtures: the test platform, and a studio that has approved it and connected its course."""

import itertools

import pytest
from cryptography.hazmat.primitives.asymmetric import rsa

from autograde.course.store import open_course
from autograde.lti.contexts import contexts_of
from autograde.lti.platforms import Platform, add_platform

from support.lti_keys import shared_key
from support.lti_platform import running_lms


class Connected:
    """A studio and a platform, with the studio's records of it: `platform` and `context`."""

    def __init__(self, studio, lms):
        self.studio, self.lms, self.folder = studio, lms, studio.folder
        lms.tool.key_set = lambda: studio.app.test_client().get("/lti/jwks").json
        self.platform = approve(studio.folder, lms)
        self.context = connect(studio.folder, self.platform, lms.course)

    def activity_for(self, name, maximum=100):
        """Add an activity with a column, as picking the exam with this folder's name would."""
        shelf = self.studio.app.extensions["autograde"].course.shelf()
        [number] = [each.number for each in shelf.exams if each.name == name]
        with open_course(self.folder) as course:
            query = "SELECT identity FROM exams WHERE number = ?"
            [identity] = course.db.execute(query, (number,)).fetchone()
        return self.lms.course.add_activity({"exam": identity}, identity, maximum)

    def launch(self, sub, place, **changes):
        """Launch in a browser of its own, and return the last reply."""
        return self.lms.launch(self.studio.app.test_client(), sub, place, **changes)


def approve(folder, lms):
    platform = Platform(
        name=lms.kind.title(),
        issuer=lms.issuer,
        client_id=lms.client_id,
        deployments=(lms.deployment,),
        auth_url=lms.auth_url,
        token_url=lms.token_url,
        keys_url=lms.keys_url,
        origins=(lms.url,),
    )
    with open_course(folder) as course, course.transaction():
        return add_platform(course, platform)


def connect(folder, platform, lms_course):
    query = """INSERT INTO lti_contexts (platform, deployment, id, title, state, asked_by,
        roster_url, line_items_url) VALUES (?, ?, ?, ?, 'connected', 'Teacher A', ?, ?)"""
    names = (platform.number, lms_course.lms.deployment, lms_course.id, lms_course.title)
    with open_course(folder) as course, course.transaction():
        course.db.execute(query, (*names, lms_course.roster_url, lms_course.line_items_url))
        return contexts_of(course)[-1]


@pytest.fixture
def quick_keys(monkeypatch):
    """The studio's new keys are the shared ones, in turn."""
    numbers = itertools.count(1)
    monkeypatch.setattr(rsa, "generate_private_key", lambda *_, **__: shared_key(next(numbers)))


@pytest.fixture
def lms(request, quick_keys):
    """Moodle, unless the test has `parametrize("lms", ["moodle", "canvas"], indirect=True)`."""
    with running_lms(getattr(request, "param", "moodle")) as running:
        yield running


@pytest.fixture
def connected(studio, lms):
    return Connected(studio, lms)
