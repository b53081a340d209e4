"""The wording that kinds store in pieces, and that which is derived from older exams' text."""

import json
import re

import pytest

from autograde.blueprint.recipes import load_recipes
from autograde.question.model import Paragraph, Prompt
from autograde.question.prompts import screen_texts, states_bounds
from autograde.question.released_wording import split_label, split_paragraph

from support.exams import AIMA, variants
from support.fake_answers import question_tables
from support.paths import DATA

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
ON_PAPER = re.compile(r"\b[Ww]rite\b|its box|give one|give each number")
EVERY_ITEM = [table.removeprefix("[[question]]\n") for table in question_tables()]


@pytest.mark.parametrize(
    "keys", [*(f'recipe = "{name}"' for name in load_recipes()), *EVERY_ITEM, *OTHER_WORDINGS]
)
def test_the_stored_pieces_agree_with_the_text_for_paper(keys):
    [question] = variants(keys, 1)
    posed = question.posed
    ours = [item for item in posed.items if not item.is_own]
    for item in ours:
        prompt = item.prompt
        assert item.label.endswith(prompt.instruction)
        assert item.label.startswith(prompt.question) or item.label.endswith("in its box.")
        assert bool(prompt.on_ties) == ("give one" in item.label)
        assert not ON_PAPER.search(f"{prompt.question} {prompt.as_choice} {prompt.on_ties}")
        assert not prompt.as_choice or "Choose " in prompt.as_choice
    if ours:
        assert not ON_PAPER.search(" ".join(screen_texts(posed)))
        assert states_bounds(posed) == ("with ≤ or ≥" in " ".join(posed.texts))
    for block in posed.blocks:
        if isinstance(block, Paragraph):
            assert block.on_screen not in (None, block.text)


def test_released_sentences_are_split_into_the_pieces_that_their_kinds_had():
    lines = (DATA / "released-wording.jsonl").read_text(encoding="utf-8").splitlines()
    for record in map(json.loads, lines):
        if "label" in record:
            assert split_label(record["label"]) == Prompt(**record["prompt"])
        else:
            split = split_paragraph(record["text"])
            assert split.on_screen == (record["on_screen"] or record["text"])
            assert split.asks_for_bounds == record["asks_for_bounds"]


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
