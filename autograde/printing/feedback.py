"""A student's feedback: what went wrong, their answers beside the right ones, and the working."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from autograde.display.advice import Advice, advice_on, is_all_right, remaining_notes
from autograde.display.own_search import own_search
from autograde.display.part_names import part_mentions
from autograde.display.solution_text import out_of, points_shown
from autograde.display.working_table import working_table
from autograde.drawing.scene import Picture
from autograde.exam.appeals import Appeal
from autograde.exam.marks import PartMark, StudentMarks
from autograde.exam.records import Cover
from autograde.language import say
from autograde.markup.text import join_texts
from autograde.printing.advice_lines import advice_lines
from autograde.printing.box_cuttings import writing_lines
from autograde.printing.feedback_table import FeedbackTable
from autograde.printing.fresh_trees import FreshTree, answers_to_try, fresh_tree_lines
from autograde.printing.heading import identity_block, question_heading, question_name, title_block
from autograde.printing.pages import GREY, Footer, PageComposer, Piece, Section, kept, space
from autograde.printing.working_lines import working_lines
from autograde.printing.worksheet import (
    QuestionLayout,
    caption,
    figure_piece,
    fit_question,
    legend_for,
    printable_name,
    view_pieces,
)
from autograde.question.lesson import Lesson
from autograde.question.model import Posed, Question
from autograde.question.prompts import has_other_ties
from autograde.responses.counted_answers import question_of
from autograde.responses.read_boxes import ReadBox

# One student is given no more questions to try than this.
MOST_FRESH_TREES = 3


class Teaching(NamedTuple):
    """What feedback adds to the marks.

    `lessons` has the words for each mistake, and `fresh_tree` finds a question to try after some
    advice. `all_working` shows the working for right answers too.
    """

    lessons: Mapping[str, Lesson] = {}
    fresh_tree: Callable[[Question, Advice], FreshTree | None] | None = None
    all_working: bool = False


class _Marked(NamedTuple):
    """One question of a student's feedback. `printed` is what their sheet showed of it."""

    name: str
    question: Question
    printed: Posed
    parts: dict[str, PartMark]
    advice: Advice | None
    shows_working: bool


_ONLY_ADVICE = Teaching()


def feedback_pages(
    press: PageComposer,
    cover: Cover,
    marks: StudentMarks,
    questions: Sequence[tuple[Question, Posed]],
    *,
    pad: bool,
    teaching: Teaching = _ONLY_ADVICE,
    appeals: Sequence[Appeal] = (),
    writing: Sequence[tuple[ReadBox, bytes]] = (),
) -> Iterator[Picture]:
    """Return the pages of one student's feedback.

    Each of `questions` is a variant as it is marked now, with what was printed for the student.
    Those of the student's `appeals` that have a reply come before the questions. `writing`
    has each box of their handwriting that was read, with its picture.
    """
    marked = list(_marked(marks, questions, teaching))
    fresh = _fresh_trees(marked, teaching)
    sections = [_section(press, each, fresh.get(each.name), writing) for each in marked]
    if fresh:
        tried = [(each.name, fresh[each.name]) for each in marked if each.name in fresh]
        is_turned = sections[-1].landscape
        sections.append(Section(answers_to_try(press, tried, press.width(is_turned)), is_turned))
    landscape = sections[0].landscape
    width = press.width(landscape)
    name = printable_name(press, marks.name)
    score = out_of(list(marks.parts.values()), marks.bonus - marks.late_penalty)
    head = [
        title_block(press, cover, say("Feedback: {marks}", marks=score), width),
        identity_block(press, name, marks.student, marks.paper, width),
        *_about_the_paper(press, marks, width),
        *_replies(press, appeals, [question.posed for question, _ in questions], width),
        *legend_for(press, [each.question for each in marked if each.shows_working], width),
        *_about_the_rings(press, marked, width),
    ]
    footer = Footer(name, marks.student, marks.paper)
    return press.pages([Section(head, landscape), *sections], footer, pad=pad)


def _marked(
    marks: StudentMarks, questions: Sequence[tuple[Question, Posed]], teaching: Teaching
) -> Iterator[_Marked]:
    """Yield each question with its advice. A rule that has been given is not given again."""
    rules = set()
    for number, (question, printed) in enumerate(questions, 1):
        posed = question.posed
        parts = {part: marks.parts[f"{posed.id}.{part}"] for part in posed.parts}
        if code := marks.other_codes.get(posed.id):
            name = say("Question {number} (from paper {code})", number=number, code=code)
        else:
            name = question_name(number)
        advice = advice_on(question, parts, teaching.lessons)
        if advice and advice.rule in rules:
            advice = advice._replace(rule="")
        elif advice:
            rules.add(advice.rule)
        shows_working = teaching.all_working or not is_all_right(parts)
        yield _Marked(name, question, printed, parts, advice, shows_working)


def _fresh_trees(marked: Sequence[_Marked], teaching: Teaching) -> dict[str, FreshTree]:
    """Return the trees to try, by the question that each follows.

    Each likely mistake gets one, and then the questions that lost most, up to the limit.
    """
    wrong = [(each, each.advice) for each in marked if each.advice and each.advice.part]
    wrong.sort(key=lambda pair: (not pair[1].mistake, -_lost(pair[0])))
    found: dict[str, FreshTree] = {}
    mistakes = set()
    for each, advice in wrong:
        if not teaching.fresh_tree or len(found) == MOST_FRESH_TREES:
            break
        if advice.mistake and advice.mistake in mistakes:
            continue
        fresh = teaching.fresh_tree(each.question, advice)
        if fresh and fresh not in found.values():
            found[each.name] = fresh
            mistakes.add(advice.mistake)
    return found


def _lost(marked: _Marked) -> float:
    return sum(float(mark.max - mark.score) for mark in marked.parts.values())


def _about_the_rings(press: PageComposer, marked: Sequence[_Marked], width: float) -> list[Piece]:
    pictures = [each.advice.picture for each in marked if each.advice]
    if not any(picture and picture.callout for picture in pictures):
        return []
    text = say("A ring marks where your answer first leaves the search. What comes later is pale.")
    return press.paragraph(text, width, press.small, grey=GREY)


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


def _replies(
    press: PageComposer, appeals: Sequence[Appeal], questions: Sequence[Posed], width: float
) -> list[Piece]:
    """Return each appeal that has been answered, with its replies."""
    answered = [appeal for appeal in appeals if appeal.replies]
    labels = part_mentions(questions) if answered else {}
    pieces: list[Piece] = []
    for appeal in answered:
        title = say("You asked about {part}", part=labels.get(appeal.column, appeal.column))
        pieces += caption(press, title, width)
        pieces += press.paragraphs(appeal.reason, width, press.small, grey=GREY)
        for reply in appeal.replies:
            pieces += [space(2), *press.paragraphs(join_texts(say("Reply:"), reply.text), width)]
    return [*pieces, space(press.small)] if pieces else []


def _section(
    press: PageComposer,
    marked: _Marked,
    fresh: FreshTree | None,
    writing: Sequence[tuple[ReadBox, bytes]],
) -> Section:
    name, question, printed, parts, advice, shows_working = marked
    posed = question.posed
    layout = QuestionLayout(None, [], landscape=False)
    if shows_working or advice:
        layout = fit_question(press, posed, question.explanation.views)
    width = press.width(layout.landscape)
    pieces = [question_heading(press, name, posed.heading, out_of(list(parts.values())), width)]
    if shows_working or not posed.figure:
        for text in posed.texts:
            pieces += kept(press.paragraph(text, width, press.small, grey=GREY))
    pieces += _about_ties(press, posed, printed, width)

    has_picture = bool(advice and advice.picture)
    solution = _solved_trees(press, question, layout, width) if shows_working else []
    if solution and not has_picture:
        # With no picture of their own, the student needs the tree before the words about it.
        pieces += [*caption(press, say("The solution"), width), *solution]
        solution = []
    if advice:
        shown = _with_blanks(advice, posed, parts) if press.printing.handwriting else advice
        pieces += advice_lines(press, shown, layout.own, width, press.height(layout.landscape))
    if fresh:
        pieces += fresh_tree_lines(press, fresh, posed, width)
    if advice:
        pieces += caption(press, say("Your marks"), width)
    table = FeedbackTable(press, question, parts, width)
    is_own = posed.items[0].is_own
    pieces += table.pieces(of_own_items=is_own)
    boxes = [(box, jpeg) for box, jpeg in writing if question_of(box.column) == posed.id]
    pieces += writing_lines(press, posed, boxes, width)
    if shows_working:
        pieces += _working(press, marked, solution, width)
    if not is_own and posed.items[-1].is_own:
        pieces += [space(press.small), *table.pieces(of_own_items=True)]
    return Section(pieces, layout.landscape, name, may_break=True)


def _with_blanks(advice: Advice, posed: Posed, parts: Mapping[str, PartMark]) -> Advice:
    """Return the advice with no value in its picture at a node that the student left blank."""
    picture = advice.picture
    if picture is None or not picture.marks.values:
        return advice
    values = list(picture.marks.values)
    for item in posed.items:
        for node, part in zip(item.nodes, item.parts, strict=False):
            if not parts[part].answer and node != picture.node:
                values[node] = ""
    marks = replace(picture.marks, values=tuple(values))
    return advice._replace(picture=picture._replace(marks=marks))


def _about_ties(press: PageComposer, posed: Posed, printed: Posed, width: float) -> list[Piece]:
    """Return a warning if the student's sheet gave another rule for ties."""
    pieces = []
    if has_other_ties(posed, printed):
        rules = {"prune": say("A tie prunes."), "keep": say("A tie does not prune.")}
        warning = join_texts(
            say("Your sheet gave the other rule for ties."),
            say("The instructor has since changed it, and your answers are marked by the new one."),
            rules.get(posed.ties, ""),
        )
        pieces += press.paragraph(warning, width, press.small, bold=True)
    return pieces


def _solved_trees(
    press: PageComposer, question: Question, layout: QuestionLayout, width: float
) -> list[Piece]:
    """Nobody writes on a solved tree, so each is drawn low."""
    figure, explanation, pieces = question.posed.figure, question.explanation, []
    if figure and layout.own:
        low = press.lowered(figure, layout.own, fully=not explanation.marks.cuts)
        pieces.append(figure_piece(press, low, figure, explanation.marks))
    for view, fitted in zip(explanation.views, layout.views, strict=True):
        pieces += view_pieces(press, [view], [press.lowered(view.figure, fitted)], width)
    return pieces


def _working(
    press: PageComposer, marked: _Marked, solution: list[Piece], width: float
) -> list[Piece]:
    """Return the `solution` if it is still to come, the search as a table, and the key's notes.

    Where the answer is a tree of the student's own, the table is of that tree.
    """
    question, advice = marked.question, marked.advice
    own = own_search(question, marked.parts) if advice and advice.picture else None
    table = working_table(own or question, advice)
    rows = working_lines(press, table, width) if table else []
    notes = remaining_notes(question, advice)
    lines = [line for note in notes for line in press.paragraph(note, width, press.small)]
    if own:
        pieces = [*caption(press, say("The working for your answer"), width), *rows]
        if question.explanation.views:
            # A reordering has no need of the tree as it was drawn, which is the first piece.
            pieces += solution[1:]
        else:
            pieces += [*caption(press, say("The solution"), width), *solution]
        return pieces + lines
    pieces = [*solution, *rows, *lines]
    return [*caption(press, say("The working"), width), *pieces] if pieces else []
