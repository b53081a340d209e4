"""Iterative deepening: the value, the move and the number of static evaluations at each depth.

The detail `estimates` has the static value of each inner node, which may be empty at the root.
"""

from collections.abc import Iterator, Sequence
from math import ceil, floor

from msgspec.structs import replace

from autograde.authoring import wording
from autograde.authoring.assembly import ItemDraft, PredictionDraft, assemble, counting, figure_of
from autograde.authoring.deepening.mistakes import DEEPENING_MISTAKES, mistaken_answers
from autograde.authoring.deepening.notes import explain_deepening, part_at
from autograde.authoring.deepening.passes import (
    Answers,
    Deepening,
    Keys,
    answers_of,
    limit_of,
    reorder_of,
)
from autograde.authoring.descriptions import Description
from autograde.authoring.key_faults import KeyFault, fault_of
from autograde.authoring.labels import move_label
from autograde.authoring.phrases import NEW_PARAGRAPH
from autograde.authoring.spec import Case, Kind, Spec
from autograde.fields.base import Field
from autograde.fields.types.choice import ChoiceField
from autograde.fields.types.number import NumberField
from autograde.generate.request import Span, read_span
from autograde.generate.shapes import fullest
from autograde.generate.stream import Stream, VariantSeed
from autograde.language import say, translatable
from autograde.question.model import Question
from autograde.search.deepening import Pass
from autograde.search.rules import read_exact
from autograde.tree.model import Tree
from autograde.tree.numbers import is_infinite, plain, read_number

_MOST_PASSES = 8
# After this many trees on which reordering changes no count, a question takes one all the same.
_TRIES_FOR_A_SAVING = 20

_COUNTS = ("evaluations", "total")
# The items that each trap can spoil on a tree with no ties, if not the `_COUNTS`.
_SPOILT_BY = {"best-static": ("values", "moves"), "running-count": ("evaluations",)}
_NEED_PRUNING = ("no-reordering", "other-reordering", "unpruned-count")

_REORDERINGS = {
    "none": translatable("Every pass visits the children in the same order."),
    "best-move": translatable(
        "As the one exception to the order, visit first the move that the previous pass picked."
    ),
    "best-line": translatable(
        "As the one exception to the order, at each node on the best line of the previous pass, "
        "visit first the child on that line."
    ),
}


def _check(spec: Spec) -> None:
    depth = spec.greatest_depth
    if depth < 2:
        raise KeyFault("deepening needs a tree of depth 2 or more. Deepen the tree.", "depth")
    if not 2 <= limit_of(spec) <= min(depth, _MOST_PASSES):
        raise KeyFault(
            f"the last pass must be at a depth from 2 to {min(depth, _MOST_PASSES)}, "
            f"not {limit_of(spec)}. Set limit to one of those.",
            "limit",
        )
    if spec.options.estimates:
        with fault_of("estimates"):
            _given_estimates(spec)
    if spec.options.evaluations is not None:
        with fault_of("evaluations"):
            _wanted_evaluations(spec)
    for trap, rate in spec.rates.items():
        if rate and (fault := _fault_of_trap(spec, trap)):
            raise KeyFault(f"{trap} {fault}", "traps")


def _fault_of_trap(spec: Spec, trap: str) -> str:
    """Return why no tree can set a trap, to follow its name; or "" if one may."""
    spoilt = _SPOILT_BY.get(trap, _COUNTS)
    if set(spoilt).isdisjoint(spec.asked):
        return f"spoils none of the asked parts. Ask for {spoilt[0]}."
    if trap in _NEED_PRUNING and not spec.rules.prunes:
        return "needs pruning. Remove it, or remove algorithm."
    if trap == "no-reordering" and reorder_of(spec) == "none":
        return "needs reordering. Remove it, or change reorder."
    if trap == "other-reordering" and reorder_of(spec) != "none" and limit_of(spec) < 3:
        return "needs a pass to depth 3. Remove it, or deepen the search."
    return ""


def _wanted_evaluations(spec: Spec) -> Span:
    """Return how many evaluations the passes are to make, if the shape has room for as many."""
    if spec.request is None:
        raise KeyFault("evaluations is for generated trees. Remove it, or tree.", "evaluations")
    limit = limit_of(spec)
    most = sum(1 <= depth <= limit for depth in fullest(spec.request).depths)
    return read_span("evaluations", spec.options.evaluations, limit, most)


def _given_estimates(spec: Spec) -> tuple[str, ...]:
    """Return the blueprint's static values, with an empty one for the root if it is left out."""
    if spec.given_tree is None:
        raise KeyFault("estimates go with a given tree. Remove them, or give tree.", "estimates")
    numbers = [read_exact("an estimate", text) for text in spec.options.estimates]
    below_root = spec.given_tree.shape.inner - 1
    if len(numbers) not in (below_root, below_root + 1):
        raise KeyFault(
            f"give {below_root} estimates, not {len(numbers)}: one for each inner node below the "
            "root, level by level. One for the root may come first.",
            "estimates",
        )
    if any(map(is_infinite, numbers)):
        raise KeyFault("an estimate cannot be ∞ or -∞. Use a large number.", "estimates")
    texts = tuple(map(plain, numbers))
    return texts if len(texts) > below_root else ("", *texts)


def _drawn_estimates(tree: Tree, stream: Stream) -> tuple[str, ...]:
    """Draw a whole number for each inner node below the root, from the range of its leaves."""
    shape, texts = tree.shape, [""]
    for node in range(1, shape.inner):
        below = [tree.numbers[leaf - shape.inner] for leaf in shape.under[node]]
        texts.append(str(stream.between(floor(min(below)), ceil(max(below)))))
    return tuple(texts)


def _search_of(spec: Spec, case: Case) -> Deepening:
    texts = enumerate(case.details["estimates"])
    statics = {node: read_number(text) for node, text in texts if text}
    return Deepening(case.required_tree, statics, spec.rules, reorder_of(spec), limit_of(spec))


def _select(spec: Spec, case: Case, seed: VariantSeed) -> Case | None:
    """Add static values under which the traps are set, and each pass has one best move."""
    tree = case.required_tree
    if spec.options.estimates:
        estimates = _given_estimates(spec)
    else:
        estimates = _drawn_estimates(tree, seed.stream("estimates"))
    case = Case(tree, {"estimates": estimates})
    search = _search_of(spec, case)
    passes = search.passes()
    has_tie = any(len(each.solution.best_moves) > 1 for each in passes)
    if has_tie and spec.request and spec.request.single_best:
        return None
    if spec.options.evaluations is not None:
        low, high = _wanted_evaluations(spec)
        if not low <= sum(each.solution.evaluated for each in passes) <= high:
            return None
    return case if _sets_traps(spec, search, passes, seed) else None


def _sets_traps(spec: Spec, search: Deepening, passes: Sequence[Pass], seed: VariantSeed) -> bool:
    """Tell whether just the traps that this variant wants go wrong, and each in its own way."""
    wanted = {trap: spec.wants(trap, seed) for trap in spec.rates}
    is_early = spec.request is not None and seed.attempt < _TRIES_FOR_A_SAVING
    if is_early and not _fault_of_trap(spec, "no-reordering"):
        wanted.setdefault("no-reordering", True)
    right, answers = answers_of(passes), []
    for trap, is_wanted in wanted.items():
        theirs = right | mistaken_answers(search, passes, trap)
        if _is_wrong(spec, theirs, right) != is_wanted:
            return False
        if is_wanted:
            answers.append([theirs[name] for name in spec.asked])
    return spec.is_given or all(answers.count(each) == 1 for each in answers)


def _is_wrong(spec: Spec, theirs: Answers, right: Answers) -> bool:
    """Tell whether some asked part is sure to be wrong."""
    pairs = (pair for name in spec.asked for pair in zip(theirs[name], right[name], strict=True))
    return any(key not in text.split("|") for text, key in pairs)


def _conventions(spec: Spec) -> list[str]:
    if spec.rules.prunes:
        rules = [say("Each pass starts with α = −∞ and β = ∞."), wording.alphabeta_rule(spec.rules)]
    else:
        rules = [wording.visiting_order(spec.rules)]
    return [
        say(wording.TWO_SIDES),
        say(
            "The pass to depth d stops d plies below the root, and evaluates each inner node that "
            "it reaches there by its shaded static value."
        ),
        say("It also evaluates each leaf that it reaches, even one that an earlier pass has read."),
        NEW_PARAGRAPH,
        *rules,
        say(_REORDERINGS[reorder_of(spec)]),
        say("Of equally good children, the one that is visited first is best."),
    ]


def _items(tree: Tree, right: Answers) -> dict[str, ItemDraft]:
    def row(name: str, label: str, field: Field) -> ItemDraft:
        depths = range(1, len(right[name]) + 1)
        return ItemDraft(
            label,
            field,
            [(text,) for text in right[name]],
            columns=tuple(part_at(depth, name) for depth in depths),
            captions=tuple(f"d = {depth}" for depth in depths),
            is_count=name == "evaluations",
        )

    on_values = say("What is the value of the root, {root}, in each pass?", root=tree.names[0])
    on_moves = move_label(tree, say("Which move does each pass pick?"))
    on_counts = say("How many static evaluations does each pass make?")
    on_total = say("How many static evaluations do all the passes make together?")
    return {
        "values": row("values", on_values, NumberField()),
        "moves": row("moves", on_moves, ChoiceField(len(tree.shape.children[0]))),
        "evaluations": row("evaluations", on_counts, NumberField()),
        # The grid has room for every node in every pass, so it tells nothing of the answer.
        "total": counting(
            on_total,
            int(right["total"][0]),
            digits=len(str(tree.shape.leaf_count * len(right["values"]))),
        ),
    }


def _predictions(search: Deepening, passes: Sequence[Pass]) -> Iterator[PredictionDraft]:
    for name in (*DEEPENING_MISTAKES, "tie-cutoff"):
        if search.rules.prunes or name != "tie-cutoff":
            yield PredictionDraft(name, mistaken_answers(search, passes, name), "")


def _pose(spec: Spec, case: Case) -> Question:
    search, estimates = _search_of(spec, case), case.details["estimates"]
    tree, passes = search.tree, search.passes()
    explanation = explain_deepening(spec, search, passes)
    if spec.rules.prunes:
        task = say(
            "Search this tree by iterative deepening to depth {depth}, with alpha-beta pruning.",
            depth=search.limit,
        )
    else:
        task = say(
            "Search this tree by iterative deepening to depth {depth}, with no pruning.",
            depth=search.limit,
        )
    return assemble(
        spec,
        case,
        title=say("Iterative deepening"),
        task=task,
        conventions=_conventions(spec),
        figure=replace(figure_of(tree, explanation.marks.values + estimates), estimates=estimates),
        parts=_items(tree, answers_of(passes)),
        explanation=explanation,
        guesses=_predictions(search, passes),
    )


KIND = Kind(
    name="deepening",
    algorithm="alphabeta",
    other_algorithms=("minimax",),
    ask={"values": 6, "moves": 2, "evaluations": 2},
    pose=_pose,
    parts=dict.fromkeys(("values", "moves", *_COUNTS), ()),
    options=Keys,
    defaults={"branching": [3, 2, 2], "depth": 3},
    mistakes=DEEPENING_MISTAKES,
    select=_select,
    wanted="static values that set every trap, with any asked number of evaluations",
    check=_check,
    # The work is that of all the passes, which `pruned` does not fix and `evaluations` does.
    is_searched=False,
    description=Description(
        "Iterative deepening",
        "Follow the value, move and work of each pass.",
        "Other searches and games",
        {
            "values": "The value in each pass",
            "moves": "The move in each pass",
            "evaluations": "The evaluations in each pass",
            "total": "The evaluations in all",
        },
    ),
)
