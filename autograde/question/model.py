"""The stored form of a question. A kind makes one once; everything else only reads it.

It comes in three records so that each reader takes only its share: worksheets are drawn from
`Posed` alone, which holds no answer; marking adds `Key`; solutions add `Explanation`.
Numbers are kept as exact text. Where an instructor's text is Markdown, a flag beside it says so,
and the properties that give it out return `Markdown`.
"""

from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

from autograde.fields.base import Field, Setting
from autograde.fields.closeness import Precision
from autograde.fields.types import all_field_types
from autograde.markup.text import as_written
from autograde.record import Record
from autograde.tree.figure import Figure, Overlay
from autograde.tree.numbers import Number, exact
from autograde.tree.trace import Step

Rule: TypeAlias = Literal["partial", "all-or-nothing", "gate"]

# The key in `Explanation.reasons` for what is said of a question as a whole.
ALL_ITEMS = ""

if TYPE_CHECKING:
    StoredField = Field
else:
    # The decoder tells the types apart by their tags, and needs them spelt out as a union.
    StoredField = reduce(or_, all_field_types())


class Paragraph(Record, frozen=True, tag="paragraph"):
    """A paragraph of a question. `text` is worded for paper.

    `on_screen` is its wording where answers are picked or typed, or empty if that is the same.
    With `asks_for_bounds`, it tells students to answer with ≤ and ≥. Exams of earlier releases
    have neither, so read them through `question.prompts`.
    """

    text: str
    on_screen: str | None = None
    asks_for_bounds: bool = False
    is_markdown: bool = False


Block: TypeAlias = Paragraph | Figure


class Prompt(Record, frozen=True):
    """The wording of an item in its pieces, from which each medium takes what suits it.

    `question` says what is asked, and nothing about paper. `instruction` says how to write the
    answer on paper. `as_choice` is the question for an answer that is chosen from a list, if that
    needs other words. `on_ties` says what to choose if several options are equally good.
    """

    question: str
    instruction: str = ""
    as_choice: str = ""
    on_ties: str = ""


class Item(Record, frozen=True):
    """One lettered line of a question, such as `value` or `nodes`, with how it is scored.

    `label` is its whole wording on paper, and `prompt` has that in pieces. Exams of earlier
    releases have no `prompt`, so read it through `question.prompts`.

    Its `parts` share its points equally. If they are written on the figure, `nodes` says where;
    if in a row of boxes, `captions` names each. A grid of bubbles for its one number needs
    `digits` rows, with `symbols` beside 0 to 9.

    At most one of `tolerance` and `places` is set, and `scoring_note` states it. `tolerance` is the
    largest absolute error that is accepted. With `places`, the exact value is right, and so is any
    correct rounding of it to that many decimal places or more, with a half rounded either way. All
    of those lie within half a unit of the last of `places`. It is set by what the figure shows, so
    it does not tell whether the key is whole. With neither, the answer must be exact.

    An item that `is_own` was written by the instructor, and is not about any tree above it.
    `is_markdown` applies to its label and prompt; if it `is_own`, also to its options, its reason
    and its rubric.

    `guess_penalty` is the blueprint's correction for guessing. Read it through `penalty`.
    """

    name: str
    label: str
    field: StoredField
    points: str
    parts: tuple[str, ...]
    nodes: tuple[int, ...] = ()
    rule: Rule = "partial"
    follow_through: str = "1"
    tolerance: str = "0"
    captions: tuple[str, ...] = ()
    digits: int = 0
    symbols: str = ""
    places: int = 0
    prompt: Prompt | None = None
    is_own: bool = False
    is_markdown: bool = False
    guess_penalty: str = "0"

    @property
    def wording(self) -> str:
        """Its `label`, ready to be shown."""
        return as_written(self.label, self.is_markdown)

    def own_text(self, text: str) -> str:
        """Return one of its options, reasons or criteria, ready to be shown."""
        return as_written(text, self.is_own and self.is_markdown)

    @property
    def precision(self) -> Precision:
        return Precision(exact(self.tolerance), self.places)

    @property
    def has_boxes(self) -> bool:
        """Whether each part has its own box, on the figure or in a row."""
        return bool(self.nodes or self.captions)

    @property
    def options(self) -> tuple[str, ...]:
        """The texts of its lettered options, if it has any."""
        pick = self.field.pick
        return tuple(map(self.own_text, pick.options)) if pick else ()

    @property
    def picks_one(self) -> bool:
        pick = self.field.pick
        return pick is not None and not pick.many

    @property
    def picks_many(self) -> bool:
        pick = self.field.pick
        return pick is not None and pick.many

    @property
    def is_penalised(self) -> bool:
        """Whether a wrong answer costs points, as a wrong single choice does in GATE."""
        return self.rule == "gate" and self.picks_one

    @property
    def penalty(self) -> Number:
        """How much of a right box, leaf or edge is cancelled by a wrong box or a missing member.

        It is 0 unless the item `can_be_corrected`.
        """
        if self.guess_penalty == "0" or not self.can_be_corrected:
            return 0
        return exact(self.guess_penalty)

    @property
    def can_be_corrected(self) -> bool:
        """Whether it earns partial marks for several boxes, or for a set on the tree."""
        is_set_on_tree = self.picks_many and not self.options
        has_several_boxes = self.has_boxes and len(self.parts) > 1
        return self.rule == "partial" and not self.is_own and (is_set_on_tree or has_several_boxes)

    # Kinds name their items by a convention, which only these properties know.

    @property
    def is_node_value(self) -> bool:
        """Whether it asks about nodes: in boxes, or under a name such as `shallow-value`."""
        return self.has_boxes or (self.name.endswith("value") and not self.is_own)

    @property
    def is_move(self) -> bool:
        """Whether it asks for a move at the root, under a name such as `maxn-move`."""
        return self.name.endswith("move") and self.picks_one and not self.is_own

    @property
    def is_leaf_count(self) -> bool:
        return self.name in ("evaluated", "fewest") and not self.is_own

    @property
    def is_count(self) -> bool:
        """Whether it asks how many leaves, strategies, evaluations or visits there are."""
        is_named_so = self.name in ("count", "evaluations", "total", "visits") and not self.is_own
        return is_named_so or self.is_leaf_count

    @property
    def may_be_a_fraction(self) -> bool:
        """Whether its answer need not be whole even where all the numbers on the tree are."""
        return self.name in ("new-value", "wins") and not self.is_own

    def setting(self, figure: Figure | None) -> Setting:
        """Return what its field needs to know to make near misses."""
        return Setting(figure, self.name, self.is_node_value, self.is_leaf_count)


class Posed(Record, frozen=True):
    """What a student is shown of a question.

    In a pool, `member` names the one that this paper has. `topic` is that of its recipe, if any.
    `ties` is the rule for ties, if its search prunes; read it through `question.prompts`.
    """

    id: str
    kind: str
    title: str
    blocks: tuple[Block, ...]
    items: tuple[Item, ...]
    title_is_markdown: bool = False
    member: str = ""
    topic: str = ""
    ties: str = ""

    @property
    def heading(self) -> str:
        """Its `title`, ready to be shown."""
        return as_written(self.title, self.title_is_markdown)

    @property
    def figure(self) -> Figure | None:
        """The question's tree, if it has one."""
        for block in self.blocks:
            if isinstance(block, Figure):
                return block
        return None

    @property
    def texts(self) -> tuple[str, ...]:
        """Its paragraphs, as worded for paper."""
        paragraphs = [block for block in self.blocks if isinstance(block, Paragraph)]
        return tuple([as_written(each.text, each.is_markdown) for each in paragraphs])

    @property
    def parts(self) -> list[str]:
        """The name of every part of every item, in order."""
        return [part for item in self.items for part in item.parts]

    @property
    def item_of(self) -> dict[str, Item]:
        """The item that each part belongs to, in the order of `parts`."""
        return {part: item for item in self.items for part in item.parts}


class Backup(Record, frozen=True, array_like=True):
    """How a part follows from others: what `player` makes of `sources`.

    A source is a part's name, or `=` and a value. A choice is the position of the best source.

    With an `aim`, the player takes the vector whose payoffs have the highest sum under those
    weights. With `apart`, each payoff is backed up by itself, by MAX or MIN as listed there.
    If it `is_negated`, the part is minus the result.
    """

    player: str
    sources: tuple[str, ...]
    odds: tuple[str, ...] = ()
    aim: tuple[int, ...] = ()
    apart: tuple[str, ...] = ()
    is_negated: bool = False


class Prediction(Record, frozen=True, array_like=True):
    """What one mistake answers to each part, in the order of `Posed.parts`.

    `|` separates answers that are equally likely, and an empty text predicts nothing.
    A mistake that `is_rare` needs more evidence before it is named.
    """

    mistake: str
    answers: tuple[str, ...]
    why: str
    is_rare: bool = False


class Check(Record, frozen=True):
    """A test that any right answer passes, by alpha-beta on the tree that the answer makes.

    Values for the leaves must prune just the figure's shaded ones, and differ if `distinct`.
    An order of the leaves must evaluate no more than `evaluated`.
    """

    ties: str
    evaluated: int = 0
    distinct: bool = False

    @property
    def is_of_values(self) -> bool:
        """Whether the answer gives values for the leaves, and not an order of them."""
        return not self.evaluated


class Criterion(Record, frozen=True, array_like=True):
    """One line of a rubric: what a marker looks for, and the points that it earns."""

    text: str
    points: str


class Key(Record, frozen=True):
    """What a question is marked against.

    `accepted` has each part's right answers, of which the first is printed.

    `steps` lists the parts that the explanation's trace settles, in the order in which a search in
    `order` does so. `dropped` gives, for the value of a leaf that does not reach the root, the node
    that turns it down. `details` is what the kind chose beside the tree, for reworking.
    `scoring_version` is that of the exam, whose rules the wording and the answers follow.

    `traps` are the mistakes that the question was made to catch, on all its variants or on some.

    A part that people mark accepts only an empty text, and may have one of the `rubrics`.
    """

    accepted: dict[str, tuple[str, ...]]
    backups: dict[str, Backup]
    predictions: tuple[Prediction, ...]
    steps: tuple[str, ...]
    order: str
    dropped: dict[str, str] = {}
    checks: dict[str, Check] = {}
    details: dict[str, tuple[str, ...]] = {}
    scoring_version: int = 1
    rubrics: dict[str, tuple[Criterion, ...]] = {}
    traps: tuple[str, ...] = ()


class View(Record, frozen=True):
    """A further solved tree, such as the same one in a better order."""

    caption: str
    figure: Figure
    marks: Overlay


class Reason(Record, frozen=True):
    """What the instructor says of a part's answer: why it is right, or a model written answer.

    `by_option` is empty, or has a text for each lettered option, for those who choose it.
    """

    text: str = ""
    by_option: tuple[str, ...] = ()


class Explanation(Record, frozen=True):
    """The worked solution of a question.

    `marks` is drawn over the question's figure. `work` is the effort that the audit compares
    between variants; 0 stands for the number of leaves that the search reads.
    `reasons` has the instructor's own words on some parts. `notes_on` gives, for an item or a part,
    the places in `notes` of those that teach how to answer it.
    """

    marks: Overlay
    notes: tuple[str, ...]
    trace: tuple[Step, ...]
    views: tuple[View, ...] = ()
    work: int = 0
    reasons: dict[str, Reason] = {}
    notes_on: dict[str, tuple[int, ...]] = {}


class Question(NamedTuple):
    """One student's variant. `tree` is in the notation, or empty if there is no figure."""

    tree: str
    posed: Posed
    key: Key
    explanation: Explanation
