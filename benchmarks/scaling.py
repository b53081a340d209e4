"""How building, grading and adding one student grow with the class. The answers are simulated."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from measure import AUTOGRADE, BLUEPRINT, build, measure

from autograde.demo.simulated_class import simulate_class

SIZES = (300, 3_000, 30_000)
# Each command that is measured on the built exam, with its arguments.
AFTER_THE_BUILD = {
    "grade": ["answers.csv"],
    "report": [],
    "add": ["--student", "late", "--name", "Late Student"],
}


def main(blueprint: Path, sizes: list[int]) -> None:
    for papers in sizes:
        with TemporaryDirectory() as scratch:
            folder = Path(scratch)
            print(
                f"{papers:6,} papers  build  {build(papers, 'exam', folder, blueprint)}", flush=True
            )
            simulate_class(folder / "exam", folder / "answers.csv", "benchmark")
            for name, arguments in AFTER_THE_BUILD.items():
                cost = measure([*AUTOGRADE, name, "exam", *arguments], folder)
                print(f"{papers:6,} papers  {name:6} {cost}", flush=True)


if __name__ == "__main__":
    for path in (BLUEPRINT, BLUEPRINT.with_name("all_nodes.toml")):
        print(path.name)
        main(path, [int(size) for size in sys.argv[1:]] or list(SIZES))
