"""GATE style: a numeric, single-choice or multi-select item, with options from named mistakes."""

from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import combinations
from typing import Any, Literal, NamedTuple

from msgspec.structs import replace as changed

from autograde.authoring.assembly import ItemDraft, PredictionDraft, assemble, figure_of, one
from autograde.authoring.explanations import explain_for, traps_set, why_wrong
from autograde.authoring.search_questions import READINGS, attempts
from autograde.authoring.spec import Case, Kind, Options, Spec
from autograde.errors import RequestError
from autograde.fields.pick_field import OPTION_LETTERS
from autograde.fields.types.choice import ChoiceField
from autograde.fields.types.subset import SubsetField
from autograde.generate.stream import VariantSeed
from autograde.kinds import alphabeta, expectiminimax, maxn, minimax, paranoid
from autograde.question.model import Question, Rule
from autograde.search.mistakes import MISTAKES, FaultyRun
from autograde.search.solution import Solution, solve_tree
from autograde.tree.numbers import Value, plain
from autograde.words import listed

_WORDINGS = {m.KIND.name: m.describe for m in (minimax, alphabeta, paranoid, maxn, expectiminimax)}
_STEMS = {
    "value": "What is the value of the root, N1?",
    "move": "Which move is best at the root?",
    "strategy": "Which move is best at the root, and what is it worth?",
    "pruned": "Which leaves are pruned?",
    "evaluated": "How many leaves does the search evaluate?",
}
_STATEMENTS = {
    "value": "The root has the value {}.",
    "move": "Move {} is a best move.",
    "evaluated": "The search evaluates {} leaves.",
}

_TRIES_PER_RANK = 200

# What one solver says, by subject: a part's name, or the label of a node or a leaf.
Says = dict[str, str]


class Keys(Options, frozen=True, kw_only=True):
    style: Literal["numeric", "single", "multi"] = "single"
    choices: int = 4


class Claim(NamedTuple):
    subject: str
    answer: str


def _check(spec: Spec) -> None:
    if not 2 <= spec.options.choices <= len(OPTION_LETTERS):
        raise RequestError(f"choices must be from 2 to {len(OPTION_LETTERS)}.")
    source: Any = spec.source
    moves = len(source.tree.shape.children[0]) if spec.is_given else source.branching[0].high
    if spec.options.style == "single" and "move" in spec.asked and moves > len(OPTION_LETTERS):
        raise RequestError(f"at most {len(OPTION_LETTERS)} moves can be options. Use numeric.")
    if spec.options.style == "numeric" and {"strategy", "pruned"} & set(spec.asked):
        raise RequestError("strategy and pruned are not numbers. Ask for value, move or evaluated.")


def _strategy(move: int, value: Value) -> str:
    return f"Move {move}, worth {plain(value)}"


def _says(attempt: FaultyRun, truth: Solution, node_values: list[str]) -> Says:
    shape, (work, moves, pruned) = truth.tree.shape, attempt
    says = dict(zip(shape.ids[1 : shape.inner], node_values, strict=False))
    if moves:
        # A student who picks a move by a shortcut then takes that move's value for the root's.
        value = work.values[0] if work else truth.move_values[moves[0] - 1]
        assert value is not None
        says |= {"move": str(moves[0]), "strategy": _strategy(moves[0], value)}
        says["value"] = plain(value)
    elif work and work.values[0] is not None:
        says["value"] = plain(work.values[0])
    if pruned is not None and truth.rules.prunes:
        says["pruned"] = " ".join(shape.ids[leaf] for leaf in pruned) or "None"
        says["evaluated"] = str(shape.leaf_count - len(pruned))
        says |= {shape.ids[n]: "pruned" if n in pruned else "evaluated" for n in shape.under[0]}
    return says


def _solvers(solution: Solution) -> tuple[set[Claim], list[tuple[str, FaultyRun, Says]]]:
    """Every claim that is true, and what each mistake says. Nodes go by their exact values."""
    full = solve_tree(solution.tree, replace(solution.rules, pruning=False))
    exact, inner = [plain(value) for value in full.exact], solution.tree.shape.inner
    nodes = {m.name: a.work.values[1:inner] for m, a in attempts(full) if a.work}
    if solution.rules.prunes:
        pairs = zip(solution.work.values[1:inner], full.exact[1:inner], strict=True)
        nodes["bound-as-value"] = [true if seen is None else seen for seen, true in pairs]
    faulty = [
        (m.name, a, _says(a, solution, [plain(v) for v in nodes.get(m.name, ()) if v is not None]))
        for m, a in attempts(solution)
    ]
    rights = (
        _says(FaultyRun(solution.work, moves, solution.work.pruned), solution, exact[1:inner])
        for moves in (solution.best_moves[n : n + 1] for n in range(len(solution.best_moves) or 1))
    )
    return {Claim(*pair) for says in rights for pair in says.items()}, faulty


def _subjects(part: str, solution: Solution) -> set[str]:
    """What the statements of a multi-select item may be about."""
    shape = solution.tree.shape
    moves = {shape.ids[child] for child in shape.children[0] if child < shape.inner}
    leaves = set(shape.ids[shape.inner :])
    return {
        "value": {"value", *shape.ids[1 : shape.inner]},
        "move": {"move", *moves},
        "strategy": {"value", "move", *moves},
        "pruned": leaves,
        "evaluated": {"evaluated", *leaves},
    }[part]


def _around(right: Claim, falses: list[Claim], count: int, lot: VariantSeed) -> list[Claim]:
    """Wrong numbers among which the right one has each rank in turn.

    Most mistakes err on one side, so the rank would otherwise give the answer away. Where the
    trees will not give a rank, the nearest is taken.
    """

    def size(claim: Claim) -> Fraction:
        return Fraction(claim.answer.split()[-1])

    rank, slack = lot.turn(right.subject, count + 1), lot.attempt // _TRIES_PER_RANK
    for others in combinations(falses, count):
        if abs(sum(size(claim) < size(right) for claim in others) - rank) <= slack:
            return list(others)
    return []


def _later_best_moves(solution: Solution) -> tuple[int, ...]:
    """The best moves other than the one that the search meets first."""
    return solution.best_moves[1:] if solution.rules.order == "ltr" else solution.best_moves[:-1]


def _moves(spec: Spec, solution: Solution, left_out: tuple[int, ...]) -> list[Claim]:
    """An option for each move but those `left_out`.

    A generated tree with a tie gives none, since the missing move would point to the key.
    """
    if left_out and not spec.is_given:
        return []
    every = range(1, len(solution.move_values) + 1)
    moves = [move for move in every if move not in left_out]
    # If every move is best, no option can be wrong, and each earns the mark.
    return [Claim("move", str(move)) for move in (moves if len(moves) > 1 else every)]


def _choose(spec: Spec, part: str, solution: Solution, lot: VariantSeed) -> list[Claim]:
    """The options of one item, or none if the mistakes give too few different wrong ones."""
    (truths, faulty), stream = _solvers(solution), lot.stream(part)
    count, is_multi = spec.options.choices, spec.options.style == "multi"
    # A single choice has one right option, so all but one of the best moves are left out.
    left_out = () if is_multi or spec.is_version_1 else _later_best_moves(solution)
    if part == "move" and not is_multi:
        return _moves(spec, solution, left_out)
    unlisted = {
        Claim("strategy", _strategy(move, value))
        for move in left_out
        for value in (solution.value, solution.move_values[move - 1])
    }
    subjects, traps = _subjects(part, solution) if is_multi else {part}, traps_set(solution, spec)
    said = [(Claim(*pair), name) for name, _, says in faulty for pair in says.items()]
    said = [(claim, name) for claim, name in said if claim not in unlisted]
    wrong = stream.shuffled([(c, n) for c, n in said if c.subject in subjects and c not in truths])
    # One option for each trap comes first, so that every trap is among the options.
    baited = [next((claim for claim, name in wrong if name == trap), None) for trap in traps]
    falses = list(dict.fromkeys([*filter(None, baited), *(claim for claim, _ in wrong)]))
    rights = stream.shuffled(
        sorted(claim for claim in truths - unlisted if claim.subject in subjects)
    )
    if not is_multi:
        others = falses[: count - 1]
        if part != "pruned" and not (spec.is_given or solution.game.has_vectors):
            others = _around(rights[0], falses, count - 1, lot)
        if not set(list(dict.fromkeys(filter(None, baited)))[: count - 1]) <= set(others):
            return []
        chosen = [rights[0], *others]
    else:
        trues = 1 + lot.turn(part, count - 1)
        chosen = _one_each(falses, [], count - trues)
        chosen += _one_each(rights, chosen, trues) if len(chosen) == count - trues else []
    is_whole = len(chosen) == count or (spec.is_given and not is_multi and len(chosen) > 1)
    return stream.shuffled(chosen) if is_whole else []


def _one_each(claims: list[Claim], taken: list[Claim], count: int) -> list[Claim]:
    """Claims on different subjects, since one of two on the same would give the other away."""
    firsts: dict[str, Claim] = {}
    for claim in claims:
        if all(claim.subject != other.subject for other in taken):
            firsts.setdefault(claim.subject, claim)
    return list(firsts.values())[:count]


def _select(spec: Spec, case: Case, lot: VariantSeed) -> Case | None:
    if spec.options.style == "numeric":
        return case
    solution, details = solve_tree(case.tree, spec.rules), {}
    for part in spec.asked:
        if not (claims := _choose(spec, part, solution, lot)):
            return None
        details[part] = tuple(f"{subject}:{answer}" for subject, answer in claims)
    return Case(case.tree, details)


def _text(claim: Claim, is_multi: bool) -> str:
    subject, answer = claim
    if not is_multi:
        return f"Move {answer}" if subject == "move" else answer
    if subject in _STATEMENTS:
        return _STATEMENTS[subject].format(answer)
    return (
        f"{subject} is {answer}."
        if subject[0] == "L"
        else f"{subject} has the true value {answer}."
    )


def _letters(flags: list[bool]) -> list[str]:
    return [letter for letter, flag in zip(OPTION_LETTERS, flags, strict=False) if flag]


def _pose(spec: Spec, case: Case) -> Question:
    solution, style = solve_tree(case.tree, spec.rules, traced=True), spec.options.style
    truths, faulty = _solvers(solution)
    explanation, is_multi = explain_for(solution, spec), style == "multi"
    parts: dict[str, ItemDraft] = {}
    answers: list[dict[str, list[str]]] = [{} for _ in faulty]
    notes = []
    for ask in spec.asks:
        name = ask.name
        if style == "numeric":
            rule: Rule = "all-or-nothing" if ask.rule == "gate" else ask.rule
            parts[name] = READINGS[name].part(spec, solution)._replace(rule=rule)
            for row, (_, _, says) in zip(answers, faulty, strict=True):
                row[name] = [says.get(name, "")]
            continue
        claims = [Claim(*text.split(":")) for text in case.details[name]]
        texts = tuple(_text(claim, is_multi) for claim in claims)
        if not (right := _letters([claim in truths for claim in claims])):
            raise RequestError(f"none of the printed options for {name} is right under that rule")
        if is_multi:
            label = "Which of these are true? One or more are."
            parts[name] = one(label, SubsetField(len(texts), texts), " ".join(right))
        else:
            parts[name] = one(_STEMS[name], ChoiceField(len(texts), texts), *right)
        for row, (_, _, says) in zip(answers, faulty, strict=True):
            if all(claim.subject in says for claim in claims):
                row[name] = [" ".join(_letters([says[s] == answer for s, answer in claims]))]
        for letter, claim in zip(OPTION_LETTERS, claims, strict=False):
            names = [f"“{n}”" for n, _, says in faulty if says.get(claim.subject) == claim.answer]
            if names and claim not in truths:
                lead = (
                    f"In ({chr(ord('a') + spec.asked.index(name))}), option"
                    if spec.asks[1:]
                    else "Option"
                )
                named = listed([*dict.fromkeys(names)], "or")
                notes.append(f"{lead} {letter} comes from the mistake {named}.")
    task, conventions = _WORDINGS[str(spec.rules.algorithm)](spec, case.tree)
    notes = [" ".join(notes)] if notes else []
    return assemble(
        spec,
        case,
        title={
            "numeric": "Numerical answer",
            "single": "Multiple choice",
            "multi": "Multiple select",
        }[style],
        task=task,
        conventions=conventions,
        figure=figure_of(case.tree, explanation.marks.values),
        parts=parts,
        explanation=changed(explanation, notes=(*explanation.notes, *notes)),
        guesses=(
            PredictionDraft(name, row, partial(why_wrong, MISTAKES[name], attempt, solution))
            for row, (name, attempt, _) in zip(answers, faulty, strict=True)
        ),
    )


KIND = Kind(
    name="gate",
    algorithm="minimax",
    other_algorithms=("alphabeta", "paranoid", "maxn", "expectiminimax"),
    ask={"value": 1},
    pose=_pose,
    parts={name: (name,) for name in _STEMS} | {"strategy": ("value", "move")},
    options=Keys,
    defaults={"branching": [3, 3, 2]},
    rule="gate",
    select=_select,
    wanted="enough different wrong options from the named mistakes (lower choices for fewer)",
    check=_check,
)
