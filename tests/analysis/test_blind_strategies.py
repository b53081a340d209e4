"""The strategies that the audit learns, and its warnings of them."""

import lzma
import random
from functools import cache

import msgspec
import pytest

import autograde
from autograde.analysis.answer_rules import Blank, copying_rules, fixed_answer, leaf_to_copy
from autograde.analysis.blind_limits import is_over_limit
from autograde.analysis.blind_strategies import COMMONEST, ExportedChoice, blind_strategies
from autograde.analysis.choice_rules import Choice, learn_rule
from autograde.analysis.fairness import audit_question
from autograde.analysis.option_traits import traits_of_options
from autograde.grading.scoring import score_question
from autograde.question.model import Explanation, Key, Posed, Question
from autograde.tree.figure import NO_OVERLAY
from autograde.workflow.audit import exported_choices

from support.commands import lines, run
from support.exams import variants as variants_of
from support.paths import DATA

PLAIN = """
[[question]]
kind = "minimax"
branching = 2
depth = 2
ask = { nodes = 2, value = 1 }
"""


@cache
def weak_recipes():
    """Variants of recipes as an earlier release issued them, when each could be gamed."""
    text = lzma.decompress((DATA / "weak-recipes.json.xz").read_bytes())
    stored = msgspec.json.decode(text, type=dict[str, list[tuple[Posed, Key]]])
    unexplained = Explanation(NO_OVERLAY, (), ())
    return {
        name: [Question("", posed, key, unexplained) for posed, key in variants]
        for name, variants in stored.items()
    }


@cache
def audited(name):
    return audit_question(weak_recipes()[name])


# What each was measured to earn, apart from the audit, by the strategy in the comment.
@pytest.mark.parametrize(
    ("name", "measured"),
    [
        ("gate-pruned-mcq", 87),  # the option with three leaves
        ("gate-chance-mcq", 49),  # the lowest option that is no multiple of 0.5
        ("gate-strategy-mcq", 49),  # the option nearest a middle leaf
        ("tictactoe-endgame", 59),  # the commonest answer in each box
        ("shape-formula", 47),
        ("trace-windows", 37),
        ("alphabeta-right-to-left", 39),  # always L1 L2 L9
        ("minimax-first", 37),  # each node's last leaf
    ],
)
def test_a_weak_recipe_is_warned_of(name, measured):
    found = audited(name)
    best = next(strategy for strategy in found.strategies if strategy.is_best)
    assert best.score >= measured - 2 * best.error
    assert any(best.name in warning for warning in found.warnings)


def test_the_commonest_answers_earn_what_was_measured():
    for name, measured in [("tictactoe-endgame", 59), ("shape-formula", 47), ("trace-windows", 37)]:
        [found] = [each for each in audited(name).strategies if each.name == COMMONEST]
        assert found.score == pytest.approx(measured, abs=3 * found.error)


def test_a_score_is_the_markers_on_the_second_half():
    shares = []
    for _, posed, key, _ in weak_recipes()["minimax-first"][100:]:
        leaves = posed.figure.leaves
        typed = {"N2": leaves[2], "N3": leaves[5], "N4": leaves[8], "value": leaves[8], "move": "3"}
        shares.append(sum(m.score for m in score_question(posed, key, typed).marks.values()) / 5)
    [last] = [each for each in audited("minimax-first").strategies if "'s last leaf" in each.name]
    assert last.score == pytest.approx(float(sum(shares)), abs=0.06)


def test_the_leaf_that_is_a_nodes_value_is_never_copied():
    figure = weak_recipes()["minimax-first"][0].posed.figure
    under_n2 = [int(leaf) for leaf in figure.leaves[:3]]
    assert leaf_to_copy(figure, 1, "lowest", is_one_number=True) is None
    assert leaf_to_copy(figure, 1, "highest", is_one_number=True) == under_n2.index(max(under_n2))
    assert leaf_to_copy(figure, 0, "lowest", is_one_number=True) is not None


def copies(keys, part, which):
    [question] = variants_of(keys, 1)
    rules = copying_rules(Blank(question, question.posed.item_of[part], part), which)
    return {rule.words: text for rule in rules if (text := rule.answer(question.posed))}


def test_a_value_with_a_sign_is_copied_with_both_unless_that_solves_it():
    keys = 'kind = "negamax"\ntree = "[[3,12,8],[2,4,6]]"'
    assert copies(keys, "N2", "last") == {"the last leaf": "8", "minus the last leaf": "-8"}
    assert copies(keys, "N2", "lowest") == copies(keys, "N2", "highest") == {}


def test_the_static_values_at_each_depth_are_copied_like_leaves():
    keys = 'kind = "deepening"\ntree = "[[[1,2],5],[[3,4],[6,0]]]"\nestimates = [7, 8, 20, 9, 11]'
    assert copies(keys, "d2-value", "second") == {
        "the second leaf": "2",
        "the second static value at depth 1": "8",
        "the second static value at depth 2": "5",
    }
    # To take the highest at depth 1 is to make the first pass.
    assert copies(keys, "d2-move", "highest") == {
        "the move over the highest leaf": "2",
        "the move over the highest static value at depth 2": "1",
    }


def test_the_best_fixed_set_need_not_be_any_key():
    question = weak_recipes()["alphabeta-right-to-left"][0]
    item, blanks = question.posed.item_of["pruned"], []
    for other in range(3, 13):
        key = msgspec.structs.replace(question.key, accepted={"pruned": (f"L1 L2 L{other}",)})
        blanks.append(Blank(question._replace(key=key), item, "pruned"))
    assert fixed_answer(blanks).answer(question.posed) == "L1 L2"


def choices(count, seed, right_of):
    rng, made = random.Random(seed), []
    for _ in range(count):
        numbers = [rng.randrange(50) + tenths for tenths in (0, 0.5, 0.2, 0.4, 0.8)]
        rng.shuffle(numbers)
        labels = [f"{number:g}" for number in numbers]
        made.append(Choice(traits_of_options(labels, None), [right_of(numbers, rng)]))
    return made


def test_a_rule_of_two_steps_is_found_and_put_into_words():
    def lowest_odd_one(numbers, rng):
        return numbers.index(min(number for number in numbers if 2 * number % 1))

    rule = learn_rule(choices(60, "first", lowest_odd_one))
    words = "of the options that are not a multiple of 0.5, the one that is the lowest"
    assert rule.words("option") == words
    assert all(rule.success(choice) == 1 for choice in choices(30, "second", lowest_odd_one))


def test_an_export_is_warned_of_only_if_its_options_tell():
    def exporter(is_telling):
        def export(variants):
            rng, offers = random.Random(1), []
            for _ in variants:
                labels = tuple(map(str, rng.sample(range(1000), 6)))
                right = labels.index(max(labels, key=int)) if is_telling else rng.randrange(6)
                offers.append([ExportedChoice("count", labels, (right,))])
            return offers

        return export

    for is_telling in (True, False):
        found = blind_strategies(weak_recipes()["shape-formula"][:100], exporter(is_telling))
        [exported] = [strategy for strategy in found if strategy.is_exported]
        assert (exported.part, exported.guess) == ("count", 16.7)
        assert is_over_limit(exported) == is_telling


def test_only_the_boxes_whose_keys_vary_count_in_an_export():
    variants = weak_recipes()["shape-formula"][:10]
    offers = [offer for each in exported_choices(variants) for offer in each]
    assert {offer.item for offer in offers} == {"safe", "count"}
    assert all(len(offer.right) == 1 < len(offer.labels) for offer in offers)


def test_the_command_warns_of_a_narrow_tree_and_of_copying(tmp_path):
    (tmp_path / "b.toml").write_text(PLAIN)
    flags = ("--variants", 120, "--jobs", 1)
    [report] = lines("audit", tmp_path / "b.toml", *flags)
    [last] = [each for each in report["strategies"] if "'s last leaf" in each["name"]]
    # Each of the two boxes is right half of the time.
    assert last["score"] > 100 / 3 - 2 * last["error"]
    assert last["rules"]["N2"] == "the last leaf"
    shown = run("audit", tmp_path / "b.toml", *flags, "--strict", status=1).stdout
    assert "Warning: Without searching" in shown
    assert f"whole paper earns {report['copied_paper']['score']:.0f}%" in shown


def test_nothing_is_learnt_of_a_given_tree_an_own_question_or_a_small_sample():
    for name, variants in [
        ("classic-two-ply", 40),
        ("concept-minimax-meaning", 40),
        ("nim-one-heap", 39),
    ]:
        [report] = autograde.audit(name, variants=variants)
        assert (report.strategies, report.copied_paper) == ([], None)


@pytest.mark.parametrize("penalty", [0, 1])
def test_the_audit_advises_only_what_is_not_yet_done(tmp_path, penalty):
    (tmp_path / "exam.toml").write_text(
        f'[scoring]\nguess-penalty = {penalty}\n[[question]]\nkind = "alphabeta"\n'
        "branching = 2\ndepth = 3\npruned = 2\nask = { pruned = 4, evaluated = 1 }"
    )
    [found] = autograde.audit(tmp_path / "exam.toml", variants=60, exports=False)
    advice = " ".join(found.warnings)
    assert ("set guess-penalty" in advice) == (not penalty)
    assert "Give pruned a range, or do not ask this part." in advice
