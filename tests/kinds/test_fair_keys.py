"""A fair answer earns its mark in a new exam, and goes to review in one of scoring version 1."""

import random
from dataclasses import replace
from decimal import ROUND_HALF_EVEN, ROUND_HALF_UP, Decimal
from fractions import Fraction
from itertools import product

import pytest

from autograde.blueprint.loader import read_blueprint
from autograde.generate.stream import VariantSeed
from autograde.grading.scoring import mark_question
from autograde.issuing import papers as issuing
from autograde.issuing.variant_maker import VariantMaker
from autograde.question.scoring_note import scoring_note
from autograde.search.ordering import worst_best_first
from autograde.search.rules import Rules
from autograde.tree.notation import parse_tree
from autograde.tree.numbers import plain

from support import oracle
from support.commands import run
from support.exams import given, key_of, marked, variants

THIRDS = "[{1/3: 10, 2/3: 6}, 1]"
PRECISION = "Answer exactly, or round to 2 or more decimal places."
STYLES = ("soft", "hard", "inequality")


def posed_on(tree, ask, kind="alphabeta", more="", version=2):
    [spec] = read_blueprint(given(tree, ask, kind, more), "test").specs
    return VariantMaker(replace(spec, scoring_version=version)).question(
        VariantSeed("test", ("a",))
    )


def statuses(question, **typed):
    marks = mark_question(question.posed, question.key, typed)
    return {part: marks[part].status for part in typed}


def is_in_review(question, part, text, **others):
    """Whether the answer earns nothing, and has a cause for review."""
    mark = marked(question, part, text, **others)
    return mark.status == "wrong" and mark.score == 0 and bool(mark.cause)


def sheet(question):
    labels = [f"{item.label} {scoring_note(item)}" for item in question.posed.items]
    return " ".join([*question.posed.texts, *labels])


@pytest.mark.parametrize("text", ["7.33", "7.333", "7.3333", "7,33", "7.33333333"])
def test_a_rounding_is_right_in_a_new_exam_and_in_review_in_a_stored_one(text):
    new, stored = (posed_on(THIRDS, "value = 1", "expectiminimax", version=v) for v in (2, 1))
    assert (marked(new, "value", text).status, marked(new, "value", text).cause) == ("right", "")
    assert is_in_review(stored, "value", text)
    assert PRECISION in sheet(new)
    assert "round" not in sheet(stored)


@pytest.mark.parametrize("text", ["7", "7.34", "7.32", "7.334", "7.4", "-7.33", "<=7.33"])
@pytest.mark.parametrize("version", [1, 2])
def test_what_is_no_rounding_is_plainly_wrong(text, version):
    mark = marked(posed_on(THIRDS, "value = 1", "expectiminimax", version=version), "value", text)
    assert (mark.status, mark.cause) == ("wrong", "")


def test_one_place_is_too_few_only_where_the_sheet_said_so():
    new, stored = (posed_on(THIRDS, "value = 1", "expectiminimax", version=v) for v in (2, 1))
    assert (marked(new, "value", "7.3").status, marked(new, "value", "7.3").cause) == ("wrong", "")
    assert is_in_review(stored, "value", "7.3")


def test_the_decimals_that_are_right_are_just_the_roundings():
    rng = random.Random(1)
    for _ in range(40):
        parts, leaf = rng.choice([3, 7, 8, 16]), rng.randint(-40, 40)
        tree = f"[{{1/{parts}: {leaf}, {parts - 1}/{parts}: 0}}, -50]"
        question, true = posed_on(tree, "value = 1", "expectiminimax"), Decimal(leaf) / parts
        ways = product(range(2, 8), (ROUND_HALF_UP, ROUND_HALF_EVEN, "ROUND_HALF_DOWN"))
        roundings = {true.quantize(Decimal(10) ** -places, way) for places, way in ways}
        for near, step in product(roundings, ("0", "0.01", "-0.01", "0.001", "-0.0001")):
            typed = near + Decimal(step)
            is_right = marked(question, "value", f"{typed:f}").status == "right"
            assert is_right == (typed in roundings), (tree, typed)


@pytest.mark.parametrize(
    ("tree", "kind", "more", "part", "text"),
    [
        ("[{1/3: (1,2), 2/3: (2,0)}, (0,0)]", "maxn", "", "value", "(1.67, 0.667)"),
        ("[8, {1/3: 0, 2/3: 6}]", "chance-pruning", "", "N2", "<= 6.67"),
        ("[[7/3, 5], [1, 9]]", "minimax", "", "N2", "2.33"),
        (THIRDS, "gate", 'algorithm = "expectiminimax"\nstyle = "numeric"', "value", "7.33"),
        (THIRDS, "rescale", "", "new-value", "57.33"),
    ],
)
def test_vectors_bounds_and_other_kinds_are_rounded_alike(tree, kind, more, part, text):
    ask = "nodes = 1" if part == "N2" else f"{part} = 1"
    assert marked(posed_on(tree, ask, kind, more), part, text).status == "right"
    assert is_in_review(posed_on(tree, ask, kind, more, version=1), part, text)


def test_the_sheet_does_not_tell_whether_the_key_is_whole():
    questions = variants('kind = "expectiminimax"\nask = { value = 1 }', 40)
    assert {key_of(q, "value").lstrip("-").isdigit() for q in questions} == {True, False}
    assert {scoring_note(q.posed.items[0]) for q in questions} == {PRECISION}


def test_counts_whole_trees_and_tolerances_state_no_rounding():
    assert "round" not in sheet(posed_on(THIRDS, "evaluated = 1", "chance-pruning"))
    assert "round" not in sheet(posed_on("[[3,2.5],[2,9]]", "value = 1, nodes = 1"))
    tolerant = posed_on(THIRDS, "value = 1", "expectiminimax", "scoring = { tolerance = 0.001 }")
    assert "round" not in sheet(tolerant)
    assert marked(tolerant, "value", "7.33").status == "wrong"


def test_close_leaves_ask_for_enough_places_to_tell_them_apart():
    question = posed_on("[[0.001, 0.004], [0.002, 0.003]]", "value = 1", "minimax")
    assert "3 or more decimal places" in sheet(question)
    assert marked(question, "value", "0.00").status == "wrong"


def test_work_that_goes_on_from_rounded_values_is_right_without_follow_through():
    tree = "[{1/2: {1/3: 1, 2/3: 0}, 1/2: 1}, 0]"
    more = "scoring = { follow-through = 0 }"
    question = posed_on(tree, "nodes = 2, value = 1", "expectiminimax", more)
    assert set(statuses(question, N3="0.33", N2="0.665", value="0.665").values()) == {"right"}
    assert statuses(question, N3="1/3", N2="0.665")["N2"] == "wrong"
    assert statuses(question, N3="0.33", N2="0.64")["N2"] == "wrong"


@pytest.mark.parametrize(
    ("typed", "status"),
    [
        ({"N3": "5", "N4": "1/3", "N2": "1.89"}, "follow-through"),
        ({"N3": "5", "N4": "0.33", "N2": "1.887"}, "follow-through"),
        ({"N3": "5", "N4": "0.33", "N2": "17/9"}, "follow-through"),
        ({"N3": "5", "N4": "1/3", "N2": "1.88"}, "wrong"),
        ({"N3": "5", "N4": "0.33", "N2": "1.91"}, "wrong"),
    ],
)
def test_a_slip_may_be_followed_through_with_rounding(typed, status):
    tree = "[{1/3: [2, 5], 2/3: {1/3: 1, 2/3: 0}}, 0]"
    assert statuses(posed_on(tree, "nodes = 3", "expectiminimax"), **typed)["N2"] == status


@pytest.mark.parametrize("style", STYLES)
def test_chance_pruning_asks_for_the_bound_and_shows_its_sign(style):
    arguments = "[8,{1/2:2,1/2:6}]", "nodes = 1", "chance-pruning", f'bounds-style = "{style}"'
    new, stored = posed_on(*arguments), posed_on(*arguments, version=1)
    assert key_of(new, "N2") == new.explanation.marks.values[1] == "<=6"
    assert "write the bound" in sheet(new)
    assert not set("αβ") & set(sheet(new))
    assert (marked(new, "N2", "1").status, marked(new, "N2", "1").cause) == ("wrong", "")
    assert is_in_review(stored, "N2", ">=1" if style == "inequality" else "1")
    assert not marked(stored, "N2", "4").cause


def test_a_cut_node_whose_value_is_settled_needs_no_sign():
    tree = "[{1/2:[0,9],1/2:[6,8]},{1/2:[2,1],1/2:[7,9]}]"
    arguments = tree, "nodes = 1", "chance-pruning", 'bounds-style = "inequality"'
    new = posed_on(*arguments)
    assert key_of(new, "N4") == "0"
    assert marked(new, "N4", "0").status == marked(new, "N4", "≤ 0").status == "right"
    assert is_in_review(posed_on(*arguments, version=1), "N4", "0")


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(("ties", "order"), list(product(("prune", "keep"), ("ltr", "rtl"))))
def test_every_key_of_a_bounded_search_is_what_brute_force_knows(style, ties, order):
    rng, bounds_seen = random.Random(f"{style} {ties} {order}"), 0
    more = f'bounds = "0..4"\nbounds-style = "{style}"\nties = "{ties}"\norder = "{order}"'
    for _ in range(40):
        tree = oracle.random_tree(rng, 4, lambda: rng.randint(0, 4), 2, 0.5)
        if not any(isinstance(child, list) for child in tree):
            continue
        arguments = oracle.write(tree), "nodes = 1, pruned = 1", "chance-pruning", more
        new, stored = posed_on(*arguments), posed_on(*arguments, version=1)
        unread = {int(label[1:]) for label in key_of(new, "pruned").replace("none", "").split()}
        for node, (low, high) in oracle.known_ranges(tree, unread, 0, 4).items():
            if node == "N1" or (key := key_of(new, node)) == "pruned":
                continue
            low, high = plain(Fraction(low)), plain(Fraction(high))
            assert key in ([low] if low == high else [f"<={high}", f">={low}"]), arguments
            bounds_seen += low != high
            old = marked(stored, node, key)
            assert old.status == "right" or old.cause, (arguments, node)
    assert bounds_seen > 3


KEEP_HARD = 'ties = "keep"\nbounds-style = "hard"'


def test_a_key_under_keep_and_hard_agrees_with_itself_and_both_readings_earn():
    arguments = "[5,[[[1,9]],7]]", "nodes = 3, pruned = 1", "alphabeta", KEEP_HARD
    new, stored = posed_on(*arguments), posed_on(*arguments, version=1)
    assert [key_of(new, part) for part in ("N4", "N3", "N2", "pruned")] == ["5", "1", "5", "L3 L4"]
    assert "returns the best value that it has seen" in sheet(new)
    assert set(statuses(new, N4="5", N3="5", N2="5", pruned="L3").values()) == {"right"}
    mark = marked(stored, "pruned", "L3")
    assert (mark.score, bool(mark.cause)) == (Fraction(1, 2), True)
    assert not marked(stored, "pruned", "L4").cause


@pytest.mark.parametrize("order", ["ltr", "rtl"])
def test_a_search_that_returns_the_written_bounds_earns_every_mark(order):
    rng, differing = random.Random(order), 0
    ask = "nodes = 1, pruned = 1, evaluated = 1, cuts = 1, sequence = 1"
    for _ in range(120):
        tree = [oracle.random_tree(rng, 4, lambda: rng.randint(0, 9), 2) for _ in range(2)]
        labels, returned = oracle.labelled(tree), oracle.fail_hard(tree, order)
        read = [label for label in returned if label[0] == "L"]
        missed = {path: label for path, label in labels.items() if label not in returned}
        typed = {n: str(returned.get(n, "X")) for n in labels.values() if n[0] == "N" and n != "N1"}
        typed |= {
            "pruned": " ".join(label for label in missed.values() if label[0] == "L") or "none",
            "cuts": " ".join(n for path, n in missed.items() if path[:-1] not in missed) or "none",
            "sequence": " ".join(read),
            "evaluated": str(len(read)),
        }
        arguments = oracle.write(tree), ask, "alphabeta-full", f'{KEEP_HARD}\norder = "{order}"'
        new, stored = posed_on(*arguments), posed_on(*arguments, version=1)
        assert set(statuses(new, **typed).values()) == {"right"}, arguments
        marks = mark_question(stored.posed, stored.key, typed).values()
        assert all(mark.score == mark.max or mark.cause for mark in marks), arguments
        differing += key_of(new, "evaluated") != typed["evaluated"]
    assert differing > 3


def test_a_generated_tree_under_keep_and_hard_has_one_reading():
    keys = f'kind = "alphabeta"\nbranching = 2\ndepth = 4\ntraps = ["deep-cutoff"]\n{KEEP_HARD}'
    for question in variants(keys, 20):
        returned = oracle.fail_hard(oracle.read(question.tree))
        pruned = " ".join(f"L{n}" for n in range(1, 17) if f"L{n}" not in returned)
        assert question.key.accepted["pruned"] == (pruned,)


def evaluated(tree, ties):
    return len(oracle.leaves(tree)) - len(oracle.pruned(tree, ties=ties))


@pytest.mark.parametrize("ties", ["prune", "keep"])
def test_the_worst_best_first_order_is_found(ties):
    rng = random.Random(ties)
    for _ in range(60):
        tree = oracle.random_tree(rng, 3, lambda: rng.randint(0, 3), 2)
        orders = filter(oracle.is_best_first, oracle.orderings(tree))
        found = worst_best_first(parse_tree(oracle.write(tree)), Rules(ties=ties))
        assert found == max(evaluated(order, ties) for order in orders), tree


@pytest.mark.parametrize(
    ("more", "ties"), [("", "prune"), ('values = "1..5"', "prune"), ('values = "1..5"', "keep")]
)
def test_every_best_first_order_is_optimal_unless_that_trap_is_set(more, ties):
    for question in variants(f'kind = "ordering"\nleaves = 7\nties = "{ties}"\n{more}', 15):
        orders = filter(oracle.is_best_first, oracle.orderings(oracle.read(question.tree)))
        assert {str(evaluated(order, ties)) for order in orders} == {key_of(question, "fewest")}


def test_a_best_first_order_that_a_stored_key_rejects_goes_to_review():
    [trapped] = variants('kind = "ordering"\ntraps = ["best-first"]', 1)
    stored = posed_on(trapped.tree, "reorder = 1, fewest = 1", "ordering", version=1)
    [(order, count)] = [p.answers for p in stored.key.predictions if p.mistake == "best-first"]
    assert is_in_review(stored, "reorder", order)
    assert is_in_review(stored, "fewest", count)
    assert not marked(stored, "reorder", " ".join(order.split()[::-1])).cause
    assert not marked(trapped, "reorder", order).cause


def test_a_given_tree_that_defeats_best_first_order_gets_a_warning(exam):
    [trapped] = variants('kind = "ordering"\ntraps = ["best-first"]', 1)
    blueprint = given(trapped.tree, "reorder = 1", "ordering")
    assert "from best to worst" in exam(blueprint).built.stderr
    assert "from best to worst" not in exam(blueprint + 'traps = ["best-first"]').built.stderr


def right_options(question, part):
    [item] = question.posed.items
    options = dict(zip("ABCDEFGH", item.options, strict=False))
    return [options[letter] for letter in question.key.accepted[part]], list(options.values())


def test_a_single_choice_lists_only_one_of_several_best_moves():
    question = posed_on("[[3,5],[3,7],[1,9]]", "move = 1", "gate")
    assert right_options(question, "move") == (["Move 1"], ["Move 1", "Move 3"])
    assert marked(question, "move", "3").status == "wrong"


def test_a_single_choice_among_moves_that_are_all_best_is_warned_of(exam):
    assert "every option is right" in exam(given("[[3,5],[3,7]]", "move = 1", "gate")).built.stderr


@pytest.mark.parametrize("part", ["move", "strategy"])
@pytest.mark.parametrize("algorithm", ["minimax", "alphabeta", "maxn"])
def test_just_one_option_of_a_single_choice_is_true_where_moves_tie(algorithm, part):
    keys = f'kind = "gate"\nalgorithm = "{algorithm}"\nsingle-best = false\nvalues = "0..4"\n'
    turns, tied = ("ABC" if algorithm == "maxn" else ("max", "min")), 0
    for question in variants(f"{keys}choices = 2\nask = {{ {part} = 1 }}", 40):
        tree = oracle.read(question.tree)
        best = oracle.best_moves(tree, turns)
        worths = {move: plain(oracle.value(tree[move - 1], turns, 1)) for move in best}
        true = {f"Move {m}" if part == "move" else f"Move {m}, worth {worths[m]}" for m in best}
        keyed, options = right_options(question, part)
        assert len(keyed) == 1
        assert keyed == [option for option in options if option in true], question.tree
        tied += len(best) > 1
    # A move that was left out of the options would point to the key.
    assert bool(tied) == (part == "strategy")


@pytest.mark.parametrize(
    ("tree", "kind", "more"),
    [
        ("[[(4,3,3),(9,0,0)],[(4,6,0),(0,9,0)]]", "maxn", "max-sum = 10"),
        ("[[3,5],[3,1]]", "alphabeta", ""),
        ("[6,{1/2:2,1/2:6}]", "chance-pruning", ""),
        ("[[3,5],[3,1]]", "gate", 'algorithm = "alphabeta"\nstyle = "numeric"'),
    ],
)
def test_a_move_that_only_looks_tied_is_not_invited(tree, kind, more):
    new = posed_on(tree, "move = 1", kind, more)
    assert "If moves tie" not in sheet(new)
    assert "true values, which a cut node may hide" in sheet(new)
    assert (marked(new, "move", "2").status, marked(new, "move", "2").cause) == ("wrong", "")
    assert is_in_review(posed_on(tree, "move = 1", kind, more, version=1), "move", "2")


@pytest.mark.parametrize(
    ("keys", "part", "stated"),
    [
        ('kind = "construct"\ndistinct = true', "leaves", "must all differ"),
        ('kind = "unknown"', "when-best", "best, alone or tied"),
        ('kind = "shape"', "count", "children, and every leaf is at depth"),
        ('kind = "rescale"\ntext = "Solve."', "new-value", "each leaf value v by v²"),
        ('kind = "rescale"', "new-value", "each leaf value v to v²"),
    ],
)
def test_an_instructors_own_label_keeps_what_the_key_depends_on(keys, part, stated):
    [question] = variants(f'{keys}\nask = {{ {part} = {{ points = 1, label = "Answer." }} }}', 1)
    assert stated in sheet(question)


@pytest.mark.parametrize(
    "asking",
    [
        'kind = "alphabeta-full"',
        'kind = "alphabeta"\nask = { evaluated = 1 }',
        'kind = "alphabeta"\nask = { nodes = 1 }',
    ],
)
def test_unequal_work_gets_a_warning_whatever_is_asked(exam, asking):
    blueprint = f'[[question]]\n{asking}\nbranching = "2..3"\ndepth = "2..3"\nleaves = 13\n'
    assert "Set pruned to give everyone equal work" in exam(blueprint).built.stderr
    assert "equal work" not in exam(blueprint + "pruned = 3").built.stderr


def test_papers_that_are_added_or_reworked_keep_their_exams_scoring_version(exam, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(issuing, "SCORING_VERSION", 1)
        stored = exam(given(THIRDS, "value = 1, pruned = 1", "chance-pruning"))
    run("add", stored.folder, "--student", "c")
    answers = stored.file("student,q.value\na,7.33\nb,22/3\nc,7.33\n")
    assert stored.scores(answers) == {"a": 0, "b": 1, "c": 0}
    run("correct", "ties", stored.folder, "keep")
    assert stored.scores() == {"a": 0, "b": 1, "c": 0}
    assert [(row["student"], row["column"]) for row in stored.review] == [
        ("a", "q.value"),
        ("c", "q.value"),
    ]
    run("correct", "override", stored.folder, "a", "q.value", 1, "--reason", "rounded")
    assert stored.scores()["a"] == 1
    assert [row["student"] for row in stored.review] == ["c"]
