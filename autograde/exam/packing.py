"""The form in which `exam.db` holds a question: JSON, compressed in zlib's format."""

import zlib
from typing import NamedTuple

from isal import isal_zlib
from msgspec import field
from msgspec.json import Decoder, encode

from autograde.question.model import (
    Check,
    Criterion,
    Explanation,
    Key,
    Posed,
    Question,
    Reason,
    View,
)
from autograde.record import Record
from autograde.tree.figure import Overlay


class _Answers(Record, frozen=True):
    """The part of a `Key` that is printed."""

    accepted: dict[str, tuple[str, ...]]
    order: str
    checks: dict[str, Check] = field(default_factory=dict)
    rubrics: dict[str, tuple[Criterion, ...]] = field(default_factory=dict)


class _Solution(Record, frozen=True):
    """The part of an `Explanation` that is printed."""

    marks: Overlay
    notes: tuple[str, ...]
    views: tuple[View, ...] = ()
    reasons: dict[str, Reason] = field(default_factory=dict)


_ANSWERS, _SOLUTION = Decoder(_Answers), Decoder(_Solution)
_POSED, _KEY, _EXPLANATION = Decoder(Posed), Decoder(Key), Decoder(Explanation)


class Packed(NamedTuple):
    """A question as its row holds it."""

    tree: str
    posed: bytes
    key: bytes
    explanation: bytes


def compressed(record: object) -> bytes:
    """Return a record as compressed JSON."""
    return isal_zlib.compress(encode(record), level=1)


def pack(question: Question) -> Packed:
    """Return a question as it is stored."""
    return Packed(
        question.tree,
        compressed(question.posed),
        compressed(question.key),
        compressed(question.explanation),
    )


def unpack_posed(posed: bytes) -> Posed:
    """Read the `posed` column of a stored question."""
    return _POSED.decode(zlib.decompress(posed))


def unpack_key(key: bytes) -> Key:
    """Read the `key` column of a stored question."""
    return _KEY.decode(zlib.decompress(key))


def unpack(tree: str, posed: bytes, key: bytes, explanation: bytes) -> Question:
    """Read a whole question from the columns that `Packed` names."""
    return Question(
        tree,
        unpack_posed(posed),
        unpack_key(key),
        _EXPLANATION.decode(zlib.decompress(explanation)),
    )


def unpack_answers(key: bytes) -> Key:
    """Read only the answers, checks and rubrics of a `key` column. It will not do for marking."""
    read = _ANSWERS.decode(zlib.decompress(key))
    return Key(read.accepted, {}, (), (), read.order, checks=read.checks, rubrics=read.rubrics)


def unpack_solution(tree: str, posed: bytes, key: bytes, explanation: bytes) -> Question:
    """Read what a printed key shows of a question: no trace, and a key as in `unpack_answers`."""
    read = _SOLUTION.decode(zlib.decompress(explanation))
    shown = Explanation(read.marks, read.notes, (), read.views, reasons=read.reasons)
    return Question(tree, unpack_posed(posed), unpack_answers(key), shown)
