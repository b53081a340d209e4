"""The question that the five basic kinds share: search this tree, and report on the search."""

from collections.abc import Callable
from functools import lru_cache

from autograde.generate.request import Request
from autograde.kinds.explaining import explain, why_wrong
from autograde.kinds.spec import Ask, Spec
from autograde.kinds.wording import at_cut_nodes
from autograde.question.model import (
    Backup,
    Block,
    ChoiceField,
    Field,
    Figure,
    Item,
    Key,
    NumberField,
    Paragraph,
    Posed,
    Prediction,
    Question,
    SubsetField,
    VectorField,
)
from autograde.search.mistakes import MISTAKES, Attempt
from autograde.search.solution import Solution, solve_tree
from autograde.search.written import accepted, written
from autograde.tree.model import CHANCE, Shape, Tree
from autograde.tree.notation import write_tree
from autograde.tree.numbers import plain

# A box holds a leaf's value with a sign in front, and never less than this.
_LEAST_ROOM = 4

Wording = Callable[[Spec, Tree], tuple[str, list[str]]]


def search_question(title: str, wording: Wording) -> Callable[[Spec, Tree], Question]:
    """A kind's `pose`. `wording` gives the task, and the sentences that state the conventions."""

    def pose(spec: Spec, tree: Tree) -> Question:
        solution = solve_tree(tree, spec.rules, traced=True)
        task, conventions = wording(spec, tree)
        if spec.rules.prunes and "nodes" in spec.asked:
            conventions.append(at_cut_nodes(spec.rules))
        if spec.text is None:
            texts = [" ".join([task, *conventions])]
        else:
            texts = [*spec.text.strip().split("\n\n"), " ".join(conventions)]
        explanation = explain(solution, spec.traps, _high_leaves(spec))
        figure = figure_of(tree, explanation.marks.values)
        blocks: tuple[Block, ...] = (*map(Paragraph, texts), figure)
        size = len(solution.game.vectors[0]) if solution.game.has_vectors else 1
        items = _items(spec, tree.shape, size)
        posed = Posed(
            spec.id, spec.kind, title if spec.title is None else spec.title, blocks, items
        )
        return Question(write_tree(tree), posed, _key(solution, spec, posed), explanation)

    return pose


def _high_leaves(spec: Spec) -> int:
    return spec.source.high_leaves if isinstance(spec.source, Request) else 1


def figure_of(tree: Tree, node_texts: tuple[str, ...]) -> Figure:
    leaves = tuple(map(plain, tree.leaves))
    room = max(_LEAST_ROOM, max(map(len, leaves)) + (3 if tree.odds else not tree.has_vectors))
    if tree.has_vectors and not node_texts[0].startswith("("):
        room = _LEAST_ROOM
    room = max([room, *(len(text) - ("=" in text) for text in node_texts if text != "pruned")])
    odds = tuple(tuple(map(plain, chances)) for chances in tree.odds)
    return Figure(tree.shape.children, tree.shape.players, leaves, room, odds)


@lru_cache(maxsize=64)
def _items(spec: Spec, shape: Shape, size: int) -> tuple[Item, ...]:
    def amount(searched: bool) -> Field:
        return NumberField(searched) if size == 1 else VectorField(size, searched)

    may_tie = isinstance(spec.source, Tree) or not spec.source.single_best
    lines: dict[str, tuple[str, Field]] = {
        "nodes": ("Write the value of each inner node in its box.", amount(spec.rules.prunes)),
        "value": ("What is the value of the root, N1?", amount(False)),
        "move": (
            "Which move is best at the root?" + " If moves tie, give one." * may_tie,
            ChoiceField(len(shape.children[0])),
        ),
        "pruned": (
            "Which leaves are pruned? Give their labels, or write “none”.",
            SubsetField(shape.leaf_count),
        ),
        "evaluated": ("How many leaves does the search evaluate?", NumberField()),
    }

    def item(ask: Ask) -> Item:
        label, field = lines[ask.name]
        nodes = tuple(range(1, shape.inner)) if ask.name == "nodes" else ()
        return Item(
            ask.name,
            ask.label or label,
            field,
            str(ask.points),
            tuple(shape.labels[node] for node in nodes) or (ask.name,),
            nodes,
            ask.rule,
            str(ask.follow_through),
            str(ask.tolerance),
        )

    return tuple(map(item, spec.asks))


def _leaf_set(shape: Shape, leaves: list[int]) -> str:
    labels = shape.labels
    return " ".join([labels[leaf] for leaf in leaves]) or "none"


def _key(solution: Solution, spec: Spec, posed: Posed) -> Key:
    shape, asked = solution.tree.shape, spec.asked
    pruned = solution.work.pruned
    right: dict[str, tuple[str, ...]] = {
        "value": (plain(solution.value),),
        "move": tuple(map(str, solution.best_moves)),
        "pruned": (_leaf_set(shape, pruned),),
        "evaluated": (str(shape.leaf_count - len(pruned)),),
    }
    if "nodes" in asked:
        right.update(
            zip(shape.labels, accepted(solution.work, spec.rules.bounds_style), strict=False)
        )
    right = {part: right[part] for part in posed.parts}

    predictions = []
    for mistake in MISTAKES.values():
        if mistake.applies(spec.rules, solution.tree):
            for attempt in mistake.attempts(solution):
                answers = _answers(attempt, solution, asked)
                pairs = zip(answers, right.values(), strict=True)
                if any(
                    text and text not in texts and text != "|".join(texts) for text, texts in pairs
                ):
                    why = why_wrong(mistake, attempt, solution)
                    predictions.append(Prediction(mistake.name, answers, why))
    backups = _backups(solution) if "nodes" in asked else {}
    backups = {part: backup for part, backup in backups.items() if part in right}
    dropped = _dropped(solution) if "value" in asked and "nodes" not in asked else {}
    return Key(right, backups, tuple(predictions), _steps(shape, spec), spec.rules.order, dropped)


def _dropped(solution: Solution) -> dict[str, str]:
    """Left out are values that several leaves share, and trees in which chance mixes them."""
    shape, exact = solution.game.shape, solution.exact
    places: dict[str, str] = {}
    for leaf in () if solution.game.odds else shape.under[0]:
        node, text = leaf, plain(exact[leaf])
        while node and exact[node] == exact[leaf]:
            node = shape.parents[node]
        places[text] = shape.labels[node] if node and text not in places else ""
    return {text: label for text, label in places.items() if label}


def _answers(attempt: Attempt, truth: Solution, asked: tuple[str, ...]) -> tuple[str, ...]:
    work, moves, pruned = attempt
    shape, answers = truth.tree.shape, list[str]()
    for name in asked:
        if name == "nodes":
            answers += (
                written(work, truth.rules.bounds_style)[1:] if work else [""] * (shape.inner - 1)
            )
        elif name == "value":
            answers.append("" if work is None or work.values[0] is None else plain(work.values[0]))
        elif name == "move":
            answers.append("|".join(map(str, moves)))
        elif pruned is None:
            answers.append("")
        elif name == "pruned":
            answers.append(_leaf_set(shape, pruned))
        else:
            answers.append(str(shape.leaf_count - len(pruned)))
    return tuple(answers)


def _backups(solution: Solution) -> dict[str, Backup]:
    """The follow-through rule of each node that has an inner child, and of the move."""
    game, work = solution.game, solution.work
    shape, backups = game.shape, {}
    cut = {cutoff.node for cutoff in work.cutoffs if cutoff.skipped}
    for node, children in enumerate(shape.children):
        player = shape.players[node]
        if min(children) >= shape.inner or (player == CHANCE and node in cut):
            continue
        sources = tuple(
            shape.labels[child]
            if child < shape.inner
            else "=" + ("pruned" if (value := work.values[child]) is None else plain(value))
            for child in children
        )
        odds = tuple(map(str, game.odds[node])) if game.odds else ()
        backups[shape.labels[node] if node else "value"] = Backup(player, sources, odds)
    if "value" in backups:
        backups["move"] = backups["value"]
    return backups


@lru_cache(maxsize=64)
def _steps(shape: Shape, spec: Spec) -> tuple[str, ...]:
    nodes = shape.finishing_order(spec.rules.order)[:-1] if "nodes" in spec.asked else ()
    later = [name for name in ("pruned", "evaluated", "value", "move") if name in spec.asked]
    return (*(shape.labels[node] for node in nodes), *later)
