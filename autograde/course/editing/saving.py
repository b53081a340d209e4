"""Saving a form: only the keys that were changed, and never over someone else's change unasked."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from json import dumps
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from autograde.blueprint.blueprint_text import Location
from autograde.blueprint.schema import TRAP_KEYS
from autograde.course.editing.contents import Contents, Entry
from autograde.course.editing.controls import AsText, Rows, tidy
from autograde.course.editing.exam_form import exam_form, subtable
from autograde.course.editing.fields import Field, Group, as_text, fields_in
from autograde.course.editing.question_form import question_form
from autograde.course.editing.toml_edits import with_value
from autograde.course.editing.toml_values import canonical, parsed, value_at
from autograde.errors import CourseError

Preference = Literal["mine", "theirs"]


class SeenField(NamedTuple):
    """Digests of what a field's boxes held and of its stored value, and its control's `look`."""

    boxes: str
    stored: str
    look: str


class Seen(Struct, frozen=True):
    """What a form showed, which it sends back. `question` is a digest of the whole question."""

    order: str
    question: str
    fields: dict[str, SeenField]


class Sent(NamedTuple):
    """A form as it was sent. `prefers` settles any clash with someone else's changes."""

    location: Location
    seen: Seen
    typed: Mapping[str, Rows]
    prefers: Preference | None = None

    def changed(self) -> dict[str, Rows]:
        """Return what each field holds that no longer holds what it showed."""
        typed = {name: self.typed.get(name, []) for name in self.seen.fields}
        return {
            name: rows
            for name, rows in typed.items()
            if digest(rows) != self.seen.fields[name].boxes
        }


class Displaced(CourseError):
    """The question that a form showed cannot be found, so the form is not applied to any."""


class Clash(CourseError):
    """Someone else has changed `fields` that a form changes too. It is now at `location`."""

    def __init__(
        self, message: str, location: Location = (), fields: tuple[Field, ...] = ()
    ) -> None:
        super().__init__(message)
        self.location, self.fields = location, fields


@dataclass
class Applied:
    """A draft's text with a form applied. `unsaved` says why each of some fields was left out."""

    text: str
    location: Location
    seen: Seen
    unsaved: dict[str, str] = field(default_factory=dict)


def digest(value: Any) -> str:
    """Return a short text by which to tell whether a value has changed."""
    return sha256(dumps(value, default=str, sort_keys=True).encode()).hexdigest()[:16]


def form_at(
    contents: Contents, location: Location, drawn: Mapping[str, str] | None = None
) -> list[Group]:
    """Return the form of the entry at a location, or of the exam's settings at ()."""
    if not location:
        return exam_form(contents)
    return question_form(contents, contents.entry(location), drawn)


def seen_in(contents: Contents, order: str, location: Location, groups: list[Group]) -> Seen:
    """Return what a form shows when it is opened."""
    fields = {
        name: SeenField(digest(each.rows), digest(each.value), each.control.look)
        for name, each in fields_in(groups).items()
    }
    return Seen(order, _question_digest(contents, location), fields)


def applied(contents: Contents, order: str, sent: Sent) -> Applied:
    """Apply a form to a draft whose questions are now in this `order`."""
    location = present_location(contents, order, sent)
    fields = fields_in(form_at(contents, location))
    seen, unsaved, clashes = dict(sent.seen.fields), {}, []
    for name, rows in sent.changed().items():
        was = seen[name]
        current = _field_as_seen(fields.get(name), name, was)
        try:
            value = current.read(rows)
        except CourseError as error:
            unsaved[name] = error.message
            continue
        is_news = canonical(value) != canonical(current.value)
        if is_news and digest(current.value) != was.stored and sent.prefers != "mine":
            clashes.append(current)
            continue
        if is_news:
            contents = Contents(contents.draft, _written(contents, location, current.keys, value))
        seen[name] = SeenField(digest(rows), digest(value), was.look)
    if clashes and sent.prefers is None:
        labels = ", ".join(f"“{each.label}”" for each in clashes)
        message = f"{labels} was also changed in another tab, or by someone else."
        raise Clash(message, location, tuple(clashes))
    now_seen = Seen(sent.seen.order, _question_digest(contents, location), seen)
    return Applied(contents.text, location, now_seen, unsaved)


def _field_as_seen(current: Field | None, name: str, was: SeenField) -> Field:
    """Return a field with the control that the form has. A stray key's goes once it is cleared."""
    if current is None:
        if was.look != "as_text":
            raise Displaced("This question has been changed in another tab, or by someone else.")
        current = Field(tuple(name.split(".")), name, "", AsText())
    return as_text(current) if was.look == "as_text" else current


def _written(contents: Contents, location: Location, keys: tuple[str, ...], value: Any) -> str:
    text, written = contents.text, value_at(contents.data, location)
    if isinstance(written, str):
        text = with_value(text, location, {"recipe": written})
    if keys[0] == "scoring" and len(keys) > 1:
        # It may be written as one word, and it takes the place of all of a recipe's.
        holder = contents.entry(location).keys if location else contents.data
        table = subtable(holder, "scoring") or {}
        if location or isinstance(holder.get("scoring"), str):
            table = {
                key: each for key, each in (table | {keys[1]: value}).items() if each is not None
            }
            return with_value(text, (*location, "scoring"), table or None)
    if location and keys[0] in TRAP_KEYS and "high-leaf" in str(value):
        # Traps of a question's own would put an end to these keys of its recipe.
        entry = contents.entry(location)
        for key in ("high-leaves", "margin"):
            if key in entry.inherited and value_at(parsed(text), (*location, key)) is None:
                text = with_value(text, (*location, key), entry.inherited[key])
    return with_value(text, (*location, *keys), value)


def present_location(contents: Contents, order: str, sent: Sent) -> Location:
    """Return where a form's entry is now. After a rearrangement it is known by its keys alone."""
    if not sent.location or (order == sent.seen.order and contents.has(sent.location)):
        return sent.location
    found = [each for each in contents.questions if _digest_of(each) == sent.seen.question]
    if len(found) != 1 or not contents.has((*found[0].location, *sent.location[2:])):
        raise Displaced(
            "That question has been changed, moved or deleted in another tab, or by someone else."
        )
    return (*found[0].location, *sent.location[2:])


def _question_digest(contents: Contents, location: Location) -> str:
    return _digest_of(contents.entry(location[:2])) if location else ""


def _digest_of(question: Entry) -> str:
    """Leave out the ids, which follow a question's position."""
    return digest(question.own | {"id": None, "same-tree": "same-tree" in question.own})


def rows_typed(form: Mapping[str, str]) -> dict[str, Rows]:
    """Gather boxes that are named `FIELD:ROW:COLUMN` into each field's rows."""
    fields: dict[str, dict[int, dict[str, str]]] = {}
    for box, text in form.items():
        name, *place = box.rsplit(":", 2)
        if len(place) == 2 and place[0].isdecimal() and len(place[0]) < 6:
            row = fields.setdefault(name, {}).setdefault(int(place[0]), {})
            row[place[1]] = text.replace("\r\n", "\n")
    return {name: tidy([rows[number] for number in sorted(rows)]) for name, rows in fields.items()}
