"""Remake the pictures in docs/images. Run it after a change to how pages look."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pypdfium2

from autograde import build
from autograde.resources import presets

IMAGES = Path(__file__).parent / "images"
SCANNABLE = """title = "Quiz: pruning"
scannable = true
[[question]]
recipe = "alphabeta-27-leaves"
"""
HANDWRITING = "scannable = true\nhandwriting = true\n"


def save_first_page(exam: Path, name: str) -> None:
    page = pypdfium2.PdfDocument(exam / "worksheets.pdf")[0]
    page.render(scale=1.6, grayscale=True).to_pil().save(IMAGES / name, optimize=True)


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "roster.csv").write_text("id,name\n00123,Student A\n")
        build(presets()["final"], folder / "plain", roster=folder / "roster.csv", seed="readme")
        save_first_page(folder / "plain", "worksheet.png")
        (folder / "quiz.toml").write_text(SCANNABLE)
        build(folder / "quiz.toml", folder / "quiz", papers=1, seed="readme")
        save_first_page(folder / "quiz", "scannable.png")
        (folder / "cells.toml").write_text(HANDWRITING + presets()["quiz"].read_text())
        build(folder / "cells.toml", folder / "cells", roster=folder / "roster.csv", seed="readme")
        save_first_page(folder / "cells", "handwriting.png")


if __name__ == "__main__":
    main()
