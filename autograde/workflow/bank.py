"""The `bank` job: finding recipes in the question bank, and trying one out."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from autograde.blueprint.recipes import Recipe, find_recipe, load_recipes
from autograde.errors import BlueprintError, ExamError, quote, suggest
from autograde.exam.folder import refuse_own_file
from autograde.files import AnyPath, replacing
from autograde.language import speaking
from autograde.parallel import no_progress
from autograde.question.model import Question

if TYPE_CHECKING:
    from autograde.exam.store import Store


def recipes(
    *,
    folders: Sequence[AnyPath] = (),
    topic: str | None = None,
    difficulty: str | None = None,
    kind: str | None = None,
    search: str = "",
    bank: str | None = None,
) -> list[Recipe]:
    """Return the shipped recipes and those in `folders`, less any that a filter leaves out.

    `search` is looked for in all of a recipe's text. `bank` is the name of its file.
    """
    known = list(load_recipes(map(Path, folders)).values())
    found = [recipe for recipe in known if _mentions(recipe, search)]
    for attribute, wanted in {"topic": topic, "difficulty": difficulty, "kind": kind}.items():
        if wanted is None:
            continue
        in_use = sorted({getattr(recipe, attribute) for recipe in known} - {""})
        if wanted not in in_use:
            raise BlueprintError(
                f"no recipe has the {attribute} {quote(wanted)}. {suggest(wanted, in_use)}"
            )
        found = [recipe for recipe in found if getattr(recipe, attribute) == wanted]
    return [recipe for recipe in found if bank is None or recipe.path.stem == bank]


def _mentions(recipe: Recipe, search: str) -> bool:
    text = f"{recipe.name} {recipe.summary} {recipe.source} {recipe.keys}"
    return search.casefold() in text.casefold()


def preview(
    name: str,
    *,
    folders: Sequence[AnyPath] = (),
    seed: str | None = None,
    out: AnyPath | None = None,
) -> tuple[Recipe, Question]:
    """Return a recipe and one variant of it. With `out`, also print its worksheet and its key."""
    # Listing the recipes should not wait for the code that issues papers.
    from autograde.workflow.sources import issued_in_passing, recipe_blueprint

    recipe = find_recipe(name, load_recipes(map(Path, folders)))
    if out is not None:
        if Path(out).suffix.lower() != ".pdf":
            raise ExamError(f"{out} is not a name for a PDF. End it with .pdf.")
        refuse_own_file(Path(out))
    blueprint = recipe_blueprint(recipe)
    papers, jobs = 1, 1
    with issued_in_passing(blueprint, str(recipe.path), papers, seed, jobs, no_progress) as store:
        if out is not None:
            _print_only_paper(store, Path(out), title=name)
        return recipe, store.question(paper=1, position=0)


def _print_only_paper(store: "Store", out: Path, *, title: str) -> None:
    from autograde.drawing.pdf import write_pdf
    from autograde.printing.pages import PageComposer
    from autograde.printing.print_runs import answer_key, worksheet

    composer = PageComposer(replace(store.exam.printing, duplex=False), dict(store.pictures))
    [paper] = store.papers()
    with speaking(store.exam.language), replacing(out) as draft:
        pages = chain(worksheet(store, composer, paper), answer_key(store, composer, paper))
        write_pdf(draft, pages, title)
