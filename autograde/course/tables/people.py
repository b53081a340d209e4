"""Tables."""

TABLES: list[str] = [
    # Which student of the roster each of an issuer's users is.
    """CREATE TABLE lti_users (issuer TEXT NOT NULL, sub TEXT NOT NULL, student INTEGER NOT NULL,
        PRIMARY KEY (issuer, sub), UNIQUE (issuer, student))""",
    # The students of each context. One whom its roster no longer lists is not active.
    """CREATE TABLE lti_enrolments (context INTEGER NOT NULL, sub TEXT NOT NULL,
        is_active INTEGER NOT NULL, PRIMARY KEY (context, sub))""",
]
