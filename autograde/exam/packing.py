"""The form in which `exam.db` holds a question: JSON, compressed in zlib's format."""

import zlib
from typing import NamedTuple

from isal import isal_zlib
from msgspec.json import Decoder, encode

from autograde.question.model import Explanation, Key, Posed, Question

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
