"""A platform's courses, which LTI calls contexts. One gets nothing until it is connected."""

from typing import Literal, NamedTuple, TypeAlias

from autograde.course.store import Course
from autograde.errors import CourseError
from autograde.lti.messages import Launch

# Of one platform, and not yet connected or declined.
MAX_REQUESTS = 50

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

    @property
    def label(self) -> str:
        return self.title or f"Course {self.id}"


def contexts_of(course: Course) -> list[Context]:
    """List every context that has asked to be connected, oldest first."""
    return [Context._make(row) for row in course.db.execute(f"{_SELECT} ORDER BY number")]


def context_of(course: Course, launch: Launch) -> Context | None:
    """Return the context that a launch came from, if it has ever asked to be connected."""
    query = f"{_SELECT} WHERE platform = ? AND deployment = ? AND id = ?"
    key = (launch.platform.number, launch.deployment, launch.context_id)
    row = course.db.execute(query, key).fetchone()
    return Context._make(row) if row else None


def connected_context(course: Course, launch: Launch) -> Context | None:
    """Return the context that a launch came from, if it is connected."""
    context = context_of(course, launch)
    return context if context and context.state == "connected" else None


def ask(course: Course, launch: Launch) -> None:
    """Record a teacher's request to have their context connected, unless too many are waiting."""
    platform, who = launch.platform.number, launch.person.described
    key = (platform, launch.deployment, launch.context_id)
    about = (launch.context_title, who, launch.roster_url, launch.line_items_url)
    count = "SELECT count(*) FROM lti_contexts WHERE platform = ? AND state = 'asked'"
    insert = "INSERT OR IGNORE INTO lti_contexts VALUES (NULL, ?, ?, ?, ?, 'asked', ?, ?, ?)"
    with course.transaction():
        if course.db.execute(count, (platform,)).fetchone()[0] < MAX_REQUESTS:
            course.db.execute(insert, key + about)


def keep_up_to_date(course: Course, context: Context, launch: Launch) -> None:
    """Store the title and the services' addresses that a connected context's launch has."""
    stored = (context.title, context.roster_url, context.line_items_url)
    given = (launch.context_title, launch.roster_url, launch.line_items_url)
    latest = tuple(new or old for new, old in zip(given, stored, strict=True))
    if latest != stored:
        query = """UPDATE lti_contexts SET title = ?, roster_url = ?, line_items_url = ?
            WHERE number = ?"""
        course.db.execute(query, (*latest, context.number))


def set_state(course: Course, number: int, state: ContextState) -> Context:
    """Connect a context or decline it, which also disconnects it. Return it as it was before."""
    with course.transaction():
        row = course.db.execute(f"{_SELECT} WHERE number = ?", (number,)).fetchone()
        if row is None:
            raise CourseError("that course is no longer listed. Reload this page.")
        course.db.execute("UPDATE lti_contexts SET state = ? WHERE number = ?", (state, number))
    return Context._make(row)
