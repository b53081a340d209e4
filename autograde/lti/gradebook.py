"""A platform's gradebook, as the Assignment and Grade Services offer it."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import NamedTuple, TypeVar
from urllib.parse import urlencode

import msgspec

from autograde.course.store import Course
from autograde.lti import outbound, scopes
from autograde.lti.marks import Mark
from autograde.lti.outbound import NoAccessError, PlatformError
from autograde.lti.platforms import Platform

T = TypeVar("T")

_MEDIA = "application/vnd.ims.lis."
_CANVAS_EXTENSION = "https://canvas.instructure.com/lti/submission"


class LineItem(msgspec.Struct, rename="camel"):
    """A column of a gradebook. Its `id` is its address."""

    id: str
    label: str | None = None
    resource_id: str | int | None = None
    resource_link_id: str | int | None = None


class Result(msgspec.Struct, rename="camel"):
    """What a column holds for one user."""

    user_id: str | int
    result_score: float | None = None
    result_maximum: float | None = None
    comment: str | None = None

    @property
    def grade(self) -> str:
        """The text of its `Mark`, or nothing if it has none."""
        if self.result_score is None:
            return ""
        most = 1 if self.result_maximum is None else self.result_maximum
        return Mark(self.result_score, most).text


class Score(NamedTuple):
    """A mark for the user `sub`, with a `stamp` in seconds since 1970.

    `replaces` is what the gradebook holds now. `submitted` is when the work was handed in, unless
    this is a regrade.
    """

    sub: str
    mark: Mark
    stamp: int
    replaces: Result
    submitted: str


class Gradebook:
    """The gradebooks of one platform. Each method may raise `PlatformError`."""

    def __init__(self, course: Course, platform: Platform) -> None:
        self._course, self._platform = course, platform

    def line_items(self, url: str) -> list[LineItem]:
        """List those of a context's columns that are this tool's."""
        return list(self._listed(url, scopes.READ_LINE_ITEMS, "lineitemcontainer", LineItem))

    def results(self, line_item: str, **filters: str) -> dict[str, Result]:
        """Return a column's results by user."""
        url = _under(line_item, "results", **filters)
        found = self._listed(url, scopes.RESULTS, "resultcontainer", Result)
        return {str(result.user_id): result for result in found}

    def result(self, line_item: str, sub: str) -> Result:
        """Return one user's result, which may be empty."""
        return self.results(line_item, user_id=sub).get(sub, Result(sub))

    def post(self, line_item: str, score: Score) -> None:
        """Send a final mark. Anything less would erase the grade in Moodle."""
        # Canvas counts an attempt for a new submission, and calls it late unless told its time.
        # Its priority keeps any grade at all, even ours, so it is asked for only where none is.
        extension: dict[str, object] = {
            "new_submission": bool(score.submitted),
            "prioritize_non_tool_grade": not score.replaces.grade,
        }
        if score.submitted:
            extension["submitted_at"] = score.submitted
        body: dict[str, object] = {
            "userId": score.sub,
            "scoreGiven": score.mark.score,
            "scoreMaximum": score.mark.max,
            "activityProgress": "Completed",
            "gradingProgress": "FullyGraded",
            "timestamp": datetime.fromtimestamp(score.stamp, UTC).isoformat("T", "milliseconds"),
            _CANVAS_EXTENSION: extension,
        }
        # Moodle erases a teacher's feedback unless it is sent back.
        if score.replaces.comment:
            body["comment"] = score.replaces.comment
        outbound.call(
            self._course,
            self._platform,
            "POST",
            _under(line_item, "scores"),
            [scopes.SCORES],
            json=body,
            content_type=f"{_MEDIA}v1.score+json",
        )

    def _listed(self, url: str, scope: str, container: str, kind: type[T]) -> Iterator[T]:
        accept = f"{_MEDIA}v2.{container}+json"
        for page in outbound.pages(self._course, self._platform, url, [scope], accept=accept):
            try:
                entries = msgspec.convert(page, list[object])
                yield from (msgspec.convert(entry, kind, strict=False) for entry in entries)
            except msgspec.ValidationError:
                raise PlatformError(
                    "The learning system's gradebook gave a list that could not be read. Tell its "
                    "administrator."
                ) from None


def is_withheld(error: PlatformError) -> bool:
    """Whether a service is not granted to the tool, or not offered at all."""
    is_refused = error.status in (401, 403, 404, 405) and not error.is_temporary
    return is_refused or isinstance(error, NoAccessError)


def is_out_of_order(error: PlatformError) -> bool:
    """Whether a score was refused as no later than the gradebook's: by Moodle, or by Canvas."""
    return error.status == 409 or (error.status == 400 and "timestamp" in error.message)


def is_out_of_attempts(error: PlatformError) -> bool:
    """Whether Canvas refused a new submission. It still takes the mark as a regrade."""
    return error.status == 422 and "attempts" in error.message


def _under(line_item: str, service: str, **filters: str) -> str:
    """Return the address of a line item's service. Moodle's line items have a query to keep."""
    path, _, query = line_item.partition("?")
    query = "&".join(filter(None, (query, urlencode(filters))))
    return f"{path.rstrip('/')}/{service}" + (f"?{query}" if query else "")
