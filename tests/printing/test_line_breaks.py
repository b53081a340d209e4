"""Where a plain paragraph may be broken into lines."""

from autograde.exam.records import Printing
from autograde.printing.pages import PageComposer


def lines_of(text, width):
    press = PageComposer(Printing("a4", large_print=False, duplex=False))
    return [piece.items[0].text for piece in press.paragraph(text, width)]


def test_a_line_never_breaks_at_a_no_break_space():
    for width in range(50, 130, 3):
        lines = lines_of("Voici la\tvaleur\xa0: trois\n «\xa0points\xa0»", width)
        assert " ".join(lines) == "Voici la valeur\xa0: trois «\xa0points\xa0»"
        assert not any(line.startswith((":", "»", "\xa0")) for line in lines)
