"""A question's wording for each medium, for exams of any release."""

from string import ascii_lowercase

from msgspec.structs import replace

from autograde.markup.text import as_written
from autograde.question.model import Item, Paragraph, Posed, Prompt
from autograde.question.released_wording import split_label, split_paragraph, stated_ties


def prompt_of(item: Item) -> Prompt:
    """Return the wording of an item in its pieces, ready to be shown."""
    prompt = item.prompt or split_label(item.label)
    if not item.is_markdown:
        return prompt
    question, as_choice = as_written(prompt.question, True), as_written(prompt.as_choice, True)
    return replace(prompt, question=question, as_choice=as_choice)


def item_letter(position: int, count: int) -> str:
    """Return the letter of the item at a position, from 0: `(a)`, and after `(z)` comes `(aa)`.

    The only item of a question has none. `count` is how many items the question has.
    """
    rounds, place = divmod(position, len(ascii_lowercase))
    return f"({ascii_lowercase[place] * (rounds + 1)})" if count > 1 else ""


def screen_texts(posed: Posed) -> tuple[str, ...]:
    """Return a question's paragraphs, worded for a system where answers are picked or typed."""
    return tuple(as_written(p.on_screen or p.text, p.is_markdown) for p in _paragraphs(posed))


def states_bounds(posed: Posed) -> bool:
    """Whether the question tells students to answer with ≤ and ≥."""
    return any(paragraph.asks_for_bounds for paragraph in _paragraphs(posed))


def has_other_ties(posed: Posed, printed: Posed) -> bool:
    """Whether a question is marked under another rule for ties than it was printed with."""
    if posed == printed:
        return False
    return _ties_of(posed) != _ties_of(printed)


def _ties_of(posed: Posed) -> str:
    return posed.ties or stated_ties(posed.texts)


def as_on_paper(posed: Posed) -> Posed:
    """Return only what is printed, so that questions stored by different releases compare equal."""
    blocks = [Paragraph(b.text) if isinstance(b, Paragraph) else b for b in posed.blocks]
    items = [replace(item, prompt=None) for item in posed.items]
    return replace(posed, blocks=tuple(blocks), items=tuple(items))


def _paragraphs(posed: Posed) -> list[Paragraph]:
    stored = [block for block in posed.blocks if isinstance(block, Paragraph)]
    return [split_paragraph(each.text) if each.on_screen is None else each for each in stored]
