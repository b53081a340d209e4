"""A LaTeX document for the `exam` class, whose questions can each be copied into another."""

from functools import partial
from pathlib import Path
from typing import Any

from markupsafe import Markup

from autograde.display.solution_text import in_words, node_name
from autograde.drawing.figure import draw_within, minus
from autograde.drawing.tikz import beyond_latin, to_tikz
from autograde.exports.contents import ExportContents
from autograde.exports.export_format import Format
from autograde.exports.output_files import write_text
from autograde.exports.variants import Variant
from autograde.question.scoring_note import scoring_note
from autograde.tree.figure import Figure, Overlay
from autograde.tree.numbers import exact

MAX_QUESTIONS = 3000
_TEXT_WIDTH_IN_POINTS = 450
_CHARACTERS_QUOTED = 10


def _write(contents: ExportContents, path: Path) -> None:
    document = contents.templates.stream(
        "exam.tex",
        bank=contents,
        papers=contents.papers(),
        tree=_tree,
        parts=partial(_items, contents),
    )
    write_text(path, document)


def _tree(figure: Figure | None, marks: Overlay | None = None) -> dict[str, Markup]:
    """Return a figure as TikZ, and in words in the hexadecimal form that `accsupp` takes.

    Templates copied from an earlier release call this even where there is no figure.
    """
    tikz = to_tikz(draw_within(figure, marks, _TEXT_WIDTH_IN_POINTS)) if figure else ""
    words = in_words(figure, marks).encode("utf-16-be").hex().upper()
    return {"tikz": Markup(tikz), "words": Markup(words)}


def _items(contents: ExportContents, variant: Variant) -> list[dict[str, Any]]:
    """Return what `exam.tex` needs of each item, which the `exam` class calls a part."""
    _note_unusual_characters(contents, variant)
    posed = variant.question.posed
    return [
        {
            "points": exact(item.points),
            "label": f"{item.label} {scoring_note(item)}".strip(),
            "options": [minus(text) for text in item.options],
            "captions": [node_name(posed.figure, caption) for caption in item.captions],
            "is_on_tree": bool(item.nodes),
            "answer": variant.answer(item),
        }
        for item in posed.items
    ]


def _note_unusual_characters(contents: ExportContents, variant: Variant) -> None:
    cover, posed = contents.cover, variant.question.posed
    texts = [cover.title, cover.subtitle, cover.instructions, variant.title, *variant.texts]
    texts += [text for item in posed.items for text in (item.label, *item.options)]
    texts += variant.question.explanation.notes
    if posed.figure:
        texts += posed.figure.names
    if characters := beyond_latin(" ".join(texts)):
        contents.note(
            f"pdflatex may not be able to set '{characters[:_CHARACTERS_QUOTED]}'. If so, use "
            "lualatex, and choose a font that has them."
        )


FORMAT = Format(_write, ".tex", most=MAX_QUESTIONS)
