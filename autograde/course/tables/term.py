"""The term's tables."""

TABLES: list[str] = [
    # Its one row is a `Weighting` in JSON, in which an exam's name is its number.
    "CREATE TABLE term_weighting (only INTEGER PRIMARY KEY CHECK (only = 1), record BLOB NOT NULL)",
    # The order in which the exams were sat, where it has been set.
    "CREATE TABLE term_order (place INTEGER PRIMARY KEY, exam INTEGER NOT NULL REFERENCES exams)",
    # A cache: each exam's `ExamSummary`, and the version of the exam that it was made from.
    """CREATE TABLE term_summaries (exam INTEGER PRIMARY KEY REFERENCES exams,
        version TEXT NOT NULL, record BLOB NOT NULL)""",
]
