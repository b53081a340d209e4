"""A student's feedback: their answers beside the right ones, what went wrong, and the working."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from autograde.display.solution_text import (
    closing_notes,
    diagnosis,
    option_labels,
    out_of,
    right_answer,
    verdict,
    working,
)
from autograde.drawing.figure import flag
from autograde.drawing.layout import Layout
from autograde.drawing.scene import Element, Group, Line, Picture
from autograde.exam.marks import PartMark, StudentMarks
from autograde.exam.records import Cover
from autograde.fields.answers import Amount
from autograde.fields.typed_answers import read_answer
from autograde.printing.heading import identity_block, question_heading, title_block
from autograde.printing.pages import GREY, Footer, PageComposer, Piece, Section, joined
from autograde.printing.worksheet import (
    caption,
    figure_piece,
    fit_question,
    legend_for,
    printable_name,
    view_pieces,
)
from autograde.question.model import Item, Posed, Question
from autograde.tree.figure import Figure, Overlay
from autograde.tree.trace import Step

_RULE_CHANGED = (
    "Your sheet gave the other rule for ties. The instructor has since changed it, "
    "and your answers are marked under the rule above."
)
# The most characters of a student's answer that the table shows.
_LONGEST_ANSWER = 400
# A student's value may have this many characters more than a node's box was made for.
_SQUEEZE = 2
# The working is indented by the depth of its node, up to this depth.
_DEEPEST_INDENT = 12
# The lines of the working that stay on the page of its heading.
_FIRST_LINES = 4


class _Row(NamedTuple):
    """The cells of one row in the table of answers."""

    part: str
    given: str
    right: str
    marks: str
    verdict: str


_HEADINGS = _Row("Part", "Your answer", "Right answer", "Marks", "")
_COLUMN_SHARES = (0.16, 0.25, 0.25, 0.12, 0.22)


def feedback_pages(
    press: PageComposer,
    cover: Cover,
    marks: StudentMarks,
    questions: Sequence[tuple[Question, Posed]],
    *,
    pad: bool,
) -> Iterator[Picture]:
    """Return the pages of one student's feedback.

    Each of `questions` is a variant as it is marked now, with what was printed for the student.
    """
    sections = []
    for number, (question, printed) in enumerate(questions, 1):
        posed = question.posed
        parts = {part: marks.parts[f"{posed.id}.{part}"] for part in posed.parts}
        heading = f"Question {number}"
        if code := marks.other_codes.get(posed.id):
            heading += f" (from paper {code})"
        sections.append(_section(press, heading, question, printed, parts))
    landscape = sections[0].landscape
    width = press.width(landscape)
    name = printable_name(press, marks.name)
    head = [
        title_block(press, cover, f"Feedback: {out_of(list(marks.parts.values()))}", width),
        identity_block(press, name, marks.student, marks.paper, width),
        *legend_for(press, [question for question, _ in questions], width),
    ]
    footer = Footer(name, marks.student, marks.paper)
    return press.pages([Section(head, landscape), *sections], footer, pad=pad)


def _section(
    press: PageComposer, name: str, question: Question, printed: Posed, parts: dict[str, PartMark]
) -> Section:
    posed, explanation, figure = question.posed, question.explanation, question.posed.figure
    layout = fit_question(press, posed, explanation.views)
    width = press.width(layout.landscape)
    pieces = [question_heading(press, name, posed.title, out_of(list(parts.values())), width)]
    pieces += _task(press, posed, printed, width)
    if figure and layout.own:
        if theirs := _their_tree(press, layout.own, figure, question, parts):
            pieces += caption(press, "Your answers (a heavy box differs from the key)", width)
            pieces.append(theirs)
        pieces += caption(press, "The solution", width)
        pieces.append(figure_piece(press, layout.own, figure, explanation.marks))
    pieces += view_pieces(press, explanation.views, layout.views, width)
    pieces += _item_wordings(press, question, width)
    pieces.append(_row_piece(press, _HEADINGS, width, is_heading=True))
    for item in posed.items:
        pieces += [_row_piece(press, row, width) for row in _rows(question, item, parts)]
    notes, step_astray = diagnosis(question, parts)
    if notes:
        pieces += caption(press, "What went wrong", width)
        for note in notes:
            pieces += [*press.paragraph(note, width), Piece(0.3 * press.body, ())]
    pieces += _working(press, question, step_astray, width)
    return Section(pieces, layout.landscape, name)


def _task(press: PageComposer, posed: Posed, printed: Posed, width: float) -> list[Piece]:
    """Return the question's text, and a warning if the student's sheet said otherwise."""
    pieces = []
    for text in posed.texts:
        lines = press.paragraph(text, width, press.small, grey=GREY)
        pieces += [Piece(line.height, line.items, keep_with_next=True) for line in lines]
    if not set(posed.texts) <= set(printed.texts):
        pieces += press.paragraph(_RULE_CHANGED, width, press.small, bold=True)
    return pieces


def _item_wordings(press: PageComposer, question: Question, width: float) -> list[Piece]:
    """Return the wording of each item whose name, which is all that the table shows, says little.

    The parts that the trace settles need none.
    """
    pieces = []
    for item in question.posed.items:
        if not set(item.parts) <= set(question.key.steps):
            text = " ".join([f"{item.name}: {item.label}", *option_labels(item).values()])
            pieces += press.paragraph(text, width, press.small)
    return pieces


def _working(
    press: PageComposer, question: Question, step_astray: Step | None, width: float
) -> list[Piece]:
    """Return the search step by step, with `step_astray` in bold, and then the key's notes."""
    lines: list[Piece] = []
    for depth, steps, text in working(question) if question.explanation.trace else ():
        indent = min(depth, _DEEPEST_INDENT) * 1.4 * press.small
        is_astray = step_astray in steps
        lines += press.paragraph(text, width, press.small, bold=is_astray, indent=indent)
    for note in closing_notes(question):
        lines += press.paragraph(note, width, press.small)
    if not lines:
        return []
    heading = caption(press, "The working", width)
    return [*heading, joined(lines[:_FIRST_LINES]), *lines[_FIRST_LINES:]]


def _their_tree(
    press: PageComposer,
    layout: Layout,
    figure: Figure,
    question: Question,
    parts: dict[str, PartMark],
) -> Piece | None:
    """Return the tree with the student's values and pruned leaves, and a flag on each wrong one.

    Return None if all is right, or if they gave nothing but the root's value.
    """
    if all(mark.status == "right" for mark in parts.values()):
        return None
    shape = layout.shape
    pruned = {leaf for cut in question.explanation.marks.cuts for leaf in shape.under[cut]}
    values: dict[int, str] = {}
    cuts: frozenset[int] = frozenset()
    wrong: list[int] = []
    for item, part, node in _parts_on_the_tree(question):
        answer = read_answer(parts[part].answer, item.field, figure)
        is_wrong = parts[part].status != "right"
        if isinstance(answer, Amount) and (item.nodes or part == "value"):
            text = item.field.spelling(answer)
            fits = len(text) <= figure.room + _SQUEEZE or text == "pruned"
            values[node] = text if fits else "…"
            if is_wrong:
                wrong.append(node)
        elif isinstance(answer, frozenset):
            leaves = item.field.leaves_in(answer, shape)
            if leaves is not None:
                cuts = leaves
                if is_wrong:
                    wrong += sorted(pruned ^ leaves)
    if values.keys() <= {0} and not cuts:
        return None
    texts = tuple([values.get(node, "") for node in range(shape.size)])
    overlay = Overlay(texts, best_line=(), cuts=tuple(sorted(cuts)))
    return figure_piece(press, layout, figure, overlay, [flag(layout, node) for node in wrong])


def _parts_on_the_tree(question: Question) -> Iterator[tuple[Item, str, int]]:
    """Yield each part that may be drawn on the tree, with its item and its node, or the root."""
    for item in question.posed.items:
        if item.nodes or item.name in question.key.steps or item.name == "value":
            for part, node in zip(item.parts, item.nodes or (0,), strict=True):
                yield item, part, node


def _rows(question: Question, item: Item, parts: dict[str, PartMark]) -> Iterator[_Row]:
    """Yield a row for each part of an item. Boxes that are right share one row."""
    figure = question.posed.figure
    right_boxes = []
    for part in item.parts:
        mark = parts[part]
        if item.has_boxes and mark.status == "right":
            right_boxes.append(mark)
            continue
        yield _Row(
            part=_part_name(part, figure),
            given=_given_answer(item, mark, figure),
            right=right_answer(question, item, part),
            marks=out_of([mark]),
            verdict=verdict(mark),
        )
    if right_boxes:
        which = "all" if len(right_boxes) == len(item.parts) else "other"
        is_lost = any(mark.score < mark.max for mark in right_boxes)
        note = "right, but the points need every node" if is_lost else "right"
        yield _Row(f"{which} {item.name}", "", "", out_of(right_boxes), note)


def _part_name(part: str, figure: Figure | None) -> str:
    """Return what the table calls a part. One such as `N2` or `N2-in` goes by its node's name."""
    node_id, dash, rest = part.partition("-")
    return figure.name_of(node_id) + dash + rest if figure else part


def _given_answer(item: Item, mark: PartMark, figure: Figure | None) -> str:
    """Return a student's answer as they gave it, or by names if it lists nodes that have them."""
    text = mark.answer
    if figure and figure.labels:
        answer = read_answer(text, item.field, figure)
        if isinstance(answer, frozenset | str):
            by_ids = item.field.spelling(answer)
            by_names = item.field.with_names(by_ids, figure)
            if by_names != by_ids:
                text = by_names
    return " ".join(text[:_LONGEST_ANSWER].split())


def _row_piece(press: PageComposer, row: _Row, width: float, *, is_heading: bool = False) -> Piece:
    size = press.small
    items: list[Element] = []
    x, height = 0.0, 0.0
    for text, share in zip(row, _COLUMN_SHARES, strict=True):
        if text:
            cell = joined(press.paragraph(text, share * width - size, size, bold=is_heading))
            items.append(Group(x, 2, cell.items))
            height = max(height, cell.height + 3)
        x += share * width
    ends = ((0, height), (width, height))
    items.append(Line(ends, width=0.6) if is_heading else Line(ends, width=0.3, grey=0.6))
    return Piece(height, items, keep_with_next=is_heading)
