"""A student's worksheet, and the same paper with its solutions."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache

from autograde.drawing import scene
from autograde.drawing.figure import draw_figure, minus
from autograde.drawing.layout import Layout
from autograde.drawing.scene import Group, Picture
from autograde.errors import DrawingError, at
from autograde.exam.records import Cover, Paper
from autograde.printing.answer_lines import blank_lines, scanned_lines, solved_lines
from autograde.printing.heading import identity_block, points_text, question_heading, title_block
from autograde.printing.pages import GREY, Footer, PageComposer, Piece, Section, joined, space
from autograde.printing.scannable import id_grid, large_rule, leaf_item, on_the_tree, with_codes
from autograde.question.model import Item, Posed, Question, View
from autograde.tree.figure import Figure, Overlay

# Lines of shared text that are kept as one piece.
_LINES_TOGETHER = 8


def worksheet_pages(
    press: PageComposer, cover: Cover, paper: Paper, questions: Sequence[Posed]
) -> Iterator[Picture]:
    """It is given only what was posed, so no trace of a key can reach the page."""
    sections = [
        question_section(press, f"Question {number}", posed)
        for number, posed in enumerate(questions, 1)
    ]
    landscape = sections[0].landscape
    width = press.width(landscape)
    name = printable_name(press, paper.name)
    head = [
        title_block(press, cover, _total(tuple(posed.items for posed in questions)), width),
        identity_block(press, name, "" if paper.is_open else paper.student, paper.code, width),
        *instruction_pieces(press, cover.instructions, width),
    ]
    if press.printing.scannable:
        head += [*([id_grid(press, width)] if paper.is_open else []), *large_rule(press, width)]
    pad = press.printing.duplex
    pages = press.pages([Section(head, landscape), *sections], _footer(paper, name), pad=pad)
    return (
        with_codes(press, list(pages), paper.code, questions) if press.printing.scannable else pages
    )


def key_pages(
    press: PageComposer, cover: Cover, paper: Paper, questions: Sequence[Question]
) -> Iterator[Picture]:
    sections = [
        question_section(press, f"Question {number}", question.posed, question)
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


def printable_name(press: PageComposer, name: str) -> str:
    """A name that would come out as empty boxes is left for the student to write."""
    return "" if press.setter.missing(name) else name


def _footer(paper: Paper, name: str) -> Footer:
    is_numbered = paper.is_open and paper.student.isdigit()
    return Footer(name, f"No. {paper.student}" if is_numbered else paper.student, paper.code)


@lru_cache(maxsize=16)
def _total(items: tuple[tuple[Item, ...], ...]) -> str:
    return points_text(sum(Fraction(item.points) for question in items for item in question))


@lru_cache(maxsize=8)
def legend(press: PageComposer, has_cuts: bool, width: float) -> Piece:
    text = "The heavy line is best play."
    if has_cuts:
        text += " A stroke marks a cut edge, shaded leaves are pruned, and X is never reached."
    return joined([space(2), *press.paragraph(text, width, press.small, grey=GREY)], shared=True)


@lru_cache(maxsize=8)
def instruction_pieces(press: PageComposer, text: str, width: float) -> list[Piece]:
    pieces = []
    for paragraph in filter(str.strip, text.split("\n\n")):
        pieces += [space(0.5 * press.body), *press.paragraph(paragraph, width)]
    return _in_blocks(pieces)


def _in_blocks(pieces: list[Piece]) -> list[Piece]:
    starts = range(0, len(pieces), _LINES_TOGETHER)
    return [joined(pieces[start : start + _LINES_TOGETHER], shared=True) for start in starts]


def figure_piece(
    press: PageComposer,
    layout: Layout,
    figure: Figure,
    marks: Overlay | None,
    over: Sequence[scene.Element] = (),
) -> Piece:
    pad, items = 0.6 * press.body, [*draw_figure(layout, figure, marks), *over]
    return Piece(layout.height + 2 * pad, [Group(0, pad, items)])


def caption(press: PageComposer, text: str, width: float) -> list[Piece]:
    line = joined(press.paragraph(text, width, bold=True))
    return [space(0.5 * press.body), line._replace(keep_with_next=True)]


def view_pieces(
    press: PageComposer, views: Sequence[View], layouts: Sequence[Layout], width: float
) -> Iterator[Piece]:
    for view, layout in zip(views, layouts, strict=True):
        yield from caption(press, view.caption, width)
        yield figure_piece(press, layout, view.figure, view.marks)


def question_section(
    press: PageComposer, name: str, posed: Posed, solved: Question | None = None
) -> Section:
    views = solved.explanation.views if solved else ()
    is_scanned = press.printing.scannable and not solved
    on_leaves = leaf_item(posed) if is_scanned else None
    with at(f"question {posed.id}"):
        figures = [posed.figure, *(view.figure for view in views)]
        try:
            layouts, landscape = press.fit_all(figures, bubbles=bool(on_leaves))
        except DrawingError:
            # With no room under the leaves, their bubbles go in rows below the tree.
            (layouts, landscape), on_leaves = press.fit_all(figures), None
    width = press.width(landscape)
    pieces = [
        *_introduction(press, name, posed.title, posed.texts, _total((posed.items,)), width),
        figure_piece(
            press,
            layouts[0],
            posed.figure,
            solved.explanation.marks if solved else None,
            on_the_tree(layouts[0], posed) if is_scanned else (),
        ),
    ]
    if is_scanned:
        # The bubble for "none" must share a page with those under the leaves.
        lines = [
            scanned_lines(press, n, item, width, posed.id, item is on_leaves, posed.figure)
            for n, item in enumerate(posed.items)
        ]
        last = posed.items.index(on_leaves) if on_leaves else -1
        together = [pieces.pop(), *(piece for n in range(last + 1) for piece in lines[n])]
        pieces += [joined(together), *(p for n in range(last + 1, len(lines)) for p in lines[n])]
        return Section(pieces, landscape, name)
    if solved is None:
        pieces += blank_lines(press, posed.items, width)
        return Section(pieces, landscape, name)
    pieces += view_pieces(press, views, layouts[1:], width)
    for position, item in enumerate(posed.items):
        pieces += solved_lines(press, position, item, solved.key, width)
    for note in solved.explanation.notes:
        pieces += [space(0.25 * press.small), *press.paragraph(minus(note), width, press.small)]
    return Section(pieces, landscape, name)


@lru_cache(maxsize=256)
def _introduction(
    press: PageComposer,
    name: str,
    title: str,
    texts: tuple[str, ...],
    points: str,
    width: float,
) -> list[Piece]:
    pieces = [question_heading(press, name, title, points, width)]
    for text in texts:
        pieces += [*press.paragraph(text, width), space(0.2 * press.body)]
    return _in_blocks(pieces)
