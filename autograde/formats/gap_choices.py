"""The answers that are offered when a written part becomes a choice.

Neither the order of the options, nor their lengths, nor which of them are missing may point to the
right one.
"""

from collections.abc import Callable, Iterable
from random import Random

from autograde.grading.near_misses import choices_for
from autograde.grading.scoring import judge
from autograde.question.answers import read_stored, stored_amount
from autograde.question.model import Item, NumberField, Question, VectorField, WindowField

NEVER_REACHED = "pruned"
_SIGNS = ("", "<=", ">=")
# How many sets of wrong answers are tried, to get the key's length into its drawn place.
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
    if not _holds_leaf_values(question, item):
        draws = (_near_misses(question, item, part, count, f"{salt} {n}") for n in range(_DRAWS))
        labelled = ({label(text): text == right for text in texts} for texts in draws)
        return _with_key_of_any_length(labelled, rng)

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
    answer = read_stored(text, item.field)
    share, _ = judge(answer, part, item, question.key, question.posed.figure)
    return share == 1


def _holds_leaf_values(question: Question, item: Item) -> bool:
    """Whether every box of the item holds a leaf's value. They must all be offered alike."""
    if not isinstance(item.field, NumberField | VectorField) or question.posed.figure.odds:
        return False
    if not (item.nodes or item.captions or item.name.endswith("value")):
        return False
    if isinstance(item.field, NumberField) and question.posed.figure.leaves[0].startswith("("):
        return False
    return all(
        question.key.accepted[part][0] in _every_value(question, item, part) for part in item.parts
    )


def _asks_for_bounds(question: Question, item: Item) -> bool:
    """Whether nodes are answered with ≤ and ≥, even on a tree where none is cut."""
    if not (isinstance(item.field, NumberField) and item.field.searched):
        return False
    keys = (question.key.accepted[part][0] for part in item.parts)
    is_stated = any("with ≤ or ≥" in text for text in question.posed.texts)
    return is_stated or any(text.startswith(("<", ">")) for text in keys)


def _may_go_unreached(item: Item) -> bool:
    if isinstance(item.field, NumberField | VectorField):
        return item.field.searched
    return isinstance(item.field, WindowField)


def _every_value(question: Question, item: Item, part: str) -> list[str]:
    """All that a node could hold if it holds a leaf's value, from the lowest up."""
    figure, is_searched = question.posed.figure, _may_go_unreached(item)
    shape, label = figure.shape, part.partition("-")[0]
    node = shape.labels.index(label) if label in shape.labels and not is_searched else 0
    leaves = {figure.leaves[leaf - shape.inner] for leaf in shape.under[node]} - {""}
    values = sorted(leaves or {"-1", "0", "1"}, key=lambda text: (stored_amount(text).value,))
    if not is_searched:
        return values
    signs = _SIGNS if _asks_for_bounds(question, item) else ("",)
    return [*(sign + value for sign in signs for value in values), NEVER_REACHED]


def _near_misses(question: Question, item: Item, part: str, count: int, salt: str) -> list[str]:
    """The key among plausible wrong answers. "Never reached" comes last wherever it could apply."""
    texts = choices_for(question.posed, question.key, item, part, count, salt)
    if not _may_go_unreached(item):
        return texts
    right, rng = question.key.accepted[part][0], Random(f"{salt} {part} searched")
    if NEVER_REACHED not in texts and len(texts) == count:
        texts.remove(_one_of([text for text in texts if text != right], rng))
    texts = [text for text in texts if text != NEVER_REACHED]
    if _asks_for_bounds(question, item):
        # A slip has no sign, which would leave the key as the only bound.
        for place, text in enumerate(texts):
            forms = (sign + text.lstrip("<>=") for sign in _SIGNS)
            wrong = [form for form in forms if not _is_right(question, item, part, form)]
            unused = [form for form in wrong if form == text or form not in texts]
            if text != right:
                texts[place] = _one_of(unused, rng)
    return [*texts, NEVER_REACHED]


def _one_of(texts: list[str], rng: Random) -> str:
    """Uses only `Random.random`, so that a seed gives the same export on any Python."""
    return texts[int(rng.random() * len(texts))]


def _with_key_of_any_length(draws: Iterable[dict[str, bool]], rng: Random) -> dict[str, bool]:
    """The draw in which the key comes nearest to a random place in the order of length.

    Slips tend to be shorter than the key, which would otherwise often be the longest option.
    """
    wanted = rng.random()
    misses = []
    for options in draws:
        [length] = [len(label) for label, is_right in options.items() if is_right]
        shorter = sum(len(label) < length for label in options) / len(options)
        no_longer = sum(len(label) <= length for label in options) / len(options)
        if shorter <= wanted < no_longer:
            return options
        misses.append((max(shorter - wanted, wanted - no_longer), options))
    _, nearest = min(misses, key=lambda miss: miss[0])
    return nearest
