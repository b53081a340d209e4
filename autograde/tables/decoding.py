"""From a file's bytes to its text."""

import codecs

from autograde.errors import TableError, quote

# UTF-32 first, since its little-endian mark starts with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def decode(data: bytes, name: str, encoding: str | None = None) -> tuple[str, bool]:
    """The text, and whether its encoding had to be guessed as Windows-1252."""
    encoding = encoding or next((codec for mark, codec in _MARKS if data.startswith(mark)), None)
    head = data[:200]
    if encoding is None and head.count(0) > len(head) // 4:
        encoding = "utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"
    try:
        return data.decode(encoding or "utf-8").lstrip("\ufeff"), False
    except LookupError:
        raise TableError(
            f"there is no text encoding {quote(str(encoding))}. Try utf-8, cp1252 or shift_jis."
        ) from None
    except UnicodeError as error:
        if encoding:
            raise TableError(
                f"{name} is not {encoding} text ({error}). "
                "Save it as CSV UTF-8, or give --encoding."
            ) from None
    return data.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace"), True
