"""Turning one checked `[[question]]` table into its spec."""

import dataclasses
import re
from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from autograde.authoring.key_faults import KeyFault, fault_of
from autograde.authoring.spec import Ask, Case, Kind, Options, Spec, Written
from autograde.blueprint import schema
from autograde.errors import quote, suggest
from autograde.generate.refusals import check_trap_fits
from autograde.generate.request import (
    Constraints,
    Request,
    check_trap_names,
    make_request,
    read_traps,
)
from autograde.generate.request_checks import sets_trap
from autograde.generate.shapes import fullest, is_fixed
from autograde.language import current_language
from autograde.search.rules import Algorithm, Rules, Ties, read_ends, read_exact, rules_for_tree
from autograde.search.solution import solve_tree
from autograde.tree.flat_leaves import nested_notation
from autograde.tree.model import CHANCE, Tree
from autograde.tree.names import Naming, named
from autograde.tree.numbers import Number

MAX_POINTS = 1000
MAX_TITLE = 200
MAX_TEXT = 10_000

# The fields of a `QuestionTable` that apply only to generated trees.
SHAPING_KEYS = [
    field.name for field in dataclasses.fields(Constraints) if field.name not in ("traps", "turns")
]
_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,29}")
_KINDS_WITH_INFINITY = ("minimax", "alphabeta")
_HOW_TO_PRUNE = {"maxn": "Give max-sum", "expectiminimax": "Give bounds"}

# The share of the variants that set each trap.
_Rates = dict[str, Number]


def make_spec(
    kind: Kind,
    table: schema.QuestionTable,
    options: Options,
    document: schema.Document,
    index: int,
    ties: Mapping[str, Ties],
) -> Spec:
    """Return the spec of the question at `index`. `ties` replaces the tie rule of some, by id.

    Raise `KeyFault` for a fault in one key, or another `AutogradeError` for the whole question.
    """
    kind = kind.for_items(table.ask or kind.ask)
    question_id = _question_id(table, index)
    for key, most in (("title", MAX_TITLE), ("source", MAX_TITLE), ("text", MAX_TEXT)):
        if len(getattr(table, key) or "") > most:
            raise KeyFault(f"{key} is over the limit of {most:,} characters.", key)
    if table.probabilities and table.same_tree is None:
        raise KeyFault("probabilities goes with same-tree. Remove it.", "probabilities")
    table = with_implied(table, kind, options)
    algorithm = _algorithm(table, kind)
    table = with_defaults(table, kind)
    asks = _asks(table, kind, algorithm, document)
    spoils = tuple(dict.fromkeys(part for ask in asks for part in kind.parts[ask.name]))
    rules = _rules(table, algorithm, document.conventions, spoils) if algorithm else Rules()

    written_rates = _rates(table, kind)
    rates = {trap: rate for trap, rate in written_rates.items() if trap not in kind.traps}
    if ties.get(question_id, rules.ties) != rules.ties:
        rules = dataclasses.replace(rules, ties=ties[question_id])
        # A trap that was chosen for one rule may not exist under the other.
        rates.pop("bound-as-value", None)
        if table.tree:
            rates.clear()

    turns = _turns(table)
    if kind.deal and not (table.tree and kind.reads_trees):
        _refuse_keys_for_trees(table, kind, rates)
        source = None
    else:
        source = _source(table, kind, rules, turns, rates, spoils)
    partial_rates = {trap: rate for trap, rate in rates.items() if rate != 1}
    if table.tree and partial_rates:
        raise KeyFault("a given tree sets a trap or does not. Remove the rate.", "traps")
    own_rates = _own_rates(table, kind, written_rates)
    spec = Spec(
        id=question_id,
        kind=kind.name,
        title=table.title,
        text=table.text,
        asks=asks,
        rules=rules,
        traps=_always_set(rates),
        turns=turns,
        source=source,
        spoils=spoils,
        rates=partial_rates | own_rates,
        default_traps=tuple(trap for trap in own_rates if trap not in written_rates),
        options=options,
        credit=table.source.rstrip("."),
        language=current_language(),
        is_markdown=(table.markup or document.markup) == "markdown",
        topic=table.topic,
        conventions_text=table.conventions_text,
        naming=_naming(table),
    )
    if spec.request or spec.given_tree:
        _check_naming(spec)
    if kind.check:
        kind.check(spec)
    return spec


def _first_given(*values: Any) -> Any:
    return next(value for value in values if value is not None)


def _question_id(table: schema.QuestionTable, index: int) -> str:
    """Return the question's id; failing that its name as a recipe, or else its number."""
    if table.id is None:
        return table.name if table.name and _ID.fullmatch(table.name) else f"q{index + 1}"
    if not _ID.fullmatch(table.id):
        raise KeyFault(
            f"the id {quote(table.id)} cannot head a column. "
            "Use up to 30 letters, digits, - and _.",
            "id",
        )
    return table.id


def _naming(table: schema.QuestionTable) -> Naming:
    moves = tuple(str(name).strip() for name in table.moves)
    if table.labels == "letters":
        return Naming("letters", moves)
    if isinstance(table.labels, str):
        message = 'labels must be "letters", or a list of names such as ["A", "B", "C"].'
        raise KeyFault(message, "labels")
    return Naming(tuple(str(name).strip() for name in table.labels), moves)


def _check_naming(spec: Spec) -> None:
    """Refuse names that do not suit every tree that the question can have."""
    request, naming = spec.request, spec.naming
    if request and not is_fixed(request):
        if naming.labels and naming.labels != "letters":
            message = (
                'these trees differ in shape, so no list fits them all. Use labels = "letters".'
            )
            raise KeyFault(message, "labels")
        if naming.moves and request.branching[0].size > 1:
            raise KeyFault("the number of moves varies. Fix the first branching.", "moves")
    tree = Tree(fullest(request), ()) if request else spec.given_tree
    assert tree
    with fault_of("labels"):
        labelled = named(tree, Naming(labels=naming.labels))
    with fault_of("moves"):
        named(labelled, Naming(moves=naming.moves))


def _turns(table: schema.QuestionTable) -> str | None:
    return ",".join(table.turns) if isinstance(table.turns, list) else table.turns


def with_implied(table: schema.QuestionTable, kind: Kind, options: Options) -> schema.QuestionTable:
    """Fill in the `algorithm` and the `ask` that the question's other keys imply."""
    if kind.implied is None:
        return table
    given = None
    # A list of leaves, which comes with branching, has no chance nodes to imply anything.
    if table.tree and table.branching is None:
        with fault_of("tree"):
            given = kind.read(table.tree, _turns(table))
    implied = kind.implied(Written(options, given, table.algorithm, table.bounds is not None))
    if implied is None:
        return table
    ask: dict[str, Any] = implied.ask if table.ask is None else table.ask
    # A shared tree has been shaped for the algorithm as it was written.
    algorithm = table.algorithm if table.same_tree else table.algorithm or implied.algorithm
    return replace(table, algorithm=algorithm, ask=ask)


def with_defaults(table: schema.QuestionTable, kind: Kind) -> schema.QuestionTable:
    """Fill in the kind's defaults, except those that suit only the kind's own shape of tree."""
    defaults = dict(kind.defaults)
    unsuitable = list(SHAPING_KEYS) if table.tree else []
    if table.branching is not None or table.depth is not None:
        unsuitable += ["values", "leaves"]
        # To prune nothing suits any shape.
        if defaults.get("pruned") != 0:
            unsuitable.append("pruned")
        if isinstance(defaults.get("branching"), list):
            defaults["branching"] = 2
        lists_the_levels = isinstance(table.branching, list) or "," in str(table.branching)
        if lists_the_levels:
            unsuitable.append("depth")
    if table.bounds is not None and "values" in defaults:
        least, most = read_ends("bounds", table.bounds)
        low, high = read_ends("values", defaults["values"])
        if low < least or high > most:
            unsuitable.append("values")
    filled = {
        key: value
        for key, value in defaults.items()
        if key not in unsuitable and getattr(table, key) is None
    }
    return replace(table, **filled)


def _algorithm(table: schema.QuestionTable, kind: Kind) -> Algorithm | None:
    if kind.algorithm is None or table.algorithm in (None, kind.name):
        return kind.algorithm
    known = (kind.algorithm, *kind.other_algorithms)
    if table.algorithm in known:
        return table.algorithm
    if kind.other_algorithms:
        name = str(table.algorithm)
        raise KeyFault(f"algorithm cannot be {quote(name)}. {suggest(name, known)}", "algorithm")
    raise KeyFault("algorithm and kind disagree. Keep only kind.", "algorithm")


def _rules(
    table: schema.QuestionTable,
    algorithm: Algorithm,
    shared: schema.Conventions,
    spoils: tuple[str, ...],
) -> Rules:
    asks_pruning = "pruned" in spoils or "evaluated" in spoils
    rules = Rules(
        algorithm=algorithm,
        ties=table.ties or shared.ties or "prune",
        order=table.order or shared.order or "ltr",
        bounds_style=table.bounds_style or shared.bounds_style or "soft",
        payoff=table.payoff,
        max_sum=None if table.max_sum is None else read_exact("max-sum", table.max_sum),
        bounds=None if table.bounds is None else read_ends("bounds", table.bounds),
        # Paranoid search prunes only if the question is about its pruning.
        pruning=algorithm != "paranoid" or asks_pruning or table.pruned is not None,
    )
    if asks_pruning and not rules.prunes:
        remedy = _HOW_TO_PRUNE.get(algorithm, "Use alphabeta")
        message = f"{algorithm} prunes nothing as it stands. {remedy}, or ask for other parts."
        raise KeyFault(message, "ask")
    return rules


# The items.


def _asks(
    table: schema.QuestionTable, kind: Kind, algorithm: Algorithm | None, document: schema.Document
) -> tuple[Ask, ...]:
    entries: dict[str, Any] = kind.ask if table.ask is None else table.ask
    if not entries:
        raise KeyFault("ask is empty. Ask for a part, as in ask = { value = 1 }.", "ask")
    asks = []
    for name, entry in entries.items():
        if name not in kind.parts:
            advice = suggest(name, [part for form in (kind, *kind.forms) for part in form.parts])
            raise KeyFault(f"there is no part {quote(name)} in {kind.name}. {advice}", "ask", name)
        item = entry if isinstance(entry, schema.PartTable) else schema.PartTable(points=entry)
        ask = _ask(name, item, (item, table.scoring, document.scoring), kind)
        if fault := _fault_in(ask):
            raise KeyFault(f"{name} {fault}.", "ask", name)
        # A tolerance for a whole exam or question is meant for expected values, not for counts.
        is_expectation = algorithm == "expectiminimax" and name.endswith(("nodes", "value"))
        is_its_own = item.tolerance or (kind.is_own and table.scoring.tolerance)
        if not (is_expectation or is_its_own):
            ask = dataclasses.replace(ask, tolerance=0)
        asks.append(ask)
    return tuple(asks)


def _ask(name: str, item: schema.PartTable, layers: tuple[schema.Scoring, ...], kind: Kind) -> Ask:
    """Return one entry of `ask`. Each setting comes from the first of the `layers` that has it."""
    follow_through = _first_given(*(layer.follow_through for layer in layers), 1)
    guess_penalty = _first_given(*(layer.guess_penalty for layer in layers), 0)
    return Ask(
        name=name,
        points=read_exact(f"the points for {name}", item.points),
        label=item.label,
        rule=_first_given(*(layer.rule for layer in layers), kind.rule),
        follow_through=_read_share("follow-through", follow_through),
        tolerance=read_exact("tolerance", _first_given(*(layer.tolerance for layer in layers), 0)),
        guess_penalty=_read_share("guess-penalty", guess_penalty),
    )


def _read_share(key: str, given: schema.Exact | bool) -> Number:
    """Read a share, for which true stands for 1 and false for 0."""
    return int(given) if isinstance(given, bool) else read_exact(key, given)


def _fault_in(ask: Ask) -> str:
    """Return what is wrong with an entry of `ask`, to follow its name; or "" if nothing is."""
    if not 0 < ask.points <= MAX_POINTS:
        return f"needs points above 0, up to {MAX_POINTS:,}"
    if not 0 <= ask.follow_through <= 1:
        return "needs a follow-through share from 0 to 1"
    if not 0 <= ask.guess_penalty <= 1:
        return 'needs a guess-penalty from 0 to 1, such as 1 or "1/2"'
    if ask.tolerance < 0:
        return "needs a tolerance of 0 or more"
    if len(ask.label or "") > MAX_TITLE:
        return f"has a label over {MAX_TITLE} characters"
    return ""


# The traps.


def _trap_key(table: schema.QuestionTable) -> str:
    return "traps" if table.traps else "trap"


def _rates(table: schema.QuestionTable, kind: Kind) -> _Rates:
    """Return the rate of every trap that the question names."""
    traps: list[str] = []
    for given in (table.traps, table.trap):
        if isinstance(given, dict):
            traps += [f"{trap.replace('_', '-')}={rate}" for trap, rate in given.items()]
        elif isinstance(given, str):
            traps.append(given)
        else:
            traps += given
    with fault_of(_trap_key(table)):
        if kind.algorithm is None:
            for trap in traps:
                name, _, _ = trap.partition("=")
                check_trap_names((name.strip(),), list(kind.traps))
        return read_traps(traps, kind.traps)


def _own_rates(table: schema.QuestionTable, kind: Kind, written: _Rates) -> _Rates:
    """Return the rates of the kind's own traps. Their defaults do not apply to a given tree."""
    rates: _Rates = {}
    if not table.tree:
        rates = {trap: mistake.rate for trap, mistake in kind.traps.items() if mistake.rate}
    return rates | {trap: written[trap] for trap in kind.traps if trap in written}


def _always_set(rates: _Rates) -> tuple[str, ...]:
    return tuple(trap for trap, rate in rates.items() if rate == 1)


# Where the trees come from.


def _shaping(table: schema.QuestionTable) -> dict[str, Any]:
    """Return those of the `SHAPING_KEYS` that the question has."""
    return {key: getattr(table, key) for key in SHAPING_KEYS if getattr(table, key) is not None}


def _refuse_keys_for_trees(table: schema.QuestionTable, kind: Kind, search_traps: _Rates) -> None:
    """Refuse what a kind that deals its own cases cannot use. It may have traps of its own."""
    unusable = ["tree", "turns"]
    if search_traps or not kind.traps:
        unusable += schema.TRAP_KEYS
    given = [*_shaping(table), *(key for key in unusable if getattr(table, key))]
    if given:
        key = given[0].replace("_", "-")
        raise KeyFault(f"{key} does not apply to {kind.name}. Remove it.", key)


def _source(
    table: schema.QuestionTable,
    kind: Kind,
    rules: Rules,
    turns: str | None,
    rates: _Rates,
    spoils: tuple[str, ...],
) -> Case | Request:
    """Return the tree that the question gives, or else the request for generating trees."""
    if rates and not spoils:
        raise KeyFault(
            f"{next(iter(rates))} cannot be a trap for these parts of {kind.name}. Remove it.",
            _trap_key(table),
        )
    if table.tree and table.branching is not None:
        with fault_of("branching"):
            table = replace(
                table, tree=nested_notation(table.tree, table.branching), branching=None
            )
    shaping = _shaping(table)
    source: Case | Request
    if table.tree is None:
        traps = tuple(f"{trap}={rate}" for trap, rate in rates.items())
        source = make_request(Constraints(traps=traps, turns=turns, **shaping), rules, spoils)
        is_flat = source.depth.high == 1
    elif shaping:
        key = next(iter(shaping)).replace("_", "-")
        raise KeyFault(f"{key} is for generated trees. Remove it, or remove tree.", key)
    else:
        source = _given_case(table.tree, kind, turns, rules, rates, spoils)
        is_flat = source.required_tree.shape.inner == 1
    if is_flat and "nodes" in spoils:
        raise KeyFault("this tree has no inner node below the root. Do not ask for nodes.", "ask")
    return source


def _given_case(
    text: str, kind: Kind, turns: str | None, rules: Rules, rates: _Rates, spoils: tuple[str, ...]
) -> Case:
    with fault_of("tree"):
        case = kind.read(text, turns).within(rules.bounds)
        tree = case.required_tree
        rules_for_tree(rules, tree)
    if tree.has_infinity and kind.name not in _KINDS_WITH_INFINITY:
        message = f"{kind.name} cannot have a leaf that is ∞ or -∞. Use a large number."
        raise KeyFault(message, "tree")
    if "move" in spoils and tree.shape.players[0] == CHANCE:
        raise KeyFault("the root is a chance node, so there is no move to ask for.", "ask")
    solution = solve_tree(tree, rules)
    for trap in _always_set(rates):
        check_trap_fits(trap, rules, tree, spoils)
        if not sets_trap(solution, trap, spoils):
            raise KeyFault(f"this tree does not set the {trap} trap. Change one of them.", "tree")
    return case
