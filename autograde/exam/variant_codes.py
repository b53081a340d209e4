"""The code that an exported question shows, such as `K7F2QX-9XQ2`.

It is the paper's code, three characters that depend on what the question shows, and the question's
number. So an export of some other exam that happens to share a paper code is never taken for this
one. Exports live on in other systems: the code of a stored question must never change.
"""

import json
import re
from hashlib import sha256

from autograde.exam.codes import ALPHABET
from autograde.question.model import Posed

# Its groups are the paper's code and the question's number.
VARIANT_CODE = re.compile(r"(?<![A-Z\d])([A-Z][2-9][A-Z2-9]{4})-[A-Z2-9]{3}(\d{1,3})(?!\d)")
_CHECK_LENGTH = 3


def variant_code(paper_code: str, position: int, posed: Posed) -> str:
    """Return the code of the variant at this position, from 0, on a paper."""
    digest = sha256(json.dumps([posed.id, posed.parts, _shown(posed)]).encode()).digest()
    check = "".join(ALPHABET[byte % len(ALPHABET)] for byte in digest[:_CHECK_LENGTH])
    return f"{paper_code}-{check}{position + 1}"


def wording_of(posed: Posed) -> str:
    """Return all the words of a question as one text, to tell apart variants with no figure."""
    items = [[item.label, item.options, item.captions] for item in posed.items]
    return json.dumps([posed.title, posed.texts, items])


def _shown(posed: Posed) -> object:
    """Return what a variant shows: its figure, or its wording if it has no figure."""
    figure = posed.figure
    if figure is None:
        return wording_of(posed)
    return [
        figure.children,
        figure.players,
        figure.leaves,
        figure.odds,
        figure.estimates,
        figure.shaded,
        figure.states,
    ]
