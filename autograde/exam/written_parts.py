"""Finding the parts of an exam that people mark, without reading every paper."""

from functools import cached_property

from autograde.exam.store import Store
from autograde.question.model import Posed


def written_columns(posed: Posed) -> list[str]:
    """Return the columns of a question that people mark."""
    items = (item for item in posed.items if item.field.is_marked_by_people)
    return [f"{posed.id}.{part}" for item in items for part in item.parts]


class WrittenParts:
    """The parts that people mark. They are alike on all papers, except in a pool."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._first_paper = store.issued(1)
        self._position = {posed.id: position for position, posed in enumerate(self._first_paper)}

    def position(self, question: str) -> int:
        """Return where the question with this id stands on every paper, from 0."""
        return self._position[question]

    def like(self, question: str, paper: int) -> Posed:
        """Return a variant that has the same written parts as this paper's, and the same member."""
        position = self._position[question]
        first = self._first_paper[position]
        return self._store.issued_at(paper, position) if first.member else first

    @cached_property
    def examples(self) -> dict[tuple[str, str], int]:
        """For each written column and each member of a pool that has it, a paper that does."""
        found: dict[tuple[str, str], int] = {}
        for first in self._first_paper:
            last_paper = self._store.paper_count() if first.member else 1
            for paper in range(1, last_paper + 1):
                posed = self.like(first.id, paper)
                for column in written_columns(posed):
                    found.setdefault((column, posed.member), paper)
        return found

    @cached_property
    def columns(self) -> list[str]:
        """Every column that people mark on any paper."""
        return list(dict.fromkeys(column for column, _ in self.examples))
