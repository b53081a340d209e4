"""The tables of a practice booklet: its contents, and its short answers."""

from collections.abc import Sequence
from typing import NamedTuple

from autograde.display.solution_text import node_name, right_answer
from autograde.drawing.scene import Element, Group, Line
from autograde.language import any_of, say
from autograde.markup.text import join_texts
from autograde.printing.pages import PageComposer, Piece, joined, space
from autograde.question.model import Item, Question
from autograde.question.prompts import item_letter

_RULE_GREY = 0.7
# The space above and below the text of a row, as a share of the type size.
_PADDING = 0.2


class ContentsRow(NamedTuple):
    """A line of the contents: some problems, their topic, and two page numbers."""

    numbers: str
    topic: str
    problems: str
    solutions: str


def contents_table(press: PageComposer, rows: Sequence[ContentsRow], width: float) -> list[Piece]:
    """Return the contents. Its height does not depend on its page numbers."""
    size, setter = press.body, press.setter
    headings = ContentsRow(say("Contents"), "", say("Problems"), say("Solutions"))
    left = (max(setter.width(row.numbers) for row in rows) + 1.2) * size
    pitch = (max(setter.width(text, True) for text in headings[2:]) + 1.5) * size
    pieces = [space(size)]
    for row in (headings, *rows):
        is_heading = row is headings
        topic = joined(press.paragraph(row.topic, width - 2 * pitch, indent=left))
        baseline = topic.drop + size
        items = [
            setter.text(0, baseline, row.numbers, size, bold=is_heading),
            *topic.items,
            setter.text(width - pitch, baseline, row.problems, size, "end", is_heading),
            setter.text(width, baseline, row.solutions, size, "end", is_heading),
        ]
        pieces.append(_ruled(press, Piece(topic.height, items, is_heading), width))
    return pieces


def short_answers_table(
    press: PageComposer, questions: dict[str, Question], width: float
) -> list[Piece]:
    """Return the answers to questions, by their numbers, in as many columns as they allow."""
    size = press.body
    answers = [(number, _short_answer(question)) for number, question in questions.items()]
    left = (max(press.setter.width(number, True) for number in questions) + 0.8) * size
    # Half of the answers fit on one line of their column.
    widths = sorted(press.natural_width(answer) for _, answer in answers)
    needed = left + widths[len(widths) // 2] + size
    columns = next((count for count in (3, 2) if count * needed <= width), 1)
    pitch, pieces = width / columns, []
    for start in range(0, len(answers), columns):
        items: list[Element] = []
        height = 0.0
        for column, (number, answer) in enumerate(answers[start : start + columns]):
            cell = joined(press.paragraph(answer, pitch - size, indent=left))
            label = press.setter.text(0, cell.drop + size, number, size, bold=True)
            items.append(Group(column * pitch, 0, [label, *cell.items]))
            height = max(height, cell.height)
        pieces.append(_ruled(press, Piece(height, items), width))
    return pieces


def _ruled(press: PageComposer, row: Piece, width: float) -> Piece:
    padding = _PADDING * press.body
    height = row.height + 2 * padding
    rule = Line(((0, height), (width, height)), 0.4, _RULE_GREY)
    return Piece(height, [Group(0, padding, row.items), rule], row.keep_with_next)


def _short_answer(question: Question) -> str:
    items = question.posed.items
    lettered = (
        join_texts(item_letter(position, len(items)), _answer_to(item, question))
        for position, item in enumerate(items)
    )
    return join_texts(*lettered, between="; ")


def _answer_to(item: Item, question: Question) -> str:
    if item.field.is_marked_by_people:
        # Translators: in a table of short answers, in place of one that is too long for it.
        return say("see the solution")
    if item.options:
        return any_of(question.key.accepted[item.name])
    if not item.has_boxes:
        return right_answer(question, item, item.name)
    figure = question.posed.figure
    return ", ".join(
        f"{node_name(figure, caption)}: {right_answer(question, item, part)}"
        for part, caption in zip(item.parts, item.captions or item.parts, strict=True)
    )
