"""A variant, and all the variants of one question, as export formats and templates see them."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from msgspec import structs

from autograde.display.solution_text import (
    node_name,
    right_answer,
    solved_views,
    working_sentences,
)
from autograde.exam.records import Paper
from autograde.exports.gap_wording import for_screen, sentences
from autograde.exports.pictures import (
    Pictures,
    Png,
    question_picture,
    solved_picture,
    stand_in_picture,
)
from autograde.fields.pick_field import OPTION_LETTERS
from autograde.language import say
from autograde.printing.heading import points_text
from autograde.question.model import Item, Question, Reason, View
from autograde.tree.numbers import Number, exact


@dataclass
class Variant:
    """One question on one paper, with the `code` by which its responses are known again.

    `picture` shows its figure, and `solved` each of its `views`. They are drawn only if the format
    asks for them. A question with no figure has no `picture`.
    """

    code: str
    paper: Paper
    question: Question
    picture: Png | None = None
    solved: list[Png] = field(default_factory=list)

    def draw(self, pictures: Pictures) -> None:
        """Fill in `picture` and `solved`, as far as they are asked for."""
        figure = self.question.posed.figure
        if figure and pictures != "none":
            self.picture = question_picture(f"tree-{self.name}", figure)
        if pictures == "solution":
            self.solved = [
                solved_picture(f"solved-{self.name}-{number}", view.figure, view.marks)
                for number, view in enumerate(self.views, 1)
            ]

    def on_screen(self) -> "Variant":
        """Return the same variant, worded for a learning system."""
        return replace(self, question=for_screen(self.question))

    def with_only(self, items: Iterable[Item]) -> "Variant":
        """Return the same variant, as if it asked for no more than these of its items."""
        posed = structs.replace(self.question.posed, items=tuple(items))
        return replace(self, question=self.question._replace(posed=posed))

    def with_some_picture(self) -> "Variant":
        """Return the same variant, with `stand_in_picture` if it has none of its own."""
        return self if self.picture else replace(self, picture=stand_in_picture())

    @property
    def name(self) -> str:
        """The code, fit for a file's name or an identifier."""
        return self.code.lower()

    @property
    def title(self) -> str:
        return self.question.posed.heading

    @property
    def texts(self) -> tuple[str, ...]:
        """The paragraphs above the items."""
        return self.question.posed.texts

    @property
    def points(self) -> Number:
        return sum(exact(item.points) for item in self.question.posed.items)

    @property
    def views(self) -> list[View]:
        """The solved trees."""
        return solved_views(self.question)

    def answer(self, item: Item) -> str:
        """Return the key of one item, for a person to read."""
        if item.field.is_marked_by_people:
            return say("Answers will vary.")
        if item.parts == (item.name,):
            return right_answer(self.question, item, item.name)
        answers = []
        for part in item.parts:
            subject, _, _ = part.partition("-")
            name = node_name(self.question.posed.figure, subject)
            answers.append(f"{name}: {right_answer(self.question, item, part)}")
        return "; ".join(answers)

    @cached_property
    def working(self) -> list[str]:
        """The lines of the worked solution."""
        return working_sentences(self.question)

    def reasons(self, item: Item) -> list[str]:
        """Return the instructor's texts on an item: its reason or model answer, and its rubric.

        The feedback on each option follows, after its letter.
        """
        reason = self.question.explanation.reasons.get(item.name, Reason())
        texts = [item.own_text(reason.text)] if reason.text else []
        for criterion in self.question.key.rubrics.get(item.name, ()):
            worth = f"({points_text(exact(criterion.points))})"
            texts.append(sentences(worth, item.own_text(criterion.text)))
        for letter, feedback in zip(OPTION_LETTERS, reason.by_option, strict=False):
            if feedback:
                texts.append(sentences(f"({letter})", item.own_text(feedback)))
        return texts


class QuestionGroup(NamedTuple):
    """One question of the blueprint, numbered from 1. Its variants can be gone through once.

    `title` is plain text, and empty for a pool, whose variants differ in their titles and kinds.
    """

    number: int
    id: str
    title: str
    points: Number
    variants: Iterable[Variant]
