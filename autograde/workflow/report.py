"""The `report` job: one web page on how the class did."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from autograde.errors import ExamError
from autograde.exam.store import Store, open_store
from autograde.files import AnyPath, replacing
from autograde.grading.marker import Marker
from autograde.kinds import all_habits, all_lessons
from autograde.language import speaking
from autograde.remedies import Message, Remedy, Reword
from autograde.workflow.extras import left_out_on_error
from autograde.workflow.history import describe_history

if TYPE_CHECKING:
    from autograde.analysis.likely_mistakes import MistakeCount
    from autograde.display.mistake_examples import Example


def write_report(folder: AnyPath, *, out: AnyPath | None = None, reword: Reword = str) -> Path:
    """Write the class report, by default to `report.html` in the exam's folder, and return where.

    `reword` words the remedies in its findings.
    """
    target = Path(folder, "report.html") if out is None else Path(out)
    if target.suffix.lower() not in (".html", ".htm"):
        raise ExamError(f"{target} is not a name for a web page. End it with .html.")
    with open_store(Path(folder)) as store, store.transaction(writes=False):
        page = report_page(store, reword=reword)
    with replacing(target) as draft:
        draft.write_text(page, encoding="utf-8")
    return target


def report_page(store: Store, *, reword: Reword = str, navigation: str = "") -> str:
    """Return the class report as HTML. Call it inside a transaction.

    `navigation` is the HTML of the site's header, for a report that is served.
    """
    # The service imports this module when it starts, and may never be asked for a report.
    from autograde.analysis.class_results import analyse
    from autograde.display.class_report import mistakes_to_teach, render_report

    marker = Marker(store)
    if not marker.marked_ids():
        raise ExamError(Message(f"{store.path.parent} has no answers yet. ", Remedy.GRADE_FIRST))
    corrections = describe_history(store)
    with speaking(store.exam.language):
        analysis = analyse(marker)
        findings = [finding._replace(cause=reword(finding.cause)) for finding in analysis.findings]
        return render_report(
            store.exam.cover,
            replace(analysis, findings=findings),
            marker.papers,
            all_habits(),
            corrections,
            store.pictures,
            lessons=all_lessons(),
            examples=_examples(store, mistakes_to_teach(analysis)),
            questions=store.issued(1),
            navigation=navigation,
        )


def _examples(store: Store, counts: Sequence["MistakeCount"]) -> dict[str, "Example"]:
    """An example of each mistake, after the commonest question that a small tree can stand for."""
    from autograde.display.mistake_examples import example_of
    from autograde.workflow.drills import Drills

    drills, examples = Drills(store), {}
    for count in counts:
        for place in count.places:
            if drill := drills.drill(store.question(place.paper, place.position), count.name):
                with left_out_on_error(f"The example of {count.name}"):
                    examples[count.name] = example_of(
                        drill.question, count.name, drill.wrong_answers, all_lessons()
                    )
                break
    return examples
