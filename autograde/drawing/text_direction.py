"""The order in which the pieces of a line stand, where it mixes scripts and directions."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

# Unicode's bidirectional classes: of letters that read leftwards, and of all that can turn a line.
_RIGHT_TO_LEFT = frozenset({"R", "AL"})
_REORDERING = _RIGHT_TO_LEFT | {"AN", "RLE", "RLO", "RLI"}


class Run(NamedTuple):
    """Text of one script and one embedding level, in reading order. Odd levels read leftwards."""

    text: str
    level: int

    @property
    def is_right_to_left(self) -> bool:
        return self.level % 2 == 1


def is_right_to_left(text: str) -> bool:
    """Whether the first letter of `text` is of a script that reads leftwards."""
    for character in text:
        kind = unicodedata.bidirectional(character)
        if kind == "L" or kind in _RIGHT_TO_LEFT:
            return kind in _RIGHT_TO_LEFT
    return False


def visual_runs(line: str) -> list[Run]:
    """Split a line into the runs that are shaped one at a time, from left to right."""
    runs, start = [], 0
    for (level, _), same in groupby(zip(embedding_levels(line), _scripts(line), strict=True)):
        end = start + len(list(same))
        runs.append(Run(line[start:end], level))
        start = end
    return [runs[position] for position in visual_order([run.level for run in runs])]


def visual_order(levels: Sequence[int]) -> list[int]:
    """Return the positions of pieces with these embedding levels, from left to right."""
    order = list(range(len(levels)))
    # Rule L2 of Unicode's bidirectional algorithm.
    for level in range(max(levels, default=0), 0, -1):
        order = _reversed_from(level, order, levels)
    return order


def _reversed_from(level: int, order: list[int], levels: Sequence[int]) -> list[int]:
    """Reverse each stretch of pieces that are at this level or higher."""
    ordered: list[int] = []
    for is_reversed, group in groupby(order, key=lambda position: levels[position] >= level):
        stretch = list(group)
        ordered += reversed(stretch) if is_reversed else stretch
    return ordered


def embedding_levels(line: str) -> list[int]:
    """Return each character's embedding level, by Unicode's bidirectional algorithm."""
    if _REORDERING.isdisjoint(map(unicodedata.bidirectional, line)):
        return [0] * len(line)
    from bidi import get_display

    # Shaping needs the levels, not the reordered text. python-bidi gives them only in its debug
    # report, which lists one for each byte of UTF-8.
    report = str(get_display(line, debug=True))
    _, _, after_heading = report.rpartition("levels: [")
    listed, _, _ = after_heading.partition("]")
    byte_levels = re.findall(r"\d+", listed)
    levels, offset = [], 0
    for character in line:
        levels.append(int(byte_levels[offset]))
        offset += len(character.encode())
    return levels


def _scripts(line: str) -> Iterator[str]:
    """Yield each character's script, or "" for one that is not a letter.

    An accent or a joiner goes with the character before it. A letter's Unicode name begins with
    its script.
    """
    script = ""
    for character in line:
        if character.isalpha():
            script, _, _ = unicodedata.name(character, "").partition(" ")
        elif not unicodedata.category(character).startswith(("M", "Cf")):
            script = ""
        yield script
