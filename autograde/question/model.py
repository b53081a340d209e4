"""The stored form of a question. A kind makes one once; everything else only reads it.

It comes in three records so that each reader takes only its share: worksheets are drawn from
`Posed` alone, which holds no answer; marking adds `Key`; solutions add `Explanation`.
Numbers are kept as exact text.
"""

from typing import Literal, NamedTuple, TypeAlias

from msgspec import Struct

from autograde.tree.model import Children, Shape, shape_of
from autograde.tree.trace import Step

Rule: TypeAlias = Literal["partial", "all-or-nothing", "gate"]


class Record(Struct, frozen=True, omit_defaults=True):
    """Base of all stored records. A field that is added later must have a default."""


class Paragraph(Record, frozen=True, tag="paragraph"):
    text: str


class Figure(Record, frozen=True, tag="tree"):
    """A tree to draw. `room` is how many characters a node's box must hold.

    A leaf is a value, a letter, or empty. `estimates` are printed at the inner nodes that have
    one, and `shaded` lists leaves. `states` gives every node a game's position in place of its
    symbol: rows of `X`, `O` and `.` with `/` between them, or else a short text. `labels`,
    if given, is printed in place of the nodes' own.
    """

    children: Children
    players: tuple[str, ...]
    leaves: tuple[str, ...]
    room: int
    odds: tuple[tuple[str, ...], ...] = ()
    estimates: tuple[str, ...] = ()
    shaded: tuple[int, ...] = ()
    states: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()

    @property
    def shape(self) -> Shape:
        return shape_of(self.children, self.players)


Block: TypeAlias = Paragraph | Figure


class NumberField(Record, frozen=True, tag="number"):
    """With `searched`, the answer may also be a bound, or that the node is never reached."""

    searched: bool = False


class VectorField(Record, frozen=True, tag="vector"):
    size: int
    searched: bool = False


class ChoiceField(Record, frozen=True, tag="choice"):
    """One of the moves from 1 to `count`, or of that many `options`, lettered from A."""

    count: int
    options: tuple[str, ...] = ()


class SubsetField(Record, frozen=True, tag="subset"):
    """Some of the `count` leaves of the question's figure, or of that many `options`."""

    count: int
    options: tuple[str, ...] = ()


class EdgesField(Record, frozen=True, tag="edges"):
    """Some of the `count` edges of a figure with `inner` inner nodes, each by its lower node."""

    count: int
    inner: int


class WindowField(Record, frozen=True, tag="window"):
    """Alpha and beta, or that the node is never reached."""


class SequenceField(Record, frozen=True, tag="sequence"):
    """Up to `count` labels in order: of some leaves, of all of them, or down from the root."""

    count: int
    of: Literal["leaves", "all-leaves", "path"]


class ValuesField(Record, frozen=True, tag="values"):
    """A number for each of the `count` leaves."""

    count: int


class RangeField(Record, frozen=True, tag="range"):
    """A set of values of `letter`, which is real or an `integer`."""

    letter: str
    integer: bool = False


class FunctionField(Record, frozen=True, tag="function"):
    """A function of `letter` that is made of min, max, cases and numbers."""

    letter: str
    integer: bool = False


class FormulaField(Record, frozen=True, tag="formula"):
    """A formula in `letters`. It must be right wherever each takes one of its `values`."""

    letters: str
    values: tuple[tuple[int, ...], ...]


SetField: TypeAlias = ChoiceField | SubsetField | EdgesField
AlgebraField: TypeAlias = RangeField | FunctionField | FormulaField
ListField: TypeAlias = WindowField | SequenceField | ValuesField
Field: TypeAlias = NumberField | VectorField | SetField | ListField | AlgebraField

OPTION_LETTERS = "ABCDEFGH"


def options_of(field: Field) -> tuple[str, ...]:
    return field.options if isinstance(field, ChoiceField | SubsetField) else ()


class Item(Record, frozen=True):
    """One line of the worksheet, such as `value` or `nodes`, with how it is scored.

    Its `parts` share its points equally. If they are written on the figure, `nodes` says where;
    if in a row of boxes, `captions` names each. A grid of bubbles for its one number needs
    `digits` rows, with `symbols` beside 0 to 9.

    At most one of `tolerance` and `places` is set, and `scoring_note` states it. `tolerance` is the
    largest absolute error that is accepted. With `places`, the exact value is right, and so is any
    correct rounding of it to that many decimal places or more, with a half rounded either way. All
    of those lie within half a unit of the last of `places`. It is set by what the figure shows, so
    it does not tell whether the key is whole. With neither, the answer must be exact.
    """

    name: str
    label: str
    field: Field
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


class Posed(Record, frozen=True):
    """What a student is shown."""

    id: str
    kind: str
    title: str
    blocks: tuple[Block, ...]
    items: tuple[Item, ...]

    @property
    def figure(self) -> Figure:
        return next(block for block in self.blocks if isinstance(block, Figure))

    @property
    def texts(self) -> tuple[str, ...]:
        return tuple(block.text for block in self.blocks if isinstance(block, Paragraph))

    @property
    def parts(self) -> list[str]:
        return [part for item in self.items for part in item.parts]


class Backup(Record, frozen=True, array_like=True):
    """How a part follows from others: what `player` makes of `sources`.

    A source is a part's name, or `=` and a value. A choice is the position of the best source.
    """

    player: str
    sources: tuple[str, ...]
    odds: tuple[str, ...] = ()


class Prediction(Record, frozen=True, array_like=True):
    """What one mistake answers to each part, in the order of `Posed.parts`.

    `|` separates answers that are equally likely, and an empty text predicts nothing.
    """

    mistake: str
    answers: tuple[str, ...]
    why: str


class Check(Record, frozen=True):
    """A test that any right answer passes, by alpha-beta on the tree that the answer makes.

    Values for the leaves must prune just the figure's shaded ones, and differ if `distinct`.
    An order of the leaves must evaluate no more than `evaluated`.
    """

    ties: str
    evaluated: int = 0
    distinct: bool = False


class Key(Record, frozen=True):
    """For each part, the accepted answers, of which the first is printed.

    `steps` lists the parts that the explanation's trace settles, in the order in which a search
    in `order` does so. `dropped` gives, for the value of a leaf that does not reach the root, the
    node that turns it down. `details` is what the kind chose beside the tree, for reworking.
    `scoring_version` is that of the exam, whose rules the wording and the answers follow.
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


class Overlay(Record, frozen=True):
    """A solution drawn on a figure. An edge goes by the node at its lower end."""

    values: tuple[str, ...]
    best_line: tuple[int, ...]
    cuts: tuple[int, ...]


class View(Record, frozen=True):
    """A further solved tree, such as the same one in a better order."""

    caption: str
    figure: Figure
    marks: Overlay


class Explanation(Record, frozen=True):
    """`marks` go on the question's figure. `work` is set if not just the leaves read."""

    marks: Overlay
    notes: tuple[str, ...]
    trace: tuple[Step, ...]
    views: tuple[View, ...] = ()
    work: int = 0


class Question(NamedTuple):
    """One student's variant. `tree` is in the notation."""

    tree: str
    posed: Posed
    key: Key
    explanation: Explanation
