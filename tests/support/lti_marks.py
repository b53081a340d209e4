"""An exam that is placed on the test platform, with a clock for the sender's rounds."""

import time

import autograde
from autograde.course.exams import shelf_of
from autograde.course.offers import set_offer
from autograde.course.roster import add_students, members_of
from autograde.course.store import open_course
from autograde.lti.released_marks import ReleasedMarks
from autograde.lti.score_report import rows_of
from autograde.lti.sender import run_round
from autograde.tables.roster import Student

from support.exams import AIMA, given

# The value is 3 and earns 2 points, and the move is 1 and earns 1.
BLUEPRINT = given(AIMA, "value = 2, move = 1")
TAB = "/studio/lti/marks/quiz"


class Placed:
    """Students a, b and c, whose `sub` is their id. Nobody has launched. `column` is out of 30."""

    def __init__(self, connected, blueprint=BLUEPRINT, offer="online", ids="abc"):
        self.connected, self.lms, self.studio = connected, connected.lms, connected.studio
        self.course_folder, self.marks, self.now = connected.folder, ReleasedMarks(), time.time()
        roster = "id,name\n" + "".join(f"{id_},Student {id_.upper()}\n" for id_ in ids)
        self.folder = self.studio.drop_in("quiz", blueprint, roster)
        self.correct = autograde.Corrections(self.folder)
        with open_course(self.course_folder) as course:
            with course.transaction():
                add_students(course, [Student(id_, f"Student {id_.upper()}", {}) for id_ in ids])
            [self.exam] = shelf_of(course).exams
            if offer:
                set_offer(course, self.exam, offer, lambda doubts: None)
        self.activity = self.place(connected)
        self.column = self.activity.line_item

    def place(self, connected):
        """Enrol the class in a platform's course, and pick the exam there."""
        lms, context = connected.lms, connected.context.number
        with open_course(self.course_folder) as course, course.transaction():
            for member in members_of(course):
                lms.course.enrol(member.id, member.name, number=member.id)
                query = "INSERT INTO lti_users (issuer, sub, student) VALUES (?, ?, ?)"
                course.db.execute(query, (lms.issuer, member.id, member.number))
                query = "INSERT INTO lti_enrolments (context, sub, is_active) VALUES (?, ?, 1)"
                course.db.execute(query, (context, member.id))
            query = """INSERT INTO lti_placements (context, exam, resource_link, line_item_url)
                VALUES (?, ?, '', '')"""
            course.db.execute(query, (context, self.exam.number))
        return connected.activity_for("quiz", maximum=30)

    def execute(self, query, *values):
        with open_course(self.course_folder) as course:
            course.db.execute(query, values)

    def schedule(self, **settings):
        autograde.schedule(self.folder, **settings)

    def upload(self, *rows):
        """Load answers as a command would. Each row is an id, a value and a move."""
        path = self.course_folder.parent / "answers.csv"
        path.write_text("\n".join(["student,q.value,q.move", *rows]), encoding="utf-8")
        autograde.grade(self.folder, path)

    def online(self, student, action, body=None):
        [link] = [
            each
            for each in autograde.links(self.folder, "http://localhost")
            if each.student == student
        ]
        address = link.url.replace("/p/", "/api/p/") + action
        reply = self.studio.visitor().client.post(address, json=body or {})
        assert reply.status_code == 200, reply.text

    def round(self, after=2):
        """Run a round so many seconds later, and return the scores that it posted."""
        self.now, before = self.now + after, len(self.lms.seen("scores"))
        run_round(self.course_folder, self.now, self.marks)
        return [each.body for each in self.lms.seen("scores")[before:]]

    def grades(self):
        return [self.column.shown(sub) for sub in "abc"]

    def states(self):
        with open_course(self.course_folder) as course:
            rows = rows_of(course, self.exam.number)
        return [row.entry.hold or row.entry.state for row in rows]
