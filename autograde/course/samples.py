"""A sample paper of a draft, for its preview. A question that is at fault spoils no other.

A variant depends only on its number and on the question's own keys, so other edits leave it alone.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import tomlkit

from autograde.blueprint.blueprint_text import BlueprintText, Raw, parse
from autograde.blueprint.loader import Blueprint, read_blueprint
from autograde.course.draft_faults import DraftFault, fault_of
from autograde.course.drafts import Draft
from autograde.drawing.pdf import write_pdf
from autograde.errors import AutogradeError, CourseError, at
from autograde.exam.codes import new_code
from autograde.exam.records import Paper
from autograde.issuing.author import Author
from autograde.language import speaking
from autograde.printing.heading import plain_title
from autograde.printing.pages import PageComposer
from autograde.printing.worksheet import key_pages, worksheet_pages
from autograde.question.model import Question
from autograde.time_limit import OutOfTime, time_limit

MAX_VARIANT = 9999
# Of the processor's time, for making one sample.
SECONDS = 10


@dataclass(frozen=True)
class Sample:
    """One variant of a draft: by position, each question that was asked for, or else its fault."""

    blueprint: Blueprint
    paper: Paper
    questions: dict[int, Question | DraftFault]


def sample_of(draft: Draft, variant: int, position: int | None = None) -> Sample:
    """Make a variant of a draft, or of just the question at `position`.

    It raises for a fault that lies in no one question, and if it takes too long.
    """
    source = BlueprintText(draft.text(), str(draft.blueprint))
    text, faults = source.text, dict[int, DraftFault]()
    with draft.confined(), _in_good_time():
        while True:
            try:
                plan = read_blueprint(text, source.name, home=draft.folder)
                made = dict(_questions(plan, variant, position))
            except AutogradeError as error:
                fault = fault_of(draft, error)
                if fault.position is None or fault.position in faults:
                    raise
                keys = parse(source)
                faults[fault.position] = _first_cause(fault, keys["question"], faults)
                text = _without(keys, faults)
            else:
                questions = {each: faults.get(each, question) for each, question in made.items()}
                return Sample(plan, _paper(variant), questions)


@contextmanager
def _in_good_time() -> Iterator[None]:
    try:
        with time_limit(SECONDS):
            yield
    except OutOfTime:
        raise CourseError(
            f"No variant was found within {SECONDS} seconds, so issuing would be slow too. "
            "Loosen what is asked of the trees, or make them smaller."
        ) from None


def _questions(
    plan: Blueprint, variant: int, position: int | None
) -> Iterator[tuple[int, Question]]:
    """Yield the wanted questions after their positions. Only those on the same tree are set up."""
    trees = [spec.same_tree.question if spec.same_tree else spec.id for spec in plan.specs]
    wanted = [each for each in range(len(trees)) if position in (None, each)]
    needed = [each for each, tree in enumerate(trees) if tree in {trees[one] for one in wanted}]
    specs = tuple(plan.specs[each] for each in needed)
    places = tuple(plan.places[each] for each in needed)
    author = Author(replace(plan, specs=specs, places=places), plan.printing)
    for each in wanted:
        yield each, author.sample(needed.index(each), variant)


def _first_cause(
    fault: DraftFault, questions: Sequence[object], earlier: dict[int, DraftFault]
) -> DraftFault:
    """Return a question's fault, unless it only lacks the tree of one that is at fault itself."""
    tables = [each if isinstance(each, dict) else {} for each in questions]
    entry = tables[fault.position or 0]
    tree = entry.get("same-tree", entry.get("same_tree"))
    for position in earlier:
        if tree == tables[position].get("id", f"q{position + 1}"):
            cause = f"it is set on the tree of Question {position + 1}. Mend that one first."
            return fault._replace(cause=cause)
    return fault


def _without(keys: Raw, faults: dict[int, DraftFault]) -> str:
    """Return a blueprint with a stand-in for each faulty question, so that the others stay put."""
    questions = [
        {"id": f"stand-in-{position}", "kind": "written", "text": "?"}
        if position in faults
        else entry
        for position, entry in enumerate(keys["question"])
    ]
    return tomlkit.dumps(keys | {"question": questions})


def _paper(variant: int) -> Paper:
    student = f"sample-{variant}"
    return Paper(1, new_code("sample", student, ()), student, "Student A", {}, is_open=False)


def print_sample(draft: Draft, variant: int, out: Path, *, with_key: bool) -> None:
    """Write the worksheet or the key of a variant as a PDF. Any fault in the draft is raised."""
    with _in_good_time():
        plan = draft.load()
        questions = [question for _, question in _questions(plan, variant, None)]
    press = PageComposer(plan.printing, dict(plan.pictures))
    with speaking(plan.language):
        for question, place in zip(questions, plan.places, strict=True):
            if question.posed.figure:
                with at(place):
                    press.fit(question.posed.figure)
        if with_key:
            pages = key_pages(press, plan.cover, _paper(variant), questions)
        else:
            posed = [question.posed for question in questions]
            pages = worksheet_pages(press, plan.cover, _paper(variant), posed)
        write_pdf(out, pages, plain_title(plan.cover))
