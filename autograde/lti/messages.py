"""What a platform has told us, once it has been checked."""

from typing import Literal, NamedTuple, TypeAlias

from autograde.lti.platforms import Platform

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
DEEP_LINKING_CLAIM = "https://purl.imsglobal.org/spec/lti-dl/claim/"
VERSION = "1.3.0"

# A person's role in the course. Roles in the institution or the system do not count.
Role: TypeAlias = Literal["student", "teacher", "other"]


class Person(NamedTuple):
    """Someone in a platform's course. `sub` is its id for them, and the rest may be empty."""

    sub: str
    role: Role
    name: str = ""
    email: str = ""
    student_number: str = ""

    @property
    def described(self) -> str:
        """Who they are, for the staff, from whatever the platform tells."""
        if self.name and self.email:
            return f"{self.name} ({self.email})"
        return self.name or self.email or f"User {self.sub}"


class Picking(NamedTuple):
    """A deep-linking request: where the choice is to be sent, and the `data` to send back."""

    return_url: str
    data: str | None
    takes_line_item: bool


class Launch(NamedTuple):
    """A launch that has passed every check. A service's address is empty if it is not offered.

    It has either a `resource_link`, which is the activity that was opened, or `picking`.
    """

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
    picking: Picking | None = None


class LaunchRefused(Exception):
    """A login or launch that fails a check. Its `cause` is for whoever set the platform up."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause)
        self.cause = cause
