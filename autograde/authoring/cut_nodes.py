"""What a sheet asks for at the nodes of a search that prunes, and every answer that is fair."""

from dataclasses import replace

from autograde.authoring import wording
from autograde.authoring.spec import Case, Spec
from autograde.generate.stream import VariantSeed
from autograde.search.alphabeta import alphabeta
from autograde.search.exhaustive import back_up
from autograde.search.node_text import NOT_REACHED, accepted
from autograde.search.rules import Rules
from autograde.search.solution import Solution, solve_tree
from autograde.tree.model import Tree
from autograde.tree.numbers import Number, Value, plain
from autograde.words import listed

# After this many trees with two readings, a question takes one and accepts both.
_TRIES_FOR_ONE_READING = 40


def _asks_for_bounds(spec: Spec) -> bool:
    return spec.rules.bounds is not None and not spec.is_version_1


def _is_hard(spec: Spec) -> bool:
    return spec.rules.is_alphabeta and spec.rules.bounds_style == "hard" and not spec.is_version_1


def rules_of_key(spec: Spec) -> Rules:
    """The question's rules, with the style in which its key is written."""
    return replace(spec.rules, bounds_style="inequality") if _asks_for_bounds(spec) else spec.rules


def instruction(spec: Spec) -> str:
    """The sentences that say what to write at a node that is cut or never reached."""
    return wording.AT_BOUNDED_NODES if _asks_for_bounds(spec) else wording.at_cut_nodes(spec.rules)


def node_answers(spec: Spec, solution: Solution) -> list[tuple[str, ...]]:
    """The accepted answers at each inner node. The first is the one that the key prints."""
    if _asks_for_bounds(spec):
        return _known_values(solution, needs_sign=spec.rules.bounds_style == "inequality")
    answers = accepted(solution.work, solution.rules.bounds_style)
    if not _is_hard(spec):
        return answers
    # A node above a cut one may show the bound that is written below it, or the value that it
    # received. Where the bound would have changed the search, only the value explains the key.
    prints_value, cut = bool(fail_hard_readings(spec, solution)), _cut(solution)
    for node, held in enumerate(accepted(solution.work, "soft")):
        if node not in cut:
            texts = held + answers[node] if prints_value else answers[node] + held
            answers[node] = tuple(dict.fromkeys(texts))
    return answers


def _cut(solution: Solution) -> set[int]:
    return {cutoff.node for cutoff in solution.work.cutoffs if cutoff.skipped}


def _known_values(solution: Solution, *, needs_sign: bool) -> list[tuple[str, ...]]:
    """Each node's value if the leaves that were read settle it, and otherwise its bound."""
    assert solution.rules.bounds
    work, cut = solution.work, _cut(solution)
    lowest, highest = (_with_unread_at(end, solution) for end in solution.rules.bounds)
    answers: list[tuple[str, ...]] = []
    for node, readings in enumerate(accepted(work, "inequality")):
        if (value := work.values[node]) is None:
            answers.append((NOT_REACHED,))
        elif lowest[node] == highest[node]:
            answers.append(tuple(dict.fromkeys((plain(value), *readings))))
        else:
            bound = ("<=" if value == highest[node] else ">=") + plain(value)
            answers.append((bound,) if needs_sign and node in cut else (bound, plain(value)))
    return answers


def _with_unread_at(end: Number, solution: Solution) -> list[Value]:
    """Every node's value if each leaf that was pruned held `end`."""
    game, values = solution.game, solution.work.values
    leaves = tuple(end if (read := values[leaf]) is None else read for leaf in game.shape.under[0])
    return back_up(Tree(game.shape, leaves, game.odds))


def fail_hard_readings(spec: Spec, solution: Solution) -> list[Solution]:
    """The searches that prune other leaves because a cut node returns the bound written at it.

    There are any only under the `hard` style when a tie does not prune.
    """
    if not (_is_hard(spec) and spec.rules.ties == "keep"):
        return []
    works = [
        alphabeta(solution.game, solution.rules, returns_bound="on-skipping"),
        alphabeta(solution.game, solution.rules, returns_bound="on-test"),
    ]
    return [replace(solution, work=work) for work in works if work.pruned != solution.work.pruned]


def fail_hard_note(readings: list[Solution]) -> str:
    """The key's note on the other readings that earn the marks."""
    sets = dict.fromkeys(listed(reading.pruned_leaves) or "nothing" for reading in readings)
    return (
        "Here a cut node returns the value that it holds, whatever is written at it. If it returns "
        f"α or β instead, a tie arises and the search prunes {', or else '.join(sets)}. "
        "The answers of that search earn the marks too."
    )


def with_one_reading(spec: Spec, case: Case, lot: VariantSeed) -> Case | None:
    """A kind's `select`. It prefers a generated tree on which all readings prune the same."""
    if spec.is_given or not _is_hard(spec) or lot.attempt >= _TRIES_FOR_ONE_READING:
        return case
    return None if fail_hard_readings(spec, solve_tree(case.tree, spec.rules)) else case
