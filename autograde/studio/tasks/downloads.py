"""The tasks that make an exam's files for download."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from autograde.course.drafts import plain_name
from autograde.course.exams import CourseExam
from autograde.course.jobs.tasks import Result, Step, Task, Work
from autograde.course.store import Course
from autograde.display.spreadsheets import columns_to_fill, write_blank_tables
from autograde.errors import CourseError
from autograde.exam.reading import contents_version, read_store
from autograde.exam.store import open_store
from autograde.exports.formats import load_format
from autograde.printing.class_files import printed_version, update_class_files
from autograde.printing.print_runs import PrintOptions
from autograde.remedies import Message, Remedy
from autograde.studio.tasks.printing import PageSettings
from autograde.web.remedies import for_page
from autograde.words import counted
from autograde.workflow.export import export
from autograde.workflow.feedback import write_feedback
from autograde.workflow.grade import grade, open_work
from autograde.workflow.gradebook import write_gradebook
from autograde.workflow.report import write_report
from autograde.workflow.reprint import reprint

FILES = Step("Back to Files", "studio.files.overview")


class _Download(Task, frozen=True):
    """A task whose page leads back to the exam's files."""

    def ways_out(self) -> Sequence[Step]:
        return [FILES]

    def basis(self, course: Course, exam: CourseExam | None) -> str:
        if exam is None:
            return ""
        with read_store(exam.folder) as store:
            return printed_version(store)


class _OfMarks(_Download, frozen=True):
    """A task whose files change with any mark."""

    def basis(self, course: Course, exam: CourseExam | None) -> str:
        return contents_version(exam.folder) if exam else ""


def _ready(message: str, notices: Sequence[str] = ()) -> Result:
    return Result(message, notices, [FILES])


class ClassFile(_Download, frozen=True):
    """Brings one of the exam's own `CLASS_FILES` up to date."""

    name: str

    def run(self, work: Work) -> Result:
        with open_store(work.exam().folder) as store:
            papers, run = store.papers(), PrintOptions().run(store, work.processes)
            notices = run.font_notices(store, papers) if self.name.endswith(".pdf") else []
            [path] = update_class_files(store, run, papers, work.progress, [self.name])
        shutil.copyfile(path, work.output(self.name))
        return _ready(f"The file is ready, with {counted(len(papers), 'paper')}.", notices)


class AnswerTemplate(_Download, frozen=True):
    """Writes a blank table of answers. The one in the exam's folder may have been typed in."""

    def run(self, work: Work) -> Result:
        with open_store(work.exam().folder) as store, store.transaction(writes=False):
            columns, papers = columns_to_fill(store, store.columns()), store.papers()
        write_blank_tables(work.output("answers"), columns, papers)
        return Result(
            "Fill in either table, then upload it. The workbook keeps an id such as 00123 and an "
            "answer such as 7/2 just as you type them.",
            steps=[Step("Upload answers", "instructor.uploads"), FILES],
        )


class Reprint(_Download, frozen=True):
    """Prints the papers of some `students` again, or with none named, everyone's."""

    students: tuple[str, ...] = ()
    key: bool = False
    settings: PageSettings = PageSettings()

    def turn(self, exam: int | None) -> str:
        return ""

    def run(self, work: Work) -> Result:
        printed = reprint(
            work.exam().folder,
            out=work.output("reprint-key.pdf" if self.key else "reprint.pdf"),
            students=self.students,
            key=self.key,
            options=self.settings.options,
            jobs=work.processes,
            progress=work.progress,
        )
        papers = counted(len(printed.papers), "paper")
        return _ready(f"The file is ready, with {papers}.", printed.notices)


class Marks(_OfMarks, frozen=True):
    """Marks the class."""

    def run(self, work: Work) -> Result:
        graded = grade(work.exam().folder, progress=work.progress, reword=for_page)
        if not graded.scores:
            raise CourseError(Message("The exam has no answers yet. ", Remedy.GRADE_FIRST))
        for file in graded.files if graded.findings else graded.files[:1]:
            shutil.copyfile(file, work.output(file.name))
        marked = counted(len(graded.scores), "student has", "students have")
        warnings = open_work(graded.findings, graded.awaiting) + graded.notices
        return _ready(f"{marked} marks.", warnings)


class Gradebook(_OfMarks, frozen=True):
    """Writes the marks for a learning system. Its input, if any, is that system's roster."""

    system: str
    column: str | None = None
    key: str | None = None
    out_of: str | None = None

    def run(self, work: Work) -> Result:
        _, count, notices = write_gradebook(
            work.exam().folder,
            self.system,
            out=work.output(f"gradebook-{self.system}.csv"),
            column=self.column,
            roster=next(iter(work.uploads()), None),
            key=self.key,
            out_of=self.out_of,
        )
        return _ready(f"The file has the marks of {counted(count, 'student')}.", notices)


class Feedback(_OfMarks, frozen=True):
    """Writes each student's feedback: in a zip, or with `as_one` in one PDF."""

    as_one: bool = False
    working: bool = False
    scans: bool = False

    def run(self, work: Work) -> Result:
        out = work.output("feedback.pdf") if self.as_one else work.folder.scratch / "feedback"
        files, notices = write_feedback(
            work.exam().folder,
            out=out,
            scans=self.scans,
            working=self.working,
            jobs=work.processes,
            progress=work.progress,
        )
        if self.as_one:
            return _ready("The feedback is ready to print.", notices)
        _zip(out, work.output("feedback.zip"), work)
        return _ready(f"The feedback of {counted(len(files), 'student')} is ready.", notices)


class Report(_OfMarks, frozen=True):
    """Writes the class report as one web page."""

    def run(self, work: Work) -> Result:
        write_report(work.exam().folder, out=work.output("report.html"), reword=for_page)
        return _ready("The report is ready. It opens in any browser, with no connection.")


class Export(_Download, frozen=True):
    """Exports the questions of the first so many papers, or of all."""

    format: str
    variants: int | None = None

    def turn(self, exam: int | None) -> str:
        return ""

    def run(self, work: Work) -> Result:
        exam, made, notices = work.exam(), work.folder.scratch, list[str]()
        stem = f"{plain_name(exam.title, 'exam')}-{plain_name(self.format, 'export')}"
        out = made / (stem + load_format(self.format).suffix)
        count, _ = export(
            exam.folder,
            out,
            format=self.format,
            variants=self.variants,
            notify=notices.extend,
            jobs=work.processes,
            progress=work.progress,
        )
        if out.is_file() and list(made.iterdir()) == [out]:
            out.rename(work.output(out.name))
        else:
            _zip(made, work.output(f"{stem}.zip"), work)
        return _ready(f"The export has {counted(count, 'question')}.", notices)


def _zip(folder: Path, path: Path, work: Work) -> None:
    files = sorted(file for file in folder.rglob("*") if file.is_file())
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for done, file in enumerate(files, 1):
            archive.write(file, file.relative_to(folder))
            work.progress("Packing", done, len(files))
