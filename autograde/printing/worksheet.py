"""A student's worksheet, and the same paper with its solutions as a key."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from autograde.drawing.figure import draw_figure, minus
from autograde.drawing.layout import Layout
from autograde.drawing.scene import Element, Group, Picture
from autograde.errors import DrawingError, at
from autograde.exam.records import Cover, Paper
from autograde.printing.answer_lines import (
    blank_lines,
    scanned_lines,
    solved_lines,
    with_named_captions,
)
from autograde.printing.bubbles import choices_of, id_grid, leaf_item, on_the_tree
from autograde.printing.heading import identity_block, points_text, question_heading, title_block
from autograde.printing.pages import GREY, Footer, PageComposer, Piece, Section, joined, space
from autograde.printing.scannable import large_rule, with_codes
from autograde.question.model import Item, Posed, Question, View
from autograde.tree.figure import Figure, Overlay

# Lines of shared text that are kept as one piece.
_LINES_TOGETHER = 8


def worksheet_pages(
    press: PageComposer, cover: Cover, paper: Paper, questions: Sequence[Posed]
) -> Iterator[Picture]:
    """Return the pages of a worksheet. It is given no key, so no trace of one can reach them."""
    sections = [
        question_section(press, f"Question {number}", posed)
        for number, posed in enumerate(questions, 1)
    ]
    landscape = sections[0].landscape
    width = press.width(landscape)
    name = printable_name(press, paper.name)
    student = "" if paper.is_open else paper.student
    total = _total(tuple(item.points for posed in questions for item in posed.items))
    head = [
        title_block(press, cover, total, width),
        identity_block(press, name, student, paper.code, width),
        *instruction_pieces(press, cover.instructions, width),
    ]
    if press.printing.scannable:
        if paper.is_open:
            head.append(id_grid(press, width))
        head += large_rule(press, width)
    pad = press.printing.duplex
    pages = press.pages([Section(head, landscape), *sections], _footer(paper, name), pad=pad)
    if press.printing.scannable:
        return with_codes(press, list(pages), paper.code, questions)
    return pages


def key_pages(
    press: PageComposer, cover: Cover, paper: Paper, questions: Sequence[Question]
) -> Iterator[Picture]:
    """Return the pages of a paper's answer key."""
    sections = [
        question_section(press, f"Question {number}", question.posed, question)
        for number, question in enumerate(questions, 1)
    ]
    landscape = sections[0].landscape
    width = press.width(landscape)
    name = printable_name(press, paper.name)
    head = [
        title_block(press, cover, "Answer key", width),
        identity_block(press, name, paper.student, paper.code, width),
        *legend_for(press, questions, width),
    ]
    return press.pages([Section(head, landscape), *sections], _footer(paper, name), pad=False)


def printable_name(press: PageComposer, name: str) -> str:
    """Return a student's name, or nothing if no font has it, so that they can write it in."""
    return "" if press.setter.missing(name) else name


def _footer(paper: Paper, name: str) -> Footer:
    is_numbered = paper.is_open and paper.student.isdigit()
    return Footer(name, f"No. {paper.student}" if is_numbered else paper.student, paper.code)


@lru_cache(maxsize=128)
def _total(points: tuple[str, ...]) -> str:
    return points_text(sum(map(Fraction, points)))


def legend_for(press: PageComposer, questions: Sequence[Question], width: float) -> list[Piece]:
    """Return the legend for these questions' solved trees, or nothing if they have no tree."""
    if not any(question.posed.figure or question.explanation.views for question in questions):
        return []
    has_cuts = any(question.explanation.marks.cuts for question in questions)
    return [legend(press, has_cuts, width)]


@lru_cache(maxsize=8)
def legend(press: PageComposer, has_cuts: bool, width: float) -> Piece:
    """Return the sentences that say how to read a solved tree."""
    text = "The heavy line is best play."
    if has_cuts:
        text += " A stroke marks a cut edge, shaded leaves are pruned, and X is never reached."
    return joined([space(2), *press.paragraph(text, width, press.small, grey=GREY)], shared=True)


@lru_cache(maxsize=8)
def instruction_pieces(press: PageComposer, text: str, width: float) -> list[Piece]:
    """Return the exam's instructions. An empty line in `text` starts a paragraph."""
    pieces = []
    for paragraph in filter(str.strip, text.split("\n\n")):
        pieces += [space(0.5 * press.body), *press.paragraph(paragraph, width)]
    return _in_shared_blocks(pieces)


def _in_shared_blocks(pieces: list[Piece]) -> list[Piece]:
    starts = range(0, len(pieces), _LINES_TOGETHER)
    return [joined(pieces[start : start + _LINES_TOGETHER], shared=True) for start in starts]


def figure_piece(
    press: PageComposer,
    layout: Layout,
    figure: Figure,
    marks: Overlay | None,
    over: Sequence[Element] = (),
) -> Piece:
    """Return a tree with space above and below it. The elements `over` are drawn on top."""
    padding = 0.6 * press.body
    items = [*draw_figure(layout, figure, marks), *over]
    return Piece(layout.height + 2 * padding, [Group(0, padding, items)])


def caption(press: PageComposer, text: str, width: float) -> list[Piece]:
    """Return a small bold heading that stays with what follows it."""
    line = joined(press.paragraph(text, width, bold=True))
    return [space(0.5 * press.body), line._replace(keep_with_next=True)]


def view_pieces(
    press: PageComposer, views: Sequence[View], layouts: Sequence[Layout], width: float
) -> Iterator[Piece]:
    """Yield each further tree of a solution under its caption."""
    for view, layout in zip(views, layouts, strict=True):
        yield from caption(press, view.caption, width)
        yield figure_piece(press, layout, view.figure, view.marks)


class QuestionLayout(NamedTuple):
    """The layouts of a question's own tree, if it has one, and of its solution's further trees."""

    own: Layout | None
    views: list[Layout]
    landscape: bool


def fit_question(
    press: PageComposer, posed: Posed, views: Sequence[View] = (), *, bubbles: bool = False
) -> QuestionLayout:
    """Fit all the trees of a question onto pages that are turned the same way."""
    figures = [view.figure for view in views]
    if posed.figure is None:
        return QuestionLayout(None, *press.fit_all(figures))
    (own, *others), landscape = press.fit_all([posed.figure, *figures], bubbles=bubbles)
    return QuestionLayout(own, others, landscape)


def question_section(
    press: PageComposer, name: str, posed: Posed, solved: Question | None = None
) -> Section:
    """Return one question under the heading `name`: blank, or with the solution of `solved`."""
    is_scanned = press.printing.scannable and not solved
    with at(f"question {posed.id}"):
        if is_scanned:
            layout = _fit_scanned(press, posed)
        else:
            layout = fit_question(press, posed, solved.explanation.views if solved else ())
    width = press.width(layout.landscape)
    points = _total(tuple([item.points for item in posed.items]))
    introduction = _introduction(press, name, posed.title, posed.texts, points, width)
    if solved:
        body = _solved_body(press, posed, solved, layout, width)
    elif is_scanned:
        body = _scanned_body(press, posed, layout.own, width)
    else:
        tree = _own_tree(press, layout.own, posed, None)
        body = [*tree, *blank_lines(press, _printed_items(posed), width)]
    return Section([*introduction, *body], layout.landscape, name)


def _fit_scanned(press: PageComposer, posed: Posed) -> QuestionLayout:
    try:
        return fit_question(press, posed, bubbles=leaf_item(posed) is not None)
    except DrawingError:
        # With no room under the leaves, their bubbles go in rows below the tree.
        return fit_question(press, posed)


@lru_cache(maxsize=256)
def _introduction(
    press: PageComposer, name: str, title: str, texts: tuple[str, ...], points: str, width: float
) -> list[Piece]:
    pieces = [question_heading(press, name, title, points, width)]
    for text in texts:
        pieces += [*press.paragraph(text, width), space(0.2 * press.body)]
    return _in_shared_blocks(pieces)


def _printed_items(posed: Posed) -> tuple[Item, ...]:
    figure = posed.figure
    return tuple([with_named_captions(item, figure) for item in posed.items])


def _own_tree(
    press: PageComposer,
    layout: Layout | None,
    posed: Posed,
    overlay: Overlay | None,
    over: Sequence[Element] = (),
) -> list[Piece]:
    """Return the question's tree, or a little space under its text if it has none."""
    figure = posed.figure
    if layout is None or figure is None:
        return [space(0.4 * press.body)]
    return [figure_piece(press, layout, figure, overlay, over)]


def _solved_body(
    press: PageComposer, posed: Posed, solved: Question, layout: QuestionLayout, width: float
) -> list[Piece]:
    explanation, figure = solved.explanation, posed.figure
    pieces = _own_tree(press, layout.own, posed, explanation.marks)
    pieces += view_pieces(press, explanation.views, layout.views, width)
    for position, item in enumerate(_printed_items(posed)):
        pieces += solved_lines(press, position, item, solved.key, width, figure)
    for note in explanation.notes:
        pieces += [space(0.25 * press.small), *press.paragraph(minus(note), width, press.small)]
    return pieces


def _scanned_body(
    press: PageComposer, posed: Posed, layout: Layout | None, width: float
) -> list[Piece]:
    on_leaves = leaf_item(posed) if layout and layout.style.bubbles else None
    pieces = _own_tree(press, layout, posed, None, on_the_tree(layout, posed) if layout else ())
    for position, item in enumerate(_printed_items(posed)):
        is_on_tree = item is on_leaves
        choices = () if is_on_tree else choices_of(item, posed.figure)
        pieces += scanned_lines(press, position, item, width, posed.id, is_on_tree, choices)
        if is_on_tree:
            # The bubble for "none" must share a page with those under the leaves.
            pieces = [joined(pieces)]
    return pieces
