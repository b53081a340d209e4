"""A line of JSON for each question of each paper."""

from json import dumps
from pathlib import Path

from autograde.display.question_json import question_json
from autograde.exports.contents import ExportContents
from autograde.exports.export_format import Format
from autograde.exports.output_files import write_text
from autograde.exports.variants import Variant


def _write(contents: ExportContents, path: Path) -> None:
    write_text(path, (_line(variant) for paper in contents.papers() for variant in paper))


def _line(variant: Variant) -> str:
    return dumps({**question_json(variant.paper, variant.question), "code": variant.code}) + "\n"


FORMAT = Format(_write, ".json")
