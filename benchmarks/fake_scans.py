"""Simulated students who fill in printed sheets, and simulated scanners and phones.

Nothing here was fitted to real paper. `TUNING` is the damage that the reader's thresholds were set
on, and `HELD_OUT` is the benchmark's, whose ranges differ.
"""

from typing import NamedTuple

import cv2
import numpy as np

DPI = 200
PIXELS = DPI / 72


class Damage(NamedTuple):
    """Each is a range or the most. `skew` is degrees, `curl` points, and `noise` grey levels."""

    skew: float
    scaling: tuple[float, float]
    perspective: float
    curl: float
    shadow: float
    blur: float
    noise: float
    quality: tuple[int, int]
    pencil: tuple[float, float]
    erasure: tuple[float, float]


TUNING = Damage(3, (0.93, 1.0), 0.05, 2.0, 0.4, 1.0, 6, (60, 90), (0.5, 0.8), (0.03, 0.25))
HELD_OUT = Damage(4, (0.9, 1.02), 0.06, 2.4, 0.45, 1.1, 7, (50, 85), (0.48, 0.75), (0.02, 0.28))


def stroke(ink, points, darkness, width):
    cv2.polylines(
        ink,
        [np.rint(np.array(points) * 16).astype(np.int32)],
        False,
        int(255 * darkness),
        max(1, round(width * PIXELS)),
        cv2.LINE_AA,
        4,
    )


class Hand:
    """One student's way of marking: `pen`, `pencil` or `tick`."""

    def __init__(self, rng, damage, style):
        self.rng, self.damage, self.style = rng, damage, style
        self.darkness = rng.uniform(*(damage.pencil if style == "pencil" else (0.7, 0.95)))

    def _fill(self, ink, x, y, darkness):
        rng = self.rng
        x, y, radius = x + rng.normal(0, 0.35), y + rng.normal(0, 0.35), rng.uniform(3.9, 5.1)
        turn, steps = rng.uniform(0, np.pi), np.linspace(-0.95, 0.95, rng.integers(11, 17))
        along = (
            np.sqrt(1 - steps**2)
            * np.where(np.arange(len(steps)) % 2, 1, -1)
            * rng.uniform(0.85, 1.05, len(steps))
        )
        points = np.column_stack(
            (
                steps * np.cos(turn) - along * np.sin(turn),
                steps * np.sin(turn) + along * np.cos(turn),
            )
        )
        stroke(ink, ((x, y) + radius * points) * PIXELS, darkness, 1.2)

    def mark(self, ink, x, y):
        darkness = min(1, self.darkness * self.rng.uniform(0.9, 1.1))
        if self.style != "tick":
            return self._fill(ink, x, y, darkness)
        shape = np.array([(-3.2, -0.3), (-0.6, 2.2), (4.5, -4.5)]) + self.rng.normal(0, 0.4, (3, 2))
        return stroke(ink, np.add(shape, (x, y)) * PIXELS, darkness, self.rng.uniform(0.8, 1.2))

    def faint(self, ink, x, y):
        self._fill(ink, x, y, self.rng.uniform(0.14, 0.3))

    def erase(self, ink, x, y):
        self._fill(ink, x, y, self.rng.uniform(*self.damage.erasure))

    def cross_out(self, ink, x, y):
        self._fill(ink, x, y, self.darkness)
        for way in (1, -1):
            ends = np.array([(-7, -7 * way), (7, 7 * way)]) * self.rng.uniform(0.9, 1.3)
            ends += self.rng.normal(0, 0.5, (2, 2))
            stroke(ink, np.add(ends, (x, y)) * PIXELS, self.darkness, 0.9)

    def write(self, ink, box, text):
        corner = round((box[0] + 3) * PIXELS), round((box[3] - 4) * PIXELS)
        cv2.putText(
            ink,
            text,
            corner,
            cv2.FONT_HERSHEY_SCRIPT_SIMPLEX,
            1.0,
            int(255 * self.darkness),
            2,
            cv2.LINE_AA,
        )


def bubbles_for(place, text):
    """The bubbles that a student fills to give this answer."""
    if place.how in ("one", "many"):
        return [bubble for bubble in place.rows[0] if bubble.value in text.split()]
    rows, characters = list(place.rows), text
    if place.how == "number" and not text.startswith("-"):
        rows.pop(0)
    return [next(b for b in row if b.value == c) for row, c in zip(rows, characters, strict=False)]


def inked(page, ink, rng, is_pencil=False):
    """Graphite is grainy."""
    cover = ink.astype(np.float32) / 255
    if is_pencil:
        where = ink > 0
        cover[where] *= rng.uniform(0.8, 1.15, where.sum())
    return (page * (1 - np.clip(cover, 0, 1))).astype(np.uint8)


def damaged(page, rng, damage, is_phone):
    """The page as a feeder or a phone gives it, any way up, as the bytes of a JPEG."""
    height, width = page.shape
    scale = rng.uniform(*damage.scaling)
    shrink = cv2.getRotationMatrix2D((width / 2, height / 2), 0, scale)
    page = cv2.warpAffine(page, shrink, (width, height), borderValue=255)
    page = cv2.convertScaleAbs(page, alpha=rng.uniform(0.7, 0.88), beta=rng.uniform(5, 30))
    corners = np.float32([(0, 0), (width, 0), (width, height), (0, height)])
    border, size = (
        (0.09 * width, (round(1.18 * width), round(height + 0.18 * width)))
        if is_phone
        else (0, (width, height))
    )
    turn = cv2.getRotationMatrix2D(
        (width / 2, height / 2), rng.uniform(-1, 1) * damage.skew * (1 if is_phone else 0.6), 1
    )
    moved = cv2.transform(corners[None], turn)[0] + border + rng.uniform(-12, 12, 2)
    if is_phone:
        moved += rng.uniform(-1, 1, (4, 2)) * damage.perspective * width
        bend = cv2.resize(
            rng.uniform(-1, 1, (4, 3, 2)).astype(np.float32),
            (width, height),
            interpolation=cv2.INTER_CUBIC,
        )
        grid = np.dstack(
            np.meshgrid(np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32))
        )
        page = cv2.remap(
            page,
            grid + bend * np.float32(damage.curl * PIXELS),
            None,
            cv2.INTER_LINEAR,
            borderMode=cv2.BORDER_REPLICATE,
        )
    warp = cv2.getPerspectiveTransform(corners, moved.astype(np.float32))
    page = cv2.warpPerspective(
        page, warp, size, borderValue=int(rng.uniform(40, 140) if is_phone else 235)
    ).astype(np.float32)
    if is_phone:
        light = np.ones((size[1] // 8, size[0] // 8), np.float32)
        spot = (int(rng.uniform(0, light.shape[1])), int(rng.uniform(0, light.shape[0])))
        cv2.ellipse(
            light,
            spot,
            (int(rng.uniform(30, 120)), int(rng.uniform(60, 200))),
            rng.uniform(0, 180),
            0,
            360,
            1 - rng.uniform(0.1, damage.shadow),
            -1,
        )
        page *= cv2.resize(cv2.GaussianBlur(light, (0, 0), rng.uniform(2, 14)), size)
    page = cv2.GaussianBlur(page, (0, 0), rng.uniform(0.4, damage.blur))
    page += rng.standard_normal(page.shape, np.float32) * np.float32(rng.uniform(1, damage.noise))
    page = np.rot90(np.clip(page, 0, 255).astype(np.uint8), rng.integers(4))
    return cv2.imencode(
        ".jpg",
        np.ascontiguousarray(page),
        [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(*damage.quality))],
    )[1].tobytes()
