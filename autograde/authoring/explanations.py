"""The worked solution of a search, and why each mistake fails on this tree."""

from msgspec.structs import replace

from autograde.authoring.assembly import figure_of
from autograde.authoring.cut_nodes import node_answers
from autograde.authoring.spec import Spec
from autograde.generate.request import Request
from autograde.generate.request_checks import escapes, sets_trap
from autograde.question.model import Explanation, View
from autograde.search.mistakes import MISTAKES, FaultyRun, Mistake, merits, move_means
from autograde.search.node_text import written
from autograde.search.solution import Solution
from autograde.tree.figure import Overlay
from autograde.tree.model import CHANCE, player_name
from autograde.tree.numbers import plain, rounded
from autograde.tree.trace import sentence
from autograde.words import listed


def marks_of(solution: Solution) -> Overlay:
    work = solution.work
    cuts = tuple(sorted(child for cutoff in work.cutoffs for child in cutoff.skipped))
    return Overlay(tuple(written(work, solution.rules.bounds_style)), solution.best_line(), cuts)


def solved_view(caption: str, solution: Solution) -> View:
    marks = marks_of(solution)
    return View(caption, figure_of(solution.tree, marks.values), marks)


def traps_set(solution: Solution, spec: Spec) -> list[str]:
    """The traps of the question that this tree sets."""
    rated = [trap for trap, rate in spec.rates.items() if rate and trap in MISTAKES]
    return [
        *spec.traps,
        *(
            trap
            for trap in rated
            if sets_trap(solution, trap, spec.spoils) and not escapes(solution, trap, spec.spoils)
        ),
    ]


def explain_for(solution: Solution, spec: Spec) -> Explanation:
    high_leaves = spec.source.high_leaves if isinstance(spec.source, Request) else 1
    explanation = explain(solution, tuple(traps_set(solution, spec)), high_leaves)
    if not solution.work.cutoffs:
        return explanation
    printed = tuple(texts[0] for texts in node_answers(spec, solution))
    return replace(explanation, marks=replace(explanation.marks, values=printed))


def explain(solution: Solution, traps: tuple[str, ...], high_leaves: int) -> Explanation:
    notes = [best_play(solution)]
    for trap in traps:
        mistake = MISTAKES[trap]
        why = why_wrong(mistake, mistake.attempts(solution)[0], solution)
        if trap == "high-leaf" and high_leaves > 1:
            why += f" All of the {high_leaves} highest leaves lie under losing moves."
        notes.append(f"Trap ({trap}). {why}")
    return Explanation(marks_of(solution), tuple(notes), solution.trace)


def best_play(solution: Solution) -> str:
    moves = solution.best_moves
    if not moves:
        return f"The root is a chance node worth {plain(solution.value)}."
    best = f"move {moves[0]} is" if len(moves) == 1 else f"moves {listed(moves)} are"
    worth = listed([plain(value) for value in solution.move_values])
    lead = "Searched in full, the" if solution.work.cutoffs else "The"
    return f"{lead} moves are worth {worth}, so {best} best."


def why_wrong(mistake: Mistake, attempt: FaultyRun, truth: Solution) -> str:
    """The habit, then where it first goes wrong on this tree."""
    special = _SPECIAL.get(mistake.name)
    detail = (special and special(attempt, truth)) or ""
    if not detail and "pruned" in mistake.aims_at:
        detail = _first_wrong_leaf(attempt, truth)
    detail = detail or _first_wrong_node(attempt, truth) or _first_wrong_leaf(attempt, truth)
    return f"A student with this mistake {mistake.habit}. {detail}".strip()


def _first_wrong_leaf(attempt: FaultyRun, truth: Solution) -> str:
    if attempt.pruned is None:
        return ""
    shape, order = truth.game.shape, truth.rules.order
    if not (differing := set(attempt.pruned).symmetric_difference(truth.work.pruned)):
        return ""
    leaf = min(differing) if order == "ltr" else max(differing)
    label = shape.ids[leaf]
    if truth.work.values[leaf] is not None:
        return f"Here that prunes {label}, but no cutoff comes before it, so it is evaluated."
    cut = leaf
    while truth.work.values[cut] is None:
        cut = shape.parents[cut]
    step = next(step for step in truth.trace if step.node == cut and step.event == "cutoff")
    return f"Here that evaluates {label}, which is pruned. {sentence(step, shape, order)}"


def _first_wrong_node(attempt: FaultyRun, truth: Solution) -> str:
    if attempt.work is None:
        return ""
    shape, theirs, ours = truth.game.shape, attempt.work.values, truth.work.values
    # The root and the moves say most; failing those, any node that both searches reach.
    for node in range(shape.inner):
        wrong, right = theirs[node], ours[node]
        if wrong != right and wrong is not None and right is not None:
            text = f"Here that gives {shape.ids[node]} the value {plain(wrong)}, not {plain(right)}"
            misled = attempt.moves and attempt.moves[0] not in truth.best_moves
            return f"{text}, and picks move {attempt.moves[0]}." if misled else f"{text}."
    return ""


def _high_leaf(attempt: FaultyRun, truth: Solution) -> str:
    shape, values = truth.game.shape, merits(truth)
    top = max(shape.under[0], key=values.__getitem__)
    node = top
    while node and values[node] == values[top]:
        node = shape.parents[node]
    if values[node] == values[top]:
        return ""
    label, move = shape.ids[node], shape.move_to(top)
    player = truth.tree.shape.players[node]
    if player == CHANCE:
        blocked = f"chance at {label} averages it down to {plain(values[node])}"
    else:
        blocked = f"{player_name(player)} avoids it at {label} and leaves {plain(values[node])}"
    worth = plain(values[shape.children[0][move - 1]])
    return (
        f"The highest leaf is {shape.ids[top]} = {plain(values[top])}, under move {move}, "
        f"but {blocked}. Move {move} is worth {worth}; best play gives {plain(values[0])}."
    )


def _high_average(attempt: FaultyRun, truth: Solution) -> str:
    move, values = attempt.moves[0], merits(truth)
    worth = plain(values[truth.game.shape.children[0][move - 1]])
    return (
        f"The leaves under move {move} average {rounded(move_means(truth)[move - 1])}, "
        f"but that move is worth {worth}; best play gives {plain(values[0])}."
    )


def _bound_as_value(attempt: FaultyRun, truth: Solution) -> str:
    move = attempt.moves[0]
    if move in truth.best_moves:
        return "A node that is cut shows only a bound, so its value is written with ≤ or ≥."
    child = truth.game.shape.children[0][move - 1]
    seen = truth.work.values[child]
    assert seen is not None
    return (
        f"Move {move} returns {plain(seen)} and so looks tied for best, "
        f"but its true value is {plain(truth.exact[child])}."
    )


def _trigger_pruned(attempt: FaultyRun, truth: Solution) -> str:
    read = sorted(set(attempt.pruned or ()).difference(truth.work.pruned))
    labels = listed([truth.game.shape.ids[leaf] for leaf in read], most=4)
    return f"Here the search has to read {labels} before it can cut." if read else ""


_SPECIAL = {
    "high-leaf": _high_leaf,
    "high-average": _high_average,
    "bound-as-value": _bound_as_value,
    "trigger-pruned": _trigger_pruned,
}
