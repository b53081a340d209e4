"""The `language` job: a catalogue for an instructor to translate."""

from pathlib import Path

from autograde.blueprint.languages import language_code
from autograde.catalogues import blank_catalog, read_po, shipped_catalogues, template_path, write_po
from autograde.errors import BlueprintError
from autograde.files import AnyPath, replacing


def write_catalogue(language: str, folder: AnyPath = ".") -> Path:
    """Write a language's catalogue into a folder, and return it. Nothing is ever overwritten.

    It lists every text that students read, with its translation if the language is shipped.
    """
    code = language_code(language)
    out = Path(folder) / f"{code}.po"
    if out.exists() or out.is_symlink():
        raise BlueprintError(f"{out} already exists. Edit it, or move it away first.")
    shipped = shipped_catalogues().get(code)
    catalog = read_po(shipped) if shipped else blank_catalog(code)
    catalog.update(read_po(template_path()), no_fuzzy_matching=True)
    with replacing(out) as draft:
        write_po(draft, catalog)
    return out
