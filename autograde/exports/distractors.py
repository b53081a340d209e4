"""Plausible wrong answers to any part, to offer beside the key in a list of choices."""

from collections.abc import Iterable
from itertools import chain, islice
from random import Random

from autograde.fields.answers import Unreadable
from autograde.fields.typed_answers import read_answer
from autograde.grading.credit import judge
from autograde.question.model import Item, Key, Posed

_NEAREST = 16


def choices_for(posed: Posed, key: Key, item: Item, part: str, count: int, salt: str) -> list[str]:
    """The key among up to `count` - 1 answers that the marker rejects, shuffled by `salt`.

    Some come from named mistakes. The rest form a chain of small slips with the key at a random
    place in it: if each were one slip from the key, the key would be the one most like the others.
    """
    figure, field, right = posed.figure, item.field, key.accepted[part][0]
    chosen, rng = [right], Random(f"{salt} {part}")

    def shuffled(texts: Iterable[str]) -> list[str]:
        return sorted(texts, key=lambda text: rng.random())

    def take(texts: Iterable[str]) -> str | None:
        for text in texts:
            answer = read_answer(text, field, figure)
            if answer is not None and not isinstance(answer, Unreadable):
                text = field.spelling(answer)
                if text not in chosen and judge(answer, part, item, key, figure)[0] < 1:
                    chosen.append(text)
                    return text
        return None

    def step(start: str) -> str | None:
        near = field.near_misses(start, item.setting(figure))
        nearest = shuffled(islice(near, _NEAREST))
        nearest.sort(key=lambda text: field.form_of(text) != field.form_of(right))
        return take(chain(nearest, near))

    position = posed.parts.index(part)
    named = shuffled(
        text for p in key.predictions for text in p.answers[position].split("|") if text
    )
    for _ in range(count // 3):
        take(named)
    before = int(rng.random() * (count - len(chosen) + 1))
    for length in (before, count - len(chosen) - before):
        end = right
        for _ in range(length):
            end = step(end) or step(right) or right
    return shuffled(chosen)
