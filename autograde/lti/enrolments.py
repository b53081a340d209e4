"""Who is a student in each context, whom its roster no longer lists, and who teaches."""

from collections.abc import Iterable

from autograde.course.roster import Member, members_numbered
from autograde.course.store import Course


def is_enrolled(course: Course, context: int, sub: str) -> bool:
    """Whether a user is an active student of a context."""
    query = "SELECT 1 FROM lti_enrolments WHERE context = ? AND sub = ? AND is_active"
    return bool(course.db.execute(query, (context, sub)).fetchone())


def enrolled_in(course: Course, context: int) -> set[str]:
    """Return the `sub` of each active student of a context."""
    query = "SELECT sub FROM lti_enrolments WHERE context = ? AND is_active"
    return {sub for (sub,) in course.db.execute(query, (context,))}


def set_enrolled(course: Course, context: int, subs: Iterable[str], *, is_active: bool) -> None:
    """Make these users active or inactive students of a context."""
    query = "INSERT OR REPLACE INTO lti_enrolments VALUES (?, ?, ?)"
    course.db.executemany(query, [(context, sub, is_active) for sub in subs])


def has_taught(course: Course, issuer: str, sub: str) -> bool:
    """Whether a user has been seen as a teacher of any connected context."""
    query = "SELECT 1 FROM lti_teachers WHERE issuer = ? AND sub = ?"
    return bool(course.db.execute(query, (issuer, sub)).fetchone())


def note_teachers(course: Course, issuer: str, subs: Iterable[str]) -> None:
    """Remember teachers, since one who switches role in Moodle arrives just as a student does."""
    new = [(issuer, sub) for sub in subs if not has_taught(course, issuer, sub)]
    course.db.executemany("INSERT OR IGNORE INTO lti_teachers VALUES (?, ?)", new)


def no_longer_listed(course: Course, context: int, issuer: str) -> list[Member]:
    """List the students who are inactive in a context, but have not been marked as left."""
    query = """SELECT student FROM lti_enrolments JOIN lti_users USING (sub)
        WHERE context = ? AND issuer = ? AND NOT is_active"""
    numbers = [number for (number,) in course.db.execute(query, (context, issuer))]
    return [member for member in members_numbered(course, numbers) if not member.has_left]
