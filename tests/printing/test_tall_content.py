"""Options and tables that are taller than a page are never cut off."""

import pdfplumber
import pytest
from PIL import Image

import autograde
from autograde.errors import DrawingError


def built(folder, question):
    (folder / "b.toml").write_text(f"markup = 'markdown'\n[[question]]\n{question}")
    autograde.build(folder / "b.toml", out=folder / "exam", papers=1, seed="s")
    return folder / "exam"


def test_options_too_tall_to_stand_side_by_side_keep_all_their_words(tmp_path):
    Image.new("RGB", (30, 90), "red").save(tmp_path / "t.png")
    pictures = "![p](t.png){width=100%}\n\n" * 4
    options = f"right = ['''{pictures}ENDA''']\nwrong = ['''{pictures}ENDB''']"
    exam = built(tmp_path, f"kind = 'choice'\ntext = 'Which?'\n{options}")
    for name in ("worksheets.pdf", "key.pdf"):
        with pdfplumber.open(exam / name) as document:
            for page in document.pages:
                assert all(each["bottom"] < page.height for each in page.chars + page.images)
            text = " ".join(page.extract_text() for page in document.pages)
            assert sum(len(page.images) for page in document.pages) == 8
        assert "ENDA" in text and "ENDB" in text


def test_a_table_row_too_tall_for_a_page_is_refused(tmp_path):
    cell = "word " * 500
    table = f"|a|b|c|\n|-|-|-|\n|{cell}|{cell}|{cell}|\n"
    with pytest.raises(DrawingError, match="row 2 of a table is too tall for a page"):
        built(tmp_path, f"kind = 'written'\ntext = '''{table}'''")
