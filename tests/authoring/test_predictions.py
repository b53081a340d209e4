"""Posing skips the mistakes that cannot show on the asked items. That must lose no prediction."""

import pytest

from autograde.authoring import search_questions
from autograde.search.mistakes import MISTAKES

from support.exams import variants

TIES = 'values = "0..3"\nsingle-best = false\nbranching = 2\ndepth = 3\n'


@pytest.mark.parametrize("item", ["nodes", "value", "move", "pruned", "evaluated"])
@pytest.mark.parametrize(
    "rules",
    [
        'kind = "alphabeta"',
        'kind = "alphabeta"\nties = "keep"\norder = "rtl"\nbounds-style = "hard"',
        'kind = "alphabeta"\nbounds-style = "inequality"',
        'kind = "maxn"\nmax-sum = 4',
    ],
)
def test_trying_every_mistake_gives_the_same_predictions(rules, item, monkeypatch):
    keys = f"{TIES}{rules}\nask = {{ {item} = 1 }}"
    skipping = [question.key.predictions for question in variants(keys, 20)]
    monkeypatch.setattr(search_questions, "_mistakes_to_try", lambda *_: MISTAKES.values())
    assert skipping == [question.key.predictions for question in variants(keys, 20)]
