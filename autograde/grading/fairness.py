"""How fair one question's variants are: their work, their shared answers, and their shortcuts.

A shortcut is a way to answer without searching. Its answers go through the real marker.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import sqrt
from statistics import fmean, median
from typing import Any

from autograde.grading.credit import exact
from autograde.grading.scoring import mark_question
from autograde.question.answers import plainest, stored_amount
from autograde.question.model import (
    ChoiceField,
    EdgesField,
    Figure,
    Item,
    Key,
    Posed,
    Question,
    SubsetField,
    ValuesField,
)
from autograde.tree.model import CHANCE, LETTERS, MIN
from autograde.tree.numbers import Number

# A shortcut may beat guessing on the move by this many points, and a part's answer may be shared
# by this many pairs of students in a hundred beyond what its number of choices forces.
MOST_ADVANTAGE = 5
MOST_SHARED = 35
# The hardest variant may take this many times the work of the easiest.
MOST_SPREAD = 2
GUESS = "guess"
COPY = "copy a neighbour"
MARK_ALL = "mark everything"


@dataclass(frozen=True)
class Shortcut:
    """In per cent: of the question's `points`, and of variants with the `move` right.

    `moves` has that for each part that asks for a move; `move` is the highest of them.
    """

    name: str
    points: float
    move: float | None
    moves: dict[str, float]


@dataclass(frozen=True)
class Fairness:
    """`work` is the least, median and most leaves to search, or in a game positions.

    `shared` gives, for each part, the per cent of pairs of variants that have the same answer.
    """

    question: str
    kind: str
    variants: int
    different: int
    work: tuple[int, float, int]
    shared: dict[str, float]
    shortcuts: list[Shortcut]
    warnings: list[str] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {
            "work": dict(zip(("least", "median", "most"), self.work, strict=True)),
            "shortcuts": {s.name: {"points": s.points, "move": s.move} for s in self.shortcuts},
        }


def _move_items(posed: Posed) -> list[Item]:
    return [i for i in posed.items if i.name.endswith("move") and isinstance(i.field, ChoiceField)]


def _merits(figure: Figure) -> list[Number]:
    """How good each leaf looks to the player at the root; nothing if the leaves show no values."""
    player = figure.players[0]
    if player == CHANCE or not all(leaf and not leaf.isalpha() for leaf in figure.leaves):
        return []
    values: list[Any] = [stored_amount(leaf).value for leaf in figure.leaves]
    if player in LETTERS:
        return [value[LETTERS.index(player)] for value in values]
    return [-value for value in values] if player == MIN else values


def _plans(posed: Posed) -> dict[str, tuple[Sequence[int], str]]:
    """For each shortcut that applies, the moves that it picks among and the value it writes."""
    figure, shape = posed.figure, posed.figure.shape
    moves = range(1, len(shape.children[0]) + 1)
    plans: dict[str, tuple[Sequence[int], str]] = {}
    has_move = bool(_move_items(posed))
    if has_move:
        plans[GUESS] = moves, ""
    if (merits := _merits(figure)) and (has_move or "value" in posed.parts):
        spans = [shape.under[child] for child in shape.children[0]]
        groups = [merits[s.start - shape.inner : s.stop - shape.inner] for s in spans]
        means = [Fraction(sum(group), len(group)) for group in groups]
        tempting = [move for move in moves if max(merits) in groups[move - 1]]
        plans["highest leaf"] = tempting, figure.leaves[merits.index(max(merits))]
        if has_move:
            plans["avoid the highest leaf"] = [m for m in moves if m not in tempting] or moves, ""
            plans["best average"] = [move for move in moves if means[move - 1] == max(means)], ""
    if has_move:
        plans |= {f"always move {move}": ([move], "") for move in moves}
    return plans


class _Totals:
    """One shortcut's running sums over the variants."""

    def __init__(self) -> None:
        self.points = 0.0
        self.moves: dict[str, float] = defaultdict(float)
        self.tried = 0

    def add(self, posed: Posed, key: Key, sheets: Sequence[Mapping[str, str]]) -> None:
        """The student hands in one of `sheets`, each as likely as the others."""
        most = sum(exact(item.points) for item in posed.items) * len(sheets)
        self.tried += 1
        for sheet in sheets:
            marks = mark_question(posed, key, sheet)
            self.points += sum(float(mark.score) for mark in marks.values()) / most
            for item in _move_items(posed):
                if item.name in sheet:
                    self.moves[item.name] += (marks[item.name].status == "right") / len(sheets)

    def result(self, name: str, count: int) -> Shortcut:
        moves = {part: round(100 * right / count, 1) for part, right in self.moves.items()}
        return Shortcut(
            name, round(100 * self.points / count, 1), max(moves.values(), default=None), moves
        )


def _everything(posed: Posed) -> dict[str, str]:
    return {
        item.name: plainest(frozenset(range(1, item.field.count + 1)), item.field)
        for item in posed.items
        if isinstance(item.field, SubsetField | EdgesField)
    }


def _work(question: Question) -> int:
    shape, explanation = question.posed.figure.shape, question.explanation
    # Cuts drawn on leaves that hold no values are not the result of a search.
    cuts = explanation.marks.cuts if all(question.posed.figure.leaves) else ()
    return explanation.work or shape.leaf_count - sum(len(shape.under[node]) for node in cuts)


def audit_question(variants: Iterable[Question]) -> Fairness:
    """There must be at least one variant. Each is the neighbour of the one before it."""
    totals: dict[str, _Totals] = {}
    answers: dict[str, Counter[object]] = {}
    choices: dict[str, list[float]] = {}
    works, figures, neighbour = [], set(), dict[str, str]()
    for question in variants:
        posed, key = question.posed, question.key
        works.append(_work(question))
        figures.add(hash(posed.figure))
        sheets = {
            name: [
                {item.name: str(move) for item in _move_items(posed)} | {"value": value}
                for move in (moves if _move_items(posed) else [0])
            ]
            for name, (moves, value) in _plans(posed).items()
        }
        sheets |= {MARK_ALL: [marked]} if (marked := _everything(posed)) else {}
        sheets |= {COPY: [neighbour]} if neighbour else {}
        for name, options in sheets.items():
            totals.setdefault(name, _Totals()).add(posed, key, options)
        neighbour = {part: texts[0] for part, texts in key.accepted.items()}
        for item in posed.items:
            answer: object = tuple(map(neighbour.__getitem__, item.parts))
            # Any values that work on one paper work on another that shades the same leaves.
            answer = posed.figure if isinstance(item.field, ValuesField) else answer
            answers.setdefault(item.name, Counter())[answer] += 1
            forced = 100 / item.field.count if isinstance(item.field, ChoiceField) else 0
            choices.setdefault(item.name, []).append(forced)
    count = len(works)
    shared = {
        name: round(100 * sum(n * (n - 1) for n in tally.values()) / (count * (count - 1)), 1)
        for name, tally in answers.items()
        if count > 1
    }
    shortcuts = [
        total.result(name, total.tried if name == COPY else count)
        for name, total in sorted(totals.items(), key=lambda pair: pair[0] in (MARK_ALL, COPY))
    ]
    work = (min(works), median(works), max(works))
    found = Fairness(posed.id, posed.kind, count, len(figures), work, shared, shortcuts)
    found.warnings.extend(_warnings(found, {name: fmean(c) for name, c in choices.items()}))
    return found


def _warnings(found: Fairness, forced: Mapping[str, float]) -> Iterable[str]:
    if found.different == 1 < found.variants:
        yield "Every student has the same tree, so every answer can be copied."
        return
    guess = next((shortcut.moves for shortcut in found.shortcuts if shortcut.name == GUESS), {})
    for shortcut in found.shortcuts:
        for part, right in shortcut.moves.items():
            # A gap within three standard errors could be luck in a sample of this size.
            noise = 3 * sqrt(guess[part] * (100 - guess[part]) / found.variants)
            if right - guess[part] > max(MOST_ADVANTAGE, noise):
                yield (
                    f"“{shortcut.name}” gets {part} right {right:.0f}% of the time, against "
                    f"{guess[part]:.0f}% for a guess. {_remedy(shortcut.name)}"
                )
    for part, share in found.shared.items():
        if share > forced[part] + MOST_SHARED:
            yield f"Two students have the same answer to {part} {share:.0f}% of the time."
    least, _, most = found.work
    if most > MOST_SPREAD * least:
        yield f"The work runs from {least} to {most}. Set leaves or pruned, or narrow a range."


def _remedy(shortcut: str) -> str:
    trap = "high-leaf" if "highest" in shortcut else "high-average" if "average" in shortcut else ""
    if not trap:
        return "Loosen the constraints, so that any move can be best."
    return f"Give the {trap} trap a rate: 2/3 for three moves, 1/2 for two."
