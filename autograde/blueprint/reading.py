"""Turning a checked blueprint into the specs of its questions."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from autograde.blueprint import schema
from autograde.blueprint.checking import Location, Source, check
from autograde.errors import AutogradeError, BlueprintError, quote, suggest
from autograde.exam.records import PAPER_SIZES, Printing
from autograde.generate.checks import catches, high_leaf_shortfall
from autograde.generate.refusals import check_trap_fits
from autograde.generate.request import Constraints, Request, check_trap_names, make_request
from autograde.kinds import all_kinds
from autograde.kinds.spec import Ask, Kind, Spec
from autograde.search.mistakes import PARTS
from autograde.search.rules import Rules, Ties, read_ends, read_exact, settle
from autograde.search.solution import solve_tree
from autograde.tables.decoding import decode
from autograde.tree.model import CHANCE, Tree
from autograde.tree.notation import parse_tree

MAX_BYTES = 1_000_000
MAX_QUESTIONS = 100
MAX_POINTS = 1000
MAX_TITLE = 200
MAX_TEXT = 10_000

_SHAPING_KEYS = [f.name for f in fields(Constraints) if f.name not in ("traps", "turns")]


@dataclass(frozen=True)
class Blueprint:
    """`places` says where each question is in the file, for messages."""

    text: str
    title: str
    subtitle: str
    instructions: str
    printing: Printing
    specs: tuple[Spec, ...]
    places: tuple[str, ...]


class _KeyFault(Exception):
    """A fault in one key of a question."""

    def __init__(self, message: str, *keys: str) -> None:
        super().__init__(message)
        self.keys = keys


def load_blueprint(path: Path) -> Blueprint:
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise BlueprintError(f"{path} is over the limit of {MAX_BYTES:,} bytes for a blueprint.")
    text, guessed = decode(data, str(path))
    if guessed:
        raise BlueprintError(f"{path} is not UTF-8 text. Save it again with the UTF-8 encoding.")
    return read_blueprint(re.sub(r"\r\n?", "\n", text), str(path))


def read_blueprint(text: str, name: str, ties: Mapping[str, Ties] | None = None) -> Blueprint:
    """`ties` replaces the tie rule of some questions, by id."""
    source = Source(text, name)
    document = check(source)
    if not 1 <= len(document.question) <= MAX_QUESTIONS:
        raise BlueprintError(
            f"{name} has {len(document.question)} questions. "
            f"Give it from 1 to {MAX_QUESTIONS} [[question]] tables."
        )
    for key, most in (("title", MAX_TITLE), ("subtitle", MAX_TITLE), ("instructions", MAX_TEXT)):
        if len(getattr(document, key)) > most:
            raise source.refuse((key,), f"{key} is over the limit of {most:,} characters.")
    paper = document.print.paper.lower()
    if paper not in PAPER_SIZES:
        message = f"paper cannot be {quote(paper)}. {suggest(paper, PAPER_SIZES)}"
        raise source.refuse(("print", "paper"), message)

    specs: list[Spec] = []
    for index, table in enumerate(document.question):
        here: Location = ("question", index)
        try:
            specs.append(_spec(table, document, index, ties or {}))
        except _KeyFault as fault:
            raise source.refuse((*here, *fault.keys), str(fault)) from None
        except AutogradeError as error:
            raise source.refuse(here, str(error)) from None
        if any(spec.id.lower() == specs[-1].id.lower() for spec in specs[:-1]):
            raise source.refuse((*here, "id"), f"the id {specs[-1].id} is used twice. Change one.")
    printing = Printing(paper, document.print.large_print, document.print.duplex)
    places = tuple(f"{source.place(('question', n))[:-1]}, {s.id})" for n, s in enumerate(specs))
    return Blueprint(
        text, document.title, document.subtitle, document.instructions, printing, (*specs,), places
    )


def _spec(
    table: schema.QuestionTable, document: schema.Document, index: int, ties: Mapping[str, Ties]
) -> Spec:
    name = f"q{index + 1}" if table.id is None else table.id
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,29}", name):
        raise _KeyFault(
            f"the id {quote(name)} cannot head a column. Use up to 30 letters, digits, - and _.",
            "id",
        )
    for key, text, most in (("title", table.title, MAX_TITLE), ("text", table.text, MAX_TEXT)):
        if text and len(text) > most:
            raise _KeyFault(f"{key} is over the limit of {most:,} characters.", key)
    kind = _kind(table)
    asks = _asks(table, kind, document)
    asked = tuple(ask.name for ask in asks)
    rules = _rules(table, kind, document.conventions, asked)
    traps = tuple(
        trap
        for given in (table.traps, table.trap)
        for trap in ([given] if isinstance(given, str) else given)
    )
    try:
        check_trap_names(traps)
    except AutogradeError as error:
        raise _KeyFault(str(error), "traps" if table.traps else "trap") from None
    if ties.get(name, rules.ties) != rules.ties:
        # A trap that was chosen for one rule may not exist under the other.
        rules = replace(rules, ties=ties[name])
        traps = () if table.tree else tuple(trap for trap in traps if trap != "bound-as-value")
    turns = ",".join(table.turns) if isinstance(table.turns, list) else table.turns
    shaping = {key: value for key in _SHAPING_KEYS if (value := getattr(table, key)) is not None}
    source: Tree | Request
    if table.tree is None:
        source = make_request(Constraints(traps=traps, turns=turns, **shaping), rules, asked)
        is_flat = source.depth.high == 1
    else:
        if shaping:
            key = next(iter(shaping)).replace("_", "-")
            raise _KeyFault(f"{key} is for generated trees. Remove it, or remove tree.", key)
        source = _given_tree(table.tree, turns, rules, traps, asked)
        is_flat = source.shape.inner == 1
    if is_flat and "nodes" in asked:
        raise _KeyFault("this tree has no inner node below the root. Do not ask for nodes.", "ask")
    return Spec(
        id=name,
        kind=kind.name,
        title=table.title,
        text=table.text,
        asks=asks,
        rules=rules,
        traps=traps,
        turns=turns,
        source=source,
    )


def _kind(table: schema.QuestionTable) -> Kind:
    if table.kind and table.algorithm and table.kind != table.algorithm:
        raise _KeyFault("algorithm and kind disagree. Keep only kind.", "algorithm")
    name, kinds = _first(table.kind, table.algorithm, "alphabeta"), all_kinds()
    if name not in kinds:
        raise _KeyFault(f"there is no kind {quote(name)}. {suggest(name, kinds)}", "kind")
    return kinds[name]


def _first(*options: Any) -> Any:
    return next(option for option in options if option is not None)


def _asks(table: schema.QuestionTable, kind: Kind, document: schema.Document) -> tuple[Ask, ...]:
    entries: dict[str, Any] = kind.ask if table.ask is None else table.ask
    if not entries:
        raise _KeyFault("ask is empty. Ask for a part, as in ask = { value = 1 }.", "ask")
    asks = []
    for name, entry in entries.items():
        if name not in PARTS:
            raise _KeyFault(f"there is no part {quote(name)}. {suggest(name, PARTS)}", "ask", name)
        part = entry if isinstance(entry, schema.PartTable) else schema.PartTable(points=entry)
        layers = (part, table.scoring, document.scoring)
        share = _first(*(layer.follow_through for layer in layers), 1)
        ask = Ask(
            name=name,
            points=read_exact(f"the points for {name}", part.points),
            label=part.label,
            rule=_first(*(layer.rule for layer in layers), "partial"),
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
                raise _KeyFault(f"{name} {message}.", "ask", name)
        # A tolerance for a whole exam or question is meant for expected values, not for counts.
        is_expectation = kind.algorithm == "expectiminimax" and name in ("nodes", "value")
        asks.append(ask if is_expectation or part.tolerance else replace(ask, tolerance=0))
    return tuple(asks)


def _rules(
    table: schema.QuestionTable, kind: Kind, shared: schema.Conventions, asked: tuple[str, ...]
) -> Rules:
    asks_pruning = "pruned" in asked or "evaluated" in asked
    rules = Rules(
        algorithm=kind.algorithm,
        ties=table.ties or shared.ties or "prune",
        order=table.order or shared.order or "ltr",
        bounds_style=table.bounds_style or shared.bounds_style or "soft",
        payoff=table.payoff,
        max_sum=None if table.max_sum is None else read_exact("max-sum", table.max_sum),
        bounds=None if table.bounds is None else read_ends("bounds", table.bounds),
        pruning=kind.algorithm != "paranoid" or asks_pruning or table.pruned is not None,
    )
    if asks_pruning and not rules.prunes:
        remedy = {"maxn": "Give max-sum", "expectiminimax": "Give bounds"}
        raise _KeyFault(
            f"{kind.name} prunes nothing as it stands. "
            f"{remedy.get(kind.name, 'Use the kind alphabeta')}, or ask for other parts.",
            "ask",
        )
    return rules


def _given_tree(
    text: str, turns: str | None, rules: Rules, traps: tuple[str, ...], asked: tuple[str, ...]
) -> Tree:
    try:
        tree = parse_tree(text, turns)
        settle(rules, tree)
    except AutogradeError as error:
        raise _KeyFault(str(error), "tree") from None
    if "move" in asked and tree.shape.players[0] == CHANCE:
        raise _KeyFault("the root is a chance node, so there is no move to ask for.", "ask")
    solution = solve_tree(tree, rules)
    for trap in traps:
        check_trap_fits(trap, rules, tree, asked)
        is_missing = trap == "high-leaf" and high_leaf_shortfall(solution, 1, 0)
        if is_missing or not catches(solution, trap, asked):
            raise _KeyFault(f"this tree does not set the {trap} trap. Change one of them.", "tree")
    return tree
