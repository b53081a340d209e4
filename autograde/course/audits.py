"""The fairness audit of a draft: its job, and the report that the draft keeps of the last one."""

from hashlib import sha256

import msgspec

from autograde.analysis.fairness import Fairness
from autograde.authoring.spec import Spec
from autograde.course.draft_faults import worded_fault
from autograde.course.drafts import Draft, drafts_of
from autograde.course.editing.contents import QUESTIONS, Contents, Entry, title_of
from autograde.course.editing.fields import fields_in
from autograde.course.editing.form_words import advice_with_labels
from autograde.course.editing.offers import part_offers
from autograde.course.editing.question_form import question_form
from autograde.course.jobs.records import Job, jobs_of
from autograde.course.jobs.tasks import Result, Step, StoredTask, Task, Work
from autograde.course.store import Course
from autograde.errors import AutogradeError, CourseError
from autograde.kinds import kind_of
from autograde.markup.plain import to_plain
from autograde.markup.text import as_written
from autograde.record import Record
from autograde.words import counted
from autograde.workflow.audit import audit

_FILE = ".audit.json"


class Finding(Record, frozen=True):
    """What was found for the question with this `id`, or for one `member` of its pool.

    `advice` has its warnings in the words of its form, and `parts` the label of each part.
    """

    id: str
    number: int
    member: str
    title: str
    is_own: bool
    fairness: Fairness
    advice: list[str]
    parts: dict[str, str]


class Report(Record, frozen=True):
    """The findings on one `edition_of` a draft."""

    edition: str
    findings: list[Finding]

    @property
    def numbers_warned_of(self) -> list[int]:
        return sorted({each.number for each in self.findings if each.fairness.warnings})


class AuditDraft(Task, frozen=True):
    """Audits a draft as it is when the job runs. `edition` is what it was when that was asked."""

    draft: str
    edition: str

    def turn(self, exam: int | None) -> str:
        return _turn_of(self.draft)

    def run(self, work: Work) -> Result:
        drafts = {draft.name: draft for draft in drafts_of(work.course.folder)}
        if self.draft not in drafts:
            raise CourseError("The draft has been issued or deleted.")
        draft, copy = drafts[self.draft], Draft(self.draft, work.folder.scratch)
        draft.copy_into(copy)
        try:
            with copy.confined():
                found = audit(copy.blueprint, jobs=work.processes, progress=work.progress)
        except AutogradeError as error:
            raise CourseError(worded_fault(copy, error)) from None
        specs, contents = copy.load().specs, Contents(copy, copy.text())
        report = Report(edition_of(copy), [_finding(each, specs, contents) for each in found])
        draft.write_file(_FILE, msgspec.json.encode(report))
        warnings = counted(sum(len(each.warnings) for each in found), "warning")
        step = Step("See the audit", "studio.preview.audit", {"draft": draft.name})
        return Result(f"The audit gave {warnings}.", steps=[step])


def _finding(fairness: Fairness, specs: tuple[Spec, ...], contents: Contents) -> Finding:
    # A member of a pool is reported as `id [member]`.
    question, _, member = fairness.question.removesuffix("]").partition(" [")
    position = [spec.id for spec in specs].index(question)
    spec = next((each for each in specs[position].pool if each.member == member), specs[position])
    kind = kind_of(spec)
    title = to_plain(as_written(spec.title or "", spec.is_markdown)) or title_of(kind)
    parts = {name: offer.label for name, offer in part_offers(kind, None).items()}
    entry = Entry((*QUESTIONS, position), {"kind": kind.name}, {})
    fields = fields_in(question_form(contents, entry))
    advice = [advice_with_labels(warning, parts, fields) for warning in fairness.warnings]
    return Finding(question, position + 1, member, title, kind.is_own, fairness, advice, parts)


def edition_of(draft: Draft) -> str:
    """Return a text that changes whenever the draft's blueprint does."""
    return sha256(draft.blueprint.read_bytes()).hexdigest()


def last_report(draft: Draft) -> Report | None:
    """Return the report of the draft's last audit, if it has one that this release can read."""
    try:
        return msgspec.json.decode((draft.folder / _FILE).read_bytes(), type=Report)
    except (FileNotFoundError, msgspec.DecodeError):
        return None


def task_for(draft: Draft) -> AuditDraft:
    """Return the task that audits the draft as it stands."""
    return AuditDraft(draft.name, edition_of(draft))


def audit_jobs(course: Course, draft: Draft) -> list[Job]:
    """List the jobs that audit any edition of a draft, the latest first."""
    return [job for job in jobs_of(course) if job.turn == _turn_of(draft.name)]


def current_job(course: Course, draft: Draft) -> Job | None:
    """Return the latest job that audits the draft as it stands."""
    task = StoredTask.of(task_for(draft))
    return next((job for job in audit_jobs(course, draft) if job.task == task), None)


def _turn_of(draft: str) -> str:
    return f"audit {draft}"
