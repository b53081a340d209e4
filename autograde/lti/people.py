"""What a platform's roles make of someone: a student of the course, a teacher of it, or neither."""

import re
from collections.abc import Iterable

from autograde.lti.messages import Role

# A role in the course: its URI, that of one of its sub-roles, LTI 1's URN, or its bare name.
_COURSE_ROLE = re.compile(
    r"(?:http://purl\.imsglobal\.org/vocab/lis/v2/membership[#/]|urn:lti:role:ims/lis/)?"
    r"(?P<principal>[A-Za-z]+)(?:[#/][A-Za-z]+)?"
)
_TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"
_TEACHING = {"Instructor", "TeachingAssistant"}


def role_among(roles: Iterable[str]) -> Role:
    """Return someone's role in the course. Roles in the institution or the system do not count.

    Whoever is both is a student, since they have an exam to sit and must not see others early. A
    teaching assistant is a teacher. Observers, designers and Canvas's test student are neither.
    """
    given = set(roles)
    if _TEST_USER in given:
        return "other"
    held = {found["principal"] for role in given if (found := _COURSE_ROLE.fullmatch(role))}
    if "Learner" in held:
        return "student"
    return "teacher" if held & _TEACHING else "other"
