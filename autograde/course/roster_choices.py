"""Settling the doubtful rows of a list: each is a student on the roster, a new one, or left out."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Literal, TypeAlias

from autograde.course.roster_changes import Changes, Update
from autograde.course.roster_matches import merged
from autograde.errors import CourseError, quote
from autograde.issuing.names import is_one_name

# A number is that of the student on the roster whom the row is.
Choice: TypeAlias = int | Literal["new", "out"]


def plain_matches(changes: Changes) -> dict[str, Choice]:
    """Choose, by row id, each lone candidate who has the row's name and is no other row's."""
    claims = Counter(member.number for doubt in changes.doubtful for member in doubt.candidates)
    lone = [(row, found[0]) for row, _, found in changes.doubtful if len(found) == 1]
    return {
        row.id: member.number
        for row, member in lone
        if claims[member.number] == 1 and is_one_name(row.name, member.name)
    }


def settled(changes: Changes, choices: Mapping[str, Choice]) -> Changes:
    """Return the changes with each doubtful row placed as chosen for its id, or else left out."""
    new, doubtful = list(changes.new), []
    merges: dict[int, Update] = {}
    for doubt in changes.doubtful:
        row, choice = doubt.student, choices.get(doubt.student.id, "out")
        if choice == "out":
            doubtful.append(doubt)
        elif choice == "new":
            new.append(row)
        else:
            member = next((each for each in doubt.candidates if each.number == choice), None)
            if member is None:
                raise CourseError(f"that student is not offered for {quote(row.id)}. Choose again.")
            if earlier := merges.get(member.number):
                raise CourseError(
                    f"the rows {quote(earlier.row_id)} and {quote(row.id)} cannot both be student "
                    f"{member.id}, so nothing was stored. Choose again for one of them."
                )
            merges[member.number] = Update(member, merged(member, row), row.id)
    missing = [member for member in changes.missing if member.number not in merges]
    return replace(
        changes, new=new, doubtful=doubtful, merged=list(merges.values()), missing=missing
    )
