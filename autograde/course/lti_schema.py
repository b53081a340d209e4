"""The tables of `course.db` for learning systems, which are its format 2. Never edit them.

A time that is `REAL` is in seconds since 1970. A mark is a text such as `7.5/10`.
"""

_PLATFORMS = [
    # A number is never used again, so nothing of a removed platform passes to another.
    """CREATE TABLE lti_platforms (number INTEGER PRIMARY KEY AUTOINCREMENT, record BLOB NOT NULL,
        is_approved INTEGER NOT NULL)""",
    # Sites that have asked to register themselves, or that may do so until `approved_until`.
    """CREATE TABLE lti_sites (origin TEXT PRIMARY KEY, origins TEXT NOT NULL, root TEXT NOT NULL,
        code TEXT NOT NULL, asked REAL NOT NULL, approved_until REAL NOT NULL)""",
    # The studio's own keys. The one in use is not `retired`, and only it has its private half.
    """CREATE TABLE lti_keys (kid TEXT PRIMARY KEY, public TEXT NOT NULL, private TEXT NOT NULL,
        made REAL NOT NULL, retired REAL)""",
    # Each platform's key set. It is not fetched again before `quiet_until`.
    """CREATE TABLE lti_platform_keys (platform INTEGER NOT NULL, url TEXT NOT NULL,
        keys BLOB NOT NULL, fetched REAL NOT NULL, quiet_until REAL NOT NULL, fault TEXT NOT NULL,
        PRIMARY KEY (platform, url))""",
    """CREATE TABLE lti_access_tokens (platform INTEGER NOT NULL, purpose TEXT NOT NULL,
        token TEXT NOT NULL, expires REAL NOT NULL, PRIMARY KEY (platform, purpose))""",
]

_LAUNCHES = [
    # A number is never used again, since the sender may still be writing about a removed context.
    """CREATE TABLE lti_contexts (number INTEGER PRIMARY KEY AUTOINCREMENT,
        platform INTEGER NOT NULL, deployment TEXT NOT NULL, id TEXT NOT NULL, title TEXT NOT NULL,
        state TEXT NOT NULL, asked_by TEXT NOT NULL, roster_url TEXT NOT NULL,
        line_items_url TEXT NOT NULL, UNIQUE (platform, deployment, id))""",
    """CREATE TABLE lti_placements (number INTEGER PRIMARY KEY AUTOINCREMENT,
        context INTEGER NOT NULL, exam INTEGER NOT NULL, resource_link TEXT NOT NULL,
        line_item_url TEXT NOT NULL, UNIQUE (context, exam, resource_link))""",
    # The launches of the last half hour. A nonce that is here has been used.
    """CREATE TABLE lti_launches (nonce TEXT PRIMARY KEY, ticket_hash TEXT NOT NULL UNIQUE,
        record BLOB NOT NULL, expires REAL NOT NULL)""",
    "CREATE INDEX lti_launches_by_expiry ON lti_launches (expires)",
]

_PEOPLE = [
    # Which student of the roster each of an issuer's users is.
    """CREATE TABLE lti_users (issuer TEXT NOT NULL, sub TEXT NOT NULL, student INTEGER NOT NULL,
        PRIMARY KEY (issuer, sub), UNIQUE (issuer, student))""",
    "CREATE INDEX lti_users_by_student ON lti_users (student)",
    # The students of each context. One whom its roster no longer lists is not active.
    """CREATE TABLE lti_enrolments (context INTEGER NOT NULL, sub TEXT NOT NULL,
        is_active INTEGER NOT NULL, PRIMARY KEY (context, sub))""",
    # Users who have been seen to teach a connected context.
    """CREATE TABLE lti_teachers (issuer TEXT NOT NULL, sub TEXT NOT NULL,
        PRIMARY KEY (issuer, sub))""",
    # `lti/accounts.py` says what the columns hold.
    """CREATE TABLE lti_accounts (number INTEGER PRIMARY KEY, issuer TEXT NOT NULL,
        sub TEXT NOT NULL, name TEXT NOT NULL, email TEXT NOT NULL, student_number TEXT NOT NULL,
        state TEXT NOT NULL, doubt TEXT NOT NULL, claims TEXT NOT NULL, UNIQUE (issuer, sub))""",
    "CREATE INDEX lti_accounts_by_state ON lti_accounts (state)",
    # Launches that wait for a place on the roster or a paper. `person` is a `Person` in JSON.
    """CREATE TABLE lti_arrivals (number INTEGER PRIMARY KEY AUTOINCREMENT, exam INTEGER NOT NULL,
        issuer TEXT NOT NULL, person BLOB NOT NULL)""",
    # When each context's roster was last asked for and last read, and any fault since.
    """CREATE TABLE lti_listings (context INTEGER PRIMARY KEY, tried TEXT NOT NULL,
        worked TEXT NOT NULL DEFAULT '', fault TEXT NOT NULL DEFAULT '')""",
    # A cache: the spellings of each student's ids and name, up to a version of the roster.
    """CREATE TABLE roster_keys (key TEXT NOT NULL, student INTEGER NOT NULL,
        PRIMARY KEY (key, student)) WITHOUT ROWID""",
    """CREATE TABLE roster_keys_version (only INTEGER PRIMARY KEY CHECK (only = 1),
        version INTEGER NOT NULL)""",
]

_SCORES = [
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
        is_unreadable INTEGER NOT NULL DEFAULT 0, UNIQUE (context, url))""",
    # `lti/score_queue.py` says what these hold.
    """CREATE TABLE lti_scores (line_item INTEGER NOT NULL, sub TEXT NOT NULL,
        sent TEXT NOT NULL DEFAULT '', sent_at INTEGER NOT NULL DEFAULT 0,
        sent_saved TEXT NOT NULL DEFAULT '', sent_for TEXT NOT NULL DEFAULT '',
        tried TEXT NOT NULL DEFAULT '',
        stamp INTEGER NOT NULL DEFAULT 0, tries INTEGER NOT NULL DEFAULT 0,
        retry_at REAL NOT NULL DEFAULT 0, fault TEXT NOT NULL DEFAULT '',
        stopped TEXT NOT NULL DEFAULT '', found TEXT, is_forced INTEGER NOT NULL DEFAULT 0,
        PRIMARY KEY (line_item, sub))""",
    "CREATE INDEX lti_scores_at_fault ON lti_scores (line_item) WHERE fault != ''",
]

FORMAT_2 = [*_PLATFORMS, *_LAUNCHES, *_PEOPLE, *_SCORES]
