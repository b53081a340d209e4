"""The random stream, which must never change what a seed gives."""

import pytest

from autograde.generate.stream import Stream, dealt


@pytest.mark.parametrize(
    ("high", "released"),
    [
        (6, [5, 1, 3, 4, 2, 6]),
        (50, [41, 8, 31, 32, 40, 19]),
        (1000, [811, 149, 643, 671, 858, 404]),
        (1000000, [810927, 148870, 643705, 672148, 861209, 405263]),
    ],
)
def test_a_sample_is_the_released_one_from_a_short_range_or_a_long(high, released):
    assert Stream("a").sample(1, high, 6) == released


def test_a_long_range_gives_no_number_twice():
    assert sorted(Stream("a").sample(-500, 499, 1000)) == list(range(-500, 500))


def test_each_round_deals_every_option_once_in_an_order_of_its_own():
    rounds = [[dealt(("a",), start + place, 5) for place in range(5)] for start in (0, 5, 10)]
    assert all(sorted(options) == [0, 1, 2, 3, 4] for options in rounds)
    assert len(set(map(tuple, rounds))) == 3
