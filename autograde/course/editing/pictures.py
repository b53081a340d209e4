"""Putting a picture under a question's text, without changing how any of its words read."""

import re
from collections.abc import Iterator

from autograde.blueprint.blueprint_text import Location
from autograde.blueprint.texts import VARIABLE, texts_in
from autograde.course.editing.contents import INNER_LISTS, Contents, Entry
from autograde.course.editing.reshaping import as_table
from autograde.course.editing.toml_edits import with_value
from autograde.errors import AutogradeError, CourseError, quote
from autograde.markup.plain import to_plain
from autograde.markup.text import Markdown, source_of


def check_room_for_picture(contents: Contents, location: Location, description: str) -> None:
    """Refuse a picture with no text or description, or one whose Markdown would alter words."""
    entry = contents.entry(location)
    if not str(entry.keys.get("text", "")).strip():
        raise CourseError("Write the question's text first. The picture goes under it.")
    if not description.strip():
        raise CourseError("Say what the picture shows, for students who cannot see it.")
    if _is_markdown(contents, entry):
        return
    for text in _other_texts(contents, entry):
        if not _reads_the_same(text):
            raise CourseError(
                f"A picture needs Markdown, in which {quote(text)} would read differently. "
                "Choose Markdown under More, check the preview, and add the picture again."
            )


def with_picture(contents: Contents, location: Location, name: str, description: str) -> str:
    """Return the text with a picture under an entry's text, which then is Markdown."""
    entry = contents.entry(location)
    words = str(entry.keys["text"]).rstrip()
    if not _is_markdown(contents, entry):
        pieces = re.split(f"({VARIABLE.pattern})", words)
        words = "".join(each if VARIABLE.fullmatch(each) else _escaped(each) for each in pieces)
    words += f"\n\n![{_escaped(' '.join(description.split()))}]({name})"
    text = with_value(as_table(contents, location), (*location, "text"), words)
    changed = Contents(contents.draft, text)
    if _is_markdown(changed, changed.entry(location)):
        return text
    return with_value(text, (*location, "markup"), "markdown")


def _escaped(text: str) -> str:
    return source_of(Markdown.of_plain(text))


def _is_markdown(contents: Contents, entry: Entry) -> bool:
    if "markup" not in entry.keys and entry.list_name == "part":
        return _is_markdown(contents, contents.entry(entry.location[:-2]))
    return bool(entry.keys.get("markup", contents.data.get("markup")) == "markdown")


def _other_texts(contents: Contents, entry: Entry) -> Iterator[str]:
    """Yield what turns to Markdown with an entry's text, also in its parts and members."""
    yield from (text for key, text in texts_in(entry.keys) if key != "text")
    for key in INNER_LISTS:
        for inner in contents.entries_in((*entry.location, key)):
            if "markup" not in inner.own:
                yield str(inner.own.get("text", ""))
                yield from _other_texts(contents, inner)


def _reads_the_same(text: str) -> bool:
    text = VARIABLE.sub("1", text)
    try:
        return to_plain(Markdown(text)).split() == text.split()
    except AutogradeError:
        return False
