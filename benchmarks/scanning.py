"""How well and how fast simulated pages are read, beside Auto-Multiple-Choice's analysis.

`scanning.py [PAGES]` is the benchmark. `scanning.py PAGES tuning` uses the seed and the damage that
the reader was tuned on, and leaves AMC out. AMC needs Debian's auto-multiple-choice.
"""

import csv
import sqlite3
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import against_amc
import cv2
import fake_scans
import numpy as np
import pypdfium2
from measure import AUTOGRADE, measure

import autograde
from autograde.exam.store import open_store
from autograde.responses.scan_stack import Stack

AMC_PAPERS = 100
BLUEPRINT = """scannable = true
[print]
duplex = false
[[question]]
recipe = "minimax-negative"
[[question]]
recipe = "alphabeta-deep"
[[question]]
recipe = "alphabeta-27-leaves"
[[question]]
recipe = "gate-statements-msq"
"""


def rendered(pdf, index):
    return (
        pypdfium2.PdfDocument(pdf)[index]
        .render(scale=fake_scans.PIXELS, grayscale=True)
        .to_numpy()
        .squeeze()
        .copy()
    )


def sit(folder, seed, damage, sheet):
    """Fill in and scan one printed page. Gives what the student meant, column by column."""
    cv2.setNumThreads(1)
    index, number, key = sheet
    with open_store(folder / "exam") as store:
        paper, page_number, page_map = store.scans.sheet(number)
    habit, rng = (
        np.random.default_rng([seed, paper]),
        np.random.default_rng([seed, paper, page_number]),
    )
    hand = fake_scans.Hand(
        rng, damage, habit.choice(["pen", "pencil", "tick"], p=[0.45, 0.4, 0.15])
    )
    student = f"{habit.integers(10**8):08}"
    page = rendered(folder / "exam/worksheets.pdf", index)
    ink, meant = np.zeros_like(page), {}
    for place in page_map.places:
        text = student if place.how == "id" else "" if rng.random() < 0.05 else key[place.column]
        chosen = fake_scans.bubbles_for(place, text)
        others = [bubble for row in place.rows for bubble in row if bubble not in chosen]
        trouble = rng.choice(["", "erase", "cross_out", "faint"], p=[0.85, 0.07, 0.05, 0.03])
        for position, bubble in enumerate(chosen):
            (hand.faint if trouble == "faint" and not position else hand.mark)(
                ink, bubble.x, bubble.y
            )
        if trouble in ("erase", "cross_out") and others:
            bubble = others[rng.integers(len(others))]
            getattr(hand, trouble)(ink, bubble.x, bubble.y)
        meant[place.column] = (text, len(chosen), str(trouble))
    is_phone = rng.random() < 0.4
    page = fake_scans.inked(page, ink, rng, hand.style == "pencil")
    name = f"{rng.integers(16**12):012x}.jpg"
    (folder / "stack" / name).write_bytes(fake_scans.damaged(page, rng, damage, is_phone))
    return name, (
        paper,
        page_number,
        student,
        f"{hand.style} {'phone' if is_phone else 'feeder'}",
        meant,
    )


def judge(folder, truth):
    counts, kinds = Counter(), Counter()
    with open_store(folder / "exam") as store:
        pages = Stack(store, store.papers()).pages
    for page in pages:
        paper, page_number, student, kind, meant = truth[page.scan.file]
        counts["identified"] += bool(page.paper)
        if not page.paper:
            kinds[f"unidentified, {kind}: {page.scan.cause}"] += 1
            continue
        is_right = (page.paper.number, page.page) == (paper, page_number)
        counts["to the wrong student"] += not is_right or page.student not in (
            student,
            page.paper.student,
        )
        for place in page.places:
            text, marks, trouble = meant[place.column]
            read = page.scan.cells.get(place.column)
            counts["bubbles"] += sum(map(len, place.rows))
            counts["marks"] += marks
            counts[f"{trouble or 'clean'} answers"] += 1
            counts[f"{trouble or 'clean'} answers sent to review"] += read is None
            counts["clean marks"] += marks * (not trouble)
            counts["clean marks sent to review"] += marks * (not trouble and read is None)
            if read is None and not trouble:
                kinds[f"clean but reviewed, {kind}: {page.scan.doubts[place.column]}"] += 1
            if read not in (None, text):
                counts["answers misread without review"] += 1
                kinds[f"misread, {kind}, {trouble or 'clean'}: {text!r} as {read!r}"] += 1
    for name in ("identified", "to the wrong student", "answers misread without review"):
        print(f"{name}: {counts.pop(name, 0):,}")
    for name, count in [*sorted(counts.items()), *sorted(kinds.items())]:
        print(f"  {name}: {count:,}")


def amc(folder, rng):
    """AMC's analysis of its own pages, scanned upright and straight, which is its easiest case."""
    against_amc.prepare(folder, AMC_PAPERS)
    measure(["auto-multiple-choice", "meptex", "--src", "positions.xy", "--data", "data"], folder)
    names = []
    # The back of each sheet has no boxes.
    for index in range(0, len(pypdfium2.PdfDocument(folder / "worksheets.pdf")), 2):
        page = rendered(folder / "worksheets.pdf", index)
        page = np.clip(cv2.GaussianBlur(page, (0, 0), 0.6) + rng.normal(0, 3, page.shape), 0, 255)
        names.append(f"{index}.jpg")
        cv2.imwrite(str(folder / names[-1]), page.astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, 75])
    (folder / "cr/corrections/jpg").mkdir(parents=True)
    command = "auto-multiple-choice analyse --projet ./ --data data --cr cr --n-procs 2"
    cost = measure([*command.split(), *names], folder)
    with sqlite3.connect(folder / "data/capture.sqlite") as database:
        [read] = database.execute("SELECT count(*) FROM capture_page").fetchone()
    print(f"AMC       {cost}  {len(names)} pages, of which it read {read}")
    return cost.cpu / len(names)


def main(count, is_tuning):
    seed, damage = (1, fake_scans.TUNING) if is_tuning else (31415926, fake_scans.HELD_OUT)
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "exam.toml").write_text(BLUEPRINT)
        for name in ("stack", "amc"):
            (folder / name).mkdir()
        autograde.build(
            folder / "exam.toml", folder / "exam", papers=-(-count // 3), seed=str(seed)
        )
        with (folder / "exam/key.csv").open(encoding="utf-8") as file:
            keys = list(csv.DictReader(file))
        with open_store(folder / "exam") as store:
            numbers = range(1, len(pypdfium2.PdfDocument(folder / "exam/worksheets.pdf")) + 1)
            sheets = [(n - 1, n, keys[store.scans.sheet(n)[0] - 1]) for n in numbers[:count]]
        with ProcessPoolExecutor() as pool:
            truth = dict(pool.map(partial(sit, folder, seed, damage), sheets, chunksize=20))
        first = sorted(Path("stack", name) for name in truth)[: len(truth) // 10]
        (folder / "copy").mkdir()
        (folder / "copy/exam.db").write_bytes((folder / "exam/exam.db").read_bytes())
        print(f"a tenth   {measure([*AUTOGRADE, 'scan', 'copy', *first], folder)}")
        cost = measure([*AUTOGRADE, "scan", "exam", "stack"], folder)
        print(f"autograde {cost}  {len(truth):,} pages, {cost.cpu / len(truth):.3f} CPU-s each")
        judge(folder, truth)
        if not is_tuning:
            each = amc(folder / "amc", np.random.default_rng(seed))
            print(
                f"AMC takes {each:.3f} CPU-s a page, {each * len(truth) / cost.cpu:.1f} times ours"
            )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 4500, "tuning" in sys.argv)
