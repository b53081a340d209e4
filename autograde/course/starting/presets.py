"""Starting a draft from a shipped preset, and describing each to someone who is choosing."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from autograde.blueprint.loader import load_blueprint
from autograde.course.drafts import draft_in_the_making
from autograde.course.starting.started import Started
from autograde.issuing.author import Author
from autograde.markup.plain import to_plain
from autograde.resources import presets
from autograde.tree.numbers import Number, exact
from autograde.workflow.init import copy_preset

# A preset opens with a sentence on what it is, and then tells how to build it with commands.
_OPENING_COMMENT = re.compile(r"\A(#.*\n)+\n*")
_FIRST_SENTENCE = re.compile(r"# (.*?\.)(\s|$)")


class PresetQuestion(NamedTuple):
    title: str
    points: Number


class Preset(NamedTuple):
    """A shipped blueprint, as it is offered."""

    name: str
    title: str
    summary: str
    questions: list[PresetQuestion]

    @property
    def points(self) -> Number:
        return sum(question.points for question in self.questions)


@cache
def described_presets() -> list[Preset]:
    """Describe the presets, the shortest first."""
    described = [_described(name, path) for name, path in presets().items()]
    return sorted(described, key=lambda preset: len(preset.questions))


def _described(name: str, path: Path) -> Preset:
    plan = load_blueprint(path)
    author, questions = Author(plan, plan.printing), []
    for position in range(len(plan.specs)):
        posed = author.sample(position).posed
        points = sum(exact(item.points) for item in posed.items)
        questions.append(PresetQuestion(to_plain(posed.heading), points))
    summary = _FIRST_SENTENCE.match(plan.text)
    title = to_plain(plan.cover.shown(plan.title))
    return Preset(name, title, summary[1] if summary else "", questions)


def from_preset(course_folder: Path, name: str) -> Started:
    """Make a draft of a preset, with its pictures."""
    with draft_in_the_making(course_folder, name) as draft:
        copy_preset(name, draft.blueprint)
        draft.save(_OPENING_COMMENT.sub("", draft.text()))
    return Started(draft.name)
