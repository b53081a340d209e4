"""The sites that may register themselves, once each, and those that have asked to."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from autograde.course.staff import StaffMember
from autograde.course.store import Course
from autograde.errors import CourseError
from autograde.lti.platform_values import checked_origins, hosted_canvas
from autograde.lti.platforms import require_owner

APPROVAL_HOURS = 48
MAX_REQUESTS = 10
# Anyone can name an approved site, so this bounds the calls that a stranger can cause.
MAX_TRIES = 20
TURN_SECONDS = 30

_REQUEST_SECONDS = 7 * 24 * 60 * 60
# No host has a longer name.
_LONGEST_ORIGIN = 270


class Site(NamedTuple):
    """A site at `origin`. Once approved, its registration may name only these `origins`."""

    origin: str
    origins: tuple[str, ...]
    asked: float
    approved_until: float

    @property
    def is_approved(self) -> bool:
        return time.time() < self.approved_until


def sites_of(course: Course) -> list[Site]:
    """List the approved sites and the recent requests, the latest first."""
    query = """SELECT origin, origins, asked, approved_until FROM lti_sites
        WHERE approved_until > :now OR (NOT approved_until AND asked > :now - :kept)
        ORDER BY asked DESC"""
    rows = course.db.execute(query, {"now": time.time(), "kept": _REQUEST_SECONDS})
    return [Site(origin, tuple(origins.split()), *times) for origin, origins, *times in rows]


def approved_site(course: Course, origin: str) -> Site | None:
    """Return the site at an origin, if it may register just now."""
    approved = (site for site in sites_of(course) if site.is_approved)
    return next((site for site in approved if site.origin == origin), None)


def note_request(course: Course, origin: str) -> None:
    """List an origin for the owner. Past `MAX_REQUESTS`, the oldest request makes room."""
    if len(origin) > _LONGEST_ORIGIN:
        return
    now = time.time()
    with course.transaction():
        if approved_site(course, origin) is None:
            query = "INSERT OR REPLACE INTO lti_sites VALUES (?, '', ?, 0, 0, 0)"
            course.db.execute(query, (origin, now))
        query = """DELETE FROM lti_sites WHERE origin IN (SELECT origin FROM lti_sites
            WHERE approved_until <= ? ORDER BY asked DESC LIMIT -1 OFFSET ?)"""
        course.db.execute(query, (now, MAX_REQUESTS))


def approve_site(course: Course, member: StaffMember, address: str, others: Iterable[str]) -> Site:
    """Let the site at an address register once, within `APPROVAL_HOURS`."""
    require_owner(member, "approve a learning system")
    origin, *further = checked_origins([address, *others])
    if is_at_instructure(origin):
        further.append(hosted_canvas(origin)[1])
    now = time.time()
    site = Site(origin, checked_origins([origin, *further]), now, now + APPROVAL_HOURS * 60 * 60)
    query = "INSERT OR REPLACE INTO lti_sites VALUES (?, ?, ?, ?, 0, 0)"
    course.db.execute(query, (origin, " ".join(site.origins), now, site.approved_until))
    return site


def dismiss_site(course: Course, member: StaffMember, origin: str) -> None:
    """Take back an approval, or turn down a request."""
    require_owner(member, "turn down a learning system")
    forget_site(course, origin)


def forget_site(course: Course, origin: str) -> None:
    """Take a site off the list, with any approval that it had."""
    course.db.execute("DELETE FROM lti_sites WHERE origin = ?", (origin,))


def is_at_instructure(origin: str) -> bool:
    """Whether an origin is that of a Canvas which its makers host."""
    return origin.endswith(".instructure.com")


@contextmanager
def turn_to_register(course: Course, site: Site) -> Iterator[None]:
    """Count a try, and keep others out. If this worker is killed, that ends by itself."""
    now = time.time()
    query = """UPDATE lti_sites SET busy_until = :now + :turn, tries = tries + 1
        WHERE origin = :origin AND approved_until > :now AND busy_until <= :now AND tries < :most"""
    values = {"now": now, "turn": TURN_SECONDS, "origin": site.origin, "most": MAX_TRIES}
    if not course.db.execute(query, values).rowcount:
        raise CourseError(
            f"Another registration is under way, or {MAX_TRIES} have failed. Try again in a "
            "minute, and if this stays, ask the course's owner to approve the site again."
        )
    try:
        yield
    finally:
        course.db.execute("UPDATE lti_sites SET busy_until = 0 WHERE origin = ?", (site.origin,))
