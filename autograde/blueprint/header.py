"""The `[header]` table of a blueprint."""

from autograde.blueprint import schema
from autograde.blueprint.blueprint_text import BlueprintText
from autograde.blueprint.question_specs import MAX_TITLE
from autograde.exam.records import Header
from autograde.language import say_counted

MAX_LINES = 6
MAX_FIELDS = 6


def read_header(table: schema.HeaderTable, source: BlueprintText) -> Header:
    """Return the header that a table describes. A number as the time allowed is in minutes."""
    time_allowed = table.time_allowed
    if isinstance(time_allowed, int):
        if time_allowed < 1:
            message = 'time-allowed must be a number of minutes, or a text such as "2 hours".'
            raise source.refuse(("header", "time-allowed"), message)
        time_allowed = say_counted("{count} minute", "{count} minutes", time_allowed)
    for key, texts, most in (
        ("lines", table.lines, MAX_LINES),
        ("fields", table.fields, MAX_FIELDS),
        ("date", [table.date], 1),
        ("time-allowed", [time_allowed], 1),
    ):
        if len(texts) > most:
            raise source.refuse(("header", key), f"{key} is over the limit of {most} entries.")
        if any(len(text) > MAX_TITLE for text in texts):
            message = f"{key} is over the limit of {MAX_TITLE} characters."
            raise source.refuse(("header", key), message)
    return Header(
        lines=tuple(table.lines),
        logo=table.logo,
        fields=tuple(table.fields),
        marks_table=table.marks_table,
        date=table.date,
        time_allowed=time_allowed,
    )
