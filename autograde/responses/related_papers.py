"""Finding the few papers whose scans decide which scanned pages are one student's.

An open paper goes to the student whose id is on it, unless another scanned paper has that id too.
So whose a paper is depends on its rivals: the papers that share an id with it.
"""

from autograde.exam.scans import Scans
from autograde.exam.student_ids import loose
from autograde.responses.paper_index import PaperIndex


def related_papers(scans: Scans, index: PaperIndex, student: str) -> set[int]:
    """Return the numbers of the papers that `Stack` needs in order to find a student's pages."""
    if not scans.count():
        return set()

    def papers_under(loose_id: str) -> set[int]:
        return scans.papers_with(loose_id) | {
            paper.number for paper in index.issued_under(loose_id)
        }

    def with_rivals(papers: set[int]) -> set[int]:
        ids = {loose_id for paper in papers for loose_id in scans.ids_on(paper)}
        return papers.union(*map(papers_under, ids))

    candidates = papers_under(loose(student))
    # A rival drops out if its student was withdrawn, and whose it was depends on its own rivals.
    # That is judged with no withdrawal applied, so nothing further away can matter.
    return with_rivals(with_rivals(candidates))
