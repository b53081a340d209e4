import shutil

import pytest
from pypdf import PdfReader

from autograde.drawing.pdf import write_pdf
from autograde.drawing.pdf_join import append_pdfs, join_pdfs
from autograde.drawing.scene import Picture, Text

TITLE = "See 1 0 R, /Info 7, /Count 9 and the trailer"


@pytest.mark.parametrize("is_joined", [False, True])
def test_appending_part_by_part_gives_the_bytes_of_joining_at_once(tmp_path, is_joined):
    parts = [tmp_path / f"{letter}.pdf" for letter in "abc"]
    for part in parts:
        texts = [Text(10, 20, f"{part.stem}{number}", 10, False, 0) for number in (1, 2)]
        write_pdf(part, [Picture(100, 100, [text]) for text in texts], TITLE)
    whole, grown = tmp_path / "whole.pdf", tmp_path / "grown.pdf"
    join_pdfs(parts, whole)
    if is_joined:
        join_pdfs(parts[:1], grown)
    else:
        shutil.copy(parts[0], grown)
    for more in (parts[1:2], [], parts[2:]):
        append_pdfs(more, grown)
    assert grown.read_bytes() == whole.read_bytes()
    reader = PdfReader(grown, strict=True)
    assert " ".join(page.extract_text().strip() for page in reader.pages) == "a1 a2 b1 b2 c1 c2"
    assert reader.metadata.title == TITLE
