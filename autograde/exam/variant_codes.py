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

VARIANT_CODE = re.compile(r"(?<![A-Z\d])([A-Z][2-9][A-Z2-9]{4})-[A-Z2-9]{3}(\d{1,3})(?!\d)")


def variant_code(paper_code: str, position: int, posed: Posed) -> str:
    f = posed.figure
    shown = [f.children, f.players, f.leaves, f.odds, f.estimates, f.shaded, f.states]
    digest = sha256(json.dumps([posed.id, posed.parts, shown]).encode()).digest()
    check = "".join(ALPHABET[byte % len(ALPHABET)] for byte in digest[:3])
    return f"{paper_code}-{check}{position + 1}"
