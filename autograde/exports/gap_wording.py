"""A question's wording for a learning system, where answers are typed or picked, not written."""

from msgspec.structs import replace

from autograde.question.model import Item, Paragraph, Question
from autograde.question.prompts import prompt_of, screen_texts


def for_screen(question: Question) -> Question:
    """Return the question with its texts and labels worded for the screen."""
    posed, texts = question.posed, iter(screen_texts(question.posed))
    blocks = [Paragraph(next(texts), "") if isinstance(b, Paragraph) else b for b in posed.blocks]
    items = []
    for item in posed.items:
        prompt = prompt_of(item)
        items.append(
            replace(item, label=_sentences(prompt.question, prompt.on_ties), prompt=prompt)
        )
    return question._replace(posed=replace(posed, blocks=tuple(blocks), items=tuple(items)))


def _sentences(*texts: str) -> str:
    return " ".join(filter(None, texts))


def choice_label(item: Item) -> str:
    """The label of a part that is written on paper, and here chosen from a list."""
    prompt = prompt_of(item)
    says_to_choose = item.has_boxes or prompt.as_choice
    return _sentences(
        prompt.as_choice or prompt.question,
        item.field.choice_note,
        "" if says_to_choose else "Choose one.",
    )


def move_label(item: Item, *, may_tie: bool) -> str:
    """A system that allows one right move is told which, on every tree, so that no tie shows."""
    prompt = prompt_of(item)
    on_ties = prompt.on_ties if may_tie else "If moves tie, choose the lowest-numbered."
    return _sentences(prompt.question, on_ties)


def ticks_label(item: Item, *, weighs_ticks: bool) -> str:
    """`weighs_ticks` says that the system can be told what each tick costs."""
    sentences = [prompt_of(item).question, item.field.ticks_note]
    sentences.append("Wrong ticks cost marks." if item.rule == "partial" else "No partial marks.")
    if weighs_ticks:
        sentences.append("“None” with any other tick earns nothing.")
    else:
        sentences.append("Tick “None” only on its own.")
    return _sentences(*sentences)
