"""Notices and refusals for the slips that an instructor's first own questions tend to have."""

import pytest

from autograde.blueprint.loader import read_blueprint
from autograde.errors import BlueprintError
from autograde.language import say_counted, speaking

QUESTION = "[[question]]\n"
NUMBER = f'{QUESTION}kind = "number"\nvariables = {{ p = "0..2" }}\n'


def notices(text):
    return " ".join(read_blueprint(text, "exam.toml").notices)


@pytest.mark.parametrize("text", ["a **bold** word", r"$\alpha$", "![a tree](tree.png)"])
def test_markdown_gets_a_notice_until_the_markup_is_chosen(text):
    question = f"{QUESTION}text = '{text}'"
    assert 'markup = "markdown"' in notices(question)
    assert not notices(f'markup = "plain"\n{question}')


def test_powers_and_prices_are_not_taken_for_markdown():
    assert not notices(f"{QUESTION}text = 'Is 2**d more than b**2? It pays $5 or $6.'")


def test_an_english_recipe_in_another_language_gets_a_notice():
    question = f'{QUESTION}recipe = "concept-chance-gamble"'
    assert "concept-chance-gamble in English" in notices(f'language = "de"\n{question}')
    assert not notices(question)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (QUESTION + r'text = "$\alpha$"', "in single quotes"),
        (QUESTION + 'kind = "essay"', "written"),
        (NUMBER + 'text = "{{p}}"\nanswer = "1/p"', "line 5 .* divides by zero"),
        (QUESTION + 'kind = "written"\ntext = "?"\npoints = 3\nrubric = { a = 1 }', "line 5 .* up"),
        (NUMBER + "markup = 'markdown'\nanswer = 1\ntext = '$\\nosuch {{p}}$'", r"\{\{p\}\}"),
    ],
)
def test_a_refusal_has_the_line_the_text_and_the_remedy(text, message):
    with pytest.raises(BlueprintError, match=message):
        read_blueprint(text, "exam.toml")


@pytest.mark.parametrize(
    ("code", "count", "expected"),
    [("fr", "1.5", "1,5 minute"), ("fr", "2.5", "2,5 minutes"), ("de", "1.5", "1,5 Minuten")],
)
def test_french_takes_the_singular_below_two(code, count, expected):
    with speaking(read_blueprint(f'language = "{code}"\n{QUESTION}', "exam.toml").language):
        said = say_counted("{count} minute", "{count} minutes", count)
    assert said.split() == expected.split()
