"""Breaking a paragraph of words, formulas and pictures into lines."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from autograde.drawing.scene import CAP_HEIGHT, Bitmap, Element, Face, Group, Layer, Outline
from autograde.drawing.text_direction import embedding_levels, is_right_to_left, visual_order
from autograde.drawing.typesetting import Typesetter
from autograde.errors import DrawingError, quote
from autograde.markup.blocks import Alignment, Formula, Illustration, LineBreak, Span, Words
from autograde.markup.pictures import pixel_size
from autograde.markup.plain import span_text

if TYPE_CHECKING:
    from autograde.drawing.formulas import SetFormula

# The height of an ordinary line, as a share of its type size. Its baseline is one type size down.
LEADING = 1.36
# Code and maths are scaled so that their small letters are as high as those of the text.
CODE_SCALE = 0.94
_MATHS_SCALE = 1.1
# A formula is not shrunk below this type size, in points.
SMALLEST_FORMULA = 5
# A picture with no width is as large as a browser shows it.
_POINTS_PER_PIXEL = 72 / 96
# The least space above and below a formula or a picture, and that round a displayed one, in ems.
_CLEARANCE = 0.12
_DISPLAY_SPACE = 0.35
_LEFT_SHARE = {"left": 0, "center": 0.5, "right": 1}
# These stand for a formula or a picture, and force a direction, when the order is worked out.
_OBJECT = "\N{OBJECT REPLACEMENT CHARACTER}"
_LEFTWARDS, _END_OVERRIDE = "\u202e", "\u202c"
_ROUNDING = 0.01


class TextLine(NamedTuple):
    """Content that is never split between pages. Its items are placed from its top left.

    `baseline` is how far down its first line of text stands.
    """

    height: float
    items: Sequence[Element]
    keep_with_next: bool = False
    baseline: float = 0


class Style(NamedTuple):
    """How the text round a span is set."""

    size: float
    bold: bool = False
    grey: float = 0


@dataclass(frozen=True)
class _Run:
    """Text in one font and one direction. `level` is its bidirectional embedding level."""

    text: str
    size: float
    bold: bool
    face: Face
    level: int = 0


@dataclass(frozen=True)
class _Box:
    """A formula or a picture, placed from the left end of the baseline."""

    item: Element
    width: float
    ascent: float
    descent: float
    level: int = 0
    may_break_after: bool = False


_Atom: TypeAlias = _Run | _Box


def fitted_picture(data: bytes, width: float, height: float, description: str = "") -> Bitmap:
    """Return a picture at (0, 0), as large as fits within `width` and `height`."""
    across, down = pixel_size(data)
    scale = min(width / across, height / down)
    return Bitmap(0, 0, across * scale, down * scale, data, description)


class LineBreaker:
    """Sets spans as lines. No picture or formula is higher than `tallest`."""

    def __init__(self, setter: Typesetter, pictures: Mapping[str, bytes], tallest: float) -> None:
        self._setter = setter
        self._tallest = tallest
        self._picture_data = lru_cache(maxsize=256)(pictures.get)

    def lines(
        self, spans: Sequence[Span], width: float, style: Style, alignment: Alignment | None = None
    ) -> list[TextLine]:
        """Return the lines of a paragraph, by default against the side where its script starts."""
        is_leftwards = reads_leftwards(spans)
        alignment = alignment or ("right" if is_leftwards else "left")
        lines = []
        for stretch, is_displayed in _stretches(spans):
            atoms = _with_levels(self._atoms(stretch, width, style), is_leftwards)
            for line in self._broken(atoms, width):
                lines.append(self._line(line, width, style, alignment, is_displayed))
        return lines

    def widths(self, spans: Sequence[Span], room: float, style: Style) -> tuple[float, float]:
        """Return the widths of the widest word, and of the widest line if none is wrapped."""
        word = line = 0.0
        for stretch, _ in _stretches(spans):
            atoms = self._atoms(stretch, room, style)
            word = max([word, *(self._width(_trimmed(each)) for each in _words(atoms))])
            line = max(line, self._width(_trimmed(atoms)))
        return word, line

    def _atoms(self, spans: Sequence[Span], room: float, style: Style) -> list[_Atom]:
        atoms: list[_Atom] = []
        for span in spans:
            if isinstance(span, Formula):
                atoms += self._formula(span, room, style)
            elif isinstance(span, Illustration) and (data := self._picture_data(span.name)):
                atoms.append(self._picture(span, data, room, style))
            else:
                atoms += _runs(span if isinstance(span, Words) else Words(span_text(span)), style)
        return atoms

    def _formula(self, span: Formula, room: float, style: Style) -> Sequence[_Atom]:
        """One that is too wide is broken after its operators, if in a line, and then shrunk."""
        from autograde.drawing.formulas import set_formula, set_in_pieces
        from autograde.markup.maths.parser import formula_or_none

        formula = formula_or_none(span.source)
        if formula is None:
            return _runs(Words(span.source, code=True), style)
        size = style.size * _MATHS_SCALE
        pieces = [set_formula(formula, span.is_displayed)]
        if pieces[0].width * size > room and not span.is_displayed:
            pieces = set_in_pieces(formula)
        for piece in pieces:
            if piece.width * size > room:
                size = room / piece.width
            if (piece.ascent + piece.descent) * size > self._tallest:
                size = self._tallest / (piece.ascent + piece.descent)
        if size < min(SMALLEST_FORMULA, style.size):
            raise DrawingError(
                f"the formula {quote(span.source)} is too large to be printed legibly. Split it, "
                "or break it into lines with \\begin{aligned} and \\\\."
            )
        *earlier, last = (_formula_box(piece, size, style.grey) for piece in pieces)
        return [*(replace(box, may_break_after=True) for box in earlier), last]

    def _picture(self, picture: Illustration, data: bytes, room: float, style: Style) -> _Box:
        natural = pixel_size(data)[0] * _POINTS_PER_PIXEL
        wanted = room * picture.share if picture.share else picture.points or natural
        bitmap = fitted_picture(data, min(wanted, room), self._tallest, picture.description)
        # Its middle is level with that of the capitals beside it.
        ascent = (bitmap.height + CAP_HEIGHT * style.size) / 2
        return _Box(bitmap._replace(y=-ascent), bitmap.width, ascent, bitmap.height - ascent)

    def _width(self, atoms: Sequence[_Atom]) -> float:
        return sum(
            atom.width
            if isinstance(atom, _Box)
            else self._setter.width(atom.text, atom.bold, atom.face) * atom.size
            for atom in atoms
        )

    def _broken(self, atoms: Sequence[_Atom], width: float) -> Iterator[list[_Atom]]:
        """Yield the atoms of each line. A word that is wider than a line is broken."""
        line: list[_Atom] = []
        used, room = 0.0, width + _ROUNDING
        for word in _words(atoms):
            if line and used + self._width(_trimmed(word)) > room:
                yield _trimmed(line)
                line, used = [], 0.0
            for atom in word:
                for piece in self._pieces(atom, room):
                    needed = self._width([piece])
                    if line and used + needed > room and not _is_space(piece):
                        yield _trimmed(line)
                        line, used = [], 0.0
                    line.append(piece)
                    used += needed
        yield _trimmed(line)

    def _pieces(self, atom: _Atom, room: float) -> Iterator[_Atom]:
        while isinstance(atom, _Run) and len(atom.text) > 1 and self._width([atom]) > room:
            head = self._setter.longest_fit(atom.text, room / atom.size, atom.bold, atom.face)
            yield replace(atom, text=head)
            atom = replace(atom, text=atom.text[len(head) :])
        yield atom

    def _line(
        self,
        atoms: Sequence[_Atom],
        width: float,
        style: Style,
        alignment: Alignment,
        is_displayed: bool,
    ) -> TextLine:
        size = style.size
        boxes = [atom for atom in atoms if isinstance(atom, _Box)]
        space = size * (_DISPLAY_SPACE if is_displayed else _CLEARANCE)
        baseline = max([size, *(box.ascent + space for box in boxes)])
        height = baseline + max([(LEADING - 1) * size, *(box.descent + space for box in boxes)])
        atoms = _merged(atoms)
        x = (width - self._width(atoms)) * _LEFT_SHARE["center" if is_displayed else alignment]
        items: list[Element] = []
        for position in visual_order([atom.level for atom in atoms]):
            atom = atoms[position]
            if isinstance(atom, _Box):
                items.append(Group(x, baseline, [atom.item]))
            else:
                items.append(self._text(atom, x, baseline, style.grey))
            x += self._width([atom])
        return TextLine(height, items, baseline=baseline)

    def _text(self, run: _Run, x: float, y: float, grey: float) -> Element:
        """Alone, a run of signs would not know that it reads leftwards, so it is told."""
        text = _LEFTWARDS + run.text + _END_OVERRIDE if run.level % 2 else run.text
        item = self._setter.text(x, y, text, run.size, "start", run.bold, grey, run.face)
        return item._replace(text=run.text) if run.level % 2 else item


def reads_leftwards(spans: Sequence[Span]) -> bool:
    """Whether the first letter of the words is of a script that reads leftwards."""
    return is_right_to_left("".join(span.text for span in spans if isinstance(span, Words)))


@lru_cache(maxsize=4096)
def _formula_box(formula: "SetFormula", size: float, grey: float) -> _Box:
    """The outlines are a layer, so that a file holds them once however many papers show them."""
    outline = Outline(0, 0, formula.text, size, formula.path, formula.width, grey)
    measures = (formula.width, formula.ascent, formula.descent)
    width, ascent, descent = (size * length for length in measures)
    return _Box(Layer([outline]), width, ascent, descent)


def _stretches(spans: Sequence[Span]) -> Iterator[tuple[list[Span], bool]]:
    """Yield the spans between line breaks, and whether they are one displayed formula."""
    stretch: list[Span] = []
    for span in spans:
        if isinstance(span, LineBreak):
            yield stretch, False
            stretch = []
        elif isinstance(span, Formula) and span.is_displayed:
            if _shows_something(stretch):
                yield stretch, False
            yield [span], True
            stretch = []
        else:
            stretch.append(span)
    if _shows_something(stretch):
        yield stretch, False


def _shows_something(spans: Sequence[Span]) -> bool:
    return any(not isinstance(span, Words) or span.text.strip() for span in spans)


def _runs(words: Words, style: Style) -> list[_Run]:
    """Return a run for each word and for each space between."""
    face: Face = "mono" if words.code else "italic" if words.italic else "upright"
    size = style.size * CODE_SCALE if words.code else style.size
    texts = re.split("( )", re.sub(r"[ \t\n]+", " ", words.text))
    return [_Run(text, size, style.bold or words.bold, face) for text in texts if text]


def _is_space(atom: _Atom) -> bool:
    return isinstance(atom, _Run) and atom.text == " "


def _words(atoms: Sequence[_Atom]) -> Iterator[list[_Atom]]:
    """Yield the atoms that stay on one line, each lot with the space that follows it."""
    word: list[_Atom] = []
    for atom in atoms:
        if word or not _is_space(atom):
            word.append(atom)
        if word and (_is_space(atom) or (isinstance(atom, _Box) and atom.may_break_after)):
            yield word
            word = []
    if word:
        yield word


def _trimmed(atoms: Sequence[_Atom]) -> list[_Atom]:
    return list(atoms[:-1] if atoms and _is_space(atoms[-1]) else atoms)


def _with_levels(atoms: list[_Atom], is_leftwards: bool) -> list[_Atom]:
    """Return the atoms with their embedding levels, split wherever the level changes."""
    texts = [atom.text if isinstance(atom, _Run) else _OBJECT for atom in atoms]
    mark = "\N{RIGHT-TO-LEFT MARK}" if is_leftwards else "\N{LEFT-TO-RIGHT MARK}"
    _, *levels = embedding_levels(mark + "".join(texts))
    if not any(levels):
        return atoms
    split: list[_Atom] = []
    start = 0
    for atom, text in zip(atoms, texts, strict=True):
        own = zip(levels[start : start + len(text)], text, strict=True)
        for level, same in groupby(own, key=lambda pair: pair[0]):
            if isinstance(atom, _Run):
                split.append(replace(atom, text="".join(each for _, each in same), level=level))
            else:
                split.append(replace(atom, level=level))
        start += len(text)
    return split


def _merged(atoms: Sequence[_Atom]) -> list[_Atom]:
    """Join neighbouring runs that differ only in their text."""
    merged: list[_Atom] = []
    for atom in atoms:
        last = merged[-1] if merged else None
        if (
            isinstance(atom, _Run)
            and isinstance(last, _Run)
            and replace(last, text=atom.text) == atom
        ):
            merged[-1] = replace(last, text=last.text + atom.text)
        else:
            merged.append(atom)
    return merged
