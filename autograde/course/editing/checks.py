"""Checking a draft question by question, by making a variant of each, in bounded time."""

from collections.abc import Iterator
from datetime import date
from time import thread_time
from typing import Any

from msgspec import Struct

from autograde.blueprint.blueprint_text import Location, Raw
from autograde.blueprint.loader import MAX_QUESTIONS, Blueprint, read_blueprint
from autograde.course.draft_faults import fault_of
from autograde.course.editing.contents import Contents
from autograde.course.editing.notes import read_note, write_note
from autograde.course.editing.saving import digest
from autograde.course.editing.toml_values import written, written_key
from autograde.drawing.page_geometry import PageGeometry
from autograde.errors import FAILURES, quote
from autograde.generate.request import Request
from autograde.issuing.author import Author
from autograde.kinds import all_kinds
from autograde.language import speaking
from autograde.remedies import Reword
from autograde.time_limit import OutOfTime, time_limit
from autograde.tree.numbers import exact

# Of processor time. A request starts on no further question once it has used its share.
SECONDS_FOR_A_QUESTION = 5
SECONDS_FOR_A_REQUEST = 1
_MOST_KEPT = 3 * MAX_QUESTIONS
# The exam's keys that bear on whether a question can be made.
_BEARING_ON_QUESTIONS = ("markup", "conventions", "scoring", "print", "banks")
_ANY_QUESTION = {"kind": "written", "text": "?"}


class Verdict(Struct, frozen=True):
    """What a check found. `keys` lead to the `fault`, from the question or the top of the draft.

    A `doubt` says why there is no answer. `tree` is a sample, and `drawn` has the shape and the
    values that generated trees have.
    """

    fault: str = ""
    keys: Location = ()
    doubt: str = ""
    points: str = ""
    tree: str = ""
    drawn: dict[str, str] = {}


class Checker:
    """Checks one text of a draft. Verdicts are kept, so only what has changed is made again."""

    def __init__(self, contents: Contents, reword: Reword = str) -> None:
        self._contents, self._reword = contents, reword
        self._kept = read_note(contents.draft, "checks", dict[str, Verdict]) or {}
        # A verdict lasts only for its day, so none outlives an upgrade of a kind for long.
        self._surroundings = digest([date.today(), list(all_kinds()), *self._other_files()])
        self._deadline = 0.0

    def check(self, first: int | None = None) -> None:
        """Check the settings, the question at the position `first`, and others while time lasts."""
        before = dict(self._kept)
        self._deadline = float("inf")
        started = thread_time()
        self.of_settings()
        if first is not None:
            self.of_question(first)
        self._deadline = max(started + SECONDS_FOR_A_REQUEST, thread_time() + 0.01)
        for position in range(len(self._contents.questions)):
            self.of_question(position)
        self._deadline = 0
        if self._kept != before:
            write_note(self._contents.draft, "checks", dict([*self._kept.items()][-_MOST_KEPT:]))

    def of_settings(self) -> Verdict | None:
        """Return the verdict on the exam's settings, or None if they are not checked yet."""
        data = self._contents.data
        if not isinstance(data.get("question", []), list):
            return self._verdict(data, is_of_question=False)
        return self._verdict(data | {"question": [_ANY_QUESTION]}, is_of_question=False)

    def of_question(self, position: int) -> Verdict | None:
        """Return the verdict on a question, or None if it is not checked yet."""
        contents = self._contents
        ids = [each.lower() for each in contents.ids]
        if position >= MAX_QUESTIONS:
            return Verdict(f"An exam can have at most {MAX_QUESTIONS} questions. Delete some.")
        if (other := ids.index(ids[position])) < position:
            return Verdict(f"Question {other + 1} has this short name too. Change one.", ("id",))
        sharers = self._earlier_on_its_tree(position)
        sound: list[int] = []
        for earlier in sharers:
            if (verdict := self._of_last([*sound, earlier])) is None:
                return None
            if verdict.points:
                sound.append(earlier)
            elif earlier == sharers[0] or contents.ids[earlier] == self._shared_id(position):
                return Verdict(doubt=f"This can be checked once Question {earlier + 1} is mended.")
        return self._of_last([*sound, position])

    def _shared_id(self, position: int) -> Any:
        return self._contents.questions[position].keys.get("same-tree")

    def _earlier_on_its_tree(self, position: int) -> list[int]:
        ids, owners = self._contents.ids, list[int]()
        for each in range(position + 1):
            wanted = self._shared_id(each)
            owners.append(owners[ids.index(wanted)] if wanted in ids[:each] else each)
        return [each for each in range(position) if owners[each] == owners[position]]

    def _of_last(self, positions: list[int]) -> Verdict | None:
        """Return the verdict on the last of some questions, in a blueprint of only those."""
        contents = self._contents
        data = {key: contents.data[key] for key in _BEARING_ON_QUESTIONS if key in contents.data}
        questions = [contents.questions[each].own for each in positions]
        if len(positions) > 1:
            ids = [contents.ids[each] for each in positions]
            questions = [{"id": each} | own for each, own in zip(ids, questions, strict=True)]
        return self._verdict(data | {"question": questions}, is_of_question=True)

    def _verdict(self, data: Raw, *, is_of_question: bool) -> Verdict | None:
        text = "".join(f"{written_key(key)} = {written(value)}\n" for key, value in data.items())
        name = digest([text, is_of_question, self._surroundings])
        if name not in self._kept and thread_time() < self._deadline:
            self._kept[name] = self._tried(text, is_of_question=is_of_question)
        if name in self._kept:
            # Those that are in use go last, and so are the last to be dropped.
            self._kept[name] = self._kept.pop(name)
        return self._kept.get(name)

    def _tried(self, text: str, *, is_of_question: bool) -> Verdict:
        draft, blueprint = self._contents.draft, None
        try:
            with draft.confined(), time_limit(SECONDS_FOR_A_QUESTION):
                blueprint = read_blueprint(text, str(draft.blueprint))
                return _sampled(blueprint) if is_of_question else Verdict()
        except OutOfTime:
            return Verdict(
                doubt=f"No variant was found in {SECONDS_FOR_A_QUESTION} seconds. This may be "
                "impossible, or slow to issue. Try a smaller tree, or ask for less."
            )
        except FAILURES as error:
            cause = self._reword(fault_of(draft, error).cause)
            keys: Location = getattr(error, "keys", ())
            if blueprint:
                return _fault_in_making(blueprint, cause, keys)
            if not is_of_question:
                return Verdict(str(cause), keys)
            if keys[:1] == ("question",):
                return Verdict(str(cause), keys[2:])
            if keys:
                return Verdict(doubt="This can be checked once the exam's settings are mended.")
            return Verdict(str(cause))

    def _other_files(self) -> Iterator[tuple[str, int]]:
        """Yield the pictures and other files that a blueprint may name, with their times."""
        draft = self._contents.draft
        for path in sorted(draft.folder.rglob("[!.]*")):
            if path != draft.blueprint:
                yield path.name, path.lstat().st_mtime_ns


def _sampled(blueprint: Blueprint) -> Verdict:
    """Make the last question, once for each member if it is a pool, and see that it fits a page."""
    author, page = Author(blueprint, blueprint.printing), PageGeometry(blueprint.printing)
    spec, position = blueprint.specs[-1], len(blueprint.specs) - 1
    for number in range(len(spec.pool) or 1):
        sample = author.sample(position, number)
        if sample.posed.figure:
            with speaking(blueprint.language):
                page.fit_all([sample.posed.figure])
    points = sum(exact(item.points) for item in sample.posed.items)
    if spec.pool:
        return Verdict(points=str(points))
    return Verdict(points=str(points), tree=sample.tree, drawn=_drawn(spec.request))


def _drawn(request: Request | None) -> dict[str, str]:
    if request is None:
        return {}
    levels = list(map(str, request.branching))
    return {
        "branching": levels[0] if len(set(levels)) == 1 else ", ".join(levels),
        "depth": str(request.depth),
        "values": str(request.values),
        "turns": ", ".join(request.turns),
    }


def _fault_in_making(blueprint: Blueprint, cause: str, keys: Location) -> Verdict:
    """Return a fault that only making a variant shows. In a pool, it may be one member's."""
    for index, member in enumerate(blueprint.specs[-1].pool):
        place = f"{quote(member.member)} in its pool: "
        if cause.startswith(place):
            return Verdict(cause.removeprefix(place), ("pool", index, *keys))
    return Verdict(str(cause), keys)
