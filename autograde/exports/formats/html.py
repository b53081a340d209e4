"""One page that loads nothing and runs no script, with solutions that unfold."""

from pathlib import Path

from markupsafe import Markup

from autograde.display.solution_text import in_words
from autograde.drawing.figure import draw_within, minus
from autograde.drawing.svg import to_svg
from autograde.exports.contents import SCREEN_WIDTH, ExportContents, Format, write_text
from autograde.exports.templates import one_line
from autograde.printing.heading import points_text
from autograde.question.scoring_note import scoring_note
from autograde.tree.figure import Figure, Overlay
from autograde.tree.numbers import exact

MAX_QUESTIONS = 3000


def _svg(figure: Figure, marks: Overlay | None = None) -> Markup:
    return Markup(
        to_svg(draw_within(figure, marks, SCREEN_WIDTH), one_line(in_words(figure, marks)))
    )


def _write(bank: ExportContents, path: Path) -> None:
    page = bank.templates.stream(
        "page.html",
        bank=bank,
        contents=list(bank.groups()),
        groups=bank.groups(),
        svg=_svg,
        rule=scoring_note,
        points=lambda item: points_text(exact(item.points)),
        options=lambda item: [minus(text) for text in item.options],
    )
    write_text(path, page)


FORMAT = Format(_write, ".html", most=MAX_QUESTIONS)
