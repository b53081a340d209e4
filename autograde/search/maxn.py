"""Max-n with shallow pruning (Korf, 1991)."""

from operator import ge, gt

from autograde.search.rules import Rules
from autograde.search.work import Cutoff, Work
from autograde.tree.model import LETTERS, Tree
from autograde.tree.numbers import Number, Vector, plain
from autograde.tree.trace import NO_CHILD, Step


def shallow_maxn(tree: Tree, rules: Rules, trace: list[Step] | None = None) -> Work:
    """Search a tree whose payoffs are at least 0 and total at most `rules.max_sum`.

    A node stops once its player holds so much that the rest of the total could not improve on
    what the parent's player already has. Only the parent counts: deeper bounds are unsound.
    """
    assert rules.max_sum is not None
    total, shape, ordered = rules.max_sum, tree.shape, tree.shape.in_order(rules.order)
    passes, sign = (ge, "≥") if rules.ties == "prune" else (gt, ">")
    work = Work.blank(shape)
    steps = [] if trace is None else trace

    def visit(node: int, enough: Number) -> Vector:
        """Return a node's vector. The node stops once its player holds `enough`."""
        if node >= shape.inner:
            leaf = work.values[node] = tree.vectors[node - shape.inner]
            return leaf
        player = shape.players[node]
        own = LETTERS.index(player)
        steps.append(Step("enter", node, NO_CHILD, "", "", ""))
        best: Vector = ()
        for position, child in enumerate(ordered[node], 1):
            is_rival = child < shape.inner and shape.players[child] != player
            held = best[own] if best and is_rival else 0
            value = visit(child, total - held)
            if not best or value[own] > best[own]:
                best = value
            if trace is not None:
                steps.append(Step("update", node, child, plain(best), "", ""))
            if passes(best[own], enough) and (skipped := ordered[node][position:]):
                work.cutoffs.append(Cutoff(node, child, skipped, high=True, bound=enough))
                steps.append(Step("cutoff", node, child, plain(best[own]), "", plain(enough), sign))
                break
        if trace is not None:
            steps.append(Step("return", node, NO_CHILD, plain(best), "", ""))
        work.values[node] = best
        return best

    visit(0, total)
    return work
