"""SSS*: its first clusters, the leaves that it solves, and what it saves over alpha-beta.

The trees are generated for alpha-beta, whose rules the comparison follows.
"""

from collections.abc import Sized
from functools import lru_cache
from statistics import median_low, mode
from typing import Annotated, NamedTuple

from autograde.authoring import wording
from autograde.authoring.assembly import ItemDraft, assemble, figure_of, one
from autograde.authoring.descriptions import Description, labelled
from autograde.authoring.labels import root_value_label
from autograde.authoring.own_traps import check_aims, meets_traps
from autograde.authoring.phrases import Label
from autograde.authoring.spec import Case, Kind, Options, Spec
from autograde.authoring.sss.mistakes import SSS_AIMS, SSS_MISTAKES, Comparison
from autograde.authoring.sss.notes import ON_ALPHABETA, explain_sss
from autograde.authoring.sss.wording import sss_rule
from autograde.authoring.strategies.limits import MAX_LEAVES, check_size
from autograde.errors import RequestError
from autograde.fields.types.number import NumberField
from autograde.fields.types.sequence import SequenceField
from autograde.fields.types.subset import SubsetField
from autograde.generate.generator import Generator
from autograde.generate.request import Span, read_span
from autograde.generate.stream import VariantSeed
from autograde.language import say
from autograde.question.model import Question
from autograde.search.rules import TieBreak
from autograde.tree.model import Tree
from autograde.words import listed

# A request is tried on this many trees. Unless a few of them serve, a class would be too slow.
_TRIAL_TREES = 300
_FEWEST_THAT_SERVE = 3
_ANY_NUMBER = Span(1, MAX_LEAVES)


class Keys(Options, frozen=True, kw_only=True):
    """Which of several equal merits is taken, and how many leaves SSS* reads on every tree."""

    tie_break: Annotated[
        TieBreak, labelled("Tie break", "Which of several equal merits is taken.")
    ] = "leftmost"
    reads: Annotated[
        int | str | list[int] | None,
        labelled(
            "Leaves read",
            "How many SSS* reads on every tree: a number or a range.",
            usual="the commonest number",
        ),
    ] = None


class _Workload(NamedTuple):
    """How many leaves each search may read."""

    by_sss: Span
    by_alphabeta: Span


def _compared(spec: Spec, tree: Tree) -> Comparison:
    return Comparison(tree, spec.rules, spec.options.tie_break)


def _asked_reads(spec: Spec) -> Span | None:
    given = spec.options.reads
    return None if given is None else read_span("reads", given, 1, MAX_LEAVES)


def _check(spec: Spec) -> None:
    check_size(spec)
    check_aims(spec, KIND, SSS_AIMS)
    if _asked_reads(spec) and spec.is_given:
        raise RequestError("reads is for generated trees. Remove it, or remove tree.")
    if spec.rates.get("depth-in-ties") and spec.request and spec.request.distinct is not False:
        raise RequestError("depth-in-ties needs equal leaves. Set distinct = false.")


def _meets(spec: Spec, both: Comparison, wanted: dict[str, bool]) -> bool:
    return meets_traps(spec, wanted, SSS_AIMS, both.right, both.mistaken)


@lru_cache(maxsize=64)
def _generator(spec: Spec) -> Generator:
    assert spec.request
    return Generator(spec.request)


@lru_cache(maxsize=64)
def _workload(spec: Spec) -> _Workload:
    """Return what every tree is held to: what is asked, or else what is usual on trial trees."""
    trials = _trial_trees(spec)
    usual = mode(len(both.run.sequence) for both in trials)
    reads = _asked_reads(spec) or (_ANY_NUMBER if spec.same_tree else Span(usual, usual))
    trials = [both for both in trials if _is_within(both.run.sequence, reads)]
    if len(trials) < _FEWEST_THAT_SERVE:
        raise RequestError(
            f"too few such trees have SSS* read {reads} leaves. It most often reads {usual}: "
            "set reads to a range around that, or change the shape."
        )
    assert spec.request
    if ON_ALPHABETA.isdisjoint(spec.asked) or spec.request.pruned or spec.same_tree:
        return _Workload(reads, _ANY_NUMBER)
    middle = median_low(len(both.read_by_alphabeta) for both in trials)
    return _Workload(reads, Span(middle - 1, middle + 1))


def _trial_trees(spec: Spec) -> list[Comparison]:
    """Return those of some trial trees that set the traps which every variant must."""
    generator = _generator(spec)
    wanted = {trap: bool(rate) for trap, rate in spec.rates.items() if rate in (0, 1)}
    trees = (generator.draw("trial", str(number), number=number) for number in range(_TRIAL_TREES))
    trials = [both for tree in trees if _meets(spec, both := _compared(spec, tree), wanted)]
    if len(trials) < _FEWEST_THAT_SERVE:
        rates = listed([f"{trap} = {spec.rates[trap]}" for trap in wanted])
        raise RequestError(
            f"hardly any tree of this shape has the traps {rates}, with different answers for "
            "each. Use a deeper or wider tree, or ask for fewer traps."
        )
    return trials


def _is_within(leaves: Sized, span: Span) -> bool:
    return span.low <= len(leaves) <= span.high


def _serves(spec: Spec, tree: Tree, seed: VariantSeed) -> bool:
    """Tell whether a tree sets the traps, and is as much work as the others."""
    both = _compared(spec, tree)
    if spec.request:
        by_sss, by_alphabeta = _workload(spec)
        if not _is_within(both.run.sequence, by_sss):
            return False
        if not _is_within(both.read_by_alphabeta, by_alphabeta):
            return False
    return _meets(spec, both, {trap: bool(spec.wants(trap, seed)) for trap in spec.rates})


def _select(spec: Spec, case: Case, seed: VariantSeed) -> Case | None:
    """Keep the tree if it serves, or else try one in which any move may be best.

    A variant's trees all have the same best move, and SSS* may save nothing if that comes first.
    """
    if _serves(spec, case.required_tree, seed):
        return case
    if spec.is_given or spec.same_tree:
        return None
    other = _generator(spec).draw(seed.seed, *seed.names, str(seed.redraw), str(seed.attempt))
    return Case(other) if _serves(spec, other, seed) else None


def _items(both: Comparison) -> dict[str, ItemDraft]:
    right, count = both.right, both.tree.shape.leaf_count
    some = say("Give their labels.")
    # Translators: the word in quotation marks must be one that students may type for "none".
    some_or_none = say("Give their labels, or write “none”.")

    def leaves(item: str, question: str, instruction: str) -> ItemDraft:
        return one(Label(question, instruction=instruction), SubsetField(count), right[item])

    in_order = Label(say("In what order does SSS* solve the leaves?"), instruction=some)
    return {
        "clusters": leaves(
            "clusters", say("Which leaves are in the first clusters that SSS* forms?"), some
        ),
        "solved": leaves(
            "solved",
            say("Which leaves does SSS* solve, including those in its first clusters?"),
            some,
        ),
        "sequence": one(in_order, SequenceField(count, "best-first"), right["sequence"]),
        "value": one(root_value_label(both.tree), NumberField(), right["value"]),
        "saved": leaves(
            "saved", say("Which leaves does alpha-beta read that SSS* does not?"), some_or_none
        ),
        "alpha-cut": leaves(
            "alpha-cut",
            say("Which leaves does alpha-beta prune by α-cuts, at MIN nodes?"),
            some_or_none,
        ),
        "beta-cut": leaves(
            "beta-cut",
            say("Which leaves does alpha-beta prune by β-cuts, at MAX nodes?"),
            some_or_none,
        ),
    }


def _conventions(spec: Spec, both: Comparison) -> list[str]:
    stated = [
        say(wording.TWO_SIDES),
        sss_rule(both.rules),
        say("A leaf is solved when its value is read."),
    ]
    if not ON_ALPHABETA.isdisjoint(spec.asked):
        if spec.rules.ties == "prune":
            stated.append(say("Alpha-beta goes in the same order, and cuts off when α ≥ β."))
        else:
            stated.append(say("Alpha-beta goes in the same order, and cuts off when α > β."))
    return stated


def _pose(spec: Spec, case: Case) -> Question:
    both = _compared(spec, case.required_tree)
    explanation = explain_sss(spec, both)
    return assemble(
        spec,
        case,
        title=say("Best-first search with SSS*"),
        task=say("Search this game tree with SSS*."),
        conventions=_conventions(spec, both),
        figure=figure_of(both.tree, explanation.marks.values),
        parts=_items(both),
        explanation=explanation,
        guesses=both.predictions(),
    )


KIND = Kind(
    name="sss",
    algorithm="alphabeta",
    ask={"solved": 3, "value": 1, "saved": 1},
    pose=_pose,
    parts=dict.fromkeys(
        ("clusters", "solved", "sequence", "value", "saved", "alpha-cut", "beta-cut"), ()
    ),
    options=Keys,
    defaults={"branching": [3, 2, 2, 2], "depth": 4},
    # The first clusters are much of any answer, and follow from the shape alone.
    rule="all-or-nothing",
    mistakes=SSS_MISTAKES,
    select=_select,
    wanted="the traps that are asked for, with different answers for each",
    check=_check,
    # It evens out the work itself, by `reads`.
    is_searched=False,
    description=Description(
        "SSS*",
        "Find the leaves that SSS* solves, and what it saves.",
        "Other searches and games",
        {
            "clusters": "The first clusters",
            "solved": "The leaves solved",
            "sequence": "Those leaves in order",
            "saved": "The leaves saved over alpha-beta",
            "alpha-cut": "The leaves under α-cuts",
            "beta-cut": "The leaves under β-cuts",
        },
    ),
)
