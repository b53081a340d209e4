"""Several unknown leaves: the values that let nothing be pruned, and conditions for a cutoff.

A case has the detail `letters`, with a text for each leaf that is empty if its value is shown, and
for each asked part the subjects of its items.
"""

import dataclasses
from fractions import Fraction
from functools import lru_cache

from msgspec.structs import replace

from autograde.authoring import wording
from autograde.authoring.assembly import ItemDraft, assemble, figure_of, one
from autograde.authoring.descriptions import Description
from autograde.authoring.explanations import solved_view
from autograde.authoring.phrases import Sentence
from autograde.authoring.spec import Case, Kind, Spec
from autograde.authoring.teaching_notes import with_notes_on
from autograde.authoring.unknowns.choice import choose_case, items_of
from autograde.authoring.unknowns.keys import Keys, check_keys, pruning_of
from autograde.authoring.unknowns.mistakes import UNKNOWNS_MISTAKES, unknowns_predictions
from autograde.authoring.unknowns.notes import (
    notes_on,
    searched_with,
    statement_text,
    values_text,
    witness,
)
from autograde.authoring.unknowns.subjects import (
    EXTREMES,
    FORCES,
    LARGEST,
    ON_CONDITIONS,
    ON_VALUES,
    RANGES,
    Sought,
    Statement,
    Subject,
    key_for,
    read_subject,
)
from autograde.fields.types.number import NumberField
from autograde.fields.types.range import RangeField
from autograde.fields.types.true_false import TrueFalseField
from autograde.language import all_of, any_of, say
from autograde.markup.text import join_texts
from autograde.question.model import Explanation, Question
from autograde.search.unknowns import Pruning
from autograde.tree.conditions import Best, write_term
from autograde.tree.figure import Overlay
from autograde.tree.lettered import parse_lettered
from autograde.tree.numbers import plain, simplest


def _read(text: str, turns: str | None) -> Case:
    tree, marks = parse_lettered(text, turns)
    return Case(tree, {"letters": marks})


@lru_cache(maxsize=256)
def _with_numbered_items(spec: Spec, counts: tuple[int, ...]) -> Spec:
    """Return the spec with so many items in place of each part, which share its points."""
    asks = [
        dataclasses.replace(
            ask, name=f"{ask.name}-{number}", points=simplest(Fraction(ask.points, count))
        )
        for ask, count in zip(spec.asks, counts, strict=True)
        for number in range(1, count + 1)
    ]
    return dataclasses.replace(spec, asks=tuple(asks))


def _question_on(sought: Sought) -> str:
    letter = sought.letter
    if not sought.end:
        return say("For which values of {letter} is no leaf pruned?", letter=letter)
    if sought.end == LARGEST:
        return say("What is the largest {letter} for which no leaf is pruned?", letter=letter)
    return say("What is the smallest {letter} for which no leaf is pruned?", letter=letter)


def _item(spec: Spec, subject: Subject, key: str, pruning: Pruning) -> ItemDraft:
    """Return one item. An instructor's label serves several, so ours always follows it."""
    if isinstance(subject, Statement):
        # A printed drill has no bubbles to show what sort of answer is wanted.
        opening = say("True or false?") if spec.is_drill else ""
        label = join_texts(opening, statement_text(subject, pruning))
        return one(label, TrueFalseField(), key, essentials=label)
    label = _question_on(subject)
    if subject.end:
        return one(label, NumberField(letter=subject.letter), key, essentials=label)
    is_integer, least, most = pruning.domain
    ends = tuple("" if end is None else str(end) for end in (least, most))
    field = RangeField(subject.letter, is_integer, within=ends if any(ends) else ())
    return one(label, field, key, essentials=label)


def _what_unknowns_are(pruning: Pruning) -> list[str]:
    letters, (is_integer, least, most) = pruning.lettered.letters, pruning.domain
    if len(letters) == 1 and is_integer:
        sentences = [say("The unknown {letter} is an integer.", letter=letters[0])]
    elif len(letters) == 1:
        sentences = [say("The unknown {letter} is a real number.", letter=letters[0])]
    elif is_integer:
        sentences = [say("The unknowns {letters} are integers.", letters=all_of(letters))]
    else:
        sentences = [say("The unknowns {letters} are real numbers.", letters=all_of(letters))]
    if least is not None:
        sentences.append(say("No unknown is below {number}.", number=plain(least)))
    if most is not None:
        sentences.append(say("No unknown is above {number}.", number=plain(most)))
    return [*sentences, say("An unknown may equal any other leaf.")]


def _conventions(spec: Spec, pruning: Pruning) -> list[str]:
    letters, asked = pruning.lettered.letters, set(spec.asked)
    sentences = [*_what_unknowns_are(pruning), say(wording.TWO_SIDES)]
    sentences.append(wording.alphabeta_rule(spec.rules))
    if len(letters) > 1 and asked.intersection(ON_VALUES):
        sentences.append(
            say("When you are asked about one unknown, you may choose the others to avoid pruning.")
        )
    if RANGES in asked:
        how = say(
            "Give values of {letter} as inequalities, or write “any” or “none”.",
            letter=any_of(letters),
        )
        sentences.append(Sentence(how, on_screen=""))
    if asked.intersection(ON_CONDITIONS):
        sentences.append(
            say("A statement is true only if it holds for all values of the unknowns.")
        )
    return sentences


def _solution(subjects: dict[str, Subject], pruning: Pruning) -> Explanation:
    """Return the notes, with the nodes that are one number or letter, and one witness drawn."""
    shape = pruning.lettered.tree.shape
    inner = pruning.values[: shape.inner]
    simple = tuple("" if isinstance(term, Best) else write_term(term) for term in inner)
    solved = Explanation(Overlay(simple, best_line=(), cuts=()), (), (), work=shape.leaf_count)
    witnesses = (witness(subject, pruning) for subject in subjects.values())
    if values := next(filter(None, witnesses), None):
        # Translators: a caption; {values} is a list, such as "x = 3 and y = 5".
        caption = say("The search with {values}", values=values_text(values))
        solved = replace(solved, views=(solved_view(caption, searched_with(values, pruning)),))
    return with_notes_on(solved, {item: notes_on(subjects[item], pruning) for item in subjects})


def _pose(spec: Spec, case: Case) -> Question:
    pruning = pruning_of(spec, case)
    parts = {part: [read_subject(part, text) for text in case.details[part]] for part in spec.asked}
    subjects = items_of(parts)
    keys = {item: key_for(subject, pruning) for item, subject in subjects.items()}
    leaves = tuple(map(write_term, pruning.lettered.terms))
    # The values behind the letters must not decide the size of a box.
    shown = pruning.lettered.filled_in(dict.fromkeys(pruning.lettered.letters, 0))
    return assemble(
        _with_numbered_items(spec, tuple(map(len, parts.values()))),
        case,
        title=say("Unknown leaves"),
        task=say("This tree is searched with alpha-beta pruning."),
        conventions=_conventions(spec, pruning),
        figure=replace(figure_of(shown), leaves=leaves),
        parts={item: _item(spec, subjects[item], keys[item], pruning) for item in subjects},
        explanation=_solution(subjects, pruning),
        guesses=unknowns_predictions(subjects, keys, pruning),
        notation=pruning.lettered.notation,
    )


KIND = Kind(
    name="unknowns",
    algorithm="alphabeta",
    ask={EXTREMES: 6, FORCES: 2},
    pose=_pose,
    parts=dict.fromkeys((*ON_VALUES, *ON_CONDITIONS), ()),
    options=Keys,
    defaults={
        "branching": [2, "2..3", 2],
        "depth": "2..3",
        "leaves": 8,
        "pruned": 0,
        "values": "1..30",
    },
    mistakes=UNKNOWNS_MISTAKES,
    select=choose_case,
    wanted="an end for each unknown, enough true and false statements, and every trap",
    read=_read,
    check=check_keys,
    is_searched=False,
    shares_trees=False,
    description=Description(
        "Several unknown leaves",
        "Find the extremes that prune nothing, and what forces a cutoff.",
        "Pruning in depth",
        {
            "extremes": "The extremes that prune nothing",
            "ranges": "The ranges that prune nothing",
            "forces": "Whether a condition forces pruning",
            "needed": "Whether pruning needs a condition",
            "needed-for-most": "Whether the most pruning needs it",
        },
    ),
)
