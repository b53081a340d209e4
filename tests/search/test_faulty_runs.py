"""The faulty solvers take short cuts, which must give what the long way gives."""

import random

import pytest

from autograde import Rules
from autograde.search.mistakes import MISTAKES
from autograde.search.solution import solve_tree
from autograde.tree.notation import parse_tree


def run_of(mistake, text, rules, turns=None):
    [run] = MISTAKES[mistake].attempts(solve_tree(parse_tree(text, turns), rules))
    return run


@pytest.mark.parametrize(("ties", "other"), [("prune", "keep"), ("keep", "prune")])
@pytest.mark.parametrize("leaves_differ", [True, False])
def test_tie_cutoff_is_the_search_under_the_other_rule(ties, other, leaves_differ):
    chance = random.Random(1)
    for _ in range(50):
        leaves = chance.sample(range(8), 8) if leaves_differ else chance.choices(range(4), k=8)
        text = "[[[{},{}],[{},{}]],[[{},{}],[{},{}]]]".format(*leaves)
        run = run_of("tie-cutoff", text, Rules(algorithm="alphabeta", ties=ties))
        long_way = solve_tree(parse_tree(text), Rules(algorithm="alphabeta", ties=other))
        assert run.work == long_way.work


def test_tie_cutoff_can_tie_with_a_given_bound_though_the_leaves_differ():
    rules = Rules(algorithm="expectiminimax", bounds=(0, 9))
    assert solve_tree(parse_tree("[9,1]"), rules).pruned_leaves == ("L2",)
    assert run_of("tie-cutoff", "[9,1]", rules).pruned == []


@pytest.mark.parametrize("turns", ["max,min", "max,min,min"])
def test_alternating_turns_ends_with_a_maximiser_whatever_the_turns(turns):
    run = run_of("alternating-turns", "[[[1,5],[2,7]]]", Rules(algorithm="minimax"), turns)
    assert run.work.values[0] == 5


def test_high_average_compares_moves_with_different_numbers_of_leaves():
    run = run_of("high-average", "[[1,2,9],[3,5],[3,3,3,4],3]", Rules(algorithm="minimax"))
    assert run.moves == (1, 2)
