"""The layout of `exam.db`. To change it, append a migration; never edit one."""

import sqlite3

from autograde.exam.student_ids import loose

# "AGGT" in the file's header tells our databases from others.
APPLICATION_ID = 0x41474754

_TABLES = {
    "exam": "record BLOB NOT NULL",
    "batches": "number INTEGER PRIMARY KEY, made TEXT NOT NULL, columns TEXT NOT NULL",
    "papers": """number INTEGER PRIMARY KEY, code TEXT NOT NULL UNIQUE,
        student TEXT NOT NULL UNIQUE, name TEXT NOT NULL, identifiers TEXT NOT NULL,
        is_open INTEGER NOT NULL""",
    "variants": """paper INTEGER NOT NULL REFERENCES papers, position INTEGER NOT NULL,
        tree TEXT NOT NULL, posed BLOB NOT NULL, key BLOB NOT NULL, explanation BLOB NOT NULL,
        PRIMARY KEY (paper, position)""",
    "loads": """number INTEGER PRIMARY KEY, made TEXT NOT NULL, source TEXT NOT NULL,
        digest TEXT NOT NULL""",
    "responses": """number INTEGER PRIMARY KEY, load INTEGER NOT NULL REFERENCES loads,
        line INTEGER NOT NULL, student TEXT NOT NULL, paper INTEGER REFERENCES papers,
        submitted TEXT, cells TEXT NOT NULL, problem TEXT NOT NULL, name TEXT NOT NULL,
        has_code INTEGER NOT NULL""",
    "corrections": """number INTEGER PRIMARY KEY, made TEXT NOT NULL, change TEXT NOT NULL,
        reason TEXT NOT NULL, marks BLOB NOT NULL""",
    "revisions": """correction INTEGER NOT NULL, paper INTEGER NOT NULL, position INTEGER NOT NULL,
        tree TEXT NOT NULL, posed BLOB NOT NULL, key BLOB NOT NULL, explanation BLOB NOT NULL,
        PRIMARY KEY (paper, position, correction)""",
}

_WEB_TABLES = {
    "links": """number INTEGER PRIMARY KEY, made TEXT NOT NULL,
        paper INTEGER NOT NULL REFERENCES papers, token TEXT NOT NULL,
        digest BLOB NOT NULL UNIQUE""",
    "schedules": "number INTEGER PRIMARY KEY, made TEXT NOT NULL, record BLOB NOT NULL",
    "saves": """number INTEGER PRIMARY KEY, made TEXT NOT NULL,
        paper INTEGER NOT NULL REFERENCES papers, loads INTEGER NOT NULL, cells TEXT NOT NULL""",
    "events": """number INTEGER PRIMARY KEY, made TEXT NOT NULL,
        paper INTEGER NOT NULL REFERENCES papers, event TEXT NOT NULL""",
}

_SCAN_TABLES = {
    "maps": "digest BLOB PRIMARY KEY, record BLOB NOT NULL",
    "sheets": """number INTEGER PRIMARY KEY, paper INTEGER NOT NULL REFERENCES papers,
        page INTEGER NOT NULL, tag TEXT NOT NULL, map BLOB NOT NULL REFERENCES maps,
        UNIQUE (paper, page, tag)""",
    "scans": """number INTEGER PRIMARY KEY, made TEXT NOT NULL, loads INTEGER NOT NULL,
        digest TEXT NOT NULL UNIQUE, record BLOB NOT NULL""",
    "scan_notes": """number INTEGER PRIMARY KEY, made TEXT NOT NULL,
        scan INTEGER NOT NULL REFERENCES scans, name TEXT NOT NULL, text TEXT NOT NULL""",
}

_UNCOUNTED_TABLES = {
    "uncounted": """number INTEGER PRIMARY KEY, made TEXT NOT NULL,
        paper INTEGER NOT NULL REFERENCES papers, saves INTEGER NOT NULL, name TEXT NOT NULL,
        text TEXT NOT NULL, entered TEXT NOT NULL, why TEXT NOT NULL""",
    "acknowledgements": """number INTEGER PRIMARY KEY, made TEXT NOT NULL,
        paper INTEGER NOT NULL REFERENCES papers, up_to INTEGER NOT NULL""",
}

_RECEIPT_TABLES = {
    "receipts": """number INTEGER PRIMARY KEY, made TEXT NOT NULL, deed TEXT NOT NULL,
        name TEXT NOT NULL, text TEXT NOT NULL, UNIQUE (deed, name)""",
}

# `covers` holds what single papers have in place of the exam's own title, date and time allowed.
_PAGE_TABLES = {
    "pictures": "name TEXT PRIMARY KEY, data BLOB NOT NULL",
    "covers": """number INTEGER PRIMARY KEY, made TEXT NOT NULL,
        paper INTEGER NOT NULL REFERENCES papers, record BLOB NOT NULL""",
}

# A claim says that a marker has turned to an answer, so that others are handed different ones.
_MARKING_TABLES = {
    "markings": """number INTEGER PRIMARY KEY, made TEXT NOT NULL, student TEXT NOT NULL,
        record BLOB NOT NULL""",
    "claims": """number INTEGER PRIMARY KEY, made REAL NOT NULL, name TEXT NOT NULL,
        student TEXT NOT NULL, marker TEXT NOT NULL""",
}

# In an appeal, a student asks for the part in the column `name` to be looked at again.
_APPEAL_TABLES = {
    "appeals": """number INTEGER PRIMARY KEY, made TEXT NOT NULL, student TEXT NOT NULL,
        name TEXT NOT NULL, text TEXT NOT NULL""",
    "replies": """number INTEGER PRIMARY KEY, made TEXT NOT NULL,
        appeal INTEGER NOT NULL REFERENCES appeals, author TEXT NOT NULL, text TEXT NOT NULL""",
}

# These find one student's scans without reading the rest. They list every printed page that a scan
# was ever taken for, and every id that was ever read or typed on it, in its `loose` spelling.
_SCAN_LOOKUP_TABLES = {
    "scan_sheets": """sheet INTEGER NOT NULL REFERENCES sheets,
        scan INTEGER NOT NULL REFERENCES scans, PRIMARY KEY (sheet, scan)""",
    "scan_ids": """loose_id TEXT NOT NULL, scan INTEGER NOT NULL REFERENCES scans,
        PRIMARY KEY (loose_id, scan)""",
}

_FILE_EARLIER_SCANS = [
    """INSERT OR IGNORE INTO scan_sheets
        SELECT json_extract(CAST(record AS TEXT), '$.sheet') AS sheet, number
        FROM scans WHERE sheet > 0""",
    """INSERT OR IGNORE INTO scan_sheets
        SELECT CAST(text AS INTEGER), scan FROM scan_notes WHERE name = '@page' AND text != ''""",
    """INSERT OR IGNORE INTO scan_ids
        SELECT loose(id), number FROM (
            SELECT json_extract(CAST(record AS TEXT), '$.cells.student') AS id, number FROM scans
        ) WHERE id != ''""",
    """INSERT OR IGNORE INTO scan_ids
        SELECT loose(text), scan FROM scan_notes WHERE name = 'student' AND text != ''""",
]

# The student of an override, or an empty text for any other correction. A query must use these
# very words to be served by the index.
OVERRIDDEN_STUDENT = """CASE json_extract(change, '$.type')
    WHEN 'override' THEN json_extract(change, '$.student') ELSE '' END"""


def _append_only(tables: dict[str, str]) -> list[str]:
    """Return the statements that create these tables, with triggers that refuse any change."""
    return [
        *(f"CREATE TABLE {name} ({columns})" for name, columns in tables.items()),
        *(
            f"CREATE TRIGGER {name}_no_{verb} BEFORE {verb} ON {name} "
            "BEGIN SELECT RAISE(ABORT, 'exam.db is append-only'); END"
            for name in tables
            for verb in ("update", "delete")
        ),
    ]


# An SQL function that only code which files scans defines. An earlier release that is still running
# when the exam is upgraded would store scans unfiled. It is stopped, with this name in its message.
FILING_GUARD = "restart_with_the_newer_autograde"

# Entry n takes a database from format n to format n + 1.
MIGRATIONS: list[list[str]] = [
    [f"PRAGMA application_id = {APPLICATION_ID}", *_append_only(_TABLES)],
    # Format 2 also has more kinds of field in its questions, which an older release cannot read.
    [
        "ALTER TABLE responses ADD COLUMN is_drawn INTEGER NOT NULL DEFAULT 0",
        "CREATE INDEX responses_by_student ON responses (student)",
        *_append_only(_WEB_TABLES | _SCAN_TABLES),
        *(
            f"CREATE INDEX {name}_by_paper ON {name} (paper)"
            for name in ("links", "saves", "events")
        ),
    ],
    [
        "ALTER TABLE loads ADD COLUMN format INTEGER NOT NULL DEFAULT 2",
        "ALTER TABLE saves ADD COLUMN origin TEXT NOT NULL DEFAULT '{}'",
        *_append_only(_UNCOUNTED_TABLES | _RECEIPT_TABLES),
        *(f"CREATE INDEX {name}_by_paper ON {name} (paper)" for name in _UNCOUNTED_TABLES),
    ],
    # Format 4 holds nothing new. It lets one student be marked without reading the class.
    [
        *_append_only(_SCAN_LOOKUP_TABLES),
        *_FILE_EARLIER_SCANS,
        *(
            f"CREATE INDEX {name}_by_scan ON {name} (scan)"
            for name in ("scan_notes", *_SCAN_LOOKUP_TABLES)
        ),
        f"CREATE INDEX corrections_by_student ON corrections ({OVERRIDDEN_STUDENT})",
        *(
            f"CREATE TRIGGER {name}_are_filed BEFORE INSERT ON {name} "
            f"BEGIN SELECT {FILING_GUARD}(); END"
            for name in ("scans", "scan_notes")
        ),
    ],
    # Format 5 also has more kinds of field in its questions, which an older release cannot read.
    [
        *_append_only(_PAGE_TABLES | _MARKING_TABLES),
        "CREATE INDEX covers_by_paper ON covers (paper)",
        "CREATE INDEX markings_by_student ON markings (student)",
        "CREATE INDEX claims_by_time ON claims (name, made)",
    ],
    # Format 6 also has timed sittings, whose limits an older release would not keep.
    [
        *_append_only(_APPEAL_TABLES),
        "CREATE INDEX appeals_by_student ON appeals (student)",
        "CREATE INDEX replies_by_appeal ON replies (appeal)",
        # A mock's events for single questions have a space, and far outnumber the others.
        "CREATE INDEX events_of_papers ON events (number) WHERE (instr(event, ' ') = 0)",
    ],
]


def format_of(connection: sqlite3.Connection) -> int:
    """Return the number of migrations that a database has been through."""
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def migrate(connection: sqlite3.Connection) -> None:
    """Bring a database up to date. Call it inside a transaction."""
    connection.create_function("loose", 1, loose, deterministic=True)
    for statements in MIGRATIONS[format_of(connection) :]:
        for statement in statements:
            connection.execute(statement)
    connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
