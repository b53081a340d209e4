"""How fair one question's variants are: their work, their shared answers, and their shortcuts.

A shortcut is a way to answer without searching. Some are tried on every question, and the blind
strategies are learnt from its variants. The answers of both go through the real marker.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import sqrt
from statistics import fmean, median
from typing import Any

from autograde.analysis.blind_limits import (
    ERRORS_OF_A_LEAD,
    MOST_ADVANTAGE,
    is_over_limit,
    strategy_warning,
)
from autograde.analysis.blind_strategies import BlindStrategy, Exporter, blind_strategies
from autograde.analysis.copied_papers import CopiedPaper
from autograde.analysis.shortcuts import (
    COPY,
    GUESS,
    MARK_ALL,
    ONE_VERDICT,
    OWN_SHORTCUTS,
    member_count,
    shortcuts_for,
)
from autograde.grading.scoring import score_question
from autograde.question.model import Key, Posed, Question
from autograde.tree.numbers import exact

# A part's answer may be shared by this many pairs of students in a hundred, beyond what its number
# of choices forces.
MOST_SHARED = 35
# A shortcut may earn this many per cent of the points more than a guess.
MOST_POINTS = 50
# The hardest variant may take this many times the work of the easiest.
MOST_SPREAD = 2
# Blind strategies are learnt and scored on no more variants than this, which are held in memory.
MOST_LEARNT = 4000
_TRAP_AGAINST = {
    "highest leaf": "high-leaf",
    "avoid the highest leaf": "high-leaf",
    "best average": "high-average",
}


@dataclass(frozen=True)
class Shortcut:
    """How well one shortcut does on a question.

    In per cent: of the question's `points`, and of variants with the `move` right.

    `moves` has that for each part that is a choice; `move` is the highest of those for a move.
    """

    name: str
    points: float
    move: float | None
    moves: dict[str, float]


@dataclass(frozen=True)
class Fairness:
    """What the audit finds for one question.

    `work` is the least, median and most leaves to search, or in a game positions.

    `shared` gives, for each part, the per cent of pairs of variants that have the same answer.

    `strategies` are the blind ones that were learnt. `copied_paper` is what a neighbour's whole
    paper earns, so it is the same for every question; a bank or a recipe has none.
    """

    question: str
    kind: str
    variants: int
    different: int
    work: tuple[int, float, int]
    shared: dict[str, float]
    shortcuts: list[Shortcut]
    warnings: list[str] = field(default_factory=list)
    strategies: list[BlindStrategy] = field(default_factory=list)
    copied_paper: CopiedPaper | None = None

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {
            "work": dict(zip(("least", "median", "most"), self.work, strict=True)),
            "shortcuts": {s.name: {"points": s.points, "move": s.move} for s in self.shortcuts},
            "strategies": [vars(strategy) for strategy in self.strategies],
            "copied_paper": self.copied_paper and self.copied_paper._asdict(),
        }


class _Totals:
    """One shortcut's running sums over the variants."""

    def __init__(self) -> None:
        self.points = 0.0
        self.moves: dict[str, float] = defaultdict(float)
        self.move_items: set[str] = set()
        self.tried = 0

    def add(self, posed: Posed, key: Key, submissions: Sequence[Mapping[str, str]]) -> None:
        """The student hands in one of `submissions`, each as likely as the others."""
        most = sum(exact(item.points) for item in posed.items) * len(submissions)
        self.tried += 1
        for submission in submissions:
            marks = score_question(posed, key, submission).marks
            self.points += sum(float(mark.score) for mark in marks.values()) / most
            for item in posed.items:
                if item.name in submission and item.picks_one:
                    is_right = marks[item.name].status == "right"
                    self.moves[item.name] += 1 / len(submissions) if is_right else 0
                    if item.is_move:
                        self.move_items.add(item.name)

    def result(self, name: str, count: int) -> Shortcut:
        moves = {part: round(100 * right / count, 1) for part, right in self.moves.items()}
        move = max((moves[part] for part in self.move_items), default=None)
        return Shortcut(name, round(100 * self.points / count, 1), move, moves)


def _work(question: Question) -> int:
    """The leaves that a search reads, unless the kind has its own measure."""
    figure, explanation = question.posed.figure, question.explanation
    if explanation.work or figure is None:
        return explanation.work
    # Cuts drawn on leaves that hold no values are not the result of a search.
    cuts = explanation.marks.cuts if all(figure.leaves) else ()
    return figure.shape.leaf_count - sum(len(figure.shape.under[node]) for node in cuts)


def audit_question(variants: Iterable[Question], exporter: Exporter | None = None) -> Fairness:
    """Measure a question's fairness over its variants.

    There must be at least one variant. Each is the neighbour of the one before it. With an
    `exporter`, the choices that it makes of written parts are judged too.
    """
    totals: dict[str, _Totals] = {}
    answers: dict[str, Counter[object]] = {}
    choices: dict[str, list[float]] = {}
    works, figures, neighbour = [], set(), dict[str, str]()
    sample: list[Question] = []
    for question in variants:
        posed, key = question.posed, question.key
        if len(sample) < MOST_LEARNT:
            sample.append(question)
        works.append(_work(question))
        figures.add(hash(posed.figure or posed))
        tried = shortcuts_for(posed)
        if neighbour:
            tried[COPY] = [neighbour]
        for name, submissions in tried.items():
            totals.setdefault(name, _Totals()).add(posed, key, submissions)
        neighbour = {part: texts[0] for part, texts in key.accepted.items()}
        for item in posed.items:
            if item.field.is_marked_by_people:
                continue
            answer: object = tuple(map(neighbour.__getitem__, item.parts))
            # Any values that work on one paper work on another that shades the same leaves.
            check = key.checks.get(item.name)
            answer = posed.figure if check and check.is_of_values else answer
            answers.setdefault(item.name, Counter())[answer] += 1
            forced = 100 / member_count(item) if item.picks_one else 0
            choices.setdefault(item.name, []).append(forced)
    count = len(works)
    shared = {
        name: round(100 * sum(n * (n - 1) for n in tally.values()) / (count * (count - 1)), 1)
        for name, tally in answers.items()
        if count > 1
    }
    shortcuts = [
        totals[name].result(name, totals[name].tried if name == COPY else count)
        for name in sorted(totals, key=lambda name: name in (MARK_ALL, COPY))
    ]
    work = (min(works), median(works), max(works))
    name = f"{posed.id} [{posed.member}]" if posed.member else posed.id
    found = Fairness(name, posed.kind, count, len(figures), work, shared, shortcuts)
    if all(item.is_own for item in posed.items):
        found.warnings.extend(_warnings_on_own(found))
    else:
        if found.different > 1:
            found.strategies.extend(blind_strategies(sample, exporter))
        by_force = {name: fmean(shares) for name, shares in choices.items()}
        found.warnings.extend(_warnings(found, posed, by_force))
    return found


def _warnings(found: Fairness, posed: Posed, forced: Mapping[str, float]) -> Iterable[str]:
    if found.different == 1 and found.variants > 1:
        yield "Every student has the same tree, so every answer can be copied."
        return
    for strategy in filter(is_over_limit, found.strategies):
        yield strategy_warning(strategy, posed)
    guess = next((shortcut.moves for shortcut in found.shortcuts if shortcut.name == GUESS), {})
    luck = next((shortcut.points for shortcut in found.shortcuts if shortcut.name == GUESS), 0)
    for shortcut in found.shortcuts:
        if shortcut.name in OWN_SHORTCUTS:
            continue
        if shortcut.points > max(0, luck) + MOST_POINTS:
            yield f"“{shortcut.name}” earns {shortcut.points:.0f}% of the points."
        for part, right in shortcut.moves.items():
            noise = ERRORS_OF_A_LEAD * sqrt(guess[part] * (100 - guess[part]) / found.variants)
            if right - guess[part] > max(MOST_ADVANTAGE, noise):
                yield (
                    f"“{shortcut.name}” gets {part} right {right:.0f}% of the time, against "
                    f"{guess[part]:.0f}% for a guess. {_remedy(shortcut.name)}"
                )
    for part, share in found.shared.items():
        if share > forced[part] + MOST_SHARED:
            yield (
                f"Two students have the same answer to {part} {share:.0f}% of the time. "
                f"{_remedy_for_sharing(part)}"
            )
    least, _, most = found.work
    if most > MOST_SPREAD * least:
        yield f"The work runs from {least} to {most}. Set leaves or pruned, or narrow a range."


def _warnings_on_own(found: Fairness) -> Iterable[str]:
    """An instructor's own question is meant to be shared, so only a giveaway is a fault in it."""
    points = {shortcut.name: shortcut.points for shortcut in found.shortcuts}
    for name, earned in points.items():
        if name in ONE_VERDICT and earned > points[GUESS] + MOST_SHARED:
            yield f"“{name}” earns {earned:.0f}% of the points. Add statements of the other kind."


def _remedy_for_sharing(part: str) -> str:
    if part == "evaluated":
        return (
            "Trees that prune equally many leaves have the same answer. "
            "Give pruned a range, or do not ask this part."
        )
    return "Enlarge the tree, set fewer traps, or give pruned a range."


def _remedy(shortcut: str) -> str:
    if trap := _TRAP_AGAINST.get(shortcut):
        return f"Give the {trap} trap a rate: 2/3 for three moves, 1/2 for two."
    return "Loosen the constraints, or enlarge the tree."
