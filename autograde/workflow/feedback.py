"""The `feedback` job: a PDF for each student that explains their marks."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from autograde.display.advice import Advice
from autograde.display.spreadsheets import key_cells
from autograde.drawing.scene import Picture
from autograde.errors import ExamError, quote
from autograde.exam.folder import refuse_own_file
from autograde.exam.marks import StudentMarks
from autograde.exam.store import Store, open_store
from autograde.files import AnyPath
from autograde.grading.marker import Marker
from autograde.kinds import all_lessons
from autograde.parallel import Progress, no_progress
from autograde.printing.box_cuttings import box_cutting
from autograde.printing.feedback import Teaching, feedback_pages
from autograde.printing.fresh_trees import FreshTree
from autograde.printing.pages import PageComposer
from autograde.printing.print_runs import PrintOptions
from autograde.printing.scan_pictures import marked_page, picture_of
from autograde.question.model import Question
from autograde.remedies import Message, Remedy, joined
from autograde.responses.read_boxes import ReadBox, answer_boxes
from autograde.responses.scan_stack import Page
from autograde.words import counted
from autograde.workflow.drills import Drills
from autograde.workflow.stale_feedback import remove_stale_feedback

_WEB_ADDRESS = re.compile(r"https?://[^\s/?#]+[^\s?#]*")


class _StudentWork(NamedTuple):
    """One student's marks, the scanned pages to show them on, and their handwritten boxes."""

    marks: StudentMarks
    scans: list[Page]
    boxes: list[ReadBox]


class _Wishes(NamedTuple):
    """What is asked of everyone's feedback, as `write_feedback` describes it."""

    drills: Drills
    working: bool
    practice_url: str

    def fresh_tree(self, question: Question, advice: Advice) -> FreshTree | None:
        """Return the question to try after some advice, with any link to practice."""
        url = self.practice_url.rstrip("/")
        if drill := self.drills.after(question, advice, linked=bool(url)):
            return FreshTree(drill.question, url + drill.address if drill.address else "")
        return None


def write_feedback(
    folder: AnyPath,
    *,
    out: AnyPath | None = None,
    students: Sequence[str] = (),
    scans: bool = False,
    working: bool = False,
    practice_url: str = "",
    options: PrintOptions | None = None,
    jobs: int = 1,
    progress: Progress = no_progress,
) -> tuple[list[Path], list[str]]:
    """Write each student's feedback, and return the files and any notices.

    `out` is a folder that gets a PDF for each student, or one `.pdf` for them all. A folder loses
    the feedback of those who no longer have marks. `scans` adds each student's scanned pages.
    `working` shows the working for right answers too. `practice_url` is the address of a service
    that offers practice, to which each question to try then links.
    """
    if practice_url and not _WEB_ADDRESS.fullmatch(practice_url):
        raise ExamError(
            f"{quote(practice_url)} is not the address of a service. Give one such as "
            "https://exams.example.edu."
        )
    target = Path(folder, "feedback") if out is None else Path(out)
    refuse_own_file(target)
    is_one_file = target.suffix.lower() == ".pdf"
    options = options or PrintOptions()
    if not is_one_file:
        options = replace(options, duplex=False)
    with open_store(Path(folder)) as store:
        with store.transaction(writes=False):
            marker = Marker(store)
            marked = marker.marked_ids()
            if marked and (unknown := set(students).difference(marked)):
                raise ExamError(
                    Message(
                        f"{quote(min(unknown))} has no marks. See ",
                        Remedy.MARKS_FILE,
                        " for the ids.",
                    )
                )
            notices = [] if is_one_file else remove_stale_feedback(store, target, marked)
            if not marked:
                refusal = Message(f"{store.path.parent} has no answers yet. ", Remedy.GRADE_FIRST)
                raise ExamError(joined(" ", [refusal, *notices]))
            shown = _scans_by_student(marker, Path(folder), students or marked) if scans else {}
            boxes: dict[str, list[ReadBox]] = {}
            for box in answer_boxes(marker.stack.pages):
                boxes.setdefault(box.page.student, []).append(box)
            work = {
                student: _StudentWork(
                    marker.mark(student), shown.get(student, []), boxes.get(student, [])
                )
                for student in students or marked
            }
        run = options.run(store, jobs)
        pages_of = partial(_pages_of, _Wishes(Drills(store), working, practice_url))
        if papers := [paper for paper in marker.papers if paper.student in work]:
            notices += run.font_notices(store, papers)
    if waiting := sum(len(own.marks.awaiting) for own in work.values()):
        notices.append(
            f"{counted(waiting, 'answer is', 'answers are')} still to be marked by a person, or "
            "typed in from a scan. Each is shown as awaiting marking."
        )
    if is_one_file:
        run.to_file(pages_of, list(work.values()), target, progress)
        return [target], notices
    return run.to_files(pages_of, work, target, progress, among=marked), notices


def _scans_by_student(
    marker: Marker, folder: Path, students: Sequence[str]
) -> dict[str, list[Page]]:
    """Return each student's scanned pages that count and can be drawn on, in printed order."""
    found: dict[str, list[Page]] = {student: [] for student in students}
    for page in sorted(marker.stack.pages, key=lambda page: page.page):
        has_answer_places = page.places and page.scan.sheet and page.scan.is_aligned
        is_wanted = page.student in found and page.counts and has_answer_places
        if is_wanted and picture_of(folder, page).is_file():
            found[page.student].append(page)
    return found


def _pages_of(
    wishes: _Wishes, store: Store, composer: PageComposer, work: _StudentWork
) -> list[Picture]:
    """Draw one student's feedback, and then their scans with the marks on them."""
    marks, is_duplex = work.marks, composer.printing.duplex
    as_marked, as_printed = marks.variants(store.questions), marks.variants(store.issued)
    questions = list(zip(as_marked, as_printed, strict=True))
    pad = is_duplex and not work.scans
    cover = store.covers.over(store.exam.cover, next(iter(marks.papers.values())))
    teaching = Teaching(all_lessons(), wishes.fresh_tree, wishes.working)
    appeals = store.appeals.of(marks.student)
    cuttings = ((box, box_cutting(store.path.parent, box.page, box.column)) for box in work.boxes)
    writing = [(box, jpeg) for box, jpeg in cuttings if jpeg]
    pages = list(
        feedback_pages(
            composer,
            cover,
            marks,
            questions,
            pad=pad,
            teaching=teaching,
            appeals=appeals,
            writing=writing,
        )
    )
    if work.scans:
        keys: dict[str, str] = {}
        for question in as_marked:
            keys |= key_cells(question.posed, question.key)
        for scan in work.scans:
            picture = picture_of(store.path.parent, scan)
            pages.append(marked_page(composer, picture, scan, marks.parts, keys))
    if is_duplex and len(pages) % 2 == 1:
        blank_page = pages[-1]._replace(items=())
        pages.append(blank_page)
    return pages
