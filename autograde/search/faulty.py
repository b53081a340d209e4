"""Alpha-beta with one step done wrongly."""

from math import inf
from operator import ge, gt
from typing import Any, Literal, TypeAlias

from autograde.search.rules import Rules
from autograde.search.work import Cutoff, Work
from autograde.tree.model import MAX, Tree

Fault: TypeAlias = Literal[
    "deep-cutoff",
    "root-alpha",
    "alpha-only",
    "reversed-test",
    "early-bound",
    "early-bound-always",
    "overwrite",
]


def faulty_alphabeta(tree: Tree, rules: Rules, fault: Fault) -> Work:
    """Search a tree of MAX and MIN nodes as a student with this fault does."""
    shape, leaves = tree.shape, tree.numbers
    inner, players, ordered = shape.inner, shape.players, shape.in_order(rules.order)
    passes = ge if rules.ties == "prune" else gt
    work = Work.blank(shape)
    values, windows, cutoffs = work.values, work.windows, work.cutoffs
    overwrites, shallow = fault == "overwrite", fault == "deep-cutoff"

    def tests_rightly(is_max: bool, best: Any, alpha: Any, beta: Any) -> bool:
        return bool(passes(best, beta) if is_max else passes(alpha, best))

    stops = {
        "alpha-only": lambda is_max, v, a, b: not is_max and passes(a, v),
        "reversed-test": lambda is_max, v, a, b: v < b < inf if is_max else v > a > -inf,
        "early-bound": lambda is_max, v, a, b: passes(v, b) if is_max else a > -inf,
        "early-bound-always": lambda is_max, v, a, b: passes(v, b) if is_max else True,
    }.get(fault, tests_rightly)
    prunes: Any = stops if rules.prunes else None

    def visit(node: int, alpha: Any, beta: Any) -> Any:
        windows[node] = (alpha, beta)
        is_max, children = players[node] == MAX, ordered[node]
        best: Any = -inf if is_max else inf
        for child in children:
            if child >= inner:
                value = values[child] = leaves[child - inner]
            elif shallow:
                value = visit(child, best, inf) if is_max else visit(child, -inf, best)
            elif node == 0 and fault == "root-alpha":
                value = visit(child, -inf, inf)
            else:
                value = visit(child, alpha, beta)
            if overwrites or (value > best if is_max else value < best):
                best = value
                if is_max:
                    alpha = value if overwrites or value > alpha else alpha
                else:
                    beta = value if overwrites or value < beta else beta
            if prunes and prunes(is_max, best, alpha, beta):
                skipped = children[children.index(child) + 1 :]
                bound = beta if is_max else alpha
                finite = best if isinstance(bound, float) else bound
                cutoffs.append(Cutoff(node, child, skipped, is_max, finite))
                break
        values[node] = best
        return best

    visit(0, -inf, inf)
    return work
