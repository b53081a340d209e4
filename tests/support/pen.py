"""A student who fills in a printed page, finding each bubble by the labels round it."""

from math import cos, sin

import pdfplumber
import pypdfium2
from PIL import ImageDraw

PIXELS = 200 / 72


def _arc(x, y, across, down, start, end):
    angles = (start + (end - start) * step / 20 for step in range(21))
    return [(x + across * cos(angle), y + down * sin(angle)) for angle in angles]


# The strokes of some characters, in points from the middle of a cell.
CHARACTERS = {
    "0": [_arc(0, 0, 4, 6.5, 0, 6.3)],
    "1": [[(1, -7), (-1, 7)]],
    "2": [[*_arc(0, -3, 3.5, 3.5, -3, 0.6), (-4, 6.5), (4.5, 6.5)]],
    "3": [_arc(0, -3.3, 3.7, 3.3, -2.7, 1.8), _arc(0, 3.3, 4, 3.3, -1.8, 2.7)],
    "6": [_arc(3, 3, 6.5, 10, -1.7, -3.1), _arc(0.2, 3.3, 3.7, 3.3, 0, 6.3)],
    "-": [[(-3, 0.3), (3, -0.3)]],
    "X": [[(-4.5, -6), (4.5, 6)], [(4.5, -6), (-4.5, 6)]],
}


def _middle(thing):
    return (thing["x0"] + thing["x1"]) / 2, (thing["top"] + thing["bottom"]) / 2


class Sheet:
    def __init__(self, pdf, number):
        with pdfplumber.open(pdf) as document:
            page = document.pages[number - 1]
            self.words = [(word["text"], *_middle(word)) for word in page.extract_words()]
            rings = [c for c in page.curves if abs(c["width"] - 10) + abs(c["height"] - 10) < 0.1]
            self.rings = sorted(map(_middle, rings), key=lambda at: (round(at[1]), at[0]))
        picture = pypdfium2.PdfDocument(pdf)[number - 1].render(scale=PIXELS, grayscale=True)
        self.image = picture.to_pil().copy()

    def _rings_at(self, label, across, down):
        """The rings within these ranges of any such label, in reading order."""
        spots = [(x, y) for text, x, y in self.words if text == label]
        return [
            ring
            for ring in self.rings
            if any(
                across[0] < ring[0] - x < across[1] and down[0] < ring[1] - y < down[1]
                for x, y in spots
            )
        ]

    def under(self, label):
        return self._rings_at(label, (-2, 2), (5, 20))[0]

    def after(self, label):
        """The last ring that follows the label, which passes over the rows of a grid."""
        return self._rings_at(label, (5, 16 + 4 * len(label)), (-4, 4))[-1]

    def cell(self, row, symbol, symbols="0123456789"):
        """In the topmost grid that has this row."""
        for x, y in self._rings_at(str(row), (5, 20), (-4, 4)):
            line = [ring for ring in self.rings if abs(ring[1] - y) < 1 and ring[0] >= x]
            if len(line) >= len(symbols):
                return line[symbols.index(symbol)]
        raise LookupError(row)

    def fill(self, *rings, grey=40):
        for x, y in rings:
            corners = [PIXELS * edge for edge in (x - 4.6, y - 4.6, x + 4.6, y + 4.6)]
            ImageDraw.Draw(self.image).ellipse(corners, grey)
        return self

    def stroke(self, ring, *points, grey=40):
        line = [(PIXELS * (ring[0] + x), PIXELS * (ring[1] + y)) for x, y in points]
        ImageDraw.Draw(self.image).line(line, grey, 3)

    def circle(self, ring):
        self.stroke(ring, *((6 * cos(n / 4), 6 * sin(n / 4)) for n in range(27)))

    def cross_out(self, ring, grey=40):
        self.stroke(ring, (-8, -8), (8, 8), grey=grey)
        self.stroke(ring, (-8, 8), (8, -8), grey=grey)
        self.fill(ring)

    def write(self, box, text):
        """Write from the left in a box, which is a line of `print --map`."""
        cells = [box["sign"], *box["cells"]] if text.startswith("-") else box["cells"]
        for character, (x, y, width, height) in zip(text, cells, strict=False):
            for points in CHARACTERS[character]:
                self.stroke((x + width / 2, y + height / 2), *points)

    def scribble(self, box):
        x, y, width, height = box["cells"][0]
        across = range(0, round(width * len(box["cells"])), 3)
        self.stroke((x, y), *((step, height - 3 if step % 2 else 3) for step in across))


def blank_sheet(made, number=1):
    return Sheet(made.folder / "worksheets.pdf", number)


def saved(made, name, *pages, **options):
    first, *rest = (getattr(page, "image", page) for page in pages)
    first.save(
        made.home / name, **options, **{"save_all": True, "append_images": rest} if rest else {}
    )
    return made.home / name
