"""The base class of everything that is stored as JSON."""

from msgspec import Struct


class Record(Struct, frozen=True, omit_defaults=True):
    """A stored record. Its field names and tag never change, and a new field needs a default."""
