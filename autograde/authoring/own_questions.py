"""What the kinds share whose questions the instructor writes: their points, text and assembly."""

from collections.abc import Callable, Mapping, Sequence
from typing import Annotated

from autograde.authoring.descriptions import labelled
from autograde.authoring.phrases import prompt_for
from autograde.authoring.spec import Case, Options, Spec
from autograde.errors import RequestError
from autograde.fields.base import Field
from autograde.language import say
from autograde.markup.text import Markdown, source_of, unindented
from autograde.question.model import (
    Criterion,
    Explanation,
    Item,
    Key,
    Paragraph,
    Posed,
    Question,
    Reason,
)
from autograde.search.rules import read_exact
from autograde.tree.figure import NO_OVERLAY
from autograde.tree.numbers import Number, plain

# The name of the item in a question that has only one.
ANSWER = "answer"
DEFAULT_POINTS = 1
MAX_POINTS = 1000
MAX_REASON = 10_000


class OwnOptions(Options, frozen=True, kw_only=True):
    """The keys that all these kinds have. `reason` is shown with the solution."""

    points: Annotated[
        int | str | None, labelled("Points", "For the whole question.", is_main=True, usual="1")
    ] = None
    reason: Annotated[
        str,
        labelled(
            "Explanation",
            "Why the answer is right, or a model answer. Students see it with the solution.",
            is_main=True,
            is_long=True,
        ),
    ] = ""


def given_points(spec: Spec) -> Number | None:
    """Return the points that the blueprint gives to a question, by `points` or in `ask`."""
    [ask] = spec.asks
    if spec.options.points is None:
        return None if ask.points == DEFAULT_POINTS else ask.points
    points = read_exact("points", spec.options.points)
    if ask.points not in (DEFAULT_POINTS, points):
        raise RequestError(f"points is {plain(points)}, but ask gives others. Remove ask.")
    return points


def points_of(spec: Spec) -> Number:
    """Return what a whole question is worth, unless it has a rubric."""
    points = given_points(spec)
    return DEFAULT_POINTS if points is None else points


def check_shared_keys(spec: Spec, *, needs_text: bool = True) -> None:
    """Refuse a fault in the keys that all these kinds have."""
    if needs_text and not (spec.text or "").strip():
        raise RequestError(
            f'a {spec.kind} question needs its text. Add text = "...".', keys=("text",)
        )
    if not 0 < points_of(spec) <= MAX_POINTS:
        raise RequestError(f"points must be above 0, and at most {MAX_POINTS:,}.")
    check_length("reason", spec.options.reason, MAX_REASON)


def check_length(what: str, text: str, most: int) -> None:
    """Refuse a text that has more than `most` characters."""
    if len(text) > most:
        raise RequestError(f"{what} is over the limit of {most:,} characters. Shorten it.")


def own_item(spec: Spec, name: str, label: str, field: Field, points: Number) -> Item:
    """Return an item with one part, under the question's scoring rule."""
    return Item(
        name=name,
        label=str(label),
        field=field,
        points=str(points),
        parts=(name,),
        rule=spec.asks[0].rule,
        prompt=prompt_for(label),
        is_own=True,
        is_markdown=spec.is_markdown,
    )


def answer_item(spec: Spec, label: str, field: Field, points: Number) -> Item:
    """Return the one item of a question. A label in `ask` takes the place of the kind's."""
    return own_item(spec, ANSWER, spec.asks[0].label or label, field, points)


def assemble_own(
    spec: Spec,
    case: Case,
    items: Sequence[Item],
    accepted: Mapping[str, str],
    reasons: Mapping[str, Reason],
    *,
    rubric: tuple[Criterion, ...] = (),
    fill: Callable[[str], str] = str,
) -> Question:
    """Return the stored question. `fill` puts a student's own values into the title and text."""
    paragraphs = _paragraphs(spec, unindented(fill(spec.text or "")))
    title = fill(spec.title or "")
    posed = Posed(
        spec.id, spec.kind, title, paragraphs, tuple(items), title_is_markdown=spec.is_markdown
    )
    key = Key(
        accepted={part: (answer,) for part, answer in accepted.items()},
        backups={},
        predictions=(),
        steps=(),
        order=spec.rules.order,
        details=dict(case.details),
        scoring_version=spec.scoring_version,
        rubrics={ANSWER: rubric} if rubric else {},
    )
    given = {part: reason for part, reason in reasons.items() if reason != Reason()}
    return Question("", posed, key, Explanation(NO_OVERLAY, (), (), reasons=given))


def _paragraphs(spec: Spec, text: str) -> tuple[Paragraph, ...]:
    """Markdown stays in one piece, since a list or a block of code may hold a blank line."""
    texts = [text] if spec.is_markdown else text.split("\n\n")
    if spec.credit:
        credit = say("Source: {source}.", source=spec.credit)
        texts.append(source_of(Markdown.of_plain(credit)) if spec.is_markdown else credit)
    return tuple(
        Paragraph(each.strip(), on_screen="", is_markdown=spec.is_markdown)
        for each in texts
        if each.strip()
    )
