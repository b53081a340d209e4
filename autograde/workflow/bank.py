"""Finding recipes in the question bank, and trying one out."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from msgspec.structs import replace

from autograde.blueprint.recipes import Recipe, find_recipe, load_recipes
from autograde.errors import BlueprintError, ExamError, quote, suggest
from autograde.exam.folder import refuse_own_file
from autograde.files import AnyPath, replacing
from autograde.parallel import no_progress
from autograde.question.model import Question


def recipes(
    *,
    folders: Sequence[AnyPath] = (),
    topic: str | None = None,
    difficulty: str | None = None,
    kind: str | None = None,
    search: str = "",
) -> list[Recipe]:
    """The shipped recipes and those in `folders`, less any that a filter leaves out."""
    known = found = list(load_recipes(map(Path, folders)).values())
    for key, wanted in (("topic", topic), ("difficulty", difficulty), ("kind", kind)):
        if wanted is not None:
            if wanted not in (used := sorted({getattr(recipe, key) for recipe in known} - {""})):
                raise BlueprintError(
                    f"no recipe has the {key} {quote(wanted)}. {suggest(wanted, used)}"
                )
            found = [recipe for recipe in found if getattr(recipe, key) == wanted]
    return [
        recipe
        for recipe in found
        if search.casefold()
        in f"{recipe.name} {recipe.summary} {recipe.source} {recipe.keys}".casefold()
    ]


def preview(
    name: str,
    *,
    folders: Sequence[AnyPath] = (),
    seed: str | None = None,
    out: AnyPath | None = None,
) -> tuple[Recipe, Question]:
    """A recipe and one variant of it. With `out`, also a PDF of its worksheet and its key."""
    from autograde.drawing.pdf import write_pdf
    from autograde.printing.pages import PageComposer
    from autograde.printing.print_runs import answer_key, worksheet
    from autograde.workflow.sources import issued_in_passing, recipe_blueprint

    recipe = find_recipe(name, load_recipes(map(Path, folders)))
    if out is not None:
        if Path(out).suffix.lower() != ".pdf":
            raise ExamError(f"{out} is not a name for a PDF. End it with .pdf.")
        refuse_own_file(Path(out))
    with issued_in_passing(
        recipe_blueprint(recipe), str(recipe.path), 1, seed, 1, no_progress
    ) as store:
        if out is not None:
            press, [paper] = (
                PageComposer(replace(store.exam.printing, duplex=False)),
                store.papers(),
            )
            pages = chain(worksheet(store, press, paper), answer_key(store, press, paper))
            with replacing(Path(out)) as draft:
                write_pdf(draft, pages, name)
        return recipe, store.question(1, 0)
