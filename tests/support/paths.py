"""Where the project and the tests' data are."""

from pathlib import Path

ROOT = Path(__file__).parents[2]


DATA = ROOT / "tests" / "data"
