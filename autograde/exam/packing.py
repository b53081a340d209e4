"""The form in which `exam.db` holds a question: JSON, compressed with zlib."""

import zlib
from typing import NamedTuple

from msgspec.json import Decoder, encode

from autograde.question.model import Explanation, Key, Posed, Question

_POSED, _KEY, _EXPLANATION = Decoder(Posed), Decoder(Key), Decoder(Explanation)
# Records are a few kilobytes, so zlib's larger default tables would only take time to clear.
_MEMORY_LEVEL = 5


class Packed(NamedTuple):
    """A question as its row holds it."""

    tree: str
    posed: bytes
    key: bytes
    explanation: bytes


def compressed(record: object) -> bytes:
    """Return a record as compressed JSON."""
    compressor = zlib.compressobj(zlib.Z_BEST_SPEED, memLevel=_MEMORY_LEVEL)
    return compressor.compress(encode(record)) + compressor.flush()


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
