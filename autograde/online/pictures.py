"""Which of an exam's pictures a student may see: those in the texts that they may read."""

from collections.abc import Iterator

from autograde.display.solution_text import closing_notes
from autograde.exam.records import Cover, Paper
from autograde.exam.schedule import Standing
from autograde.exam.store import Store
from autograde.markup.pictures import picture_names
from autograde.online.visibility import cover_for, feedback_for, visible_questions
from autograde.question.model import Posed, Question


def visible_picture(
    store: Store, paper: Paper, place: Standing, papers: list[Paper], name: str
) -> bytes | None:
    """Return a picture, or None if there is none of this name that the student may see yet."""
    cover = cover_for(store, paper)
    texts = _visible_texts(store, paper, place, papers, cover)
    if name == cover.header.logo or any(name in picture_names(text) for text in texts):
        return store.pictures.get(name)
    return None


def _visible_texts(
    store: Store, paper: Paper, place: Standing, papers: list[Paper], cover: Cover
) -> Iterator[str]:
    """Yield the cheapest first, so that a student is marked only for a picture in feedback."""
    header = cover.header
    heading = (cover.title, cover.subtitle, *header.lines, header.date, header.time_allowed)
    yield from map(cover.shown, heading)
    if place.state != "early" and not place.is_sealed:
        yield cover.shown(cover.instructions)
    for posed in visible_questions(store, paper, place):
        yield from _posed_texts(posed)
    if place.shows != "nothing":
        # Their answers may have been given on another paper, such as a spare.
        _, questions, with_key = feedback_for(store, paper, place, papers)
        for question, _ in questions:
            yield from _posed_texts(question.posed)
            if with_key:
                yield from _solution_texts(question)


def _posed_texts(posed: Posed) -> Iterator[str]:
    yield posed.heading
    yield from posed.texts
    for item in posed.items:
        yield item.wording
        yield from item.options


def _solution_texts(question: Question) -> Iterator[str]:
    yield from closing_notes(question)
    for part, item in question.posed.item_of.items():
        if reason := question.explanation.reasons.get(part):
            yield from map(item.own_text, (reason.text, *reason.by_option))
        for criterion in question.key.rubrics.get(part, ()):
            yield item.own_text(criterion.text)
