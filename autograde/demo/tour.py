"""The `demo` job: every step from a blueprint to a class report, on a simulated class."""

import csv
from dataclasses import dataclass, replace
from pathlib import Path

from autograde.demo.course import make_course
from autograde.demo.simulated_class import simulate_class
from autograde.files import new_folder
from autograde.remedies import Reword
from autograde.resources import data_folder
from autograde.tables.csv_output import write_csv
from autograde.tables.roster import Student
from autograde.workflow.build import build, refuse_existing
from autograde.workflow.correct import Corrections
from autograde.workflow.feedback import write_feedback
from autograde.workflow.grade import Graded, grade
from autograde.workflow.history import Corrected
from autograde.workflow.report import write_report

STUDENTS = 40
_CLASS = [
    Student(f"s{n:02}", f"Student {n:02}", {"id": f"s{n:02}", "email": f"s{n:02}@example.edu"})
    for n in range(1, STUDENTS + 1)
]
_COURSE = "course"
_ANSWERS = "simulated-answers.csv"
_WORTH_OPENING = (
    "worksheets.pdf",
    "key.pdf",
    _ANSWERS,
    "grades.csv",
    "review.csv",
    "feedback",
    "report.html",
)
# Two cells as they come in real tables, so that there is something to review.
_UNREADABLE_CELLS = {"s02": {"q2.pruned": "05-Jun"}, "s03": {"q3.move": "not sure"}}


@dataclass(frozen=True)
class Demo:
    """What the demo made: its folder, the final marks, the corrections, and the files to open."""

    folder: Path
    graded: Graded
    corrections: list[Corrected]
    files: list[Path]

    @property
    def course(self) -> Path:
        """The folder of a course to explore in the studio."""
        return self.folder / _COURSE


def run_demo(out: Path | None = None, *, reword: Reword = str) -> Demo:
    """Run the demo in the new folder `out`, which appears whole or not at all.

    With no `out`, it takes the first free one of `demo-exam`, `demo-exam-2` and so on. `reword`
    words the remedies in `review.csv` and the report.
    """
    folder = out or _first_free_folder()
    refuse_existing(folder)
    with new_folder(folder) as draft:
        _build_exam(draft)
        grade(draft, [_simulate_answers(draft)])
        corrections = _make_corrections(draft)
        graded = grade(draft, reword=reword)
        write_feedback(draft)
        write_report(draft, reword=reword)
        make_course(draft / _COURSE, _CLASS)
    graded = replace(graded, files=[folder / path.name for path in graded.files])
    return Demo(folder, graded, corrections, [folder / name for name in _WORTH_OPENING])


def _first_free_folder() -> Path:
    folder, number = Path("demo-exam"), 1
    while folder.exists():
        number += 1
        folder = Path(f"demo-exam-{number}")
    return folder


def _build_exam(folder: Path) -> None:
    blueprint = data_folder("question_bank") / "demo.toml"
    build(blueprint, folder, students=_CLASS, seed="demo")
    (folder / "blueprint.toml").write_bytes(blueprint.read_bytes())


def _simulate_answers(folder: Path) -> Path:
    answers = folder / _ANSWERS
    simulate_class(folder, answers, "demo", copiers=1)
    with answers.open(encoding="utf-8", newline="") as file:
        rows = [row | _UNREADABLE_CELLS.get(row["student"], {}) for row in csv.DictReader(file)]
    header = list(rows[0])
    write_csv(answers, [header, *(list(row.values()) for row in rows)])
    return answers


def _make_corrections(folder: Path) -> list[Corrected]:
    corrections = Corrections(folder)
    return [
        corrections.override(
            "s02", "q2.pruned", 4, reason="The sheet itself has the right leaves."
        ),
        corrections.ties("keep", reason="Trying the rule from another textbook."),
        corrections.undo(reason="The worksheet stated that a tie prunes."),
    ]
