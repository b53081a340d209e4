"""Finding the papers to export or audit.

Their source is an exam folder, a blueprint, or the name of a shipped bank, preset or recipe.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from autograde.blueprint.loader import Blueprint, load_blueprint, read_blueprint
from autograde.blueprint.recipes import Recipe, load_recipes
from autograde.errors import ExamError, quote, suggest
from autograde.exam.folder import FILE_NAME
from autograde.exam.store import Store, create_store, open_store
from autograde.issuing.papers import MAX_PAPERS, exam_record, issue
from autograde.parallel import Progress
from autograde.resources import banks, presets


def recipe_blueprint(recipe: Recipe) -> Blueprint:
    """Return a blueprint whose one question is the recipe."""
    name = json.dumps(recipe.name, ensure_ascii=False)
    text = f"title = {name}\n[[question]]\nrecipe = {name}\n"
    return read_blueprint(
        text,
        str(recipe.path),
        recipes=json.dumps({recipe.name: recipe.keys}),
        home=recipe.path.parent,
    )


def _blueprint(source: str) -> Blueprint:
    """Return the blueprint that a source names. A file comes before anything shipped."""
    shipped = banks() | presets()
    if Path(source).is_file():
        return load_blueprint(Path(source))
    if source in shipped:
        return load_blueprint(shipped[source])
    if recipe := load_recipes().get(source):
        return recipe_blueprint(recipe)
    raise ExamError(
        f"{quote(source, 200)} is not an exam folder, a blueprint, a bank, a preset or a recipe. "
        f"{suggest(source, shipped)}"
    )


@contextmanager
def papers_of(
    source: str, variants: int | None, usual: int, seed: str | None, jobs: int, progress: Progress
) -> Iterator[Store]:
    """Open a store that holds the papers of a source.

    An exam folder gives its own store. Any other source is issued into a temporary one, as
    `variants` numbered papers, or `usual` if that is None.
    """
    if variants is not None and not 1 <= variants <= MAX_PAPERS:
        raise ExamError(f"the number of variants must be from 1 to {MAX_PAPERS:,}.")
    # A bank's name is still the bank beside a folder of that name that holds no exam.
    is_shipped = source in banks() | presets() and not Path(source, FILE_NAME).exists()
    if Path(source).is_dir() and not is_shipped:
        if seed is not None:
            raise ExamError(f"{source} is already issued, so a seed cannot apply. Leave it out.")
        with open_store(Path(source)) as store:
            if variants and variants > (count := store.paper_count()):
                raise ExamError(f"{source} has only {count:,} papers. Use its blueprint for more.")
            yield store
        return
    plan = _blueprint(source)
    with issued_in_passing(plan, source, variants or usual, seed, jobs, progress) as store:
        yield store


@contextmanager
def issued_in_passing(
    plan: Blueprint, name: str, count: int, seed: str | None, jobs: int, progress: Progress
) -> Iterator[Store]:
    """Issue `count` numbered papers into a store that is removed when the block ends."""
    record, numbers = exam_record(plan, seed), [str(number + 1) for number in range(count)]
    with TemporaryDirectory() as scratch, create_store(Path(scratch, FILE_NAME), record) as store:
        with store.transaction():
            store.pictures.add(plan.pictures)
            issue(store, name, [], numbers, jobs, progress)
        yield store
