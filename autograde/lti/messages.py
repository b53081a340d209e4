"""What a platform has told us, once it has been checked."""

from typing import Literal, NamedTuple, TypeAlias

from autograde.lti.platforms import Platform

# A person's role in the course. Roles in the institution or the system do not count.
Role: TypeAlias = Literal["student", "teacher", "other"]


class Person(NamedTuple):
    """Someone in a platform's course. `sub` is its id for them, and the rest may be empty."""

    sub: str
    role: Role
    name: str = ""
    email: str = ""
    student_number: str = ""


class Launch(NamedTuple):
    """A launch that has passed every check. A service's address is empty if it is not offered."""

    platform: Platform
    deployment: str
    context_id: str
    context_title: str
    person: Person
    custom: dict[str, str]
    resource_link: str = ""
    roster_url: str = ""
    line_items_url: str = ""
    line_item_url: str = ""
    scopes: tuple[str, ...] = ()
