"""A platform's courses, which LTI calls contexts. One gets nothing until it is connected."""

from typing import Literal, NamedTuple, TypeAlias

from autograde.course.store import Course

ContextState: TypeAlias = Literal["asked", "connected", "declined"]

_SELECT = """SELECT number, platform, deployment, id, title, state, asked_by, roster_url,
    line_items_url FROM lti_contexts"""


class Context(NamedTuple):
    """A course of a platform. `asked_by` names the teacher whose launch first came from it."""

    number: int
    platform: int
    deployment: str
    id: str
    title: str
    state: ContextState
    asked_by: str
    roster_url: str
    line_items_url: str


def contexts_of(course: Course) -> list[Context]:
    """List every context that has asked to be connected, oldest first."""
    return [Context._make(row) for row in course.db.execute(f"{_SELECT} ORDER BY number")]
