"""What the instructor's forms do beyond the command line: ask first, act once and lose nothing."""

import shutil
from contextlib import ExitStack

import pytest

import autograde

from support.commands import lines, rows, run
from support.exams import given
from support.paths import DATA, ROOT
from support.staff import signed_in

QUIZ = given("[[3,5],[2,9]]", "value = 4, move = 1")
HEAD = "student,q.value,q.move\n"
SCANNED = "scannable = true\n[print]\nduplex = false\n"
SCANNED += given("[[3,5],[2,9]]", "nodes = 2", "minimax")


@pytest.fixture
def pages(exam):
    with ExitStack() as stack:

        def make(*arguments):
            made = exam(*arguments or [QUIZ])
            return made, stack.enter_context(signed_in(made))

        yield make


def test_the_key_is_not_stored_until_that_is_confirmed(pages):
    made, staff = pages()
    asked = staff.upload("key.csv", (made.folder / "key.csv").read_bytes())
    assert "is the key" in asked.doubts[0] and made.scores() == {}
    asked.press("Store it anyway")
    assert made.scores() == {"a": 5, "b": 5}


def test_a_second_markers_file_of_the_same_name_clears_nothing_unasked(pages):
    made, staff = pages()
    staff.upload("answers.csv", HEAD + "a,3,\nb,3,")
    asked = staff.upload("answers.csv", HEAD + "a,,1\nb,,2")
    assert made.scores() == {"a": 4, "b": 4}
    asked.press("Store it as a separate file")
    assert made.scores() == {"a": 5, "b": 4}
    refused = staff.upload("answers.csv", HEAD + "a,,1\nb,,1")
    assert "2 stored files are called answers.csv" in refused.refusal
    latest = refused.root.xpath("//option/@value")[2]
    staff.upload("mended.csv", HEAD + "a,,\nb,,1", version_of=latest)
    assert made.scores() == {"a": 5, "b": 5}


def test_an_upload_that_would_clear_most_of_a_column_is_asked_about(pages):
    made, staff = pages(QUIZ, "id\na\nb\nc\n")
    staff.upload("answers.csv", HEAD + "a,3,\nb,3,\nc,3,")
    asked = staff.upload("answers.csv", HEAD + "a,,1\nb,,1\nc,3,1")
    assert "clear 2 stored answers" in asked.doubts[0] and made.scores()["a"] == 4
    asked.press("Store it as a new version")
    assert made.scores() == {"a": 1, "b": 1, "c": 5}


def test_withdrawing_a_scanned_student_lists_their_mark(pages):
    made, staff = pages(SCANNED)
    run("scan", made.folder, made.folder / "worksheets.pdf")
    staff.open("/scans/1").press("Save", {"1:q.N2": "3", "1:q.N3": "2"})
    [entry] = lines("correct", "withdraw", made.folder, "a", "--dry-run")
    assert [(row["before"], row["after"]) for row in entry["marks"]] == [("2 of 2", "no mark")]
    assert made.scores()["a"] == 2


def test_an_upload_is_a_new_version_of_a_file_that_the_command_line_loaded(pages):
    made, staff = pages()
    made.grade(made.file(HEAD + "a,3,1\nzz,3,1", "typed.csv"))
    staff.upload("typed.csv", HEAD + "a,,1\nb,3,1")
    assert (made.scores(), made.review) == ({"a": 1, "b": 5}, [])
    assert "2 versions" in staff.open("/uploads").text


def test_an_uploaded_file_is_withdrawn_by_its_name_and_brought_back_on_the_page(pages):
    made, staff = pages()
    staff.upload("late.csv", HEAD + "a,3,1")
    run("correct", "withdraw", made.folder, "--file", "late.csv")
    assert made.scores() == {}
    staff.open("/uploads").press("Bring back")
    assert made.scores() == {"a": 5}


def test_a_form_that_is_sent_again_does_nothing_more(pages):
    made, staff = pages()
    paper = staff.open("/paper?student=a")
    action, fields = paper.form("Save", column="q.value")
    first = fields | {"points": "1", "reason": "seen"}
    staff.post(action, first)
    staff.post(action, fields | {"points": "2", "reason": "seen"})
    assert "sent already" in staff.post(action, first).text
    assert (made.scores(), len(lines("history", made.folder))) == ({"a": 2}, 2)

    replacing = paper.form("Replace the link")
    shown = [staff.post(*replacing).root.get_element_by_id("url").value for _ in range(2)]
    assert shown == [autograde.links(made.folder, "http://localhost")[0].url] * 2


@pytest.mark.parametrize(
    ("rule", "points", "score"),
    [("partial", "-3", None), ("partial", "-1", None), ("gate", "-1", -1), ("gate", "-2", None)],
)
def test_an_override_below_what_any_answer_earns_is_refused(pages, rule, points, score):
    made, staff = pages(given("[[3,5],[2,9]]", f'move = {{ points = 3, rule = "{rule}" }}'))
    page = staff.open("/paper?student=a").press("Save", {"points": points, "reason": "a <b>slip"})
    assert made.scores().get("a") == score
    if score is None:
        assert "is worth 3" in page.refusal
        assert page.form("Save")[1].items() >= {"points": points, "reason": "a <b>slip"}.items()
        assert page.root.xpath("//details[@open][@class='override']")
        told = run("correct", "override", made.folder, "a", "q.move", points, "--reason", "x")
        assert "is a penalty" in told.stderr


def test_every_entry_in_review_can_be_settled_and_brought_back(pages):
    made, staff = pages()
    staff.upload("a.csv", "student,q.value,q.valu\na,tree,1\nzz,3,\n,3,\nb,3,1,extra")
    count = len(made.review)
    assert count == 5
    for left in reversed(range(count)):
        staff.open("/review").press("Settle it")
        assert len(made.review) == left
    assert "Nothing needs a person" in staff.open("/review").text
    staff.open("/history").press("Undo", number="1")
    assert (len(made.review), made.scores()) == (1, {"a": 0})


def test_a_settled_answer_returns_when_it_changes(pages):
    made, staff = pages()
    staff.upload("a.csv", HEAD + "a,tree,1")
    staff.open("/review").press("Settle it")
    staff.upload("a.csv", HEAD + "a,trees,1")
    assert [row["answer"] for row in made.review] == ["trees"]


def test_the_class_is_corrected_from_the_history(pages):
    made, staff = pages(given("[[3,5],[3,1]]", "value = 1, pruned = 2"))
    staff.upload("a.csv", "student,q.value,q.pruned\na,5,none")
    for button, typed, score in (
        ("Rework the keys", {"rule": "keep"}, 2),
        ("Accept it", {"column": "q.value", "answer": "5"}, 3),
        ("Change the points", {"column": "q.value", "points": "4"}, 6),
    ):
        staff.open("/history").press(button, typed)
        assert made.scores() == {"a": score}
    assert "1 of 1" in staff.open("/history?number=3").text
    staff.open("/paper?student=a").press("Withdraw the answers")
    assert made.scores() == {}


def test_warnings_come_before_a_download(pages):
    made, staff = pages()
    staff.upload("a.csv", HEAD + "a,tree,1")
    asked = staff.open().press("Canvas", {"out_of": "100"})
    assert any("1 entry under Review" in doubt for doubt in asked.doubts)
    assert asked.press("Download gradebook").text.splitlines()[-1].endswith(",20")
    assert staff.open().press("Marks").doubts and "may change a mark" in staff.open().text
    action, fields = staff.open().form("Marks")
    assert staff.post(action, {"csrf": fields["csrf"], "what": "marks"}).mimetype == "text/csv"
    staff.open("/review").press("Settle it")
    assert staff.open().press("Marks").data == (made.folder / "grades.csv").read_bytes()


def test_a_gradebook_takes_the_systems_own_download(pages, samples):
    roster = samples / "blackboard_gradebook.csv"
    made, staff = pages(QUIZ, roster)
    staff.upload("a.csv", f"{HEAD}{next(iter(made.key))},3,1")
    asked = staff.open().press("Blackboard", {"roster": (roster.name, roster.read_bytes())})
    out = made.home / "by-command.csv"
    run("gradebook", made.folder, "--format", "blackboard", "--roster", roster, "--out", out)
    assert asked.press("Download gradebook").data == out.read_bytes()


def test_a_cookie_is_of_no_use_after_signing_out(pages):
    made, staff = pages()
    name = staff.app.config["SESSION_COOKIE_NAME"]
    cookie = staff.client.get_cookie(name, path="/instructor").value
    with signed_in(made) as colleague:
        staff.open().press("Sign out")
        assert "Students" in colleague.open().text
        colleague.client.set_cookie(name, cookie, path="/instructor")
        assert colleague.client.get("/instructor").location == "/instructor/login"


def test_scanned_answers_await_marking_everywhere_until_they_are_typed(pages):
    made, staff = pages(SCANNED)
    run("scan", made.folder, made.folder / "worksheets.pdf")
    staff.open("/scans/1").press("Save", {"1:q.N2": "3", "1:q.N3": "2"})
    assert {part["status"] for part in made.grade()["b"]["parts"].values()} == {"awaiting"}
    summary = run("grade", made.folder).stdout
    assert "Graded 1 student. With a maximum of 2: mean 2" in summary
    assert "Awaiting marking: b." in summary
    row = rows(made.folder / "grades.csv")[1]
    assert (row["q.N2"], row["awaiting marking"]) == ("", "q.N2 q.N3")
    report = staff.open("/report").text
    assert "left out of the figures: b." in report and "100%" in report
    for page in (staff.open("?find=awaiting marking"), staff.open("/paper?student=b")):
        assert "awaiting marking" in page.text and "? of 2" in page.text
        assert "no answer" not in page.text
    assert "awaiting marking" in run("gradebook", made.folder, "--format", "canvas").stderr
    assert any("awaiting marking" in doubt for doubt in staff.open().press("Canvas").doubts)
    assert staff.open("/review").root.xpath("//a[@href='/instructor/scans/2']")
    made.grade(made.file("student,q.N2\nb,3\n"))
    assert "1 of 2 so far" in staff.open("/paper?student=b").text
    staff.post("/instructor/scans/2", {"2:q.N3": "", "csrf": page.form("Sign out")[1]["csrf"]})
    assert made.grade()["b"]["parts"]["q.N3"]["status"] == "blank"
    assert "awaiting marking" not in rows(made.folder / "grades.csv")[1]


def test_the_report_of_a_class_that_is_all_awaiting(pages):
    made, staff = pages(SCANNED)
    run("scan", made.folder, made.folder / "worksheets.pdf")
    text = staff.open("/report").text
    assert "Awaiting marking" in text and "Mean" not in text


def test_an_id_that_is_not_on_the_roster_is_asked_about(pages):
    made, staff = pages(SCANNED, "id\n1001\n", "--spares", 1)
    run("scan", made.folder, made.folder / "worksheets.pdf")
    asked = staff.open("/scans/2").press("Save", {"2:student": "1010", "2:q.N2": "3"})
    assert "'1010' on scan 2 is not on the roster" in asked.doubts[0]
    assert asked.root.xpath("//input[@id='2:q.N2'][@data-unsaved]/@value") == ["3"]
    assert "1010" not in made.scores()
    asked.press("Save it anyway")
    assert made.scores()["1010"] == 1


def test_assigning_a_scan_to_a_page_that_is_read_is_asked_about(pages):
    made, staff = pages(SCANNED)
    run("scan", made.folder, made.folder / "worksheets.pdf", ROOT / "docs/images/worksheet.png")
    asked = staff.open("/scans/3").press("Assign it", {"student": "a"})
    assert "already read, from scan 1" in asked.doubts[0]
    assert "unidentified" in staff.open("/scans/3").text
    assert "scan 1 counts in its place" in asked.press("Save it anyway").text
    assert "already read" in run("assign", made.folder, 3, "--student", "b").stderr


def test_a_status_or_a_name_in_any_order_finds_students(pages):
    _, staff = pages(QUIZ, 'id,name\na,"Surname, Given"\nb,Other\n')
    for wanted, found in (("Given Surname", ["a"]), ("started", []), ("not started", ["a", "b"])):
        assert staff.open(f"?find={wanted}").root.xpath("//tbody/tr/th//bdi/text()") == found


def test_a_released_folder_takes_the_pages_corrections(exam, tmp_path):
    made = exam(QUIZ)
    made.folder = tmp_path
    shutil.copyfile(DATA / "format-2/exam.db", tmp_path / "exam.db")
    before = made.scores()
    with signed_in(made) as staff:
        staff.open(f"/paper?student={min(before)}").press("Withdraw the answers")
        assert min(before) not in made.scores()
        staff.open("/history").press("Undo")
    assert made.scores() == before
