"""A course's saved weights and order of exams. They follow an exam whose folder is renamed."""

from collections.abc import Iterable, Mapping

import msgspec
from msgspec.structs import replace

from autograde.analysis.term.weights import Weighting
from autograde.course.exams import CourseExam
from autograde.course.put_away import exams_out_of_term
from autograde.course.store import Course


def term_exams(course: Course, exams: Iterable[CourseExam]) -> list[CourseExam]:
    """Return the exams that count in the term, in the saved order. Any that it lacks come last."""
    places = dict(course.db.execute("SELECT exam, place FROM term_order"))
    left_out = exams_out_of_term(course)
    counting = [exam for exam in exams if exam.number not in left_out]
    return sorted(counting, key=lambda exam: places.get(exam.number, len(places)))


def save_order(course: Course, numbers: Iterable[int]) -> None:
    """Store the order in which these exams were sat. Call it inside a transaction."""
    course.db.execute("DELETE FROM term_order")
    course.db.executemany("INSERT INTO term_order VALUES (?, ?)", enumerate(numbers))


def weighting_of(course: Course, names: Mapping[int, str]) -> Weighting:
    """Return the saved weights of the exams with these numbers, under these names."""
    row = course.db.execute("SELECT record FROM term_weighting").fetchone()
    saved = msgspec.json.decode(row[0], type=Weighting) if row else Weighting()
    return renamed(saved, {str(number): name for number, name in names.items()})


def save_weighting(course: Course, weighting: Weighting, names: Mapping[int, str]) -> None:
    """Store weights in place of the course's. `names` gives each exam's number its name in them."""
    numbered = renamed(weighting, {name: str(number) for number, name in names.items()})
    left_out = weighting_of(course, {number: str(number) for number in exams_out_of_term(course)})
    numbered = _with_those_of(left_out, numbered)
    query = "INSERT OR REPLACE INTO term_weighting VALUES (1, ?)"
    course.db.execute(query, (msgspec.json.encode(numbered),))


def _with_those_of(left_out: Weighting, weighting: Weighting) -> Weighting:
    """Return weights in which exams that are put away keep theirs, and any group that remains."""
    members = {group.name: group.exams for group in left_out.groups}
    groups = [
        replace(group, exams=[*group.exams, *members.get(group.name, ())])
        for group in weighting.groups
    ]
    return replace(weighting, weights={**left_out.weights, **weighting.weights}, groups=groups)


def renamed(weighting: Weighting, names: Mapping[str, str]) -> Weighting:
    """Return weights with new names for their exams, and without those that have none."""
    weights = {names[old]: weight for old, weight in weighting.weights.items() if old in names}
    groups = [
        replace(group, exams=[names[old] for old in group.exams if old in names])
        for group in weighting.groups
    ]
    return replace(weighting, weights=weights, groups=groups)
