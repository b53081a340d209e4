"""What one student's feedback costs in CPU time, in a small class and in a large one.

Usage: python benchmarks/one_student.py [SIZE ...]

Ten papers are built, and copied for the rest of the class. Made-up readings of scans, or rows of
answers, are stored directly. Requests go through the service's own routes, in this process.
"""

import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from itertools import cycle
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from measure import BLUEPRINT

import autograde
from autograde.exam.codes import new_code
from autograde.exam.packing import pack
from autograde.exam.page_maps import ID_COLUMN, PageCode
from autograde.exam.records import Correction, Override, Paper, Response, now
from autograde.exam.scans import Scan
from autograde.exam.store import Store, open_store
from autograde.web.app import create_app
from autograde.web.served_exam import ServedExam
from autograde.web.service import Service

SIZES = (300, 3_000)
BUILT = 10
REQUESTS = 30
MOST_PAGES = 4
# One student in this many sits a spare paper, and as many have a mark overridden.
EXCEPTIONS = 20
ROUTES = ("/p/{}", "/api/p/{}/feedback")


def student_id(number: int) -> str:
    return f"{number:08}"


def sheets_of(store: Store, paper: int) -> list[int]:
    pages = range(1, MOST_PAGES + 1)
    return [sheet for page in pages for sheet in store.scans.printings_of(paper, page)]


def add_copy(store: Store, original: int, student: str, codes: set[str], *, is_open: bool) -> int:
    """Add a paper with the questions and the printed pages of another. Return its number."""
    code = new_code("benchmark", student, codes)
    codes.add(code)
    paper = Paper(store.paper_count() + 1, code, student, "", {}, is_open)
    store.add_paper(paper, map(pack, store.questions(original)))
    for _, page, page_map in map(store.scans.sheet, sheets_of(store, original)):
        store.scans.add_sheets([(PageCode(code, page, "COPY"), page_map)])
    return paper.number


def key_cells(store: Store, paper: int) -> dict[str, str]:
    return {
        f"{posed.id}.{part}": answers[0]
        for posed, key in store.keys(paper)
        for part, answers in key.accepted.items()
    }


def store_scans(store: Store, sat: dict[str, int]) -> None:
    """Store a scan of each page that was sat. Its first column was in doubt, and is typed in."""
    for student, paper in sat.items():
        answers = key_cells(store, paper) | {ID_COLUMN: student}
        for sheet in sheets_of(store, paper):
            _, _, page_map = store.scans.sheet(sheet)
            cells = {place.column: answers[place.column] for place in page_map.places}
            typed = {column: cells.pop(column) for column in list(cells)[:1]}
            doubts = dict.fromkeys(typed, "faint")
            store.scans.add(Scan(f"scan-{sheet}", "s.pdf", sheet, sheet, True, "", cells, doubts))
            store.scans.add_notes(store.scans.count(), typed)


def store_upload(store: Store, sat: dict[str, int]) -> None:
    rows = [
        Response("answers.csv", line, student, paper, None, key_cells(store, paper), has_code=True)
        for line, (student, paper) in enumerate(sat.items(), 2)
    ]
    store.add_load("answers.csv", "digest", rows)


def make_exam(home: Path, size: int, answer: Callable[[Store, dict[str, int]], None]) -> Path:
    """Make an exam that `size` students have sat, with its feedback released."""
    home.mkdir()
    blueprint, roster, folder = home / "exam.toml", home / "roster.csv", home / "exam"
    blueprint.write_text("scannable = true\n" + BLUEPRINT.read_text())
    roster.write_text("\n".join(["id", *map(student_id, range(1, BUILT + 1))]))
    autograde.build(blueprint, folder, roster=roster, spares=1, seed="benchmark")
    with open_store(folder) as store, store.transaction():
        codes = {paper.code for paper in store.papers()}
        sat = {student_id(number): number for number in range(1, BUILT + 1)}
        for number, original in zip(range(BUILT + 1, size + 1), cycle(range(1, BUILT + 1))):
            student = student_id(number)
            sat[student] = add_copy(store, original, student, codes, is_open=False)
            if number % EXCEPTIONS == 0:
                sat[student] = add_copy(store, BUILT + 1, f"spare-{number}", codes, is_open=True)
                override = Override(student, "q1.move", "1/2", "")
                store.add_correction(Correction(number // EXCEPTIONS, now(), override, ""), [])
        answer(store, sat)
    autograde.schedule(folder, closes="2020-01-01 12:00", feedback="now")
    return folder


class Site:
    """An exam that is being served, with the links of some of its students."""

    def __init__(self, served: ServedExam) -> None:
        self.served = served
        self.client = create_app(Service(served, "a secret of some length", False)).test_client()
        links = autograde.links(served.folder, "http://localhost")
        enrolled = [link for link in links if link.student.isdigit()]
        chosen = Random("benchmark").sample(enrolled, REQUESTS)
        self.tokens = [link.url.rpartition("/")[2] for link in chosen]

    def milliseconds(self, route: str, token: str) -> float:
        start = time.process_time()
        reply = self.client.get(route.format(token))
        cost = 1000 * (time.process_time() - start)
        if reply.status_code != 200:
            sys.exit(f"{route} was refused: {reply.text[:300]}")
        return cost

    def type_in(self) -> None:
        """Change a scan, as a marker does who is still typing answers in."""
        self.served.write(lambda store: store.scans.add_notes(1, {"q1.value": "1"}))


def compare(label: str, sites: list[Site], route: str, *, while_typing: bool = False) -> None:
    """Print the median cost at each size. The sizes take turns, so that noise hits them alike."""
    costs: dict[Site, list[float]] = {site: [] for site in sites}
    for turn in range(REQUESTS):
        for site in sites:
            # Each exam would have a process to itself, so it may first fill that one's caches.
            site.milliseconds(route, site.tokens[turn - 1])
            if while_typing:
                site.type_in()
            costs[site].append(site.milliseconds(route, site.tokens[turn]))
    report(f"{label}, {route.format('TOKEN')}", [median(costs[site]) for site in sites])


def report(label: str, costs: list[float]) -> None:
    columns = "".join(f"{cost:9.2f}" for cost in costs)
    print(f"{label:52}{columns}{costs[-1] / costs[0]:8.2f}", flush=True)


def main(sizes: list[int]) -> None:
    print(f"{'CPU-ms for each request':52}{''.join(f'{size:9,}' for size in sizes)}   ratio")
    for label, answer in (("scanned", store_scans), ("uploaded", store_upload)):
        with TemporaryDirectory() as scratch, ExitStack() as stack:
            folders = [make_exam(Path(scratch, str(size)), size, answer) for size in sizes]
            sites = [Site(stack.enter_context(closing(ServedExam(path)))) for path in folders]
            for route in ROUTES:
                compare(label, sites, route)
                if answer is store_scans:
                    compare("just after a scan changed", sites, route, while_typing=True)


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or list(SIZES))
