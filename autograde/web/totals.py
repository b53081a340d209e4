"""A student's total as the pages show it."""

from typing import NamedTuple

from autograde.display.solution_text import out_of
from autograde.exam.marks import StudentMarks
from autograde.printing.heading import points_text


class Total(NamedTuple):
    """A total such as "7 of 10", which includes any `bonus` and `late_penalty`.

    `awaiting` has the columns that wait for a person, and `comment` is on the whole paper.
    """

    text: str
    bonus: str
    late_penalty: str
    awaiting: list[str]
    comment: str


def total_of(marks: StudentMarks) -> Total:
    """Return a student's total, with what went into it beside the parts."""
    return Total(
        text=out_of(list(marks.parts.values()), marks.bonus - marks.late_penalty),
        bonus=points_text(marks.bonus) if marks.bonus else "",
        late_penalty=points_text(marks.late_penalty) if marks.late_penalty else "",
        awaiting=marks.awaiting,
        comment=marks.comment,
    )
