"""The commands for single trees: `solve` and `generate`."""

import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import click

from autograde.cli.console import PATH, emit, json_option, options, tell
from autograde.errors import TreeError
from autograde.remedies import Message
from autograde.search.rules import CHOICES, Rules, read_ends, read_exact

MAX_FILE_BYTES = 50_000_000


class _GivenTree(NamedTuple):
    """A tree's notation, and where it was found, which is empty for one on the command line."""

    place: str
    text: str
    first_line: int = 1


def _choice(name: str, help: str, default: str | None = None) -> Any:
    """Return the option for one of the settings of `Rules` that have fixed choices."""
    kind = click.Choice(CHOICES[name.replace("-", "_")])
    return click.option(f"--{name}", type=kind, default=default, show_default=True, help=help)


_search_options = options(
    _choice("algorithm", "Default: alphabeta; maxn for vectors; expectiminimax with chance."),
    click.option("--turns", help="The repeating order of players, as in min,max or A,B,C."),
    _choice("ties", "Cut when alpha >= beta, or only when alpha > beta.", "prune"),
    _choice("order", "Search children from the left or from the right.", "ltr"),
    _choice("bounds-style", "What is written at a node that was cut.", "soft"),
    _choice("payoff", "Paranoid: the first player's payoff, or that minus the others'.", "own"),
    click.option(
        "--max-sum", metavar="N", help="Max-n: prune, given that payoffs total at most N."
    ),
    click.option("--bounds", metavar="LO..HI", help="Chance: prune, given that leaves lie here."),
    click.option(
        "--labels",
        default="",
        metavar="A,B,C|letters",
        help="Names for the inner nodes level by level, then the leaves.",
    ),
    click.option("--moves", default="", metavar="Left,Right", help="Names for the root's moves."),
    click.option("--trace", is_flag=True, help="List the steps of the search."),
    click.option("--out", type=PATH, help="Draw the tree to this .svg, .png or .pdf file."),
    click.option("--blank", is_flag=True, help="With --out, leave the solution off."),
    json_option,
)


def _take_rules(given: dict[str, Any]) -> Rules:
    """Remove the options about the search from `given`, and return them as one value."""
    max_sum, bounds = given.pop("max_sum"), given.pop("bounds")
    return Rules(
        **{name: given.pop(name) for name in CHOICES},
        max_sum=None if max_sum is None else read_exact("--max-sum", max_sum),
        bounds=None if bounds is None else read_ends("--bounds", bounds),
    )


def _given_trees(argument: str, is_flat: bool) -> list[_GivenTree]:
    """Return the trees that an argument stands for: itself, or those in a file."""
    is_file = os.path.exists(argument)  # noqa: PTH110 - Path.exists raises on a very long name
    if is_file or argument == "-":
        return _trees_in_file(argument, is_flat)
    signs = "[]{}(),\n" + (" " if is_flat else "")
    has_notation = any(character in signs for character in argument)
    has_letters = any(character.isalpha() for character in argument)
    if has_letters and not has_notation:
        raise TreeError(
            f"there is no file {argument}. Give a file, or a tree such as '[[3,5],[2,9]]'."
        )
    return [_GivenTree("", argument)]


def _trees_in_file(path: str, is_flat: bool) -> list[_GivenTree]:
    from autograde.tables.text_encoding import decode
    from autograde.tree.tree_lists import listed_trees

    name = "standard input" if path == "-" else path
    with click.open_file(path, "rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise TreeError(f"{name} is over the limit of {MAX_FILE_BYTES:,} bytes. Split it.")
    content, _ = decode(data, name)
    trees = [
        _GivenTree(f"{name}, {place}", text, first_line)
        for place, text, first_line in listed_trees(content, is_flat=is_flat)
    ]
    if not trees:
        raise TreeError(f"{name} holds no tree. Put one on each line.")
    return trees


def _read_chance_levels(text: str) -> tuple[int, ...]:
    """Read levels and ranges of them, such as `2,4..5`."""
    from autograde.generate.request import MAX_DEPTH, read_span

    levels: list[int] = []
    for piece in text.split(","):
        span = read_span("chance-levels", piece, 2, MAX_DEPTH)
        levels += range(span.low, span.high + 1)
    return tuple(levels)


def _picture_path(out: Path, number: int, count: int) -> Path:
    """Return where to draw one of `count` trees. Several get their numbers in their names."""
    return out if count == 1 else out.with_stem(f"{out.stem}-{number}")


@click.command()
@click.argument("tree")
@click.option(
    "--when-pruned", metavar="LEAF", help="The values of the unknown that prune this leaf."
)
@click.option("--branching", help="TREE is only leaves. Children per node: 2, or per level 3,2,2.")
@_search_options
def solve(
    tree: str,
    turns: str | None,
    when_pruned: str | None,
    branching: str | None,
    labels: str,
    moves: str,
    trace: bool,
    out: Path | None,
    blank: bool,
    as_json: bool,
    **given: Any,
) -> None:
    """Solve a tree exactly.

    TREE is text such as '[[3,12,8],[2,4,6]]', a file of trees, or - for standard input. In a
    file each tree starts on a new line, and may run over several. A tree may also be written as
    lists with names, as ((3 5) (2 9)), as a dictionary of children, or as an indented outline.
    """
    from autograde.cli.solution_output import show, show_range, solution_json
    from autograde.tree.notation import parse_with_unknown
    from autograde.workflow.solve import draw, find_when_pruned, naming_of, solve

    if when_pruned is not None and (trace or out):
        raise click.UsageError("--when-pruned cannot go with --trace or --out.")
    rules = _take_rules(given)
    trees = _given_trees(tree, is_flat=branching is not None)
    has_failed = False
    for number, (place, text, line) in enumerate(trees, 1):
        try:
            if when_pruned is not None:
                reading = parse_with_unknown(text, turns, branching=branching, first_line=line)
                found = find_when_pruned(reading, when_pruned, rules, naming_of(labels, moves))
                if as_json:
                    emit({"range": [interval.as_json() for interval in found.intervals]})
                else:
                    show_range(found.name, found.letter, found.intervals)
                continue
            solution = solve(
                text,
                rules,
                turns=turns,
                branching=branching,
                labels=labels,
                moves=moves,
                first_line=line,
            )
            if out:
                draw(solution, _picture_path(out, number, len(trees)), blank=blank)
            if as_json:
                emit(solution_json(solution, trace))
            else:
                show(solution, trace, heading=place if len(trees) > 1 else "")
        except TreeError as error:
            # One bad tree in a file does not stop the others.
            tell([Message(place, ": ", error.message) if place else error.message], "Error")
            has_failed = True
    if has_failed:
        sys.exit(1)


@click.command()
@click.option("--kind", type=click.Choice(CHOICES["algorithm"]), help="[default: alphabeta]")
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
@click.option("--count", type=int, default=1, show_default=True, help="How many trees.")
@click.option("--seed", help="The same seed gives the same trees. [default: random]")
@_search_options
def generate(
    kind: str | None,
    count: int,
    seed: str | None,
    chance_levels: str | None,
    labels: str,
    moves: str,
    trace: bool,
    out: Path | None,
    blank: bool,
    as_json: bool,
    **given: Any,
) -> None:
    """Print random trees that meet constraints."""
    from autograde.cli.solution_output import show, solution_json
    from autograde.generate.request import Constraints
    from autograde.generate.stream import new_seed
    from autograde.tree.names import named
    from autograde.tree.notation import write_named_tree, write_tree
    from autograde.workflow.generate import generate_trees
    from autograde.workflow.solve import draw, naming_of

    if kind and given["algorithm"] not in (None, kind):
        raise click.UsageError("--kind and --algorithm disagree. Give only one.")
    given["algorithm"] = kind or given["algorithm"]
    rules = _take_rules(given)
    if chance_levels is not None:
        given["chance_levels"] = _read_chance_levels(chance_levels)
    used = new_seed() if seed is None else seed
    solutions = generate_trees(Constraints(**given), rules, seed=used, count=count)
    if seed is None:
        tell([f"the seed is {used}. Give --seed {used} for the same trees again."])
    naming = naming_of(labels, moves)
    for number, unnamed in enumerate(solutions, 1):
        solution = replace(unnamed, tree=named(unnamed.tree, naming))
        if out:
            draw(solution, _picture_path(out, number, count), blank=blank)
        notation = write_named_tree(solution.tree)
        if as_json:
            emit(
                {"tree": write_tree(solution.tree), **solution_json(solution, trace), "seed": used}
            )
        elif count == 1 or trace:
            show(solution, trace, heading=notation)
        else:
            click.echo(notation)
