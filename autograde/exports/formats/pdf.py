"""A practice booklet: all the problems, then all their solutions."""

from pathlib import Path

from msgspec.structs import replace

from autograde.display.solution_text import in_words, working
from autograde.drawing.pdf import write_pdf
from autograde.drawing.scene import Outline
from autograde.exports.contents import ExportContents
from autograde.exports.export_format import Format
from autograde.exports.variants import Variant
from autograde.printing.heading import title_block
from autograde.printing.pages import GREY, Footer, PageComposer, Piece, Section, space
from autograde.printing.worksheet import instruction_pieces, legend, question_section

MAX_QUESTIONS = 3000
_CHARACTERS_QUOTED = 10


def _write(contents: ExportContents, path: Path) -> None:
    composer, cover = PageComposer(replace(contents.printing, scannable=False)), contents.cover
    numbered = {
        f"{group.number}.{count}": variant
        for group in contents.groups()
        for count, variant in enumerate(group.variants, 1)
    }
    problems = [_problem(composer, number, variant) for number, variant in numbered.items()]
    solutions = [_solution(composer, number, variant) for number, variant in numbered.items()]
    landscape = problems[0].landscape
    width = composer.width(landscape)
    front = [
        title_block(composer, cover, "Practice", width),
        *instruction_pieces(composer, cover.instructions, width),
    ]
    back = [title_block(composer, cover, "Solutions", width)]
    if any(variant.views for variant in numbered.values()):
        back.append(legend(composer, has_cuts=True, width=width))
    sections = [
        Section(front, landscape),
        *problems,
        Section(back, landscape, is_cover=True),
        *solutions,
    ]
    texts = "".join(text for variant in numbered.values() for text in variant.texts)
    if missing := composer.setter.missing(cover.title + texts):
        quoted = missing[:_CHARACTERS_QUOTED]
        contents.note(f"No font has '{quoted}'. Install one that does, and export again.")
    pages = composer.pages(sections, Footer(cover.title, "", ""), pad=False)
    write_pdf(path, pages, cover.title)


def _problem(composer: PageComposer, number: str, variant: Variant) -> Section:
    posed = variant.question.posed
    section = question_section(composer, f"Problem {number}", posed)
    _add_description(section, in_words(posed.figure))
    _add_code(composer, section, variant)
    return section


def _solution(composer: PageComposer, number: str, variant: Variant) -> Section:
    question = variant.question
    section = question_section(composer, f"Solution {number}", question.posed, question)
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
    width, text = composer.width(section.landscape), f"Variant {variant.code}"
    section.pieces.extend(composer.paragraph(text, width, composer.small, grey=GREY))


FORMAT = Format(_write, ".pdf", most=MAX_QUESTIONS)
