"""Where the course's exams stand in a platform's courses."""

from typing import NamedTuple

from autograde.course.store import Course


class Placement(NamedTuple):
    """An exam as an activity of a context.

    Between the picking of the exam and the first launch, its `resource_link` is empty, and so is its
    `line_item_url` until that is looked up. A duplicated activity is a placement of its own.
    """

    number: int
    context: int
    exam: int
    resource_link: str
    line_item_url: str


def placements_of(course: Course) -> list[Placement]:
    """List every placement, oldest first."""
    query = """SELECT number, context, exam, resource_link, line_item_url FROM lti_placements
        ORDER BY number"""
    return [Placement._make(row) for row in course.db.execute(query)]
