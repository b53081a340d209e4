"""The tables for a course's staff. Of a token or a password they hold only a digest."""

TABLES: list[str] = [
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
