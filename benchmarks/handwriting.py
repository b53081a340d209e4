"""How many handwritten boxes need no person, and how many of those get a wrong mark.

`handwriting.py DATA` is the benchmark, where DATA is the folder with mnist-test.npz. With
`--tuning` it uses the digits of mnist-train.npz that training leaves out, and the seed and damage
that the thresholds were set on. It fails if too few boxes are accepted, or too many of those
get a wrong mark.
"""

import argparse
import csv
import json
import shutil
import sys
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import cv2
import fake_scans
import numpy as np
from fake_writing import CROSSINGS, Box, Writer, writers_of
from measure import AUTOGRADE, measure
from scanning import rendered

import autograde
from autograde.exam.page_maps import ID_COLUMN
from autograde.exam.store import open_store
from autograde.responses.scan_stack import Stack
from autograde.workflow.scan import type_in

# A last level with one child for each node puts 31 boxes on a page.
BLUEPRINT = """scannable = true
handwriting = true
[print]
duplex = false
[[question]]
kind = "minimax"
branching = [2, 2, 2, 2, 1]
values = "-40..40"
ask = { nodes = 30, value = 1 }
[[question]]
kind = "alphabeta"
branching = [2, 2, 2, 2, 1]
values = "-20..40"
pruned = "3..5"
ask = { nodes = 30, value = 1 }
"""
BOXES_EACH = 62
# Half of those that are rewritten or overwritten end up right, which makes 85% in all.
SHARES = {
    "right": 0.84,
    "modelled mistake": 0.055,
    "slip": 0.055,
    "blank": 0.02,
    "crossed out": 0.01,
    "rewritten": 0.01,
    "overwritten": 0.01,
}
CHANGED = ("crossed out", "rewritten", "overwritten", "minus crossed out")
ON_SPARES = 0.25
# Ids are consecutive, so that one misread digit often gives a classmate's.
FIRST_ID = 20468135
LEFT_OUT_OF_TRAINING = slice(None, None, 8)
# From scanning.py, on the machine that docs/benchmarks.md names.
AMC_SECONDS = 0.297
LEAST_ACCEPTED, MOST_WRONG = 0.75, 0.001


class Script(NamedTuple):
    """A student's paper: its `boxes` by page and column, and each column's key and `mistakes`."""

    student: str
    code: str
    boxes: dict
    keys: dict
    mistakes: dict


class Answer(NamedTuple):
    """What a student `meant`, and the `old` text that they took back in some `style`."""

    kind: str
    meant: str
    old: str = ""
    style: str = ""


@cache
def writers(data, is_tuning):
    """The training file names no writers, so in tuning every student draws on the same digits."""
    arrays = np.load(data / ("mnist-train.npz" if is_tuning else "mnist-test.npz"))
    rows = LEFT_OUT_OF_TRAINING if is_tuning else slice(None)
    return writers_of(*(arrays[name][rows] for name in ("image", "label", "writer")))


def fits(text, box):
    digits = text.removeprefix("-")
    is_number = digits.isdigit() and len(digits) <= len(box.cells)
    return (text == "X" and box.takes_x) or (is_number and (digits == text or box.sign is not None))


def one_digit_off(key, rng):
    if key == "X":
        return str(rng.integers(10))
    position = rng.integers(key.startswith("-"), len(key))
    texts = (key[:position] + digit + key[position + 1 :] for digit in "0123456789")
    return str(rng.choice([text for text in texts if text != key and text == str(int(text))]))


def slip(key, box, rng):
    """A wrong answer. Four in five are a digit or a sign away from the key."""
    while True:
        way = rng.choice(["digit", "sign", "dropped", "any"], p=[0.45, 0.25, 0.1, 0.2])
        if key == "X" or way == "any":
            text = str(rng.integers(-40, 41))
        elif way == "sign":
            text = str(-int(key))
        else:
            text = one_digit_off(key, rng) if way == "digit" else key[:-1]
        if text != key and fits(text, box):
            return text


def chosen_answer(key, mistakes, box, rng):
    kind = str(rng.choice(list(SHARES), p=list(SHARES.values())))
    mistakes = [text for text in mistakes if text != key and fits(text, box)]
    if kind in ("right", "blank"):
        return Answer(kind, key if kind == "right" else "")
    if kind == "modelled mistake" and mistakes:
        return Answer(kind, str(rng.choice(mistakes)))
    wrong = one_digit_off(key, rng) if kind == "overwritten" else slip(key, box, rng)
    if kind not in CHANGED:
        return Answer("slip", wrong)
    style = "" if kind == "overwritten" else str(rng.choice(CROSSINGS))
    if kind == "crossed out":
        return Answer(kind, "", key if rng.random() < 0.7 else wrong, style)
    meant, old = (key, wrong) if rng.random() < 0.5 else (wrong, key)
    return Answer("minus crossed out" if old == f"-{meant}" else kind, meant, old, style)


def put_down(answer, writer, ink, box):
    if answer.kind not in CHANGED:
        writer.write(ink, box, answer.meant)
    elif answer.kind == "overwritten":
        writer.overwrite(ink, box, answer.old, answer.meant)
    else:
        writer.write(ink, box, answer.old)
        cells = [cell for _, cell in writer.laid_out(box, answer.old)]
        is_minus_only = answer.kind == "minus crossed out"
        writer.cross_out(ink, cells[:1] if is_minus_only else cells, answer.style)
        if answer.kind == "rewritten":
            writer.write_beside(ink, box, answer.meant)


def sit(folder, options, script):
    """Write and scan one paper. Gives, for each picture, who wrote it, how, and their answers."""
    cv2.setNumThreads(1)
    damage = fake_scans.TUNING if options.tuning else fake_scans.HELD_OUT
    rng = np.random.default_rng([options.seed, int(script.student)])
    hands = writers(options.data, options.tuning)
    writer = Writer(rng, damage, hands[int(script.student) % len(hands)])
    truth = {}
    for number, boxes in script.boxes.items():
        page = rendered(folder / "exam/worksheets.pdf", number - 1)
        ink, answers = np.zeros_like(page), {}
        for column, box in boxes.items():
            if column == ID_COLUMN:
                answers[column] = Answer("id", script.student)
            else:
                mistakes = script.mistakes[column]
                answers[column] = chosen_answer(script.keys[column], mistakes, box, rng)
            put_down(answers[column], writer, ink, box)
        is_phone = rng.random() < 0.4
        page = fake_scans.inked(page, ink, rng, writer.is_pencil)
        name = f"{number:05}.jpg"
        (folder / "stack" / name).write_bytes(fake_scans.damaged(page, rng, damage, is_phone))
        medium = f"{'pencil' if writer.is_pencil else 'pen'}, {'phone' if is_phone else 'feeder'}"
        truth[name] = (script.student, medium, answers)
    return truth


def as_written(text):
    return "X" if text == "pruned" else text


def script_for(student, paper, boxes, store):
    keys, mistakes = {}, defaultdict(list)
    for posed, key in store.keys(paper.number):
        for position, part in enumerate(posed.parts):
            column = f"{posed.id}.{part}"
            keys[column] = as_written(key.accepted[part][0])
            for prediction in key.predictions:
                mistakes[column] += map(as_written, prediction.answers[position].split("|"))
    return Script(student, paper.code, boxes, keys, mistakes)


def issue(folder, options):
    """Build the exam, and return each student's script. Some sit a spare in place of their own."""
    students = [str(FIRST_ID + n) for n in range(-(-options.boxes // BOXES_EACH))]
    rng = np.random.default_rng(options.seed)
    moved = rng.choice(students, round(ON_SPARES * len(students)), replace=False).tolist()
    (folder / "exam.toml").write_text(BLUEPRINT)
    (folder / "roster.csv").write_text("\n".join(["id", *students, ""]))
    flags = f"--roster roster.csv --spares {len(moved)} --seed {options.seed} --out exam"
    measure([*AUTOGRADE, "build", "exam.toml", *flags.split()], folder)
    measure([*AUTOGRADE, "print", "exam", "--map", "map.jsonl"], folder)
    boxes = defaultdict(lambda: defaultdict(dict))
    for line in map(json.loads, (folder / "map.jsonl").read_text().splitlines()):
        box = Box(line["cells"], line["sign"], line["takes_x"])
        boxes[line["student"]][line["page"]][line["column"]] = box
    with open_store(folder / "exam") as store:
        papers = {paper.student: paper for paper in store.papers() if not paper.is_open}
        papers |= zip(moved, (paper for paper in store.papers() if paper.is_open), strict=True)
        return [
            script_for(student, paper, dict(boxes[paper.student]), store)
            for student, paper in papers.items()
        ]


def scanned_pages(exam):
    with open_store(exam) as store:
        return Stack(store, store.papers()).pages


def marks_of(exam, *answers):
    marks = {}
    autograde.grade(exam, answers, on_student=lambda each: marks.update({each.student: each.parts}))
    return marks


def true_marks(folder, scripts, truth):
    """The marks of a copy of the exam, for a table of what each student meant."""
    rows = {script.student: {"student": script.student, "paper": script.code} for script in scripts}
    for student, _, answers in truth.values():
        rows[student] |= {column: answer.meant for column, answer in answers.items()}
    with (folder / "meant.csv").open("w", newline="") as file:
        table = csv.DictWriter(file, ["student", "paper", *scripts[0].keys])
        table.writeheader()
        table.writerows(rows.values())
    return marks_of(folder / "copy", folder / "meant.csv")


def upper_bound(seen, trials):
    """The one-sided 95% bound on a small rate, from the Poisson distribution."""
    means = np.arange(seen + 0.01, 2 * seen + 10, 0.01)
    counts = np.arange(1, seen + 1)
    at_most = np.exp(np.cumsum(np.log(means[:, None] / counts), axis=1) - means[:, None]).sum(1)
    return means[np.argmax(at_most + np.exp(-means) <= 0.05)] / trials


class Tally:
    """Counts of boxes by several headings, with how many of each needed no person."""

    def __init__(self):
        self.boxes, self.accepted, self.reasons, self.misread = Counter(), Counter(), Counter(), []

    def add(self, page, column, answer, medium):
        counted, read = page.cells.get(column), page.scan.reads.get(column)
        headings = ["ids"] if column == ID_COLUMN else ["all", answer.kind, medium]
        if answer.kind == "right":
            headings.append(f"right, {'X' if answer.meant == 'X' else 'a number'}")
        self.boxes.update(headings)
        if counted is not None:
            self.accepted.update(headings)
            if counted != answer.meant or answer.kind in CHANGED:
                self.misread.append(f"{page.scan.file} {column}: {answer} as {counted!r}")
                self.accepted["misread ids" if column == ID_COLUMN else "misread"] += 1
        elif answer.kind == "right":
            is_same = read and read.text == answer.meant
            reason = "read right, but unsure" if is_same else "read as something else"
            self.reasons[(read.doubt or reason) if read else "page not read"] += 1

    def show(self):
        print("Boxes that needed no person")
        for heading, count in sorted(self.boxes.items()):
            accepted = self.accepted[heading]
            print(f"  {heading:20}{accepted:7,} of {count:6,}  {accepted / count:6.1%}")
        print("Why right answers went to a person")
        for reason, count in self.reasons.most_common():
            print(f"  {count:6,}  {reason}")
        print(f"Accepted though misread or taken back: {self.accepted['misread']} boxes,", end=" ")
        print(f"{self.accepted['misread ids']} ids", *self.misread, sep="\n  ")


def judge(folder, scripts, truth):
    """Count what was accepted, have a faultless person type the rest, and compare the marks."""
    tally, typed, unread = Tally(), {}, set()
    pages = scanned_pages(folder / "exam")
    for page in pages:
        student, medium, answers = truth[page.scan.file]
        for column, answer in answers.items():
            tally.add(page, column, answer, medium)
        if page.paper:
            typed[page.number] = {each.column: answers[each.column].meant for each in page.waiting}
        else:
            unread.add(student)
    print(f"Pages identified: {len(typed):,} of {len(pages):,}")
    tally.show()
    type_in(folder / "exam", typed)
    measure([*AUTOGRADE, "grade", "exam"], folder)
    given, changes = marks_of(folder / "exam"), Counter()
    for student, parts in true_marks(folder, scripts, truth).items():
        for column, due in parts.items() if student not in unread else ():
            score = given[student][column].score if student in given else 0
            changes["false"] += score > due.score
            changes["lost"] += score < due.score
    accepted, wrong = tally.accepted["all"], changes.total()
    if not accepted:
        return False
    print(f"Wrong marks, with follow-through, among {accepted:,} accepted boxes")
    rows = {"false credit": changes["false"], "lost credit": changes["lost"], "both": wrong}
    for name, count in rows.items():
        rate, bound = 1000 * count / accepted, 1000 * upper_bound(count, accepted)
        print(f"  {name:13}{count:4}  {rate:.2f} in 1,000; under {bound:.2f} with 95% confidence")
    return accepted >= LEAST_ACCEPTED * tally.boxes["all"] and wrong < MOST_WRONG * accepted


def run(folder, options):
    (folder / "stack").mkdir(parents=True)
    scripts, truth = issue(folder, options), {}
    shutil.copytree(folder / "exam", folder / "copy", ignore=shutil.ignore_patterns("*.pdf"))
    with ProcessPoolExecutor() as pool:
        for pictures in pool.map(partial(sit, folder, options), scripts, chunksize=10):
            truth |= pictures
    print(f"{len(scripts):,} students, {len(writers(options.data, options.tuning))} writers")
    cost = measure([*AUTOGRADE, "scan", "exam", "stack"], folder)
    each = cost.cpu / len(truth)
    print(f"scan {cost}  {each:.3f} CPU-s a page, {each / AMC_SECONDS:.2f} of AMC's recorded time")
    return judge(folder, scripts, truth)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--boxes", type=int, default=21_000)
    parser.add_argument("--keep", type=Path, help="a new folder for the exam and its scans")
    options = parser.parse_args()
    options.seed = 1 if options.tuning else 27182818
    with TemporaryDirectory() as scratch:
        if not run(options.keep or Path(scratch), options):
            sys.exit("A figure misses its target.")


if __name__ == "__main__":
    main()
