"""Marking one student gives what marking the class gives, at a cost that ignores the class."""

import cProfile
import shutil
import sqlite3
from contextlib import closing
from random import Random

import pytest

from autograde.exam import records
from autograde.exam.packing import pack
from autograde.exam.page_maps import ID_COLUMN, PageCode
from autograde.exam.records import Correction, Paper, Response
from autograde.exam.scans import BLANK, PAGE, SET_ASIDE, Scan
from autograde.exam.store import open_store
from autograde.grading.marker import Marker

from support.exams import AIMA, given

BLUEPRINT = (
    "scannable = true\nid-length = 3\n[print]\nduplex = false\n"
    + given(AIMA, "value = 1, move = 2")
    + '[[question]]\nid = "r"\nkind = "minimax"\nbranching = 2\ndepth = 4\nask = { nodes = 14 }\n'
)
ROSTER = "id\n007\n7\n012\n"
# Twins, other spellings of an id on the roster or of a paper's number, and strangers.
IDS = ("007", "7", "07", "12", "012", "12.0", "１２", "1", "2", "3", "002", "ab", "AB", "spare-1")
# The first two have either order, unless the file also has the third or the fourth.
TIMES = ("01/04/2026 9:00", "02/03/2026 9:00", "30/03/2026 9:00", "03/30/2026 9:00", None)


@pytest.fixture(scope="module")
def with_spares(exam):
    return exam(BLUEPRINT, ROSTER, "--spares", 4).folder


@pytest.fixture(scope="module")
def numbered(exam):
    return exam(BLUEPRINT, 6).folder


def copied(folder, to):
    to.mkdir()
    shutil.copy(folder / "exam.db", to)
    return to


def correct(store, change):
    store.add_correction(Correction(len(store.corrections()) + 1, "", change, ""), [])


def withdraw(store, student):
    counts = {"saves": store.sittings.save_count(), "scans": store.scans.count()}
    correct(store, records.Withdraw(student, store.load_count(), **counts))


class RandomEvents:
    """Appends to a store whatever can happen to an exam, among a few ids so that they clash."""

    def __init__(self, store, seed):
        self.store, self.rng, self.papers = store, Random(seed), store.papers()
        self.ids = self.rng.sample(IDS, 3) + [p.student for p in self.rng.sample(self.papers, 2)]
        self.sheets = [number for number in range(1, 100) if store.scans.has_sheet(number)]

    def happen(self):
        weights = {
            self.scan: 12,
            self.unidentified_scan: 2,
            self.assign: 3,
            self.set_aside: 2,
            self.type_in: 5,
            self.upload: 2,
            self.save: 1,
            self.withdraw: 2,
            self.correct: 2,
        }
        self.scan()
        for event in self.rng.choices(list(weights), weights.values(), k=self.rng.randint(5, 50)):
            event()

    def cells(self, columns):
        texts = ("3", "1", "2", "", "?")
        return {c: self.rng.choice([*self.ids, ""] if c == ID_COLUMN else texts) for c in columns}

    def any_scan(self):
        return self.rng.randint(1, self.store.scans.count())

    def add_scan(self, **reading):
        number = self.store.scans.count() + 1
        self.store.scans.add(Scan(f"scan-{number}", "s.pdf", number, **reading))

    def scan(self):
        sheet = self.rng.choice(self.sheets)
        _, _, page_map = self.store.scans.sheet(sheet)
        bubbled = [place.column for place in page_map.places if place.rows]
        doubts = {column: "faint" for column in bubbled if self.rng.random() < 0.15}
        cells = self.cells(column for column in bubbled if column not in doubts)
        boxes = [place.column for place in page_map.places if not place.rows]
        written = boxes if self.rng.random() < 0.5 else []
        self.add_scan(sheet=sheet, cells=cells, doubts=doubts, written=written)

    def unidentified_scan(self):
        self.add_scan(cause=self.rng.choice((BLANK, "its code cannot be read")))

    def assign(self):
        if unread := [number for number, _, scan in self.store.scans.all() if not scan.sheet]:
            notes = {PAGE: str(self.rng.choice(self.sheets)), SET_ASIDE: ""}
            self.store.scans.add_notes(self.rng.choice(unread), notes)

    def set_aside(self):
        self.store.scans.add_notes(
            self.any_scan(), {SET_ASIDE: self.rng.choice(("yes", "yes", ""))}
        )

    def type_in(self):
        columns = [c for c in (ID_COLUMN, "q.value", "r.N2") if self.rng.random() < 0.6]
        self.store.scans.add_notes(self.any_scan(), self.cells(columns))

    def upload(self):
        source, is_drawn = self.rng.choice((("a.csv", False), ("b.csv", False), ("lms.csv", True)))
        rows = []
        for line in range(2, self.rng.randint(3, 9)):
            student, paper = self.rng.choice(self.ids), self.rng.choice(self.papers).number
            [time] = self.rng.choices(TIMES, (4, 4, 1, 1, 2))
            row = Response(source, line, student, paper, time, self.cells(("q.value", "q.move")))
            row = row._replace(has_code=is_drawn or self.rng.random() < 0.5, is_drawn=is_drawn)
            rows.append(row._replace(problem="in doubt") if self.rng.random() < 0.1 else row)
        self.store.add_load(source, str(self.rng.random()), rows)

    def save(self):
        self.store.sittings.add_save(self.rng.choice(self.papers).number, self.cells(["q.move"]))

    def withdraw(self):
        withdraw(self.store, self.rng.choice([*self.ids, self.rng.choice(self.papers).student]))

    def correct(self):
        changes = [
            records.Override(self.rng.choice(self.papers).student, "q.value", "1/2", "3"),
            records.Accept("q.value", "2"),
            records.Reweight(self.rng.choice(("q.move", "r.nodes")), self.rng.choice("05")),
            records.AttemptChoice(self.rng.choice(("first", "highest"))),
            records.Withdraw("", self.store.load_count(), "a.csv"),
        ]
        if made := len(self.store.corrections()):
            changes.append(records.Undo(self.rng.randint(1, made)))
        correct(self.store, self.rng.choice(changes))


def assert_each_alone_is_as_in_the_class(store):
    whole = Marker(store)
    marked, awaiting = whole.marked_ids(), whole.awaiting_ids()
    for student in sorted({*IDS, *marked, *(paper.student for paper in whole.papers)}):
        alone = Marker(store, only=student, papers=whole.papers)
        assert alone.stack.pages == [page for page in whole.stack.pages if page.student == student]
        assert alone.marked_ids() == [other for other in marked if other == student]
        assert alone.awaiting_ids() == [other for other in awaiting if other == student]
        if student in marked:
            assert alone.mark(student) == whole.mark(student)


@pytest.mark.parametrize("built", ["with_spares", "numbered"])
@pytest.mark.parametrize("seed", range(60))
def test_a_student_alone_gets_the_marks_that_they_get_in_the_class(request, built, seed):
    with open_store(request.getfixturevalue(built)) as store, store.transaction(keep=False):
        RandomEvents(store, seed).happen()
        assert_each_alone_is_as_in_the_class(store)


def test_whose_a_paper_is_can_turn_on_the_rival_of_a_rival(numbered):
    """Paper 2 has the id 9, so withdrawing 9 would free paper 1, were it not for paper 3."""
    with open_store(numbered) as store, store.transaction(keep=False):

        def scan(paper, student):
            [sheet] = store.scans.printings_of(paper, 1)
            digest = f"scan-{store.scans.count()}"
            store.scans.add(Scan(digest, "s.pdf", 1, sheet, cells={ID_COLUMN: student}))

        scan(paper=2, student="9")
        scan(paper=3, student="9")
        withdraw(store, "9")
        scan(paper=2, student="ab")
        scan(paper=1, student="ab")
        assert Marker(store).marked_ids() == ["2", "3", "ab"]
        assert_each_alone_is_as_in_the_class(store)


def test_another_students_date_shows_which_of_a_students_rows_is_later(exam):
    built = exam(given(AIMA, "value = 1"))
    table = "Timestamp,student,q.value\n01/04/2026,a,3\n02/03/2026,a,0\n30/03/2026,b,3\n"
    assert built.scores(built.file(table))["a"] == 1
    with open_store(built.folder) as store:
        assert Marker(store, only="a").mark("a").score == 1


@pytest.mark.parametrize("seed", range(5))
def test_an_upgrade_files_earlier_scans_as_new_ones_are_filed(with_spares, tmp_path, seed):
    folder = copied(with_spares, tmp_path / "exam")
    with open_store(folder) as store, store.transaction():
        RandomEvents(store, seed).happen()

    def filed():
        with open_store(folder) as store:
            papers = range(1, store.paper_count() + 1)
            return [(store.scans.scans_of(paper), store.scans.ids_on(paper)) for paper in papers]

    before = filed()
    with closing(sqlite3.connect(folder / "exam.db")) as database:
        database.executescript(
            """DROP TABLE scan_sheets; DROP TABLE scan_ids; DROP INDEX scan_notes_by_scan;
            DROP TRIGGER scans_are_filed; DROP TRIGGER scan_notes_are_filed;
            DROP INDEX corrections_by_student; DROP TABLE pictures; DROP TABLE covers;
            DROP TABLE markings; DROP TABLE claims; DROP TABLE appeals; DROP TABLE replies;
            DROP INDEX events_of_papers; PRAGMA user_version = 3"""
        )
    assert filed() == before


def add_students(store, count):
    """Copy the last spare for more students. Each is scanned with an id, and is also in a file."""
    first = store.paper_count()
    questions = [pack(question) for question in store.questions(first)]
    page_map = store.scans.sheet(*store.scans.printings_of(first, 1)).map
    rows = []
    for number in range(first + 1, first + count + 1):
        paper, student = Paper(number, f"C{number}", f"spare-{number}", "", {}, True), f"s{number}"
        store.add_paper(paper, questions)
        store.scans.add_sheets([(PageCode(paper.code, 1, "TAG"), page_map)])
        [sheet] = store.scans.printings_of(number, 1)
        store.scans.add(Scan(student, "s.pdf", number, sheet, cells={ID_COLUMN: student}))
        store.scans.add_notes(store.scans.count(), {"q.value": "3"})
        correct(store, records.Override(student, "r.N2", "0", ""))
        rows.append(Response("a.csv", number, student, number, TIMES[0], {"q.move": "1"}))
    store.add_load("a.csv", "digest", rows)


def work_to_mark(store, student, papers):
    """Count the Python calls and the steps of SQLite's engine, which unlike time are exact."""
    steps = []
    with cProfile.Profile() as profile:
        store._db.set_progress_handler(lambda: steps.append(1), 1)
        assert Marker(store, only=student, papers=papers).mark(student).score == 3
        store._db.set_progress_handler(None, 1)
    return sum(entry.callcount for entry in profile.getstats()), len(steps)


def test_the_work_for_one_student_does_not_grow_with_the_class(with_spares):
    work = []
    for count in (10, 200):
        with open_store(with_spares) as store, store.transaction(keep=False):
            add_students(store, count)
            papers = store.papers()
            # The first student of a process pays for the index of the papers.
            work_to_mark(store, "s9", papers)
            # A change to the scans must not bring that cost back.
            store.scans.add_notes(1, {"q.move": "2"})
            work.append(work_to_mark(store, "s10", papers))
    small, large = work
    assert large == pytest.approx(small, rel=0.02)
