"""A student's worksheet, and the same paper with its solutions as a key."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from autograde.display.solution_text import heavy_line_legend
from autograde.drawing.answer_boxes import AnswerBoxes, answer_boxes
from autograde.drawing.figure import draw_figure, minus
from autograde.drawing.layout import Layout
from autograde.drawing.scene import Element, Group, Picture
from autograde.errors import DrawingError, at
from autograde.exam.records import Cover, Paper
from autograde.language import cached_by_language, say
from autograde.markup.text import join_texts
from autograde.printing.answer_lines import (
    blank_lines,
    scanned_lines,
    solved_lines,
    with_named_captions,
)
from autograde.printing.bubbles import choices_of, id_grid, leaf_item, on_the_tree
from autograde.printing.cell_lines import (
    blank_cells,
    cells_on_tree,
    form_on,
    solved_cells,
    wording_alone,
)
from autograde.printing.cells import has_id_cells, id_cells
from autograde.printing.cover_boxes import field_boxes, marks_table
from autograde.printing.heading import (
    identity_block,
    points_text,
    question_heading,
    question_name,
    title_block,
)
from autograde.printing.pages import (
    GREY,
    Footer,
    PageComposer,
    Piece,
    Section,
    height_of,
    joined,
    kept,
    space,
)
from autograde.printing.scannable import rules_under_title, with_codes
from autograde.question.model import ALL_ITEMS, Item, Posed, Question, View
from autograde.tree.figure import Figure, Overlay, required

# Lines of shared text are kept in pieces of up to this many times the type size.
_TALLEST_BLOCK = 11
# The space above and below a tree, in the same unit.
_TREE_PADDING = 0.6
# A question with one answer is short if its tree has no more leaves and depth than these.
_SHORT_LEAVES, _SHORT_DEPTH = 18, 3


def worksheet_pages(
    press: PageComposer, cover: Cover, paper: Paper, questions: Sequence[Posed]
) -> Iterator[Picture]:
    """Return the pages of a worksheet. It is given no key, so no trace of one can reach them."""
    sections = [
        question_section(press, question_name(number), posed)
        for number, posed in enumerate(questions, 1)
    ]
    landscape = sections[0].landscape
    width = press.width(landscape)
    name = printable_name(press, paper.name)
    student = "" if paper.is_open else paper.student
    asks_for_id = press.printing.scannable and paper.is_open
    id_in_cells = asks_for_id and has_id_cells(press, width)
    total = _total(tuple(item.points for posed in questions for item in posed.items))
    head = [
        title_block(press, cover, total, width),
        identity_block(press, name, None if id_in_cells else student, paper.code, width),
        *field_boxes(press, cover, width),
    ]
    if asks_for_id:
        head.append(id_cells(press, width) if id_in_cells else id_grid(press, width))
    if cover.header.marks_table:
        head += marks_table(press, _points_of(questions), width, is_key=False)
    head += instruction_pieces(press, cover.shown(cover.instructions), width)
    head += note_on_rough_work(press, questions, width)
    if press.printing.scannable:
        body = [piece for section in sections for piece in section.pieces]
        head += rules_under_title(press, [*head, *body], width)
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
        question_section(press, question_name(number), question.posed, question)
        for number, question in enumerate(questions, 1)
    ]
    landscape = sections[0].landscape
    width = press.width(landscape)
    name = printable_name(press, paper.name)
    head = [
        title_block(press, cover, say("Answer key"), width),
        identity_block(press, name, paper.student, paper.code, width),
    ]
    if cover.header.marks_table:
        points = _points_of([question.posed for question in questions])
        head += marks_table(press, points, width, is_key=True)
    head += legend_for(press, questions, width)
    cover_section, footer = Section(head, landscape), _footer(paper, name)
    pages = press.pages([cover_section, *sections], footer, pad=False)
    if not all(q.posed.figure and _is_short(q.posed, q.posed.figure) for q in questions):
        return pages
    full = list(pages)
    if len(full) == 1:
        return iter(full)
    # Short questions do without their text, which the paper has, if that saves a page.
    terse = [
        _solved_section(press, section.name, question.posed, question, has_text=False)
        for section, question in zip(sections, questions, strict=True)
    ]
    brief = list(press.pages([cover_section, *terse], footer, pad=False))
    return iter(brief if len(brief) < len(full) else full)


def _points_of(questions: Sequence[Posed]) -> tuple[tuple[str, ...], ...]:
    return tuple(tuple(item.points for item in posed.items) for posed in questions)


def note_on_rough_work(
    press: PageComposer, questions: Iterable[Posed], width: float
) -> list[Piece]:
    """Return the sentence that explains dashed boxes, if any of these questions has one."""
    return [_rough_work_note(press, width)] if any(map(_has_rough_boxes, questions)) else []


def _has_rough_boxes(posed: Posed) -> bool:
    figure = posed.figure
    return figure is not None and answer_boxes(posed.items).has_rough_work(figure)


@lru_cache(maxsize=8)
def _rough_work_note(press: PageComposer, width: float) -> Piece:
    text = say("Dashed boxes are for rough work, and are not marked.")
    lines = press.paragraph(text, width, press.small, grey=GREY)
    return joined([space(0.3 * press.body), *lines], shared=True)


def printable_name(press: PageComposer, name: str) -> str:
    """Return a student's name, or nothing if no font has it, so that they can write it in."""
    return "" if press.setter.missing(name) else name


def _footer(paper: Paper, name: str) -> Footer:
    if paper.is_open and paper.student.isdigit():
        # Translators: the number of a paper that has no student's name on it.
        return Footer(name, say("No. {number}", number=paper.student), paper.code)
    return Footer(name, paper.student, paper.code)


@cached_by_language(maxsize=128)
def _total(points: tuple[str, ...]) -> str:
    return points_text(sum(map(Fraction, points)))


def legend_for(press: PageComposer, questions: Sequence[Question], width: float) -> list[Piece]:
    """Return the legend for these questions' solved trees, or nothing if they need none."""
    overlays = [question.explanation.marks for question in questions]
    overlays += [view.marks for question in questions for view in question.explanation.views]
    if not any(overlay.best_line or overlay.cuts for overlay in overlays):
        return []
    has_cuts = any(question.explanation.marks.cuts for question in questions)
    line = heavy_line_legend(filter(None, (question.posed.figure for question in questions)))
    return [legend(press, has_cuts, width, line)]


@lru_cache(maxsize=8)
def legend(press: PageComposer, has_cuts: bool, width: float, line: str = "") -> Piece:
    """Return the sentences that say how to read a solved tree. `line` explains its heavy line."""
    text = line or heavy_line_legend(())
    if has_cuts:
        cuts = say(
            "A stroke marks a cut edge, shaded leaves are pruned, and X in place of a value means "
            "never reached."
        )
        text += f" {cuts}"
    return joined([space(2), *press.paragraph(text, width, press.small, grey=GREY)], shared=True)


@lru_cache(maxsize=8)
def instruction_pieces(press: PageComposer, text: str, width: float) -> list[Piece]:
    """Return the exam's instructions. An empty line in `text` starts a paragraph."""
    lines = press.paragraphs(text, width)
    return _in_shared_blocks(press, [space(0.5 * press.body), *lines]) if lines else []


def _in_shared_blocks(press: PageComposer, pieces: list[Piece]) -> list[Piece]:
    blocks: list[list[Piece]] = [[]]
    for piece in pieces:
        if blocks[-1] and height_of([*blocks[-1], piece]) > _TALLEST_BLOCK * press.body:
            blocks.append([])
        blocks[-1].append(piece)
    return [joined(block, shared=True) for block in blocks]


def figure_piece(
    press: PageComposer,
    layout: Layout,
    figure: Figure,
    marks: Overlay | None,
    over: Sequence[Element] = (),
    *,
    boxes: AnswerBoxes | None = None,
) -> Piece:
    """Return a tree with space above and below it. The elements `over` are drawn on top.

    With `boxes`, a blank tree shows which of its boxes are marked.
    """
    padding = _TREE_PADDING * press.body * layout.style.level_gap
    items = [*draw_figure(layout, figure, marks, boxes=boxes, setter=press.setter), *over]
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
    with at(f"question {posed.id}"):
        if solved:
            return _solved_section(press, name, posed, solved)
        if press.printing.scannable and leaf_item(posed):
            # With no room under the leaves, their bubbles go in rows below the tree.
            with suppress(DrawingError):
                layout = fit_question(press, posed, bubbles=True)
                section = _blank_section(press, name, posed, layout)
                if max(piece.height for piece in section.pieces) <= press.height(layout.landscape):
                    return section
        return _blank_section(press, name, posed, fit_question(press, posed))


def _introduction(
    press: PageComposer, name: str, posed: Posed, landscape: bool, *, has_text: bool = True
) -> list[Piece]:
    points = _total(tuple([item.points for item in posed.items]))
    texts = posed.texts if has_text else ()
    return _heading_and_texts(press, name, posed.heading, texts, points, landscape)


@lru_cache(maxsize=256)
def _heading_and_texts(
    press: PageComposer, name: str, title: str, texts: tuple[str, ...], points: str, landscape: bool
) -> list[Piece]:
    """Return a question's head, which stays with what follows unless it fills most of a page."""
    width = press.width(landscape)
    pieces = [question_heading(press, name, title, points, width)]
    for text in texts:
        pieces += [*press.paragraph(text, width), space(0.2 * press.body)]
    blocks = _in_shared_blocks(press, pieces)
    return kept(blocks) if height_of(blocks) < 0.6 * press.height(landscape) else blocks


def _printed_items(posed: Posed) -> tuple[Item, ...]:
    figure = posed.figure
    return tuple([with_named_captions(item, figure) for item in posed.items])


def _solved_section(
    press: PageComposer, name: str, posed: Posed, solved: Question, *, has_text: bool = True
) -> Section:
    """Nobody writes on a solved tree, so each is drawn low."""
    explanation, figure = solved.explanation, posed.figure
    layout = fit_question(press, posed, explanation.views)
    width = press.width(layout.landscape)
    pieces = [*_introduction(press, name, posed, layout.landscape, has_text=has_text)]
    if figure and layout.own:
        fully = _is_short(posed, figure) and not explanation.marks.cuts
        low = press.lowered(figure, layout.own, fully=fully)
        tree = figure_piece(press, low, figure, explanation.marks)
        # A tree stays with its first answer, unless that could part it from its question.
        leaves_room = height_of(pieces) + tree.height < 0.7 * press.height(layout.landscape)
        pieces.append(tree._replace(keep_with_next=leaves_room and not explanation.views))
    else:
        pieces.append(space(0.2 * press.body))
    for view, fitted in zip(explanation.views, layout.views, strict=True):
        pieces += view_pieces(press, [view], [press.lowered(view.figure, fitted)], width)
    items = _printed_items(posed)
    for position, item in enumerate(items):
        reason = explanation.reasons.get(item.name)
        lines = solved_cells(press, posed, position, solved.key, reason, width)
        if lines is None:
            lines = solved_lines(
                press, position, item, solved.key, width, figure, reason, len(items)
            )
        pieces += lines
    if on_all_items := explanation.reasons.get(ALL_ITEMS):
        text = items[0].own_text(on_all_items.text)
        pieces += press.paragraphs(text, width, press.small, grey=GREY)
    notes = explanation.notes
    if notes and figure and _is_short(posed, figure):
        notes = (join_texts(*notes),)
    for note in notes:
        pieces += [space(0.25 * press.small), *press.paragraph(minus(note), width, press.small)]
    return Section(pieces, layout.landscape, name, may_break=True)


def _blank_section(press: PageComposer, name: str, posed: Posed, layout: QuestionLayout) -> Section:
    """The tree is drawn low for a short question, or if that helps a longer one onto a page."""
    figure, tree, landscape = posed.figure, layout.own, layout.landscape
    introduction = _introduction(press, name, posed, landscape)
    may_break = len(posed.items) > 1 and posed.items[-1].is_own
    free = press.height(landscape) - height_of(introduction)
    if figure is None or tree is None:
        room = max(free, press.height(landscape) / 2)
        body = [space(0.2 * press.body), *_blank_items(press, posed, None, landscape, room)]
        return Section([*introduction, *body], landscape, name, may_break=may_break)
    if _is_short(posed, figure) and not press.printing.large_print:
        tree = press.lowered(figure, tree, fully=True)
    body = _tree_and_items(press, posed, tree, landscape)
    low_tree = press.lowered(figure, tree)

    def low_body() -> list[Piece]:
        return _tree_and_items(press, posed, low_tree, landscape)

    if height_of(body) > free:
        low = low_body()
        if height_of(low) <= free or body[0].height > free:
            body = low
    if press.printing.large_print and height_of(body) <= free:
        body = [*kept(body[:-1]), body[-1]]
    elif may_break and height_of(body[:2]) <= free:
        body = [*kept(body[:1]), *body[1:]]
    pieces = [*introduction, *body]
    return Section(
        pieces, landscape, name, may_break=may_break, lower=lambda: [*introduction, *low_body()]
    )


def _is_short(posed: Posed, figure: Figure) -> bool:
    if len(posed.items) > 1 or posed.items[0].has_boxes:
        return False
    return figure.shape.leaf_count <= _SHORT_LEAVES and max(figure.shape.depths) <= _SHORT_DEPTH


def _tree_and_items(
    press: PageComposer, posed: Posed, layout: Layout, landscape: bool
) -> list[Piece]:
    boxed = [item for item in posed.items if not (item.nodes and form_on(press, posed, item))]
    figure, boxes = required(posed.figure), answer_boxes(boxed)
    over = on_the_tree(layout, posed, boxed) if press.printing.scannable else []
    for item in posed.items:
        if cells := cells_on_tree(press, posed, item, layout):
            over += cells
            boxes = boxes._replace(bare=boxes.bare.union(item.nodes))
    tree = figure_piece(press, layout, figure, None, over, boxes=boxes)
    on_leaves = leaf_item(posed) if layout.style.bubbles else None
    return _blank_items(
        press, posed, on_leaves, landscape, press.height(landscape), [tree], boxes.bare
    )


def _blank_items(
    press: PageComposer,
    posed: Posed,
    on_leaves: Item | None,
    landscape: bool,
    room: float,
    above: Sequence[Piece] = (),
    with_cells: frozenset[int] = frozenset(),
) -> list[Piece]:
    """Return the pieces `above`, then the items, each of which may take `room` on a page.

    `on_leaves` is the item whose bubbles are under the leaves, if there is one. The nodes
    `with_cells` have theirs on the tree.
    """
    items, width, pieces = _printed_items(posed), press.width(landscape), [*above]
    # A page on which a question is continued says so first.
    room -= 3 * press.body
    figure = posed.figure
    longest_name = max(map(len, figure.labels + figure.moves), default=0) if figure else 0
    if not press.printing.scannable:
        return pieces + blank_lines(press, items, width, room, longest_name)
    for position, item in enumerate(items):
        if form := form_on(press, posed, item):
            lines = wording_alone if with_cells.intersection(item.nodes) else blank_cells
            pieces += lines(press, posed, position, form, width)
            continue
        is_on_tree = item is on_leaves
        choices = () if is_on_tree else choices_of(item, figure)
        pieces += scanned_lines(
            press, position, item, width, posed.id, is_on_tree, choices, room, len(items)
        )
        if is_on_tree:
            # The bubble for "none" must share a page with those under the leaves.
            pieces = [joined(pieces)]
    return pieces
