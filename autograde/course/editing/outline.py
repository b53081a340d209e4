"""A draft's outline: its questions with their points and faults, and the kinds on offer."""

from typing import NamedTuple, get_args

from autograde.authoring.descriptions import Group
from autograde.blueprint.blueprint_text import Location
from autograde.course.editing.checks import Checker, Verdict
from autograde.course.editing.contents import INNER_LISTS, Contents, Entry, title_of
from autograde.course.editing.fault_words import entry_of
from autograde.kinds import all_kinds
from autograde.tree.numbers import exact, plain

_LONGEST_TITLE = 80
# The kinds that most exams start with. The others follow by name.
_FIRST_KINDS = ("minimax", "alphabeta", "expectiminimax", "choice", "true-false", "number")


class Line(NamedTuple):
    """An entry in the outline, with its further parts and members. Only a question has `points`."""

    entry: Entry
    title: str
    points: str
    is_faulty: bool
    is_doubtful: bool
    inner: list["Line"]


class Outline(NamedTuple):
    """`total` is empty while any question's points are unknown."""

    lines: list[Line]
    total: str
    has_faulty_settings: bool
    is_checked: bool


class KindOffer(NamedTuple):
    """A kind that can be added."""

    name: str
    title: str
    summary: str


def outline_of(contents: Contents, checker: Checker) -> Outline:
    """Return the outline, with what the checker has found so far."""
    verdicts = [checker.of_question(position) for position in range(len(contents.questions))]
    settings = checker.of_settings()
    lines = [
        _line(contents, question, verdict or Verdict())
        for question, verdict in zip(contents.questions, verdicts, strict=True)
    ]
    points = [exact(verdict.points) for verdict in verdicts if verdict and verdict.points]
    total = plain(sum(points)) if len(points) == len(lines) else ""
    is_checked = None not in (settings, *verdicts)
    return Outline(lines, total, bool(settings and settings.fault), is_checked)


def _line(contents: Contents, entry: Entry, verdict: Verdict) -> Line:
    is_question = len(entry.location) == 2
    inner = [
        _line(contents, each, verdict)
        for key in INNER_LISTS
        if can_hold(entry.location, key)
        for each in contents.entries_in((*entry.location, key))
    ]
    within = entry.location[2:]
    is_faulty = bool(verdict.fault) and entry_of(verdict.keys)[: len(within)] == within
    has_own_words = entry.kind is not None and entry.kind.is_own
    title = entry.keys.get("title") or (entry.keys.get("text", "") if has_own_words else "")
    title = title or contents.summary_of(entry)
    points = plain(exact(verdict.points)) if is_question and verdict.points else ""
    is_doubtful = is_question and bool(verdict.doubt)
    return Line(entry, str(title)[:_LONGEST_TITLE], points, is_faulty, is_doubtful, inner)


def can_hold(location: Location, key: str) -> bool:
    """Whether the entry at a location may have a list of this name: `part` or `pool`."""
    return bool(location) and "part" not in location and key not in location


def kinds_on_offer(*, for_a_part: bool = False) -> dict[str, list[KindOffer]]:
    """Return the kinds by group. Only an instructor's own questions can be further parts."""
    places = {name: place for place, name in enumerate(_FIRST_KINDS)}
    kinds = sorted(all_kinds().values(), key=lambda kind: places.get(kind.name, len(places)))
    groups: dict[str, list[KindOffer]] = {group: [] for group in get_args(Group)}
    for kind in kinds:
        if kind.is_own or not for_a_part:
            offer = KindOffer(kind.name, title_of(kind), kind.description.summary)
            groups.setdefault(kind.description.group, []).append(offer)
    return {group: offers for group, offers in groups.items() if offers}
