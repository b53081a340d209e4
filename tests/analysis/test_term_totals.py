from fractions import Fraction
from itertools import combinations, product
from random import Random

import pytest

from autograde.analysis.term.mistakes import trend_of
from autograde.analysis.term.totals import total_of
from autograde.analysis.term.weights import ExamGroup, Weighting, blocks_of
from autograde.errors import ExamError


def mean(pairs):
    pairs = [(mark, weight) for mark, weight in pairs if weight]
    return sum(m * w for m, w in pairs) / sum(w for _, w in pairs) if pairs else None


def by_brute_force(marks, weights, groups):
    """Try every way to drop marks in all the groups at once. The first of the best wins."""
    counting = [[e for e in exams if e in marks and weights[e]] for exams, _, _ in groups]
    ways = [
        combinations(exams, min(drop, max(len(exams) - 1, 0)))
        for exams, (_, _, drop) in zip(counting, groups, strict=True)
    ]
    results = []
    for way in product(*ways):
        dropped = sorted(exam for each in way for exam in each)
        means = [mean((marks[e], weights[e]) for e in own if e not in dropped) for own in counting]
        pairs = zip(means, groups, strict=True)
        results.append((mean((m, group[1]) for m, group in pairs if m is not None), dropped))
    return max(results, key=lambda result: result[0] or 0)


def test_totals_agree_with_a_brute_force():
    random, names = Random(1), list("abcdefgh")
    for _ in range(1000):
        # Few values make many ties. Some are negative, and some have a bonus.
        marks = {e: Fraction(random.randint(-1, 4), 3) for e in range(8) if random.random() < 0.8}
        weights = [1, *(random.choice([0, 1, 1, 2, 9]) for _ in range(6)), 1]
        cut = random.randint(1, 7)
        spans = (range(cut), range(cut, 8))
        groups = [(span, random.randint(1, 5), random.randint(0, 4)) for span in spans]
        weighting = Weighting(
            dict(zip(names, weights, strict=True)),
            [ExamGroup(str(span), [names[e] for e in span], *rest) for span, *rest in groups],
        )
        total = total_of(marks, blocks_of(weighting, names)[0])
        assert (total.share, total.dropped) == by_brute_force(marks, weights, groups)


@pytest.mark.parametrize(
    ("weights", "shares", "notice"),
    [
        ({}, ["1/3", "1/3", "1/3"], ""),
        ({"c": "50%"}, ["1/4", "1/4", "1/2"], ""),
        ({"a": 1, "b": "1.5", "c": "50 %"}, ["1/5", "3/10", "1/2"], ""),
        ({"c": 2}, ["1/4", "1/4", "1/2"], "No weight is set for a and b"),
        ({"a": "10%", "b": "10%", "c": "30%"}, ["1/5", "1/5", "3/5"], "scaled up"),
        ({"a": "40%", "b": "60%"}, ["2/5", "3/5", "0"], "no weight for c"),
    ],
)
def test_weights_become_exact_shares(weights, shares, notice):
    [block], notices = blocks_of(Weighting(weights), list("abc"))
    assert list(map(str, block.exams.values())) == shares
    assert notice in "".join(notices)
    assert bool(notices) == bool(notice)


@pytest.mark.parametrize(
    ("weighting", "cause"),
    [
        (Weighting({"a": "70%", "b": "40%"}), "add up to 110%"),
        (Weighting({"a": "-1"}), "cannot be '-1'"),
        (Weighting({"a": "1,5"}), "cannot be '1,5'"),
        (Weighting({"a": "%"}), "cannot be '%'"),
        (Weighting({"a": 0, "b": "0%"}), "every weight"),
        (Weighting({"z": 1}), "no exam 'z'"),
        (Weighting(drop=-1), "whole number"),
        (Weighting(groups=[ExamGroup("G", ["a"])], drop=1), "within a group"),
        (Weighting(groups=[ExamGroup("G", ["a"]), ExamGroup("H", ["a"])]), "in both"),
        (Weighting(groups=[ExamGroup("G", ["a"]), ExamGroup("G", ["b"])]), "two groups"),
    ],
)
def test_unsound_weights_are_refused(weighting, cause):
    with pytest.raises(ExamError, match=cause):
        blocks_of(weighting, ["a", "b"])


def test_trends():
    trends = {
        "mam": "persists",
        "mm-": "persists",
        "mmu": "persists",
        "a-m": "new",
        "mma": "mended",
        "mau": "mended",
        "m-u": "unclear",
        "am-": "not tested again",
    }
    assert {signs: trend_of(signs, 2) for signs in trends} == trends
