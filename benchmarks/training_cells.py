"""Cells of made-up ink for training the network: characters, and what must be rejected.

A shape is a square of ink from 0 to 1, drawn large. A cell is a shape as the scanner sees it.
"""

from pathlib import Path
from typing import Any

import cv2
import numpy as np

from autograde.scan.characters import CLASSES, CROSS, REJECT

SIDE = 56
# One picture in this many is kept out of training. The files do not say who wrote which.
HELD_OUT = 8
_SHARES = {"mnist": 0.56, "bhmsds": 0.13, "cross": 0.04, "reject": 0.27}
_SOLID = 0.5
_LEAST_SHOWING = 50
_PIXELS = np.dstack(np.meshgrid(range(SIDE), range(SIDE))).astype(np.float32)


def load(folder: Path, *, held_out: bool = False) -> dict[str, Any]:
    """Return each source's pictures and classes: those for training, or those held out."""
    sources = {}
    for source, file in (("mnist", "mnist-train.npz"), ("bhmsds", "bhmsds.npz")):
        with np.load(folder / file) as data:
            pictures, names = data["image"], data["label"]
        is_held_out = np.arange(len(names)) % HELD_OUT == 0
        chosen = (is_held_out == held_out) & np.isin(names, list(CLASSES))
        sources[source] = pictures[chosen], [CLASSES.index(name) for name in names[chosen]]
    return sources


class Writer:
    """Makes cells at random from the sources that `load` gives."""

    def __init__(self, sources: dict[str, Any], seed: int) -> None:
        self.sources = sources
        self.random = np.random.default_rng(seed)
        self.between = self.random.uniform

    def cell(self) -> tuple[Any, int]:
        """Return a cell's ink and its class."""
        kind = list(_SHARES)[self.random.choice(len(_SHARES), p=list(_SHARES.values()))]
        if kind == "reject":
            shape, label = self.spoilt(), REJECT
        elif kind == "cross":
            shape, label = self.crossed(_blank()), CROSS
        else:
            shape, label = self.character(kind)
        return self.scanned(shape), label

    def character(self, source: str) -> tuple[Any, int]:
        pictures, labels = self.sources[source]
        index = self.random.integers(len(labels))
        shape = cv2.resize(pictures[index].astype(np.float32), (SIDE, SIDE))
        shape /= max(shape.max(), 1)
        is_bold = (shape > _SOLID).mean() > 0.11
        pen = self.random.random()
        if pen < 0.35 and is_bold:
            thinner = cv2.erode(shape, np.ones((3, 3), np.uint8))
            shape = thinner / max(thinner.max(), 0.1)
        elif pen > 0.55:
            # A wet pen leaves solid ink with a sharp edge.
            shape = np.clip((shape - self.between(0.2, 0.55)) * 4 + 0.5, 0, 1)
        return shape, int(labels[index])

    def digit(self, other_than: int = CROSS) -> tuple[Any, int]:
        while True:
            shape, label = self.character("mnist" if self.random.random() < 0.75 else "bhmsds")
            if label not in (CROSS, other_than):
                return shape, label

    def stroke(self, shape: Any, points: Any, shake: float = 3) -> Any:
        """Draw a line through some points, unsteadily."""
        corners = np.array(points) + self.random.normal(0, shake, (len(points), 2))
        path = np.repeat(corners, 2, axis=0)[:-1]
        path[1::2] = (corners[:-1] + corners[1:]) / 2 + self.random.normal(0, 1, path[1::2].shape)
        width = int(self.random.integers(2, 5))
        return cv2.polylines(shape, [path.astype(np.int32)], False, (self.between(0.8, 1),), width)

    def crossed(self, shape: Any) -> Any:
        self.stroke(shape, [(12, 8), (44, 48)])
        return self.stroke(shape, [(44, 8), (12, 48)])

    def spoilt(self) -> Any:
        """Return a shape that no one should take for one character."""
        ways = [self.struck, self.struck, self.scribbled, self.blotted, self.paired, self.bound]
        ways += [self.overwritten, self.overwritten, lambda: self.crossed(self.digit()[0])]
        return ways[self.random.integers(len(ways))]()

    def struck(self) -> Any:
        shape = self.crossed(_blank()) if self.random.random() < 0.12 else self.digit()[0]
        angle, count = self.random.normal(0, 0.55), self.random.choice([1, 1, 1, 2, 3])
        along = np.array([np.cos(angle), np.sin(angle)]) * self.between(20, 27)
        for line in range(count):
            centre = np.array([28, 28 + 8 * (line - (count - 1) / 2)])
            self.stroke(shape, [centre - along, centre + along], 2)
        return shape

    def scribbled(self) -> Any:
        shape, _ = self.digit()
        turns = self.random.integers(5, 12)
        points = np.stack([np.resize([12, 44], turns), np.linspace(10, 46, turns)], axis=1)
        if self.random.random() < 0.25:
            angles = np.arange(turns * 4) * 0.7
            loops = np.stack([np.cos(angles), np.sin(angles)], axis=1) * self.between(7, 18, 2)
            return self.stroke(shape, loops + np.linspace((20, 28), (36, 28), len(angles)), 1)
        ways = [points, points[:, ::-1], self.between(8, 48, (turns, 2))]
        return self.stroke(shape, ways[self.random.integers(len(ways))])

    def blotted(self) -> Any:
        shape, _ = self.digit()
        centre, axes = self.random.integers(22, 35, 2), self.random.integers(11, 21, 2)
        return cv2.ellipse(shape, centre.tolist(), axes.tolist(), 0, 0, 360, (1,), -1)

    def overwritten(self) -> Any:
        """Return one digit on another. Neither is hidden, or there would be nothing to learn."""
        while True:
            under, label = self.digit()
            over = np.roll(self.digit(label)[0], self.random.integers(-5, 6, 2), (0, 1))
            if min((under - over > _SOLID).sum(), (over - under > _SOLID).sum()) > _LEAST_SHOWING:
                return np.maximum(under * self.between(0.6, 1), over)

    def paired(self) -> Any:
        """Return a digit after another, or after a minus."""
        if self.random.random() < 0.5:
            return self.before_digit(self.digit()[0])
        return self.before_digit(self.stroke(_blank(), [(14, 28), (42, 28)]))

    def bound(self) -> Any:
        """Return a sign such as < or ≥, by itself or before a digit."""
        shape = self.stroke(_blank(), [(42, 12), (14, 25), (42, 37)], 2)
        if self.random.random() < 0.5:
            self.stroke(shape, [(14, 43), (42, 47)], 2)
        if self.random.random() < 0.5:
            shape = np.ascontiguousarray(shape[:, ::-1])
        return self.before_digit(shape) if self.random.random() < 0.5 else shape

    def before_digit(self, first: Any) -> Any:
        parts = []
        for shape in (first, self.digit()[0]):
            left, _, width, _ = cv2.boundingRect((shape > _SOLID).astype(np.uint8))
            parts.append(shape[:, max(0, left - self.random.integers(4)) : left + width + 1])
        pair = np.hstack(parts)
        width = min(SIDE - 8, round(pair.shape[1] * self.between(0.65, 1)) + 1)
        shape = _blank()
        shape[:, 4 : 4 + width] = cv2.resize(pair, (width, SIDE))
        return shape

    def scanned(self, shape: Any) -> Any:
        """Return a shape slanted, sized, blurred and grainy, perhaps with a bit of a border."""
        if self.random.random() < 0.6:
            bends = self.random.normal(0, 1.7, (4, 4, 2)).astype(np.float32)
            moved = _PIXELS + cv2.resize(bends, (SIDE, SIDE))
            shape = cv2.remap(shape, moved[..., 0], moved[..., 1], cv2.INTER_LINEAR)
        turn = cv2.getRotationMatrix2D((28, 28), self.random.normal(0, 6), 0.85)
        turn[0] *= self.between(0.7, 1.15)
        turn[0, 1] += self.random.normal(0, 0.13)
        turn[:, 2] = 28 - turn[:, :2] @ (28, 28) + self.between(-2, 2, 2)
        side = int(self.between(26, 58))
        ink = cv2.resize(cv2.warpAffine(shape, turn, (SIDE, SIDE)), (side, side))
        if self.random.random() < 0.4:
            ink *= self.between(0.5, 1, ink.shape).astype(np.float32)
        if self.random.random() < 0.12:
            lines = ink if self.random.random() < 0.5 else ink.T
            at = int(side * self.random.choice([0.22, 0.78]))
            start = self.random.integers(side)
            lines[at, start : start + side // 3] += self.between(0.15, 0.45)
        ink = cv2.GaussianBlur(ink, (0, 0), self.between(0.3, 1))
        ink += self.random.normal(0, 0.015, ink.shape).astype(np.float32)
        ink[ink < self.between(0.04, 0.2) * ink.max()] = 0
        return ink


def _blank() -> Any:
    return np.zeros((SIDE, SIDE), np.float32)
