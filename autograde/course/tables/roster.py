"""The tables of the roster, of whose each paper is, and of how each exam is offered."""

TABLES: list[str] = [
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
