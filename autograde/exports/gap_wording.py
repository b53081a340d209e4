"""A question's wording for a learning system, where answers are typed or picked, not written."""

from msgspec.structs import replace

from autograde.display.solution_text import option_text
from autograde.fields.pick_field import OPTION_LETTERS
from autograde.language import decimal_text, say
from autograde.markup.text import join_texts
from autograde.question.model import Block, Item, Paragraph, Question
from autograde.question.prompts import prompt_of, screen_texts, states_bounds
from autograde.responses.lms_labels import none_label
from autograde.tree.figure import Figure


def for_screen(question: Question) -> Question:
    """Return the question with its texts and labels worded for the screen, ready to be shown."""
    posed, texts = question.posed, iter(screen_texts(question.posed))
    asks_for_bounds, blocks = states_bounds(posed), list[Block]()
    for block in posed.blocks:
        if isinstance(block, Paragraph):
            block = replace(block, text=next(texts), on_screen="", asks_for_bounds=asks_for_bounds)
        blocks.append(block)
    items = []
    for item in posed.items:
        prompt = prompt_of(item)
        label = sentences(prompt.question, prompt.on_ties)
        items.append(replace(item, label=label, prompt=prompt))
    return question._replace(posed=replace(posed, blocks=tuple(blocks), items=tuple(items)))


def sentences(*texts: str) -> str:
    """Join texts. If any has several lines, each is a paragraph, to keep lists and code whole."""
    has_blocks = any("\n" in text for text in texts)
    return join_texts(*texts, between="\n\n" if has_blocks else " ")


def lettered_options(item: Item) -> list[str]:
    """Return each of an item's options after its letter."""
    lettered = zip(OPTION_LETTERS, item.options, strict=False)
    return [sentences(f"({letter})", option_text(item, text)) for letter, text in lettered]


def above_options(label: str, item: Item) -> str:
    """Return a label with the item's options under it, for a list that cannot show them."""
    return join_texts(label, *lettered_options(item), between="\n\n")


def choice_label(item: Item) -> str:
    """Return the label of an item that is written on paper, and here chosen from a list."""
    prompt = prompt_of(item)
    if item.options:
        label = sentences(prompt.question, say("Choose their letters from the list."))
        return above_options(label, item)
    says_to_choose = item.has_boxes or prompt.as_choice
    return sentences(
        prompt.as_choice or prompt.question,
        item.field.choice_note,
        "" if says_to_choose else say("Choose one."),
    )


def entry_label(item: Item, tolerance: str) -> str:
    """Return the label of an item whose answer is typed. `tolerance` is its own, as a decimal."""
    if item.tolerance != "0":
        within = decimal_text(tolerance)
        return sentences(item.label, say("Give a decimal, to within {error}.", error=within))
    if item.places:
        note = say(
            "Give a decimal: exact, or rounded to {count} or more places.", count=item.places
        )
        return sentences(item.label, note)
    return item.label


def move_label(item: Item, figure: Figure | None, *, may_tie: bool) -> str:
    """Return the label of an item that asks for a move.

    Unless the system allows several right moves (`may_tie`), it says which of tied moves to choose.
    It says so on every tree, so that it does not reveal a tie.
    """
    prompt = prompt_of(item)
    if may_tie:
        return sentences(prompt.question, prompt.on_ties)
    if figure and figure.moves:
        return sentences(prompt.question, say("If moves tie, choose the leftmost."))
    return sentences(prompt.question, say("If moves tie, choose the lowest-numbered."))


def ticks_label(item: Item, *, weighs_ticks: bool) -> str:
    """Return the label of an item with tick boxes.

    `weighs_ticks` says that the system can be told what each tick costs.
    """
    notes = [item.field.ticks_note]
    if item.rule == "partial":
        notes.append(say("Wrong ticks cost marks."))
    else:
        notes.append(say("No partial marks."))
    if item.is_own:
        return sentences(options_label(item), join_texts(*notes))
    notes.append(_note_on_none(weighs_ticks=weighs_ticks))
    return sentences(prompt_of(item).question, join_texts(*notes))


def options_label(item: Item) -> str:
    """Return the label of an item that has lettered options, or a statement, on paper too."""
    return (item.is_own and prompt_of(item).as_choice) or item.label


def _note_on_none(*, weighs_ticks: bool) -> str:
    # Translators: {box} quotes the label of the tick box "None".
    if weighs_ticks:
        return say("“{box}” with any other tick earns nothing.", box=none_label())
    return say("Tick “{box}” only on its own.", box=none_label())
