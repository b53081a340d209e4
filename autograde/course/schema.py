"""The layout of `course.db`. To change it, append a migration; never edit one."""

from autograde.course.tables import accounts, jobs, roster, term

# "AGCO" in the file's header tells a course's database from others.
APPLICATION_ID = 0x4147434F

_FORMAT_1 = [
    f"PRAGMA application_id = {APPLICATION_ID}",
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    """CREATE TABLE receipts (number INTEGER PRIMARY KEY, made TEXT NOT NULL, deed TEXT NOT NULL,
        name TEXT NOT NULL, text TEXT NOT NULL, UNIQUE (deed, name))""",
    # Each exam that the course has seen, by what `course/exams.py` calls its identity.
    """CREATE TABLE exams (number INTEGER PRIMARY KEY, identity TEXT NOT NULL UNIQUE,
        name TEXT NOT NULL)""",
    *accounts.TABLES,
    *roster.TABLES,
    *jobs.TABLES,
    *term.TABLES,
]

# Entry n takes a database from format n to format n + 1.
MIGRATIONS: list[list[str]] = [_FORMAT_1]
