"""An exam's downloads and uploads in the studio."""

from io import BytesIO
from unittest.mock import Mock
from zipfile import ZipFile

import pytest

from autograde.course.roster import add_students
from autograde.course.store import open_course
from autograde.exam.store import open_store
from autograde.exports.formats import format_names
from autograde.studio import uploading
from autograde.studio.tasks import papers
from autograde.tables.roster import Student
from autograde.workflow import add
from autograde.workflow.add import add_papers
from autograde.workflow.correct import Corrections

from support.pen import Sheet

BLUEPRINT = """title = "Quiz"
[[question]]
kind = "alphabeta"
tree = "[[3,5],[3,9]]"
ask = { value = 1, pruned = 1 }
"""
ANSWERS = b"student,q1.value\na,3\nb,4\n"
FILES, UPLOADS = "/studio/exams/quiz/files", "/studio/exams/quiz/uploads"


@pytest.fixture
def owner(studio, quick_jobs):
    studio.drop_in("quiz", BLUEPRINT)
    return studio.owner()


def downloads(page):
    """The files that a page offers, by name."""
    assert "/course" not in page.text
    found = {}
    for address in page.root.xpath("//a[starts-with(., 'Download ')]/@href"):
        with page.staff.client.get(address) as reply:
            assert reply.headers["Content-Disposition"].startswith("attachment")
            found[address.rpartition("/")[2]] = reply.data
    return found


def upload(owner, data, name="mine.csv", **options):
    return owner.open(UPLOADS).press("Store and mark", {"table": (name, data), **options})


def test_a_stale_or_missing_file_is_never_sent_but_made_again(studio, owner):
    before = downloads(owner.open(FILES))
    assert list(before) == ["worksheets.pdf", "key.pdf", "key.csv"]
    Corrections(studio.folder / "quiz").ties("keep")
    (studio.folder / "quiz/key.csv").write_bytes(before["key.csv"])
    (studio.folder / "quiz/key.pdf").unlink()
    assert list(downloads(owner.open(FILES))) == ["worksheets.pdf"]
    assert "has changed" in owner.open(FILES + "/key.csv").warnings[0]
    made = downloads(owner.open(FILES).press("Prepare Key table"))["key.csv"]
    assert before["key.csv"] != made == downloads(owner.open(FILES))["key.csv"]


def test_every_export_is_offered_and_a_folder_is_zipped(owner):
    page = owner.open(FILES)
    assert sorted(page.root.xpath("//select[@name='format']/*/@value")) == sorted(format_names())
    lines = downloads(page.press("Export", {"format": "json", "variants": "1"}))["quiz-json.json"]
    assert lines.count(b"\n") == 1
    [packed] = downloads(page.press("Export", {"format": "prairielearn"})).values()
    assert any(name.endswith("info.json") for name in ZipFile(BytesIO(packed)).namelist())
    assert "from 1 to 2" in page.press("Export", {"variants": "3"}).refusal


def test_answers_lead_to_marks_feedback_and_a_gradebook(owner):
    page = owner.open(FILES)
    assert "This exam has no answers yet. Upload" in page.press("Prepare Class report").refusal
    assert list(downloads(page.press("Prepare Answer"))) == ["answers.csv", "answers.xlsx"]
    assert "mine.csv is stored. 2 students have marks" in upload(owner, ANSWERS).text
    assert b"Student A" in downloads(page.press("Prepare Marks"))["grades.csv"]
    packed = downloads(page.press("Prepare the feedback"))["feedback.zip"]
    assert ZipFile(BytesIO(packed)).namelist() == ["a.pdf", "b.pdf"]
    roster = ("../list.csv", b"Email address,First name,Surname\na@example.edu,Student,A\n")
    done = page.press(
        "Prepare the gradebook", {"system": "moodle", "out_of": "10", "roster": roster}
    )
    assert downloads(done)["gradebook-moodle.csv"].splitlines()[1].endswith(b",5")
    assert any(warning.startswith("_list.csv has no column") for warning in done.warnings)
    assert list(downloads(page.press("Print again", {"students": "a"}))) == ["reprint.pdf"]


def test_a_jobs_file_says_when_it_is_stale_and_activity_has_the_result(studio, owner):
    upload(owner, ANSWERS)
    marks, key = (owner.open(FILES).press(button) for button in ("Prepare Marks", "Print again"))

    def stale():
        return ["out of date" in owner.open(job.path).text for job in (marks, key)]

    assert stale() == [False, False]
    Corrections(studio.folder / "quiz").override("b", "q1.value", 1, reason="Seen on paper.")
    assert stale() == [True, False]
    Corrections(studio.folder / "quiz").ties("keep")
    assert stale() == [True, True]
    upload(owner, b"nothing\n")
    activity = owner.open("/studio/activity").text
    assert "Finished: Marks. 2 students have marks." in activity and "Failed: Store" in activity


def test_a_doubtful_file_is_asked_about_and_a_refused_one_is_kept(studio, owner):
    key = (studio.folder / "quiz/key.csv").read_bytes()
    asking = upload(owner, key, "key.csv")
    assert asking.doubts[0].startswith("key.csv is the key")
    assert "Cancelled" in asking.press("Cancel").text
    assert "answered already" in asking.press("Store it anyway").refusal
    refused = upload(owner, b"student,Root?\na,3\n", encoding="klingon")
    assert refused.refusal.startswith("Nothing was stored") and "/course" not in refused.text
    with open_store(studio.folder / "quiz") as store:
        assert store.sources() == []
    assert "is stored" in refused.press("Run again", {"encoding": "", "map": "Root?=q1.value"}).text
    assert "is stored" in upload(owner, key, "key.csv").press("Store it anyway").text
    assert "not empty" in upload(owner, b"").refusal


def test_latecomers_and_spares_get_papers_once(studio, owner, monkeypatch):
    with open_course(studio.folder) as course, course.transaction():
        add_students(course, [Student("a", "Student A"), Student("c", "Student C")])
    page = owner.open(FILES)
    assert "1 student on the roster has no paper" in page.text
    assert list(downloads(page.press("Add their papers"))) == ["worksheets-added-3.pdf"]
    with monkeypatch.context() as patch:
        patch.setattr(papers, "bring_all_in_step", None)
        stopped = page.press("Add spares", {"spares": "2"})
    stopped.press("Run again")
    page = owner.open(FILES)
    assert "5 papers" in page.text and "no paper of their own" not in page.text


def test_adding_papers_lets_others_write_meanwhile(studio, owner):
    folder, drawn = studio.folder / "quiz", []

    def correct_once(stage, done, total):
        if stage == "Making questions":
            drawn.append(done)
            if len(drawn) == 1:
                Corrections(folder).ties("keep")

    add_papers(folder, spares=1, progress=correct_once)
    with open_store(folder) as store:
        assert drawn == [1, 1] and store.keys(3)[0][1] == store.keys(1)[0][1]


@pytest.mark.parametrize("meanwhile", ["a correction", "a stop"])
def test_many_papers_are_stored_some_at_a_time(studio, owner, monkeypatch, meanwhile):
    folder, late = studio.folder / "quiz", [Student("c"), Student("d")]
    page = owner.open(FILES)

    def between(seconds):
        add.time.sleep.side_effect = None
        if meanwhile == "a stop":
            raise KeyboardInterrupt
        Corrections(folder).ties("keep")

    monkeypatch.setattr(add, "_PAPERS_AT_ONCE", 1)
    monkeypatch.setattr(add, "time", Mock(sleep=Mock(side_effect=between)))
    if meanwhile == "a stop":
        with pytest.raises(KeyboardInterrupt):
            add_papers(folder, students=late, spares=1)
    added = add_papers(folder, students=late, spares=1)
    assert [paper.student for paper in added.papers] == ["c", "d", "spare-1"]
    with open_store(folder) as store:
        assert store.paper_count() == 5
        assert all(store.keys(number)[0][1] == store.keys(1)[0][1] for number in (3, 4, 5))
    assert "key.pdf" in downloads(owner.open(page.path))


def test_scans_are_read_and_a_bad_file_is_named(studio, quick_jobs, monkeypatch):
    pytest.importorskip("pypdfium2")
    sheets = studio.drop_in("quiz", "scannable = true\n" + BLUEPRINT) / "worksheets.pdf"
    page = studio.owner().open(UPLOADS)
    files = [(BytesIO(b"no"), "notes.pdf"), (BytesIO(sheets.read_bytes()), "stack.pdf")]
    done = page.press("Read the scans", {"scans": files})
    assert "4 read" in done.text and done.warnings[0].startswith("notes.pdf: it is damaged")
    monkeypatch.setattr(uploading, "can_scan", lambda: False)
    assert "without its scan extra" in page.press("Read the scans").refusal


def test_uploaded_handwriting_leads_to_checking_and_not_to_typing(studio, quick_jobs):
    folder = studio.drop_in("quiz", "scannable = true\nhandwriting = true\n" + BLUEPRINT)
    picture = BytesIO()
    sheet = Sheet(folder / "worksheets.pdf", 1)
    sheet.fill(*sheet.rings[:1]).image.save(picture, "WEBP", method=0)
    files = [(BytesIO(picture.getvalue()), "page.webp")]
    done = studio.owner().open(UPLOADS).press("Read the scans", {"scans": files})
    assert "0 boxes accepted, 1 to check" in done.text and "Start typing" not in done.text
    assert done.root.xpath("//a[. = 'Check the waiting boxes']")
