"""The form for an exam's settings."""

from msgspec import Struct

from autograde.blueprint import schema
from autograde.catalogues import shipped_catalogues
from autograde.course.editing.contents import Contents, dashed_keys
from autograde.course.editing.controls import Control, Menu
from autograde.course.editing.declared import keys_of
from autograde.course.editing.fields import Field, Group, field_for, stray_fields

_TABLES: dict[str, type[Struct]] = {
    "header": schema.HeaderTable,
    "conventions": schema.Conventions,
    "scoring": schema.Scoring,
    "print": schema.Print,
}


def exam_form(contents: Contents) -> list[Group]:
    """Return the form for all that stands above the questions."""
    data = dashed_keys(contents.data)
    menus: dict[str, Control] = {
        "language": Menu(_languages()),
        "logo": Menu({name: name for name in contents.draft.pictures()}),
    }

    def top(*names: str) -> list[Field]:
        keys = keys_of(schema.Document)
        return [field_for(keys[name], data.get(name), control=menus.get(name)) for name in names]

    def table(name: str) -> list[Field]:
        written, keys = subtable(data, name), keys_of(_TABLES[name])
        if written is None:
            return stray_fields({name: data[name]}, ())
        fields = [
            field_for(key, written.get(key.name), within=(name,), control=menus.get(key.name))
            for key in keys.values()
        ]
        return fields + stray_fields(written, keys, (name,))

    groups = [
        Group("", top("title", "subtitle", "instructions", "language", "markup")),
        Group("Header and logo", table("header"), is_folded=True),
        Group("Conventions", table("conventions"), is_folded=True),
        Group("Scoring", table("scoring"), is_folded=True),
        Group(
            "Printing and scanning",
            table("print") + top("scannable", "handwriting", "id-length", "id-alphabet"),
            is_folded=True,
        ),
    ]
    known = [field.keys[0] for group in groups for field in group.fields]
    others = stray_fields(data, [*known, "wording", "question"])
    return [*groups, Group("More", top("wording") + others, is_folded=True)]


def subtable(table: dict[str, object], name: str) -> dict[str, object] | None:
    """Return a table within another, or None if what stands there is no table."""
    value = table.get(name, {})
    if name == "scoring" and isinstance(value, str):
        return {"rule": value}
    return dashed_keys(value) if isinstance(value, dict) else None


def _languages() -> dict[str, str]:
    from babel import Locale

    return {code: Locale.parse(code).english_name or code for code in ("en", *shipped_catalogues())}
