"""PrairieLearn: a question folder for each variant, and an assessment that draws among them."""

from json import dumps
from pathlib import Path
from typing import Any
from uuid import NAMESPACE_OID, uuid5

from markupsafe import Markup

from autograde.exam.marks import json_number
from autograde.exports.contents import ExportContents
from autograde.exports.export_format import Format
from autograde.exports.gaps import Abilities, whole_weights
from autograde.exports.output_files import write_text
from autograde.exports.pictures import stand_in_picture
from autograde.exports.variants import Variant

_CAN = Abilities(tied_choices=False, weighs_ticks=False)


def _write(contents: ExportContents, path: Path) -> None:
    draws = []
    for group in contents.groups():
        alternatives = []
        for variant in group.variants:
            name = f"{contents.slug}/{group.id}/{variant.name}"
            folder = path / "questions" / name
            _write_info(
                folder / "info.json",
                name,
                type="v3",
                title=variant.title or group.id,
                topic="Game trees",
                singleVariant=True,
            )
            _write_question(contents, variant, folder)
            alternatives.append({"id": name})
        points = json_number(group.points)
        draws.append({"numberChoose": 1, "points": points, "alternatives": alternatives})
    _write_info(
        path / "assessments" / contents.slug / "infoAssessment.json",
        contents.slug,
        type="Exam",
        title=contents.cover.title,
        set="Quiz",
        number="1",
        zones=[{"questions": draws}],
    )


def _write_question(contents: ExportContents, variant: Variant, folder: Path) -> None:
    """Write a variant's page, and its picture if the page shows one."""
    tasks = contents.tasks(variant, _CAN)
    contents.note_loose_rounding(variant, tasks)
    page = contents.templates.fill(
        "prairielearn/question.html",
        v=variant.with_some_picture(),
        stem=Markup(contents.stem(variant, source="")),
        solution=Markup(contents.solution(variant)),
        tasks=tasks,
        weights=whole_weights(tasks),
    )
    write_text(folder / "question.html", [page])
    picture = variant.picture or stand_in_picture()
    if variant.picture or picture.name in page:
        (folder / "clientFilesQuestion").mkdir()
        (folder / "clientFilesQuestion" / picture.name).write_bytes(picture.data)
    if any(gap.many and not gap.is_strict for task in tasks for gap in task.gaps):
        contents.note(
            "PrairieLearn scores ticks by its own rule, which can reward ticking all.",
            variant.question.posed.id,
        )


def _write_info(path: Path, name: str, **fields: Any) -> None:
    """Write one of PrairieLearn's JSON files, with a UUID that depends only on `name`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    info = {"uuid": str(uuid5(NAMESPACE_OID, f"autograde/{name}")), **fields}
    write_text(path, [dumps(info, indent=2, ensure_ascii=False), "\n"])


FORMAT = Format(_write, "", pictures="question")
