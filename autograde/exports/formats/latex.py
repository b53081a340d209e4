"""A LaTeX document for the `exam` class, whose questions can each be copied into another."""

from functools import partial
from pathlib import Path
from typing import Any

from markupsafe import Markup

from autograde.display.solution_text import in_words
from autograde.drawing.figure import draw_within, minus
from autograde.drawing.tikz import beyond_latin, to_tikz
from autograde.exports.contents import ExportContents, Format, Variant, write_text
from autograde.question.scoring_note import scoring_note
from autograde.tree.figure import Figure, Overlay
from autograde.tree.numbers import exact

MAX_QUESTIONS = 3000
_TEXT_WIDTH = 450


def _tree(figure: Figure, marks: Overlay | None = None) -> dict[str, Markup]:
    return {
        "tikz": Markup(to_tikz(draw_within(figure, marks, _TEXT_WIDTH))),
        "words": Markup(in_words(figure, marks).encode("utf-16-be").hex().upper()),
    }


def _parts(bank: ExportContents, variant: Variant) -> list[dict[str, Any]]:
    items, cover = variant.question.posed.items, bank.cover
    own = [cover.title, cover.subtitle, cover.instructions, variant.title, *variant.texts]
    if characters := beyond_latin(" ".join([*own, *(item.label for item in items)])):
        bank.note(
            f"pdflatex may not be able to set '{characters[:10]}'. If so, use lualatex, and choose "
            "a font that has them."
        )
    return [
        {
            "points": exact(item.points),
            "label": f"{item.label} {scoring_note(item)}".strip(),
            "options": [minus(text) for text in item.options],
            "captions": item.captions,
            "is_on_tree": bool(item.nodes),
            "answer": variant.answer(item),
        }
        for item in items
    ]


def _write(bank: ExportContents, path: Path) -> None:
    values = {"bank": bank, "papers": bank.papers(), "tree": _tree, "parts": partial(_parts, bank)}
    write_text(path, bank.templates.stream("exam.tex", **values))


FORMAT = Format(_write, ".tex", most=MAX_QUESTIONS)
