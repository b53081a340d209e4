"""The queue of marks. A mark waits in it for as long as it differs from the one that was sent.

So nothing is ever put in the queue, nothing can be lost from it, and only the latest mark goes.
"""

from typing import Literal, NamedTuple, TypeAlias

from autograde.course.store import Course
from autograde.lti.marks import stands_for
from autograde.lti.released_marks import Hold

State: TypeAlias = Literal["failed", "differs", "queued", "waiting", "sent", "none"]
# Besides its paper's `Hold`, what keeps a student from having a mark to send.
Obstacle: TypeAlias = Literal[
    "inactive",
    "ignored",
    "unmatched",
    "left",
    "no paper",
    "unmarked",
    "no column",
    "unconnected",
    "outside",
]

_NOT_IN_THE_COURSE = ("inactive", "ignored", "left", "outside")
_WITHOUT_A_MARK = ("no paper", "absent", "pointless")

_HOLD = """CASE WHEN NOT is_active THEN 'inactive' WHEN accounts.state = 'ignored' THEN 'ignored'
    WHEN students.number IS NULL THEN 'unmatched' WHEN has_left THEN 'left'
    WHEN seats.paper IS NULL THEN 'no paper' ELSE coalesce(marks.hold, 'unmarked') END"""
_PAPER = "coalesce(seats.exam || '/' || seats.id, '')"
_SELECT = f"""SELECT enrolments.sub, coalesce(students.id, ''),
        coalesce(students.name, accounts.name, ''), {_HOLD},
        coalesce(mark, ''), coalesce(saved, ''), coalesce(sent, ''), coalesce(sent_at, 0),
        coalesce(sent_saved, ''), coalesce(tried, ''), coalesce(stamp, 0), coalesce(tries, 0),
        coalesce(retry_at, 0), coalesce(fault, ''), coalesce(stopped, ''), found,
        coalesce(is_forced, 0), {_PAPER}, coalesce(sent_for, '')
    FROM lti_enrolments AS enrolments
    LEFT JOIN lti_users AS users ON users.issuer = :issuer AND users.sub = enrolments.sub
    LEFT JOIN lti_accounts AS accounts
        ON accounts.issuer = :issuer AND accounts.sub = enrolments.sub
    LEFT JOIN students ON students.number = users.student
    LEFT JOIN seats ON seats.student = students.number AND seats.exam = :exam
    LEFT JOIN lti_marks AS marks
        ON marks.exam = :exam AND marks.paper = seats.paper AND marks.id = seats.id
    LEFT JOIN lti_scores AS scores ON line_item = :column AND scores.sub = enrolments.sub
    WHERE enrolments.context = :context"""


class Place(NamedTuple):
    """Where an exam's marks go: a column of a context, whose users are those of the `issuer`."""

    issuer: str
    context: int
    exam: int
    column: int


class Entry(NamedTuple):
    """One user in one column. They have a `mark` to send unless there is a `hold`.

    `sent` is the last mark that is known to have arrived, for the work saved at `sent_saved`.
    `tried` is one that may have arrived since, and `stamp` the last timestamp that was used.
    `stopped` is a mark that is not tried again: for a `fault`, or else for a teacher's grade.
    `found` is the gradebook's grade. It is empty if there is none, and None until it is read back.
    A mark that `is_forced` goes even over a teacher's grade.
    `paper` names the paper that is the user's now, and `sent_for` the one whose mark last went.
    """

    sub: str
    id: str
    name: str
    hold: Hold | Obstacle
    mark: str = ""
    saved: str = ""
    sent: str = ""
    sent_at: int = 0
    sent_saved: str = ""
    tried: str = ""
    stamp: int = 0
    tries: int = 0
    retry_at: float = 0
    fault: str = ""
    stopped: str = ""
    found: str | None = None
    is_forced: bool = False
    paper: str = ""
    sent_for: str = ""

    @property
    def has_our_grade(self) -> bool:
        """Whether the gradebook may still hold a mark that went to it."""
        ours = [mark for mark in (self.sent, self.tried) if mark]
        return any(self.found is None or stands_for(self.found, mark) for mark in ours)

    @property
    def has_another_s_grade(self) -> bool:
        """Whether that mark is for a paper that is no longer the user's, or of another exam."""
        return self.sent_for != self.paper and self.has_our_grade

    @property
    def state(self) -> State:
        if self.hold and self.has_another_s_grade:
            return "differs"
        if self.hold in _NOT_IN_THE_COURSE:
            return "none"
        if self.hold in _WITHOUT_A_MARK:
            return "differs" if self.has_our_grade else "none"
        if self.hold:
            return "waiting"
        if self.stopped == self.mark:
            return "failed" if self.fault else "differs"
        if self.mark != self.sent or self.tried or self.is_forced or self.sent_for != self.paper:
            return "queued"
        return "sent" if self.found is None or stands_for(self.found, self.sent) else "differs"


def entries_at(course: Course, place: Place) -> list[Entry]:
    """List everyone who is or was a student of a context."""
    return _entries(course, place, "ORDER BY students.number IS NULL, students.number")


def entry_of(course: Course, place: Place, sub: str) -> Entry | None:
    """Return one user's entry as it stands now."""
    return next(iter(_entries(course, place, "AND enrolments.sub = :sub", sub=sub)), None)


def queue_at(course: Course, place: Place) -> list[Entry]:
    """List the entries that are queued, with those that have failed least first."""
    unsent = f"""AND mark != ''
        AND (mark IS NOT sent OR tried != '' OR is_forced OR sent_for != {_PAPER}) ORDER BY tries"""
    return [entry for entry in _entries(course, place, unsent) if entry.state == "queued"]


def _entries(course: Course, place: Place, clause: str, **values: str) -> list[Entry]:
    rows = course.db.execute(f"{_SELECT} {clause}", place._asdict() | values)
    return [Entry._make(row) for row in rows]


def change_entry(course: Course, column: int, sub: str, **values: object) -> None:
    """Store some of what is known of the sending to one user."""
    names, places = ", ".join(values), ", ".join(f":{name}" for name in values)
    query = f"""INSERT INTO lti_scores (line_item, sub, {names}) VALUES (:column, :sub, {places})
        ON CONFLICT (line_item, sub) DO UPDATE SET ({names}) = ({places})"""
    course.db.execute(query, values | {"column": column, "sub": sub})


def grades_known(course: Course, column: int) -> dict[str, str | None]:
    """Return what was last `found` for each user to whom a mark was sent, or was to be."""
    query = """SELECT sub, found FROM lti_scores
        WHERE line_item = ? AND (sent != '' OR tried != '' OR found IS NOT NULL)"""
    return dict(course.db.execute(query, (column,)))


def not_read_back(course: Course, column: int) -> list[str]:
    """List the users whose mark has been sent, and not read back since."""
    query = "SELECT sub FROM lti_scores WHERE line_item = ? AND sent != '' AND found IS NULL"
    return [sub for (sub,) in course.db.execute(query, (column,))]


def keep_grades(course: Course, column: int, grades: dict[str, str]) -> None:
    """Store grades that have changed. A mark that one of them had stopped is considered again."""
    query = """UPDATE lti_scores SET found = ?, stopped = iif(fault = '', '', stopped)
        WHERE line_item = ? AND sub = ?"""
    with course.transaction():
        course.db.executemany(query, [(grade, column, sub) for sub, grade in grades.items()])
