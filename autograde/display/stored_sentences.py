"""The two places where a sentence has to be recognised by its English.

Each sentence is kept as plain text, with no field beside it that says what it is. Exams that are
already stored hold these very words, so they must stay as they are here and where they are written.
"""


def is_about_a_trap(note: str) -> bool:
    """Whether a note of an `Explanation` describes a trap, as `authoring.explanations` words it."""
    return note.startswith("Trap (")


def without_spreadsheet_advice(cause: str) -> str:
    """Return why an answer was unreadable, less the advice that is for whoever typed the table.

    `parsing.typed_text` and `grading.day_numbers` end a `PartMark.cause` with that advice.
    """
    reason, _, _ = cause.partition(": format the column")
    return reason
