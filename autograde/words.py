"""English for counts and lists."""

from collections.abc import Sequence


def counted(number: object, one: str, many: str = "") -> str:
    """`1 leaf`, `3 leaves`. The plural defaults to the singular with an s."""
    shown = f"{number:,}" if isinstance(number, int) else str(number)
    return f"{shown} {one if shown == '1' else many or one + 's'}"


def listed(items: Sequence[object], last: str = "and", most: int = 0) -> str:
    """`a, b and c`. With `most`, the items past that many are only counted."""
    words = [str(item) for item in items]
    if most and len(words) > most + 1:
        words[most:] = [f"{len(words) - most:,} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)
