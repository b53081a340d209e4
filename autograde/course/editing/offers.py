"""The parts and the traps that a question's form offers."""

from contextlib import suppress

from autograde.authoring.spec import Kind
from autograde.blueprint.blueprint_text import Raw
from autograde.course.editing.contents import Entry, dashed_keys
from autograde.course.editing.declared import in_words
from autograde.course.editing.tick_lists import Offer
from autograde.errors import AutogradeError
from autograde.question.lesson import Lesson
from autograde.search.mistakes import MISTAKES
from autograde.search.rules import Algorithm, Rules
from autograde.tree.model import Tree
from autograde.tree.notation import parse_tree
from autograde.tree.numbers import plain

_SEARCH_PARTS = {
    "nodes": "The value of each inner node",
    "value": "The value of the root",
    "move": "The best move",
    "pruned": "The pruned leaves",
    "evaluated": "How many leaves are read",
}
_ABOUT_PRUNING = {"pruned", "evaluated"}


def part_label(kind: Kind, name: str) -> str:
    """Return the plain name of one of a kind's parts."""
    return kind.description.parts.get(name) or _SEARCH_PARTS.get(name) or in_words(name)


def form_of(kind: Kind, ask: Raw) -> Kind:
    """Return the form of a kind that asks these parts, or the kind itself if none does."""
    with suppress(AutogradeError):
        return kind.for_items(dashed_keys(ask))
    return kind


def part_offers(kind: Kind, algorithm: Algorithm | None) -> dict[str, Offer]:
    """Return each part that a kind can ask. Minimax prunes nothing, so it has none about that."""
    return {
        name: Offer(
            part_label(kind, name),
            usual=str(form.ask.get(name, 1)),
            applies=algorithm != "minimax" or not _ABOUT_PRUNING & set(results),
        )
        for form in (kind, *kind.forms)
        for name, results in form.parts.items()
    }


def trap_offers(
    entry: Entry, kind: Kind, algorithm: Algorithm | None, ask: Raw
) -> dict[str, Offer]:
    """Return a kind's own traps, then those of the searches. One applies if a part can show it."""
    offers = {}
    for name, own in kind.traps.items():
        rate = plain(own.rate) if own.rate and entry.source != "given" else ""
        offers[name] = Offer(_title(name, own.lesson), rate, _habit(own.text))
    if algorithm is None or kind.deal or not any(kind.parts.values()):
        return offers
    parts = form_of(kind, ask).parts
    results = {result for name in dashed_keys(ask) for result in parts.get(name, ())}
    rules, tree = _stand_ins(dashed_keys(dict(kind.defaults)) | entry.keys, algorithm, results)
    for name, mistake in MISTAKES.items():
        applies = mistake.applies(rules, tree) and not results.isdisjoint(mistake.shows_on)
        offer = Offer(_title(name, mistake.lesson), "", _habit(mistake.habit), applies)
        offers.setdefault(name, offer)
    return offers


def _title(name: str, lesson: Lesson | None) -> str:
    return lesson.title if lesson else in_words(name)


def _habit(text: str) -> str:
    return f"The student {text.rstrip('.')}."


def _stand_ins(keys: Raw, algorithm: Algorithm, results: set[str]) -> tuple[Rules, Tree]:
    """Return rules and a tree of the question's sort, which is all that a mistake depends on."""
    has_chance = algorithm == "expectiminimax"
    rules = Rules(
        algorithm=algorithm,
        max_sum=1 if algorithm == "maxn" and "max-sum" in keys else None,
        bounds=(0, 1) if has_chance and "bounds" in keys else None,
        pruning=algorithm != "paranoid" or bool(results & _ABOUT_PRUNING) or "pruned" in keys,
    )
    is_two_sided = "max" in str(keys.get("turns")).lower()
    has_vectors = algorithm == "maxn" or (algorithm == "paranoid" and not is_two_sided)
    leaf = (0, 0, 0) if has_vectors else 0
    return rules, Tree(parse_tree("[0,0]").shape, (leaf,), ((1,),) if has_chance else ())
