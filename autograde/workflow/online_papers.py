"""Issuing a few papers at once to students who sit online. Their files are left to `add`."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from autograde.exam.packing import Packed, unpack_posed
from autograde.exam.records import Paper
from autograde.exam.store import Store
from autograde.issuing.papers import draw
from autograde.parallel import no_progress
from autograde.printing.print_runs import check_figures_fit
from autograde.tables.roster import Student
from autograde.workflow.late_papers import note_owed


def issue_online(
    store: Store, students: Sequence[Student], course_extra: Mapping[str, str]
) -> list[Paper]:
    """Store a paper for each student, with its link and their extra time. Hold `storing` for it.

    The papers are drawn first, so students who are saving wait only while they are copied in.
    """
    variants: dict[int, list[Packed]] = {}

    def keep(paper: Paper, own: list[Packed]) -> None:
        variants[paper.number] = own

    while True:
        drawn = draw(store, f"the blueprint in {store.path}", students, (), keep, 1, no_progress)
        questions = (unpack_posed(each.posed) for own in variants.values() for each in own)
        check_figures_fit(store, questions, store.exam.printing)
        papers = drawn.batch.papers
        with store.transaction():
            # A tie rule that has changed meanwhile has them drawn again.
            if not drawn.fits(store, papers[0]):
                continue
            for paper in papers:
                store.add_paper(paper, variants[paper.number])
                store.sittings.add_link(paper.number)
            drawn.record(store, papers)
            if course_extra:
                plan = store.sittings.schedule()
                extra = {**plan.course_extra, **course_extra}
                store.sittings.set_schedule(replace(plan, course_extra=extra))
            note_owed(store.path.parent, papers[0], is_online=True)
        return papers
