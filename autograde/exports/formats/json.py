"""A line of JSON for each question of each paper."""

from json import dumps
from pathlib import Path

from autograde.display.spreadsheets import question_json
from autograde.exports.contents import ExportContents, Format, write_text


def _write(bank: ExportContents, path: Path) -> None:
    variants = (variant for paper in bank.papers() for variant in paper)
    write_text(
        path,
        (dumps(question_json(v.paper, v.question) | {"code": v.code}) + "\n" for v in variants),
    )


FORMAT = Format(_write, ".json")
