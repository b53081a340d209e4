"""Starting a draft from an exam that was issued, or from another draft."""

import json
from pathlib import Path

import tomlkit

from autograde.blueprint.blueprint_text import Raw
from autograde.blueprint.named_files import named_path
from autograde.blueprint.recipes import load_recipes
from autograde.catalogues import (
    Language,
    blank_catalog,
    message_key,
    read_po,
    shipped_messages,
    template_path,
    write_po,
)
from autograde.course.drafts import Draft, draft_in_the_making
from autograde.course.exams import CourseExam
from autograde.course.starting.files import fill
from autograde.course.starting.started import Started, with_key
from autograde.exam.store import open_store


def from_exam(course_folder: Path, exam: CourseExam, title: str = "") -> Started:
    """Make a draft of what an exam keeps: its blueprint, recipes, catalogue and pictures."""
    with open_store(exam.folder) as store:
        record, pictures, is_corrected = store.exam, dict(store.pictures), bool(store.corrections())
    with draft_in_the_making(course_folder, title or exam.title) as draft:
        stored = {name: draft.add_picture(name, data) for name, data in pictures.items()}
        text = _titled(with_key(record.blueprint, "banks", None), title)
        fill(draft, text, _banks_for(json.loads(record.recipes or "{}")), stored)
        _write_catalogue(draft, record.language)
    notice = (
        "That exam's corrections are not copied. If one of them mended a question, mend it here."
    )
    return Started(draft.name, [notice] if is_corrected else [])


def from_draft(course_folder: Path, original: Draft, title: str = "") -> Started:
    """Make a copy of a draft, with all its files."""
    with draft_in_the_making(course_folder, title or original.heading()) as copy:
        original.copy_into(copy)
        copy.save(_titled(copy.text(), title))
    return Started(copy.name)


def _titled(text: str, title: str) -> str:
    return with_key(text, "title", title) if title else text


def _banks_for(used: dict[str, Raw]) -> dict[str, str]:
    """Return a bank of the recipes that are not shipped as the exam had them, if there are any."""
    shipped = {name: recipe.keys for name, recipe in load_recipes().items()}
    own = [{"name": name, **keys} for name, keys in used.items() if shipped.get(name) != keys]
    return {"earlier": tomlkit.dumps({"question": own})} if own else {}


def _write_catalogue(draft: Draft, language: Language) -> None:
    """Write the translations that an exam keeps, unless they are all the shipped ones."""
    shipped = shipped_messages(language.code)
    kept = json.loads(language.messages or "{}")
    own = {key: text for key, text in kept.items() if shipped.get(key) != text}
    if not own and (shipped or language.code.startswith("en")):
        return
    catalog = blank_catalog(language.code)
    for entry in read_po(template_path()):
        english = entry.id if isinstance(entry.id, str) else entry.id[0]
        translation = own.get(message_key(english, entry.context))
        if isinstance(translation, list):
            # The exam used the last form for any that its catalogue lacked.
            translation += translation[-1:] * (catalog.num_plurals - len(translation))
        if translation:
            catalog.add(entry.id, translation, context=entry.context)
    with draft.confined():
        write_po(named_path(draft.folder, f"{language.code}.po"), catalog)
