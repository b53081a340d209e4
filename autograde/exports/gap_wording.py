"""A question's wording for a learning system, where answers are typed or picked, not written."""

from msgspec.structs import replace

from autograde.question.model import Block, Item, Paragraph, Question
from autograde.question.prompts import prompt_of, screen_texts, states_bounds


def for_screen(question: Question) -> Question:
    """Return the question with its texts and labels worded for the screen."""
    posed, texts = question.posed, iter(screen_texts(question.posed))
    asks_for_bounds, blocks = states_bounds(posed), list[Block]()
    for block in posed.blocks:
        if isinstance(block, Paragraph):
            block = Paragraph(next(texts), on_screen="", asks_for_bounds=asks_for_bounds)
        blocks.append(block)
    items = []
    for item in posed.items:
        prompt = prompt_of(item)
        label = _sentences(prompt.question, prompt.on_ties)
        items.append(replace(item, label=label, prompt=prompt))
    return question._replace(posed=replace(posed, blocks=tuple(blocks), items=tuple(items)))


def _sentences(*texts: str) -> str:
    return " ".join(filter(None, texts))


def choice_label(item: Item) -> str:
    """Return the label of an item that is written on paper, and here chosen from a list."""
    prompt = prompt_of(item)
    says_to_choose = item.has_boxes or prompt.as_choice
    return _sentences(
        prompt.as_choice or prompt.question,
        item.field.choice_note,
        "" if says_to_choose else "Choose one.",
    )


def move_label(item: Item, *, may_tie: bool) -> str:
    """Return the label of an item that asks for a move.

    Unless the system allows several right moves (`may_tie`), it says which of tied moves to choose.
    It says so on every tree, so that it does not reveal a tie.
    """
    prompt = prompt_of(item)
    on_ties = prompt.on_ties if may_tie else "If moves tie, choose the lowest-numbered."
    return _sentences(prompt.question, on_ties)


def ticks_label(item: Item, *, weighs_ticks: bool) -> str:
    """Return the label of an item with tick boxes.

    `weighs_ticks` says that the system can be told what each tick costs.
    """
    sentences = [prompt_of(item).question, item.field.ticks_note]
    sentences.append("Wrong ticks cost marks." if item.rule == "partial" else "No partial marks.")
    if weighs_ticks:
        sentences.append("“None” with any other tick earns nothing.")
    else:
        sentences.append("Tick “None” only on its own.")
    return _sentences(*sentences)
