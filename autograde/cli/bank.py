"""`bank` and `audit`."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from autograde.cli.console import PATH, emit, jobs_option, json_option, progress_bar
from autograde.resources import banks, presets
from autograde.words import counted

if TYPE_CHECKING:
    from autograde.analysis.fairness import Fairness
    from autograde.blueprint.recipes import Recipe
    from autograde.question.model import Question


def _table(header: tuple[str, ...], rows: list[tuple[str, ...]], numbers: bool = False) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False)
    for position, title in enumerate(header):
        is_last = position == len(header) - 1
        table.add_column(
            title, justify="right" if numbers and position else "left", no_wrap=not is_last
        )
    for row in rows:
        table.add_row(*map(Text, row))
    Console(width=None if sys.stdout.isatty() else 140).print(table)


def _toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_toml(entry)}" for key, entry in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False)


def _show(recipe: "Recipe", question: "Question") -> None:
    from autograde.display.figure_text import describe
    from autograde.fields.pick_field import OPTION_LETTERS

    click.echo(
        f"# {recipe.path.name}. To use it, write recipe = {_toml(recipe.name)} in a [[question]]."
    )
    for key, value in recipe.keys.items():
        click.echo(f"{key} = {_toml(value)}")
    posed = question.posed
    click.echo(f"\nOne variant: {posed.title}\n")
    click.echo(click.wrap_text("\n\n".join(posed.texts), preserve_paragraphs=True) + "\n")
    for sentence in describe(posed.figure):
        click.echo(f"  {sentence}")
    for item in posed.items:
        click.echo(f"\n{item.label}")
        for letter, option in zip(OPTION_LETTERS, item.options, strict=False):
            click.echo(f"  ({letter}) {option}")
        click.echo("  " + "; ".join(f"{p}: {question.key.accepted[p][0]}" for p in item.parts))


@click.command()
@click.argument("name", required=False)
@click.option("--topic", help="Only recipes on this topic.")
@click.option("--difficulty", help="Only easy, medium or hard ones.")
@click.option("--kind", help="Only those of this kind.")
@click.option("--search", default="", metavar="TEXT", help="Only those that mention this.")
@click.option("--folder", "folders", type=PATH, multiple=True, help="A folder of your own recipes.")
@click.option("--out", type=PATH, help="With NAME, write its worksheet and key to this PDF.")
@click.option("--seed", help="With NAME, the same seed gives the same variant. [default: random]")
@json_option
def bank(name: str | None, out: Path | None, seed: str | None, as_json: bool, **given: Any) -> None:
    """List the recipes of the question bank, or preview the one called NAME."""
    from autograde.workflow import bank as browsing

    if name is not None and name not in banks():
        from autograde.display.spreadsheets import key_cells

        recipe, question = browsing.preview(name, folders=given["folders"], seed=seed, out=out)
        if as_json:
            answers = key_cells(question.posed, question.key)
            emit(
                recipe.as_json() | {"keys": recipe.keys, "tree": question.tree, "answers": answers}
            )
        else:
            _show(recipe, question)
            click.echo(f"\nWrote {out}." if out else "\nGive --out preview.pdf to see it printed.")
        return
    if out or seed:
        raise click.UsageError("--out and --seed go with the NAME of a recipe.")
    found = [recipe for recipe in browsing.recipes(**given) if name in (None, recipe.path.stem)]
    if as_json:
        for recipe in found:
            emit(recipe.as_json())
        return
    if found:
        rows: list[tuple[str, ...]] = [(r.name, r.topic, r.difficulty, r.summary) for r in found]
        _table(("Recipe", "Topic", "Difficulty", "Asks"), rows)
    click.echo(f"\n{counted(len(found), 'recipe')}. `autograde bank NAME` previews one.")
    click.echo(f"Banks, for export and audit: {', '.join(banks())}.")
    click.echo(f"Presets, for init: {', '.join(presets())}.")


def _report(found: "Fairness") -> None:
    least, median, most = found.work
    spread = f"{least} in every variant"
    if least < most:
        spread = f"{least} to {most}, median {median:g}"
    click.secho(f"{found.question} ({found.kind})", bold=True)
    click.echo(
        f"Variants: {found.variants:,}, of which {found.different:,} differ. Work: {spread}."
    )
    if found.shared:
        shares = ", ".join(f"{part} {share:.0f}%" for part, share in found.shared.items())
        click.echo(f"Two students have the same answer: {shares}.")
    rows: list[tuple[str, ...]] = [
        (s.name, f"{s.points:.0f}%", "" if s.move is None else f"{s.move:.0f}%")
        for s in found.shortcuts
    ]
    if rows:
        _table(("Shortcut", "Of the points", "Move right"), rows, numbers=True)
    for warning in found.warnings:
        click.secho(f"Warning: {warning}", fg="yellow")
    click.echo()


@click.command()
@click.argument("source")
@click.option(
    "--variants",
    type=click.IntRange(1),
    help="Variants to try. [default: 600, or an exam's papers]",
)
@click.option("--seed", help="Another sample of a blueprint's variants.")
@click.option("--strict", is_flag=True, help="Exit with 1 if there is any warning.")
@jobs_option
@json_option
def audit(source: str, strict: bool, as_json: bool, **given: Any) -> None:
    """Show whether questions are fair: equal work, shared answers, and what shortcuts score.

    SOURCE is an exam folder, a blueprint, or the name of a bank, a preset or a recipe.
    """
    from autograde.workflow import audit as auditing

    with progress_bar() as progress:
        reports = auditing.audit(source, progress=progress, **given)
    for found in reports:
        emit(found.as_json()) if as_json else _report(found)
    warnings = sum(len(found.warnings) for found in reports)
    if not as_json:
        click.echo("Work counts the leaves that the search reads, or a game's positions.")
        click.echo(f"{counted(len(reports), 'question')}, {counted(warnings, 'warning')}.")
    sys.exit(int(strict and bool(warnings)))
