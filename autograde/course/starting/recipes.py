"""Starting a draft from nothing or from the bank's recipes, and adding recipes to a draft."""

from collections.abc import Sequence
from pathlib import Path
from tomllib import TOMLDecodeError

import tomlkit

from autograde.blueprint.recipes import find_recipe, load_recipes
from autograde.course.drafts import UNTITLED, Draft, new_draft
from autograde.course.editing.arranging import appended
from autograde.course.starting.started import Started
from autograde.errors import CourseError


def from_recipes(course_folder: Path, names: Sequence[str]) -> Started:
    """Make a draft with a question for each of these shipped recipes. There may be none."""
    text = _with_recipes(tomlkit.dumps({"title": UNTITLED}), names)
    return Started(new_draft(course_folder, text).name)


def add_recipes(draft: Draft, names: Sequence[str]) -> int:
    """Append a question for each of these shipped recipes, and return the first one's position."""
    with draft.locked():
        count = draft.question_count()
        try:
            draft.save(_with_recipes(draft.text(), names))
        except TOMLDecodeError:
            raise CourseError(
                "Nothing can be added until the draft's text is mended. Go back to the draft first."
            ) from None
    return count


def _with_recipes(text: str, names: Sequence[str]) -> str:
    for name in names:
        text = appended(text, {"recipe": find_recipe(name, load_recipes()).name})
    return text
