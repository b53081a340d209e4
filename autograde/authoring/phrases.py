"""Wording that differs between paper and a screen, written out in whole sentences for each.

A `Sentence` and a `Label` are strings, whose text is the wording on paper. A kind can use a plain
string in place of either, wherever one wording suits every medium.
"""

from collections.abc import Sequence
from itertools import groupby
from typing import Self

from autograde.markup.text import source_of
from autograde.question.model import Paragraph, Prompt

# Among a question's conventions, this starts a new paragraph.
NEW_PARAGRAPH = "\n\n"


class Sentence(str):
    """A sentence of a question's text, with its wording for a screen.

    An empty `on_screen` leaves the sentence out there. With `asks_for_bounds`, it tells students
    to answer with ≤ and ≥.
    """

    on_screen: str
    asks_for_bounds: bool

    def __new__(cls, on_paper: str, on_screen: str = "", *, asks_for_bounds: bool = False) -> Self:
        sentence = super().__new__(cls, on_paper)
        sentence.on_screen = on_screen
        sentence.asks_for_bounds = asks_for_bounds
        return sentence


class Label(str):
    """The wording of an item, made from the pieces of its `Prompt`.

    Paper shows the `question`, then `on_ties`, then the `instruction`. `on_paper` takes the place
    of the question there, if that has to mention the page.
    """

    prompt: Prompt

    def __new__(
        cls,
        question: str,
        *,
        instruction: str = "",
        as_choice: str = "",
        on_ties: str = "",
        on_paper: str = "",
    ) -> Self:
        label = super().__new__(cls, _spaced([on_paper or question, on_ties, instruction]))
        label.prompt = Prompt(str(question), instruction, as_choice, _screen_wording(on_ties))
        return label


def prompt_for(label: str) -> Prompt:
    """Return the pieces of a label. A plain string is the question, as it is."""
    return label.prompt if isinstance(label, Label) else Prompt(source_of(label))


def join_sentences(sentences: Sequence[str]) -> Sentence:
    """Join sentences with spaces, in the wording of each medium."""
    return Sentence(
        _spaced(sentences),
        _spaced([_screen_wording(sentence) for sentence in sentences]),
        asks_for_bounds=any(isinstance(s, Sentence) and s.asks_for_bounds for s in sentences),
    )


def paragraph_of(sentences: Sequence[str]) -> Paragraph:
    """Return the stored paragraph that these sentences make."""
    joined = join_sentences(sentences)
    on_screen = "" if joined.on_screen == joined else joined.on_screen
    return Paragraph(str(joined), on_screen, joined.asks_for_bounds)


def paragraphs_of(sentences: Sequence[str]) -> list[Paragraph]:
    """Return the stored paragraphs that these sentences make, split at each `NEW_PARAGRAPH`."""
    runs = groupby(filter(None, sentences), key=lambda sentence: sentence == NEW_PARAGRAPH)
    return [paragraph_of(list(run)) for is_break, run in runs if not is_break]


def _screen_wording(sentence: str) -> str:
    return sentence.on_screen if isinstance(sentence, Sentence) else sentence


def _spaced(texts: Sequence[str]) -> str:
    return " ".join([text for text in texts if text])
