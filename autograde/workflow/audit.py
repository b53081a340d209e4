"""The `audit` job: checking that a blueprint, a bank or an exam is fair."""

from functools import partial
from itertools import chain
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
    """Return a report on each question, from an exam's own papers or a sample from a blueprint.

    A pool gets a report for each of its members. The sample is the same every time, unless another
    `seed` is given.
    """
    if seed is None and not Path(source, FILE_NAME).exists():
        seed = "audit"
    with papers_of(str(source), variants, DEFAULT_VARIANTS, seed, jobs, progress) as store:
        audit_one = partial(_audit_position, store.path.parent, variants or store.paper_count())
        positions = range(len(store.issued(1)))
        return list(chain.from_iterable(in_order(audit_one, positions, jobs)))


def _audit_position(folder: Path, count: int, position: int) -> list[Fairness]:
    """Audit one question on the first `count` papers. It may run in another process."""
    with open_store(folder) as store:
        papers_by_member = {"": list(range(1, count + 1))}
        if store.question(1, position).posed.member:
            papers = papers_by_member.pop("")
            for paper in papers:
                member = store.question(paper, position).posed.member
                papers_by_member.setdefault(member, []).append(paper)
        return [
            audit_question(store.question(paper, position) for paper in papers)
            for _, papers in sorted(papers_by_member.items())
        ]
