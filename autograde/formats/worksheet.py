"""A student's worksheet, and the same paper with its solutions."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache

from autograde.drawing import scene
from autograde.drawing.figure import draw_figure, typeset
from autograde.drawing.layout import Layout
from autograde.drawing.scene import Group, Picture, box
from autograde.errors import at
from autograde.exam.records import Cover, Paper
from autograde.formats.heading import identity_block, points_text, question_heading, title_block
from autograde.formats.pages import GREY, LEADING, Footer, Piece, Press, Section, joined, space
from autograde.question.model import (
    ChoiceField,
    Figure,
    Item,
    Marks,
    Paragraph,
    Posed,
    Question,
    SubsetField,
    VectorField,
)
from autograde.tree.numbers import plain

# Lines of shared text that are kept as one piece.
_LINES_TOGETHER = 8


def worksheet_pages(
    press: Press, cover: Cover, paper: Paper, questions: Sequence[Posed]
) -> Iterator[Picture]:
    """It is given only what was posed, so no trace of a key can reach the page."""
    sections = [_section(press, number, posed) for number, posed in enumerate(questions, 1)]
    landscape = sections[0].landscape
    width = press.width(landscape)
    name = printable_name(press, paper.name)
    head = [
        title_block(press, cover, _total(tuple(posed.items for posed in questions)), width),
        identity_block(press, name, "" if paper.is_open else paper.student, paper.code, width),
        *_instructions(press, cover.instructions, width),
    ]
    pad = press.printing.duplex
    return press.pages([Section(head, landscape), *sections], _footer(paper, name), pad=pad)


def key_pages(
    press: Press, cover: Cover, paper: Paper, questions: Sequence[Question]
) -> Iterator[Picture]:
    sections = [
        _section(press, number, question.posed, question)
        for number, question in enumerate(questions, 1)
    ]
    landscape = sections[0].landscape
    width = press.width(landscape)
    name = printable_name(press, paper.name)
    has_cuts = any(question.explanation.marks.cuts for question in questions)
    head = [
        title_block(press, cover, "Answer key", width),
        identity_block(press, name, paper.student, paper.code, width),
        legend(press, has_cuts, width),
    ]
    return press.pages([Section(head, landscape), *sections], _footer(paper, name), pad=False)


def printable_name(press: Press, name: str) -> str:
    """A name that would come out as empty boxes is left for the student to write."""
    return "" if press.setter.missing(name) else name


def _footer(paper: Paper, name: str) -> Footer:
    is_numbered = paper.is_open and paper.student.isdigit()
    return Footer(name, f"No. {paper.student}" if is_numbered else paper.student, paper.code)


@lru_cache(maxsize=16)
def _total(items: tuple[tuple[Item, ...], ...]) -> str:
    return points_text(sum(Fraction(item.points) for question in items for item in question))


@lru_cache(maxsize=8)
def legend(press: Press, has_cuts: bool, width: float) -> Piece:
    text = "The heavy line is best play."
    if has_cuts:
        text += " A stroke marks a cut edge, shaded leaves are pruned, and X is never reached."
    return joined([space(2), *press.paragraph(text, width, press.small, grey=GREY)], shared=True)


@lru_cache(maxsize=8)
def _instructions(press: Press, text: str, width: float) -> list[Piece]:
    pieces = []
    for paragraph in filter(str.strip, text.split("\n\n")):
        pieces += [space(0.5 * press.body), *press.paragraph(paragraph, width)]
    return _in_blocks(pieces)


def _in_blocks(pieces: list[Piece]) -> list[Piece]:
    starts = range(0, len(pieces), _LINES_TOGETHER)
    return [joined(pieces[start : start + _LINES_TOGETHER], shared=True) for start in starts]


def figure_piece(
    press: Press,
    layout: Layout,
    figure: Figure,
    marks: Marks | None,
    over: Sequence[scene.Item] = (),
) -> Piece:
    pad, items = 0.6 * press.body, [*draw_figure(layout, figure, marks), *over]
    return Piece(layout.height + 2 * pad, [Group(0, pad, items)])


def _section(press: Press, number: int, posed: Posed, solved: Question | None = None) -> Section:
    with at(f"question {posed.id}"):
        layout, landscape = press.fit(posed.figure)
    width = press.width(landscape)
    texts = tuple(block.text for block in posed.blocks if isinstance(block, Paragraph))
    pieces = [
        *_introduction(press, number, posed.title, texts, posed.items, width),
        figure_piece(press, layout, posed.figure, solved.explanation.marks if solved else None),
    ]
    if solved is None:
        return Section(
            [*pieces, _answer_lines(press, posed.items, width)], landscape, f"Question {number}"
        )
    for position, item in enumerate(posed.items):
        answer = " or ".join(map(typeset, solved.key.accepted.get(item.name, ())))
        pieces.append(_answer_line(press, position, item, width, answer))
    for note in solved.explanation.notes:
        pieces += [space(0.25 * press.small), *press.paragraph(minus(note), width, press.small)]
    return Section(pieces, landscape, f"Question {number}")


def minus(sentence: str) -> str:
    """Our own sentence, with true minus signs."""
    return sentence.replace(" -", " −").replace("(-", "(−")


@lru_cache(maxsize=256)
def _introduction(
    press: Press,
    number: int,
    title: str,
    texts: tuple[str, ...],
    items: tuple[Item, ...],
    width: float,
) -> list[Piece]:
    pieces = [question_heading(press, number, title, _total((items,)), width)]
    for text in texts:
        pieces += [*press.paragraph(text, width), space(0.2 * press.body)]
    return _in_blocks(pieces)


@lru_cache(maxsize=256)
def _answer_lines(press: Press, items: tuple[Item, ...], width: float) -> Piece:
    lines = [_answer_line(press, position, item, width, "") for position, item in enumerate(items)]
    return joined(lines, shared=True)


def _scoring_note(item: Item) -> str:
    notes = []
    if item.tolerance != "0":
        notes.append(f"Answer to within {plain(Fraction(item.tolerance))}.")
    if item.rule == "gate" and isinstance(item.field, ChoiceField):
        notes.append("A wrong choice costs a third of the points.")
    elif item.rule != "partial" and (item.nodes or isinstance(item.field, SubsetField)):
        notes.append("No partial marks.")
    elif isinstance(item.field, SubsetField):
        notes.append("Wrong leaves cost marks.")
    return " ".join(notes)


@lru_cache(maxsize=2048)
def _answer_line(press: Press, position: int, item: Item, width: float, answer: str) -> Piece:
    """A part's letter, wording and points, and its box, which holds `answer` in a key."""
    size, setter = press.body, press.setter
    indent, right = 2 * size, width - 5.2 * size
    is_set = isinstance(item.field, SubsetField)
    box_width = 0.0 if item.nodes else (9 if isinstance(item.field, VectorField) else 6.5) * size
    # A long list of leaves gets a box of the full width, under the wording.
    is_under = isinstance(item.field, SubsetField) and (item.field.count > 16 or size > 12)
    if is_set:
        box_width = right - indent if is_under else 17 * size
    elif answer:
        box_width = min(max(box_width, (setter.width(answer, True) + 1.2) * size), right / 2)
    wording = f"{item.label} {_scoring_note(item)}"
    label = joined(
        press.paragraph(wording, right - (0 if is_under else box_width + size), indent=indent)
    )
    filled = press.paragraph(answer, box_width - size, bold=True) if answer else []
    rows = len(filled) or (
        2 if isinstance(item.field, SubsetField) and item.field.count > 32 else 1
    )
    box_height = (LEADING * rows + (0.25 if answer else 0.7)) * size
    top = 0.0 if is_under or item.nodes else max(0.0, (box_height - label.height) / 2)
    items: list[scene.Item] = [
        setter.text(0, top + size, f"({chr(ord('a') + position)})", size),
        Group(0, top, label.items),
        setter.text(
            width, top + size, points_text(Fraction(item.points)), press.small, "end", grey=GREY
        ),
    ]
    box_top = label.height + 0.1 * size if is_under else 0.0
    if box_width:
        items.append(box(right - box_width, box_top, box_width, box_height))
    if filled:
        items.append(
            Group(right - box_width + size / 2, box_top + 0.13 * size, joined(filled).items)
        )
    height = max(top + label.height, box_top + box_height if box_width else 0)
    return Piece(height + 0.35 * size, items)
