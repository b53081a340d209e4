"""A student's feedback: their answers beside the right ones, what went wrong, and the working."""

from collections.abc import Iterator, Sequence

from autograde.display.solution_text import (
    closing_notes,
    diagnosis,
    out_of,
    points_shown,
    working,
)
from autograde.drawing.figure import flag
from autograde.drawing.layout import Layout
from autograde.drawing.scene import Picture
from autograde.exam.marks import PartMark, StudentMarks
from autograde.exam.records import Cover
from autograde.fields.answers import Amount
from autograde.fields.typed_answers import read_answer
from autograde.language import say
from autograde.markup.text import join_texts
from autograde.printing.feedback_table import FeedbackTable
from autograde.printing.heading import identity_block, question_heading, question_name, title_block
from autograde.printing.pages import GREY, Footer, PageComposer, Piece, Section, joined, space
from autograde.printing.worksheet import (
    caption,
    figure_piece,
    fit_question,
    legend_for,
    printable_name,
    view_pieces,
)
from autograde.question.model import Item, Posed, Question
from autograde.question.prompts import has_other_ties
from autograde.tree.figure import Figure, Overlay
from autograde.tree.trace import Step

# A student's value may have this many characters more than a node's box was made for.
_SQUEEZE = 2
# The working is indented by the depth of its node, up to this depth.
_DEEPEST_INDENT = 12
# The lines of the working that stay on the page of its heading.
_FIRST_LINES = 4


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
        if code := marks.other_codes.get(posed.id):
            heading = say("Question {number} (from paper {code})", number=number, code=code)
        else:
            heading = question_name(number)
        sections.append(_section(press, heading, question, printed, parts))
    landscape = sections[0].landscape
    width = press.width(landscape)
    name = printable_name(press, marks.name)
    score = out_of(list(marks.parts.values()), marks.bonus - marks.late_penalty)
    head = [
        title_block(press, cover, say("Feedback: {marks}", marks=score), width),
        identity_block(press, name, marks.student, marks.paper, width),
        *_about_the_paper(press, marks, width),
        *legend_for(press, [question for question, _ in questions], width),
    ]
    footer = Footer(name, marks.student, marks.paper)
    return press.pages([Section(head, landscape), *sections], footer, pad=pad)


def _about_the_paper(press: PageComposer, marks: StudentMarks, width: float) -> list[Piece]:
    """Return what the total includes beside the questions, and any comment on the whole paper."""
    texts = []
    if marks.bonus:
        texts.append(
            say("Your total includes a bonus of {points}.", points=points_shown(marks.bonus))
        )
    if marks.late_penalty:
        points = points_shown(marks.late_penalty)
        texts.append(say("Your total is after a late penalty of {points}.", points=points))
    if marks.comment:
        texts.append(join_texts(say("Marker's comment:"), marks.comment))
    return [piece for text in texts for piece in (space(2), *press.paragraph(text, width))]


def _section(
    press: PageComposer, name: str, question: Question, printed: Posed, parts: dict[str, PartMark]
) -> Section:
    posed, explanation, figure = question.posed, question.explanation, question.posed.figure
    layout = fit_question(press, posed, explanation.views)
    width = press.width(layout.landscape)
    pieces = [question_heading(press, name, posed.heading, out_of(list(parts.values())), width)]
    pieces += _task(press, posed, printed, width)
    if figure and layout.own:
        if theirs := _their_tree(press, layout.own, figure, question, parts):
            pieces += caption(press, say("Your answers (a heavy box differs from the key)"), width)
            pieces.append(theirs)
        pieces += caption(press, say("The solution"), width)
        pieces.append(figure_piece(press, layout.own, figure, explanation.marks))
    pieces += view_pieces(press, explanation.views, layout.views, width)
    table = FeedbackTable(press, question, parts, width)
    is_own = posed.items[0].is_own
    pieces += table.pieces(of_own_items=is_own)
    notes, step_astray = diagnosis(question, parts)
    if notes:
        pieces += caption(press, say("What went wrong"), width)
        for note in notes:
            pieces += [*press.paragraph(note, width), Piece(0.3 * press.body, ())]
    pieces += _working(press, question, step_astray, width)
    if not is_own and posed.items[-1].is_own:
        pieces += [space(press.small), *table.pieces(of_own_items=True)]
    return Section(pieces, layout.landscape, name, may_break=True)


def _task(press: PageComposer, posed: Posed, printed: Posed, width: float) -> list[Piece]:
    """Return the question's text, and a warning if the student's sheet said otherwise."""
    pieces = []
    for text in posed.texts:
        lines = press.paragraph(text, width, press.small, grey=GREY)
        pieces += [Piece(line.height, line.items, keep_with_next=True) for line in lines]
    if has_other_ties(posed, printed):
        rules = {"prune": say("A tie prunes."), "keep": say("A tie does not prune.")}
        warning = join_texts(
            say("Your sheet gave the other rule for ties."),
            say("The instructor has since changed it, and your answers are marked by the new one."),
            rules.get(posed.ties, ""),
        )
        pieces += press.paragraph(warning, width, press.small, bold=True)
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
    heading = caption(press, say("The working"), width)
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
        is_of_the_search = item.name in question.key.steps or item.name == "value"
        if item.nodes or (is_of_the_search and not item.is_own):
            for part, node in zip(item.parts, item.nodes or (0,), strict=True):
                yield item, part, node
