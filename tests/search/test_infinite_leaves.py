"""Leaves that are ∞ or -∞, against solvers that share nothing with ours."""

import json
import random
from math import inf, isnan
from xml.etree import ElementTree

import pytest

from autograde import AutogradeError, Rules, solve, when_pruned
from autograde.search.mistakes import MISTAKES
from autograde.search.node_text import accepted, written
from autograde.search.ordering import best_order

from support import oracle
from support.commands import refusal, run

VALUES = [-inf, -inf, -1, 0, 1, inf, inf]


def numbers(solution):
    return [int(label[1:]) for label in solution.pruned_leaves]


@pytest.mark.parametrize("ties", ["prune", "keep"])
@pytest.mark.parametrize("order", ["ltr", "rtl"])
def test_alphabeta_agrees_with_full_search_and_pearls_condition(ties, order):
    rng = random.Random(ties + order)
    for turns in ["max,min", "min,max", "max,min,min"] * 30:
        tree, players = oracle.random_tree(rng, 3, lambda: rng.choice(VALUES)), turns.split(",")
        found = solve(oracle.write(tree), Rules(ties=ties, order=order), turns=turns)
        assert found.work.values[0] == found.value == oracle.value(tree, players)
        assert list(found.best_moves) == oracle.best_moves(tree, players)
        assert numbers(found) == oracle.pruned(tree, players, ties, order)
        [run] = MISTAKES["tie-cutoff"].attempts(found)
        other = oracle.pruned(tree, players, "keep" if ties == "prune" else "prune", order)
        assert [leaf - found.tree.shape.inner + 1 for leaf in run.pruned] == other


def test_every_move_is_best_when_all_lose():
    found = solve("[[-inf, 3], [2, -inf]]")
    assert (found.value, found.best_moves, found.pruned_leaves) == (-inf, (1, 2), ("L2",))
    assert solve("[[-inf, 3], [2, -inf]]", Rules(ties="keep")).pruned_leaves == ()


def test_a_node_that_is_cut_at_infinity_has_an_exact_value():
    work = solve("[[-inf, 3], 2]").work
    assert written(work, "inequality") == ["2", "-∞"]
    assert accepted(work, "inequality")[1] == ("-∞", "<=-∞")


def test_a_faulty_search_tests_an_infinite_first_child():
    always = MISTAKES["early-bound"].attempts(solve("[1, [inf, 0]]"))[1]
    assert (always.work.values[0], always.pruned) == (inf, [4])


def test_chance_agrees_with_full_search_or_refuses_infinity_minus_infinity():
    rng, outcomes = random.Random(1), set()
    for _ in range(150):
        tree = oracle.random_tree(rng, 3, lambda: rng.choice([*VALUES, 2, 3, 4]), chance=0.4)
        subtrees = oracle.subtrees(tree)

        def worth(path, subtrees=subtrees):
            above = [subtrees[path[:depth]][0] for depth in range(len(path))]
            turn = sum(not isinstance(node, oracle.Chance) for node in above)
            return oracle.value(subtrees[path][0], turn=turn)

        has_no_value = any(isnan(worth(path)) for path in subtrees)
        outcomes.add(has_no_value)
        if has_no_value:
            with pytest.raises(AutogradeError, match="no mean"):
                solve(oracle.write(tree))
        else:
            assert solve(oracle.write(tree)).value == oracle.value(tree)
    assert outcomes == {True, False}


def test_maxn_and_paranoid_agree_with_full_search():
    rng = random.Random(2)
    for _ in range(60):
        tree = oracle.random_tree(rng, 3, lambda: tuple(rng.choices(VALUES, k=3)))
        assert solve(oracle.write(tree)).value == oracle.value(tree, "ABC")
        own = oracle.refill(tree, (leaf[0] for leaf in oracle.leaves(tree)))
        found = solve(oracle.write(tree), Rules(algorithm="paranoid"))
        assert found.value == oracle.value(own, ("max", "min", "min"))
    rules = Rules(payoff="difference")
    assert solve("[(inf,1,-inf), (2,inf,0)]", rules).move_values == (inf, -inf)


def test_the_best_order_is_the_best_of_all_orders():
    rng = random.Random(3)
    for _ in range(25):
        tree = oracle.random_tree(rng, 3, lambda: rng.choice(VALUES), widest=2)
        most = max(len(oracle.pruned(each)) for each in oracle.orderings(tree))
        found = solve(oracle.write(tree))
        assert best_order(found.tree, found.rules)[0] == len(oracle.leaves(tree)) - most


def test_an_unknown_beside_infinite_leaves_is_a_real_number():
    [interval] = when_pruned("[[2, inf], [x, -inf]]", "L4")[1]
    assert interval.describe("x") == "x ≤ 2"
    assert when_pruned("[-inf, [x, 1]]", "L3")[1] == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["[('B', {inf, -inf}), 1]"], "the chance node B has outcomes worth ∞ and -∞"),
        (["[{inf, 1}, 1]", "--bounds", "0..9"], "L1 is ∞, outside the bounds"),
        (["[(inf,0), (1,1)]", "--max-sum", "5"], "L1 is (∞, 0)"),
        (["[(inf,inf), (1,1)]", "--payoff", "difference"], "∞ - ∞"),
        (["[{inf: 1}]"], "add up to ∞"),
    ],
)
def test_what_has_no_value_is_refused(arguments, cause):
    assert cause in refusal("solve", *arguments)


def test_json_is_valid_and_pictures_show_the_sign(tmp_path):
    output = run("solve", "[[inf,-∞],[∞]]", "--json", "--trace", "--out", tmp_path / "t.svg").stdout
    record = json.loads(output, parse_constant=pytest.fail)
    assert (record["value"], record["move_values"]) == ("inf", ["-inf", "inf"])
    assert {"∞", "−∞"} <= {element.text for element in ElementTree.parse(tmp_path / "t.svg").iter()}
