"""What the instructor is asked about a class list or a paper, and what each answer does."""

import pytest

from autograde.issuing.names import may_be_one_name

from support.roster import members, page_of, preview, store_roster

ONE_BLANK = """id,name,email
7001,Student A,a@x.edu
,Student B,b@x.edu
7006,Student C,c@x.edu
7006,Student D,d@x.edu
7007,Student E,not-an-email
7001,"A, Student",a2@x.edu
"""
CANVAS = 'Student,ID,SIS Login ID,Section\n"Á, Student",1,a,S\n"B, Student",2,b,S\n' + "".join(
    f'"C, Student",{number},c{number},S\n' for number in (3, 4)
)
MOODLE = "First name,Surname,Email address\n" + "".join(
    f"Student,{name},{name[0].lower()}@x.edu\n" for name in ("A", "B Middle", "C")
)
WRITTEN = '[[question]]\nkind = "written"\ntext = "Why?"\n'


def test_the_choice_of_id_column_is_asked_and_a_repeated_id_is_shown_either_way(studio):
    page = preview(studio.owner(), ONE_BLANK)
    assert "The ids are taken from “email”, since “id” is empty in 1 row" in page.text
    assert "“id” is 7006 on lines 4 and 5" in page.text
    assert "Line 6: its id would be 'not-an-email', which is not an email address" in page.text
    assert "Line 7: line 2 has this name and the same “id”" in page.text
    [other] = page.root.xpath("//a[.='Use “id” as the id']/@href")
    page = page.staff.open(other)
    assert "the id 7006 already belongs to 'Student C'" in page.text
    assert "Use “email” as the id" in page.text
    page.press("Store the roster")
    assert list(members(studio)) == ["7001", "7006", "7007"]


@pytest.mark.parametrize(
    ("one", "other", "is_one"),
    [
        ("Zoe Example-Nunez", "Exámple-Núñez, Zoë", True),
        ("O\u2019Example-Test, A.", "a oexample test", True),
        ("Łø Example (Đa)", "EXAMPLE; Da Lo", True),
        ("An-Na Example", "Anna Example", True),
        ("Student A", "Student B", False),
        ("किरण", "करण", False),
        ("???", "Student A", False),
    ],
)
def test_accents_order_case_and_punctuation_make_no_other_name(one, other, is_one):
    assert may_be_one_name(one, other) == may_be_one_name(other, one) == is_one


def test_a_paper_in_doubt_is_settled_in_one_click(studio):
    owner = studio.owner()
    store_roster(owner, 'id,name\n1,"Exámple-Núñez, Zoë"\n2,Student B\n3,Student C\n4,Student D\n')
    papers = "id,name\n1,Zoe Example-Nunez\n2,Student Wed\n3,Student Else\n9,Student D\n"
    studio.drop_in("quiz", WRITTEN, papers)
    page = owner.open("/studio/students")
    assert page.root.xpath("//input[@name='paper']/@value") == ["2", "3", "4"]
    assert "Add them to the roster" not in page.text
    assert "has changed" in page.press("It is 2", {"owner": "1"}, paper="2").refusal
    page.press("It is 2", paper="2").press("It is someone else", paper="3")
    assert "has changed" in page.press("It is 3", paper="3").refusal
    assert "Papers in doubt" not in page.press("It is 4", paper="4").text
    assert [member[1:3] for member in members(studio).values()][1:] == [
        ("2", "Student B"),
        ("3", "Student C"),
        ("4", "Student D"),
        ("3-2", "Student Else"),
    ]
    assert "4 students on the roster have a paper" in owner.open("/studio/exams/quiz").text
    assert "Not their paper" not in page_of(studio, owner, "1").text
    page_of(studio, owner, "4").press("Not their paper")
    assert owner.open("/studio/students").root.xpath("//input[@name='paper']/@value") == ["4"]


def test_a_list_from_another_system_is_merged_row_by_row(studio):
    owner = studio.owner()
    store_roster(owner, CANVAS)
    page = preview(owner, MOODLE)
    assert "not offered" in page.press("Store the roster", {"row:a@x.edu": "2"}).refusal
    chosen = {"doubtful": "same", "row:b@x.edu": "out", "row:c@x.edu": "4", "missing": "yes"}
    assert "2 merged" in page.press("Store the roster", chosen).text
    after = members(studio)
    assert [member.email for member in after.values()] == ["a@x.edu", "", "", "c@x.edu"]
    assert [member.has_left for member in after.values()] == [False, True, True, False]
    assert after["1"].identifiers == {"ID": "1", "SIS Login ID": "a", "Email address": "a@x.edu"}
    store_roster(owner, MOODLE, **{"row:b@x.edu": "new"})
    assert list(members(studio)) == [*after, "b@x.edu"]
    assert members(studio)["1"] == after["1"]


def test_a_merge_takes_one_row_and_keeps_both_ids(studio):
    owner = studio.owner()
    store_roster(owner, "id,name\n1,Student A\n")
    page = preview(owner, "id,name\n8,Student A\n9,Student A\n")
    assert "both" in page.press("Store the roster", {"row:8": "1", "row:9": "1"}).refusal
    page.press("Store the roster", {"row:8": "1", "doubtful": "same"})
    store_roster(owner, "id,name\n8,Student A\n")
    assert [member.identifiers for member in members(studio).values()] == [
        {"id": "1", "id (2)": "8"}
    ]
