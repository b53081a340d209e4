"""The page of a draft's fairness audit. `preview.py` gives these views their addresses."""

from flask import render_template

from autograde.analysis.blind_limits import (
    MOST_BLIND,
    MOST_COPIED,
    described,
    is_copy_over_limit,
)
from autograde.course import audits
from autograde.course.draft_faults import DraftFault, fault_of
from autograde.course.editing.form_words import with_labels
from autograde.course.jobs import control
from autograde.errors import AutogradeError
from autograde.studio.jobs import start_job
from autograde.studio.service import current_course, draft_named
from autograde.web.forms import Outcome, acting
from autograde.web.remedies import for_page
from autograde.words import listed
from autograde.workflow.audit import DEFAULT_VARIANTS


def audit(draft: str) -> str:
    """Show the last audit. If it is not of the draft as it stands, the page starts a new one."""
    found, numbers = draft_named(draft), dict[str, int]()
    fault: DraftFault | None = None
    try:
        numbers = {spec.id: number for number, spec in enumerate(found.load().specs, 1)}
    except AutogradeError as error:
        fault = with_labels(found, fault_of(found, error), for_page)
    # The job is read first: once it is done, its report is there.
    with current_course() as course:
        job = audits.current_job(course, found)
    report = audits.last_report(found)
    return render_template(
        "studio/audit.html",
        draft=found,
        fault=fault,
        job=job,
        report=report,
        is_current=report is not None and report.edition == audits.edition_of(found),
        numbers=numbers,
        variants=DEFAULT_VARIANTS,
        most_blind=MOST_BLIND,
        most_copied=MOST_COPIED,
        described=described,
        is_copy_over_limit=is_copy_over_limit,
        listed=listed,
    )


@acting("studio.preview.audit")
def start_audit(draft: str) -> Outcome:
    """Audit a draft as it stands, unless that is under way. Audits of older editions stop."""
    found = draft_named(draft)
    with current_course() as course:
        current = audits.current_job(course, found)
        if current and current.state in ("queued", "running"):
            return Outcome()
        for job in audits.audit_jobs(course, found):
            control.cancel(course, job.number)
    start_job(f"Audit “{found.heading()}”", audits.task_for(found))
    return Outcome(f"Started the audit of “{found.heading()}”.")
