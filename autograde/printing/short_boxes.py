"""Notices of written answers that get fewer ruled lines on a scannable sheet than they ask for."""

from collections.abc import Iterator, Sequence

from autograde.drawing.scene import Spot, placed
from autograde.exam.records import Paper, Printing
from autograde.exam.store import Store
from autograde.language import speaking
from autograde.printing.pages import PageComposer
from autograde.printing.worksheet import question_section
from autograde.question.model import Posed


def short_box_notices(store: Store, printing: Printing, papers: Sequence[Paper]) -> list[str]:
    """Return a notice for each written part whose lines do not fit on one scannable page."""
    if not printing.scannable:
        return []
    press = PageComposer(printing, store.pictures)
    notices: list[str] = []
    with speaking(store.exam.language):
        for posed in _one_of_each(store, papers):
            if any(item.field.writing_lines for item in posed.items):
                notices += _notices(press, posed)
    return list(dict.fromkeys(notices))


def _one_of_each(store: Store, papers: Sequence[Paper]) -> Iterator[Posed]:
    """Yield a variant of each question, and of each member of a pool that these papers have."""
    for position, first in enumerate(store.issued(papers[0].number)):
        drawn = papers if first.member else papers[:1]
        variants = (store.issued_at(paper.number, position) for paper in drawn)
        yield from {posed.member: posed for posed in variants}.values()


def _notices(press: PageComposer, posed: Posed) -> Iterator[str]:
    wanted = {f"{posed.id}.{item.name}": item.field.writing_lines for item in posed.items}
    for piece in question_section(press, "", posed).pieces:
        for _, _, spot in placed(piece.items):
            if isinstance(spot, Spot) and spot.how == "lines" and spot.row < wanted[spot.column]:
                yield (
                    f"{spot.column} has {spot.row} of its {wanted[spot.column]} lines, because a "
                    "scanned answer must fit on one page. For more, split it into written parts."
                )
