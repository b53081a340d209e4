"""The `links` job: the private address at which each student sits an online exam."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from autograde.errors import ExamError, quote
from autograde.exam.codes import find_paper
from autograde.exam.store import Store, open_store
from autograde.files import AnyPath


class Link(NamedTuple):
    """A student's link. Whoever has the `url` can answer as that student."""

    student: str
    name: str
    url: str


def links(folder: AnyPath, base_url: str, *, revoke: Sequence[str] = ()) -> list[Link]:
    """Return each paper's link, which is the same every time.

    With `revoke`, end the links of those students, and return only their new ones.
    """
    if not is_base_url(base_url):
        raise ExamError(
            f"{quote(base_url, 200)} is not a base URL such as https://exams.example.edu."
        )
    with open_store(Path(folder)) as store, store.transaction():
        papers = store.papers()
        if revoke:
            papers = [find_paper(papers, student) for student in dict.fromkeys(revoke)]
        kept = {} if revoke else store.sittings.tokens()
        tokens = _tokens(store, [paper.number for paper in papers], kept)
    base = base_url.rstrip("/")
    return [Link(paper.student, paper.name, f"{base}/p/{tokens[paper.number]}") for paper in papers]


def make_links(store: Store) -> None:
    """Give a link to each paper that has none. If all have one, no other writer is waited for."""
    if len(store.sittings.tokens()) < store.paper_count():
        with store.transaction():
            _tokens(store, range(1, store.paper_count() + 1), store.sittings.tokens())


def _tokens(store: Store, papers: Iterable[int], kept: dict[int, str]) -> dict[int, str]:
    """Return each paper's token. Unless it is `kept`, a new one takes the place of any old one."""
    return {paper: kept.get(paper) or store.sittings.add_link(paper) for paper in papers}


def is_base_url(text: str) -> bool:
    """Whether it is a web address to which a path can be added."""
    try:
        address = urlsplit(text)
    except ValueError:
        return False
    if address.query or address.fragment:
        return False
    return address.scheme in ("http", "https") and bool(address.netloc)
