"""A course to explore in the studio: two marked exams, a mock that is open, and a draft."""

from pathlib import Path

from autograde.course.exams import shelf_of
from autograde.course.offers import Offer, set_offer
from autograde.course.roster import add_students
from autograde.course.settings import change_settings
from autograde.course.starting.presets import from_preset
from autograde.course.store import open_course, start_course
from autograde.demo.simulated_class import simulate_class
from autograde.resources import presets
from autograde.tables.roster import Student
from autograde.workflow.build import build
from autograde.workflow.grade import grade
from autograde.workflow.schedule import schedule

# The preset of each exam, by its folder. Exams that are issued in one second go by these names.
_ON_PAPER = {"1-quiz": "quiz", "2-midterm": "midterm"}
_MOCK = "3-mock"
_MOCK_MINUTES = 20


def make_course(folder: Path, students: list[Student]) -> None:
    """Make the course in a new folder, with simulated answers from these students."""
    start_course(folder)
    for name, preset in _ON_PAPER.items():
        _mark_on_paper(folder / name, preset, students)
    build(presets()["gate-mock"], folder / _MOCK, students=students, seed="demo mock")
    schedule(folder / _MOCK, minutes=_MOCK_MINUTES, mock=True, feedback="submit")
    from_preset(folder, "final")
    with open_course(folder) as course:
        change_settings(course, "Game trees (simulated)", address="")
        with course.transaction():
            add_students(course, students)
        for exam in shelf_of(course).exams:
            offer: Offer = "feedback" if exam.name in _ON_PAPER else "online"
            set_offer(course, exam, offer, confirm=lambda doubts: None)


def _mark_on_paper(folder: Path, preset: str, students: list[Student]) -> None:
    answers = folder / "simulated-answers.csv"
    build(presets()[preset], folder, students=students, seed=f"demo {preset}")
    simulate_class(folder, answers, "demo")
    grade(folder, [answers])
    schedule(folder, feedback="now", on_paper=True)
