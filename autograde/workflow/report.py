"""What follows marking: each student's feedback, and the class report."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from autograde.display.spreadsheets import key_cells
from autograde.drawing.scene import Picture
from autograde.errors import ExamError, quote
from autograde.exam.folder import refuse_own_file
from autograde.exam.marks import StudentMarks
from autograde.exam.store import Store, open_store
from autograde.files import AnyPath, replacing
from autograde.grading.marker import Marker
from autograde.kinds import all_habits
from autograde.parallel import Progress, no_progress
from autograde.printing.feedback import feedback_pages
from autograde.printing.pages import PageComposer
from autograde.printing.print_runs import PrintOptions
from autograde.printing.scan_pictures import marked_page, picture_of
from autograde.remedies import Message, Remedy
from autograde.responses.scan_stack import Page
from autograde.words import counted
from autograde.workflow.correct import describe_history
from autograde.workflow.stale_feedback import remove_stale_feedback


def _marker(store: Store) -> Marker:
    marker = Marker(store)
    if not marker.marked_ids():
        raise ExamError(_no_answers(store))
    return marker


def _no_answers(store: Store) -> str:
    return Message(f"{store.path.parent} has no answers yet. ", Remedy.GRADE_FIRST)


def _feedback(
    store: Store, press: PageComposer, entry: tuple[StudentMarks, list[Page]]
) -> Iterable[Picture]:
    marks, scans = entry
    questions = list(
        zip(marks.variants(store.questions), marks.variants(store.issued), strict=True)
    )
    keys = {
        column: text for q, _ in questions for column, text in key_cells(q.posed, q.key).items()
    }
    pages = list(
        feedback_pages(
            press, store.exam.cover, marks, questions, pad=False if scans else press.printing.duplex
        )
    )
    pages += [
        marked_page(press, picture_of(store.path.parent, page), page, marks.parts, keys)
        for page in scans
    ]
    return pages + [pages[-1]._replace(items=())] * (press.printing.duplex and len(pages) % 2)


def write_feedback(
    folder: AnyPath,
    *,
    out: AnyPath | None = None,
    students: Sequence[str] = (),
    scans: bool = False,
    options: PrintOptions | None = None,
    jobs: int = 1,
    progress: Progress = no_progress,
) -> tuple[list[Path], list[str]]:
    """A PDF for each student in the folder `out`, or one for all if `out` ends in `.pdf`.

    `scans` adds each student's scanned pages. The folder loses the feedback of those who no longer
    have marks. Returns the files, and notices.
    """
    target = Path(folder, "feedback") if out is None else Path(out)
    refuse_own_file(target)
    is_one_file = target.suffix.lower() == ".pdf"
    options = options or PrintOptions()
    with open_store(Path(folder)) as store:
        with store.transaction(writes=False):
            marker = Marker(store)
            marked = marker.marked_ids()
            if marked and (unknown := set(students).difference(marked)):
                raise ExamError(f"{quote(min(unknown))} has no marks. See grades.csv for the ids.")
            notices = [] if is_one_file else remove_stale_feedback(store, target, marked)
            if not marked:
                raise ExamError(" ".join([_no_answers(store), *notices]))
            marks = {
                student: (marker.mark(student), list[Page]()) for student in students or marked
            }
            for page in sorted(marker.stack.pages, key=lambda page: page.page) if scans else ():
                is_shown = page.counts and page.places and page.scan.sheet and page.student in marks
                if is_shown and picture_of(Path(folder), page).is_file():
                    marks[page.student][1].append(page)
        run = (options if is_one_file else replace(options, duplex=False)).run(store, jobs)
        papers = [paper for paper in marker.papers if paper.student in marks]
        notices += run.font_notices(store, papers) if papers else []
    if waiting := sum(len(own.awaiting) for own, _ in marks.values()):
        notices.append(
            f"the scans have {counted(waiting, 'answer')} still to type in. Each is shown as "
            "awaiting marking."
        )
    if is_one_file:
        run.to_file(_feedback, list(marks.values()), target, progress)
        return [target], notices
    return run.to_files(_feedback, marks, target, progress, among=marked), notices


def report_page(store: Store, *, reword: Callable[[str], str] = str) -> str:
    """The class report, with causes for review put through `reword`. Call it in a transaction."""
    from autograde.analysis.class_results import analyse
    from autograde.display.class_report import render_report

    marker, corrections = _marker(store), describe_history(store)
    analysis = analyse(marker)
    findings = [entry._replace(cause=reword(entry.cause)) for entry in analysis.findings]
    analysis = replace(analysis, findings=findings)
    return render_report(store.exam.cover, analysis, marker.papers, all_habits(), corrections)


def write_report(folder: AnyPath, *, out: AnyPath | None = None) -> Path:
    """Write the class report, by default to `report.html` in the exam's folder."""
    target = Path(folder, "report.html") if out is None else Path(out)
    if target.suffix.lower() not in (".html", ".htm"):
        raise ExamError(f"{target} is not a name for a web page. End it with .html.")
    with open_store(Path(folder)) as store, store.transaction(writes=False):
        page = report_page(store)
    with replacing(target) as draft:
        draft.write_text(page, encoding="utf-8")
    return target
