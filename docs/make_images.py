"""Remake the pictures in docs/images. Run it after a change to how pages look."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pypdfium2

from autograde import build
from autograde.resources import presets

IMAGES = Path(__file__).parent / "images"


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    with TemporaryDirectory() as scratch:
        roster, exam = Path(scratch, "roster.csv"), Path(scratch, "exam")
        roster.write_text("id,name\n00123,Student A\n")
        build(presets()["midterm"], exam, roster=roster, seed="readme")
        page = pypdfium2.PdfDocument(exam / "worksheets.pdf")[0]
        page.render(scale=1.6, grayscale=True).to_pil().save(
            IMAGES / "worksheet.png", optimize=True
        )


if __name__ == "__main__":
    main()
