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
# A spreadsheet takes no code of this form for a number or a date.
_FORM = (_LETTERS, _DIGITS, ALPHABET, ALPHABET, _LETTERS)


def _check_character(body: str) -> str:
    total = sum(weight * ALPHABET.index(c) for weight, c in enumerate(body, 2))
    return ALPHABET[-total % len(ALPHABET)]


def new_code(seed: str, student: str, taken: Container[str]) -> str:
    attempts = count()
    while True:
        digest = sha256(f"code\0{seed}\0{student}\0{next(attempts)}".encode()).digest()
        body = "".join(pool[byte % len(pool)] for pool, byte in zip(_FORM, digest, strict=False))
        if (code := body + _check_character(body)) not in taken:
            return code


def tidy_code(text: str) -> str:
    return "".join(c for c in text.upper() if c.isalnum())


def is_well_formed(code: str) -> bool:
    is_spelt = len(code) == len(_FORM) + 1 and all(c in ALPHABET for c in code)
    return is_spelt and _check_character(code[:-1]) == code[-1]


def find_paper(papers: Sequence[Paper], wanted: str) -> Paper:
    """The paper of this student, or with this code."""
    found = next((paper for paper in papers if paper.student == wanted), None)
    found = found or next((paper for paper in papers if paper.code == tidy_code(wanted)), None)
    if found is None:
        raise ExamError(
            Message(f"no paper has the student or code {quote(wanted)}. ", Remedy.SEE_IDS)
        )
    return found
