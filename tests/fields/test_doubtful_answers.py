"""Answers that could be taken for something other than what the student meant."""

import pytest

from autograde.blueprint.loader import read_blueprint
from autograde.fields.answers import Unreadable
from autograde.fields.typed_answers import read_answer
from autograde.fields.types.choice import ChoiceField
from autograde.fields.types.number import NumberField
from autograde.fields.types.subset import SubsetField
from autograde.kinds import pose
from autograde.language import speaking


def plan_in(language, keys=""):
    text = f'language = "{language}"\n[[question]]\ntree = "[[1,2],[3,4]]"\n{keys}'
    return read_blueprint(text, "exam.toml")


@pytest.mark.parametrize(
    ("language", "moves", "typed"),
    [
        ("en", '["a1", "a2"]', "a_1"),
        ("en", '["a1", "a2"]', "$a_{1}$"),
        ("en", '["L1", "R1"]', "L1"),
        ("fr", '["p", "q"]', "à gauche"),
    ],
)
def test_a_named_move_is_read(language, moves, typed):
    plan = plan_in(language, f"moves = {moves}")
    [spec] = plan.specs
    with speaking(plan.language):
        assert read_answer(typed, ChoiceField(2), pose(spec, spec.given_tree).posed.figure) == {1}


def test_an_option_that_is_a_letter_is_known_by_its_whole_label():
    assert read_answer("(B) A", ChoiceField(3, ("C", "A", "B"), letters_first=True), None) == {2}


def test_a_list_of_options_texts_is_not_taken_for_letters():
    edges = SubsetField(4, ("AB", "AC", "CD", "BE"), letters_first=True)
    assert isinstance(read_answer("AB, CD", edges, None), Unreadable)
    assert read_answer("AC, BE", edges, None) == {2, 4}
    nodes = SubsetField(3, ("C", "A", "B"), letters_first=True)
    assert read_answer("A and C", nodes, None) == {1, 3}


def test_a_word_for_none_beside_an_option_that_means_none_has_a_second_reading():
    field = SubsetField(2, ("Immer", "Nie"), letters_first=True)
    with speaking(plan_in("de").language):
        assert field.second_reading("keine", None)


@pytest.mark.parametrize(
    ("language", "typed", "is_doubtful"),
    [
        ("de", "27.000", True),
        ("de", "15,625", True),
        ("en", "15.625", True),
        ("en", "15,625", False),
        ("de", "15 625", False),
    ],
)
def test_a_whole_numbers_point_or_comma_may_be_meant_the_other_way(language, typed, is_doubtful):
    with speaking(plan_in(language).language):
        assert bool(NumberField(whole=True).second_reading(typed, None)) == is_doubtful
