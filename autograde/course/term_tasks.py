"""The term's jobs: marking the exams that have changed, and making its files."""

from collections.abc import Sequence

from autograde.analysis.term.results import Term
from autograde.course.exams import CourseExam, shelf_of
from autograde.course.jobs.tasks import Result, Step, Task, Work
from autograde.course.roster import roster_version
from autograde.course.store import Course
from autograde.course.term import online_exams, shelf_notices
from autograde.course.term_cache import outdated_exams, refresh, stored_term
from autograde.course.weighting import term_exams, weighting_of
from autograde.errors import CourseError
from autograde.exam.reading import contents_version
from autograde.words import counted
from autograde.workflow.term_files import TermFiles

_BACK = Step("Go to the term", "studio.term.overview")


class UpdateTerm(Task, frozen=True):
    """Mark each exam that has changed."""

    def run(self, work: Work) -> Result:
        _present_term(work)
        return Result("The term is up to date.", steps=[_BACK])

    def ways_out(self) -> Sequence[Step]:
        return [_BACK]

    def turn(self, exam: int | None) -> str:
        return "term"


class MakeTermFiles(UpdateTerm, frozen=True):
    """Make the tables with this `extension`, or the totals for the system named by `format`.

    Its input, if any, is that system's roster.
    """

    extension: str = "csv"
    format: str | None = None
    column: str | None = None
    key: str | None = None
    out_of: str | None = None

    def basis(self, course: Course, exam: CourseExam | None) -> str:
        exams = term_exams(course, shelf_of(course).exams)
        weighting = weighting_of(course, {each.number: str(each.number) for each in exams})
        versions = [contents_version(each.folder) for each in exams]
        return repr((versions, weighting, online_exams(course), roster_version(course)))

    def run(self, work: Work) -> Result:
        if self.format:
            files = TermFiles(
                work.output(f"term-{self.format}.csv"),
                format=self.format,
                column=self.column,
                roster=next(iter(work.uploads()), None),
                key=self.key,
                out_of=self.out_of,
            )
        else:
            names = ("gradebook", "mistakes-by-class", "mistakes-by-student")
            out, by_class, by_student = (work.output(f"{name}.{self.extension}") for name in names)
            files = TermFiles(out, by_class, by_student, out_of=self.out_of)
        files.check([])
        term, notices = _present_term(work)
        notices += files.write(term) + term.notices
        size = f"{counted(len(term.students), 'student')} and {counted(len(term.exams), 'exam')}"
        return Result(f"The term has {size}.", notices, [_BACK])


def _present_term(work: Work) -> tuple[Term, list[str]]:
    shelf = shelf_of(work.course)
    refresh(work.course, outdated_exams(work.course, shelf.exams), work.progress)
    term = stored_term(work.course, shelf.exams)
    if term is None:
        raise CourseError("The course has no exams yet. Issue one first.")
    return term, shelf_notices(work.course, shelf)
