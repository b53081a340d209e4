"""Exporting the questions of an exam folder, a blueprint or a preset."""

import json
from pathlib import Path

from autograde.errors import ExamError, quote, suggest
from autograde.exam.folder import refuse_own_file
from autograde.files import AnyPath, replacing
from autograde.formats.sheets import question_json
from autograde.parallel import Progress, no_progress
from autograde.workflow.sources import papers_of

FORMATS = ("json",)
DEFAULT_VARIANTS = 10


def export(
    source: AnyPath,
    out: AnyPath,
    *,
    format: str = "json",
    variants: int | None = None,
    seed: str | None = None,
    jobs: int = 1,
    progress: Progress = no_progress,
) -> tuple[int, str]:
    """Write a line for each question of each paper. Returns how many, and the seed."""
    if format not in FORMATS:
        raise ExamError(f"there is no format {quote(format)}. {suggest(format, FORMATS)}")
    out = Path(out)
    refuse_own_file(out)
    if str(out) == "-" or out.resolve() == Path(source).resolve():
        raise ExamError(f"cannot export to {out}. Give --out the name of another file.")
    with papers_of(str(source), variants, DEFAULT_VARIANTS, seed, jobs, progress) as store:
        papers, lines = store.papers(), 0
        out.parent.mkdir(parents=True, exist_ok=True)
        with replacing(out) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
            for paper in papers[:variants]:
                for question in store.questions(paper.number):
                    print(json.dumps(question_json(paper, question)), file=file)
                    lines += 1
        return lines, store.exam.seed
