"""The wording that kinds store in pieces, against what is derived from the text for paper."""

import pytest

from autograde.blueprint.recipes import load_recipes
from autograde.question.model import Paragraph, Prompt
from autograde.question.prompts import as_on_paper, prompt_of, screen_texts, states_bounds

from support.exams import AIMA, variants
from support.fake_answers import question_tables

NODES_AND_MOVE = "ask = { nodes = 1, move = 1 }"
OTHER_WORDINGS = [
    *(
        f'tree = "{AIMA}"\nbounds-style = "{style}"\nties = "keep"\n{NODES_AND_MOVE}'
        for style in ("soft", "hard", "inequality")
    ),
    f'kind = "minimax"\ntree = "{AIMA}"\nsource = "A book"\ntext = "One.\\n\\nTwo."',
    f'kind = "chance-pruning"\n{NODES_AND_MOVE}',
    'kind = "alphabeta-full"\ntree = "[[1/3,5],[2/7,9]]"',
    'kind = "nim"\nposition = "1,2"\nask = { move = 1 }',
    'kind = "construct"\ndistinct = true',
]
EVERY_ITEM = [table.removeprefix("[[question]]\n") for table in question_tables()]


@pytest.mark.parametrize(
    "keys", [*(f'recipe = "{name}"' for name in load_recipes()), *EVERY_ITEM, *OTHER_WORDINGS]
)
def test_the_stored_pieces_agree_with_the_text_for_paper(keys):
    [question] = variants(keys, 1)
    posed, on_paper = question.posed, as_on_paper(question.posed)
    assert [item.prompt for item in posed.items] == [prompt_of(item) for item in on_paper.items]
    assert screen_texts(posed) == screen_texts(on_paper)
    assert states_bounds(posed) == states_bounds(on_paper)
    for block in posed.blocks:
        if isinstance(block, Paragraph):
            assert block.on_screen not in (None, block.text)


def test_an_instructors_own_words_are_used_as_they_are():
    label = "Give the leaves. Give their labels."
    text = "Write X at a node that you like, with ≤ or ≥."
    keys = f'text = "{text}"\nask = {{ pruned = {{ points = 1, label = "{label}" }} }}'
    [question] = variants(keys, 1)
    [item] = question.posed.items
    assert (item.label, item.prompt) == (label, Prompt(label))
    assert question.posed.blocks[0] == Paragraph(text, on_screen="", asks_for_bounds=False)


def test_what_the_key_depends_on_follows_an_own_label_in_every_medium():
    ask = 'ask = { leaves = { points = 1, label = "Fill it in." } }'
    [question] = variants(f'kind = "construct"\ndistinct = true\n{ask}', 1)
    [item] = question.posed.items
    assert item.label == item.prompt.question == "Fill it in. The numbers must all differ."
