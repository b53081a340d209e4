"""The learning systems that the course's owner has approved."""

import msgspec

from autograde.course.store import Course
from autograde.record import Record


class Platform(Record, frozen=True, kw_only=True):
    """An approved registration. One issuer may have several, each with its own `client_id`.

    `origins` are the only ones that the server contacts for it, and that may frame its pages.
    `audience` stands in for `token_url` in a request for access, where a platform wants that.
    With `has_pasted_key`, it holds a copy of the studio's public key, and does not fetch it.
    """

    number: int = 0
    name: str
    issuer: str
    client_id: str
    deployments: tuple[str, ...]
    auth_url: str
    token_url: str
    keys_url: str
    origins: tuple[str, ...]
    audience: str = ""
    has_pasted_key: bool = False
    proposed_by: str = ""


def platforms_of(course: Course) -> list[Platform]:
    """List the approved platforms."""
    rows = course.db.execute("SELECT number, record FROM lti_platforms WHERE is_approved")
    return [
        msgspec.structs.replace(msgspec.json.decode(record, type=Platform), number=number)
        for number, record in rows
    ]


def platform_numbered(course: Course, number: int) -> Platform | None:
    """Return a platform, unless it is not approved or has been removed."""
    return next((each for each in platforms_of(course) if each.number == number), None)


def add_platform(course: Course, platform: Platform) -> Platform:
    """Store a platform as approved, and return it with its number."""
    query = "INSERT INTO lti_platforms (record, is_approved) VALUES (?, 1) RETURNING number"
    [[number]] = course.db.execute(query, (msgspec.json.encode(platform),)).fetchall()
    return msgspec.structs.replace(platform, number=number)
