"""List every text that students read in `messages.pot`, and bring the catalogues up to date.

Run it after changing such a text, and then translate what each catalogue lacks.
"""

import ast
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog
from jinja2.ext import babel_extract

from autograde.catalogues import (
    TYPED,
    blank_catalog,
    read_po,
    shipped_catalogues,
    template_path,
    translations_in,
    write_po,
)

ROOT = Path(__file__).resolve().parent.parent
NOTE = "Translators:"
# For each function, what its leading arguments are.
FUNCTIONS = {
    "say": ("text",),
    "translatable": ("text",),
    "typed_words": ("text",),
    "say_as": ("context", "text"),
    "say_counted": ("text", "plural"),
}
TYPED_NOTE = "What a student may type for this, with | between the spellings."
LATEX_BRACKETS = {
    "block_start_string": "((*",
    "block_end_string": "*))",
    "variable_start_string": "(((",
    "variable_end_string": ")))",
    "comment_start_string": "((=",
    "comment_end_string": "=))",
}
# A function's name, its arguments with None for any that is no literal, and notes for translators.
Call = tuple[str, list[str | None], list[str]]


def calls_in_python(path: Path) -> Iterator[Call]:
    """Babel's own extractor does not see a call inside an f-string on Python 3.11."""
    source = path.read_text(encoding="utf-8")
    lines = ["", *source.splitlines()]
    calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        if (name := getattr(call.func, "id", "")) in FUNCTIONS:
            arguments = [getattr(each, "value", None) for each in call.args]
            texts = [each if isinstance(each, str) else None for each in arguments]
            yield name, texts, note_above(lines, call.lineno)


def note_above(lines: list[str], number: int) -> list[str]:
    comment: list[str] = []
    while lines[number - 1].lstrip().startswith("#"):
        number -= 1
        comment.insert(0, lines[number].strip().removeprefix("#").strip())
    _, found, note = " ".join(comment).partition(NOTE)
    return [note.strip()] if found else []


def calls_in_template(path: Path) -> Iterator[Call]:
    options = {"silent": "false"} | (LATEX_BRACKETS if path.suffix == ".tex" else {})
    with path.open("rb") as file:
        for _, name, texts, notes in babel_extract(file, list(FUNCTIONS), [NOTE], options):
            arguments = list(texts) if isinstance(texts, tuple) else [texts]
            yield name, arguments, [" ".join(note.split()) for note in notes]


def extracted() -> Catalog:
    """Return every message in the source and the templates, with the files that it is in."""
    catalog = blank_catalog()
    found = [(path, calls_in_python(path)) for path in sorted(ROOT.glob("autograde/**/*.py"))]
    for path in sorted(ROOT.glob("templates/**/*.*")):
        if path.suffix in (".html", ".xml", ".tex", ".txt"):
            found.append((path, calls_in_template(path)))
    for path, calls in found:
        for name, texts, notes in calls:
            given = dict(zip(FUNCTIONS[name], texts, strict=False))
            # A text that is no literal has been entered by `translatable`.
            if not given.get("text"):
                continue
            is_typed = name == "typed_words"
            catalog.add(
                (given["text"], given["plural"]) if "plural" in given else given["text"],
                context=TYPED if is_typed else given.get("context"),
                auto_comments=[TYPED_NOTE, *notes] if is_typed else notes,
                locations=[(path.relative_to(ROOT).as_posix(), None)],
            )
    return catalog


if __name__ == "__main__":
    template = extracted()
    write_po(template_path(), template, with_places=True)
    for path in shipped_catalogues().values():
        catalog = read_po(path)
        catalog.update(template, no_fuzzy_matching=True, update_creation_date=False)
        write_po(path, catalog)
        lacking = len(template) - len(translations_in(catalog))
        print(f"{path.name} lacks {lacking} of {len(template)} texts.")
