"""Turning one checked `[[question]]` table into its spec."""

import re
from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

from msgspec.structs import replace as changed

from autograde.authoring.spec import Ask, Case, Kind, Options, Spec
from autograde.blueprint import schema
from autograde.errors import AutogradeError, quote, suggest
from autograde.generate.refusals import check_trap_fits
from autograde.generate.request import Constraints, Request, make_request, read_traps
from autograde.generate.request_checks import sets_trap
from autograde.search.rules import Algorithm, Rules, Ties, read_ends, read_exact, settle
from autograde.search.solution import solve_tree
from autograde.tree.model import CHANCE
from autograde.tree.numbers import Number

MAX_POINTS = 1000
MAX_TITLE = 200
MAX_TEXT = 10_000

SHAPING_KEYS = [f.name for f in fields(Constraints) if f.name not in ("traps", "turns")]
_ID = r"[A-Za-z0-9][A-Za-z0-9_-]{0,29}"


class KeyFault(Exception):
    """A fault in one key of a question."""

    def __init__(self, message: str, *keys: str) -> None:
        super().__init__(message)
        self.keys = keys


def make_spec(
    kind: Kind,
    table: schema.QuestionTable,
    options: Options,
    document: schema.Document,
    index: int,
    ties: Mapping[str, Ties],
) -> Spec:
    name = _first(
        table.id, table.name if re.fullmatch(_ID, table.name or "") else None, f"q{index + 1}"
    )
    if not re.fullmatch(_ID, name):
        raise KeyFault(
            f"the id {quote(name)} cannot head a column. Use up to 30 letters, digits, - and _.",
            "id",
        )
    for key, most in (("title", MAX_TITLE), ("source", MAX_TITLE), ("text", MAX_TEXT)):
        if len(getattr(table, key) or "") > most:
            raise KeyFault(f"{key} is over the limit of {most:,} characters.", key)
    table, algorithm = _with_defaults(table, kind), _algorithm(table, kind)
    asks = _asks(table, kind, algorithm, document)
    spoils = tuple(dict.fromkeys(part for ask in asks for part in kind.parts[ask.name]))
    rules = _rules(table, algorithm, document.conventions, spoils)
    rates = _rates(table, kind)
    own = {n: habit.rate for n, habit in kind.mistakes.items() if habit.rate and not table.tree}
    own |= {trap: rates.pop(trap) for trap in kind.mistakes if trap in rates}
    if ties.get(name, rules.ties) != rules.ties:
        # A trap that was chosen for one rule may not exist under the other.
        rules = replace(rules, ties=ties[name])
        rates = {} if table.tree else {t: r for t, r in rates.items() if t != "bound-as-value"}
    turns = ",".join(table.turns) if isinstance(table.turns, list) else table.turns
    source = _source(table, kind, rules, turns, rates, spoils)
    if table.tree and any(rate != 1 for rate in rates.values()):
        raise KeyFault("a given tree sets a trap or does not. Remove the rate.", "traps")
    spec = Spec(
        id=name,
        kind=kind.name,
        title=table.title,
        text=table.text,
        asks=asks,
        rules=rules,
        traps=tuple(trap for trap, rate in rates.items() if rate == 1),
        turns=turns,
        source=source,
        spoils=spoils,
        rates={trap: rate for trap, rate in rates.items() if rate != 1} | own,
        options=options,
        credit=table.source.rstrip("."),
    )
    if kind.check:
        kind.check(spec)
    return spec


def _first(*options: Any) -> Any:
    return next(option for option in options if option is not None)


def _with_defaults(table: schema.QuestionTable, kind: Kind) -> schema.QuestionTable:
    """A kind's defaults suit its own shape, so some of them give way to the instructor's."""
    defaults = dict(kind.defaults)
    if table.branching is not None or table.depth is not None:
        defaults = {
            key: v for key, v in defaults.items() if key not in ("pruned", "values", "leaves")
        }
        if isinstance(defaults.get("branching"), list):
            defaults["branching"] = 2
        if isinstance(table.branching, list) or "," in str(table.branching):
            defaults.pop("depth", None)
    unset = (key for key in defaults if getattr(table, key) is None)
    return changed(
        table, **{k: defaults[k] for k in unset if not (table.tree and k in SHAPING_KEYS)}
    )


def _algorithm(table: schema.QuestionTable, kind: Kind) -> Algorithm:
    if table.algorithm in (None, kind.name):
        return kind.algorithm
    if table.algorithm in (known := (kind.algorithm, *kind.other_algorithms)):
        return table.algorithm
    if kind.other_algorithms:
        name = str(table.algorithm)
        raise KeyFault(f"algorithm cannot be {quote(name)}. {suggest(name, known)}", "algorithm")
    raise KeyFault("algorithm and kind disagree. Keep only kind.", "algorithm")


def _rates(table: schema.QuestionTable, kind: Kind) -> dict[str, Number]:
    traps: list[str] = []
    for given in (table.traps, table.trap):
        if isinstance(given, dict):
            traps += [f"{trap.replace('_', '-')}={rate}" for trap, rate in given.items()]
        else:
            traps += [given] if isinstance(given, str) else given
    try:
        return read_traps(traps, kind.mistakes)
    except AutogradeError as error:
        raise KeyFault(str(error), "traps" if table.traps else "trap") from None


def _source(
    table: schema.QuestionTable,
    kind: Kind,
    rules: Rules,
    turns: str | None,
    rates: dict[str, Number],
    spoils: tuple[str, ...],
) -> Case | Request | None:
    shaping = {key: value for key in SHAPING_KEYS if (value := getattr(table, key)) is not None}
    if kind.deal:
        for key in (
            *shaping,
            *(k for k in ("tree", "turns", "traps", "trap") if getattr(table, k)),
        ):
            key = key.replace("_", "-")
            raise KeyFault(f"{key} does not apply to {kind.name}. Remove it.", key)
        return None
    if rates and not spoils:
        raise KeyFault(
            f"{next(iter(rates))} cannot be a trap for these parts of {kind.name}. Remove it.",
            "traps" if table.traps else "trap",
        )
    source: Case | Request
    if table.tree is None:
        traps = tuple(f"{trap}={rate}" for trap, rate in rates.items())
        source = make_request(Constraints(traps=traps, turns=turns, **shaping), rules, spoils)
        is_flat = source.depth.high == 1
    else:
        if shaping:
            key = next(iter(shaping)).replace("_", "-")
            raise KeyFault(f"{key} is for generated trees. Remove it, or remove tree.", key)
        source = _given_tree(table.tree, kind, turns, rules, rates, spoils)
        is_flat = source.tree.shape.inner == 1
    if is_flat and "nodes" in spoils:
        raise KeyFault("this tree has no inner node below the root. Do not ask for nodes.", "ask")
    return source


def _asks(
    table: schema.QuestionTable, kind: Kind, algorithm: Algorithm, document: schema.Document
) -> tuple[Ask, ...]:
    entries: dict[str, Any] = kind.ask if table.ask is None else table.ask
    if not entries:
        raise KeyFault("ask is empty. Ask for a part, as in ask = { value = 1 }.", "ask")
    asks = []
    for name, entry in entries.items():
        if name not in kind.parts:
            advice = suggest(name, kind.parts)
            raise KeyFault(f"there is no part {quote(name)} in {kind.name}. {advice}", "ask", name)
        part = entry if isinstance(entry, schema.PartTable) else schema.PartTable(points=entry)
        layers = (part, table.scoring, document.scoring)
        share = _first(*(layer.follow_through for layer in layers), 1)
        ask = Ask(
            name=name,
            points=read_exact(f"the points for {name}", part.points),
            label=part.label,
            rule=_first(*(layer.rule for layer in layers), kind.rule),
            follow_through=read_exact("follow-through", int(share) if share in (0, 1) else share),
            tolerance=read_exact("tolerance", _first(*(layer.tolerance for layer in layers), 0)),
        )
        for is_wrong, message in (
            (not 0 < ask.points <= MAX_POINTS, f"needs points above 0, up to {MAX_POINTS:,}"),
            (not 0 <= ask.follow_through <= 1, "needs a follow-through share from 0 to 1"),
            (ask.tolerance < 0, "needs a tolerance of 0 or more"),
            (len(ask.label or "") > MAX_TITLE, f"has a label over {MAX_TITLE} characters"),
        ):
            if is_wrong:
                raise KeyFault(f"{name} {message}.", "ask", name)
        # A tolerance for a whole exam or question is meant for expected values, not for counts.
        is_expectation = algorithm == "expectiminimax" and name.endswith(("nodes", "value"))
        asks.append(ask if is_expectation or part.tolerance else replace(ask, tolerance=0))
    return tuple(asks)


def _rules(
    table: schema.QuestionTable,
    algorithm: Algorithm,
    shared: schema.Conventions,
    asked: tuple[str, ...],
) -> Rules:
    asks_pruning = "pruned" in asked or "evaluated" in asked
    rules = Rules(
        algorithm=algorithm,
        ties=table.ties or shared.ties or "prune",
        order=table.order or shared.order or "ltr",
        bounds_style=table.bounds_style or shared.bounds_style or "soft",
        payoff=table.payoff,
        max_sum=None if table.max_sum is None else read_exact("max-sum", table.max_sum),
        bounds=None if table.bounds is None else read_ends("bounds", table.bounds),
        pruning=algorithm != "paranoid" or asks_pruning or table.pruned is not None,
    )
    if asks_pruning and not rules.prunes:
        remedy = {"maxn": "Give max-sum", "expectiminimax": "Give bounds"}
        raise KeyFault(
            f"{algorithm} prunes nothing as it stands. "
            f"{remedy.get(algorithm, 'Use alphabeta')}, or ask for other parts.",
            "ask",
        )
    return rules


def _given_tree(
    text: str,
    kind: Kind,
    turns: str | None,
    rules: Rules,
    rates: dict[str, Number],
    spoils: tuple[str, ...],
) -> Case:
    try:
        case = kind.read(text, turns)
        settle(rules, case.tree)
    except AutogradeError as error:
        raise KeyFault(str(error), "tree") from None
    if "move" in spoils and case.tree.shape.players[0] == CHANCE:
        raise KeyFault("the root is a chance node, so there is no move to ask for.", "ask")
    solution = solve_tree(case.tree, rules)
    for trap in (trap for trap, rate in rates.items() if rate == 1):
        check_trap_fits(trap, rules, case.tree, spoils)
        if not sets_trap(solution, trap, spoils):
            raise KeyFault(f"this tree does not set the {trap} trap. Change one of them.", "tree")
    return case
