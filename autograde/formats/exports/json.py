"""A line of JSON for each question of each paper."""

from json import dumps
from pathlib import Path

from autograde.formats.exports.bank import Bank, Format, write_text
from autograde.formats.sheets import question_json


def _write(bank: Bank, path: Path) -> None:
    variants = (variant for paper in bank.papers() for variant in paper)
    write_text(
        path,
        (dumps(question_json(v.paper, v.question) | {"code": v.code}) + "\n" for v in variants),
    )


FORMAT = Format(_write, ".json")
