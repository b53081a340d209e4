"""The layout of `course.db`. To change it, append a migration; never edit one."""

from autograde.course.lti_schema import FORMAT_2

# "AGCO" in the file's header tells a course's database from others.
APPLICATION_ID = 0x4147434F

# Of a token or a password, these hold only a digest.
_STAFF = [
    # Someone who is removed keeps their row, since the activity refers to it.
    """CREATE TABLE members (number INTEGER PRIMARY KEY, name TEXT NOT NULL,
        signature TEXT NOT NULL DEFAULT '', email TEXT NOT NULL DEFAULT '', role TEXT NOT NULL,
        password_hash TEXT NOT NULL DEFAULT '', is_removed INTEGER NOT NULL DEFAULT 0)""",
    "CREATE UNIQUE INDEX members_by_email ON members (email) WHERE email != '' AND NOT is_removed",
    # Every signature that anyone has had, in a plain form. It is never given to another.
    "CREATE TABLE signatures (plain TEXT PRIMARY KEY, member INTEGER NOT NULL)",
    """CREATE TABLE sign_ins (digest TEXT PRIMARY KEY, member INTEGER NOT NULL, made TEXT NOT NULL,
        is_by_link INTEGER NOT NULL)""",
    "CREATE TABLE owner_links (digest TEXT PRIMARY KEY, expires TEXT NOT NULL)",
    """CREATE TABLE invitations (member INTEGER PRIMARY KEY, digest TEXT NOT NULL UNIQUE,
        salt TEXT NOT NULL, made_by INTEGER NOT NULL, expires TEXT NOT NULL)""",
    """CREATE TABLE given_parts (member INTEGER NOT NULL, exam INTEGER NOT NULL,
        part TEXT NOT NULL, PRIMARY KEY (member, exam, part))""",
    """CREATE TABLE activity (number INTEGER PRIMARY KEY, member INTEGER NOT NULL, exam INTEGER,
        message TEXT NOT NULL, first TEXT NOT NULL, last TEXT NOT NULL, times INTEGER NOT NULL)""",
    "CREATE INDEX activity_by_member ON activity (member)",
    "CREATE INDEX activity_by_time ON activity (last)",
]

_ROSTER = [
    # `changed` is the roster's version at the row's last change. A link is found by its `digest`.
    """CREATE TABLE students (number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE,
        name TEXT NOT NULL, email TEXT NOT NULL, identifiers TEXT NOT NULL, extra TEXT NOT NULL,
        has_left INTEGER NOT NULL, token TEXT NOT NULL, digest BLOB NOT NULL UNIQUE,
        changed INTEGER NOT NULL)""",
    "CREATE INDEX students_by_change ON students (changed)",
    # A student's paper in an exam, with the id that the exam knows them by.
    """CREATE TABLE seats (student INTEGER NOT NULL REFERENCES students,
        exam INTEGER NOT NULL REFERENCES exams, paper INTEGER NOT NULL, id TEXT NOT NULL,
        PRIMARY KEY (student, exam), UNIQUE (exam, paper))""",
    # What an exam and the roster were like when they were last brought in step.
    """CREATE TABLE seatings (exam INTEGER PRIMARY KEY REFERENCES exams, state TEXT NOT NULL,
        strangers INTEGER NOT NULL)""",
    # An exam has a row once it has been on students' pages.
    "CREATE TABLE offers (exam INTEGER PRIMARY KEY REFERENCES exams, offer TEXT NOT NULL)",
]

# `course/jobs/records.py` says what the columns hold.
_JOBS = [
    # A number is never used twice, since it names the job's page and its folder.
    """CREATE TABLE jobs (number INTEGER PRIMARY KEY AUTOINCREMENT, title TEXT NOT NULL,
        kind TEXT NOT NULL, task TEXT NOT NULL, exam INTEGER, turn TEXT NOT NULL,
        who TEXT NOT NULL, started TEXT NOT NULL, state TEXT NOT NULL,
        stage TEXT NOT NULL DEFAULT '', done INTEGER NOT NULL DEFAULT 0,
        total INTEGER NOT NULL DEFAULT 0, ending TEXT NOT NULL DEFAULT '{}')""",
]

_TERM = [
    # Its one row is a `Weighting` in JSON, in which an exam's name is its number.
    "CREATE TABLE term_weighting (only INTEGER PRIMARY KEY CHECK (only = 1), record BLOB NOT NULL)",
    # The order in which the exams were sat, where it has been set.
    "CREATE TABLE term_order (place INTEGER PRIMARY KEY, exam INTEGER NOT NULL REFERENCES exams)",
    # A cache: each exam's `ExamSummary`, and the version of the exam that it was made from.
    """CREATE TABLE term_summaries (exam INTEGER PRIMARY KEY REFERENCES exams,
        version TEXT NOT NULL, record BLOB NOT NULL)""",
]

_FORMAT_1 = [
    f"PRAGMA application_id = {APPLICATION_ID}",
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    """CREATE TABLE receipts (number INTEGER PRIMARY KEY, made TEXT NOT NULL, deed TEXT NOT NULL,
        name TEXT NOT NULL, text TEXT NOT NULL, UNIQUE (deed, name))""",
    # Each exam that the course has seen, by what `exam/reading.py` calls its identity.
    """CREATE TABLE exams (number INTEGER PRIMARY KEY, identity TEXT NOT NULL UNIQUE,
        name TEXT NOT NULL)""",
    *_STAFF,
    *_ROSTER,
    *_JOBS,
    """CREATE TABLE put_away (exam INTEGER PRIMARY KEY REFERENCES exams,
        is_in_term INTEGER NOT NULL)""",
    *_TERM,
]

# Entry n takes a database from format n to format n + 1.
MIGRATIONS: list[list[str]] = [_FORMAT_1, FORMAT_2]
