"""The keys that a blueprint may have, and their types."""

from typing import Annotated, Any, Literal

from msgspec import Struct

from autograde.authoring.descriptions import Column, labelled
from autograde.generate.request import SpanLike
from autograde.question.model import Rule
from autograde.search.rules import BoundsStyle, Order, Payoff, Ties

# A TOML float reaches these fields as the text that was written, so it stays exact.
Exact = int | str
Markup = Literal["plain", "markdown"]


class TomlTable(Struct, frozen=True, kw_only=True, rename="kebab"):
    """Base class for a table of a blueprint. Its keys have `-` where its fields have `_`."""


class Conventions(TomlTable, frozen=True, kw_only=True):
    """How trees are searched: under `[conventions]` for the exam, or in one question."""

    ties: Annotated[
        Ties | None,
        labelled(
            "Ties",
            "Whether a value that equals the bound causes a cutoff.",
            usual="prune",
            choices={
                "prune": "A tie prunes: cut when α ≥ β",
                "keep": "A tie does not: cut when α > β",
            },
        ),
    ] = None
    order: Annotated[
        Order | None,
        labelled(
            "Order of search",
            "The side from which children are visited.",
            usual="ltr",
            choices={"ltr": "Left to right", "rtl": "Right to left"},
        ),
    ] = None
    bounds_style: Annotated[
        BoundsStyle | None,
        labelled(
            "At a cut node",
            "What students write there. It does not change what is pruned.",
            usual="soft",
            choices={
                "soft": "The value that it holds",
                "hard": "The α or β that cut it",
                "inequality": "What is known, such as ≤ 2",
            },
        ),
    ] = None


class Scoring(TomlTable, frozen=True, kw_only=True):
    """How answers are marked: under `[scoring]` for the exam, or for one question or item."""

    rule: Annotated[
        Rule | None,
        labelled(
            "Scoring rule",
            "How an answer that is partly right is marked.",
            usual="partial",
            choices={
                "partial": "Partial marks",
                "all-or-nothing": "All or nothing",
                "gate": "GATE: a wrong choice costs a third",
            },
        ),
    ] = None
    follow_through: Annotated[
        Exact | bool | None,
        labelled(
            "Follow-through",
            "From 0 to 1: the share that an answer earns if it follows from an earlier slip.",
            usual="1",
        ),
    ] = None
    tolerance: Annotated[
        Exact | None,
        labelled(
            "Tolerance", "The largest error that is accepted in an expected value.", usual="0"
        ),
    ] = None
    guess_penalty: Annotated[
        Exact | bool | None,
        labelled(
            "Penalty for guessing",
            "From 0 to 1: how much of a right box a wrong one cancels.",
            usual="0",
        ),
    ] = None


class PartTable(Scoring, frozen=True, kw_only=True):
    """An entry of `ask` that gives more than its points."""

    points: Exact
    label: str | None = None


class Print(TomlTable, frozen=True, kw_only=True):
    """The `[print]` table."""

    paper: Annotated[
        str,
        labelled(
            "Paper size",
            "For worksheets, keys and feedback.",
            choices={"a4": "A4", "letter": "US Letter"},
        ),
    ] = "a4"
    large_print: Annotated[
        bool, labelled("Large print", "Larger type and trees on every paper.")
    ] = False
    duplex: Annotated[
        bool, labelled("Double-sided", "Each student's paper starts on a new sheet.")
    ] = True


class HeaderTable(TomlTable, frozen=True, kw_only=True):
    """The `[header]` table."""

    lines: Annotated[
        list[str],
        labelled(
            "Lines above the title",
            "Up to 6, such as your institution. The first is bold.",
            columns=(Column("", "Line"),),
        ),
    ] = []
    logo: Annotated[
        str, labelled("Logo", "A picture to the left of those lines. Add it under Pictures first.")
    ] = ""
    fields: Annotated[
        list[str],
        labelled(
            "Boxes to fill in",
            "Up to 6, beside the student's name, such as Section or Signature.",
            columns=(Column("", "Box"),),
        ),
    ] = []
    marks_table: Annotated[
        bool, labelled("Table of marks", "Each question's points, with a row for the marker.")
    ] = False
    date: Annotated[str, labelled("Date", "Printed as you write it.")] = ""
    time_allowed: Annotated[
        str | int,
        labelled("Time allowed", "Minutes, or words such as 2 hours. This is only printed."),
    ] = ""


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


class Document(TomlTable, frozen=True, kw_only=True):
    """The top level of a blueprint."""

    title: Annotated[
        str | None, labelled("Title", "Heads each paper.", usual="Game-tree search")
    ] = None
    subtitle: Annotated[
        str, labelled("Subtitle", "A line under the title, for the course and term.")
    ] = ""
    instructions: Annotated[
        str,
        labelled(
            "Instructions",
            "An empty line starts a paragraph, and a dash starts a list item.",
            is_long=True,
        ),
    ] = ""
    markup: Annotated[
        Markup,
        labelled(
            "Formatting",
            "Markdown allows **bold**, lists, $maths$ and pictures in every text.",
            choices={"plain": "Plain text"},
        ),
    ] = "plain"
    language: Annotated[
        str,
        labelled("Language", "Of the wording that comes with each question. Yours stays as it is."),
    ] = "en"
    header: HeaderTable = HeaderTable()
    wording: Annotated[
        dict[str, str],
        labelled(
            "Sentences to replace",
            "Give a sentence as it is printed, and yours.",
            columns=(Column("", "Sentence"), Column("", "Your wording")),
        ),
    ] = {}
    conventions: Conventions = Conventions()
    scoring: Scoring = Scoring()
    print: Print = Print()
    scannable: Annotated[
        bool,
        labelled(
            "Scannable", "Adds bubbles and page codes, so that scans of the papers can be marked."
        ),
    ] = False
    id_length: Annotated[
        int,
        labelled(
            "Length of an id",
            "The columns of bubbles for a student's id.",
            usual="as the roster needs",
        ),
    ] = 8
    id_alphabet: Annotated[
        str,
        labelled(
            "Characters in an id",
            "All those that a student's id may hold.",
            usual="as the roster needs",
        ),
    ] = "0123456789"
    banks: list[str] | str = []
    # Which keys a question may have depends on its kind, so each is checked on its own.
    question: list[dict[str, Any]] = []
