"""The ids of spare papers, which any student may sit."""

from collections.abc import Container
from itertools import count, islice


def spare_ids(how_many: int, taken: Container[str]) -> list[str]:
    """Return the first of `spare-1`, `spare-2` and so on that are not `taken`."""
    ids = (f"spare-{number}" for number in count(1))
    return list(islice((spare for spare in ids if spare not in taken), how_many))
