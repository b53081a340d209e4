"""Launches that have been accepted. Each uses up its nonce, and is kept a while under a ticket.

The pages that follow a launch have the ticket in their address. So they need no cookie, and can be
reloaded.
"""

import time

import msgspec

from autograde.course.store import Course
from autograde.lti.logins import derived
from autograde.lti.messages import Launch
from autograde.lti.platforms import platform_numbered

# Longer than a login lasts, so a nonce is forgotten only once its state is refused.
TICKET_SECONDS = 1800


def ticket_for(secret: str) -> str:
    """Return the ticket of the launch whose login has this secret."""
    return derived(secret, "ticket")


def is_used(course: Course, nonce: str) -> bool:
    """Whether a launch with this nonce has been accepted."""
    query = "SELECT 1 FROM lti_launches WHERE nonce = ?"
    return bool(course.db.execute(query, (nonce,)).fetchone())


def accept(course: Course, nonce: str, ticket: str, launch: Launch) -> bool:
    """Keep a launch and forget the old ones. Return False if its nonce has been used already."""
    now = time.time()
    row = (nonce, derived(ticket, "stored"), msgspec.json.encode(launch), now + TICKET_SECONDS)
    with course.transaction():
        course.db.execute("DELETE FROM lti_launches WHERE expires < ?", (now,))
        added = course.db.execute("INSERT OR IGNORE INTO lti_launches VALUES (?, ?, ?, ?)", row)
    return added.rowcount == 1


def launch_with(course: Course, ticket: str) -> Launch | None:
    """Return a ticket's launch, unless it has run out or its deployment is no longer approved."""
    query = "SELECT record FROM lti_launches WHERE ticket_hash = ? AND expires >= ?"
    row = course.db.execute(query, (derived(ticket, "stored"), time.time())).fetchone()
    if row is None:
        return None
    launch = msgspec.json.decode(row[0], type=Launch)
    platform = platform_numbered(course, launch.platform.number)
    if platform is None or launch.deployment not in platform.deployments:
        return None
    return launch._replace(platform=platform)
