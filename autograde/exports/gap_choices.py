"""The answers that are offered when a written part becomes a choice.

Neither the order of the options, nor their lengths, nor their likeness, nor which of them are
missing may point to the right one.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from random import Random
from statistics import fmean

from autograde.exports.distractors import choices_for
from autograde.fields.answers import NEVER_REACHED, stored_amount
from autograde.fields.nearby_numbers import one_of
from autograde.grading.credit import judge
from autograde.question.model import Item, Question
from autograde.question.prompts import states_bounds

_SIGNS = ("", "<=", ">=")
# How many sets of wrong answers are tried, to find one in which the key does not stand out.
_DRAWS = 6


def offered_answers(
    question: Question,
    item: Item,
    part: str,
    *,
    count: int,
    salt: str,
    label: Callable[[str], str],
    may_tie: bool,
) -> dict[str, bool]:
    """Return the label of each answer to offer, in order, and whether it is right.

    A node that must hold a leaf's value offers every such value. Any other part offers up to
    `count` answers. Unless `may_tie`, exactly one is right.
    """
    right, rng = question.key.accepted[part][0], Random(f"{salt} {part} offered")
    if item.field.needs_options_of_one_length:
        rivals = item.field.rivals(right, question.posed.figure, count, rng)
        wrong = [text for text in rivals if not _is_right(question, item, part, text)] or _as_long(
            label, right, choices_for(question.posed, question.key, item, part, 3 * count, salt)
        )
        if len(wrong) >= count - 1:
            shuffled = sorted([right, *wrong[: count - 1]], key=lambda text: rng.random())
            return {label(text): text == right for text in shuffled}
    if not _holds_leaf_values(question, item):
        draws = (_near_misses(question, item, part, count, f"{salt} {n}") for n in range(_DRAWS))
        labelled = ({label(text): text == right for text in texts} for texts in draws)
        return _least_telling(labelled, rng)

    values = _every_value(question, item, part)
    offered = {text: _is_right(question, item, part, text) for text in values}
    if not may_tie:
        # A key such as ≤3 may have 3 as a second right answer, which has to go. So that its
        # absence says nothing, half of the wrong answers go too.
        absent = 1 / 2 if _asks_for_bounds(question, item) else 0
        offered = {
            text: text == right
            for text, is_accepted in offered.items()
            if text in (right, NEVER_REACHED) or (not is_accepted and rng.random() >= absent)
        }
    return {label(text): is_accepted for text, is_accepted in offered.items()}


def _is_right(question: Question, item: Item, part: str, text: str) -> bool:
    answer = item.field.read_stored(text)
    share, _ = judge(answer, part, item, question.key, question.posed.figure)
    return share == 1


def _as_long(label: Callable[[str], str], right: str, texts: list[str]) -> list[str]:
    """The other texts whose labels have the length of the key's."""
    return [text for text in texts if text != right and len(label(text)) == len(label(right))]


def _holds_leaf_values(question: Question, item: Item) -> bool:
    """Whether every box of the item holds a leaf's value. They must all be offered alike."""
    figure = question.posed.figure
    if not figure or figure.odds or not (item.is_node_value and item.field.can_hold_leaves(figure)):
        return False
    return all(
        question.key.accepted[part][0] in _every_value(question, item, part) for part in item.parts
    )


def _asks_for_bounds(question: Question, item: Item) -> bool:
    """Whether nodes are answered with ≤ and ≥, even on a tree where none is cut."""
    if not item.field.may_be_a_bound:
        return False
    keys = (question.key.accepted[part][0] for part in item.parts)
    return states_bounds(question.posed) or any(text.startswith(("<", ">")) for text in keys)


def _every_value(question: Question, item: Item, part: str) -> list[str]:
    """All that a node could hold if it holds a leaf's value, from the lowest up."""
    figure, is_searched = question.posed.figure, item.field.may_be_unreached
    shape, label = figure.shape, part.partition("-")[0]
    node = shape.ids.index(label) if label in shape.ids and not is_searched else 0
    leaves = {figure.leaves[leaf - shape.inner] for leaf in shape.under[node]} - {""}
    values = sorted(leaves or {"-1", "0", "1"}, key=lambda text: (stored_amount(text).value,))
    if not is_searched:
        return values
    signs = _SIGNS if _asks_for_bounds(question, item) else ("",)
    return [*(sign + value for sign in signs for value in values), NEVER_REACHED]


def _near_misses(question: Question, item: Item, part: str, count: int, salt: str) -> list[str]:
    """The key among plausible wrong answers. "Never reached" comes last wherever it could apply."""
    texts = choices_for(question.posed, question.key, item, part, count, salt)
    if not item.field.may_be_unreached:
        return texts
    right, rng = question.key.accepted[part][0], Random(f"{salt} {part} searched")
    if NEVER_REACHED not in texts and len(texts) == count:
        texts.remove(one_of([text for text in texts if text != right], rng))
    texts = [text for text in texts if text != NEVER_REACHED]
    if _asks_for_bounds(question, item):
        # A slip has no sign, which would leave the key as the only bound.
        for place, text in enumerate(texts):
            forms = (sign + text.lstrip("<>=") for sign in _SIGNS)
            wrong = [form for form in forms if not _is_right(question, item, part, form)]
            unused = [form for form in wrong if form == text or form not in texts]
            if text != right:
                texts[place] = one_of(unused, rng)
    return [*texts, NEVER_REACHED]


def _least_telling(draws: Iterable[dict[str, bool]], rng: Random) -> dict[str, bool]:
    """The draw in which the key comes nearest to a random rank, by length and by likeness.

    Slips tend to be shorter than the key, and each shares most of its words. So the key would
    otherwise often be the longest option, or the one most like the others.
    """
    length_rank, likeness_rank = rng.random(), rng.random()
    misses = []
    for options in draws:
        key = list(options.values()).index(True)
        words = Counter(word for label in options for word in label.split())
        likeness = [fmean(words[word] for word in label.split()) for label in options]
        miss = _rank_miss([len(label) for label in options], key, length_rank)
        miss += _rank_miss(likeness, key, likeness_rank)
        if miss == 0:
            return options
        misses.append((miss, options))
    _, nearest = min(misses, key=lambda entry: entry[0])
    return nearest


def _rank_miss(measures: Sequence[float], key: int, wanted: float) -> float:
    """How far `wanted` is from the ranks, from 0 to 1, of the measure at `key` and its equals."""
    lowest = sum(measure < measures[key] for measure in measures) / len(measures)
    highest = sum(measure <= measures[key] for measure in measures) / len(measures)
    return max(0, lowest - wanted, wanted - highest)
