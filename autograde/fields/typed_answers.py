"""Reading a typed answer in any field, without ever raising an error."""

from autograde.fields.answers import Reading, Unreadable
from autograde.fields.base import Field
from autograde.language import say, translatable
from autograde.parsing.typed_text import CannotRead
from autograde.tree.figure import Figure

# How the cause begins when reading fails in a way that no reader foresaw.
READER_FAULT = translatable("could not be read, through a fault in autograde")


def read_answer(text: str, field: Field, figure: Figure | None) -> Reading:
    """Return what `text` says as an answer in `field`, about the question's `figure`."""
    try:
        return field.read(text, figure)
    except CannotRead as error:
        return Unreadable(str(error))
    except Exception as error:
        return Unreadable(f"{say(READER_FAULT)} ({type(error).__name__})")
