"""Tables."""

TABLES: list[str] = [
    # Which student of the roster each of an issuer's users is.
    """CREATE TABLE lti_users (issuer TEXT NOT NULL, sub TEXT NOT NULL, student INTEGER NOT NULL,
        PRIMARY KEY (issuer, sub), UNIQUE (issuer, student))""",
    "CREATE INDEX lti_users_by_student ON lti_users (student)",
    # The students of each context. One whom its roster no longer lists is not active.
    """CREATE TABLE lti_enrolments (context INTEGER NOT NULL, sub TEXT NOT NULL,
        is_active INTEGER NOT NULL, PRIMARY KEY (context, sub))""",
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
