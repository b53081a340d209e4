"""A LaTeX document for the `exam` class, whose questions can each be copied into another."""

import re
from functools import partial
from pathlib import Path

from markupsafe import Markup

from autograde.display.solution_text import in_words
from autograde.drawing.tikz import to_tikz
from autograde.exports.contents import ExportContents
from autograde.exports.export_format import Format
from autograde.exports.output_files import write_text
from autograde.exports.sheets import (
    SheetItem,
    has_rough_work,
    sheet_header,
    sheet_items,
    sheet_picture,
)
from autograde.exports.variants import Variant
from autograde.markup.latex_text import beyond_latin
from autograde.printing.heading import points_text
from autograde.question.model import Posed
from autograde.tree.figure import Figure, Overlay

MAX_QUESTIONS = 3000
_TEXT_WIDTH_IN_POINTS = 450
_CHARACTERS_QUOTED = 10
# What pdfLaTeX can set beyond Latin-1, given the lines at the top of `exam.tex`.
_ALSO_SET = "„‚œŒŸ"


def _write(contents: ExportContents, path: Path) -> None:
    picture_path = contents.templates.latex_picture_path = contents.picture_files.path_beside
    document = contents.templates.stream(
        "exam.tex",
        bank=contents,
        papers=contents.papers(),
        header=lambda paper: sheet_header(contents.cover_of(paper)),
        picture_path=picture_path,
        language_name=_language_name,
        tree=_tree,
        parts=partial(_items, contents),
        points_text=points_text,
        has_rough_work=has_rough_work,
    )
    write_text(path, document)


def _language_name(tag: str) -> str:
    """Return what LaTeX's babel is likely to call a language, such as `german`."""
    from babel import Locale

    name = Locale.parse(tag, sep="-").get_language_name("en") or ""
    return re.sub("[^a-z]", "", name.lower())


def _tree(
    figure: Figure | None, marks: Overlay | None = None, posed: Posed | None = None
) -> dict[str, Markup]:
    """Return a figure as TikZ, and in words in the hexadecimal form that `accsupp` takes.

    Templates copied from an earlier release call this even where there is no figure.
    """
    tikz = to_tikz(sheet_picture(figure, marks, posed, _TEXT_WIDTH_IN_POINTS)) if figure else ""
    words = in_words(figure, marks).encode("utf-16-be").hex().upper()
    return {"tikz": Markup(tikz), "words": Markup(words)}


def _items(contents: ExportContents, variant: Variant) -> list[SheetItem]:
    """Return the variant's items, which the `exam` class calls parts."""
    items = sheet_items(variant)
    _note_unusual_characters(contents, variant, items)
    return items


def _note_unusual_characters(
    contents: ExportContents, variant: Variant, items: list[SheetItem]
) -> None:
    cover, posed = contents.cover, variant.question.posed
    texts = [cover.title, cover.subtitle, cover.instructions, variant.title, *variant.texts]
    texts += [*cover.header.lines, *cover.header.fields, *variant.question.explanation.notes]
    texts += [text for item in items for text in (item.label, *item.options, *item.reasons)]
    if posed.figure:
        texts += [*posed.figure.names, *posed.figure.moves]
    if characters := "".join(c for c in beyond_latin(" ".join(texts)) if c not in _ALSO_SET):
        contents.note(
            f"pdflatex may not be able to set '{characters[:_CHARACTERS_QUOTED]}'. If so, use "
            "lualatex, and choose a font that has them."
        )


FORMAT = Format(_write, ".tex", most=MAX_QUESTIONS)
