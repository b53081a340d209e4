"""English for counts and lists."""

from collections.abc import Sequence


def counted(number: object, one: str, many: str = "") -> str:
    """Return a number with its noun, as in `1 leaf` and `3 leaves`.

    The plural `many` defaults to the singular with an s.
    """
    shown = f"{number:,}" if isinstance(number, int) else str(number)
    if shown == "1":
        return f"{shown} {one}"
    plural = many or f"{one}s"
    return f"{shown} {plural}"


def listed(items: Sequence[object], last: str = "and", most: int = 0) -> str:
    """Join items as in `a, b and c`. With `most`, those past that many are only counted.

    One item past `most` is still named, since that is as short as "1 more".
    """
    words = [str(item) for item in items]
    if most and len(words) > most + 1:
        words = [*words[:most], f"{len(words) - most:,} more"]
    if len(words) <= 1:
        return "".join(words)
    *others, final = words
    return f"{', '.join(others)} {last} {final}"
