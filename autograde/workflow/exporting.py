"""Exporting the questions of an exam folder, a blueprint or a preset."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from autograde.blueprint.reading import load_blueprint
from autograde.errors import ExamError, quote, suggest
from autograde.exam.folder import FILE_NAME, refuse_own_file
from autograde.exam.store import Store, create_store, open_store
from autograde.files import AnyPath, replacing
from autograde.formats.sheets import question_json
from autograde.parallel import Progress, no_progress
from autograde.resources import presets
from autograde.workflow.issuing import MAX_PAPERS, exam_record, issue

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
    if variants is not None and not 1 <= variants <= MAX_PAPERS:
        raise ExamError(f"the number of variants must be from 1 to {MAX_PAPERS:,}.")
    out = Path(out)
    refuse_own_file(out)
    if str(out) == "-" or out.resolve() == Path(source).resolve():
        raise ExamError(f"cannot export to {out}. Give --out the name of another file.")
    with _papers_of(str(source), variants, seed, jobs, progress) as store:
        papers, lines = store.papers(), 0
        if variants and variants > len(papers):
            raise ExamError(
                f"{source} has only {len(papers):,} papers. Export its blueprint for more variants."
            )
        out.parent.mkdir(parents=True, exist_ok=True)
        with replacing(out) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
            for paper in papers[:variants]:
                for question in store.questions(paper.number):
                    print(json.dumps(question_json(paper, question)), file=file)
                    lines += 1
        return lines, store.exam.seed


@contextmanager
def _papers_of(
    source: str, variants: int | None, seed: str | None, jobs: int, progress: Progress
) -> Iterator[Store]:
    if Path(source).is_dir():
        if seed is not None:
            raise ExamError(f"{source} is already issued, so a seed cannot apply. Leave it out.")
        with open_store(Path(source)) as store:
            yield store
        return
    path = Path(source) if Path(source).exists() else presets().get(source)
    if path is None:
        raise ExamError(
            f"{quote(source, 200)} is not an exam folder, a blueprint or a preset. "
            f"{suggest(source, presets())}"
        )
    record = exam_record(load_blueprint(path), seed)
    numbers = [str(number + 1) for number in range(variants or DEFAULT_VARIANTS)]
    with TemporaryDirectory() as scratch, create_store(Path(scratch, FILE_NAME), record) as store:
        with store.transaction():
            issue(store, source, [], numbers, jobs, progress)
        yield store
