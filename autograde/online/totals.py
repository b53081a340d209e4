"""Students' totals, each marked once, and again only when something behind it changes."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from autograde.exam.records import Override, Paper
from autograde.exam.schedule import SittingProgress
from autograde.exam.store import Store
from autograde.grading.marker import Marker
from autograde.tree.numbers import Number

_Basis: TypeAlias = tuple[object, ...]


class Total(NamedTuple):
    """A student's score. It may yet change if a part awaits marking, or an entry is in review."""

    score: Number
    max: Number
    is_awaiting: bool
    is_in_review: bool


class Totals:
    """The totals of one exam that have been worked out so far."""

    def __init__(self) -> None:
        self._known: dict[str, tuple[_Basis, Total | None]] = {}

    def reader(
        self, store: Store, papers: list[Paper], before_marking: Callable[[], None] = lambda: None
    ) -> Callable[[Paper, SittingProgress], Total | None]:
        """Return a function that gives a paper's total, or None if its student did not sit.

        It serves for one view of the store. `before_marking` may raise, to put off the work.
        """
        basis_of = _bases(store)

        def total_of(paper: Paper, progress: SittingProgress) -> Total | None:
            basis, known = (*basis_of(paper), progress.started), self._known.get(paper.student)
            if known is None or known[0] != basis:
                before_marking()
                known = self._known[paper.student] = basis, _marked(store, papers, paper, progress)
            return known[1]

        return total_of


def has_sat(marker: Marker, progress: SittingProgress) -> bool:
    """Whether one student has answers that count, or started the clock and answered nothing."""
    return bool(marker.marked_ids() or (progress.started and not progress.saved))


def _marked(
    store: Store, papers: list[Paper], paper: Paper, progress: SittingProgress
) -> Total | None:
    marker = Marker(store, only=paper.student, papers=papers, names_mistakes=False)
    if not has_sat(marker, progress):
        return None
    marks = marker.mark(paper.student)
    return Total(marks.score, marks.max, bool(marks.awaiting), marker.is_in_review(paper))


def _bases(store: Store) -> Callable[[Paper], _Basis]:
    """Return a function that gives, for a paper, what changes whenever its student's total may."""
    extent = store.attendance.extent()
    last_markings = {marking.student: marking.number for marking in store.markings.all()}
    uncounted = {paper: store.uncounted.of(paper) for paper in store.uncounted.papers()}
    last_overrides: dict[str, int] = {}
    last_for_the_class = 0
    for correction in store.corrections():
        if isinstance(correction.change, Override):
            last_overrides[correction.change.student] = correction.number
        else:
            last_for_the_class = correction.number
    shared = (extent.loads, extent.scans, extent.scan_notes, last_for_the_class)
    return lambda paper: (
        shared,
        store.attendance.last_save(paper.number),
        last_markings.get(paper.student),
        last_overrides.get(paper.student),
        len(uncounted.get(paper.number, ())),
    )
