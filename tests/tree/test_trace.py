"""The steps of a search in words."""

from autograde import Rules, solve
from autograde.tree.trace import narrate, sentence

NAMES = ("A", "B", "C", "d", "e", "f", "g")
TREE = "[[3,5],[2,9]]"


def test_every_kind_of_step_calls_nodes_by_their_names():
    solution = solve(TREE)
    assert narrate(solution.trace, solution.game.shape, "ltr", names=NAMES)[-5:] == [
        (1, "After f, C holds 2; α = 3, β = 2."),
        (1, "Cutoff at C: 2 ≤ α = 3, so skip g."),
        (1, "C returns 2."),
        (0, "After C, A holds 3; α = 3, β = ∞."),
        (0, "A returns 3."),
    ]
    first = sentence(solution.trace[0], solution.game.shape, "ltr", names=NAMES)
    assert first == "Enter A (MAX) with α = -∞, β = ∞."


def test_a_backup_calls_its_node_by_its_name():
    solution = solve(TREE, rules=Rules(algorithm="minimax"))
    said = sentence(solution.trace[0], solution.game.shape, "ltr", names=NAMES)
    assert said == "B = min(3, 5) = 3."


def test_without_names_nodes_go_by_their_ids():
    solution = solve(TREE)
    said = narrate(solution.trace, solution.game.shape, "ltr")
    assert (1, "Cutoff at N3: 2 ≤ α = 3, so skip L4.") in said
