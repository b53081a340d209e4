"""Answers that cut a tree's edges, and how two devices' changes to one are merged."""

from autograde.fields.pick_field import NONE_PICKED
from autograde.fields.typed_answers import read_answer
from autograde.question.model import Item
from autograde.tree.figure import Figure


def cuts_the_tree(item: Item) -> bool:
    """Whether the item is answered by cutting edges, as a list of those or of pruned leaves."""
    return not item.is_own and item.field.tree_role(item.name) in ("edges", "leaves")


def cut_spellings(item: Item, figure: Figure) -> dict[str, str]:
    """Return how a page shows each id, and `none`, in a list of cuts. It is empty if none differs.

    A node goes by its name, unless the name would be read as something else.
    """
    names = dict(zip(figure.shape.ids, figure.names, strict=True))
    names[NONE_PICKED] = item.field.with_names(NONE_PICKED, figure)
    spellings = {
        stored: name if _means(name, stored, item, figure) else stored
        for stored, name in names.items()
    }
    return spellings if any(name != stored for stored, name in spellings.items()) else {}


def _means(name: str, stored: str, item: Item, figure: Figure) -> bool:
    """Whether a name is read as the id that it stands for, and can stand in a list."""
    if name == stored or "," in name:
        return False
    meant = read_answer(stored, item.field, figure)
    return isinstance(meant, frozenset) and read_answer(name, item.field, figure) == meant


def merge_cuts(item: Item, figure: Figure, before: str, ours: str, theirs: str) -> str | None:
    """Return the cuts that making both changes to `before` on one tree would leave.

    Return None if one of the texts cannot be read, or if a change says that nothing is cut.
    """
    old_leaves = _pruned_leaves(before, item, figure)
    our_leaves = _pruned_leaves(ours, item, figure)
    their_leaves = _pruned_leaves(theirs, item, figure)
    if old_leaves is None or our_leaves is None or their_leaves is None:
        return None
    if (ours and not our_leaves) or (theirs and not their_leaves):
        return None
    kept_by_both = our_leaves & their_leaves
    added_by_either = (our_leaves | their_leaves) - old_leaves
    leaves = kept_by_both | added_by_either
    if not leaves:
        return ""
    merged = item.field.answer_covering(leaves, figure.shape)
    return None if merged is None else item.field.spelling(merged)


def _pruned_leaves(text: str, item: Item, figure: Figure) -> frozenset[int] | None:
    """Return the nodes of the leaves that an answer prunes, or None if it cannot be read."""
    members = read_answer(text, item.field, figure) or frozenset()
    if not isinstance(members, frozenset):
        return None
    return item.field.leaves_in(members, figure.shape)
