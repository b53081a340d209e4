"""Writing a text for LaTeX, such that LaTeX prints it and runs none of it."""

from collections.abc import Callable, Sequence

from autograde.markup.blocks import (
    Block,
    Formula,
    Illustration,
    ItemList,
    LineBreak,
    Listing,
    Paragraph,
    Quotation,
    Rule,
    Span,
    Table,
    Words,
)
from autograde.markup.latex_text import tex
from autograde.markup.parser import parse
from autograde.markup.plain import span_text

_BULLETS = (r"\textbullet", "--")
# A picture keeps its own size, unless that is more than the line or half the page.
_FITTED = (
    r"{{\sbox0{{\includegraphics[{size}]{{{path}}}}}"
    r"\ifdim\wd0>\linewidth\sbox0{{\resizebox{{\linewidth}}{{!}}{{\usebox0}}}}\fi"
    r"\ifdim\ht0>.5\textheight\sbox0{{\resizebox{{!}}{{.5\textheight}}{{\usebox0}}}}\fi\usebox0}}"
)
# A table whose rows have more characters than this gets columns that wrap.
_LONGEST_UNWRAPPED_ROW = 70
# LaTeX never breaks a table, and loses what runs off the page. So a longer one is set in pieces.
_MOST_UNBROKEN_ROWS = 15
_RAGGED = {"left": r"\raggedright", "center": r"\centering", "right": r"\raggedleft"}


def to_latex(text: str, picture_path: Callable[[str], str] | None = None) -> str:
    """Return a text for a document that loads amsmath, amssymb and graphicx.

    `picture_path` gives the file of the picture with a name, and that must need no escaping.
    Without it, a picture is its description.
    """
    return _Writer(picture_path).blocks(parse(text))


class _Writer:
    """Writes blocks and spans."""

    def __init__(self, picture_path: Callable[[str], str] | None) -> None:
        self._picture_path = picture_path

    def blocks(self, blocks: Sequence[Block], depth: int = 0) -> str:
        return "\n\\par\\smallskip\n".join(self._block(block, depth) for block in blocks)

    def _block(self, block: Block, depth: int) -> str:
        match block:
            case Paragraph(spans, is_heading):
                content = self._spans(spans)
                return rf"\textbf{{{content}}}\nopagebreak" if is_heading else content
            case Listing(text):
                # A verbatim environment could be ended by the text in it.
                lines = (rf"\mbox{{}}{tex(line).replace(' ', '~')}" for line in text.split("\n"))
                return _indented(r"\item\ttfamily\small\raggedright " + "\\\\\n".join(lines), "1em")
            case Quotation(blocks):
                return _indented(rf"\item\relax {self.blocks(blocks, depth)}", "1.5em")
            case ItemList():
                return self._list(block, depth)
            case Table():
                return self._table(block)
            case Rule():
                return r"\noindent\rule{\linewidth}{0.4pt}"

    def _list(self, block: ItemList, depth: int) -> str:
        items = []
        for number, item in enumerate(block.items, block.start or 0):
            marker = _BULLETS[depth % len(_BULLETS)] if block.start is None else f"{number}."
            items.append(rf"\item[{marker}] {self.blocks(item, depth + 1)}")
        return _indented("\n".join(items), "1.8em")

    def _table(self, table: Table) -> str:
        lengths = [
            max(4, *(len("".join(map(span_text, cell))) for cell in column))
            for column in zip(*table.rows, strict=True)
        ]
        rows = []
        for number, row in enumerate(table.rows):
            cells = []
            for cell, alignment, length in zip(row, table.alignments, lengths, strict=True):
                content = self._spans(cell, in_cell=True)
                if number == 0:
                    content = rf"\textbf{{{content}}}"
                if sum(lengths) > _LONGEST_UNWRAPPED_ROW:
                    width = rf"\dimexpr{length / sum(lengths):.3f}\linewidth-2.2\tabcolsep\relax"
                    content = (
                        rf"\parbox[t]{{{width}}}{{{_RAGGED[alignment]}\strut {content}\strut}}"
                    )
                cells.append(content)
            rows.append(" & ".join(cells) + r" \\ \hline")
        columns = "|".join(alignment[0] for alignment in table.alignments)
        start = rf"\noindent{{\def\arraystretch{{1.25}}\begin{{tabular}}[t]{{|{columns}|}} \hline"
        if len(rows) <= _MOST_UNBROKEN_ROWS + 1:
            return "\n".join([start, *rows, r"\end{tabular}}"])
        head, *body = rows
        pieces = (
            "\n".join([start, head, *body[first : first + _MOST_UNBROKEN_ROWS], r"\end{tabular}}"])
            for first in range(0, len(body), _MOST_UNBROKEN_ROWS)
        )
        return "\n\\par\\smallskip\n".join(pieces)

    def _spans(self, spans: Sequence[Span], *, in_cell: bool = False) -> str:
        pieces = []
        for span in spans:
            match span:
                case Words():
                    pieces.append(_words(span))
                case Formula():
                    pieces.append(_formula(span.source, span.is_displayed and not in_cell))
                case Illustration():
                    pieces.append(self._picture(span))
                case LineBreak():
                    pieces.append(r"\leavevmode\newline{}")
        return "".join(pieces)

    def _picture(self, picture: Illustration) -> str:
        if self._picture_path is None:
            return tex(span_text(picture))
        # LaTeX takes a pixel for a point, and a browser for three quarters of one.
        size = "scale=0.75"
        if picture.share:
            size = rf"width={picture.share:.3f}\linewidth"
        elif picture.points:
            size = f"width={picture.points:.1f}bp"
        return _FITTED.format(size=size, path=self._picture_path(picture.name))


def _indented(items: str, margin: str) -> str:
    """Return items in a bare list, which unlike `itemize` nests as deep as our texts do."""
    lengths = rf"\leftmargin={margin}\labelwidth=1.3em\labelsep=.5em\topsep=0pt\itemsep=0pt"
    return f"\\begin{{list}}{{}}{{{lengths}\\parsep=2pt}}\n{items}\n\\end{{list}}"


def _words(words: Words) -> str:
    latex = tex(words.text.replace("\n", " "))
    for command, is_on in (("texttt", words.code), ("emph", words.italic), ("textbf", words.bold)):
        if is_on:
            latex = f"\\{command}{{{latex}}}"
    return latex


def _formula(source: str, is_displayed: bool) -> str:
    from autograde.markup.maths.parser import formula_or_none
    from autograde.markup.maths.tex import for_latex

    formula = formula_or_none(source)
    if formula is None:
        return _words(Words(source, code=True))
    return rf"\[{for_latex(formula)}\]" if is_displayed else rf"\({for_latex(formula)}\)"
