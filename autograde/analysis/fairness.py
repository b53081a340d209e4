"""How fair one question's variants are: their work, their shared answers, and their shortcuts.

A shortcut is a way to answer without searching. Its answers go through the real marker.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import lcm, sqrt
from statistics import fmean, median
from typing import Any

from autograde.fields.answers import stored_amount
from autograde.grading.scoring import mark_question
from autograde.question.model import Item, Key, Posed, Question
from autograde.tree.figure import Figure
from autograde.tree.model import CHANCE, LETTERS, MIN
from autograde.tree.numbers import Number, exact

# A shortcut may beat guessing on the move by this many points, and a part's answer may be shared
# by this many pairs of students in a hundred beyond what its number of choices forces.
MOST_ADVANTAGE = 5
MOST_SHARED = 35
# A shortcut may earn this many per cent of the points more than a guess.
MOST_POINTS = 50
# The hardest variant may take this many times the work of the easiest.
MOST_SPREAD = 2
GUESS = "guess"
COPY = "copy a neighbour"
MARK_ALL = "mark everything"

Sheet = dict[str, str]


@dataclass(frozen=True)
class Shortcut:
    """In per cent: of the question's `points`, and of variants with the `move` right.

    `moves` has that for each part that is a choice; `move` is the highest of those for a move.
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
    return [i for i in posed.items if i.is_move]


def _member_count(item: Item) -> int:
    pick = item.field.pick
    return pick.count if pick else 0


def _merits(figure: Figure) -> list[Number]:
    """How good each leaf looks to the player at the root; nothing if the leaves show no values."""
    player = figure.players[0]
    if player == CHANCE or not all(leaf and not leaf.isalpha() for leaf in figure.leaves):
        return []
    values: list[Any] = [stored_amount(leaf).value for leaf in figure.leaves]
    if player in LETTERS:
        return [value[LETTERS.index(player)] for value in values]
    return [-value for value in values] if player == MIN else values


def _sheets(posed: Posed) -> dict[str, list[Sheet]]:
    """For each shortcut that applies, the answers that it may hand in, each as often."""
    sheets: dict[str, list[Sheet]] = {}
    counts = {item.name: _member_count(item) for item in posed.items if item.picks_one}
    if counts:
        fields = {item.name: item.field for item in posed.items}
        sheets[GUESS] = [
            {
                name: fields[name].spelling(frozenset([turn % count + 1]))
                for name, count in counts.items()
            }
            for turn in range(lcm(*counts.values()))
        ]
    sheets |= _by_the_leaves(posed)
    for item in posed.items:
        numbers = [re.findall(r"(?<!\S)-?[\d./]*\d$", text) for text in item.options]
        if item.name in counts and item not in _move_items(posed) and numbers and all(numbers):
            ranked = sorted(range(len(numbers)), key=lambda n: exact(numbers[n][0]))
            for rank, option in enumerate(ranked, 1):
                [sheet] = sheets.setdefault(f"option {rank} from the lowest", [{}])
                sheet[item.name] = item.field.spelling(frozenset([option + 1]))
    if posed.figure.states:
        boxes = [part for part in posed.parts if part not in counts]
        sheets |= {f"{text} everywhere": [dict.fromkeys(boxes, text)] for text in ("-1", "0", "1")}
    everything = {
        item.name: item.field.spelling(frozenset(range(1, _member_count(item) + 1)))
        for item in posed.items
        if item.picks_many
    }
    return sheets | ({MARK_ALL: [everything]} if everything else {})


def _by_the_leaves(posed: Posed) -> dict[str, list[Sheet]]:
    """The shortcuts that pick a move."""
    figure, shape, items = posed.figure, posed.figure.shape, _move_items(posed)
    moves = range(1, len(shape.children[0]) + 1)

    def picking(among: Iterable[int], **more: str) -> list[Sheet]:
        return [{item.name: str(move) for item in items} | more for move in among]

    sheets: dict[str, list[Sheet]] = {}
    if (merits := _merits(figure)) and (items or "value" in posed.parts):
        spans = [shape.under[child] for child in shape.children[0]]
        groups = [merits[s.start - shape.inner : s.stop - shape.inner] for s in spans]
        means = [Fraction(sum(group), len(group)) for group in groups]
        tempting = [move for move in moves if max(merits) in groups[move - 1]]
        sheets["highest leaf"] = picking(tempting, value=figure.leaves[merits.index(max(merits))])
        if items:
            sheets["avoid the highest leaf"] = picking(
                [m for m in moves if m not in tempting] or moves
            )
            sheets["best average"] = picking(m for m in moves if means[m - 1] == max(means))
    return sheets | {f"always move {move}": picking([move]) for move in moves if items}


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
            for item in posed.items:
                if item.name in sheet and item.picks_one:
                    self.moves[item.name] += (marks[item.name].status == "right") / len(sheets)

    def result(self, name: str, count: int) -> Shortcut:
        moves = {part: round(100 * right / count, 1) for part, right in self.moves.items()}
        move = max((right for part, right in moves.items() if part.endswith("move")), default=None)
        return Shortcut(name, round(100 * self.points / count, 1), move, moves)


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
        sheets = _sheets(posed)
        sheets |= {COPY: [neighbour]} if neighbour else {}
        for name, options in sheets.items():
            totals.setdefault(name, _Totals()).add(posed, key, options)
        neighbour = {part: texts[0] for part, texts in key.accepted.items()}
        for item in posed.items:
            answer: object = tuple(map(neighbour.__getitem__, item.parts))
            # Any values that work on one paper work on another that shades the same leaves.
            check = key.checks.get(item.name)
            answer = posed.figure if check and check.is_of_values else answer
            answers.setdefault(item.name, Counter())[answer] += 1
            forced = 100 / _member_count(item) if item.picks_one else 0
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
    luck = next((shortcut.points for shortcut in found.shortcuts if shortcut.name == GUESS), 0)
    for shortcut in found.shortcuts:
        if shortcut.points > max(0, luck) + MOST_POINTS:
            yield f"“{shortcut.name}” earns {shortcut.points:.0f}% of the points."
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
        return "Loosen the constraints, or enlarge the tree."
    return f"Give the {trap} trap a rate: 2/3 for three moves, 1/2 for two."
