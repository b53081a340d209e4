"""Reading PDFs back with an independent library."""

import itertools

import pdfplumber
import pypdfium2


def text_of(path):
    return [page.get_textpage().get_text_bounded() for page in pypdfium2.PdfDocument(path)]


def assert_legible(path, least):
    with pdfplumber.open(path) as document:
        for page in document.pages:
            marks = [c for c in page.chars if c["text"].strip()]
            assert min(c["size"] for c in marks) >= least - 0.01
            assert all(c["x0"] > 20 and c["x1"] < page.width - 20 for c in marks)
            assert all(c["top"] > 15 and c["bottom"] < page.height - 15 for c in marks)
            marks.sort(key=lambda c: c["x0"])
            for index, one in enumerate(marks):
                near = itertools.takewhile(
                    lambda c, one=one: c["x0"] < one["x1"] - 0.1, marks[index + 1 :]
                )
                for other in near:
                    shared = min(one["bottom"], other["bottom"]) - max(one["top"], other["top"])
                    assert shared < 0.5, (page.page_number, one["text"], other["text"], one["x0"])


def words_of(path):
    return " ".join(" ".join(text_of(path)).split())
