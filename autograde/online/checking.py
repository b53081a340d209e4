"""Which boxes of handwriting are shown together for a person to check."""

from collections.abc import Iterable
from typing import NamedTuple

from autograde.exam.page_maps import ID_COLUMN
from autograde.responses.paper_index import PaperIndex
from autograde.responses.read_boxes import ReadBox

# Reads that fewer boxes share are shown together, so that no screenful has just one or two.
_SMALLEST_GROUP = 4
_DOUBTFUL, _IDS, _RARE = "In doubt", "Students' ids", "Other reads"
_LAST_GROUPS = (_RARE, _IDS, _DOUBTFUL)


class Group(NamedTuple):
    """Boxes that are shown together. If it is `one_by_one`, each is confirmed by itself."""

    title: str
    one_by_one: bool
    boxes: list[ReadBox]


def doubt_about(box: ReadBox, index: PaperIndex) -> str:
    """Return why a box needs a look of its own, or nothing."""
    if doubt := box.read.doubt or box.page.scan.doubts.get(box.column):
        return doubt
    is_id = box.column == ID_COLUMN and box.read.text
    if is_id and index.has_roster and index.enrolled_as(box.read.text) is None:
        return "this id is not on the roster"
    return ""


def grouped(boxes: Iterable[ReadBox], index: PaperIndex) -> list[Group]:
    """Group boxes by their read, largest group first. Rare reads, ids and doubts come last."""
    by_read: dict[str, list[ReadBox]] = {}
    last: dict[str, list[ReadBox]] = {title: [] for title in _LAST_GROUPS}
    for box in boxes:
        if box.column == ID_COLUMN:
            last[_IDS].append(box)
        elif doubt_about(box, index):
            last[_DOUBTFUL].append(box)
        else:
            by_read.setdefault(box.read.text, []).append(box)
    groups = []
    for text, alike in sorted(by_read.items(), key=lambda pair: (-len(pair[1]), pair[0])):
        if text and len(alike) < _SMALLEST_GROUP:
            last[_RARE] += alike
        else:
            groups.append(Group(f"Read as {text}" if text else "Read as empty", False, alike))
    return groups + [Group(title, title != _RARE, own) for title, own in last.items() if own]
