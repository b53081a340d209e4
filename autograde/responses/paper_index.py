"""Looking up an exam's papers by the ids that they were issued under."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from autograde.exam.records import Paper
from autograde.exam.student_ids import loose


class PaperIndex:
    """An exam's papers, by id. Each table is made when it is first needed."""

    def __init__(self, papers: Sequence[Paper]) -> None:
        self._papers = papers
        self._count = len(papers)

    def is_of(self, papers: Sequence[Paper]) -> bool:
        """Whether it was made from this very list, and no paper has been added since."""
        return papers is self._papers and len(papers) == self._count

    @cached_property
    def has_roster(self) -> bool:
        return any(not paper.is_open for paper in self._papers)

    @cached_property
    def by_student(self) -> dict[str, Paper]:
        """The paper that was issued under each id, in roster order."""
        return {paper.student: paper for paper in self._papers}

    @cached_property
    def _by_loose_id(self) -> dict[str, list[Paper]]:
        found: dict[str, list[Paper]] = {}
        for paper in self._papers:
            found.setdefault(loose(paper.student), []).append(paper)
        return found

    def issued_under(self, loose_id: str) -> list[Paper]:
        """Return the papers whose own id has this `loose` spelling."""
        return self._by_loose_id.get(loose_id, [])

    def enrolled_as(self, given: str) -> str | None:
        """Return the one student on the roster whom an id from a sheet stands for, if any."""
        students = [paper.student for paper in self.issued_under(loose(given)) if not paper.is_open]
        if given in students:
            return given
        return students[0] if len(students) == 1 else None


class IndexedPapers(list[Paper]):
    """Papers that carry their own index, for a caller that keeps those of several exams."""

    def __init__(self, papers: Iterable[Paper]) -> None:
        super().__init__(papers)
        self.by_id = PaperIndex(self)


_latest = PaperIndex(())


def index_of(papers: Sequence[Paper]) -> PaperIndex:
    """Return the index of these papers. A caller that keeps its list pays for it only once."""
    global _latest
    index = papers.by_id if isinstance(papers, IndexedPapers) else _latest
    if not index.is_of(papers):
        index = _latest = PaperIndex(papers)
    return index
