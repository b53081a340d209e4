"""Seeded games, and the measures of them in which `concept_claims.py` is written.

A tree is nested lists, as in `oracle.py`. Values, moves and pruning come from the product's
solvers. Strategies and what they earn are worked out here, by trying them all.
"""

import random
from fractions import Fraction
from functools import cache
from itertools import permutations, product

from autograde import Rules, solve
from autograde.search.ordering import best_order

from support import oracle
from support.oracle import Chance, leaves

EXTREMES = (-99, 99)
HIGHEST, LOWEST = True, False
SIZES = [(2, 2), (3, 2), (4, 2), (2, 4), (3, 4)]
TWO_BY_TWO_VECTORS = "[[({},{},{}), ({},{},{})], [({},{},{}), ({},{},{})]]"


def rescaled(tree, function):
    return oracle.refill(tree, map(function, leaves(tree)))


def uniform(branching, depth, seed=0):
    """A full tree whose leaves all differ."""
    row = random.Random(seed).sample(range(branching**depth), branching**depth)
    for _ in range(depth):
        row = [row[start : start + branching] for start in range(0, len(row), branching)]
    return row[0]


def even(*outcomes):
    return Chance([Fraction(1, len(outcomes))] * len(outcomes), outcomes)


def gamble(prize, chance, otherwise):
    return Chance([chance, 1 - chance], [prize, otherwise])


def _games(leaf, count=60, depth=3, **shape):
    rng = random.Random(14)
    return [oracle.random_tree(rng, depth, lambda: leaf(rng), **shape) for _ in range(count)]


def _shares(rng):
    low, high = sorted(rng.choices(range(7), k=2))
    return (low, high - low, 6 - high)


GAMES = _games(lambda rng: rng.randint(0, 6)) + _games(lambda rng: rng.randint(0, 9), 15, 4)
SIGNED = _games(lambda rng: rng.randint(-5, 5))
CHANCY = [[5, even(1, 8)], [4, even(1, 8)], *_games(lambda rng: rng.randint(0, 6), chance=0.5)]
GAMBLES = [gamble(8, Fraction(1, 4), 0)]
# In the first, MAX's second best reply also refutes the second move, and is a single leaf.
UNEVEN_GAMES = [[[1, [[5, 6, 7], 2]]], [[3, 4], 1], [2, [1, 5]]]
DEEP_GAMES = [rescaled(uniform(2, 4, seed), lambda x: x // 2) for seed in range(60)]
TRIOS = _games(lambda rng: tuple(rng.choices(range(6), k=3)))
DEEP_TRIOS = [rescaled(tree, lambda x: (x, 7 - x, x % 3)) for tree in DEEP_GAMES]
SHARES = _games(_shares)


def always(cases, holds):
    return all(map(holds, cases))


def sometimes(cases, holds):
    return any(map(holds, cases))


# What the solvers say.


@cache
def _solve(text, turns=None, **rules):
    return solve(text, Rules(**rules), turns=turns)


def solution(tree, **rules):
    return _solve(oracle.write(tree), **rules)


def solved(template, numbers, **rules):
    return _solve(template.format(*numbers), **rules)


def value(tree, **rules):
    return solution(tree, **rules).value


def paranoid(tree):
    return value(tree, algorithm="paranoid", pruning=False)


def moves(tree, **rules):
    return set(solution(tree, **rules).best_moves)


def line(tree):
    return solution(tree).best_line()


def reads(tree, **rules):
    return solution(tree, **rules).evaluated


def pruned(tree, **rules):
    return [int(leaf[1:]) for leaf in solution(tree, **rules).pruned_leaves]


def returned(tree, **rules):
    """What each node returns in the search that prunes, the root first."""
    return solution(tree, **rules).work.values


def returned_by_moves(tree):
    return tuple(returned(tree)[child] for child in solution(tree).tree.shape.children[0])


def first_to_reach_the_value(tree):
    return returned_by_moves(tree).index(value(tree)) + 1


def players_cut(tree):
    found = solution(tree)
    return {found.tree.shape.players[cut.node] for cut in found.work.cutoffs if cut.skipped}


def is_exact_inside_windows(tree):
    found = solution(tree)
    return all(
        found.work.values[node] == found.exact[node]
        for node, (alpha, beta) in found.work.windows.items()
        if alpha < found.work.values[node] < beta
    )


def values_of_a_cut_node(alpha, first):
    trees = [[alpha, [first, unread]] for unread in range(10)]
    assert all(pruned(tree) == [3] for tree in trees)
    return [solution(tree).move_values[1] for tree in trees]


def fewest_reads(tree, **rules):
    found = solution(tree, **rules)
    return best_order(found.tree, found.rules)[0]


# Answers in the words of the options.


def three_moves(found):
    [move] = found.best_moves
    return ("Left", "Middle", "Right")[move - 1]


def two_moves(found):
    return {(1,): "Only Left", (2,): "Only Right", (1, 2): "Left and Right"}[found.best_moves]


def pruned_in_words(found):
    [leaf] = found.work.pruned
    return f"Only the {found.exact[leaf]}"


def best_move_to_search_first(numbers):
    children = {"Left": numbers[:2], "Middle": numbers[2:4], "Right": numbers[4:]}
    return min(permutations(children), key=lambda order: reads([children[m] for m in order]))[0]


def verdict_on_a_toss(low, high, held, first):
    most = max(value(even(first, unread)) for unread in range(low, high + 1))
    if pruned([held, even(first, low)], bounds=(low, high)):
        return f"No, the toss is worth at most {most}"
    return f"Yes, the toss may be worth up to {most}"


def _vectors(total):
    return [(a, b, total - a - b) for a in range(total + 1) for b in range(total + 1 - a)]


def _most_for_a(first, total):
    """The most that A can get from B's node, whose first leaf is known, if ties go either way."""
    return max(oracle.value([other, first], "B")[0] for other in _vectors(total))


def verdict_on_a_rival(total, held, *first):
    most = _most_for_a(first, total)
    if pruned([(held, 0, 0), [first, (0, 0, 0)]], max_sum=total):
        return f"No, A gets at most {most} there"
    return f"Yes, A may get up to {most} there"


# Changed trees.


def cube(number):
    return number**3


def sign(number):
    return (number > 0) - (number < 0)


def ranks(values):
    return [sign(one - other) for one in values for other in values]


def height(node):
    return 1 + max(map(height, node)) if isinstance(node, list) else 0


def with_b_doubled(payoffs):
    a, b, c = payoffs
    return (a, 2 * b, c)


def own_payoffs(tree):
    return rescaled(tree, lambda payoffs: payoffs[0])


def keeps_moves(trees, function):
    return all(moves(rescaled(tree, function)) == moves(tree) for tree in trees)


def with_one_raised(tree):
    """The tree with 1 added to a leaf, for each of its first few leaves."""
    known = leaves(tree)
    for raised in range(min(len(known), 4)):
        yield oracle.refill(tree, (x + (n == raised) for n, x in enumerate(known)))


def with_pruned_at(tree, number):
    skipped = pruned(tree)
    return oracle.refill(
        tree, (number if n in skipped else x for n, x in enumerate(leaves(tree), 1))
    )


def with_random_min(node, turn=0):
    if not isinstance(node, list):
        return node
    children = [with_random_min(child, turn + 1) for child in node]
    return even(*children) if turn % 2 else children


# Orders.


def in_order(node, at_max, at_min, turn=0):
    if not isinstance(node, list):
        return node
    children = [in_order(child, at_max, at_min, turn + 1) for child in node]
    is_highest_first = at_min if turn % 2 else at_max
    return sorted(children, key=lambda c: oracle.value(c, turn=turn + 1), reverse=is_highest_first)


def best_first(tree):
    return in_order(tree, HIGHEST, LOWEST)


def best_case(b, d, seed=0):
    return reads(best_first(uniform(b, d, seed)))


def best_first_reads_fewest(tree):
    return reads(best_first(tree)) == min(map(reads, oracle.orderings(tree)))


def is_a_best_order(at_max, at_min):
    trees = [uniform(*size, seed) for size in [(3, 2), (2, 3), (2, 4)] for seed in range(4)]
    return all(reads(in_order(tree, at_max, at_min)) == fewest_reads(tree) for tree in trees)


def most_pruned_in_two_plies(m, n):
    return m * n - fewest_reads([list(range(move * n, (move + 1) * n)) for move in range(m)])


# Depth limits.


def poor_estimate(node, turn):
    return leaves(node)[0]


def exact_estimate(node, turn):
    return oracle.value(node, turn=turn)


def near_estimate(node, turn):
    return exact_estimate(node, turn) + leaves(node)[0] % 3 - 1


def shortened(node, limit, estimate=poor_estimate, turn=0):
    if turn == limit:
        return estimate(node, turn)
    return [shortened(child, limit, estimate, turn + 1) for child in node]


def limited(tree, limit, estimate=poor_estimate):
    return value(shortened(tree, limit, estimate), algorithm="minimax")


def worth_of_choice(tree, limit, estimate=poor_estimate):
    """The true value of the move that a search to this limit chooses."""
    return solution(tree).move_values[min(moves(shortened(tree, limit, estimate))) - 1]


def limited_paranoid(tree):
    return paranoid(shortened(tree, 2))


# Strategies.


def guarantee(tree, players=2):
    """The best worst case among all the strategies of the player at the root."""

    def worst_cases(node, turn):
        if not isinstance(node, list):
            return {node}
        below = [worst_cases(child, turn + 1) for child in node]
        return set().union(*below) if turn % players == 0 else set(map(min, product(*below)))

    return max(worst_cases(tree, 0))


def outcomes_of_best_play(node, turn=0):
    """The leaves that can be reached if MAX plays best, whatever MIN and chance do."""
    if not isinstance(node, list):
        return [node]
    after = turn if isinstance(node, Chance) else turn + 1
    if not isinstance(node, Chance) and turn % 2 == 0:
        node = [max(node, key=lambda child: oracle.value(child, turn=after))]
    return [leaf for child in node for leaf in outcomes_of_best_play(child, after)]


def against_weak_min(tree):
    """What minimax earns if MIN always does what is best for MAX."""
    return max(outcomes_of_best_play(tree))


def maxn_choice(node, turn):
    return max(node, key=lambda child: oracle.value(child, "ABC", turn + 1)[turn % 3])


def paranoid_choice(node, turn):
    """The child that a player takes who works alone, for or against A's payoff."""
    choose = min if turn % 3 else max
    return choose(node, key=lambda c: oracle.value(own_payoffs(c), ("max", "min", "min"), turn + 1))


def played(node, choice):
    turn = 0
    while isinstance(node, list):
        node, turn = choice(node, turn), turn + 1
    return node


def against_selfish_rivals(tree):
    """What A gets by the paranoid strategy if the rivals play max-n."""
    return played(
        tree, lambda node, turn: (maxn_choice if turn % 3 else paranoid_choice)(node, turn)
    )[0]


def _reachable(node, bound_players, choice, turn=0):
    if not isinstance(node, list):
        return [node]
    children = [choice(node, turn)] if turn % 3 in bound_players else node
    return [leaf for c in children for leaf in _reachable(c, bound_players, choice, turn + 1)]


def payoffs_if_a_follows(tree, choice=paranoid_choice):
    return [leaf[0] for leaf in _reachable(tree, {0}, choice)]


def best_reply(tree, player, choice=paranoid_choice):
    """The most that one player can get while the others keep to `choice`."""
    return max(leaf[player] for leaf in _reachable(tree, {0, 1, 2} - {player}, choice))


def _rivals_nodes():
    rng = random.Random(3)
    return [[tuple(rng.sample(range(50), 3)) for _ in range(3)] for _ in range(20)]


def maxn_takes(merit):
    return all(merit(*value([node])) == max(merit(*v) for v in node) for node in _rivals_nodes())


def paranoid_takes(merit):
    return all(
        paranoid([node]) == max(node, key=lambda v: merit(*v))[0] for node in _rivals_nodes()
    )


# What an unread leaf can do.


def can_skip_an_outcome(bounds=(-1000, 1000), chance_of_unread=Fraction(1, 2)):
    """Whether MAX, who has 7, can ignore a chance node's last leaf after a first one of 2."""
    return all(value([7, gamble(unread, chance_of_unread, 2)]) == 7 for unread in bounds)


def last_leaf_can_matter(payoffs, total=None):
    """Whether B's last leaf can change the root, where shallow pruning would skip it."""
    lasts = [(a, b, 0 if total is None else total - a - b) for a in payoffs for b in payoffs]
    return len({oracle.value([(6, 2, 2), [(2, 7, 1), last]], "ABC") for last in lasts}) > 1


def a_leaf_matters_without_reaching_the_root():
    """A has 5 and C has 6 of a total of 10, so a deep cutoff would skip C's last leaf."""
    known = [(5, 3, 2), (2, 2, 6), (6, 1, 3)]
    roots = {value([known[0], [[known[1], last], known[2]]]) for last in _vectors(10)}
    return len(roots) > 1 and roots <= set(known)


def least_payoff_that_cuts(total, a):
    return next(b for b in range(total + 1) if _most_for_a((0, b, total - b), total) <= a)
