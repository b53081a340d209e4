"""Where the course's exams stand in a platform's courses."""

from typing import NamedTuple

from autograde.course.store import Course
from autograde.lti.messages import Launch


class Placement(NamedTuple):
    """An exam as an activity of a context.

    Between the picking of the exam and the first launch, its `resource_link` is empty, and so is
    its `line_item_url` until that is looked up. A duplicated activity is a placement of its own.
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


def identity_of(course: Course, exam: int) -> str:
    """Return what platforms call an exam. No other studio has an exam of that identity."""
    query = "SELECT identity FROM exams WHERE number = ?"
    return str(course.db.execute(query, (exam,)).fetchone()[0])


def exam_launched(course: Course, launch: Launch) -> int | None:
    """Return the number of the exam that an activity names, if this course has ever had it."""
    query = "SELECT number FROM exams WHERE identity = ?"
    row = course.db.execute(query, (launch.custom.get("exam"),)).fetchone()
    return int(row[0]) if row else None


def note_pick(course: Course, context: int, exam: int) -> None:
    """Record that a teacher has picked an exam, so that marks are sent even if nobody launches."""
    query = "INSERT OR IGNORE INTO lti_placements VALUES (NULL, ?, ?, '', '')"
    course.db.execute(query, (context, exam))


def note_launch(course: Course, context: int, launch: Launch) -> None:
    """Record which exam an activity has now. Any that it had before loses its gradebook column."""
    activity = {
        "context": context,
        "exam": exam_launched(course, launch),
        "link": launch.resource_link,
        "column": launch.line_item_url,
    }
    is_same_activity = """context = :context
        AND (resource_link = :link OR (line_item_url = :column AND :column != ''))"""
    outdated = f"FROM lti_placements WHERE {is_same_activity} AND exam IS NOT :exam"
    recorded = """SELECT 1 FROM lti_placements WHERE context = :context AND exam = :exam
        AND resource_link = :link AND :column IN ('', line_item_url)"""
    # Most launches change nothing, and need not wait for the writer.
    if course.db.execute(f"SELECT 1 {outdated}", activity).fetchone():
        course.db.execute(f"DELETE {outdated}", activity)
    if activity["exam"] is None or course.db.execute(recorded, activity).fetchone():
        return
    take_over_pick = """UPDATE OR IGNORE lti_placements SET resource_link = :link
        WHERE context = :context AND exam = :exam AND resource_link = ''
        AND line_item_url IN ('', :column)"""
    store = """INSERT INTO lti_placements VALUES (NULL, :context, :exam, :link, :column)
        ON CONFLICT (context, exam, resource_link)
        DO UPDATE SET line_item_url = :column WHERE :column != ''"""
    with course.transaction():
        course.db.execute(take_over_pick, activity)
        course.db.execute(store, activity)
