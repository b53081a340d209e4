"""Reading pictures into the form that is stored."""

from io import BytesIO

import pytest
from PIL import Image

from autograde.markup.pictures import load_picture, media_type
from autograde.markup.text import MarkupError

ORIENTATION, CAMERA = 0x0112, 0x0110


def loaded(path, image, **options):
    image.save(path, **options)
    return Image.open(BytesIO(load_picture(path)))


@pytest.mark.parametrize("ending", ["png", "gif", "webp", "bmp", "tiff", "jpg"])
def test_each_format_becomes_a_png_or_a_jpeg(tmp_path, ending):
    picture = loaded(tmp_path / f"a.{ending}", Image.new("RGB", (30, 20), (200, 0, 0)))
    assert (picture.size, picture.format) == ((30, 20), "JPEG" if ending == "jpg" else "PNG")
    assert picture.getpixel((5, 5)) == pytest.approx((200, 0, 0), abs=4)
    assert media_type(load_picture(tmp_path / f"a.{ending}")) == picture.get_format_mimetype()


def test_a_photograph_is_turned_upright_and_loses_its_metadata(tmp_path):
    image, exif = Image.new("RGB", (40, 20), "white"), Image.Exif()
    image.paste("black", (0, 0, 20, 20))
    exif[ORIENTATION], exif[CAMERA] = 6, "a camera"
    picture = loaded(tmp_path / "a.jpg", image, exif=exif, comment="a secret")
    assert picture.size == (20, 40) and picture.getpixel((10, 5)) < (9, 9, 9)
    assert not picture.getexif() and b"secret" not in load_picture(tmp_path / "a.jpg")


def test_transparency_and_sixteen_bit_greys_are_kept_and_a_huge_picture_shrinks(tmp_path):
    clear = loaded(tmp_path / "a.gif", Image.new("P", (4, 4), 0), transparency=0)
    assert clear.getpixel((0, 0))[3] == 0
    assert loaded(tmp_path / "b.png", Image.new("I;16", (4, 4), 257 * 100)).getpixel((0, 0)) == 100
    assert loaded(tmp_path / "c.png", Image.new("L", (4200, 100))).size == (2100, 50)


def test_an_unfit_file_is_refused_with_its_remedy(tmp_path):
    Image.new("1", (8000, 8000)).save(tmp_path / "bomb.png")
    Image.radial_gradient("L").save(tmp_path / "whole.png")
    (tmp_path / "cut.png").write_bytes((tmp_path / "whole.png").read_bytes()[:400])
    (tmp_path / "svg.png").write_text('<svg xmlns="http://www.w3.org/2000/svg"/>')
    (tmp_path / "pdf.png").write_text("%PDF-1.4")
    (tmp_path / "empty.png").touch()
    for name, remedy in {
        "bomb": "Scale it down",
        "cut": "save it again",
        "empty": "save it again",
        "svg": "Export it as a PNG",
        "pdf": "Export it as a PNG",
        "missing": "does not exist",
    }.items():
        with pytest.raises(MarkupError, match=f"{name}.png .*{remedy}"):
            load_picture(tmp_path / f"{name}.png")
