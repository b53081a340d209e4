"""PrairieLearn: a question folder for each tree, and an assessment that draws one of each."""

from json import dumps
from pathlib import Path
from typing import Any
from uuid import NAMESPACE_OID, uuid5

from markupsafe import Markup

from autograde.exam.marks import json_number
from autograde.exports.contents import ExportContents, Format, whole_weights, write_text
from autograde.exports.gaps import Abilities

_CAN = Abilities(tied_choices=False, weighs_ticks=False)


def _info(path: Path, name: str, **fields: Any) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    info = {"uuid": str(uuid5(NAMESPACE_OID, f"autograde/{name}")), **fields}
    write_text(path, [dumps(info, indent=2, ensure_ascii=False), "\n"])


def _write(bank: ExportContents, path: Path) -> None:
    draws = []
    for group in bank.groups():
        ids = []
        for variant in group.variants:
            assert variant.picture
            ids.append(f"{bank.slug}/{group.id}/{variant.name}")
            folder, tasks = path / "questions" / ids[-1], bank.tasks(variant, _CAN)
            bank.note_loose_rounding(variant, tasks)
            title = variant.title or group.id
            _info(
                folder / "info.json",
                ids[-1],
                type="v3",
                title=title,
                topic="Game trees",
                singleVariant=True,
            )
            page = bank.templates.stream(
                "prairielearn/question.html",
                v=variant,
                stem=Markup(bank.stem(variant, "")),
                solution=Markup(bank.solution(variant)),
                tasks=tasks,
                weights=whole_weights(tasks),
            )
            write_text(folder / "question.html", page)
            (folder / "clientFilesQuestion").mkdir()
            (folder / "clientFilesQuestion" / variant.picture.name).write_bytes(
                variant.picture.data
            )
            if any(gap.many and not gap.is_strict for task in tasks for gap in task.gaps):
                bank.note(
                    "PrairieLearn scores ticks by its own rule, which can reward ticking all.",
                    group.id,
                )
        alternatives = [{"id": name} for name in ids]
        draws.append(
            {"numberChoose": 1, "points": json_number(group.points), "alternatives": alternatives}
        )
    _info(
        path / "assessments" / bank.slug / "infoAssessment.json",
        bank.slug,
        type="Exam",
        title=bank.cover.title,
        set="Quiz",
        number="1",
        zones=[{"questions": draws}],
    )


FORMAT = Format(_write, "", "question")
