"""The sites that may register themselves, once each, and those that have asked to.

A site also serves its users' files, so an upload could pass for its configuration and name keys of
its own. So a registration needs the approval's code, or a configuration where no upload can be.
"""

import secrets
import time
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import urlsplit

from autograde.course.staff import StaffMember
from autograde.course.store import Course
from autograde.lti.platform_values import checked_origins, hosted_canvas, moodle_root
from autograde.lti.platforms import require_owner

APPROVAL_HOURS = 48
MAX_REQUESTS = 10

_REQUEST_SECONDS = 7 * 24 * 60 * 60
# No host has a longer name.
_LONGEST_ORIGIN = 270
_MOODLE_CONFIGURATION = "/mod/lti/openid-configuration.php"
_OTHER_CONFIGURATIONS = (
    "/api/lti/security/openid-configuration",
    "/.well-known/openid-configuration",
    "/openid-configuration",
)


class Site(NamedTuple):
    """A site at `origin`. Once approved, its registration may name only these `origins`.

    `root` is the path at which a Moodle would be installed there. Only the owner sees the `code`.
    """

    origin: str
    origins: tuple[str, ...]
    root: str
    code: str
    asked: float
    approved_until: float

    @property
    def is_approved(self) -> bool:
        return time.time() < self.approved_until

    def has_code(self, code: str) -> bool:
        """Whether this is the code of the site's approval."""
        return bool(code) and secrets.compare_digest(code.encode(), self.code.encode())

    def is_own_configuration(self, url: str) -> bool:
        """Whether an address at the site is one that only its own software answers."""
        return urlsplit(url).path in (self.root + _MOODLE_CONFIGURATION, *_OTHER_CONFIGURATIONS)


def sites_of(course: Course) -> list[Site]:
    """List the approved sites and the recent requests, the latest first."""
    query = """SELECT origin, origins, root, code, asked, approved_until FROM lti_sites
        WHERE approved_until > :now OR (NOT approved_until AND asked > :now - :kept)
        ORDER BY asked DESC"""
    rows = course.db.execute(query, {"now": time.time(), "kept": _REQUEST_SECONDS})
    return [Site(origin, tuple(origins.split()), *rest) for origin, origins, *rest in rows]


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
            query = "INSERT OR REPLACE INTO lti_sites VALUES (?, '', '', '', ?, 0)"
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
    origins, now = checked_origins([origin, *further]), time.time()
    until = now + APPROVAL_HOURS * 60 * 60
    site = Site(origin, origins, moodle_root(address), secrets.token_hex(16), now, until)
    query = "INSERT OR REPLACE INTO lti_sites VALUES (?, ?, ?, ?, ?, ?)"
    course.db.execute(query, (origin, " ".join(origins), site.root, site.code, now, until))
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
