"""Pictures do not depend on what was drawn before them, and are sound PNG files."""

import zlib
from io import BytesIO

import pytest
from PIL import Image

from autograde.drawing import raster
from autograde.drawing.figure import draw_within
from autograde.drawing.png import to_png
from autograde.drawing.scene import Line, Picture, Polygon

from support.exams import variants


def solved_pictures(kind):
    questions = variants(f'kind = "{kind}"', 4)
    return [draw_within(q.posed.figure, q.explanation.marks, 640) for q in questions]


@pytest.mark.parametrize("kind", ["alphabeta", "expectiminimax", "tictactoe"])
def test_reused_tiles_give_the_pixels_of_painting_all_at_once(kind, monkeypatch):
    pictures = solved_pictures(kind)
    tiled = [raster.to_image(picture).tobytes() for picture in pictures]
    monkeypatch.setattr(raster, "_TILE_PIXELS", 10**6)
    monkeypatch.setattr(raster, "_corners_reached", lambda mark, size: [(0, 0)])
    monkeypatch.setattr(raster, "_painted_tiles", {})
    assert tiled == [raster.to_image(picture).tobytes() for picture in pictures]


def test_a_line_is_not_taken_for_a_polygon_with_the_same_numbers():
    corners = ((2, 2), (18, 2), (10, 18))
    line, polygon = Line(corners, 1, 0, False), Polygon(corners, 1, 0, 0)
    assert to_png(Picture(20, 20, [line])) != to_png(Picture(20, 20, [polygon]))


def test_a_tighter_limit_gives_fewer_greys_and_then_fewer_pixels():
    picture, limit, steps = solved_pictures("alphabeta")[0], 10**6, []
    whole = raster.to_image(picture)
    while len(steps) < 6:
        data = to_png(picture, limit)
        assert len(data) <= limit
        limit = len(data) - 1
        # Pillow checks each chunk's CRC, and zlib the end and the checksum of the stream.
        Image.open(BytesIO(data)).verify()
        zlib.decompress(data[data.index(b"IDAT") + 4 : data.rindex(b"IEND") - 8])
        image = Image.open(BytesIO(data)).convert("L")
        greys = len(image.getcolors())
        step = 255 // (greys - 1)
        nearest = [step * round(grey / step) for grey in range(256)]
        assert image.tobytes() == whole.resize(image.size).point(nearest).tobytes()
        if (quality := (greys, round(image.width / whole.width, 2))) not in steps:
            steps.append(quality)
    assert steps == [(16, 1), (4, 1), (4, 0.75), (4, 0.6), (4, 0.5), (2, 0.5)]
