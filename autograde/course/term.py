"""A term from folders, each of which is an exam or a whole course."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from os import PathLike
from pathlib import Path

import msgspec

from autograde.analysis.term.results import Term
from autograde.analysis.term.summary import summarise
from autograde.analysis.term.weights import ExamGroup, Weighting, blocks_of
from autograde.course.exams import Shelf, shelf_of
from autograde.course.offers import offers_of
from autograde.course.put_away import exams_out_of_term
from autograde.course.roster import Member, members_of
from autograde.course.seats import roster_ids
from autograde.course.store import Course, is_course, open_course
from autograde.course.weighting import term_exams, weighting_of
from autograde.errors import ExamError, quote
from autograde.exam.reading import identity_of, read_store
from autograde.exam.records import now
from autograde.files import AnyPath
from autograde.markup.plain import to_plain
from autograde.parallel import Progress, no_progress
from autograde.words import listed
from autograde.workflow.term import SummarisedExam, work_out_term
from autograde.workflow.term_files import TermFiles

MAX_EXAMS = 500


def term(
    folders: AnyPath | Sequence[AnyPath],
    *,
    weights: Mapping[str, str | int] | None = None,
    groups: Sequence[ExamGroup] = (),
    drop: int | None = None,
    no_paper_is_zero: bool | None = None,
    out: AnyPath | None = None,
    mistakes: AnyPath | None = None,
    student_mistakes: AnyPath | None = None,
    format: str | None = None,
    column: str | None = None,
    roster: AnyPath | None = None,
    key: str | None = None,
    out_of: object = None,
    progress: Progress = no_progress,
) -> Term:
    """Work out each student's total over the exams in `folders`, and write any files named.

    A course stands for its exams, with its saved weights unless `weights`, `groups` or `drop` is
    given. These name an exam by its folder, or several by a pattern such as `quiz*`.
    """
    given = [folders] if isinstance(folders, str | PathLike) else folders
    found = _gather([Path(folder) for folder in given])
    names = _names(found.folders)
    if weights or groups or drop is not None:
        weighting = _by_name(Weighting(weights or {}, groups, drop or 0), names)
    else:
        weighting = _saved_weighting(found.shelves, names)
    if no_paper_is_zero is not None:
        weighting = msgspec.structs.replace(weighting, no_paper_is_zero=no_paper_is_zero)
    outputs = [None if path is None else Path(path) for path in (out, mistakes, student_mistakes)]
    download = None if roster is None else Path(roster)
    files = TermFiles(outputs[0], outputs[1], outputs[2], format, column, download, key, out_of)
    # Marking can take minutes, so whatever can be refused is refused first.
    blocks_of(weighting, list(names.values()))
    files.check(found.folders)

    moment, exams = now(), []
    for folder, name in names.items():
        with read_store(folder) as store:
            title = to_plain(store.exam.cover.shown(store.exam.cover.title))
            summary = summarise(store, moment, progress, f"Marking {name}")
        ids, is_online = found.ids.get(folder, {}), folder in found.online
        exams.append(SummarisedExam(name, title, folder, summary, ids, is_online))
    result = term_with_roster(exams, weighting, moment, found.members)
    return replace(result, notices=found.notices + result.notices + files.write(result))


def term_with_roster(
    exams: Sequence[SummarisedExam], weighting: Weighting, moment: str, members: Sequence[Member]
) -> Term:
    """Work out a term for those on a course's roster who have not left, and any others."""
    enrolled = [member.student for member in members if not member.has_left]
    leavers = {member.id for member in members} - {student.id for student in enrolled}
    return work_out_term(exams, weighting, moment, roster=enrolled, leavers=leavers)


def online_exams(course: Course) -> list[int]:
    """List the numbers of the exams that a course offers to be answered in the browser."""
    return sorted(exam for exam, offer in offers_of(course).items() if offer == "online")


def shelf_notices(course: Course, shelf: Shelf) -> list[str]:
    """Return a notice for each folder of a course that cannot be counted, or is put away."""
    notices = [f"“{name}” is in no total: {fault}" for name, fault in shelf.faults.items()]
    left_out = exams_out_of_term(course)
    if labels := [f"“{exam.label}”" for exam in shelf.exams if exam.number in left_out]:
        notices.append(f"Put away, and so in no total: {listed(labels)}.")
    return notices


@dataclass
class _Found:
    """The exams' whole paths, each once and in order, with the courses that they came from.

    `ids` has the `roster_ids` of each exam of a course. `online` has those that it offers online.
    """

    folders: list[Path] = field(default_factory=list)
    shelves: dict[Path, Shelf] = field(default_factory=dict)
    members: list[Member] = field(default_factory=list)
    ids: dict[Path, dict[str, str | None]] = field(default_factory=dict)
    online: set[Path] = field(default_factory=set)
    notices: list[str] = field(default_factory=list)


def _gather(given: Iterable[Path]) -> _Found:
    found, folders = _Found(), []
    for folder in given:
        if not is_course(folder):
            folders.append(folder)
            continue
        with open_course(folder) as course:
            shelf = found.shelves[folder.resolve()] = shelf_of(course)
            found.members += members_of(course)
            found.ids |= {exam.folder.resolve(): roster_ids(course, exam) for exam in shelf.exams}
            online = online_exams(course)
            found.online |= {exam.folder.resolve() for exam in shelf.exams if exam.number in online}
            folders += [exam.folder for exam in term_exams(course, shelf.exams)]
            found.notices += shelf_notices(course, shelf)
    if not folders:
        raise ExamError("there are no exams. Give their folders, or a course that has some.")
    if len(folders) > MAX_EXAMS:
        raise ExamError(f"a term has at most {MAX_EXAMS} exams. Give fewer.")
    originals: dict[str, Path] = {}
    for folder in folders:
        with read_store(folder) as store:
            original = originals.setdefault(identity_of(store), folder)
        if not original.samefile(folder):
            raise ExamError(f"{folder} and {original} are copies of one exam. Give only one.")
        if folder.resolve() in found.folders:
            found.notices.append(f"{folder} is given more than once, and counts once.")
        else:
            found.folders.append(folder.resolve())
    return found


def _names(folders: Sequence[Path]) -> dict[Path, str]:
    """Name each exam by its folder, after as many of its parents as tell it from the others."""
    names = {}
    for folder in folders:
        length, others = 1, [other.parts for other in folders if other != folder]
        while any(parts[-length:] == folder.parts[-length:] for parts in others):
            length += 1
        names[folder] = Path(*folder.parts[-length:]).as_posix()
    return names


def _by_name(weighting: Weighting, names: Mapping[Path, str]) -> Weighting:
    """Return weights in which each path or pattern has become the names that it stands for."""

    def meant(text: str) -> list[str]:
        if text in names.values():
            return [text]
        if (folder := Path(text).resolve()) in names:
            return [names[folder]]
        return [name for name in names.values() if fnmatchcase(name, text)] or [text]

    weights: dict[str, str | int] = {}
    for text, weight in weighting.weights.items():
        for name in meant(text):
            if weights.setdefault(name, weight) != weight:
                raise ExamError(f"{quote(name)} is given two weights. Give it one.")
    groups = []
    for group in weighting.groups:
        texts = [group.exams] if isinstance(group.exams, str) else group.exams
        exams = [name for text in texts for name in meant(text)]
        groups.append(msgspec.structs.replace(group, exams=exams))
    return Weighting(weights, groups, weighting.drop)


def _saved_weighting(shelves: Mapping[Path, Shelf], names: Mapping[Path, str]) -> Weighting:
    saved = []
    for folder, shelf in shelves.items():
        with open_course(folder) as course:
            exams = term_exams(course, shelf.exams)
            own = {exam.number: names[exam.folder.resolve()] for exam in exams}
            saved.append(weighting_of(course, own))
    if len(saved) > 1 and any(map(_says_anything, saved)):
        raise ExamError(
            "the weights that a course has saved do not say how it counts beside another. "
            "Give the weights for them all, or one course at a time."
        )
    return saved[0] if saved else Weighting()


def _says_anything(weighting: Weighting) -> bool:
    return any(msgspec.structs.astuple(weighting))
