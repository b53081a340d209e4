"""What a student is told that their handwriting was read as."""

from autograde.language import say


def what_was_read(text: str | None) -> str:
    """Return the words under a box. Its `text` is None while it waits for a person."""
    if text is None:
        return say("Not checked yet")
    return say("Read as {answer}", answer=text) if text else say("Read as empty")
