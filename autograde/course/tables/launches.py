"""Tables."""

TABLES: list[str] = [
    """CREATE TABLE lti_contexts (number INTEGER PRIMARY KEY, platform INTEGER NOT NULL,
        deployment TEXT NOT NULL, id TEXT NOT NULL, title TEXT NOT NULL, state TEXT NOT NULL,
        asked_by TEXT NOT NULL, roster_url TEXT NOT NULL, line_items_url TEXT NOT NULL,
        UNIQUE (platform, deployment, id))""",
    """CREATE TABLE lti_placements (number INTEGER PRIMARY KEY AUTOINCREMENT,
        context INTEGER NOT NULL, exam INTEGER NOT NULL, resource_link TEXT NOT NULL,
        line_item_url TEXT NOT NULL, UNIQUE (context, exam, resource_link))""",
    # The launches of the last half hour. A nonce that is here has been used.
    """CREATE TABLE lti_launches (nonce TEXT PRIMARY KEY, ticket_hash TEXT NOT NULL UNIQUE,
        record BLOB NOT NULL, expires REAL NOT NULL)""",
    "CREATE INDEX lti_launches_by_expiry ON lti_launches (expires)",
]
