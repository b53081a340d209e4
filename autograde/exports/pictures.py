"""The pictures of trees that go into a learning system."""

from base64 import b64encode
from typing import Literal, NamedTuple

from msgspec.structs import replace

from autograde.display.solution_text import in_words
from autograde.drawing.figure import draw_within
from autograde.drawing.png import to_png
from autograde.drawing.scene import Picture
from autograde.tree.figure import Figure, Overlay

MAX_PICTURE_BYTES = 29_000
# The width in points within which a tree is laid out, if it can be.
SCREEN_WIDTH = 640
_CSS_PIXELS_PER_POINT = 1.15
_CHARACTERS_IN_AN_EMPTY_BOX = 4

# Which pictures a format needs: none, the question's, or that and those of the solution.
Pictures = Literal["none", "question", "solution"]


class Png(NamedTuple):
    """A picture file. `width` is in CSS pixels, and `alt` is the picture in words."""

    name: str
    data: bytes
    width: int
    alt: str

    @property
    def base64(self) -> str:
        return b64encode(self.data).decode()


class _NoPicture(Png):
    def __bool__(self) -> bool:
        return False


def question_picture(name: str, figure: Figure) -> Png:
    """Draw an unsolved figure. Its boxes are small, since nobody writes in a picture."""
    if not figure.estimates:
        figure = replace(figure, room=min(figure.room, _CHARACTERS_IN_AN_EMPTY_BOX))
    return solved_picture(name, figure, None)


def solved_picture(name: str, figure: Figure, overlay: Overlay | None) -> Png:
    """Draw a figure under the overlay of its solution, for a file called `name` with `.png`."""
    picture = draw_within(figure, overlay, SCREEN_WIDTH)
    data, width = to_png(picture, MAX_PICTURE_BYTES), round(_CSS_PIXELS_PER_POINT * picture.width)
    return Png(f"{name}.png", data, width, in_words(figure, overlay))


def stand_in_picture() -> Png:
    """Return a white dot, which a template gets as the picture of a question with no figure.

    It is false in an `if`, so our templates leave it out. Those copied from an earlier release
    use a picture without asking, and with this they show no broken one.
    """
    return _NoPicture("blank.png", to_png(Picture(1, 1, ()), MAX_PICTURE_BYTES), 1, "")
