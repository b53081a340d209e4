"""Paper codes: five characters and a check character, such as `K7F2QX`."""

from collections.abc import Container, Sequence
from hashlib import sha256
from itertools import count

from autograde.errors import ExamError, quote
from autograde.exam.records import Paper
from autograde.remedies import Message, Remedy

# No 0, 1, I, L or O, which are misread. With 31 characters, a prime, the check catches every
# single wrong character and every swap of two.
_DIGITS = "23456789"
_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ"
ALPHABET = _DIGITS + _LETTERS
# The characters that each of the five places may have. A spreadsheet takes no code of this form
# for a number or a date.
_FORM = (_LETTERS, _DIGITS, ALPHABET, ALPHABET, _LETTERS)


def _check_character(body: str) -> str:
    total = sum(weight * ALPHABET.index(c) for weight, c in enumerate(body, 2))
    return ALPHABET[-total % len(ALPHABET)]


def new_code(seed: str, student: str, taken: Container[str]) -> str:
    """Return a code that is not `taken`. It follows from the seed and the student."""
    attempts = count()
    while True:
        digest = sha256(f"code\0{seed}\0{student}\0{next(attempts)}".encode()).digest()
        body = "".join(pool[byte % len(pool)] for pool, byte in zip(_FORM, digest, strict=False))
        if (code := body + _check_character(body)) not in taken:
            return code


def tidy_code(text: str) -> str:
    """Return a typed code in capitals, without spaces or punctuation."""
    return "".join(c for c in text.upper() if c.isalnum())


def is_well_formed(code: str) -> bool:
    """Return whether a code has the right length and characters, and passes its check."""
    if len(code) != len(_FORM) + 1 or not all(c in ALPHABET for c in code):
        return False
    body, check = code[:-1], code[-1]
    return _check_character(body) == check


def find_paper(papers: Sequence[Paper], wanted: str) -> Paper:
    """Return the paper of the student with this id, or failing that the paper with this code."""
    code = tidy_code(wanted)
    found = next((paper for paper in papers if paper.student == wanted), None)
    found = found or next((paper for paper in papers if paper.code == code), None)
    if found is None:
        raise ExamError(
            Message(f"no paper has the student or code {quote(wanted)}. ", Remedy.SEE_IDS)
        )
    return found
