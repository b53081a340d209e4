"""The blueprint keys of a question with several unknowns, and their checks."""

from math import ceil, floor
from typing import Annotated

from autograde.authoring.descriptions import Column, labelled
from autograde.authoring.key_faults import KeyFault, fault_of
from autograde.authoring.spec import Case, Options, Spec
from autograde.authoring.unknown.cases import leaf_called
from autograde.authoring.unknowns.mistakes import CONVERSE, NO_ROOM, ONE_EXAMPLE
from autograde.authoring.unknowns.subjects import (
    ANY_LEAF,
    EXTREMES,
    FORCES,
    LARGEST,
    NEEDED,
    NEEDED_FOR_MOST,
    ON_CONDITIONS,
    ON_VALUES,
    RANGES,
    SMALLEST,
)
from autograde.errors import quote, suggest
from autograde.generate.request import Request
from autograde.generate.shapes import fullest
from autograde.parsing.conditions import read_condition
from autograde.search.orderings import Domain, negated
from autograde.search.rules import read_exact
from autograde.search.unknowns import Pruning
from autograde.tree.lettered import LetteredTree
from autograde.tree.model import Tree
from autograde.tree.names import named
from autograde.words import listed

# Generated unknowns take the last few of these. A typed range has other uses for r, u and z.
_LETTERS = "pqstvwxy"
_USUAL_UNKNOWNS = 3
_USUAL_STATEMENTS = 2
MAX_DRAWN_STATEMENTS = 6
MAX_CONDITIONS = 12
MAX_GENERATED_LEAVES = 36
# The most pruning is far harder to find, and no student's tree may go past the solver's limit.
MAX_LEAVES_FOR_MOST = 18


class Keys(Options, frozen=True, kw_only=True):
    """What the unknowns may be, how many are generated, and what to ask about a given tree."""

    integer: Annotated[
        bool, labelled("The unknowns are whole numbers", "Otherwise they are any real numbers.")
    ] = True
    at_least: Annotated[
        int | float | str | None,
        labelled("Least value", "A lower bound on every unknown.", usual="none"),
    ] = None
    at_most: Annotated[
        int | float | str | None,
        labelled("Greatest value", "An upper bound on every unknown.", usual="none"),
    ] = None
    unknowns: Annotated[
        int | None,
        labelled("Unknown leaves", "From 1 to 8.", is_main=True, usual="3", source="generated"),
    ] = None
    statements: Annotated[
        int | None,
        labelled(
            "Statements", "How many conditions are drawn for each part, from 1 to 6.", usual="2"
        ),
    ] = None
    largest: Annotated[
        tuple[str, ...],
        labelled(
            "Largest value of",
            "The letters to ask about, with commas.",
            usual="chosen for you",
            source="given",
        ),
    ] = ()
    smallest: Annotated[
        tuple[str, ...],
        labelled(
            "Smallest value of",
            "The letters to ask about, with commas.",
            usual="chosen for you",
            source="given",
        ),
    ] = ()
    conditions: Annotated[
        tuple[str, ...] | dict[str, tuple[str, ...]],
        labelled(
            "Conditions",
            "Such as x < y. If you give none, they are drawn.",
            source="given",
            columns=(Column("", "Condition"),),
        ),
    ] = ()
    leaf: Annotated[
        str | None,
        labelled(
            "Leaf to ask about",
            "The one whose pruning the conditions are about.",
            usual="any",
            source="given",
        ),
    ] = None

    @property
    def domain(self) -> Domain:
        least = None if self.at_least is None else read_exact("at-least", self.at_least)
        most = None if self.at_most is None else read_exact("at-most", self.at_most)
        if self.integer:
            least, most = least and ceil(least), most and floor(most)
        return Domain(self.integer, least, most)

    @property
    def generated_letters(self) -> str:
        return _LETTERS[-(self.unknowns or _USUAL_UNKNOWNS) :]

    @property
    def drawn_statements(self) -> int:
        return self.statements or _USUAL_STATEMENTS

    def conditions_for(self, part: str) -> tuple[str, ...]:
        given = self.conditions
        return given.get(part, ()) if isinstance(given, dict) else given


def pruning_of(spec: Spec, case: Case) -> Pruning:
    """Return the pruning of a case, whose detail `letters` has a text for each leaf."""
    lettered = LetteredTree(case.required_tree, case.details["letters"])
    return Pruning(lettered, spec.rules, spec.options.domain)


def chosen_leaf(spec: Spec) -> int:
    """Return the leaf that the blueprint's statements are about, by its id or its name."""
    if spec.given_tree is None or spec.options.leaf is None:
        return ANY_LEAF
    with fault_of("leaf"):
        return leaf_called("leaf", spec.options.leaf, named(spec.given_tree, spec.naming))


def check_keys(spec: Spec) -> None:
    """Refuse keys that cannot be met, or that would have no effect."""
    keys: Keys = spec.options
    _, least, most = keys.domain
    if least is not None and most is not None and least >= most:
        raise KeyFault("at-least and at-most leave no choice of values. Widen them.", "at-most")
    if keys.statements is not None and not 1 <= keys.statements <= MAX_DRAWN_STATEMENTS:
        raise KeyFault(f"statements must be from 1 to {MAX_DRAWN_STATEMENTS}.", "statements")
    if isinstance(spec.source, Case):
        pruning = pruning_of(spec, spec.source)
        tree, letters = pruning.lettered.tree, pruning.lettered.letters
        _check_given(spec, pruning)
    else:
        assert spec.request
        _check_generated(spec, spec.request)
        tree, letters = Tree(fullest(spec.request), ()), tuple(keys.generated_letters)
    if shared := sorted(set(letters) & set(named(tree, spec.naming).labels)):
        raise KeyFault(
            f"{shared[0]} would be both an unknown and a node's name. Choose other labels, or "
            "write the unknowns in the other case.",
            "labels",
        )
    for trap, rate in spec.rates.items():
        if rate and (need := _need_of(trap, spec, len(letters))):
            raise KeyFault(f"{trap} needs {need}. Change that, or remove the trap.", "traps")


def _need_of(trap: str, spec: Spec, unknowns: int) -> str:
    """Return what a trap needs and the question lacks, if anything."""
    parts = ON_CONDITIONS if trap in (ONE_EXAMPLE, CONVERSE) else ON_VALUES
    if set(parts).isdisjoint(spec.asked):
        return f"{listed(parts, 'or')} in ask"
    if trap == NO_ROOM and unknowns < 2:
        return "two or more unknowns"
    if trap == NO_ROOM and not (spec.options.integer and spec.rules.ties == "prune"):
        return 'integer = true and ties = "prune"'
    return ""


def _check_generated(spec: Spec, request: Request) -> None:
    keys: Keys = spec.options
    for key in (LARGEST, SMALLEST, "conditions", "leaf"):
        if getattr(keys, key):
            raise KeyFault(f"{key} goes with a given tree. Remove it, or give tree.", key)
    if keys.unknowns is not None and not 1 <= keys.unknowns <= len(_LETTERS):
        raise KeyFault(f"unknowns must be from 1 to {len(_LETTERS)}.", "unknowns")
    leaves = request.leaves.high if request.leaves else fullest(request).leaf_count
    limit = MAX_LEAVES_FOR_MOST if NEEDED_FOR_MOST in spec.asked else MAX_GENERATED_LEAVES
    if leaves > limit:
        raise KeyFault(
            f"this shape can have {leaves:,} leaves, over the limit of {limit} for these parts. "
            "Lower the branching or the depth, or set leaves.",
            "depth",
        )
    if request.depth.high < 2:
        raise KeyFault("a tree of depth 1 prunes nothing. Set depth to 2 or more.", "depth")
    count = len(keys.generated_letters)
    # An end needs a known leaf to come from, and the last leaf is compared with none.
    if leaves < count + 2:
        raise KeyFault(
            f"{count} unknowns need {count + 2} leaves or more. Lower unknowns, or enlarge the "
            "tree.",
            "unknowns",
        )
    (low, high), (_, least, most) = request.values, keys.domain
    if (least is not None and high <= least) or (most is not None and low >= most):
        message = f"values {request.values} lie outside at-least and at-most. Set values within."
        raise KeyFault(message, "values")
    if EXTREMES in spec.asked and not keys.integer and spec.rules.ties == "prune":
        raise KeyFault(
            "a real unknown has no largest or smallest value if a tie prunes. Ask for ranges in "
            "place of extremes, or set integer = true.",
            "integer",
        )


def _check_given(spec: Spec, pruning: Pruning) -> None:
    keys: Keys = spec.options
    letters = pruning.lettered.letters
    if keys.unknowns is not None:
        raise KeyFault("unknowns is for generated trees. Remove it, or remove tree.", "unknowns")
    uses = {LARGEST: [EXTREMES], SMALLEST: [EXTREMES], "leaf": [FORCES, NEEDED]}
    for key, parts in {**uses, "conditions": ON_CONDITIONS}.items():
        if getattr(keys, key) and set(parts).isdisjoint(spec.asked):
            raise KeyFault(f"{key} needs {listed(parts, 'or')} in ask. Add it there.", key)
    for key in (LARGEST, SMALLEST):
        for letter in getattr(keys, key):
            if letter not in letters:
                message = f"{key} has {quote(letter)}, but the unknowns are {listed(letters)}."
                raise KeyFault(message, key)
    if RANGES in spec.asked and not set("ruzRUZ").isdisjoint(letters):
        raise KeyFault("r, u and z have other meanings in a range. Use other letters.", "tree")
    if not set(ON_VALUES).isdisjoint(spec.asked) and not pruning.unpruned_ranges[letters[0]]:
        raise KeyFault(
            "this tree prunes a leaf whatever its unknowns are. Change the tree or the order, or "
            f"ask only for {listed(ON_CONDITIONS, 'or')}.",
            "tree",
        )
    chosen_leaf(spec)
    _check_conditions(spec, pruning)


def _check_conditions(spec: Spec, pruning: Pruning) -> None:
    keys: Keys = spec.options
    asked = [part for part in spec.asked if part in ON_CONDITIONS]
    for part in keys.conditions if isinstance(keys.conditions, dict) else ():
        if part not in asked:
            message = f"conditions has {quote(part)}, which is not asked. {suggest(part, asked)}"
            raise KeyFault(message, "conditions")
    orderings = pruning.orderings
    for texts in map(keys.conditions_for, asked):
        if len(texts) > MAX_CONDITIONS:
            raise KeyFault(f"a part can have at most {MAX_CONDITIONS} conditions.", "conditions")
        for text in texts:
            with fault_of("conditions"):
                formula = orderings.meeting(read_condition(text, pruning.lettered.letters))
            if not (orderings.is_possible(formula) and orderings.is_possible(negated(formula))):
                raise KeyFault(
                    f"the condition {quote(text)} holds for all the values that the unknowns may "
                    "have, or for none. Change it.",
                    "conditions",
                )
