"""A solution and a student's errors in words, for every format that explains them."""

from itertools import groupby

from autograde.display.figure_text import describe, describe_marks
from autograde.drawing.figure import minus, typeset
from autograde.exam.marks import PartMark, total
from autograde.fields.pick_field import OPTION_LETTERS
from autograde.question.model import Item, Question, View
from autograde.tree.figure import Figure, Overlay
from autograde.tree.numbers import rounded
from autograde.tree.trace import Step, sentence

_VERDICTS = {
    "right": "right",
    "partial": "partly right",
    "follow-through": "follows from your values",
    "wrong": "wrong",
    "blank": "no answer",
    "unreadable": "could not be read",
    "awaiting": "awaiting marking",
}


def verdict(mark: PartMark) -> str:
    if not mark.max:
        return "not counted"
    return "set by the instructor" if mark.overridden else _VERDICTS[mark.status]


def out_of(parts: list[PartMark]) -> str:
    score, most = total([part.score for part in parts]), total([part.max for part in parts])
    waiting = [part for part in parts if part.status == "awaiting"]
    if len(waiting) == len(parts) > 0:
        return f"? of {rounded(most)}"
    text = f"{typeset(rounded(score))} of {rounded(most)}"
    return f"{text} so far" if waiting else text


def solved_views(question: Question) -> list[View]:
    """The solved trees, of which the first is the question's own."""
    explanation = question.explanation
    return [View("", question.posed.figure, explanation.marks), *explanation.views]


def option_labels(item: Item) -> dict[str, str]:
    """Each lettered option as it is shown, by its letter."""
    options = zip(OPTION_LETTERS, item.options, strict=False)
    return {letter: f"({letter}) {minus(text)}" for letter, text in options}


def right_answer(question: Question, item: Item, part: str) -> str:
    """The key of one part, for a person to read."""
    texts = question.key.accepted[part]
    if labels := option_labels(item):
        return " or ".join(" ".join(labels.get(c, c) for c in text.split()) for text in texts)
    if part in question.key.checks:
        return f"for example {typeset(texts[0])}"
    return " or ".join(map(typeset, texts if part == item.name else texts[:1]))


def working(question: Question) -> list[tuple[int, list[Step], str]]:
    """A line for each stay at a node, with the node's depth and the steps that it tells of."""
    shape, lines = question.posed.figure.shape, []
    for node, run in groupby(question.explanation.trace, key=lambda step: step.node):
        steps = list(run)
        text = " ".join(sentence(step, shape, question.key.order) for step in steps)
        lines.append((shape.depths[node], steps, minus(text)))
    return lines


def closing_notes(question: Question) -> list[str]:
    """The key's notes, less those on traps, which are for the instructor."""
    return [minus(note) for note in question.explanation.notes if not note.startswith("Trap (")]


def working_sentences(question: Question) -> list[str]:
    return [text for _, _, text in working(question)] + closing_notes(question)


def _step_for(label: str, question: Question) -> Step | None:
    """The step of the correct search that settles this node or leaf."""
    shape, trace = question.posed.figure.shape, question.explanation.trace
    node = shape.ids.index(label)
    reached = {step.node for step in trace} | {step.child for step in trace}
    if node in reached:
        if node >= shape.inner:
            return next(step for step in trace if step.child == node)
        own = [step for step in trace if step.node == node]
        return next((step for step in own if step.event == "cutoff"), own[-1])
    while node not in reached:
        node = shape.parents[node]
    return next((step for step in trace if step.node == node and step.event == "cutoff"), None)


def diagnosis(question: Question, parts: dict[str, PartMark]) -> tuple[list[str], Step | None]:
    """What went wrong, and the step of the search at which the work first leaves it."""
    astray = next(
        (part.first_error for part in parts.values() if part.first_error and not part.cause), ""
    )
    step = _step_for(astray, question) if astray else None
    named = {mistake for part in parts.values() for mistake in part.mistakes}
    whys: dict[str, str] = {}
    for prediction in question.key.predictions:
        if prediction.mistake in named:
            whys.setdefault(prediction.mistake, prediction.why)
    lead = "Your answers fit the mistake"
    notes = []
    # Another rule for ties is the mildest explanation, so it leads where it fits.
    for mistake, why in sorted(whys.items(), key=lambda pair: pair[0] != "tie-cutoff"):
        notes.append(f"{lead} “{mistake}”. {why}")
        lead = "They also fit"
    if step:
        shape = question.posed.figure.shape
        if astray.startswith("L"):
            astray += ", which is " + ("pruned" if step.event == "cutoff" else "evaluated")
        notes.append(
            f"Your work first differs from the correct search at {astray}. "
            f"The step is in bold below: {sentence(step, shape, question.key.order)}"
        )
    for name, part in parts.items():
        if part.cause:
            # What follows the colon is a remedy for whoever typed the table.
            cause = part.cause.partition(": format the column")[0]
            notes.append(f"Your answer to {name} {cause}.")
    notes += [part.remark for part in parts.values() if part.remark]
    return [minus(note) for note in notes], step


def in_words(figure: Figure, marks: Overlay | None = None) -> str:
    sentences = describe(figure) + (describe_marks(figure, marks) if marks else [])
    return minus(" ".join(["Game tree.", *sentences]))
