"""The instructor's list of the class: how far each student has got, and searching it."""

from typing import Literal, NamedTuple, TypeAlias, get_args

from autograde.exam.schedule import SittingProgress
from autograde.exam.store import Store
from autograde.grading.marker import Marker

StudentStatus: TypeAlias = Literal[
    "submitted", "started", "not started", "answers loaded", "awaiting marking"
]
STATUSES: tuple[StudentStatus, ...] = get_args(StudentStatus)


class ListedStudent(NamedTuple):
    """One line of the list. `paper` is a paper's number, or None if they have none of their own."""

    student: str
    name: str
    paper: int | None
    progress: SittingProgress
    is_marked: bool
    is_awaiting: bool

    @property
    def status(self) -> StudentStatus:
        """How far they have got. Answers that were loaded came from a file or a scan.

        A written part awaits marking from the first save on, so it must not hide who has submitted.
        """
        if self.progress.saved:
            return "submitted" if self.progress.is_submitted else "started"
        if self.is_awaiting:
            return "awaiting marking"
        return "answers loaded" if self.is_marked else "not started"

    def matches(self, search: str) -> bool:
        """Whether a search finds them.

        A status must be given whole. The words of an id or a name may come in any order.
        """
        wanted = search.casefold()
        if wanted == "awaiting marking":
            return self.is_awaiting
        if wanted in STATUSES:
            return self.status == wanted
        text = f"{self.student} {self.name} {self.status}".casefold()
        return all(word in text for word in wanted.replace(",", " ").split())


def class_list(store: Store, marker: Marker) -> list[ListedStudent]:
    """List everyone who has a paper, and then anyone else who has marks."""
    marked_ids = marker.marked_ids()
    marked, awaiting = set(marked_ids), set(marker.awaiting_ids())
    papers = {paper.student: paper for paper in marker.papers}
    listed = []
    for student in dict.fromkeys([*papers, *marked_ids]):
        paper = papers.get(student)
        listed.append(
            ListedStudent(
                student,
                name=paper.name if paper else "",
                paper=paper.number if paper else None,
                progress=store.sittings.progress(paper.number) if paper else SittingProgress(),
                is_marked=student in marked,
                is_awaiting=student in awaiting,
            )
        )
    return listed
