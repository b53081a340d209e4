"""One web page that loads nothing and runs no script, with solutions that unfold."""

from pathlib import Path

from markupsafe import Markup

from autograde.display.solution_text import in_words
from autograde.drawing.svg import to_svg
from autograde.exports.contents import ExportContents
from autograde.exports.export_format import Format
from autograde.exports.html_texts import HtmlTexts, one_line
from autograde.exports.output_files import write_text
from autograde.exports.pictures import SCREEN_WIDTH
from autograde.exports.sheets import (
    has_rough_work,
    sheet_header,
    sheet_items,
    sheet_picture,
    shown_options,
)
from autograde.markup.html import stylesheet
from autograde.printing.heading import points_text
from autograde.question.model import Posed
from autograde.question.scoring_note import scoring_note
from autograde.tree.figure import Figure, Overlay
from autograde.tree.numbers import exact

MAX_QUESTIONS = 3000


def _write(contents: ExportContents, path: Path) -> None:
    picture_address = contents.picture_files.data_address
    contents.templates.html = HtmlTexts(picture_address)
    page = contents.templates.stream(
        "page.html",
        bank=contents,
        # The table of contents, which reads no variants.
        contents=list(contents.groups()),
        groups=contents.groups(),
        svg=_svg,
        head=sheet_header(contents.cover),
        picture_address=picture_address,
        markup_css=Markup(stylesheet()),
        parts=sheet_items,
        points_text=points_text,
        has_rough_work=has_rough_work,
        # These three are for templates that were copied from an earlier release.
        rule=scoring_note,
        points=lambda item: points_text(exact(item.points)),
        options=shown_options,
    )
    write_text(path, page)


def _svg(figure: Figure | None, marks: Overlay | None = None, posed: Posed | None = None) -> Markup:
    """Templates copied from an earlier release call this even where there is no figure."""
    if figure is None:
        return Markup("")
    picture = sheet_picture(figure, marks, posed, SCREEN_WIDTH)
    return Markup(to_svg(picture, one_line(in_words(figure, marks))))


FORMAT = Format(_write, ".html", most=MAX_QUESTIONS)
