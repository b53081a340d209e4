"""Telling which character one cell's ink is, with the small network that ships beside this file.

Ink is an array at `SCALE`, from 0 for paper to 1 for black. benchmarks/train_characters.py trains
the network through `prepared`, so a change to that needs a new network.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np

MODEL = Path(__file__).with_name("characters.onnx")
# The network's classes. The last is all that is not one character, such as a crossing-out.
CLASSES = "0123456789X?"
CROSS = CLASSES.index("X")
REJECT = CLASSES.index("?")
# The side of the network's picture, and the longer side of the ink in it, in pixels.
SIDE = 28
_INK_SIDE = 24
# Ink this much paler than a cell's darkest does not count towards its extent.
_EDGE = 0.35


def prepared(ink: Any) -> Any:
    """Return a cell's ink as the network takes it: at full strength, of one size, and centred."""
    ink = ink / max(float(ink.max()), 1e-6)
    left, top, width, height = cv2.boundingRect((ink > _EDGE).astype(np.uint8))
    picture = np.zeros((SIDE, SIDE), np.float32)
    if not width:
        return picture
    share = _INK_SIDE / max(width, height)
    across, down = max(1, round(width * share)), max(1, round(height * share))
    method = cv2.INTER_AREA if share < 1 else cv2.INTER_LINEAR
    cut = ink[top : top + height, left : left + width]
    x, y = (SIDE - across) // 2, (SIDE - down) // 2
    picture[y : y + down, x : x + across] = cv2.resize(cut, (across, down), interpolation=method)
    return picture


def chances(inks: Sequence[Any]) -> Any:
    """Return a row for each cell's ink, with the chance of each of `CLASSES`."""
    if not inks:
        return np.zeros((0, len(CLASSES)), np.float32)
    network = _network()
    network.setInput(np.stack([prepared(ink) for ink in inks])[:, np.newaxis])
    return network.forward().copy()


@cache
def _network() -> Any:
    # OpenCV cannot open every path on Windows, so it is given the bytes.
    return cv2.dnn.readNetFromONNX(np.frombuffer(MODEL.read_bytes(), np.uint8))
