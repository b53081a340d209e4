"""A class's statistics, and answers that fit another paper."""

import pytest

from autograde.analysis.class_results import analyse
from autograde.analysis.statistics import cronbach_alpha, histogram, part_statistics
from autograde.demo.simulated_class import simulate_class
from autograde.exam.store import open_store
from autograde.grading.marker import Marker

from support.paths import ROOT


def analysis_of(built):
    with open_store(built.folder) as store:
        return analyse(Marker(store))


def test_statistics_match_values_worked_by_hand():
    # Item variances 1/4, 3/16 and 3/16; totals 3, 2, 1, 0 have variance 5/4.
    columns = [[1, 1, 0, 0] * 10, [1, 1, 1, 0] * 10, [1, 0, 0, 0] * 10]
    assert cronbach_alpha(columns) == pytest.approx(0.75)
    part = part_statistics("p", 1, columns[0], [3, 2, 1, 0] * 10)
    assert (part.facility, part.discrimination) == (0.5, pytest.approx(0.5**0.5))
    assert part_statistics("p", 1, [1] * 40, [3, 2, 1, 0] * 10).discrimination is None
    assert cronbach_alpha([column[:29] for column in columns]) is None
    assert histogram([-0.3, 0, 0.5, 1], 1) == [(-0.5, 0, 1), (0, 0.5, 1), (0.5, 1, 2)]


def test_a_copier_is_listed_and_honest_classmates_are_not(exam):
    built = exam((ROOT / "benchmarks/all_nodes.toml").read_text(), 60)
    simulate_class(built.folder, built.home / "a.csv", "x", copiers=2)
    built.grade(built.home / "a.csv")
    assert [(r.student, r.paper) for r in analysis_of(built).resemblances] == [("59", 2), ("60", 1)]
