"""Answers may call nodes and moves by the instructor's names, and stored ids read as themselves."""

from itertools import combinations
from random import Random
from string import ascii_uppercase

import pytest
from msgspec.structs import replace

from autograde.authoring.assembly import figure_of
from autograde.errors import TreeError
from autograde.fields.answers import Unreadable
from autograde.fields.typed_answers import read_answer
from autograde.fields.types.choice import ChoiceField
from autograde.fields.types.edges import EdgesField
from autograde.fields.types.sequence import SequenceField
from autograde.fields.types.subset import SubsetField
from autograde.fields.types.values import ValuesField
from autograde.tree.names import check_names
from autograde.tree.notation import parse_tree

PLAIN = figure_of(parse_tree("[[3, 12], [2, 4], [14, 5]]"))
MOVE, LEAVES, EDGES = ChoiceField(3), SubsetField(6), EdgesField(9, 4)
ORDER, PATH, VALUES = SequenceField(6, "leaves"), SequenceField(3, "path"), ValuesField(6)


def named(labels="", moves=""):
    split = [tuple(names.split("|")) if names else () for names in (labels, moves)]
    return replace(PLAIN, labels=split[0], moves=split[1])


LETTERS = named("|".join(ascii_uppercase[:10]), "Left|Middle|Right")
AWKWARD = named("Top|b1|b2|b3|and|x|No|3|New York|B'")
CROSSED = named(moves="Right|Up|Left")
NUMBERED = named("1|2|3|4|5|6|7|8|9|10")
OVERLAPPING = named("R|S|T|U|A|B|A B|C|N|L")


def read(text, field, figure):
    answer = read_answer(text, field, figure)
    return answer if isinstance(answer, Unreadable) else field.spelling(answer)


@pytest.mark.parametrize(
    ("figure", "field", "text", "stored"),
    [
        (LETTERS, MOVE, "middle", "2"),
        (LETTERS, MOVE, "move RIGHT", "3"),
        (LETTERS, MOVE, "c", "2"),
        (LETTERS, MOVE, "A → D", "3"),
        (LETTERS, MOVE, "A-B", "1"),
        (LETTERS, MOVE, "Left (B)", "1"),
        (LETTERS, MOVE, "Left or Right", "1 3"),
        (LETTERS, MOVE, "second", "2"),
        (CROSSED, MOVE, "left", "3"),
        (CROSSED, MOVE, "Right", "1"),
        (named(moves="Yes|No|Pass"), MOVE, "no", "2"),
        (named(moves="a3|a1|a7"), MOVE, "A1", "2"),
        (named(moves="Take 3|Take 1|Take 2"), MOVE, "take  1", "2"),
        (NUMBERED, MOVE, "2", "2"),
        (NUMBERED, MOVE, "4", "3"),
        (LETTERS, LEAVES, "h, J", "L4 L6"),
        (LETTERS, LEAVES, "F-H", "L2 L3 L4"),
        (LETTERS, LEAVES, "f to h and J", "L2 L3 L4 L6"),
        (LETTERS, LEAVES, r"$\{H, J\}$", "L4 L6"),
        (LETTERS, LEAVES, "D", "L5 L6"),
        (LETTERS, LEAVES, "H L6", "L4 L6"),
        (LETTERS, LEAVES, "nothing", "none"),
        (AWKWARD, LEAVES, "and", "L1"),
        (AWKWARD, LEAVES, "x, and, No", "L1 L2 L3"),
        (AWKWARD, LEAVES, "no", "L3"),
        (AWKWARD, LEAVES, "no leaves", "none"),
        (AWKWARD, LEAVES, "3", "L4"),
        (AWKWARD, LEAVES, "new york b’", "L5 L6"),
        (NUMBERED, LEAVES, "8 10", "L4 L6"),
        (OVERLAPPING, LEAVES, "A B", "L3"),
        (OVERLAPPING, LEAVES, "A, B", "L1 L2"),
        (OVERLAPPING, LEAVES, "N L", "L5 L6"),
        (LETTERS, EDGES, "C-H, D→J", "L4 L6"),
        (LETTERS, EDGES, "(C, H) Right", "N4 L4"),
        (LETTERS, ORDER, "e f → G, i", "L1 L2 L3 L5"),
        (LETTERS, PATH, "A-C-H", "N1 N3 L4"),
        (LETTERS, PATH, "Middle, C, H", "N1 N3 L4"),
        (NUMBERED, PATH, "1 3 8", "N1 N3 L4"),
        (LETTERS, VALUES, "J=6, I=5, H=4, G=3, F=2, e: -1", "-1, 2, 3, 4, 5, 6"),
        (NUMBERED, VALUES, "5, 6, 7, 8, 9, 10", "5, 6, 7, 8, 9, 10"),
    ],
)
def test_names_are_read(figure, field, text, stored):
    assert read(text, field, figure) == stored


@pytest.mark.parametrize(
    ("figure", "field", "text", "cause"),
    [
        (AWKWARD, LEAVES, "x and No", "two ways"),
        (OVERLAPPING, LEAVES, "A B C", "two ways"),
        (OVERLAPPING, LEAVES, "n/a", "no answer"),
        (LETTERS, LEAVES, "Q", "such as I J, or none"),
        (LETTERS, LEAVES, "H-F", "names H-F, but the leaves are E to J"),
        (LETTERS, EDGES, "B-J", "such as D J, or none"),
        (LETTERS, EDGES, "C H", "both its ends"),
        (LETTERS, ORDER, "E-G", "as in E F H"),
        (LETTERS, PATH, "A Q", "such as A B E"),
        (LETTERS, MOVE, "H", "Left, Middle or Right"),
        (CROSSED, MOVE, "middle", "Right, Up or Left"),
        (named(moves="R|M|L"), MOVE, "left", "R, M or L"),
        (named(moves="a3|a1|a7"), MOVE, "a2", "a3, a1 or a7"),
    ],
)
def test_what_is_in_doubt_is_refused_in_the_figures_names(figure, field, text, cause):
    assert cause in read(text, field, figure).cause


def test_a_name_with_another_meaning_gets_a_second_reading():
    assert "their values" in LEAVES.second_reading("5", NUMBERED)
    assert "nothing is chosen" in LEAVES.second_reading("none", named("A|B|C|D|None|F|G|H|I|J"))
    assert "under it" in LEAVES.second_reading("C: H", LETTERS)
    assert not LEAVES.second_reading("8 10", NUMBERED) + EDGES.second_reading("C-H", LETTERS)


def test_members_are_called_by_the_names_of_moves():
    assert [member[1:] for member in MOVE.members(CROSSED)][2] == ("3", "Left", "Left")
    assert [member[1:] for member in MOVE.members(PLAIN)][2] == ("3", "3", "Move 3")


def test_whatever_is_stored_or_shown_reads_back_under_any_names():
    words = "A|L|N|and|or|to|x|No|3|12|2|b1|Left|right|first|leaf|a b|A-B|B'|$x$|(1,2)|α|1/2|-1|n/a"
    rng, tried = Random(14), 0
    while tried < 25:
        names = rng.sample(words.split("|"), 13)
        figure = named("|".join(names[:10]), "|".join(names[10:]))
        try:
            check_names(figure.shape, figure.labels, figure.moves)
        except TreeError:
            continue
        tried += 1
        pairs = [" ".join(pair) for pair in combinations(figure.shape.leaf_ids, 2)]
        for field, answers in (
            (MOVE, ["1", "2", "3"]),
            (LEAVES, ["none", *figure.shape.leaf_ids, *pairs]),
            (EDGES, ["none", "N3", *pairs]),
            (ORDER, pairs),
            (PATH, ["N1 N2 L1", "N1 N4 L6"]),
        ):
            for stored in answers:
                assert read(stored, field, figure) == stored, names
                assert read(field.with_names(stored, figure), field, figure) == stored, names
