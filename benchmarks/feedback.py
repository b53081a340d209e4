"""The CPU time of one feedback PDF, with marking and start-up. The answers are simulated."""

from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from measure import AUTOGRADE, build, measure

from autograde.demo.simulated_class import simulate_class

PAPERS = 300
RUNS = 3

if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        build(PAPERS, "exam", folder)
        simulate_class(folder / "exam", folder / "answers.csv", "benchmark")
        measure([*AUTOGRADE, "grade", "exam", "answers.csv"], folder)
        runs = [
            measure([*AUTOGRADE, "feedback", "exam", "--out", f"run-{run}"], folder)
            for run in range(RUNS)
        ]
        print(f"{1000 * median(cost.cpu for cost in runs) / PAPERS:.1f} ms for each student")
