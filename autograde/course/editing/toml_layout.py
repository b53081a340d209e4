"""A TOML text as sections and statements, each with the comments that belong to it.

tomlkit gives the comment above a heading to the table before it, so it cannot move a question.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from autograde.blueprint.blueprint_text import Location
from autograde.course.editing.toml_values import parsed

_ONE_LINE_TEXT = r""""(?:\\.|[^"\\\n])*"|'[^'\n]*'"""
_TEXT = rf'''"""(?:\\[\s\S]|[^\\])*?"{{3,5}}|\'\'\'[\s\S]*?'{{3,5}}|{_ONE_LINE_TEXT}'''
_TOKEN = re.compile(rf"{_TEXT}|#.*|[\[\]{{}}\n]")
_NAME = rf"(?:[A-Za-z0-9_-]+|{_ONE_LINE_TEXT})"
_KEY = rf"(?P<key>{_NAME}(?:[ \t]*\.[ \t]*{_NAME})*)"
_ASSIGNMENT = re.compile(rf"[ \t]*{_KEY}[ \t]*=[ \t]*")
_HEADING = re.compile(rf"[ \t]*\[(?P<listed>\[)?[ \t]*{_KEY}")
# What is left of a key that had a comment: `# depth =  # the comment`.
_EMPTIED = re.compile(r"# (?P<key>[A-Za-z0-9_-]+) =(?P<ending>[ \t]*#.*\n)")


@dataclass
class Statement:
    """One `key = value`. With no `value`, it is a comment that keeps the key's place."""

    keys: tuple[str, ...]
    start: str
    value: str
    ending: str = "\n"
    above: str = ""

    def __str__(self) -> str:
        if not self.value:
            return f"{self.above}# {self.start.strip()}{self.ending}"
        return self.above + self.start + self.value + self.ending


@dataclass
class Section:
    """A heading and its statements. `gap` is the empty lines before it and its comments."""

    location: Location
    gap: str = ""
    heading: str = ""
    statements: list[Statement] = field(default_factory=list)
    below: str = ""

    def __str__(self) -> str:
        return self.gap + self.heading + "".join(map(str, self.statements)) + self.below


@dataclass
class Layout:
    """A whole text. The first section has no heading, and `ending` is any last comments."""

    sections: list[Section]
    ending: str

    def __str__(self) -> str:
        return "".join(map(str, self.sections)) + self.ending

    def under(self, location: Location) -> list[Section]:
        """Return the section at a location, and all those within it."""
        return [each for each in self.sections if is_within(each.location, location)]

    def drop(self, location: Location) -> None:
        """Remove the sections that are `under` a location."""
        self.sections = [each for each in self.sections if not is_within(each.location, location)]


def is_within(location: Location, outer: Location) -> bool:
    """Whether a location is `outer`, or lies inside it."""
    return location[: len(outer)] == outer


def comments_in(text: str) -> str:
    """Return just the comments of some TOML, each on a line."""
    return "".join(f"{token}\n" for token in _TOKEN.findall(text) if token.startswith("#"))


def layout_of(text: str) -> Layout:
    """Divide a text, which must be valid TOML. Its last line is given an ending if it has none."""
    sections, loose, counts = [Section(())], "", Counter[Location]()
    for code, ending in _lines(text if text.endswith("\n") or not text else text + "\n"):
        if heading := _HEADING.match(code):
            loose = _after_own_comments(sections[-1], loose)
            gap = loose[: loose.rfind("\n", 0, len(loose) - len(loose.lstrip())) + 1]
            location = _location(_keys(heading["key"]), counts, is_listed=bool(heading["listed"]))
            sections.append(Section(location, gap, loose[len(gap) :] + code + ending))
        elif start := _ASSIGNMENT.match(code):
            statement = Statement(_keys(start["key"]), start[0], code[start.end() :], ending, loose)
            sections[-1].statements.append(statement)
        elif emptied := _EMPTIED.fullmatch(ending):
            key = emptied["key"]
            sections[-1].statements.append(
                Statement((key,), f"{key} = ", "", emptied["ending"], loose)
            )
        else:
            loose += ending
            continue
        loose = ""
    return Layout(sections, _after_own_comments(sections[-1], loose + "\n").removesuffix("\n"))


def _lines(text: str) -> Iterator[tuple[str, str]]:
    """Yield each line's code, then its spaces, comment and end. A value's lines count as one."""
    start = depth = 0
    comment = None
    for token in _TOKEN.finditer(text):
        depth += (token[0] in ("[", "{")) - (token[0] in ("]", "}"))
        if depth == 0 and token[0].startswith("#"):
            comment = token.start()
        elif depth == 0 and token[0] == "\n":
            code = text[start : token.start() if comment is None else comment].rstrip()
            yield code, text[start + len(code) : token.end()]
            start, comment = token.end(), None


def _after_own_comments(section: Section, loose: str) -> str:
    """Give a section the comments that follow it up to an empty line, and return the rest."""
    is_bare_top = not (section.heading or section.statements)
    own = re.match(r"[\s\S]*\n(?=\n)" if is_bare_top else r"([ \t]*#.*\n)+(?=[ \t]*\n)", loose)
    section.below = own[0] if own else ""
    return loose[len(section.below) :]


def _keys(dotted: str) -> tuple[str, ...]:
    table: Any = parsed(f"{dotted} = 0")
    keys = []
    while table:
        [(key, table)] = table.items()
        keys.append(key)
    return tuple(keys)


def _location(keys: tuple[str, ...], counts: Counter[Location], *, is_listed: bool) -> Location:
    """Return where a heading leads. `counts` has how many tables each list holds so far."""
    location: Location = ()
    for number, key in enumerate(keys, 1):
        location = (*location, key)
        if is_listed and number == len(keys):
            counts[location] += 1
        if counts[location]:
            location = (*location, counts[location] - 1)
    return location
