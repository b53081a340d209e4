"""What a part, a pool's member or a question on the same tree takes from the tables around it."""

import pytest

from autograde.blueprint.loader import read_blueprint
from autograde.errors import AutogradeError
from autograde.language import say, speaking

QUESTION = "[[question]]\n"
PART = '[[question.part]]\nkind = "number"\ntext = "What is 2*3*4?"\nanswer = 24\n'
RECIPES = f"""
[conventions]
ties = "keep"
[scoring]
tolerance = 0.5
[[question]]
name = "parted"
{PART}
[[question]]
name = "bare"
[[question]]
name = "count"
kind = "number"
text = "How many?"
answer = 3
[[question]]
name = "mixed"
[[question.pool]]
ask = {{ value = 1 }}
[[question.pool]]
kind = "written"
text = "Why?"
"""


@pytest.fixture
def from_bank(tmp_path):
    def read(recipe, *, bank="plain", exam="plain", more=""):
        (tmp_path / "bank.toml").write_text(f'markup = "{bank}"' + RECIPES)
        text = f'markup = "{exam}"\nbanks = "."\n{QUESTION}recipe = "{recipe}"\n{more}'
        [spec] = read_blueprint(text, "exam.toml", home=tmp_path).specs
        return spec

    return read


@pytest.mark.parametrize(("bank", "exam"), [("plain", "markdown"), ("markdown", "plain")])
def test_a_part_keeps_the_markup_of_the_file_that_it_is_written_in(from_bank, bank, exam):
    [in_bank] = from_bank("parted", bank=bank, exam=exam).further_parts
    [in_exam] = from_bank("bare", bank=bank, exam=exam, more=PART).further_parts
    assert (in_bank.is_markdown, in_exam.is_markdown) == (bank == "markdown", exam == "markdown")


def test_a_part_takes_its_questions_markup_and_scoring_rule():
    text = f'{QUESTION}markup = "markdown"\nscoring = "gate"\n{PART}{PART}scoring = "partial"'
    [spec] = read_blueprint(text, "exam.toml").specs
    found = [(part.is_markdown, part.asks[0].rule) for part in spec.further_parts]
    assert found == [(True, "gate"), (True, "partial")]


def test_a_banks_conventions_and_tolerance_pass_over_own_questions(from_bank):
    pruning, written = from_bank("mixed").pool
    assert (pruning.rules.ties, written.kind) == ("keep", "written")
    assert from_bank("count").asks[0].tolerance == 0


def test_a_question_on_the_tree_of_one_with_chance_gets_its_chance_nodes():
    text = f'{QUESTION}kind = "minimax"\nbranching = [2, 2, 2]\n'
    chance = f'{QUESTION}kind = "expectiminimax"\nsame-tree = '
    text += f'{chance}"q1"\nchance-levels = [3]\nprobabilities = "drawn"\n{chance}"q2"'
    _, second, third = read_blueprint(text, "exam.toml").specs
    assert third.same_tree == second.same_tree == ("q1", (3,), True)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (f'{PART}id = "bonus"', "would be taken for another column"),
        (f'{PART}id = "why-marks"', "would be taken for another column"),
        (f'{QUESTION}kind = "construct"\nsame-tree = "q1"', "construct shows no values"),
        (f'kind = "shape"\n{QUESTION}same-tree = "q1"', "shape shows no values"),
        (
            'kind = "choice"\ntext = "Which?"\nright = "All of the above"\nwrong = ["x", "y"]',
            "could be put before the others",
        ),
    ],
)
def test_what_would_spoil_a_key_is_refused(keys, message):
    with pytest.raises(AutogradeError, match=message):
        read_blueprint(QUESTION + keys, "exam.toml")


def test_the_usual_title_is_translated_and_a_french_sentence_may_be_typed_plainly():
    assert read_blueprint(QUESTION, "exam.toml").title == "Game-tree search"
    plan = read_blueprint(f'language = "fr"\n{QUESTION}', "exam.toml")
    assert plan.title != "Game-tree search"
    english = "Your order parts the leaves of a subtree, which no reordering of children does."
    with speaking(plan.language):
        printed = say(english)
    typed = printed.replace("\u00a0", " ").replace("’", "'")
    assert typed != printed
    text = f'language = "fr"\n[wording]\n"{typed}" = "Non."\n{QUESTION}'
    with speaking(read_blueprint(text, "exam.toml").language):
        assert say(english) == "Non."
