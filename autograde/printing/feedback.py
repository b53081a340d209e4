"""A student's feedback: their answers beside the right ones, what went wrong, and the working."""

from collections.abc import Iterator, Sequence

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
from autograde.drawing.scene import Element as Drawn
from autograde.drawing.scene import Group, Line, Picture
from autograde.exam.marks import PartMark, StudentMarks
from autograde.exam.records import Cover
from autograde.fields.answers import Amount
from autograde.fields.typed_answers import read_answer
from autograde.printing.heading import identity_block, question_heading, title_block
from autograde.printing.pages import GREY, Footer, PageComposer, Piece, Section, joined
from autograde.printing.worksheet import caption, figure_piece, legend, printable_name, view_pieces
from autograde.question.model import Paragraph, Posed, Question
from autograde.tree.figure import Overlay

_RULE_CHANGED = (
    "Your sheet gave the other rule for ties. The instructor has since changed it, "
    "and your answers are marked under the rule above."
)
_COLUMNS = (0.16, 0.25, 0.25, 0.12, 0.22)
_LONGEST_ANSWER = 400


def feedback_pages(
    press: PageComposer,
    cover: Cover,
    marks: StudentMarks,
    questions: Sequence[tuple[Question, Posed]],
    *,
    pad: bool,
) -> Iterator[Picture]:
    """Each question comes as it is marked now, and as it was printed."""
    sections = []
    for number, (question, printed) in enumerate(questions, 1):
        prefix = f"{question.posed.id}."
        parts = {part: marks.parts[prefix + part] for part in question.posed.parts}
        code = marks.other_codes.get(question.posed.id)
        name = f"Question {number}" + (f" (from paper {code})" if code else "")
        sections.append(_section(press, name, question, printed, parts))
    landscape = sections[0].landscape
    width = press.width(landscape)
    name = printable_name(press, marks.name)
    head = [
        title_block(press, cover, f"Feedback: {out_of(list(marks.parts.values()))}", width),
        identity_block(press, name, marks.student, marks.paper, width),
        legend(press, any(question.explanation.marks.cuts for question, _ in questions), width),
    ]
    footer = Footer(name, marks.student, marks.paper)
    return press.pages([Section(head, landscape), *sections], footer, pad=pad)


def _section(
    press: PageComposer, name: str, question: Question, printed: Posed, parts: dict[str, PartMark]
) -> Section:
    posed, explanation = question.posed, question.explanation
    figures = [posed.figure, *(view.figure for view in explanation.views)]
    (layout, *others), landscape = press.fit_all(figures)
    width = press.width(landscape)
    pieces = [question_heading(press, name, posed.title, out_of(list(parts.values())), width)]
    for block in posed.blocks:
        if isinstance(block, Paragraph):
            text = press.paragraph(block.text, width, press.small, grey=GREY)
            pieces += [line._replace(keep_with_next=True) for line in text]
    if any(text not in printed.texts for text in posed.texts):
        pieces += press.paragraph(_RULE_CHANGED, width, press.small, bold=True)
    is_right = all(part.status == "right" for part in parts.values())
    if not is_right and (theirs := _their_figure(press, layout, question, parts)):
        pieces += [
            *caption(press, "Your answers (a heavy box differs from the key)", width),
            theirs,
        ]
    pieces += caption(press, "The solution", width)
    pieces.append(figure_piece(press, layout, posed.figure, explanation.marks))
    pieces += view_pieces(press, explanation.views, others, width)
    for item in posed.items:
        # The table goes by the parts' names, which say little unless they are the usual ones.
        if not set(item.parts) <= set(question.key.steps):
            options = option_labels(item).values()
            pieces += press.paragraph(
                " ".join([f"{item.name}: {item.label}", *options]), width, press.small
            )
    pieces += _table(press, question, parts, width)

    notes, step = diagnosis(question, parts)
    if notes:
        pieces += caption(press, "What went wrong", width)
        for note in notes:
            pieces += [*press.paragraph(note, width), Piece(0.3 * press.body, ())]
    lines: list[Piece] = []
    for depth, steps, said in working(question):
        indent = min(depth, 12) * 1.4 * press.small
        lines += press.paragraph(said, width, press.small, bold=step in steps, indent=indent)
    for note in closing_notes(question):
        lines += press.paragraph(note, width, press.small)
    pieces += [*caption(press, "The working", width), joined(lines[:4]), *lines[4:]]
    return Section(pieces, landscape, name)


def _their_figure(
    press: PageComposer, layout: Layout, question: Question, parts: dict[str, PartMark]
) -> Piece | None:
    """The tree with the student's values and pruned leaves on it, if they gave any."""
    figure, shape = question.posed.figure, layout.shape
    values, cuts, wrong = [""] * shape.size, list[int](), list[int]()
    for item in question.posed.items:
        if not (item.nodes or item.name in question.key.steps or item.name == "value"):
            continue
        for part, node in zip(item.parts, item.nodes or (0,), strict=True):
            answer = read_answer(parts[part].answer, item.field, figure)
            if isinstance(answer, Amount) and (item.nodes or part == "value"):
                text = item.field.spelling(answer)
                values[node] = text if len(text) <= figure.room + 2 or text == "pruned" else "…"
                wrong += [node] * (parts[part].status != "right")
            elif (
                isinstance(answer, frozenset)
                and (leaves := item.field.leaves_in(answer, shape)) is not None
            ):
                cuts = sorted(leaves)
                pruned = {
                    leaf for cut in question.explanation.marks.cuts for leaf in shape.under[cut]
                }
                wrong += sorted(pruned ^ set(cuts)) * (parts[part].status != "right")
    if not any(values[1:]) and not cuts:
        return None
    flags = [flag(layout, node) for node in wrong]
    return figure_piece(press, layout, figure, Overlay(tuple(values), (), tuple(cuts)), flags)


def _table(
    press: PageComposer, question: Question, parts: dict[str, PartMark], width: float
) -> list[Piece]:
    rows = [_row(press, ("Part", "Your answer", "Right answer", "Marks", ""), width, bold=True)]
    for item in question.posed.items:
        is_boxes = bool(item.nodes or item.captions)
        shown = [part for part in item.parts if not is_boxes or parts[part].status != "right"]
        for part in shown:
            mark, right = parts[part], right_answer(question, item, part)
            typed = " ".join(mark.answer[:_LONGEST_ANSWER].split())
            cells = (part, typed, right, out_of([mark]), verdict(mark))
            rows.append(_row(press, cells, width))
        if rest := [parts[part] for part in item.parts if part not in shown]:
            name = f"{'other' if shown else 'all'} {item.name}"
            is_lost = any(part.score < part.max for part in rest)
            note = "right, but the points need every node" if is_lost else "right"
            rows.append(_row(press, (name, "", "", out_of(rest), note), width))
    return rows


def _row(press: PageComposer, cells: Sequence[str], width: float, *, bold: bool = False) -> Piece:
    items: list[Drawn] = []
    x, height = 0.0, 0.0
    for text, share in zip(cells, _COLUMNS, strict=True):
        if text:
            block = joined(
                press.paragraph(text, share * width - press.small, press.small, bold=bold)
            )
            items.append(Group(x, 2, block.items))
            height = max(height, block.height + 3)
        x += share * width
    items.append(Line(((0, height), (width, height)), 0.6 if bold else 0.3, 0 if bold else 0.6))
    return Piece(height, items, keep_with_next=bold)
