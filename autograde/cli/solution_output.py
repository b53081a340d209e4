"""A solved tree as text."""

import sys
from typing import Any

import click

from autograde.authoring import wording
from autograde.search.node_text import NOT_REACHED, written
from autograde.search.solution import Solution
from autograde.tree.intervals import Interval
from autograde.tree.model import player_name
from autograde.tree.numbers import plain
from autograde.tree.trace import narrate
from autograde.words import listed

_ASCII = str.maketrans(
    {"├": "|", "│": "|", "└": "`", "─": "-", "α": "alpha", "β": "beta", "∞": "inf"}
    | {"≤": "<=", "≥": ">=", "×": "*"}
)


def solution_json(solution: Solution, with_trace: bool) -> dict[str, Any]:
    record = solution.as_json()
    if with_trace:
        record["trace"] = [text for _, text in _steps(solution)]
    return record


def _steps(solution: Solution) -> list[tuple[int, str]]:
    return narrate(solution.trace, solution.game.shape, solution.rules.order)


def show(solution: Solution, with_trace: bool, heading: str) -> None:
    lines = [heading] if heading else []
    lines += [*_tree_lines(solution), "", *_summary(solution)]
    if with_trace:
        lines += ["", *("  " * depth + text for depth, text in _steps(solution))]
    _echo("\n".join(lines) + "\n" * bool(heading))


def show_range(label: str, letter: str, intervals: list[Interval]) -> None:
    values = listed([interval.describe(letter) for interval in intervals], "or")
    _echo(f"{label} is pruned for {values or f'no {letter}'}.")


def _echo(text: str) -> None:
    is_unicode = (sys.stdout.encoding or "utf-8").lower().startswith("utf")
    click.echo(text if is_unicode else text.translate(_ASCII))


def _tree_lines(solution: Solution) -> list[str]:
    tree, shape = solution.tree, solution.tree.shape
    values, line = written(solution.work, solution.rules.bounds_style), set(solution.best_line())
    cut = {cutoff.node for cutoff in solution.work.cutoffs if cutoff.skipped}
    lines = []

    def add(node: int, lead: str, indent: str, edge: str) -> None:
        is_read = solution.work.values[node] is not None
        if node < shape.inner:
            value = "" if values[node] == NOT_REACHED else f" {values[node]}"
            text = f"{shape.ids[node]} {player_name(shape.players[node])}{value}"
        else:
            text = f"{shape.ids[node]} {plain(tree.leaves[node - shape.inner])}"
        note = "  (pruned)" if not is_read else "  (cut)" * (node in cut) + " *" * (node in line)
        lines.append(lead + click.style(edge + text + note, bold=node in line, dim=not is_read))
        children = shape.children[node] if node < shape.inner else ()
        for position, child in enumerate(children):
            odds = tree.odds[node] if tree.odds else ()
            tag = f"p = {odds[position]}: " if odds else f"move {position + 1}: " * (node == 0)
            is_last = position == len(children) - 1
            add(
                child,
                indent + ("└── " if is_last else "├── "),
                indent + ("    " if is_last else "│   "),
                tag,
            )

    add(0, "", "", "")
    return lines


def _summary(solution: Solution) -> list[str]:
    rules, tree = solution.rules, solution.tree
    lines = [f"Value: {plain(solution.value)}"]
    if solution.best_moves:
        lines.append(f"Best move: {listed(solution.best_moves, 'or')} (* marks best play)")
        lines.append(f"Exact values of the moves: {', '.join(map(plain, solution.move_values))}")
    if rules.prunes:
        lines.append(f"Pruned: {' '.join(solution.pruned_leaves) or 'none'}")
    lines.append(f"Evaluated: {solution.evaluated} of {tree.shape.leaf_count} leaves")
    conventions = [f"Algorithm: {rules.algorithm}."]
    if rules.algorithm == "paranoid":
        conventions.append(wording.paranoid_rule(tree, rules))
    if rules.algorithm == "maxn":
        conventions.append(wording.maxn_ties(rules))
    if rules.is_alphabeta:
        conventions.append(wording.alphabeta_rule(rules))
    elif rules.prunes:
        conventions.append((wording.bounded_rule if rules.bounds else wording.shallow_rule)(rules))
    return [*lines, " ".join(conventions)]
