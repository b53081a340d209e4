"""A test platform's courses: their people, activities and gradebook, by its product's rules."""

from dataclasses import dataclass, field
from datetime import datetime

MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership#"
CANVAS_SUBMISSION = "https://canvas.instructure.com/lti/submission"

_ACTIVITY_PROGRESS = {"Initialized", "Started", "InProgress", "Submitted", "Completed"}
_GRADING_PROGRESS = {"FullyGraded", "Pending", "PendingManual", "Failed", "NotReady"}


class RefusedError(Exception):
    """A request that the platform turns down, through no fault of the tool's."""

    def __init__(self, status, why):
        super().__init__(why)
        self.status = status


class BrokenRuleError(RefusedError):
    """A request that no correct tool makes."""


def require(is_kept, rule, status=400):
    if not is_kept:
        raise BrokenRuleError(status, rule)


@dataclass
class User:
    """`role` is a course role's short name. One who is not active is suspended."""

    sub: str
    name: str = ""
    email: str = ""
    number: str = ""
    role: str = "Learner"
    is_active: bool = True


@dataclass
class Grade:
    """What the tool last sent, on the column's scale."""

    score: float | None
    comment: str | None
    timestamp: float


@dataclass
class LineItem:
    """A column of the gradebook. Only Canvas looks at `is_published` and `attempts_allowed`."""

    course: "LmsCourse" = field(repr=False)
    id: str
    maximum: float
    label: str
    resource_id: str = ""
    tag: str = ""
    resource_link: str = ""
    is_published: bool = True
    attempts_allowed: int | None = None
    grades: dict[str, Grade] = field(default_factory=dict)
    overrides: dict[str, float] = field(default_factory=dict)
    attempts: dict[str, int] = field(default_factory=dict)

    @property
    def url(self):
        return self.course.address(f"lineitems/{self.id}")

    def shown(self, sub):
        """The score that the gradebook shows, or None."""
        if sub in self.overrides:
            return self.overrides[sub]
        return self.grades[sub].score if sub in self.grades else None

    def as_json(self):
        fields = {
            "id": self.url,
            "label": self.label,
            "scoreMaximum": self.maximum,
            "resourceId": self.resource_id,
            "tag": self.tag,
            "resourceLinkId": self.resource_link,
        }
        return {name: value for name, value in fields.items() if value != ""}

    def results(self):
        return [self._result(sub) for sub in self.grades | self.overrides]

    def _result(self, sub):
        result = {"id": self.course.address(f"lineitems/{self.id}/results/{sub}"), "userId": sub}
        if self.shown(sub) is None:
            return result
        result |= {"resultScore": self.shown(sub), "resultMaximum": self.maximum}
        if sub in self.grades and self.grades[sub].comment:
            result["comment"] = self.grades[sub].comment
        return result | {"scoreOf": self.url}

    def take(self, score):
        """Apply a score as the platform's product does, or raise its refusal."""
        if self.course.lms.kind == "moodle":
            self._take_as_moodle(score, _checked_time_of(score, 400))
        else:
            self._take_as_canvas(score, _checked_time_of(score, 422))

    def _take_as_moodle(self, score, timestamp):
        sub = score["userId"]
        if not self.course.has_student(sub):
            raise RefusedError(400, "Incorrect score received")
        if sub in self.grades and self.grades[sub].timestamp >= int(timestamp):
            raise RefusedError(409, "Refusing score with an earlier timestamp")
        given = self._rescaled(score) if score["gradingProgress"] == "FullyGraded" else None
        if given is not None:
            given = min(max(given, 0), self.maximum)
        self.grades[sub] = Grade(given, score.get("comment") or None, int(timestamp))

    def _take_as_canvas(self, score, timestamp):
        sub, extension = score["userId"], score.get(CANVAS_SUBMISSION, {})
        attempts = self.attempts.get(sub, 0) + extension.get("new_submission", True)
        if not self.course.has_student(sub):
            raise RefusedError(422, "User not found in course or is not a student")
        if not self.is_published:
            raise RefusedError(422, "This assignment is still unpublished")
        if sub in self.grades and self.grades[sub].timestamp > timestamp:
            raise RefusedError(400, "Provided timestamp is before the last update")
        if (score.get("scoreGiven") or 0) < 0:
            raise RefusedError(422, "Score must be greater than or equal to 0")
        if self.attempts_allowed is not None and attempts > self.attempts_allowed:
            raise RefusedError(422, "The maximum number of allowed attempts has been reached")
        is_graded = score["gradingProgress"] in {"FullyGraded", "PendingManual"}
        given = self._rescaled(score) if is_graded else None
        # Despite its name, this keeps any score that is there, even one of the tool's own.
        if extension.get("prioritize_non_tool_grade") and self.shown(sub) is not None:
            given = self.shown(sub)
        else:
            self.overrides.pop(sub, None)
        self.attempts[sub] = attempts
        self.grades[sub] = Grade(given, score.get("comment") or None, timestamp)

    def _rescaled(self, score):
        if score.get("scoreGiven") is None:
            return None
        return round(score["scoreGiven"] * self.maximum / score["scoreMaximum"], 5)


def _checked_time_of(score, status):
    """Check the fields of a score, and return its time in seconds."""
    for name in ("userId", "timestamp", "activityProgress", "gradingProgress"):
        require(isinstance(score.get(name), str), f"a score needs {name}, as text", status)
    require(score["activityProgress"] in _ACTIVITY_PROGRESS, "unknown activityProgress", status)
    require(score["gradingProgress"] in _GRADING_PROGRESS, "unknown gradingProgress", status)
    if score.get("scoreGiven") is not None:
        maximum = score.get("scoreMaximum")
        require(isinstance(score["scoreGiven"], int | float), "scoreGiven is no number", status)
        require(isinstance(maximum, int | float) and maximum > 0, "no scoreMaximum", status)
    try:
        moment = datetime.fromisoformat(score["timestamp"])
    except ValueError:
        raise BrokenRuleError(400, "a timestamp must be in ISO 8601") from None
    require(moment.tzinfo, "a timestamp needs its zone")
    return moment.timestamp()


@dataclass
class Activity:
    """A link to the tool. Its `id` is the resource link's."""

    course: "LmsCourse" = field(repr=False)
    id: str
    title: str
    custom: dict[str, str]
    line_item: LineItem | None = None
    url: str = ""

    def duplicate(self):
        """A copy with its own link and column, which keeps the parameters and `resourceId`."""
        item = self.line_item
        column = (item.resource_id, item.maximum, item.tag) if item else ()
        return self.course.add_activity(self.custom, *column, title=f"{self.title} (copy)")


class LmsCourse:
    """A context. It starts with one teacher, whose `sub` is "teacher"."""

    def __init__(self, lms, id, title):
        self.lms, self.id, self.title = lms, id, title
        self.users, self.activities, self.line_items = {}, [], {}
        self.enrol("teacher", "Teacher A", "teacher@example.edu", role="Instructor")

    def address(self, path):
        """A service's address. Moodle's have a query string, which a tool must keep."""
        query = "?type_id=1" if self.lms.kind == "moodle" else ""
        return f"{self.lms.url}/courses/{self.id}/{path}{query}"

    @property
    def roster_url(self):
        return f"{self.lms.url}/courses/{self.id}/members"

    @property
    def line_items_url(self):
        return self.address("lineitems")

    def enrol(self, sub, name="", email="", number="", role="Learner"):
        self.users[sub] = User(sub, name, email, number, role)
        return self.users[sub]

    def has_student(self, sub):
        return sub in self.users and self.users[sub].role == "Learner"

    def members(self):
        """The roster, which leaves out whoever is suspended. Moodle's roles are short."""
        prefix = "" if self.lms.kind == "moodle" else MEMBERSHIP
        members = []
        for user in self.users.values():
            member = {"user_id": user.sub, "roles": [prefix + user.role]}
            member["lis_person_sourcedid"] = user.number
            if user.is_active:
                members.append(member | self.lms.personal_claims(user))
        return members

    def add_line_item(self, maximum=100, label="Exam", resource_id="", tag="", resource_link=""):
        item = LineItem(self, self.lms.new_id(), maximum, label, resource_id, tag, resource_link)
        self.line_items[item.id] = item
        return item

    def add_activity(self, custom, resource_id=None, maximum=100, tag="", title="Exam"):
        """Add a link, which has a column in the gradebook if a `resource_id` is given."""
        activity = Activity(self, self.lms.new_id(), title, dict(custom))
        if resource_id is not None:
            activity.line_item = self.add_line_item(maximum, title, resource_id, tag, activity.id)
        self.activities.append(activity)
        return activity
