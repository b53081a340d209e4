"""Tables."""

TABLES: list[str] = []
