"""The Students pages: what an upload would change, and changes by hand."""

import csv

import pytest

from autograde.course.roster import students_of
from autograde.course.store import open_course

from support.browser import accessible
from support.roster import members, offer, page_of, preview, quiz, store_roster

FIRST = "id,name,email\n007,Student A,a@x.edu\n12,Student B,b@x.edu\n13,Student C,c@x.edu\n"


@pytest.fixture
def owner(studio):
    return studio.owner()


def listed(page, name):
    rows = page.root.xpath(f"//details[@id='list-{name}']//tbody/tr")
    return [" ".join(row.text_content().split()) for row in rows]


def test_an_upload_is_shown_before_anything_is_stored(studio, owner):
    content = "First name;Surname;ID number;Email address\nStudent;Ä;1;a@x.edu\nStudent;B;;\n"
    page = preview(owner, (content + "Student;C;1;\nTotal;;;\n").encode("cp1252"))
    assert "Id, from“ID number”" in page.text
    assert "“First name” and “Surname”" in page.text
    assert "Email, from“Email address”" in page.text
    assert listed(page, "left_out") == [
        "Student B Line 3: there is no id.",
        "Student C Line 4: the id 1 already belongs to 'Student Ä'.",
        "Total Line 5: it is taken for a total.",
    ]
    assert "The file is not UTF-8" in page.text
    assert members(studio) == {}
    form = page.form("Store the roster")
    assert "1 student added" in owner.post(*form).text
    assert "sent already" in owner.post(*form).text
    assert [member[1:4] for member in members(studio).values()] == [("1", "Student Ä", "a@x.edu")]
    assert "no longer waiting" in owner.open(page.path).refusal


def test_a_file_that_cannot_be_read_can_be_read_another_way(studio, owner):
    page = preview(owner, "番号,name\n5,学生\n".encode("shift_jis"))
    assert page.refusal.startswith("The file has no id column")
    page = owner.open(page.path + "&id_column=番号&encoding=shift_jis")
    page.press("Store the roster")
    assert members(studio)["5"].name == "学生"
    assert "no longer waiting" in owner.open("/studio/students?file=../course.db").refusal


def test_a_second_upload_neither_removes_nor_duplicates(studio, owner):
    store_roster(owner, FIRST)
    before = members(studio)
    second = (
        "id,name,email\n7,Student A,new@x.edu\n12,Someone Else,\n99,Student C,\n14,Student D,\n"
    )
    page = preview(owner, second)
    assert "Listed as 7, and keeps their id. The email was a@x.edu." in listed(page, "changed")[0]
    assert "The name was Student B" in listed(page, "renamed")[0]
    assert "has the name of 13 (Student C)" in listed(page, "doubtful")[0]
    assert [row[:2] for row in listed(page, "missing") + listed(page, "new")] == ["13", "14"]
    page.press("Store the roster")
    after = members(studio)
    assert list(after) == ["007", "12", "13", "14"]
    assert (after["12"], after["13"]) == (before["12"], before["13"])
    assert after["007"].identifiers == {"id": "007", "email": "new@x.edu"}
    assert after["007"].token == before["007"].token

    store_roster(owner, second, doubtful="new", renamed="yes", missing="yes")
    with open_course(studio.folder) as course:
        assert [student.id for student in students_of(course)] == ["007", "12", "14", "99"]
    assert members(studio)["12"][2:4] == ("Someone Else", "b@x.edu")
    store_roster(owner, FIRST)
    assert members(studio)["13"].has_left
    store_roster(owner, FIRST, returning="yes")
    assert not members(studio)["13"].has_left


@pytest.mark.parametrize(
    "second",
    [
        "email,name\na@x.edu,Student A\n",
        "id,name\n7,Student A\n007,Student A\n",
        "id,name\n7.0,\n07,\n",
        "id,name\n7,Another Name\n",
    ],
)
def test_another_spelling_of_a_student_adds_nobody(studio, owner, second):
    store_roster(owner, FIRST)
    store_roster(owner, second)
    assert [member.name[-1] for member in members(studio).values()] == ["A", "B", "C"]


def test_a_preview_that_is_out_of_date_is_shown_again(studio, owner):
    page = preview(owner, FIRST)
    studio.owner().open("/studio/students").press("Add the student", {"id": "5"})
    page = page.press("Store the roster", {"missing": "yes"})
    assert "has changed since" in page.refusal
    assert listed(page, "missing") == ["5"]
    assert list(members(studio)) == ["5"]


def test_students_are_added_and_edited_by_hand(studio, owner):
    page = store_roster(owner, FIRST)
    assert "belongs to 'Student B'" in page.press("Add the student", {"id": "12"}).refusal
    refused = page.press("Add the student", {"id": "1", "email": "nobody"})
    assert "not an email" in refused.refusal
    assert refused.form("Add the student")[1]["email"] == "nobody"
    asked = page.press("Add the student", {"id": "7", "name": "Student E"})
    assert "007 (Student A)" in asked.doubts[0]
    assert "7" not in members(studio)
    asked.press("Add them as someone else")
    page_of(studio, owner, "7").press("Save the details", {"name": "<b>F", "email": "f@x.edu"})
    assert members(studio)["7"].student.identifiers == {"email": "f@x.edu"}
    found = owner.open("/studio/students?find=F@X")
    assert "1 student matches" in found.text
    assert "<b>F" in found.text
    assert owner.client.get(f"/studio/students/{10**30}").status_code == 404


def test_a_long_roster_is_paged(owner):
    page = preview(owner, "id\n" + "".join(f"s{number}\n" for number in range(150)))
    assert listed(owner.open(page.path + "&list=new&page=2"), "new")[0] == "s100"
    page.press("Store the roster")
    assert len(owner.open("/studio/students?page=2").root.xpath("//tbody/tr")) == 50


def test_the_links_download_for_a_mail_merge(studio, owner):
    store_roster(owner, "id,name,email\na,=1+1,a@x.edu\nb,Student B,\n")
    page_of(studio, owner, "b").press("Mark as left")
    asked = owner.open("/studio/students").press("Download their links")
    assert "students cannot reach" in asked.doubts[0]
    assert "http://localhost/s/" in asked.press("Download the links anyway").text
    with open_course(studio.folder) as course:
        course.change_setting("address", "https://exams.example.edu/")
    table = owner.open("/studio/students").press("Download their links").text
    link = f"https://exams.example.edu/s/{members(studio)['a'].token}"
    assert list(csv.reader(table.splitlines()))[1:] == [["a", "'=1+1", "a@x.edu", link]]


def test_an_exams_own_students_are_taken_on_in_one_click(studio, owner):
    store_roster(owner, FIRST)
    quiz(studio, "quiz", "id,name\n7,Student A\n12,Someone Else\n20,Student D\n")
    page = owner.open("/studio/students")
    assert "papers for 1 student whom the roster lacks" in page.text
    page = page.press("Add them to the roster")
    assert list(members(studio)) == ["007", "12", "13", "20"]
    assert "1 paper is in doubt" in page.warnings[0]


def test_from_an_upload_to_a_students_page_in_a_browser(studio, owner, page):
    quiz(studio, "quiz", FIRST)
    offer(owner, "quiz", "online")
    with studio.in_browser(page) as url:
        page.goto(url + "/studio/students")
        content = f"{FIRST}14,{'W' * 200},\n".encode()
        page.set_input_files("#roster", {"name": "r", "mimeType": "text/csv", "buffer": content})
        page.click("text=Read the file")
        page.wait_for_selector("text=Check the roster")
        accessible(page)
        page.click("text=Store the roster")
        page.click("text=007")
        page.click("text=See their page")
        page.wait_for_selector("text=Open now")
        accessible(page)
