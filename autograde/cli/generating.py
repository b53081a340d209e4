"""The `generate` command."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, get_args

import click
from click.core import ParameterSource

from autograde.cli.console import emit, tell
from autograde.cli.tree_options import picture_path, search_options, take_rules
from autograde.search.rules import Algorithm

if TYPE_CHECKING:
    from autograde.question.model import Question

# These kinds are no more than their search, so their trees need no question.
_SEARCHES = get_args(Algorithm)
# These are keys of a question, but `--set` could do nothing with them.
_NOT_SETTINGS = ("", "kind", "id", "recipe", "same-tree", "pool")


class _Output(NamedTuple):
    """How the trees are to be shown."""

    tree_count: int
    trace: bool
    out: Path | None
    blank: bool
    as_json: bool


def _read_chance_levels(text: str) -> tuple[int, ...]:
    """Read levels and ranges of them, such as `2,4..5`."""
    from autograde.generate.request import MAX_DEPTH, read_span

    levels: list[int] = []
    for piece in text.split(","):
        span = read_span("chance-levels", piece, 2, MAX_DEPTH)
        levels += range(span.low, span.high + 1)
    return tuple(levels)


@click.command()
@click.option("--kind", help="A search, or any kind of question with a tree. [default: alphabeta]")
@click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="KEY=VALUE",
    help="One of the kind's own blueprint keys, such as limit=1.",
)
@click.option("--branching", help="Children per node: 3, a range 2..4, or per level 3,2,2.")
@click.option("--depth", help="Plies to the deepest leaf; a range such as 2..4 makes it ragged.")
@click.option("--leaves", metavar="N|LO..HI", help="How many leaves a random shape has.")
@click.option("--values", metavar="LO..HI", help="The range of the leaves.")
@click.option(
    "--distinct/--no-distinct", default=None, help="All leaves differ, or some are equal."
)
@click.option("--pruned", metavar="K|LO..HI", help="How many leaves the search prunes.")
@click.option(
    "--single-best/--no-single-best", default=True, help="Only one move is best (default)."
)
@click.option(
    "--trap",
    "traps",
    multiple=True,
    metavar="NAME[=RATE]",
    help="A mistake that must go wrong, on all the trees or on a share of them.",
)
@click.option("--high-leaves", type=int, help="high-leaf: how many top leaves are out of reach.")
@click.option("--margin", type=int, help="high-leaf: the least by which they beat the value.")
@click.option("--players", type=int, help="Payoffs in each leaf, for maxn and paranoid.")
@click.option("--chance-levels", metavar="2,4", help="The levels of chance nodes; the root is 1.")
@click.option(
    "--count", "tree_count", type=int, default=1, show_default=True, help="How many trees."
)
@click.option("--seed", help="The same seed gives the same trees. [default: random]")
@search_options
def generate(kind: str | None, settings: tuple[str, ...], seed: str | None, **given: Any) -> None:
    """Print random trees that meet constraints.

    With a --kind that asks more than a search, print each tree with its question and answers.
    """
    from autograde.generate.stream import new_seed

    output = _Output(**{name: given.pop(name) for name in _Output._fields})
    if given["chance_levels"] is not None:
        given["chance_levels"] = _read_chance_levels(given["chance_levels"])
    used = new_seed() if seed is None else seed
    if (kind or given["algorithm"]) in (None, *_SEARCHES) and not settings:
        _show_trees(kind, given, used, output)
    else:
        keys = {**_as_keys(given), **dict(map(_read_setting, settings))}
        _show_questions(kind or given["algorithm"] or "alphabeta", keys, used, output)


def _tell_new_seed(seed: str) -> None:
    if click.get_current_context().params["seed"] is None:
        tell([f"the seed is {seed}. Give --seed {seed} for the same trees again."])


def _show_trees(kind: str | None, given: dict[str, Any], seed: str, output: _Output) -> None:
    from autograde.cli.solution_output import show, solution_json
    from autograde.generate.request import Constraints
    from autograde.tree.names import named
    from autograde.tree.notation import write_named_tree, write_tree
    from autograde.workflow.generate import generate_trees
    from autograde.workflow.solve import draw, naming_of

    if kind and given["algorithm"] not in (None, kind):
        raise click.UsageError("--kind and --algorithm disagree. Give only one.")
    given["algorithm"] = kind or given["algorithm"]
    count, trace, out, blank, as_json = output
    rules, naming = take_rules(given), naming_of(given.pop("labels"), given.pop("moves"))
    solutions = generate_trees(Constraints(**given), rules, seed=seed, count=count)
    _tell_new_seed(seed)
    for number, unnamed in enumerate(solutions, 1):
        solution = replace(unnamed, tree=named(unnamed.tree, naming))
        if out:
            draw(solution, picture_path(out, number, count), blank=blank)
        notation = write_named_tree(solution.tree)
        if as_json:
            emit(
                {"tree": write_tree(solution.tree), **solution_json(solution, trace), "seed": seed}
            )
        elif count == 1 or trace:
            show(solution, trace, heading=notation)
        else:
            click.echo(notation)


def _show_questions(kind: str, keys: dict[str, object], seed: str, output: _Output) -> None:
    from autograde.cli.question_output import show_question
    from autograde.display.question_json import posed_json
    from autograde.display.spreadsheets import key_cells
    from autograde.tree.figure import required
    from autograde.workflow.generate import generate_questions
    from autograde.workflow.pictures import write_picture

    count, trace, out, blank, as_json = output
    questions = generate_questions(kind, keys, seed=seed, count=count)
    _tell_new_seed(seed)
    for number, question in enumerate(questions, 1):
        posed, notes = question.posed, question.explanation.notes
        if out:
            overlay = None if blank else question.explanation.marks
            path, title = picture_path(out, number, count), f"Game tree {question.tree}"
            write_picture(required(posed.figure), overlay, path, title)
        if as_json:
            answers = key_cells(posed, question.key)
            line = {"tree": question.tree, **posed_json(posed), "answers": answers}
            emit(line | ({"notes": notes} if trace else {}) | {"seed": seed})
            continue
        # Behind blank leaves, the notation holds values that are no part of the question.
        if not _has_blank_leaves(question):
            click.echo(f"{question.tree}\n")
        # The tree alone would lack what the kind adds to it, such as static values or options.
        show_question(question)
        if trace:
            for note in notes:
                click.echo(f"\n{click.wrap_text(note)}")
        if number < count:
            click.echo()


def _has_blank_leaves(question: "Question") -> bool:
    """Tell whether the figure is a bare shape, with neither values nor states."""
    figure = question.posed.figure
    return figure is not None and not (any(figure.leaves) or figure.states)


def _as_keys(given: dict[str, Any]) -> dict[str, object]:
    """Return the options that were really given, as the keys of a question in a blueprint."""
    context, keys = click.get_current_context(), dict[str, object]()
    for name, value in given.items():
        if context.get_parameter_source(name) is ParameterSource.DEFAULT:
            continue
        if name == "traps":
            rated = [trap.partition("=") for trap in value]
            value = {trap: rate or 1 for trap, _, rate in rated}
        elif name in ("branching", "labels", "moves") and "," in value:
            value = [piece.strip() for piece in value.split(",")]
        keys[name.replace("_", "-")] = value
    return keys


def _read_setting(text: str) -> tuple[str, object]:
    """Read `KEY=VALUE`. The value is as in a blueprint, but a text needs no quotes."""
    key, sign, value = text.partition("=")
    if not sign:
        raise click.BadParameter(f"write {text} as KEY=VALUE.", param_hint="--set")
    key, value = key.strip(), value.strip()
    if key in _NOT_SETTINGS:
        raise click.BadParameter(f"{text} sets no key of the kind. Remove it.", param_hint="--set")
    # Without quotes, most trees would read as lists.
    if key == "tree" and not value.startswith(('"', "'")):
        return key, value
    from autograde.blueprint.blueprint_text import read_toml

    try:
        return key, read_toml(f"value = {value}", str)["value"]
    except ValueError:
        return key, value
