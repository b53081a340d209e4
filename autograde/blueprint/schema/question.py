"""The keys of a `[[question]]`."""

from typing import Annotated, Any, Literal

from autograde.authoring.descriptions import labelled
from autograde.blueprint.schema.shared import Conventions, Exact, Markup, Scoring
from autograde.generate.request import SpanLike
from autograde.search.rules import Payoff


class PartTable(Scoring, frozen=True, kw_only=True):
    """An entry of `ask` that gives more than its points."""

    points: Exact
    label: str | None = None


class QuestionTable(Conventions, frozen=True, kw_only=True):
    """The keys of a `[[question]]` that all kinds share. A kind's own are in its `Options`."""

    id: Annotated[
        str | None,
        labelled("Short name", "Heads this question's columns in tables of answers and marks."),
    ] = None
    recipe: Annotated[
        str | None,
        labelled("Question from the bank", "Its name there. It gives all that you leave empty."),
    ] = None
    kind: Annotated[str | None, labelled("Kind", "The name of a kind of question.")] = None
    algorithm: Annotated[
        str | None,
        labelled(
            "Search",
            "The search that students carry out.",
            is_main=True,
            choices={"alphabeta": "Alpha-beta", "maxn": "Max-n"},
        ),
    ] = None
    title: Annotated[
        str | None, labelled("Title", "Follows the question's number.", is_main=True)
    ] = None
    text: Annotated[
        str | None, labelled("Text", "What students read first.", is_main=True, is_long=True)
    ] = None
    tree: Annotated[
        str | None,
        labelled(
            "Tree",
            "Every student gets this tree, written as in [[3,12,8],[2,4,6]].",
            is_main=True,
            source="given",
        ),
    ] = None
    ask: Annotated[
        dict[str, Exact | PartTable] | None,
        labelled("Parts to ask", "Tick each part, and give its points.", is_main=True),
    ] = None
    scoring: Scoring = Scoring()
    turns: Annotated[
        str | list[str] | None,
        labelled("Turns", "The repeating order of the players, such as min, max or A, B, C."),
    ] = None
    payoff: Annotated[
        Payoff,
        labelled(
            "Payoff",
            "What the paranoid player seeks.",
            choices={"own": "Their own payoff", "difference": "Their own minus the others'"},
        ),
    ] = "own"
    max_sum: Annotated[
        Exact | None,
        labelled(
            "Largest total",
            "Lets max-n prune: payoffs are at least 0 and total at most this.",
            is_main=True,
            usual="none",
        ),
    ] = None
    bounds: Annotated[
        str | list[Exact] | None,
        labelled(
            "Bounds on the leaves",
            "Lets the search prune: every leaf lies in this range, such as 0..10.",
            is_main=True,
            usual="none",
        ),
    ] = None
    traps: Annotated[
        list[str] | str | dict[str, Exact],
        labelled(
            "Traps",
            "A student who makes a ticked mistake gets a wrong answer, and is told why.",
            is_main=True,
        ),
    ] = []
    trap: list[str] | str | dict[str, Exact] = []
    conventions_text: Annotated[
        str | None,
        labelled(
            "Conventions, in your words",
            "Replaces the printed ones, so state all that the answers depend on.",
            is_long=True,
        ),
    ] = None
    labels: Annotated[
        str | list[str | int],
        labelled(
            "Names of the nodes",
            "The word letters, or names with commas: inner nodes by level, then leaves.",
            usual="N1, N2, …",
        ),
    ] = []
    moves: Annotated[
        list[str | int],
        labelled(
            "Names of the moves", "Those at the root, such as Left, Middle, Right.", usual="1, 2, …"
        ),
    ] = []
    markup: Annotated[
        Markup | None,
        labelled(
            "Formatting",
            "Markdown allows **bold**, lists, $maths$ and pictures.",
            choices={"plain": "Plain text"},
        ),
    ] = None
    same_tree: Annotated[
        str | None,
        labelled(
            "Tree of",
            "Each student gets the tree that they have in that question.",
            is_main=True,
            source="same",
        ),
    ] = None
    probabilities: Annotated[
        Literal["equal", "drawn"] | None,
        labelled(
            "Probabilities",
            "For the chance nodes that are put into that tree.",
            usual="equal",
            source="same",
            choices={"drawn": "Drawn at random"},
        ),
    ] = None
    # The tables in these are checked one by one, as questions are.
    part: list[Any] = []
    pool: list[Any] = []
    # These shape the generated trees.
    branching: Annotated[
        int | str | list[int | str] | None,
        labelled(
            "Branching",
            "Children of a node: 3, a range such as 2..3, or 3, 2, 2 by level.",
            is_main=True,
            source="generated",
        ),
    ] = None
    depth: Annotated[
        SpanLike | None,
        labelled(
            "Depth",
            "Moves down to the deepest leaf. A range makes the tree ragged.",
            is_main=True,
            source="generated",
        ),
    ] = None
    leaves: Annotated[
        SpanLike | None,
        labelled(
            "Number of leaves",
            "Where shapes vary, set it to give everyone equal work.",
            usual="any",
            source="generated",
        ),
    ] = None
    values: Annotated[
        SpanLike | None,
        labelled(
            "Leaf values",
            "A range of whole numbers, such as 1..20.",
            is_main=True,
            source="generated",
        ),
    ] = None
    distinct: Annotated[
        bool | None,
        labelled(
            "All leaves differ",
            "No means that some leaves are equal.",
            usual="where possible",
            source="generated",
        ),
    ] = None
    pruned: Annotated[
        SpanLike | None,
        labelled(
            "Leaves pruned",
            "A number or a range. Set it to give everyone equal work.",
            is_main=True,
            usual="any",
        ),
    ] = None
    single_best: Annotated[
        bool | None, labelled("One best move", "No lets moves tie for best.", usual="yes")
    ] = None
    high_leaves: Annotated[
        int | None,
        labelled(
            "Tempting leaves", "How many of the highest leaves lie under losing moves.", usual="1"
        ),
    ] = None
    margin: Annotated[
        int | None,
        labelled(
            "Their margin", "Each tempting leaf beats the root's value by at least this.", usual="1"
        ),
    ] = None
    players: Annotated[
        int | None,
        labelled(
            "Players",
            "How many payoffs each leaf holds.",
            is_main=True,
            usual="3",
            source="generated",
        ),
    ] = None
    chance_levels: Annotated[
        tuple[int, ...] | None,
        labelled(
            "Levels of chance",
            "Which levels are chance nodes. The root is level 1.",
            usual="2, 4, …",
        ),
    ] = None
    # These describe a recipe in a bank.
    name: str | None = None
    topic: Annotated[str, labelled("Topic", "Groups questions in reports.")] = ""
    difficulty: Literal["easy", "medium", "hard"] | None = None
    summary: str = ""
    source: Annotated[str, labelled("Source", "Where the question comes from. It is printed.")] = ""


# The keys of a `QuestionTable` that describe a recipe, and all those that need no tree.
DESCRIPTION_KEYS = ("name", "topic", "difficulty", "summary", "source")
KEYS_WITHOUT_A_TREE = (
    *("id", "recipe", "kind", "title", "text", "ask", "scoring", "markup", "part", "pool"),
    *DESCRIPTION_KEYS,
)
TRAP_KEYS = ("traps", "trap")
