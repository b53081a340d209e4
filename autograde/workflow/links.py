"""The `links` job: the private address at which each student sits an online exam."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from autograde.errors import ExamError, quote
from autograde.exam.codes import find_paper
from autograde.exam.store import open_store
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
    if not _is_base_url(base_url):
        raise ExamError(
            f"{quote(base_url, 200)} is not a base URL such as https://exams.example.edu."
        )
    with open_store(Path(folder)) as store, store.transaction():
        papers = store.papers()
        if revoke:
            papers = [find_paper(papers, student) for student in dict.fromkeys(revoke)]
        # A paper's new token takes the place of its old one.
        tokens = {} if revoke else store.sittings.tokens()
        for paper in papers:
            if paper.number not in tokens:
                tokens[paper.number] = store.sittings.add_link(paper.number)
    base = base_url.rstrip("/")
    return [Link(paper.student, paper.name, f"{base}/p/{tokens[paper.number]}") for paper in papers]


def _is_base_url(text: str) -> bool:
    """Whether it is a web address to which a path can be added."""
    try:
        address = urlsplit(text)
    except ValueError:
        return False
    if address.query or address.fragment:
        return False
    return address.scheme in ("http", "https") and bool(address.netloc)
