"""Adding, moving, copying and removing questions, their further parts and the members of pools."""

import re
from itertools import count

from autograde.blueprint.blueprint_text import Location, Raw
from autograde.blueprint.loader import MAX_QUESTIONS
from autograde.blueprint.question_entries import MAX_FURTHER_PARTS, MAX_POOL
from autograde.course.editing.contents import QUESTIONS, dashed_keys, id_of
from autograde.course.editing.toml_edits import Listed, listed_at, with_list, with_value
from autograde.course.editing.toml_values import parsed, value_at
from autograde.errors import CourseError

_LIMITS = {
    "question": (MAX_QUESTIONS, "An exam can have at most {} questions."),
    "part": (MAX_FURTHER_PARTS, "A question can have at most {} further parts."),
    "pool": (MAX_POOL, "A pool can have at most {} alternatives."),
}
_NUMBERED = re.compile(r"q\d+")

# A list as it is to be. A number is the position of an entry that it has now.
_Plan = list[int | Listed]


def appended(text: str, keys: Raw, location: Location = QUESTIONS) -> str:
    """Return the text with a new entry at the end of the list at a location."""
    return _rearranged(text, location, [*_positions(text, location), Listed(keys)])


def moved(text: str, location: Location, step: int) -> str:
    """Return the text with an entry one place earlier, for the step -1, or later, for 1."""
    plan, index = _positions(text, location[:-1]), int(location[-1])
    if not 0 <= index + step < len(plan):
        raise CourseError("It can go no further that way.")
    plan[index], plan[index + step] = plan[index + step], plan[index]
    return _rearranged(text, location[:-1], plan)


def duplicated(text: str, location: Location) -> str:
    """Return the text with a copy of an entry after it. The copy does not take its id."""
    unnamed = text
    for key in ("id", "name"):
        unnamed = with_value(unnamed, (*location, key), None)
    after = (*location[:-1], int(location[-1]) + 1)
    copy = listed_at(unnamed, location[:-1])[int(location[-1])]
    return inserted(text, after, copy)


def inserted(text: str, location: Location, entry: Listed) -> str:
    """Return the text with another entry, which comes to lie at this location."""
    plan = _positions(text, location[:-1])
    plan.insert(int(location[-1]), entry)
    return _rearranged(text, location[:-1], plan)


def deleted(text: str, location: Location) -> str:
    """Return the text without an entry. A pool stays a pool when its last member goes."""
    plan = _positions(text, location[:-1])
    del plan[int(location[-1])]
    text = _rearranged(text, location[:-1], plan)
    return with_value(text, location[:-1], []) if location[-2] == "pool" and not plan else text


def _positions(text: str, location: Location) -> _Plan:
    listed = value_at(parsed(text), location)
    if not isinstance(listed, list | None):
        raise CourseError(f"The draft's “{location[-1]}” is not a list. Mend it under Text.")
    return list(range(len(listed or [])))


def _rearranged(text: str, location: Location, plan: _Plan) -> str:
    old = listed_at(text, location)
    most, limit = _LIMITS[str(location[-1])]
    if len(plan) > max(most, len(old)):
        raise CourseError(limit.format(most))
    entries = [old[each] if isinstance(each, int) else each for each in plan]
    if location != QUESTIONS:
        return with_list(text, location, entries)
    old_ids = [id_of(entry.value, position) for position, entry in enumerate(old)]
    _check_shared_trees(old, old_ids, plan)
    return _with_ids(with_list(text, location, entries), old_ids, plan, entries)


def _check_shared_trees(old: list[Listed], ids: list[str], plan: _Plan) -> None:
    """Refuse to part a question from the tree that it shares, or to put it before that tree."""
    for place, position in enumerate(plan):
        if not isinstance(position, int):
            continue
        wanted = dashed_keys(old[position].value).get("same-tree")
        if wanted in ids[:position] and (owner := ids.index(wanted)) not in plan[:place]:
            uses = f"Question {position + 1} uses the tree of Question {owner + 1}"
            raise CourseError(f"{uses}, which must come before it. Give it another tree first.")


def _with_ids(text: str, old_ids: list[str], plan: _Plan, entries: list[Listed]) -> str:
    """Give each question its id. While q1, q2, … are in step with the numbers, they stay so."""
    is_in_step = all(
        old == f"q{number}" for number, old in enumerate(old_ids, 1) if _NUMBERED.fullmatch(old)
    )
    taken = {old.lower() for old in old_ids}
    renamed: dict[str, str] = {}
    for position, (step, entry) in enumerate(zip(plan, entries, strict=True)):
        keys = dashed_keys(entry.value)
        old = old_ids[step] if isinstance(step, int) else id_of(keys, position)
        new = old
        if is_in_step and _NUMBERED.fullmatch(old):
            new = f"q{position + 1}"
        elif not isinstance(step, int) and old.lower() in taken:
            new = next(f"q{number}" for number in count(1) if f"q{number}" not in taken)
        if new != id_of(keys, position):
            text = with_value(text, (*QUESTIONS, position, "id"), new)
        shared = keys.get("same-tree")
        if isinstance(shared, str) and renamed.get(shared, shared) != shared:
            text = with_value(text, (*QUESTIONS, position, "same-tree"), renamed[shared])
        if isinstance(step, int):
            renamed[old] = new
    return text
