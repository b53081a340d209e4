"""A question as JSON, for the JSON export and for the service's API. Nodes go by their ids."""

from typing import Any

from autograde.display.figure_text import describe
from autograde.display.spreadsheets import key_cells
from autograde.exam.records import Paper
from autograde.question.model import Item, Posed, Question
from autograde.question.scoring_note import scoring_note
from autograde.tree.figure import Figure

JSON_VERSION = 1


def question_json(paper: Paper, question: Question) -> dict[str, Any]:
    """Return one variant with its key and its solution, as a line of the JSON export holds it."""
    posed, key = question.posed, question.key
    return {
        "version": JSON_VERSION,
        "student": paper.student,
        "name": paper.name,
        "paper": paper.code,
        **posed_json(posed),
        "tree": question.tree,
        "solution": question.explanation.notes,
        "answers": key_cells(posed, key),
        "accepted": {f"{posed.id}.{part}": list(texts) for part, texts in key.accepted.items()},
    }


def posed_json(posed: Posed) -> dict[str, Any]:
    """Return what a student is shown of a question. With no figure, `figure` is None."""
    figure = posed.figure
    return {
        "question": posed.id,
        "kind": posed.kind,
        "title": posed.title,
        "text": list(posed.texts),
        "players": list(figure.players) if figure else [],
        "figure": _figure_json(figure) if figure else None,
        "description": describe(figure),
        "points": {item.name: item.points for item in posed.items},
        "items": [_item_json(posed.id, item) for item in posed.items],
    }


def _item_json(question_id: str, item: Item) -> dict[str, Any]:
    return {
        "name": item.name,
        "label": item.label,
        "field": item.field.tag,
        "columns": [f"{question_id}.{part}" for part in item.parts],
        "options": item.options,
        "note": scoring_note(item),
    }


def _figure_json(figure: Figure) -> dict[str, Any]:
    """Return a figure as JSON, with `names` only if its nodes have names of their own."""
    ids = figure.shape.ids
    children = {
        ids[node]: [ids[child] for child in own] for node, own in enumerate(figure.children)
    }
    found = {
        "children": children,
        "odds": {node: odds for node, odds in zip(ids, figure.odds, strict=False) if odds},
        "leaves": figure.leaves,
        "shaded": [ids[leaf] for leaf in figure.shaded],
        "estimates": {
            node: text for node, text in zip(ids, figure.estimates, strict=False) if text
        },
        "positions": dict(zip(ids, figure.states, strict=False)),
    }
    if figure.names != ids:
        found["names"] = dict(zip(ids, figure.names, strict=True))
    return found
