"""Solvers over nested lists that share nothing with the product.

A node is a number, a tuple of payoffs, a list of children, or a `Chance`.
"""

import ast
import itertools
from fractions import Fraction
from math import inf


class Chance(list):
    def __init__(self, odds, children):
        super().__init__(children)
        self.odds = odds


def read(text):
    def build(node):
        if isinstance(node, ast.List):
            return [build(child) for child in node.elts]
        if isinstance(node, ast.Tuple):
            return tuple(build(child) for child in node.elts)
        if isinstance(node, ast.Dict):
            return Chance([build(key) for key in node.keys], [build(v) for v in node.values])
        return Fraction(ast.unparse(node).replace(" ", ""))

    return build(ast.parse(text, mode="eval").body)


def write(node):
    if isinstance(node, Chance):
        return "{" + ",".join(f"{p}:{write(c)}" for p, c in zip(node.odds, node, strict=True)) + "}"
    if isinstance(node, list):
        return "[" + ",".join(map(write, node)) + "]"
    return "(" + ",".join(map(str, node)) + ")" if isinstance(node, tuple) else str(node)


def leaves(node):
    return [leaf for child in node for leaf in leaves(child)] if isinstance(node, list) else [node]


def refill(node, values):
    """The same shape with leaves taken from the iterator `values`."""
    if not isinstance(node, list):
        return next(values)
    children = [refill(child, values) for child in node]
    return Chance(node.odds, children) if isinstance(node, Chance) else children


def mirror(node):
    if not isinstance(node, list):
        return node
    children = [mirror(child) for child in reversed(node)]
    return Chance(node.odds[::-1], children) if isinstance(node, Chance) else children


def value(node, turns=("max", "min"), turn=0):
    if not isinstance(node, list):
        return node
    if isinstance(node, Chance):
        return sum(p * value(c, turns, turn) for p, c in zip(node.odds, node, strict=True))
    options, player = [value(child, turns, turn + 1) for child in node], turns[turn % len(turns)]
    if player in ("max", "min"):
        return max(options) if player == "max" else min(options)
    return max(options, key=lambda payoffs: payoffs["ABCD".index(player)])


def best_moves(tree, turns=("max", "min")):
    options, best = [value(child, turns, 1) for child in tree], value(tree, turns)
    if isinstance(best, tuple):
        own = "ABCD".index(turns[0])
        options, best = [option[own] for option in options], best[own]
    return [move for move, option in enumerate(options, 1) if option == best]


def pruned(tree, turns=("max", "min"), ties="prune", order="ltr", ancestors=None):
    """Leaf numbers, from 1, that lie under a node whose window is empty (Pearl's condition).

    It uses exact values of earlier siblings and runs no alpha-beta. `ancestors` limits how far
    up a node looks for bounds.
    """
    if order == "rtl":
        count = len(leaves(tree))
        return sorted(count + 1 - n for n in pruned(mirror(tree), turns, ties, "ltr", ancestors))
    found, numbers = [], itertools.count(1)

    def walk(node, turn, offers, is_cut):
        near = offers[-ancestors:] if ancestors else offers
        alpha = max([v for player, seen in near if player == "max" for v in seen], default=-inf)
        beta = min([v for player, seen in near if player == "min" for v in seen], default=inf)
        is_cut = is_cut or (alpha >= beta if ties == "prune" else alpha > beta)
        if not isinstance(node, list):
            found.extend([next(numbers)][: int(is_cut)])
            return
        values = [value(child, turns, turn + 1) for child in node]
        for index, child in enumerate(node):
            walk(child, turn + 1, [*offers, (turns[turn % len(turns)], values[:index])], is_cut)

    walk(tree, 0, [], False)
    return found


def irrelevant(tree, turns, candidates):
    """By brute force, the leaves that cannot change the root once the earlier ones are known."""
    known, found = leaves(tree), []
    for index in range(len(known)):
        rests = itertools.product(candidates, repeat=len(known) - index - 1)
        if all(
            len({value(refill(tree, iter([*known[:index], x, *rest])), turns) for x in candidates})
            == 1
            for rest in rests
        ):
            found.append(index + 1)
    return found


def random_tree(rng, depth, leaf, widest=3, chance=0.0, root=True):
    if depth == 0 or (not root and rng.random() < 0.15):
        return leaf()
    count = rng.randint(2 if root else 1, widest)
    children = [random_tree(rng, depth - 1, leaf, widest, chance, False) for _ in range(count)]
    if not root and rng.random() < chance:
        weights = [rng.randint(1, 3) for _ in children]
        return Chance([Fraction(weight, sum(weights)) for weight in weights], children)
    return children


def orderings(node):
    """Every tree that moving children about can make."""
    if not isinstance(node, list):
        return [node]
    return [
        list(choice)
        for order in itertools.permutations(map(orderings, node))
        for choice in itertools.product(*order)
    ]


def labelled(tree):
    """Each node's label by its path of child positions."""
    level, inner, ends = [((), tree)], [], []
    while level:
        inner += [path for path, node in level if isinstance(node, list)]
        ends += [path for path, node in level if not isinstance(node, list)]
        level = [
            ((*path, index), child)
            for path, node in level
            if isinstance(node, list)
            for index, child in enumerate(node)
        ]
    return {p: f"N{n}" for n, p in enumerate(inner, 1)} | {
        p: f"L{n}" for n, p in enumerate(sorted(ends), 1)
    }


def textbook_trace(tree, ties="prune", order="ltr"):
    """Alpha-beta as pseudocode has it: windows on entry and exit, cut edges, leaves in turn."""
    names, entries, exits, cuts, read = labelled(tree), {}, {}, [], []

    def visit(node, path, alpha, beta):
        if not isinstance(node, list):
            read.append(names[path])
            return node
        entries[names[path]], seen = (alpha, beta), []
        todo = list(range(len(node)))[:: 1 if order == "ltr" else -1]
        while todo and (alpha < beta or (alpha == beta and ties == "keep")):
            index = todo.pop(0)
            seen.append(visit(node[index], (*path, index), alpha, beta))
            alpha, beta = (alpha, min(beta, *seen)) if len(path) % 2 else (max(alpha, *seen), beta)
        cuts.extend(names[(*path, index)] for index in todo)
        exits[names[path]] = (alpha, beta)
        return min(seen) if len(path) % 2 else max(seen)

    visit(tree, (), -inf, inf)
    return entries, exits, cuts, read


def subtrees(tree, path=()):
    """Each inner node's path, with its subtree and the number of its first leaf from 1."""
    found, first = {path: (tree, 1)}, 0
    for index, child in enumerate(tree):
        if isinstance(child, list):
            below = subtrees(child, (*path, index))
            found |= {p: (node, first + number) for p, (node, number) in below.items()}
        first += len(leaves(child))
    return found


def known_ranges(tree, unread, low, high):
    """By brute force, the least and the most that each inner node can be worth, by its label.

    `unread` numbers the leaves that could hold anything from `low` to `high`.
    """
    names, ranges = labelled(tree), {}
    for path, (node, first) in subtrees(tree).items():
        ancestors = [subtrees(tree)[path[:depth]][0] for depth in range(len(path))]
        turn = sum(not isinstance(ancestor, Chance) for ancestor in ancestors)
        numbered = enumerate(leaves(node), first)
        options = [(low, high) if number in unread else (leaf,) for number, leaf in numbered]
        fillings = itertools.product(*options)
        worths = [value(refill(node, iter(filling)), turn=turn) for filling in fillings]
        ranges[names[path]] = min(worths), max(worths)
    return ranges


def fail_hard(tree, order="ltr"):
    """Alpha-beta in which a tie does not prune, and a node that skips a child returns the bound.

    It gives what each node that is reached returns, by its label.
    """
    names, returned = labelled(tree), {}

    def visit(node, path, alpha, beta):
        result = node
        if isinstance(node, list):
            is_min, seen = len(path) % 2, []
            for index in list(range(len(node)))[:: 1 if order == "ltr" else -1]:
                if seen and (result < alpha if is_min else result > beta):
                    result = alpha if is_min else beta
                    break
                window = (alpha, min([beta, *seen])) if is_min else (max([alpha, *seen]), beta)
                seen.append(visit(node[index], (*path, index), *window))
                result = min(seen) if is_min else max(seen)
        returned[names[path]] = result
        return result

    visit(tree, (), -inf, inf)
    return returned


def is_best_first(node, turn=0):
    """Whether every node's children stand from best to worst for its player."""
    if not isinstance(node, list):
        return True
    worths = [value(child, turn=turn + 1) for child in node]
    is_sorted = worths == sorted(worths, reverse=turn % 2 == 0)
    return is_sorted and all(is_best_first(child, turn + 1) for child in node)
