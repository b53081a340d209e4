"""A practice booklet: its contents, all the problems, their short answers, and their solutions."""

from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from autograde.display.solution_text import in_words, working
from autograde.drawing.pdf import write_pdf
from autograde.drawing.scene import Outline
from autograde.exam.records import Cover, Header
from autograde.exports.contents import ExportContents
from autograde.exports.export_format import Format
from autograde.exports.variants import Variant
from autograde.language import say
from autograde.printing.booklet_tables import ContentsRow, contents_table, short_answers_table
from autograde.printing.heading import plain_title, title_block
from autograde.printing.pages import GREY, Footer, PageComposer, Piece, Section, space
from autograde.printing.worksheet import (
    instruction_pieces,
    legend_for,
    note_on_rough_work,
    question_section,
)
from autograde.question.model import Posed

MAX_QUESTIONS = 3000
_CHARACTERS_QUOTED = 10
_OPENING_LENGTH = 60


class _Topic(NamedTuple):
    """The variants of one question: their range of numbers, and how many problems precede them."""

    numbers: str
    title: str
    start: int


def _write(contents: ExportContents, path: Path) -> None:
    composer = PageComposer(
        replace(contents.printing, scannable=False, handwriting=False), contents.pictures
    )
    numbered: dict[str, Variant] = {}
    topics = []
    for group in contents.groups():
        variants = contents.without_repeats(group.variants)
        own = {f"{group.number}.{count}": each for count, each in enumerate(variants, 1)}
        first, *others = own
        numbers = f"{first}–{others[-1]}" if others else first
        topics.append(_Topic(numbers, _topic_of(own[first].question.posed), len(numbered)))
        numbered |= own
    title = plain_title(contents.cover)
    texts = "".join(text for variant in numbered.values() for text in variant.texts)
    if missing := composer.setter.missing("".join(sorted(set(title + texts)))):
        quoted = missing[:_CHARACTERS_QUOTED]
        contents.note(f"No font has '{quoted}'. Install one that does, and export again.")
    sections = _sections(composer, contents.cover, numbered, topics)
    write_pdf(path, composer.pages(sections, Footer(title, "", ""), pad=False), title)


def _sections(
    composer: PageComposer, cover: Cover, numbered: dict[str, Variant], topics: list[_Topic]
) -> list[Section]:
    questions = {number: variant.question for number, variant in numbered.items()}
    problems = [_problem(composer, number, variant) for number, variant in numbered.items()]
    solutions = [_solution(composer, number, variant) for number, variant in numbered.items()]
    landscape = problems[0].landscape
    width, bare_cover = composer.width(landscape), replace(cover, subtitle="", header=Header())
    short_answers = [
        title_block(composer, bare_cover, say("Short answers"), width),
        *short_answers_table(composer, questions, width),
    ]
    back = [
        title_block(composer, bare_cover, say("Solutions"), width),
        *legend_for(composer, list(questions.values()), width),
    ]
    body = [
        *problems,
        Section(short_answers, landscape, say("Short answers"), is_cover=True),
        Section(back, landscape, is_cover=True),
        *solutions,
    ]

    def front(pages: list[int]) -> Section:
        """Return the first section, given the page on which each of the others starts."""
        return Section(
            [
                title_block(composer, cover, say("Practice"), width),
                *instruction_pieces(composer, cover.shown(cover.instructions), width),
                *note_on_rough_work(composer, (each.posed for each in questions.values()), width),
                *contents_table(composer, _contents_rows(topics, pages, len(problems)), width),
            ],
            landscape,
        )

    _, *pages = composer.first_pages([front([0] * len(body)), *body])
    return [front(pages), *body]


def _contents_rows(topics: list[_Topic], pages: list[int], count: int) -> list[ContentsRow]:
    """`pages` are those of `count` problems, then the short answers, and last the solutions."""
    problems, short_answers, solutions = pages[:count], pages[count], pages[-count:]
    rows = [
        ContentsRow(numbers, title, str(problems[start]), str(solutions[start]))
        for numbers, title, start in topics
    ]
    return [*rows, ContentsRow("", say("Short answers"), "", str(short_answers))]


def _headed(posed: Posed) -> Posed:
    """Return a question with its recipe's topic for a title, if it has no title of its own."""
    if posed.title:
        return posed
    return replace(posed, title=posed.topic.replace("-", " ").capitalize(), title_is_markdown=False)


def _topic_of(posed: Posed) -> str:
    """Return what the contents call a question: its heading, or else its first words."""
    if heading := _headed(posed).heading:
        return heading
    from autograde.markup.plain import prose_of, words_of

    texts = posed.texts or (posed.items[0].wording,)
    words = next(filter(None, map(prose_of, texts)), "") or " ".join(words_of(texts[0]).split())
    return words if len(words) <= _OPENING_LENGTH else words[:_OPENING_LENGTH].rstrip() + "…"


def _problem(composer: PageComposer, number: str, variant: Variant) -> Section:
    posed = _headed(variant.question.posed)
    section = question_section(composer, say("Problem {number}", number=number), posed)
    _add_description(section, in_words(posed.figure))
    _add_code(composer, section, variant)
    # Its lower form would lack what has been added here.
    return section._replace(lower=None)


def _solution(composer: PageComposer, number: str, variant: Variant) -> Section:
    question, name = variant.question, say("Solution {number}", number=number)
    section = question_section(composer, name, _headed(question.posed), question)
    _add_description(section, in_words(question.posed.figure, question.explanation.marks))
    if search := " ".join(line.text for line in working(question)):
        lines = composer.paragraph(search, composer.width(section.landscape), composer.small)
        section.pieces.extend([space(0.3 * composer.small), *lines])
    _add_code(composer, section, variant)
    return section


def _add_description(section: Section, words: str) -> None:
    """Put the figure in words under the heading, as text that only screen readers get."""
    if words:
        unseen = Outline(x=-6, y=0, text=words, size=8, path="", width=0.5, grey=0)
        section.pieces.insert(1, Piece(0, [unseen], keep_with_next=True))


def _add_code(composer: PageComposer, section: Section, variant: Variant) -> None:
    width, text = composer.width(section.landscape), say("Variant {code}", code=variant.code)
    section.pieces.extend(composer.paragraph(text, width, composer.small, grey=GREY))


FORMAT = Format(_write, ".pdf", most=MAX_QUESTIONS)
