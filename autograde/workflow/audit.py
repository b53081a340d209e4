"""The `audit` job: checking that a blueprint, a bank or an exam is fair."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from autograde.analysis.blind_limits import copy_warning, is_copy_over_limit
from autograde.analysis.blind_strategies import LEAST_VARIANTS, ExportedChoice
from autograde.analysis.copied_papers import Copy, copied_paper, copy_of, neighbours
from autograde.analysis.fairness import MOST_LEARNT, Fairness, audit_question
from autograde.exam.folder import FILE_NAME
from autograde.exam.store import open_store
from autograde.exports.gap_labels import answer_label
from autograde.exports.gaps import Gap
from autograde.exports.key_patterns import score_texts
from autograde.exports.systems import made_choices_of_all
from autograde.fields.nearby_numbers import GAME_VALUES
from autograde.files import AnyPath
from autograde.language import speaking
from autograde.parallel import Progress, in_order, no_progress
from autograde.question.model import Item, Question
from autograde.question.shown_leaves import leaves_under, node_of
from autograde.resources import presets
from autograde.workflow.sources import papers_of

DEFAULT_VARIANTS = 600

# The system that can score least, and so gets the most parts as choices.
_SYSTEM = "canvas"
_STAGE = "Judging questions"


class _Position(NamedTuple):
    """The reports on the question at one position, and what each pair of neighbours earns there."""

    reports: list[Fairness]
    copies: list[Copy]


def audit(
    source: AnyPath,
    *,
    variants: int | None = None,
    seed: str | None = None,
    exports: bool = True,
    jobs: int = 1,
    progress: Progress = no_progress,
) -> list[Fairness]:
    """Return a report on each question, from an exam's own papers or a sample from a blueprint.

    A pool gets a report for each of its members. The sample is the same every time, unless another
    `seed` is given. Without `exports`, the choices that an export would make are not judged.
    """
    is_issued = Path(source, FILE_NAME).exists()
    if seed is None and not is_issued:
        seed = "audit"
    # Nobody sits a bank or a recipe, so neither has a whole paper to copy.
    is_paper = is_issued or Path(source).is_file() or str(source) in presets()
    with papers_of(str(source), variants, DEFAULT_VARIANTS, seed, jobs, progress) as store:
        count = variants or store.paper_count()
        audit_one = partial(_audit_position, store.path.parent, count, is_paper, exports)
        total, positions = len(store.issued(1)), list[_Position]()
        progress(_STAGE, 0, total)
        for position in in_order(audit_one, range(total), jobs):
            positions.append(position)
            progress(_STAGE, len(positions), total)
    return _with_the_copied_paper(positions)


def _audit_position(
    folder: Path, count: int, is_paper: bool, exports: bool, position: int
) -> _Position:
    """Audit one question on the first `count` papers. It may run in another process."""
    with open_store(folder) as store, speaking(store.exam.language):
        question_on = partial(store.question, position=position)
        papers_by_member = {"": list(range(1, count + 1))}
        if question_on(1).posed.member:
            for paper in papers_by_member.pop(""):
                papers_by_member.setdefault(question_on(paper).posed.member, []).append(paper)
        reports = [
            audit_question(map(question_on, papers), exported_choices if exports else None)
            for _, papers in sorted(papers_by_member.items())
        ]
        pairs = neighbours(min(count, MOST_LEARNT)) if is_paper and count >= LEAST_VARIANTS else []
        return _Position(reports, [copy_of(*map(question_on, pair)) for pair in pairs])


def _with_the_copied_paper(positions: Sequence[_Position]) -> list[Fairness]:
    """Give every report the copied paper. The generated tree that adds most to it is warned of."""
    copied = copied_paper([position.copies for position in positions])
    generated = [each for each in positions if any(found.strategies for found in each.reports)]
    if copied and generated and is_copy_over_limit(copied):
        worst = max(generated, key=lambda each: sum(copy.points for copy in each.copies))
        worst.reports[0].warnings.append(copy_warning(copied))
    return [replace(found, copied_paper=copied) for each in positions for found in each.reports]


def exported_choices(variants: Sequence[Question]) -> list[list[ExportedChoice]]:
    """Return the choices that an export makes of each variant's written parts.

    Two sorts are left out, because the list gives away no more than the box does on paper: a part
    with the same key in every variant, and a list of all the values that a node could hold.
    """
    keys: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    for question in variants:
        for part, accepted in question.key.accepted.items():
            keys[part].add(accepted)
    coded = [(question, f"audit {number}") for number, question in enumerate(variants)]
    return [
        [
            _as_exported(gap, question.posed.item_of[gap.part])
            for gap in gaps
            if len(keys[gap.part]) > 1 and not _offers_every_value(gap, question)
        ]
        for question, gaps in zip(variants, made_choices_of_all(coded, _SYSTEM), strict=True)
    ]


def _as_exported(gap: Gap, item: Item) -> ExportedChoice:
    labels = tuple(option.label for option in gap.options)
    right = tuple(place for place, option in enumerate(gap.options) if option.is_right)
    return ExportedChoice(item.name, labels, right)


def _offers_every_value(gap: Gap, question: Question) -> bool:
    figure, item = question.posed.figure, question.posed.item_of[gap.part]
    if not (figure and item.is_node_value):
        return False
    leaves = figure.leaves if item.field.can_hold_leaves(figure) else score_texts(figure)
    under = [leaves[leaf] for leaf in leaves_under(figure, node_of(gap.part, figure))]
    values = GAME_VALUES if figure.has_positions else under
    if not item.field.can_be_rounded or figure.odds or not all(values):
        return False
    offered = {option.label for option in gap.options}
    return all(answer_label(value, item, figure) in offered for value in values)
