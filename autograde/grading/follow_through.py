"""Whether a wrong answer follows rightly from the student's own earlier values."""

from collections.abc import Mapping
from typing import Any

from autograde.grading.credit import exact, is_close
from autograde.question.answers import Amount, Answer, stored_amount
from autograde.question.model import Backup, Figure, Item, Key
from autograde.tree.model import CHANCE, LETTERS, MAX, MIN
from autograde.tree.numbers import Value, weighted_mean


def follows(
    part: str, item: Item, key: Key, answers: Mapping[str, Answer], right: Mapping[str, bool]
) -> bool:
    """`answers` holds the readable answers, and `right` says which of them are right.

    A source that was left blank counts as right. A choice among children that all hold the
    same wrong value shows no working, and does not follow.
    """
    if (backup := key.backups.get(part)) is None:
        return False
    slips = [source for source in backup.sources if not right.get(source, True)]
    if not slips:
        return False
    values = source_values(backup, key, answers)
    if len(slips) > 1 and len(set(values) - {None}) == 1:
        return False
    results = backed_up(backup, values)
    answer = answers[part]
    if isinstance(answer, Amount):
        tolerance = exact(item.tolerance)
        return any(is_close(answer, Amount(result, answer.sign), tolerance) for result in results)
    return isinstance(answer, frozenset) and len(answer) == 1 and values[min(answer) - 1] in results


def source_values(backup: Backup, key: Key, answers: Mapping[str, Answer]) -> list[Value | None]:
    """What the student has at each source; None where they say that it is never reached."""
    return [_value(source, key, answers) for source in backup.sources]


def backed_up(backup: Backup, values: list[Value | None]) -> list[Value]:
    """Every value that the node may take from these children."""
    known = [value for value in values if value is not None]
    if backup.player == CHANCE:
        is_whole = len(known) == len(values)
        return [weighted_mean(tuple(map(exact, backup.odds)), known)] if is_whole else []
    top = max((_merit(value, backup.player) for value in known), default=None)
    return [value for value in known if _merit(value, backup.player) == top]


def _value(source: str, key: Key, answers: Mapping[str, Answer]) -> Value | None:
    if source.startswith("="):
        return stored_amount(source[1:]).value
    answer = answers.get(source)
    return (answer if isinstance(answer, Amount) else stored_amount(key.accepted[source][0])).value


def _merit(value: Any, player: str) -> Any:
    return value if player == MAX else -value if player == MIN else value[LETTERS.index(player)]


def is_one_value_throughout(
    figure: Figure, key: Key, answers: Mapping[str, Answer], right: Mapping[str, bool]
) -> bool:
    """Whether every box holds the same value, which shows no working.

    One leaf taken by a slip and carried up a chain of nodes looks the same, and is let through.
    """
    nodes = {*key.backups, *(source for b in key.backups.values() for source in b.sources)}
    given = {
        part: a.value for part, a in answers.items() if part in nodes and isinstance(a, Amount)
    }
    values = set(given.values())
    if len(given) < 3 or len(values) > 1:
        return False
    slips = [part for part in given if not right[part] and part not in key.backups]
    if len(slips) != 1:
        return True
    shape = figure.shape
    offered = shape.under[shape.labels.index(slips[0].partition("-")[0])]
    leaves = (figure.leaves[leaf - shape.inner] for leaf in offered)
    return values.isdisjoint(stored_amount(leaf).value for leaf in leaves if leaf)
