"""A student's rank and percentile in a mock, without marking the class for each request.

Each student is marked once, and again only when something behind their own marks changes.
"""

import math
import time
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from threading import Lock, Thread
from typing import NamedTuple

from autograde.exam.attendance import Extent
from autograde.exam.marks import StudentMarks
from autograde.exam.reading import read_store
from autograde.exam.records import Paper
from autograde.exam.schedule import standing
from autograde.exam.sittings import stamp
from autograde.exam.store import Store
from autograde.grading.marker import Marker
from autograde.online.totals import Totals, has_sat
from autograde.tree.numbers import Number

# A provisional ranking is kept for a second for every so many papers, up to the limit.
_PAPERS_A_SECOND = 200
MOST_STALE_SECONDS = 60
# One request marks for no longer than this, and leaves the rest of the class to a thread.
_MOST_SECONDS_OF_MARKING = 2


class Rank(NamedTuple):
    """A student's place among the `of` who have sat the mock and finished.

    `rank` is 1 plus the number with a higher total. `percentile` is the percentage with the same
    total or a lower one, rounded down to two places. It is `provisional` while anyone can still
    answer, or awaits marking.
    """

    rank: int
    of: int
    percentile: float
    provisional: bool


class RankNotReady(Exception):
    """The class is still being marked, in the background."""


@dataclass(frozen=True)
class _Ranking:
    """The scores of those who had finished at the time `made`, by student and `in_order`."""

    scores: dict[str, Number]
    in_order: list[Number]
    is_provisional: bool
    extent: Extent
    made: float

    def place(self, student: str, score: Number) -> Rank:
        """Rank a student by their present score, in place of any that is held for them."""
        count, not_above = len(self.in_order) + 1, bisect_right(self.in_order, score) + 1
        if student in self.scores:
            count -= 1
            not_above -= self.scores[student] <= score
        percentile = 10_000 * not_above // count / 100
        return Rank(count - not_above + 1, count, percentile, self.is_provisional)


class Ranks:
    """One exam's ranking, which is checked against the store whenever it is asked for."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._lock = clock, Lock()
        self._totals = Totals()
        self._ranking: _Ranking | None = None
        # While this runs, nothing else touches the totals or the ranking.
        self._background: Thread | None = None

    def of(
        self, store: Store, papers: list[Paper], paper: Paper, marks: StudentMarks, arrived: float
    ) -> Rank | None:
        """Return the rank of a student who may see their `marks`, or raise `RankNotReady`.

        It is None if the exam is not a mock, or they did not sit it.
        """
        if not store.sittings.schedule().mock:
            return None
        marker = Marker(store, only=paper.student, papers=papers)
        if not has_sat(marker, store.sittings.progress(paper.number)):
            return None
        with self._lock:
            return self._current(store, papers, arrived).place(paper.student, marks.score)

    def _current(self, store: Store, papers: list[Paper], arrived: float) -> _Ranking:
        """Return a ranking that is up to date, or else see that one is being made."""
        if self._background and self._background.is_alive():
            raise RankNotReady
        if self._ranking is None or _is_out_of_date(self._ranking, store, arrived):
            try:
                self._ranking = self._rank(store, papers, arrived, _MOST_SECONDS_OF_MARKING)
            except RankNotReady:
                given = (store.path.parent, papers, arrived)
                self._background = Thread(target=self._rank_to_the_end, args=given, daemon=True)
                self._background.start()
                raise
        return self._ranking

    def _rank_to_the_end(self, folder: Path, papers: list[Paper], arrived: float) -> None:
        with read_store(folder) as store:
            self._ranking = self._rank(store, papers, arrived, math.inf)

    def _rank(self, store: Store, papers: list[Paper], arrived: float, seconds: float) -> _Ranking:
        """Rank the class, or raise `RankNotReady` if marking it takes over these `seconds`."""
        schedule, moment = store.sittings.schedule(), stamp(arrived)
        stop_at = self._clock() + seconds

        def stop_if_late() -> None:
            if self._clock() > stop_at:
                raise RankNotReady

        total_of = self._totals.reader(store, papers, stop_if_late)
        scores: dict[str, Number] = {}
        is_provisional = False
        everyone = store.attendance.progress()
        for paper in papers:
            # The list may be newer than this view of the store.
            if (progress := everyone.get(paper.number)) is None:
                continue
            place = standing(schedule, paper.student, progress, moment)
            is_provisional |= place.attempts_left > 0
            if place.state not in ("submitted", "closed"):
                continue
            if total := total_of(paper, progress):
                scores[paper.student] = total.score
                is_provisional |= total.is_awaiting
        in_order = sorted(scores.values())
        return _Ranking(scores, in_order, is_provisional, store.attendance.extent(), arrived)


def _is_out_of_date(ranking: _Ranking, store: Store, arrived: float) -> bool:
    """Whether a ranking must be made again. A provisional one may lag behind the students."""
    extent = store.attendance.extent()
    if not ranking.is_provisional:
        return extent != ranking.extent
    if extent._replace(saves=0, markings=0) != ranking.extent._replace(saves=0, markings=0):
        return True
    if stamp(ranking.made) < store.sittings.schedule().last_close <= stamp(arrived):
        return True
    may_lag = min(extent.papers // _PAPERS_A_SECOND, MOST_STALE_SECONDS)
    return abs(arrived - ranking.made) >= may_lag
