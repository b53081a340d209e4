"""A form as its page shows it: with its fault, and with whatever was typed but not saved."""

from contextlib import suppress
from dataclasses import dataclass, field

from autograde.blueprint.blueprint_text import Location
from autograde.course.editing.checks import Verdict
from autograde.course.editing.contents import Contents
from autograde.course.editing.controls import TICKED, Rows
from autograde.course.editing.declared import in_words
from autograde.course.editing.fault_words import Placed, entry_of, placed
from autograde.course.editing.fields import Field, Group, fields_in
from autograde.course.editing.saving import Seen, Sent, digest, form_at, seen_in
from autograde.course.editing.toml_values import canonical
from autograde.errors import CourseError


@dataclass
class ShownForm:
    """`typed` has the boxes that differ from what is stored, and `stranded` any with no field.

    A fault in a further part or a member of the entry is shown as a link to `faulty_inner`.
    """

    location: Location
    groups: list[Group]
    seen: Seen
    fault: Placed | None = None
    doubt: str = ""
    faulty_inner: Location = ()
    typed: dict[str, Rows] = field(default_factory=dict)
    stranded: dict[str, str] = field(default_factory=dict)

    @property
    def fields(self) -> dict[str, Field]:
        return fields_in(self.groups)

    @property
    def ticked_parts(self) -> str:
        """A digest of the parts that are asked by default, which other keys can change."""
        return digest(self.fields["ask"].default) if "ask" in self.fields else ""

    def rows_of(self, shown: Field) -> Rows:
        """Return what a field's boxes are to hold."""
        return self.typed.get(shown.name, shown.rows)

    def fault_in(self, name: str) -> str:
        """Return the fault of the field with this name, if it has one."""
        return self.fault.message if self.fault and self.fault.field == name else ""

    def keep(self, sent: Sent) -> None:
        """Put back what was typed into this same form, as far as it is not stored by now."""
        fields = self.fields
        for name, rows in sent.changed().items():
            shown, was = fields.get(name), sent.seen.fields[name]
            if shown is None or shown.control.look != was.look:
                self.stranded[in_words(name)] = as_words(rows)
            elif not _is_stored(shown, rows):
                self.typed[name], self.seen.fields[name] = rows, was

    def strand(self, sent: Sent) -> None:
        """List what was typed into a form whose question cannot be found."""
        self.stranded = {in_words(name): as_words(rows) for name, rows in sent.changed().items()}


def shown_form(
    contents: Contents, order: str, location: Location, verdict: Verdict | None
) -> ShownForm:
    """Return the form at a location. `verdict` is on its question, or on the exam's settings."""
    verdict = verdict or Verdict()
    groups = form_at(contents, location, verdict.drawn if len(location) == 2 else None)
    form = ShownForm(location, groups, seen_in(contents, order, location, groups))
    form.doubt = verdict.doubt
    if verdict.fault:
        inner = entry_of(verdict.keys) if location else ()
        if not contents.has((*location[:2], *inner)):
            # It lies in a part or a member that the entry has from its recipe.
            inner = ()
        if inner == location[2:]:
            form.fault = placed(verdict.fault, verdict.keys[len(inner) :], form.fields)
        else:
            form.faulty_inner = (*location[:2], *inner)
    return form


def as_words(rows: Rows) -> str:
    """Return what some boxes hold as a text. Of a list of tick boxes, only the ticked are told."""
    kept = (row for row in rows if "name" not in row or "tick" in row)
    lines = (
        " · ".join(text for text in row.values() if text != TICKED) or "ticked" for row in kept
    )
    return "\n".join(lines) or "(empty)"


def _is_stored(shown: Field, rows: Rows) -> bool:
    with suppress(CourseError):
        return canonical(shown.read(rows)) == canonical(shown.value)
    return False
