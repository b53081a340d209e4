"""What a draft holds, read leniently, since it must open in the editor whatever its faults."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from autograde.authoring.descriptions import Source
from autograde.authoring.spec import Kind
from autograde.blueprint.blueprint_text import Location, Raw
from autograde.blueprint.named_files import named_path
from autograde.blueprint.question_entries import over_recipe
from autograde.blueprint.recipes import Recipe, load_recipes
from autograde.blueprint.validation import kind_name
from autograde.course.drafts import Draft
from autograde.course.editing.declared import in_words
from autograde.course.editing.toml_values import parsed, value_at
from autograde.errors import FAILURES, AutogradeError
from autograde.kinds import find_kind

QUESTIONS: Location = ("question",)
INNER_LISTS = ("pool", "part")
# What a pool's members do not take from it.
_POOLS_OWN = ("id", "name", "recipe", "pool")


def dashed_keys(table: Any) -> Raw:
    """Return a table with `-` for `_` in its keys. Anything else counts as an empty table."""
    if not isinstance(table, dict):
        return {}
    return {key.replace("_", "-"): value for key, value in table.items()}


def id_of(question: Any, position: int) -> str:
    """Return a question's id, whether it is written or follows from its position."""
    keys = dashed_keys(question)
    return str(keys.get("id", keys.get("name", f"q{position + 1}")))


def title_of(kind: Kind) -> str:
    """Return a kind's plain name."""
    return kind.description.title or in_words(kind.name)


@dataclass(frozen=True)
class Entry:
    """A question, a further part or a member of a pool.

    `own` has the keys that it writes, and `inherited` those of its recipe and its pool.
    """

    location: Location
    own: Raw
    inherited: Raw

    @cached_property
    def keys(self) -> Raw:
        return self.inherited | self.own

    @property
    def list_name(self) -> str:
        """The list that it is in: `question`, `pool` or `part`."""
        return str(self.location[-2])

    @property
    def is_pool(self) -> bool:
        return "pool" in self.keys

    @cached_property
    def kind(self) -> Kind | None:
        """Its kind, unless that is unknown, or is left to the members of a pool."""
        if self.is_pool and "kind" not in self.keys:
            return None
        try:
            return find_kind(str(kind_name(self.keys)))
        except AutogradeError:
            return None

    @property
    def kind_title(self) -> str:
        if self.is_pool:
            return "Pool"
        return title_of(self.kind) if self.kind else "Unknown kind"

    @property
    def source(self) -> Source:
        if "same-tree" in self.keys:
            return "same"
        return "given" if "tree" in self.keys else "generated"

    @property
    def name(self) -> str:
        """What the editor calls it: "Question 2", or "Question 2, part 1"."""
        nouns = {"question": "Question", "pool": "alternative", "part": "part"}
        steps = zip(self.location[::2], self.location[1::2], strict=True)
        return ", ".join(f"{nouns[str(noun)]} {int(index) + 1}" for noun, index in steps)


class Contents:
    """One text of a draft. Making it raises `ValueError` if the text is not TOML."""

    def __init__(self, draft: Draft, text: str) -> None:
        self.draft, self.text, self.data = draft, text, parsed(text)

    def entries_in(self, location: Location) -> list[Entry]:
        """Return the entries of the list at a location."""
        listed = value_at(self.data, location)
        count = len(listed) if isinstance(listed, list) else 0
        return [self.entry((*location, index)) for index in range(count)]

    @cached_property
    def questions(self) -> list[Entry]:
        return self.entries_in(QUESTIONS)

    @cached_property
    def ids(self) -> list[str]:
        return [id_of(question.own, position) for position, question in enumerate(self.questions)]

    def has(self, location: Location) -> bool:
        """Whether there is an entry at a location. The exam's settings are at ()."""
        return value_at(self.data, location) is not None

    def entry(self, location: Location) -> Entry:
        """Return the entry at a location. A name in a list stands for a recipe."""
        written = value_at(self.data, location)
        own = {"recipe": written} if isinstance(written, str) else dashed_keys(written)
        shared = {}
        if location[-2] == "pool":
            pool = self.entry(location[:-2]).keys
            shared = {key: value for key, value in pool.items() if key not in _POOLS_OWN}
        recipe = self.recipe(own.get("recipe"))
        if recipe is None:
            return Entry(location, own, shared)
        in_force = over_recipe(shared | own, {own["recipe"]: recipe}, "plain")
        beneath = in_force | recipe | shared
        inherited = {key: beneath[key] for key in in_force if key in recipe | shared}
        if "markup" not in own and "markup" in in_force:
            inherited["markup"] = in_force["markup"]
        return Entry(location, own, inherited)

    def recipe(self, name: object) -> Raw | None:
        """Return the keys of a recipe that the draft names, if there is such a recipe."""
        found = self._recipes.get(name) if isinstance(name, str) else None
        return found.keys if found else None

    def summary_of(self, entry: Entry) -> str:
        """Return the bank's summary of an entry, unless changes may have made it untrue."""
        found = self._recipes.get(str(entry.own.get("recipe")))
        return found.summary if found and entry.own.keys() <= {"recipe", "id", "name"} else ""

    @cached_property
    def _recipes(self) -> dict[str, Recipe]:
        needed = set(_recipes_named(self.data.get("question")))
        banks = self.data.get("banks", [])
        names = banks if isinstance(banks, list) else [banks]
        with suppress(*FAILURES, ValueError), self.draft.confined():
            folders = [named_path(self.draft.folder, str(name)) for name in names]
            known = load_recipes(folders, needed=needed) if needed else {}
            return {name: known[name] for name in needed if name in known}
        return {}


def _recipes_named(listed: Any) -> Iterator[str]:
    for entry in listed if isinstance(listed, list) else []:
        if isinstance(entry, str):
            yield entry
        elif isinstance(entry, dict):
            if "recipe" in entry:
                yield str(entry["recipe"])
            for key in INNER_LISTS:
                yield from _recipes_named(entry.get(key))
