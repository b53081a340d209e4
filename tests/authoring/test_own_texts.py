"""What an instructor writes for a question: its title, text, labels and conventions."""

import json
from dataclasses import replace

import pytest

from autograde.blueprint.loader import read_blueprint
from autograde.catalogues import Language
from autograde.generate.stream import VariantSeed
from autograde.issuing.variant_maker import VariantMaker
from autograde.markup.text import Markdown
from autograde.question.prompts import prompt_of, states_bounds

from support.exams import AIMA

MINIMAX = f'kind = "minimax"\ntree = "{AIMA}"\n'
LOOSE_LIST = "1. One\n\n   still one\n\n2. Two"


def posed(keys, top="", **changes):
    [spec] = read_blueprint(f"{top}\n[[question]]\n{keys}", "test").specs
    return VariantMaker(replace(spec, **changes)).question(VariantSeed("test", ("a",), 0)).posed


def test_only_the_instructors_words_are_markdown_and_their_text_stays_whole():
    keys = f'{MINIMAX}title = "A *tree*"\ntext = {json.dumps(LOOSE_LIST)}\n'
    keys += 'ask = { value = { points = 1, label = "Find $v$." }, move = 1 }'
    question = posed(keys, 'markup = "markdown"')
    own, conventions = question.texts
    value, move = question.items
    assert (question.heading, own) == (Markdown("A *tree*"), Markdown(LOOSE_LIST))
    assert value.wording == prompt_of(value).question == Markdown("Find $v$.")
    assert type(conventions) is type(move.wording) is str
    assert type(posed(MINIMAX, 'markup = "markdown"').heading) is str


def test_without_markup_a_text_is_plain_and_is_split_at_blank_lines():
    question = posed(f'{MINIMAX}title = "A *tree*"\ntext = "One *.\\n\\nTwo."')
    assert (question.heading, *question.texts[:2]) == ("A *tree*", "One *.", "Two.")


def test_what_follows_a_markdown_label_is_escaped():
    keys = 'kind = "unknown"\nmoves = ["a_1", "a*"]\n'
    keys += 'ask = { when-best = { points = 1, label = "**Think.**" } }'
    [item] = posed(keys, 'markup = "markdown"').items
    assert item.is_markdown and item.label.startswith("**Think.** For which values of x")
    assert r"“a\_1”" in item.label or r"“a\*”" in item.label


@pytest.mark.parametrize(
    ("keys", "texts"),
    [
        ('conventions-text = "As in class."', ("Solve this game with minimax.", "As in class.")),
        ('conventions-text = ""', ("Solve this game with minimax.",)),
        ('text = "Go."\nconventions-text = ""', ("Go.",)),
        (
            'text = "Go."\nconventions-text = "As in class."\nsource = "A book"',
            ("Go.", "As in class.", "Source of the tree: A book."),
        ),
    ],
)
def test_own_conventions_take_the_place_of_ours(keys, texts):
    assert posed(MINIMAX + keys).texts == texts


def test_a_question_with_own_conventions_still_asks_for_bounds():
    keys = f'tree = "{AIMA}"\nask = {{ nodes = 1 }}\nconventions-text = ""\n'
    assert states_bounds(posed(f'{keys}bounds-style = "inequality"'))
    assert not states_bounds(posed(keys))


def test_one_sentence_can_be_replaced_or_left_out():
    replacements = {"Visit children from left to right.": "", "A tie prunes.": "Equal cuts."}
    language = Language(replacements=json.dumps(replacements))
    _, pruning = posed('kind = "chance-pruning"', language=language).texts
    assert pruning == (
        "Every leaf is known to lie from 0 to 10. Prune a leaf if these bounds and the leaves seen "
        "so far show that it cannot change the root's value. Equal cuts."
    )


def test_an_exam_of_scoring_version_1_keeps_its_conventions_in_one_paragraph():
    keys = 'kind = "chance-pruning"\nask = { nodes = 1 }'
    assert len(posed(keys).texts) == 3
    assert len(posed(keys, scoring_version=1).texts) == 1


def test_a_chance_tree_explains_only_the_players_that_it_has():
    [text] = posed('kind = "expectiminimax"\ntree = "[{0.5:1,0.5:4},{0.5:2,0.5:6}]"').texts
    assert "MAX (triangle up)" in text and "chance node" in text and "MIN" not in text
