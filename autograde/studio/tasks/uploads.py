"""The tasks that read what was uploaded: a file of answers, and scans."""

from collections.abc import Sequence

from msgspec.structs import replace

from autograde.course.jobs.tasks import Question, Result, Step, Task, Work
from autograde.errors import ScanError, TableError
from autograde.online.uploads import AnswerOptions, keeping_upload, store_answers
from autograde.remedies import joined
from autograde.words import counted, listed
from autograde.workflow.scan import scan_files
from autograde.workflow.scan_words import handwriting_tally, problems_of, tally

_UPLOADS = Step("Back to Uploads", "instructor.uploads")
_MOST_NAMED = 10


class StoreAnswers(Task, frozen=True):
    """Stores the file of answers that is its input, and marks the class."""

    options: AnswerOptions
    is_confirmed: bool = False

    mending_form = "studio/answers_again.html"

    def ways_out(self) -> Sequence[Step]:
        return [_UPLOADS]

    def run(self, work: Work) -> Result:
        folder, [upload] = work.exam().folder, work.uploads()
        ask = None if self.is_confirmed else self._ask
        try:
            with keeping_upload(folder, upload.name, upload.read_bytes()) as path:
                done, notices = store_answers(folder, path, self.options, ask, work.progress)
        except TableError as error:
            raise TableError("nothing was stored: " + error.message) from None
        steps = [Step("See the marks", "instructor.overview"), Step("Review", "instructor.review")]
        return Result(done, notices, [*steps, _UPLOADS])

    def _ask(self, doubts: list[str], ways: dict[str, str]) -> None:
        choices = {
            label: StoreAnswers(replace(self.options, version_of=way), is_confirmed=True)
            for label, way in ways.items()
        }
        raise Question(doubts, choices)


class ReadScans(Task, frozen=True):
    """Reads the scans that are its inputs."""

    def ways_out(self) -> Sequence[Step]:
        return [_UPLOADS]

    def run(self, work: Work) -> Result:
        scanned = scan_files(
            work.exam().folder, work.uploads(), jobs=work.processes, progress=work.progress
        )
        if not scanned.pages:
            raise ScanError(joined(" ", ["No page was read.", *scanned.refused[:_MOST_NAMED]]))
        notices = [*scanned.refused, *scanned.notices, *problems_of(scanned)]
        if scanned.absent:
            notices.append(f"No pages yet from {listed(scanned.absent, most=_MOST_NAMED)}.")
        done, steps = tally(scanned), [Step("See the scans", "instructor.scans.overview"), _UPLOADS]
        if unread := scanned.to_type - scanned.to_check:
            done += f" {counted(unread, 'answer is', 'answers are')} still to be typed in."
            steps.insert(0, Step("Start typing", "instructor.scans.typing"))
        if boxes := handwriting_tally(scanned):
            done += f" {boxes}"
        if scanned.to_check:
            steps.insert(0, Step("Check the waiting boxes", "instructor.checking.show"))
        return Result(done, notices, steps)
