"""The pieces of wording that earlier releases stored as one text for paper.

The patterns match the sentences of those releases, so they never change. A question that is made
today stores its pieces, and does not come here.
"""

import re
from functools import lru_cache

from autograde.question.model import Paragraph, Prompt

_IN_PARAGRAPHS = (
    (r" ?Write a range as .*? or “none”\.", ""),
    (r" ?In a window, a range or a function, give each number exactly\.", ""),
    (r"(At a node that is cut|a node's value unknown), write ", r"\1, choose "),
    (r"Write X at a node that", "Choose “Never reached” for a node that"),
)
_IN_QUESTIONS = (
    (r"^Write (the value of each .*) in its box\.", r"Give \1."),
    (r", with min and max or in cases\.$", "."),
)
_IN_CHOICES = (
    (r"(^|(?<=\. ))Give ", "Choose "),
    (r"^List the leaves", "Choose the list of the leaves"),
)
_INSTRUCTION = re.compile(r" ((?:Give their labels|Name each by|Write both,)[^.]*\.)$")
_ON_TIES = re.compile(r" (If moves tie|If those are equal), give one(?: move)?\.$")


@lru_cache(maxsize=256)
def split_paragraph(text: str) -> Paragraph:
    """Return a paragraph with the fields that its release did not store."""
    return Paragraph(text, _reworded(text, _IN_PARAGRAPHS), "with ≤ or ≥" in text)


@lru_cache(maxsize=256)
def split_label(label: str) -> Prompt:
    """Return the prompt of an item that was stored with only a label."""
    question, instruction, on_ties = label, "", ""
    if found := _INSTRUCTION.search(question):
        question, instruction = question.removesuffix(found[0]), found[1]
    if found := _ON_TIES.search(question):
        question, on_ties = question.removesuffix(found[0]), f"{found[1]}, choose one."
    question = _reworded(question, _IN_QUESTIONS)
    as_choice = _reworded(question, _IN_CHOICES)
    return Prompt(question, instruction, as_choice if "Choose " in as_choice else "", on_ties)


def stated_ties(texts: tuple[str, ...]) -> str:
    """Return the rule for ties that the paragraphs of a question that prunes state."""
    words = " ".join(texts)
    return "keep" if "tie does not prune" in words or "payoff exceeds" in words else "prune"


def _reworded(text: str, changes: tuple[tuple[str, str], ...]) -> str:
    for pattern, replacement in changes:
        text = re.sub(pattern, replacement, text)
    return text
