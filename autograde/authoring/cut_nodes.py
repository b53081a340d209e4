"""What a question asks for at the nodes of a search that prunes, and every answer that is fair.

Under the `hard` style a student writes α or β at a cut node. If the node also returns that bound
(fail-hard), and a tie does not prune, the search can prune other leaves than the key's. Such a
search is another "reading" of the question, and its answers are accepted too.
"""

from dataclasses import replace

from autograde.authoring import wording
from autograde.authoring.spec import Case, Spec
from autograde.generate.stream import VariantSeed
from autograde.language import all_of, say
from autograde.markup.text import join_texts
from autograde.search.alphabeta import alphabeta
from autograde.search.exhaustive import back_up
from autograde.search.node_text import NOT_REACHED, accepted
from autograde.search.rules import Rules
from autograde.search.solution import Solution, solve_tree
from autograde.tree.model import Tree
from autograde.tree.numbers import Number, Value, plain

# After this many trees with two readings, a question takes one and accepts both.
_TRIES_FOR_ONE_READING = 40


def _asks_for_bounds(spec: Spec) -> bool:
    return spec.rules.bounds is not None and not spec.is_version_1


def _is_hard(spec: Spec) -> bool:
    return spec.rules.bounds_style == "hard" and spec.rules.is_alphabeta and not spec.is_version_1


def has_own_node_answers(spec: Spec) -> bool:
    """Return whether `node_answers` can differ from what the search itself writes at the nodes."""
    return _asks_for_bounds(spec) or _is_hard(spec)


def rules_of_key(spec: Spec) -> Rules:
    """Return the question's rules, with the bounds style in which its key is written."""
    return replace(spec.rules, bounds_style="inequality") if _asks_for_bounds(spec) else spec.rules


def instruction(spec: Spec) -> str:
    """Return the sentences that say what to answer at a node that is cut or never reached."""
    return (
        wording.at_bounded_nodes() if _asks_for_bounds(spec) else wording.at_cut_nodes(spec.rules)
    )


def node_answers(spec: Spec, solution: Solution) -> list[tuple[str, ...]]:
    """Return the accepted answers at each inner node. The first is the one that the key prints."""
    if _asks_for_bounds(spec):
        return _known_values(solution, needs_sign=spec.rules.bounds_style == "inequality")
    answers = accepted(solution.work, solution.rules.bounds_style)
    if not _is_hard(spec):
        return answers
    # A node above a cut one may show the bound that is written below it, or the value that it
    # received. Where the bound would have changed the search, only the value explains the key.
    prints_value = bool(fail_hard_readings(spec, solution))
    cut = nodes_cut(solution)
    for node, held in enumerate(accepted(solution.work, "soft")):
        if node not in cut:
            texts = held + answers[node] if prints_value else answers[node] + held
            answers[node] = tuple(dict.fromkeys(texts))
    return answers


def nodes_cut(solution: Solution) -> set[int]:
    """Return the nodes at which the search skips a child."""
    return {cutoff.node for cutoff in solution.work.cutoffs if cutoff.skipped}


def _known_values(solution: Solution, *, needs_sign: bool) -> list[tuple[str, ...]]:
    """Return each node's value if the leaves that were read settle it, and otherwise its bound."""
    assert solution.rules.bounds
    work, cut = solution.work, nodes_cut(solution)
    lowest, highest = (_values_with_pruned_at(end, solution) for end in solution.rules.bounds)
    answers: list[tuple[str, ...]] = []
    for node, spellings in enumerate(accepted(work, "inequality")):
        value = work.values[node]
        if value is None:
            answers.append((NOT_REACHED,))
        elif lowest[node] == highest[node]:
            answers.append(tuple(dict.fromkeys((plain(value), *spellings))))
        else:
            sign = "<=" if value == highest[node] else ">="
            bound = sign + plain(value)
            answers.append((bound,) if needs_sign and node in cut else (bound, plain(value)))
    return answers


def _values_with_pruned_at(end: Number, solution: Solution) -> list[Value]:
    """Return the value that every node would have if each pruned leaf held `end`."""
    game = solution.game
    seen = [solution.work.values[leaf] for leaf in game.shape.under[0]]
    leaves = tuple(end if value is None else value for value in seen)
    return back_up(Tree(game.shape, leaves, game.odds))


def _may_have_two_readings(spec: Spec) -> bool:
    return spec.rules.ties == "keep" and _is_hard(spec)


def fail_hard_readings(spec: Spec, solution: Solution) -> list[Solution]:
    """Return the fail-hard searches that prune other leaves than the solution does."""
    if not _may_have_two_readings(spec):
        return []
    works = [
        alphabeta(solution.game, solution.rules, returns_bound="on-skipping"),
        alphabeta(solution.game, solution.rules, returns_bound="on-test"),
    ]
    return [replace(solution, work=work) for work in works if work.pruned != solution.work.pruned]


def fail_hard_note(readings: list[Solution]) -> str:
    """Return the key's note on the other readings that earn the marks."""
    names = readings[0].tree.names
    first, *others = dict.fromkeys(
        all_of([names[leaf] for leaf in reading.work.pruned]) for reading in readings
    )
    if first:
        instead = say(
            "If it returns α or β instead, a tie arises and the search prunes {leaves}.",
            leaves=first,
        )
    else:
        instead = say("If it returns α or β instead, a tie arises and the search prunes nothing.")
    return join_texts(
        say("Here a cut node returns the value that it holds, whatever is written at it."),
        instead,
        *map(_other_reading, others),
        say("The answers of that search earn the marks too."),
    )


def _other_reading(pruned: str) -> str:
    """Word the second fail-hard search, in which a node returns a bound even at its last child."""
    if not pruned:
        return say("If it does so even after its last child, the search prunes nothing.")
    return say(
        "If it does so even after its last child, the search prunes {leaves}.", leaves=pruned
    )


def with_one_reading(spec: Spec, case: Case, lot: VariantSeed) -> Case | None:
    """Turn down a generated tree that has a second reading. This serves as a kind's `select`."""
    if not _may_have_two_readings(spec) or spec.is_given or lot.attempt >= _TRIES_FOR_ONE_READING:
        return case
    return None if fail_hard_readings(spec, solve_tree(case.required_tree, spec.rules)) else case
