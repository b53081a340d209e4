"""A line of JSON for each question of each paper."""

from json import dumps
from pathlib import Path

from autograde.display.question_json import question_json
from autograde.display.solution_text import closing_notes
from autograde.exports.contents import ExportContents
from autograde.exports.export_format import Format
from autograde.exports.output_files import write_text
from autograde.exports.variants import Variant
from autograde.markup.pictures import picture_names
from autograde.markup.text import Markdown


def _write(contents: ExportContents, path: Path) -> None:
    variants = (variant for paper in contents.papers() for variant in paper)
    write_text(path, (_line(contents, variant) for variant in variants))


def _line(contents: ExportContents, variant: Variant) -> str:
    fields = {**question_json(variant.paper, variant.question), "code": variant.code}
    if names := _picture_names(variant):
        fields["pictures"] = {name: contents.picture_files.path_beside(name) for name in names}
    return dumps(fields) + "\n"


def _picture_names(variant: Variant) -> list[str]:
    """Return the names of the pictures in all of a variant's texts."""
    texts = [variant.title, *variant.texts, *closing_notes(variant.question)]
    for item in variant.question.posed.items:
        texts += [item.wording, *item.options, *variant.reasons(item)]
    return [name for text in texts if isinstance(text, Markdown) for name in picture_names(text)]


FORMAT = Format(_write, ".json")
