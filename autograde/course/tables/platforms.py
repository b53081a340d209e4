"""The tables for registrations, keys and access tokens. Times are seconds since 1970."""

TABLES: list[str] = [
    # A number is never used again, so nothing of a removed platform passes to another.
    """CREATE TABLE lti_platforms (number INTEGER PRIMARY KEY AUTOINCREMENT, record BLOB NOT NULL,
        is_approved INTEGER NOT NULL)""",
    # Sites that have asked to register themselves, or that may do so until `approved_until`.
    """CREATE TABLE lti_sites (origin TEXT PRIMARY KEY, origins TEXT NOT NULL, asked REAL NOT NULL,
        approved_until REAL NOT NULL, busy_until REAL NOT NULL, tries INTEGER NOT NULL)""",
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
