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
    """A tree to draw. `room` is how many characters a node's box must hold."""

    children: Children
    players: tuple[str, ...]
    leaves: tuple[str, ...]
    room: int
    odds: tuple[tuple[str, ...], ...] = ()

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
    """One of the moves from 1 to `count`."""

    count: int


class SubsetField(Record, frozen=True, tag="subset"):
    """Some of the `count` leaves of the question's figure."""

    count: int


Field: TypeAlias = NumberField | VectorField | ChoiceField | SubsetField


class Item(Record, frozen=True):
    """One line of the worksheet, such as `value` or `nodes`, with how it is scored.

    Its `parts` share its points equally. If they are written on the figure, `nodes` says where.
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


class Key(Record, frozen=True):
    """For each part, the accepted answers, of which the first is printed.

    `steps` lists the parts in the order in which a search in `order` settles them. `dropped`
    gives, for the value of a leaf that does not reach the root, the node that turns it down.
    """

    accepted: dict[str, tuple[str, ...]]
    backups: dict[str, Backup]
    predictions: tuple[Prediction, ...]
    steps: tuple[str, ...]
    order: str
    dropped: dict[str, str] = {}


class Marks(Record, frozen=True):
    """A solution drawn on a figure. An edge goes by the node at its lower end."""

    values: tuple[str, ...]
    best_line: tuple[int, ...]
    cuts: tuple[int, ...]


class Explanation(Record, frozen=True):
    marks: Marks
    notes: tuple[str, ...]
    trace: tuple[Step, ...]


class Question(NamedTuple):
    """One student's variant. `tree` is in the notation."""

    tree: str
    posed: Posed
    key: Key
    explanation: Explanation
