"""The whole job, from a blueprint to a class report, on a simulated class."""

import csv
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from autograde.demo.simulated_class import simulate_class
from autograde.files import new_folder
from autograde.resources import data_folder
from autograde.tables.csv_output import write_csv
from autograde.workflow.build import build, refuse_existing
from autograde.workflow.correct import Corrected, Corrections
from autograde.workflow.grade import Graded, grade
from autograde.workflow.report import write_feedback, write_report

STUDENTS = 40
_ANSWERS = "simulated-answers.csv"


@dataclass(frozen=True)
class Demo:
    folder: Path
    graded: Graded
    corrections: list[Corrected]
    files: list[Path]


def run_demo(out: Path | None = None) -> Demo:
    """With no `out`, it takes the first free one of `demo-exam`, `demo-exam-2` and so on."""
    names = (Path("demo-exam" + f"-{n}" * (n > 1)) for n in count(1))
    folder = out or next(name for name in names if not name.exists())
    refuse_existing(folder)
    with new_folder(folder) as draft:
        graded, made = _run_exam(draft)
    graded = replace(graded, files=[folder / path.name for path in graded.files])
    opened = ("worksheets.pdf", "key.pdf", _ANSWERS, "grades.csv", "review.csv", "feedback")
    return Demo(folder, graded, made, [folder / name for name in (*opened, "report.html")])


def _run_exam(folder: Path) -> tuple[Graded, list[Corrected]]:
    blueprint = data_folder("question_bank") / "demo.toml"
    with TemporaryDirectory() as scratch:
        roster = Path(scratch, "roster.csv")
        students = [(f"s{n:02}", f"Student {n:02}") for n in range(1, STUDENTS + 1)]
        write_csv(roster, [("id", "name"), *students])
        build(blueprint, folder, roster=roster, seed="demo")
    (folder / "blueprint.toml").write_bytes(blueprint.read_bytes())

    answers = folder / _ANSWERS
    simulate_class(folder, answers, "demo", copiers=1)
    with answers.open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file))
    # Two cells as they come in real tables, so that there is something to review.
    rows[2][rows[0].index("q2.pruned")] = "05-Jun"
    rows[3][rows[0].index("q3.move")] = "not sure"
    write_csv(answers, rows)
    grade(folder, [answers])

    corrections = Corrections(folder)
    made = [
        corrections.override(
            "s02", "q2.pruned", 4, reason="The sheet itself has the right leaves."
        ),
        corrections.ties("keep", reason="Trying the rule from another textbook."),
        corrections.undo(reason="The worksheet stated that a tie prunes."),
    ]
    graded = grade(folder)
    write_feedback(folder)
    write_report(folder)
    return graded, made
