"""Tables."""

TABLES: list[str] = [
    """CREATE TABLE lti_platforms (number INTEGER PRIMARY KEY AUTOINCREMENT, record BLOB NOT NULL,
        is_approved INTEGER NOT NULL)""",
]
