"""The learning systems that the course's owner has approved, and those proposed to them."""

import msgspec

from autograde.course.staff import StaffMember
from autograde.course.store import Course
from autograde.errors import CourseError
from autograde.record import Record

MAX_PLATFORMS = 50

_TABLES_BY_CONTEXT = (
    "lti_placements",
    "lti_enrolments",
    "lti_listings",
    "lti_lookups",
    "lti_columns",
)


class Platform(Record, frozen=True, kw_only=True):
    """An approved registration. One issuer may have several, each with its own `client_id`.

    `origins` are the only ones that the server contacts for it, and that may frame its pages.
    `audience` stands in for `token_url` in a request for access, where a platform wants that.
    With `has_pasted_key`, it holds a copy of the studio's public key, and does not fetch it.
    Only one that still waits for approval is `proposed_by` anyone.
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
    return _stored(course, is_approved=True)


def proposals_of(course: Course) -> list[Platform]:
    """List the platforms that wait for the owner. They are never contacted, and open nothing."""
    return _stored(course, is_approved=False)


def platform_numbered(course: Course, number: int) -> Platform | None:
    """Return a platform, unless it is not approved or has been removed."""
    return next((each for each in platforms_of(course) if each.number == number), None)


def platform_or_proposal(course: Course, number: int) -> Platform:
    """Return a platform whether or not it is approved."""
    for platform in platforms_of(course) + proposals_of(course):
        if platform.number == number:
            return platform
    raise CourseError("that learning system has been removed.")


def add_platform(course: Course, platform: Platform) -> Platform:
    """Store a platform, as approved unless it is a proposal, and return it with its number."""
    _check_is_new(course, platform)
    [count] = course.db.execute("SELECT count(*) FROM lti_platforms").fetchone()
    if count >= MAX_PLATFORMS:
        raise CourseError(f"a course has at most {MAX_PLATFORMS} learning systems. Remove one.")
    query = "INSERT INTO lti_platforms (record, is_approved) VALUES (?, ?) RETURNING number"
    values = (msgspec.json.encode(platform), not platform.proposed_by)
    [[number]] = course.db.execute(query, values).fetchall()
    return msgspec.structs.replace(platform, number=number)


def replace_platform(course: Course, platform: Platform) -> None:
    """Store a platform, as approved, in place of the one with its number."""
    _check_is_new(course, platform)
    query = "UPDATE lti_platforms SET record = ?, is_approved = 1 WHERE number = ?"
    course.db.execute(query, (msgspec.json.encode(platform), platform.number))
    _forget_keys_and_tokens(course, platform)


def save_platform(course: Course, member: StaffMember, platform: Platform) -> Platform:
    """Store what a member has typed. The owner approves by that, and anyone else only proposes."""
    if not platform.number:
        proposer = "" if member.is_owner else member.signature
        return add_platform(course, msgspec.structs.replace(platform, proposed_by=proposer))
    require_owner(member, "approve or change a learning system")
    platform_or_proposal(course, platform.number)
    replace_platform(course, platform)
    return platform


def remove_platform(course: Course, member: StaffMember, number: int) -> Platform:
    """Remove a platform with its contexts, and return what it was. Papers and marks stay.

    So does who is who, which belongs to the issuer and serves if that is registered again.
    """
    require_owner(member, "remove a learning system")
    platform = platform_or_proposal(course, number)
    course.db.execute("DELETE FROM lti_platforms WHERE number = ?", (number,))
    _forget_keys_and_tokens(course, platform)
    _forget_contexts(course, platform)
    return platform


def require_owner(member: StaffMember, deed: str) -> None:
    """Refuse anyone but the owner, who alone decides whom the server trusts."""
    if not member.is_owner:
        raise CourseError(f"only the course's owner can {deed}.")


def twin_of(course: Course, platform: Platform) -> Platform | None:
    """Return another approved platform that a launch could not tell from this one."""
    for other in platforms_of(course):
        is_alike = (other.issuer, other.client_id) == (platform.issuer, platform.client_id)
        if is_alike and other.number != platform.number:
            return other
    return None


def _check_is_new(course: Course, platform: Platform) -> None:
    if twin := twin_of(course, platform):
        raise CourseError(
            f"“{twin.name}” already has this issuer and client ID. For a further deployment, add "
            "its ID there."
        )


def _stored(course: Course, *, is_approved: bool) -> list[Platform]:
    query = "SELECT number, record FROM lti_platforms WHERE is_approved = ? ORDER BY number"
    return [
        msgspec.structs.replace(msgspec.json.decode(record, type=Platform), number=number)
        for number, record in course.db.execute(query, (is_approved,))
    ]


def _forget_keys_and_tokens(course: Course, platform: Platform) -> None:
    course.db.execute("DELETE FROM lti_platform_keys WHERE platform = ?", (platform.number,))
    course.db.execute("DELETE FROM lti_access_tokens WHERE platform = ?", (platform.number,))


def _forget_contexts(course: Course, platform: Platform) -> None:
    contexts, values = "SELECT number FROM lti_contexts WHERE platform = ?", (platform.number,)
    columns = f"SELECT number FROM lti_columns WHERE context IN ({contexts})"
    course.db.execute(f"DELETE FROM lti_scores WHERE line_item IN ({columns})", values)
    for table in _TABLES_BY_CONTEXT:
        course.db.execute(f"DELETE FROM {table} WHERE context IN ({contexts})", values)
    course.db.execute("DELETE FROM lti_contexts WHERE platform = ?", values)
