"""Whether a student is shown their paper of an exam, on their own page or by any other way in."""

from collections.abc import Callable

from autograde.course.offers import Offer
from autograde.exam.records import Paper
from autograde.exam.schedule import Standing
from autograde.exam.store import Store
from autograde.grading.marker import Marker


def is_shown(
    store: Store,
    paper: Paper,
    offer: Offer,
    place: Standing,
    all_papers: Callable[[Store], list[Paper]],
) -> bool:
    """Whether a paper's student may have its link. An exam that is put away is not offered."""
    if offer != "feedback":
        return offer == "online"
    if place.shows == "nothing" or not store.sittings.schedule().on_paper:
        return False
    # Someone who missed an exam on paper may still sit this very paper.
    return paper.student in Marker(store, only=paper.student, papers=all_papers(store)).marked_ids()
