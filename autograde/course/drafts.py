"""Drafts: the blueprints of exams that are not issued yet, each in a folder with its pictures."""

from pathlib import Path
from typing import NamedTuple

from autograde.blueprint.loader import Blueprint, load_blueprint
from autograde.files import replacing

FOLDER = "drafts"
BLUEPRINT = "exam.toml"


class Draft(NamedTuple):
    """A draft. `name` is its folder's."""

    name: str
    folder: Path

    @property
    def blueprint(self) -> Path:
        return self.folder / BLUEPRINT

    def text(self) -> str:
        """Return the blueprint as it is saved, which need not be valid."""
        return self.blueprint.read_text(encoding="utf-8")

    def save(self, text: str) -> None:
        """Put this text in the blueprint's place, wholly or not at all."""
        with replacing(self.blueprint) as unfinished:
            unfinished.write_text(text, encoding="utf-8", newline="")

    def load(self) -> Blueprint:
        """Read and check the blueprint. It may name no file outside the course's folder."""
        return load_blueprint(self.blueprint)


def drafts_of(course_folder: Path) -> list[Draft]:
    """List a course's drafts, by name."""
    blueprints = sorted((course_folder / FOLDER).glob(f"[!.]*/{BLUEPRINT}"))
    return [Draft(path.parent.name, path.parent) for path in blueprints]
