"""The three forms of a GATE item: numerical answer, multiple choice and multiple select."""

from collections.abc import Iterator, Mapping, Sequence
from string import ascii_lowercase

from autograde.authoring.assembly import ItemDraft, one
from autograde.authoring.labels import one_option_label
from autograde.authoring.phrases import Label
from autograde.authoring.spec import Ask, Spec
from autograde.errors import RequestError
from autograde.fields.types.choice import ChoiceField
from autograde.fields.types.subset import SubsetField
from autograde.language import any_of, say, say_as, translatable
from autograde.markup.text import join_texts

_TITLES = {
    # Translators: {topic} is a heading, such as "Alpha-beta pruning".
    "numeric": translatable("{topic} (numerical answer)"),
    "single": translatable("{topic} (multiple choice)"),
    "multi": translatable("{topic} (multiple select)"),
}


def title_of(spec: Spec, topic: str) -> str:
    """Return a heading that names the topic and the form.

    A move is a number on paper but a button on a screen, so its form is not named.
    """
    if spec.options.style == "numeric" and any(ask.name == "move" for ask in spec.asks):
        return topic
    return say(_TITLES[spec.options.style], topic=topic)


def numerical(ask: Ask, draft: ItemDraft) -> ItemDraft:
    """Return an item with no options. The GATE rule takes no points off for a wrong number."""
    return draft._replace(rule="all-or-nothing" if ask.rule == "gate" else ask.rule)


def single_choice(
    item: str, question: str, options: Sequence[str], right: Sequence[str]
) -> ItemDraft:
    """Return an item in which any one of the `right` letters earns the mark."""
    _check_some_are_right(item, right)
    return one(one_option_label(question), ChoiceField(len(options), tuple(options)), *right)


def multiple_select(item: str, statements: Sequence[str], right: Sequence[str]) -> ItemDraft:
    """Return an item that needs all of the `right` letters."""
    _check_some_are_right(item, right)
    question = join_texts(say("Which of these statements are true?"), say("At least one is."))
    label = Label(question, instruction=say("Write the letters of your choices."))
    return one(label, SubsetField(len(statements), tuple(statements)), " ".join(right))


def _check_some_are_right(item: str, right: Sequence[str]) -> None:
    if not right:
        raise RequestError(f"none of the printed options for {item} is right under that rule")


def mistake_mention(name: str) -> str:
    """Return a mistake's name as it stands in a sentence."""
    return say_as("a mistake's name", "“{name}”", name=name)


def note_on_origins(items: Sequence[Mapping[str, Sequence[str]]]) -> str:
    """Say which mistakes lead to the wrong options, given their mentions by item and letter."""
    return " ".join(_origins(items))


def _origins(items: Sequence[Mapping[str, Sequence[str]]]) -> Iterator[str]:
    for item_letter, options in zip(ascii_lowercase, items, strict=False):
        for letter, names in options.items():
            if not names:
                continue
            gaps = {"option": letter, "mistakes": any_of(list(dict.fromkeys(names)))}
            if len(items) == 1:
                yield say("Option {option} comes from the mistake {mistakes}.", **gaps)
            else:
                yield say(
                    "In ({item}), option {option} comes from the mistake {mistakes}.",
                    item=item_letter,
                    **gaps,
                )
