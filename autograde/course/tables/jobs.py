"""The table of jobs. `course/jobs/records.py` says what its columns hold."""

TABLES: list[str] = [
    # A number is never used twice, since it names the job's page and its folder.
    """CREATE TABLE jobs (number INTEGER PRIMARY KEY AUTOINCREMENT, title TEXT NOT NULL,
        kind TEXT NOT NULL, task TEXT NOT NULL, exam INTEGER, turn TEXT NOT NULL,
        who TEXT NOT NULL, started TEXT NOT NULL, state TEXT NOT NULL,
        stage TEXT NOT NULL DEFAULT '', done INTEGER NOT NULL DEFAULT 0,
        total INTEGER NOT NULL DEFAULT 0, ending TEXT NOT NULL DEFAULT '{}')""",
]
