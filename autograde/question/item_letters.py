"""The letters of a question's items, which are the same in every medium."""

from string import ascii_lowercase


def item_letter(position: int) -> str:
    """Return the letter of the item at a position from 0: `a` to `z`, then `aa`, `ab` and so on."""
    earlier, last = divmod(position, len(ascii_lowercase))
    return (item_letter(earlier - 1) if earlier else "") + ascii_lowercase[last]


def lettered_positions(count: int) -> list[int | None]:
    """Return the position of each of so many items, or None for an only item: it has no letter."""
    return [None] if count == 1 else list(range(count))
