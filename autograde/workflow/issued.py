"""The result of building an exam, adding papers to it, or printing it again."""

from dataclasses import dataclass
from pathlib import Path

from autograde.exam.records import Paper


@dataclass(frozen=True)
class Issued:
    """The papers that were made or printed, and the files that were written."""

    folder: Path
    seed: str
    papers: list[Paper]
    files: list[Path]
    notices: list[str]
