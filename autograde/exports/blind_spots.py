"""Notices of what an exam has, and the format that it goes to knows nothing of."""

from collections.abc import Sequence

from autograde.exam.records import Paper
from autograde.exam.store import Store
from autograde.exports.contents import ExportContents
from autograde.exports.export_format import Format
from autograde.markup.text import Markdown

# So many papers tell a tree that two questions share from a chance likeness.
_PAPERS_COMPARED = 3
_NO_ESSAYS = (
    "is a written answer, which has no key, and this format does not say that it can hold one. "
    "Check that it is left for a person to mark there."
)
_NO_MARKDOWN = "is in Markdown, which this format may show as it was typed, with no pictures."
_SHARED_TREE = (
    "is on an earlier question's tree, but nothing there links two random draws. "
    "It shows a tree of its own, which a student's other questions may not share."
)


def note_blind_spots(
    contents: ExportContents, chosen: Format, store: Store, papers: Sequence[Paper]
) -> None:
    """Note the written parts and the Markdown that another package's format does not deal with."""
    for posed in (posed for paper in papers for posed in store.issued(paper.number)):
        texts = [posed.heading, *posed.texts, *(item.wording for item in posed.items)]
        if not chosen.has_markdown and any(isinstance(text, Markdown) for text in texts):
            contents.note(_NO_MARKDOWN, posed.id)
        for item in posed.items:
            if item.field.is_marked_by_people and not chosen.has_essays:
                contents.note(_NO_ESSAYS, f"{posed.id}.{item.name}")


def note_shared_trees(contents: ExportContents, store: Store, papers: Sequence[Paper]) -> None:
    """Note each question whose leaves differ from paper to paper, and are an earlier question's."""
    earlier = set()
    compared = [store.issued(paper.number) for paper in papers[:_PAPERS_COMPARED]]
    for variants in zip(*compared, strict=True):
        leaves = tuple(posed.figure.leaves if posed.figure else () for posed in variants)
        if leaves in earlier and len(set(leaves)) > 1:
            contents.note(_SHARED_TREE, variants[0].id)
        earlier.add(leaves)
