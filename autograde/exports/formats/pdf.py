"""A practice booklet: all the problems, then all their solutions."""

from pathlib import Path

from msgspec.structs import replace

from autograde.display.solution_text import in_words, working
from autograde.drawing.pdf import write_pdf
from autograde.drawing.scene import Outline
from autograde.exports.contents import ExportContents, Format, Variant
from autograde.printing.heading import title_block
from autograde.printing.pages import GREY, Footer, PageComposer, Piece, Section, space
from autograde.printing.worksheet import instruction_pieces, legend, question_section

MAX_QUESTIONS = 3000


def _section(press: PageComposer, number: str, variant: Variant, *, is_solved: bool) -> Section:
    question = variant.question
    name = f"{'Solution' if is_solved else 'Problem'} {number}"
    section = question_section(press, name, question.posed, question if is_solved else None)
    width, pieces = press.width(section.landscape), section.pieces
    # Text with no outline is not drawn, but screen readers get it.
    words = in_words(question.posed.figure, question.explanation.marks if is_solved else None)
    pieces.insert(1, Piece(0, [Outline(-6, 0, words, 8, "", 0.5, 0)], True))
    if is_solved:
        steps = [text for _, _, text in working(question)]
        pieces += (
            [space(0.3 * press.small), *press.paragraph(" ".join(steps), width, press.small)]
            if steps
            else []
        )
    pieces += press.paragraph(f"Variant {variant.code}", width, press.small, grey=GREY)
    return section


def _write(bank: ExportContents, path: Path) -> None:
    press = PageComposer(replace(bank.printing, scannable=False))
    numbered = [
        (f"{group.number}.{count}", variant)
        for group in bank.groups()
        for count, variant in enumerate(group.variants, 1)
    ]
    problems = [_section(press, *entry, is_solved=False) for entry in numbered]
    solutions = [_section(press, *entry, is_solved=True) for entry in numbered]
    landscape = problems[0].landscape
    width = press.width(landscape)
    front = [
        title_block(press, bank.cover, "Practice", width),
        *instruction_pieces(press, bank.cover.instructions, width),
    ]
    back = [title_block(press, bank.cover, "Solutions", width), legend(press, True, width)]
    sections = [
        Section(front, landscape),
        *problems,
        Section(back, landscape, is_cover=True),
        *solutions,
    ]
    if missing := press.setter.missing(
        bank.cover.title + "".join(t for _, v in numbered for t in v.texts)
    ):
        bank.note(f"No font has '{missing[:10]}'. Install one that does, and export again.")
    pages = press.pages(sections, Footer(bank.cover.title, "", ""), pad=False)
    write_pdf(path, pages, bank.cover.title)


FORMAT = Format(_write, ".pdf", most=MAX_QUESTIONS)
