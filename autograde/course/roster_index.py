"""Finding whom a few rows could be, without reading the whole roster.

The index only narrows the roster down, and `Candidates` decides. So an outdated key does no harm.
"""

from collections.abc import Iterable

from autograde.course.roster import members_changed_after, members_numbered, roster_version
from autograde.course.roster_matches import Candidates, search_keys
from autograde.course.store import Course
from autograde.tables.roster import Student

# Other writers wait while so many students are indexed.
_STUDENTS_AT_ONCE = 2000


def candidates_for(course: Course, rows: Iterable[Student]) -> Candidates:
    """Return the part of the roster in which to look up these rows. Call it in no transaction."""
    _catch_up(course)
    query = "SELECT student FROM roster_keys WHERE key = ?"
    keys = {key for row in rows for key in search_keys(row)}
    numbers = {number for key in keys for (number,) in course.db.execute(query, (key,))}
    return Candidates(members_numbered(course, numbers))


def _catch_up(course: Course) -> None:
    query = "SELECT coalesce(max(version), 0) FROM roster_keys_version"
    [indexed] = course.db.execute(query).fetchone()
    latest = roster_version(course)
    for start in range(indexed, latest, _STUDENTS_AT_ONCE):
        end = min(start + _STUDENTS_AT_ONCE, latest)
        members = members_changed_after(course, start, end)
        rows = [(key, each.number) for each in members for key in search_keys(each.student)]
        with course.transaction():
            course.db.executemany("INSERT OR IGNORE INTO roster_keys VALUES (?, ?)", rows)
            course.db.execute("INSERT OR REPLACE INTO roster_keys_version VALUES (1, ?)", (end,))
