"""Simulated students who write numbers in printed boxes, and sometimes change their minds.

A number is composed of one writer's MNIST digits. Minus signs, X and crossings-out are strokes
drawn here. None of this is shared with the script that trains the reader, or fitted to real paper.
"""

from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np
from fake_scans import PIXELS, stroke

CROSSINGS = ("line", "two lines", "slash", "cross", "zigzag", "loops")
# MNIST fits each digit into a square of this many pixels, in the middle of its picture.
_DIGIT_SIDE = 20
_PICTURE_MIDDLE = 14


class Box(NamedTuple):
    """A box's cells for digits, and its cell for a sign if any. Each is x, y, width and height."""

    cells: list
    sign: list | None
    takes_x: bool


def writers_of(pictures, labels, names):
    """Return, for each writer who wrote all ten digits, their pictures of each."""
    writers = []
    for name in np.unique(names):
        own = {digit: pictures[(names == name) & (labels == digit)] for digit in "0123456789"}
        if all(map(len, own.values())):
            writers.append(own)
    return writers


def _middle(cell):
    x, y, width, height = cell
    return np.array([x + width / 2, y + height / 2])


class Writer:
    """One student's hand: their digits, their pen or pencil, and their habits."""

    def __init__(self, rng, damage, digits):
        self.rng, self.digits = rng, digits
        self.is_pencil = rng.random() < 0.45
        self.darkness = rng.uniform(*(damage.pencil if self.is_pencil else (0.7, 0.95)))
        self.nib = rng.uniform(0.7, 1.4)
        # The grey of an MNIST picture at which the ink begins. A higher one gives thinner lines.
        self.edge = rng.uniform(0.3, 0.6)
        # The height of a digit, and how far it strays from the middle, as shares of the cell.
        self.size, self.stray = rng.uniform(0.55, 0.85), rng.uniform(0.03, 0.09)
        self.is_from_right = rng.random() < 0.35
        self.keeps_minus_close = rng.random() < 0.05

    def laid_out(self, box, text):
        """Return each character of a text with the cell in which this student puts it."""
        digits = text.removeprefix("-")
        first = len(box.cells) - len(digits) if self.is_from_right else 0
        placed = list(zip(digits, box.cells[first:], strict=False))
        if digits != text:
            is_close = self.keeps_minus_close and first > 0
            placed.insert(0, ("-", box.cells[first - 1] if is_close else box.sign))
        return placed

    def write(self, ink, box, text):
        for character, cell in self.laid_out(box, text):
            self._character(ink, character, cell)

    def overwrite(self, ink, box, old, new):
        """Write `old`, and then go twice over each character that differs in `new`."""
        self.write(ink, box, old)
        written = self.laid_out(box, old)
        for character, cell in self.laid_out(box, new):
            if (character, cell) not in written:
                self._character(ink, character, cell, passes=2)

    def write_beside(self, ink, box, text):
        """Write a little smaller, above the box or to its right."""
        x, y, width, height = box.cells[-1]
        if self.rng.random() < 0.5:
            x, y = box.cells[0][0], y - 0.9 * height
        else:
            x += width + 2
        for position, character in enumerate(text):
            cell = (x + 0.6 * width * position, y, 0.8 * width, 0.8 * height)
            self._character(ink, character, cell)

    def cross_out(self, ink, cells, style):
        """Strike through some neighbouring cells in one of the `CROSSINGS`."""
        rng = self.rng
        left, right = cells[0][0], cells[-1][0] + cells[-1][2]
        middle = np.array([(left + right) / 2, _middle(cells[0])[1]]) + rng.normal(0, 0.8, 2)
        reach = np.array([right - left, cells[0][3]]) / 2 * rng.uniform(0.8, 1.25, 2)
        tilt, turns = rng.normal(0, 0.15), rng.integers(3, 6) * len(cells)
        along = np.linspace(-1, 1, 2 * turns)
        angles = np.linspace(0, 2 * np.pi * turns, 12 * turns)
        drift = np.linspace(-0.6, 0.6, len(angles))
        lines = {
            "line": [[(-1, -tilt), (1, tilt)]],
            "two lines": [[(-1, level - tilt), (1, level + tilt)] for level in (-0.2, 0.2)],
            "slash": [[(-1, 0.9), (1, -0.9)]],
            "cross": [[(-1, 0.9), (1, -0.9)], [(-1, -0.9), (1, 0.9)]],
            "zigzag": [np.column_stack((along, np.resize([0.7, -0.7], len(along))))],
            "loops": [np.column_stack((drift + 0.4 * np.cos(angles), 0.6 * np.sin(angles)))],
        }
        for line in lines[style]:
            self._line(ink, middle + reach * np.array(line))

    def _character(self, ink, character, cell, passes=1):
        rng = self.rng
        # One character in twenty is careless, and is likely to cross a border.
        stray = self.stray * (2.5 if rng.random() < 0.05 else 1)
        middle = _middle(cell) + rng.normal(0, stray, 2) * cell[2:]
        height = cell[3] * self.size * rng.uniform(0.85, 1.15)
        if character == "-":
            half = cell[2] * rng.uniform(0.2, 0.45) * np.array([1, rng.normal(-0.05, 0.12)])
            self._line(ink, [middle - half, middle + half])
        elif character == "X":
            half = np.array([min(cell[2], height) * rng.uniform(0.3, 0.5), height / 2])
            for way in ((1, 1), (-1, 1)):
                ends = np.array([middle - half * way, middle + half * way])
                self._line(ink, ends + rng.normal(0, 0.06 * height, (2, 2)))
        else:
            picture = rng.choice(self.digits[character])
            for again in range(passes):
                self._digit(ink, picture, middle + again * rng.normal(0, 0.4, 2), height)

    def _line(self, ink, points):
        """Draw through some points, bowing a little between each two."""
        points, steps = np.array(points), np.linspace(0, 1, 7)[:, None]
        for start, end in pairwise(points):
            bow = self.rng.normal(0, 0.04 * np.linalg.norm(end - start), 2)
            curve = start + steps * (end - start) + 4 * steps * (1 - steps) * bow
            stroke(ink, curve * PIXELS, self.darkness, self.nib)

    def _digit(self, ink, picture, middle, height):
        rng, side = self.rng, round(2 * height * PIXELS)
        scale = height * PIXELS / _DIGIT_SIDE
        move = cv2.getRotationMatrix2D((0, 0), rng.normal(0, 4), scale)
        move[0] *= rng.uniform(0.8, 1.05)
        move[:, 2] = side / 2 - move[:, :2] @ (_PICTURE_MIDDLE, _PICTURE_MIDDLE)
        large = cv2.warpAffine(picture / picture.max(), move, (side, side), flags=cv2.INTER_CUBIC)
        cover = np.clip((large - self.edge) * 4 + 0.5, 0, 1)
        darkness = min(1, self.darkness * rng.uniform(0.9, 1.1))
        left, top = np.rint(middle * PIXELS - side / 2).astype(int)
        patch = ink[top : top + side, left : left + side]
        np.maximum(patch, (255 * darkness * cover).astype(np.uint8), out=patch)
