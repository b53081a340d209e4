"""Choice: the instructor's own question, with one right option or several."""

import re
from functools import lru_cache
from typing import Annotated, NamedTuple

from autograde.authoring.descriptions import Column, Description, labelled
from autograde.authoring.own_entries import (
    Entry,
    Listed,
    as_list,
    check_distinct,
    read_entry,
    right_places,
)
from autograde.authoring.own_questions import (
    ANSWER,
    DEFAULT_POINTS,
    OwnOptions,
    answer_item,
    assemble_own,
    check_shared_keys,
    points_of,
)
from autograde.authoring.phrases import Label
from autograde.authoring.spec import Case, Kind, Spec
from autograde.errors import RequestError, quote
from autograde.fields.base import Field
from autograde.fields.pick_field import OPTION_LETTERS
from autograde.fields.types.choice import ChoiceField
from autograde.fields.types.subset import SubsetField
from autograde.generate.stream import VariantSeed
from autograde.language import say
from autograde.markup.text import unindented
from autograde.question.model import Question, Reason
from autograde.search.rules import read_ends
from autograde.tree.numbers import Number, read_number
from autograde.words import counted

_LEAST_OPTIONS = 2
_ABOUT_THOSE_ABOVE = re.compile(r"\b(all|none|both|neither) of the above\b", re.IGNORECASE)
_OPTION = (
    Column("text", "Option"),
    Column("feedback", "Feedback"),
    Column("last", "Always last", is_tick=True),
)


class ChoiceOptions(OwnOptions, frozen=True, kw_only=True):
    """The keys of a `choice`. `options` lists them all in order, in place of `wrong`."""

    right: Annotated[
        Listed,
        labelled(
            "Right options",
            "With more than one, students tick several.",
            is_main=True,
            columns=_OPTION,
        ),
    ] = ()
    wrong: Annotated[
        Listed,
        labelled(
            "Wrong options",
            "Students who choose one are shown its feedback.",
            is_main=True,
            columns=_OPTION,
        ),
    ] = ()
    options: Annotated[
        Listed,
        labelled(
            "Options in a fixed order",
            "In place of the wrong options: all of them, with the right ones repeated above.",
            columns=_OPTION,
        ),
    ] = ()
    pick: Annotated[
        int | None,
        labelled("Options for each student", "From 2 to 8 are drawn from yours.", usual="all"),
    ] = None
    pick_right: Annotated[
        int | str | None,
        labelled("Right ones among those", "A number, or a range such as 1..3.", usual="any"),
    ] = None
    multiple: Annotated[
        bool | None,
        labelled(
            "Students may tick several",
            "No draws one right option for each student.",
            usual="if several are right",
        ),
    ] = None
    shuffle: Annotated[
        bool, labelled("Shuffle", "Otherwise the options are sorted, or in your fixed order.")
    ] = True


class _Option(NamedTuple):
    """One option. If it `is_last`, every student gets it, after those that are drawn."""

    text: str
    feedback: str
    is_right: bool
    is_last: bool


class _Plan(NamedTuple):
    """All the `options`, and how many of them are `drawn`, with one of `drawn_right` right."""

    options: list[_Option]
    drawn: int
    drawn_right: range
    is_multiple: bool


def _entries(key: str, given: Listed) -> list[Entry]:
    return [read_entry(key, each, ["last"]) for each in as_list(key, given)]


def _option(entry: Entry, *, is_right: bool) -> _Option:
    is_last = entry.extras.get("last", False)
    if not isinstance(is_last, bool):
        raise RequestError(f"last must be true or false, for the option {quote(entry.text)}.")
    return _Option(entry.text, entry.feedback, is_right, is_last)


def _options(keys: ChoiceOptions) -> list[_Option]:
    """Return all the options, in the order that they have if they are not shuffled."""
    right, wrong = _entries("right", keys.right), _entries("wrong", keys.wrong)
    if not right:
        raise RequestError('a choice needs a right option. Add right = ["..."].', keys=("right",))
    check_distinct([entry.text for entry in right + wrong], "option")
    if in_order := _entries("options", keys.options):
        if wrong:
            raise RequestError("options lists the wrong options too. Remove wrong, or options.")
        return _in_given_order(in_order, right)
    options = [_option(entry, is_right=True) for entry in right]
    options += [_option(entry, is_right=False) for entry in wrong]
    # As they are written, the right ones would always come first.
    return sorted(options, key=lambda option: (option.is_last, _sort_key(option)))


def _in_given_order(entries: list[Entry], right: list[Entry]) -> list[_Option]:
    check_distinct([entry.text for entry in entries], "option")
    by_text = {entry.text: entry for entry in entries}
    for text, feedback, extras in right:
        if (listed := by_text.get(text)) is None:
            raise RequestError(f"{quote(text)} is not among options. Give its text as it is there.")
        by_text[text] = Entry(text, feedback or listed.feedback, {**listed.extras, **extras})
    right_texts = {entry.text for entry in right}
    return [_option(entry, is_right=text in right_texts) for text, entry in by_text.items()]


def _sort_key(option: _Option) -> tuple[Number, list[str]]:
    """Sort numbers by size and words by the alphabet. Options that come last keep their order."""
    if option.is_last:
        return 0, []
    try:
        return read_number(option.text.strip("$")), []
    except ValueError:
        words = re.split(r"(\d+)", option.text.casefold())
        return 0, [word.zfill(20) if word.isdecimal() else word for word in words]


def _shown(keys: ChoiceOptions, options: list[_Option]) -> int:
    """Return how many options a student sees."""
    available = len(options)
    if keys.pick is None and (keys.pick_right is not None or keys.multiple is False):
        wrong = sum(not option.is_right for option in options)
        available = min(available, wrong + _wanted_right(keys, options).start)
    shown = available if keys.pick is None else keys.pick
    if shown > available:
        raise RequestError(
            f"pick is {shown}, but there are {counted(available, 'option')}. Lower it."
        )
    if shown < _LEAST_OPTIONS:
        remedy = "Add wrong ones" if keys.pick is None else "Raise pick"
        raise RequestError(f"a choice must show at least {_LEAST_OPTIONS} options. {remedy}.")
    if shown > len(OPTION_LETTERS):
        raise RequestError(
            f"a choice can show at most {len(OPTION_LETTERS)} options, not {shown}. "
            "Say how many each student gets, as in pick = 5."
        )
    return shown


def _wanted_right(keys: ChoiceOptions, options: list[_Option]) -> range:
    """Return the numbers of right options that the keys let a student see."""
    if keys.pick_right is None:
        return range(1, 2 if keys.multiple is False else len(options) + 1)
    low, high = read_ends("pick-right", keys.pick_right)
    if not (isinstance(low, int) and isinstance(high, int) and low >= 1):
        raise RequestError('pick-right must be a whole number from 1, or a range such as "1..3".')
    if high > 1 and keys.multiple is False:
        raise RequestError("with multiple = false only one option is right. Remove pick-right.")
    return range(low, high + 1)


@lru_cache(maxsize=256)
def _plan(spec: Spec) -> _Plan:
    keys: ChoiceOptions = spec.options
    options = _options(keys)
    shown, wanted = _shown(keys, options), _wanted_right(keys, options)
    last = [option.is_right for option in options if option.is_last]
    free = [option.is_right for option in options if not option.is_last]
    drawn = shown - len(last)
    if drawn < 0:
        raise RequestError(f"{len(last)} options come last, but {shown} are shown. Raise pick.")
    least = max(0, wanted.start - sum(last), drawn - free.count(False))
    most = min(wanted[-1] - sum(last), sum(free), drawn)
    if keys.pick_right is None and least < most and sum(last) + most == shown:
        # Unless the blueprint asks for it, no student gets only right options.
        most -= 1
    if least > most:
        rights = sum(last) + sum(free)
        raise RequestError(
            f"{shown} options with that many right cannot be drawn from {rights} right and "
            f"{len(options) - rights} wrong. Add options, or change pick or pick-right."
        )
    has_several = sum(last) + (most if keys.pick_right is not None else sum(free)) > 1
    is_multiple = has_several if keys.multiple is None else keys.multiple
    return _Plan(options, drawn, range(least, most + 1), is_multiple)


def _check(spec: Spec) -> None:
    check_shared_keys(spec)
    keeps_its_order = spec.options.options and not spec.options.shuffle
    for option in _plan(spec).options:
        if _ABOUT_THOSE_ABOVE.search(option.text) and not (option.is_last or keeps_its_order):
            raise RequestError(
                f"the option {quote(option.text)} could be put before the others. "
                'Write it as { text = "...", last = true }.'
            )


def _deal(spec: Spec, seed: VariantSeed) -> Case:
    """Choose a student's options, by their positions in the plan."""
    plan, stream = _plan(spec), seed.stream("options")
    free = [number for number, option in enumerate(plan.options) if not option.is_last]
    last = [number for number, option in enumerate(plan.options) if option.is_last]
    piles = {
        is_right: stream.shuffled([n for n in free if plan.options[n].is_right == is_right])
        for is_right in (True, False)
    }
    drawn = [piles[is_right].pop() for is_right in right_places(seed, plan.drawn, plan.drawn_right)]
    if not spec.options.shuffle:
        drawn.sort()
    return Case(None, {"options": tuple(map(str, drawn + last))})


def _pose(spec: Spec, case: Case) -> Question:
    plan = _plan(spec)
    shown = [plan.options[int(number)] for number in case.details["options"]]
    texts = tuple(option.text for option in shown)
    field: Field
    if plan.is_multiple:
        field = SubsetField(len(texts), texts, letters_first=True)
        how = say("Choose all that apply.")
    else:
        field = ChoiceField(len(texts), texts, letters_first=True)
        how = say("Choose one.")
    # The text asks the question, and each medium has its own way to pick.
    label = Label("", instruction=how, as_choice=how)
    letters = [OPTION_LETTERS[place] for place, option in enumerate(shown) if option.is_right]
    feedback = tuple(option.feedback for option in shown)
    return assemble_own(
        spec,
        case,
        [answer_item(spec, label, field, points_of(spec))],
        accepted={ANSWER: " ".join(letters)},
        reasons={
            ANSWER: Reason(unindented(spec.options.reason), feedback if any(feedback) else ())
        },
    )


KIND = Kind(
    name="choice",
    ask={ANSWER: DEFAULT_POINTS},
    options=ChoiceOptions,
    check=_check,
    deal=_deal,
    pose=_pose,
    is_own=True,
    description=Description(
        "Multiple choice",
        "Your options, with one or several right, shuffled for each student.",
        "Your own words",
    ),
)
