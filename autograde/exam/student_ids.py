"""Comparing student ids that a spreadsheet or a person may have written differently."""

import re
import unicodedata

# A whole number with its thousands grouped, with `.0` or `.00` at its end, or with both.
_FORMATTED_NUMBER = re.compile(r"\d{1,3}([,.' ])\d{3}(\1\d{3})*([.,]00?)?|\d+[.,]00?")
_FORMATTING = re.compile(r"[.,]00?$|[,.' ]")


def loose(text: str) -> str:
    """Return an id without what spreadsheets change: case, leading zeros, grouping, a final `.0`.

    `exam.db` files scans under these spellings, so a change here needs a migration that files them
    again.
    """
    text = unicodedata.normalize("NFKC", text).casefold()
    if _FORMATTED_NUMBER.fullmatch(text):
        text = _FORMATTING.sub("", text)
    if text.isdigit():
        return text.lstrip("0") or "0"
    return text
