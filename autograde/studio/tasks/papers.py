"""The tasks that make papers: issuing a draft, and adding to an exam."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from autograde.course import issuing
from autograde.course.draft_faults import fault_of, worded_fault
from autograde.course.drafts import FOLDER, Draft
from autograde.course.editing.form_words import with_labels
from autograde.course.exams import shelf_of
from autograde.course.jobs.tasks import Result, Step, Task, Work
from autograde.course.roster import members_of, students_of
from autograde.course.seats import bring_all_in_step, bring_in_step, paper_of
from autograde.errors import AutogradeError, CourseError
from autograde.exam.store import open_store
from autograde.files import replacing
from autograde.issuing.newcomers import ALREADY_HAD_ONE
from autograde.markup.plain import to_plain
from autograde.studio.tasks.downloads import FILES
from autograde.studio.tasks.printing import PageSettings
from autograde.tables.roster import Student
from autograde.web.remedies import for_page
from autograde.words import counted
from autograde.workflow.add import add_papers
from autograde.workflow.build import build
from autograde.workflow.late_papers import TABLE_IN_USE, owed_papers

_ISSUED_STEPS = (
    Step("Download the worksheets", "studio.files.download", {"name": "worksheets.pdf"}),
    Step("The key and other files", "studio.files.overview"),
    Step("Open the exam", "instructor.overview"),
)


class Issue(Task, frozen=True):
    """Issues the copy of a draft that is in its inputs: to the roster, or as numbered `papers`."""

    draft: str
    papers: int | None = None
    spares: int = 0
    settings: PageSettings = PageSettings()

    def turn(self, exam: int | None) -> str:
        return f"draft {self.draft}"

    def ways_out(self) -> Sequence[Step]:
        return [Step("Open the draft", "studio.editor.overview", {"draft": self.draft})]

    def run(self, work: Work) -> Result:
        course, copy = work.course, Draft(self.draft, work.folder.inputs)
        draft = Draft(self.draft, course.folder / FOLDER / self.draft)
        seed = issuing.seed_for(course, copy)
        if folder := issuing.exam_with_seed(course, seed):
            notices = ["An earlier attempt had already made this exam, so it was not made again."]
        elif not draft.blueprint.exists():
            raise CourseError("This draft has since been issued or deleted, so nothing was made.")
        elif issuing.fingerprint(draft) != issuing.fingerprint(copy):
            raise CourseError(
                "The draft has been edited since this job was started, so nothing was made. Open "
                "the draft, and issue it as it is now."
            )
        else:
            folder, notices = self._build(work, copy, seed)
        if not issuing.retire(draft, copy):
            notices.append(
                "The draft was edited while it was being issued. The exam does not have those "
                "edits, so the draft is kept."
            )
        notices += bring_all_in_step(course)
        with open_store(folder) as store:
            papers = counted(store.paper_count(), "paper")
        numbers = {exam.folder: exam.number for exam in shelf_of(course).exams}
        return Result(
            f"The exam is issued, with {papers}.", notices, _ISSUED_STEPS, numbers.get(folder)
        )

    def _build(self, work: Work, copy: Draft, seed: str) -> tuple[Path, list[str]]:
        students = [] if self.papers else students_of(work.course)
        if not (students or self.papers):
            raise CourseError("The roster has no students. Add some, or issue numbered papers.")
        work.progress("Making questions", 0, 0)
        try:
            cover = copy.load().cover
            with copy.confined():
                built = build(
                    copy.blueprint,
                    work.folder.scratch / "The exam",
                    students=students,
                    papers=self.papers,
                    spares=self.spares,
                    seed=seed,
                    options=self.settings.options,
                    jobs=work.processes,
                    progress=work.progress,
                )
        except AutogradeError as error:
            raise CourseError(with_labels(copy, fault_of(copy, error), for_page).message) from None
        issuing.copy_draft(copy, built.folder / issuing.BLUEPRINT_FOLDER)
        title = to_plain(cover.shown(cover.title))
        notices = [worded_fault(copy, CourseError(notice)) for notice in built.notices]
        return issuing.move_into_course(work.course, built.folder, title), notices


class AddPapers(Task, frozen=True):
    """Adds `spares`, and with `to_roster` a paper for each student who has none."""

    to_roster: bool = False
    spares: int = 0

    def ways_out(self) -> Sequence[Step]:
        return [FILES]

    def run(self, work: Work) -> Result:
        folder = work.exam().folder
        added = add_papers(
            folder,
            students=_whole_roster(work) if self.to_roster else (),
            spares=self._spares_lacking(work, folder),
            jobs=work.processes,
            progress=work.progress,
        )
        notices = [notice for notice in added.notices if not _is_for_commands(notice)]
        notices += bring_all_in_step(work.course)
        if not added.papers:
            return Result("There was no paper left to add.", notices, [FILES])
        for file in added.files:
            if file.name.startswith("worksheets-added"):
                shutil.copyfile(file, work.output(file.name))
        papers = counted(len(added.papers), "paper is", "papers are")
        return Result(f"{papers} added. Nobody else's has changed.", notices, [FILES])

    def _spares_lacking(self, work: Work, folder: Path) -> int:
        """Return `spares`, less those that an earlier run of this job finished."""
        with open_store(folder) as store:
            papers = store.papers()
        finished = papers[: len(papers) - len(owed_papers(folder, papers))]
        present, note = sum(paper.is_open for paper in finished), work.folder.inputs / "wanted"
        if not note.exists():
            with replacing(note) as unfinished:
                unfinished.write_text(str(present + self.spares))
        return max(0, int(note.read_text()) - present)


def _is_for_commands(notice: str) -> bool:
    """Whether a notice is of a list that was given, or of a file that the studio does not offer."""
    return notice.endswith(ALREADY_HAD_ONE) or notice.startswith(TABLE_IN_USE)


def _whole_roster(work: Work) -> list[Student]:
    """List the students. One who has a paper is listed as it has them, whatever has changed."""
    course, exam, students = work.course, work.exam(), []
    bring_in_step(course, exam)
    with open_store(exam.folder) as store, store.transaction(writes=False):
        for member in members_of(course):
            if paper := paper_of(course, member, exam, store):
                students.append(Student(paper.student, paper.name, paper.identifiers))
            elif not member.has_left:
                students.append(member.student)
    return students
