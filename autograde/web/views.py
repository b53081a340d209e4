"""What the templates draw: a question to answer, and one that has been marked."""

from collections.abc import Mapping
from itertools import zip_longest
from string import ascii_lowercase
from typing import Any

from markupsafe import Markup

from autograde.display.figure_text import describe
from autograde.display.solution_text import (
    closing_notes,
    diagnosis,
    in_words,
    out_of,
    right_answer,
    solved_views,
    verdict,
    working,
    working_sentences,
)
from autograde.drawing.figure import BORDER, draw_within, layout_within, minus
from autograde.drawing.layout import Box, along
from autograde.drawing.svg import to_svg
from autograde.exam.marks import PartMark
from autograde.printing.heading import points_text
from autograde.question.model import Item, Posed, Question
from autograde.question.scoring_note import scoring_note
from autograde.tree.figure import Figure, Overlay
from autograde.tree.numbers import exact

# In points, which a phone shows at about a pixel each.
_WIDTH = 380


def _place(box: Box) -> str:
    return f"{box.x + BORDER:.1f} {box.y + BORDER:.1f} {box.width:.1f} {box.height:.1f}"


def board(figure: Figure, marks: Overlay | None = None) -> dict[str, Any]:
    """A tree as SVG, with where its nodes and edges lie, so that controls can go over them."""
    layout, picture = layout_within(figure, _WIDTH), draw_within(figure, marks, _WIDTH)
    shape, nodes = figure.shape, []
    for node, label in enumerate(shape.ids):
        entry = {"label": label, "box": _place(layout.boxes[node]), "is_leaf": node >= shape.inner}
        entry["is_shaded"] = node in figure.shaded
        if node:
            edge, parent = layout.edges[node], shape.parents[node]
            x, y = along(edge, 0.3 if node in layout.tags else 0.62)
            entry |= {
                "parent": shape.ids[parent],
                "edge": " ".join(f"{a + BORDER:.1f},{b + BORDER:.1f}" for a, b in edge),
                "knob": _place(Box(x - 6, y - 6, 12, 12)),
                "move": 0 if parent else shape.move_to(node),
            }
        nodes.append(entry)
    return {
        "svg": Markup(to_svg(picture, in_words(figure, marks) if marks else "Game tree")),
        "size": f"{picture.width:.0f} {picture.height:.0f}",
        "nodes": nodes,
        "sentences": [minus(text) for text in describe(figure)],
    }


def cuts_the_tree(item: Item) -> bool:
    """Whether the item is answered by cutting edges, as a list of those or of pruned leaves."""
    return item.field.tree_role(item.name) in ("edges", "leaves")


def _choices(item: Item, figure: Figure | None) -> list[tuple[str, str]]:
    """What is stored for each option of a pick, and its label."""
    members = [] if cuts_the_tree(item) else item.field.members(figure)
    return [(member.id, minus(member.label)) for member in members]


def form(posed: Posed) -> dict[str, Any]:
    """Every answer has a control under the tree or in a node's box. The rest help fill those."""
    labels, items = posed.figure.shape.ids, []
    boxes: dict[str, str] = {}
    for item in posed.items:
        columns = [f"{posed.id}.{part}" for part in item.parts]
        boxes |= {labels[node]: column for node, column in zip(item.nodes, columns, strict=False)}
        items.append(
            {
                "label": f"{item.label} {scoring_note(item)}".strip(),
                "points": points_text(exact(item.points)),
                "columns": columns,
                "captions": item.captions,
                "on_tree": bool(item.nodes),
                "choices": _choices(item, posed.figure),
                "many": item.picks_many,
                "role": _role(item, posed),
            }
        )
    return {
        "id": posed.id,
        "title": posed.title,
        "texts": posed.texts,
        "points": points_text(sum(exact(item.points) for item in posed.items)),
        "board": board(posed.figure),
        "boxes": boxes,
        "empty": [
            labels[n]
            for n, text in enumerate(posed.figure.leaves, len(posed.figure.children))
            if not text
        ],
        "parts": items,
        "roles": {item["role"] for item in items},
    }


def _role(item: Item, posed: Posed) -> str:
    """How the tree helps to fill in the item, if it does."""
    role = item.field.tree_role(item.name)
    is_alone = sum(other.name.endswith(item.name) for other in posed.items) == 1
    return "" if role in ("root", "move") and not is_alone else role


def part_labels(questions: list[Posed]) -> dict[str, str]:
    """Return the name that the student's page gives to each column, such as `1(a) N2`."""
    labels = {}
    for number, posed in enumerate(questions, 1):
        for letter, item in zip(ascii_lowercase, posed.items, strict=False):
            captions = item.parts if item.nodes else item.captions
            for part, caption in zip_longest(item.parts, captions, fillvalue=""):
                labels[f"{posed.id}.{part}"] = f"{number}({letter}) {caption}".strip()
    return labels


def marked(question: Question, parts: Mapping[str, PartMark], *, with_key: bool) -> dict[str, Any]:
    """Without the key it has the marks alone: no right answer, no mistake and no working."""
    posed, rows = question.posed, []
    for item in posed.items:
        for part in item.parts:
            mark = parts[part]
            rows.append(
                {
                    "column": f"{posed.id}.{part}",
                    "label": item.label if part == item.parts[0] else "",
                    "caption": part if part == item.name else part.partition("-")[0],
                    "answer": mark.answer,
                    "status": mark.status,
                    "verdict": verdict(mark),
                    "marks": out_of([mark]),
                    "right": right_answer(question, item, part) if with_key else "",
                }
            )
    result = {
        "id": posed.id,
        "title": posed.title,
        "texts": posed.texts,
        "marks": out_of(list(parts.values())),
        "rows": rows,
        "with_key": with_key,
    }
    if not with_key:
        return result | {"views": [("", board(posed.figure))], "notes": [], "working": []}
    notes, step = diagnosis(question, dict(parts))
    lines = [(min(depth, 6), text, step in steps) for depth, steps, text in working(question)]
    return result | {
        "views": [
            (view.caption, board(view.figure, view.marks)) for view in solved_views(question)
        ],
        "notes": notes,
        "working": lines + [(0, note, False) for note in closing_notes(question)],
    }


def explained_json(question: Question, parts: Mapping[str, PartMark]) -> dict[str, Any]:
    posed, accepted = question.posed, question.key.accepted
    return {
        "question": posed.id,
        "accepted": {f"{posed.id}.{part}": texts for part, texts in accepted.items()},
        "diagnosis": diagnosis(question, dict(parts))[0],
        "working": working_sentences(question),
    }
