"""Checking that a blueprint, a bank or an exam is fair."""

from functools import partial
from pathlib import Path

from autograde.analysis.fairness import Fairness, audit_question
from autograde.exam.folder import FILE_NAME
from autograde.exam.store import open_store
from autograde.files import AnyPath
from autograde.parallel import Progress, in_order, no_progress
from autograde.workflow.sources import papers_of

DEFAULT_VARIANTS = 600


def audit(
    source: AnyPath,
    *,
    variants: int | None = None,
    seed: str | None = None,
    jobs: int = 1,
    progress: Progress = no_progress,
) -> list[Fairness]:
    """A report on each question: of an exam's own papers, or of a sample from a blueprint."""
    if seed is None and not Path(source, FILE_NAME).exists():
        seed = "audit"
    with papers_of(str(source), variants, DEFAULT_VARIANTS, seed, jobs, progress) as store:
        count, positions = variants or store.paper_count(), range(len(store.issued(1)))
        return list(in_order(partial(_audit, store.path.parent, count), positions, jobs))


def _audit(folder: Path, count: int, position: int) -> Fairness:
    with open_store(folder) as store:
        return audit_question(store.question(paper, position) for paper in range(1, count + 1))
