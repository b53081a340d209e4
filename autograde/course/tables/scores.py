"""Tables."""

# Times are in seconds since 1970, and a mark is a text such as `7.5/10`.
TABLES: list[str] = [
    # Each paper of a placed exam has the `mark` that is released, or a `hold` that says why not.
    """CREATE TABLE lti_marks (exam INTEGER NOT NULL, paper INTEGER NOT NULL, id TEXT NOT NULL,
        mark TEXT NOT NULL, hold TEXT NOT NULL, saved TEXT NOT NULL, PRIMARY KEY (exam, paper))""",
    # When each context's line items were last asked for, and what its placements were then.
    """CREATE TABLE lti_lookups (context INTEGER PRIMARY KEY, placements TEXT NOT NULL,
        made REAL NOT NULL, next_at REAL NOT NULL, fault TEXT NOT NULL)""",
    # `lti/columns.py` says what these hold. A line item that is not in use has no `exam`.
    """CREATE TABLE lti_columns (number INTEGER PRIMARY KEY AUTOINCREMENT, context INTEGER NOT NULL,
        url TEXT NOT NULL, exam INTEGER, label TEXT NOT NULL, fault TEXT NOT NULL DEFAULT '',
        send_at REAL NOT NULL DEFAULT 0, check_at REAL NOT NULL DEFAULT 0,
        is_check_wanted INTEGER NOT NULL DEFAULT 0, checked REAL NOT NULL DEFAULT 0,
        UNIQUE (context, url))""",
    # `lti/score_queue.py` says what these hold.
    """CREATE TABLE lti_scores (line_item INTEGER NOT NULL, sub TEXT NOT NULL,
        sent TEXT NOT NULL DEFAULT '', sent_at INTEGER NOT NULL DEFAULT 0,
        sent_saved TEXT NOT NULL DEFAULT '', tried TEXT NOT NULL DEFAULT '',
        stamp INTEGER NOT NULL DEFAULT 0, tries INTEGER NOT NULL DEFAULT 0,
        retry_at REAL NOT NULL DEFAULT 0, fault TEXT NOT NULL DEFAULT '',
        stopped TEXT NOT NULL DEFAULT '', found TEXT, is_forced INTEGER NOT NULL DEFAULT 0,
        PRIMARY KEY (line_item, sub))""",
    "CREATE INDEX lti_scores_at_fault ON lti_scores (line_item) WHERE fault != ''",
]
