"""MAX's strategies: how many there are, which sets of leaves are strategies, and the best one.

The detail `sets` has the ids of the leaves in each set that is offered.
"""

from typing import Annotated

from autograde.authoring import wording
from autograde.authoring.assembly import ItemDraft, assemble, counting, figure_of, one
from autograde.authoring.descriptions import Description, labelled
from autograde.authoring.own_traps import check_aims, meets_traps
from autograde.authoring.phrases import Label
from autograde.authoring.search_questions import ids_text
from autograde.authoring.spec import Case, Kind, Options, Spec
from autograde.authoring.strategies.limits import check_size
from autograde.authoring.strategies.mistakes import STRATEGY_AIMS, STRATEGY_MISTAKES, Strategies
from autograde.authoring.strategies.sets import FEWEST_SETS, MOST_SETS, drawn_sets, read_sets
from autograde.authoring.teaching_notes import on_asked_items, with_notes_on
from autograde.errors import RequestError
from autograde.fields.lettered_options import OPTION_LETTERS
from autograde.fields.types.number import NumberField
from autograde.fields.types.subset import SubsetField
from autograde.generate.stream import VariantSeed
from autograde.language import all_of, say
from autograde.markup.text import join_texts
from autograde.question.model import Explanation, Question, View
from autograde.search.strategies import (
    Leaves,
    best_counts,
    flaws,
    greedy_strategy,
    nodes_above,
)
from autograde.tree.figure import Overlay
from autograde.tree.model import MAX, Tree
from autograde.tree.names import named
from autograde.tree.numbers import plain

# A given tree may have this many best strategies, all of which the key lists.
_MOST_BEST = 64
_COUNT_DIGITS = 3
_TRIES_FOR_SETS = 50


class Keys(Options, frozen=True, kw_only=True):
    """The sets of leaves that `which` offers: how many to draw, or those for a given tree."""

    sets: Annotated[
        int | tuple[str, ...],
        labelled(
            "Sets of leaves",
            "How many to offer. For your own tree you may list them, as in L1 L2, L3 L5.",
        ),
    ] = 5


def _check(spec: Spec) -> None:
    check_size(spec)
    check_aims(spec, KIND, STRATEGY_AIMS)
    sets, tree = spec.options.sets, spec.given_tree
    if not FEWEST_SETS <= (sets if isinstance(sets, int) else len(sets)) <= MOST_SETS:
        raise RequestError(f"sets must be from {FEWEST_SETS} to {MOST_SETS}, or list so many.")
    if not isinstance(sets, int):
        if tree is None:
            raise RequestError("a list of sets goes with a given tree. Give a number, or tree.")
        read_sets(named(tree, spec.naming), sets)
    elif tree and "which" in spec.asked and not _has_sets(tree, sets):
        raise RequestError(
            f"this tree is too small to draw {sets} different sets from. Lower sets, list your "
            "own, or do not ask for which."
        )
    if tree and "best" in spec.asked and (count := best_counts(tree)[0]) > _MOST_BEST:
        raise RequestError(
            f"this tree has {count:,} best strategies, over the limit of {_MOST_BEST}. "
            "Change its leaves, or do not ask for best."
        )


def _has_sets(tree: Tree, count: int) -> bool:
    seeds = (VariantSeed("given", (str(attempt),)) for attempt in range(_TRIES_FOR_SETS))
    return any(drawn_sets(tree, count, seed.stream("sets")) for seed in seeds)


def _offered(spec: Spec, tree: Tree, seed: VariantSeed) -> list[Leaves] | None:
    if "which" not in spec.asked:
        return []
    if isinstance(spec.options.sets, int):
        return drawn_sets(tree, spec.options.sets, seed.stream("sets"))
    return read_sets(named(tree, spec.naming), spec.options.sets)


def _select(spec: Spec, case: Case, seed: VariantSeed) -> Case | None:
    """Add the sets to offer. A generated tree must have only one best strategy, if it is asked."""
    tree = case.required_tree
    if "best" in spec.asked and not spec.is_given and best_counts(tree)[0] > 1:
        return None
    if (sets := _offered(spec, tree, seed)) is None:
        return None
    found = Strategies(tree, sets)
    wanted = {trap: bool(spec.wants(trap, seed)) for trap in spec.rates}
    if not meets_traps(spec, wanted, STRATEGY_AIMS, found.right, found.mistaken):
        return None
    return Case(tree, {"sets": tuple(ids_text(tree.shape, leaves) for leaves in sets)})


def _best_item(found: Strategies) -> ItemDraft:
    keys = dict.fromkeys([found.right["best"], *(ids_text(found.shape, s) for s in found.best)])
    on_ties = ""
    if len(keys) > 1:
        on_ties = say("If several are best, take any one of them.")
    label = Label(
        say("Which leaves are in MAX's best strategy?"),
        on_ties=on_ties,
        instruction=say("Give their labels."),
    )
    return one(label, SubsetField(found.shape.leaf_count), *keys)


def _items(spec: Spec, found: Strategies) -> dict[str, ItemDraft]:
    names, right = found.tree.names, found.right
    options = tuple(", ".join(names[leaf] for leaf in leaves) for leaves in found.sets)
    which = Label(
        say("Which of these sets of leaves are strategies of MAX?"),
        instruction=say("Write the letters of your choices."),
    )
    items = {
        "count": counting(
            say("How many strategies does MAX have?"), found.counts[0], digits=_COUNT_DIGITS
        ),
        "which": one(which, SubsetField(len(options), options, letters_first=True), right["which"]),
        "value": one(say("What is MAX's best strategy worth?"), NumberField(), right["value"]),
    }
    # Listing the best strategies is limited only where they are asked for.
    return items | {"best": _best_item(found)} if "best" in spec.asked else items


def _verdict(found: Strategies, letter: str, leaves: Leaves) -> str:
    flaw, names = next(flaws(found.shape, leaves), None), found.tree.names
    if flaw is None:
        return say("Set {letter} is a strategy.", letter=letter)
    gaps = {
        "letter": letter,
        "node": names[flaw.node],
        "children": all_of([names[child] for child in flaw.children]),
    }
    if found.shape.players[flaw.node] == MAX:
        return say("Set {letter} takes {children} at {node}, where MAX must choose one.", **gaps)
    return say("Set {letter} leaves out {children}, which MIN may choose at {node}.", **gaps)


def _notes(found: Strategies, best: Leaves) -> dict[str, list[str]]:
    shape = found.shape
    sign = " + " if shape.players[0] == MAX else " × "
    terms = sign.join(str(found.counts[child]) for child in shape.children[0])
    count = join_texts(
        say("Count 1 at each leaf, add at each MAX node, and multiply at each MIN node."),
        say("At the root that gives {sum}.", sum=f"{terms} = {found.counts[0]}"),
    )
    pairs = zip(OPTION_LETTERS, found.sets, strict=False)
    which = join_texts(*(_verdict(found, letter, leaves) for letter, leaves in pairs))
    choice = join_texts(
        say("Back up the minimax values, and keep the highest child of each MAX node."),
        found.worth_of(best),
    )
    return {"count": [count], "which": [which], "best": [choice], "value": [choice]}


def _explanation(spec: Spec, found: Strategies) -> Explanation:
    """Return the solution: the values with the best strategy in bold, and the counts if asked."""
    shape, views = found.shape, []
    best = greedy_strategy(shape, found.values)
    values = tuple(map(plain, found.values[: shape.inner]))
    marks = Overlay(values, tuple(sorted(nodes_above(shape, best) - {0})), ())
    if "count" in spec.asked:
        counts = tuple(map(str, found.counts[: shape.inner]))
        caption = say("The number of strategies from each node")
        views.append(View(caption, figure_of(found.tree, counts), Overlay(counts, (), ())))
    solved = Explanation(marks, (), (), tuple(views), work=shape.leaf_count)
    return with_notes_on(solved, on_asked_items(spec, _notes(found, best)))


def _conventions(spec: Spec) -> list[str]:
    stated = [
        say(wording.TWO_SIDES),
        say(
            "A strategy starts at the root, and keeps one child of each MAX node that it reaches "
            "and every child of each MIN node that it reaches."
        ),
    ]
    if "best" in spec.asked or "value" in spec.asked:
        stated.append(say("It is worth what MAX gets from it if MIN plays as well as possible."))
    return stated


def _pose(spec: Spec, case: Case) -> Question:
    tree = case.required_tree
    sets = [tuple(map(tree.shape.ids.index, text.split())) for text in case.details["sets"]]
    found = Strategies(tree, sets)
    explanation = _explanation(spec, found)
    return assemble(
        spec,
        case,
        title=say("Strategies"),
        task=say("Consider MAX's strategies in this game tree."),
        conventions=_conventions(spec),
        figure=figure_of(tree, explanation.marks.values),
        parts=_items(spec, found),
        explanation=explanation,
        guesses=found.predictions(),
    )


KIND = Kind(
    name="strategies",
    algorithm="minimax",
    ask={"count": 1, "which": 1, "best": 2, "value": 1},
    pose=_pose,
    parts=dict.fromkeys(("count", "which", "best", "value"), ()),
    options=Keys,
    # The shapes differ, or everyone would have the same count.
    defaults={"branching": [3, "2..3", "2..3"], "depth": 3, "leaves": "17..21"},
    # Part of a strategy is no strategy.
    rule="all-or-nothing",
    mistakes=STRATEGY_MISTAKES,
    select=_select,
    wanted="its traps, enough sets to offer, and one best strategy if the tree is generated",
    check=_check,
    description=Description(
        "Strategies",
        "Count MAX's strategies, and find the best one.",
        "Other searches and games",
        {
            "count": "How many there are",
            "which": "Which sets are strategies",
            "best": "The best strategy",
            "value": "What it is worth",
        },
    ),
)
