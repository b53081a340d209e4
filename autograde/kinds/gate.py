"""GATE style: a numeric, single-choice or multi-select item, with options from named mistakes.

For each item with options, a case has a detail that lists them as `subject:answer`.
"""

from collections.abc import Iterator
from functools import partial
from string import ascii_lowercase
from typing import Literal

from msgspec.structs import replace

from autograde.authoring.assembly import ItemDraft, PredictionDraft, assemble, figure_of, one
from autograde.authoring.claims import Claim, Claims, Says, claims_about
from autograde.authoring.explanations import explain_for, why_wrong
from autograde.authoring.option_choice import multi_select_options, single_choice_options
from autograde.authoring.search_questions import SEARCH_ITEMS
from autograde.authoring.spec import Ask, Case, Kind, Options, Spec
from autograde.errors import RequestError
from autograde.fields.pick_field import OPTION_LETTERS
from autograde.fields.types.choice import ChoiceField
from autograde.fields.types.subset import SubsetField
from autograde.generate.stream import VariantSeed
from autograde.kinds import alphabeta, expectiminimax, maxn, minimax, paranoid
from autograde.question.model import Question
from autograde.search.mistakes import MISTAKES
from autograde.search.solution import Solution, solve_tree
from autograde.tree.figure import Figure
from autograde.words import listed

_WORDINGS = {
    "minimax": minimax.describe,
    "alphabeta": alphabeta.describe,
    "paranoid": paranoid.describe,
    "maxn": maxn.describe,
    "expectiminimax": expectiminimax.describe,
}
_TITLES = {"numeric": "Numerical answer", "single": "Multiple choice", "multi": "Multiple select"}
_SINGLE_CHOICE_LABELS = {
    "value": "What is the value of the root, {root}?",
    "move": "Which move is best at the root?",
    "strategy": "Which move is best at the root, and what is it worth?",
    "pruned": "Which leaves are pruned?",
    "evaluated": "How many leaves does the search evaluate?",
}
_MULTI_SELECT_LABEL = "Which of these are true? One or more are."
_STATEMENTS = {
    "value": "The root has the value {}.",
    "move": "Move {} is a best move.",
    "evaluated": "The search evaluates {} leaves.",
}

# The options of one item, by letter.
_Options = dict[str, Claim]


class Keys(Options, frozen=True, kw_only=True):
    """The form of the items, and how many options each has."""

    style: Literal["numeric", "single", "multi"] = "single"
    choices: int = 4


def _most_moves(spec: Spec) -> int:
    if spec.given_tree:
        return len(spec.given_tree.shape.children[0])
    assert spec.request
    return spec.request.branching[0].high


def _check(spec: Spec) -> None:
    style, most = spec.options.style, len(OPTION_LETTERS)
    if not 2 <= spec.options.choices <= most:
        raise RequestError(f"choices must be from 2 to {most}.")
    if style == "single" and "move" in spec.asked and _most_moves(spec) > most:
        raise RequestError(f"at most {most} moves can be options. Use numeric.")
    if style == "numeric" and {"strategy", "pruned"} & set(spec.asked):
        raise RequestError("strategy and pruned are not numbers. Ask for value, move or evaluated.")


def _select(spec: Spec, case: Case, seed: VariantSeed) -> Case | None:
    """Choose the options of each item, or turn down a tree that gives too few."""
    if spec.options.style == "numeric":
        return case
    choose = multi_select_options if spec.options.style == "multi" else single_choice_options
    solution = solve_tree(case.required_tree, spec.rules)
    details = {}
    for item in spec.asked:
        options = choose(spec, item, solution, spec.options.choices, seed)
        if not options:
            return None
        details[item] = tuple(f"{claim.subject}:{claim.answer}" for claim in options)
    return Case(case.tree, details)


def _options_of(case: Case, item: str) -> _Options:
    claims = [Claim(*text.split(":")) for text in case.details[item]]
    return dict(zip(OPTION_LETTERS, claims, strict=False))


def _numeric_item(spec: Spec, ask: Ask, solution: Solution) -> ItemDraft:
    """Return an item with no options. The GATE rule takes no points off for a wrong number."""
    draft = SEARCH_ITEMS[ask.name].part(spec, solution)
    return draft._replace(rule="all-or-nothing" if ask.rule == "gate" else ask.rule)


def _item_with_options(
    spec: Spec, item: str, options: _Options, claims: Claims, figure: Figure
) -> ItemDraft:
    right = [letter for letter, claim in options.items() if claim in claims.true]
    if not right:
        raise RequestError(f"none of the printed options for {item} is right under that rule")
    if spec.options.style == "multi":
        texts = tuple(_statement(claim, figure) for claim in options.values())
        return one(_MULTI_SELECT_LABEL, SubsetField(len(texts), texts), " ".join(right))
    texts = tuple(_single_choice_text(claim, figure) for claim in options.values())
    label = _SINGLE_CHOICE_LABELS[item].format(root=figure.names[0])
    return one(label, ChoiceField(len(texts), texts), *right)


def _single_choice_text(claim: Claim, figure: Figure) -> str:
    if claim.subject == "move":
        return f"Move {claim.answer}"
    if claim.subject == "pruned":
        return " ".join(map(figure.name_of, claim.answer.split()))
    return claim.answer


def _statement(claim: Claim, figure: Figure) -> str:
    """Word a claim as a sentence that is true or false."""
    if claim.subject in _STATEMENTS:
        return _STATEMENTS[claim.subject].format(claim.answer)
    name = figure.name_of(claim.subject)
    if claim.subject in figure.shape.leaf_ids:
        return f"{name} is {claim.answer}."
    return f"{name} has the true value {claim.answer}."


def _answer_of(says: Says, item: str, options: _Options | None) -> str:
    """Return what a faulty solver answers to an item, or "" if its mistake does not say."""
    if options is None:
        return says.get(item, "")
    if any(claim.subject not in says for claim in options.values()):
        return ""
    picked = [letter for letter, claim in options.items() if says[claim.subject] == claim.answer]
    return " ".join(picked)


def _predictions(
    spec: Spec, solution: Solution, claims: Claims, options: dict[str, _Options]
) -> Iterator[PredictionDraft]:
    for solver in claims.faulty:
        answers = {item: [_answer_of(solver.says, item, options.get(item))] for item in spec.asked}
        why = partial(why_wrong, MISTAKES[solver.mistake], solver.run, solution)
        yield PredictionDraft(solver.mistake, answers, why)


def _origins(claims: Claims, options: dict[str, _Options]) -> Iterator[str]:
    """Yield a sentence for each wrong option, which names the mistakes that lead to it."""
    for item_letter, item_options in zip(ascii_lowercase, options.values(), strict=False):
        lead = "Option" if len(options) == 1 else f"In ({item_letter}), option"
        for letter, claim in item_options.items():
            mistakes = [
                f"“{solver.mistake}”"
                for solver in claims.faulty
                if solver.says.get(claim.subject) == claim.answer
            ]
            if mistakes and claim not in claims.true:
                named = listed(list(dict.fromkeys(mistakes)), "or")
                yield f"{lead} {letter} comes from the mistake {named}."


def _pose(spec: Spec, case: Case) -> Question:
    tree = case.required_tree
    solution = solve_tree(tree, spec.rules, traced=True)
    claims, explanation = claims_about(solution), explain_for(solution, spec)
    figure = figure_of(tree, explanation.marks.values)
    options: dict[str, _Options] = {}
    items = {}
    for ask in spec.asks:
        if spec.options.style == "numeric":
            items[ask.name] = _numeric_item(spec, ask, solution)
        else:
            options[ask.name] = _options_of(case, ask.name)
            items[ask.name] = _item_with_options(spec, ask.name, options[ask.name], claims, figure)
    if origins := " ".join(_origins(claims, options)):
        explanation = replace(explanation, notes=(*explanation.notes, origins))
    task, conventions = _WORDINGS[str(spec.rules.algorithm)](spec, tree)
    return assemble(
        spec,
        case,
        title=_TITLES[spec.options.style],
        task=task,
        conventions=conventions,
        figure=figure,
        parts=items,
        explanation=explanation,
        guesses=_predictions(spec, solution, claims, options),
    )


KIND = Kind(
    name="gate",
    algorithm="minimax",
    other_algorithms=("alphabeta", "paranoid", "maxn", "expectiminimax"),
    ask={"value": 1},
    pose=_pose,
    parts={
        "value": ("value",),
        "move": ("move",),
        "strategy": ("value", "move"),
        "pruned": ("pruned",),
        "evaluated": ("evaluated",),
    },
    options=Keys,
    defaults={"branching": [3, 3, 2]},
    rule="gate",
    select=_select,
    wanted="enough different wrong options from the named mistakes (lower choices for fewer)",
    check=_check,
)
