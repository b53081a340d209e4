"""Who is who: roles, matching to the roster, and reading a platform's class list."""

import pytest

from autograde.course.roster import add_students, members_of
from autograde.course.store import open_course
from autograde.lti import roster_sync
from autograde.lti.accounts import account_from, account_of, student_of
from autograde.lti.enrolments import enrolled_in
from autograde.lti.matching import enter_accounts
from autograde.lti.messages import Person
from autograde.lti.people import role_among
from autograde.tables.roster import Student

LIS = "http://purl.imsglobal.org/vocab/lis/v2/"
ROSTER = [
    Student("1001", "Student A", {"E-mail": "a@example.edu"}),
    Student("1002", "Student B", {"E-mail": "b@example.edu"}),
    Student("7", "Student Middle C"),
]


@pytest.fixture
def course(studio):
    with open_course(studio.folder) as opened:
        with opened.transaction():
            add_students(opened, ROSTER)
        yield opened


def enter(course, *people, issuer="lms"):
    """For each (sub, name, email, number), the id of their student or else the doubt."""
    accounts = [account_from(issuer, Person(sub, "student", *rest)) for sub, *rest in people]
    enter_accounts(course, accounts)
    return [
        member.id
        if (member := student_of(course, issuer, each.sub))
        else account_of(course, issuer, each.sub).doubt
        for each in accounts
    ]


def test_only_roles_in_the_course_count():
    learner, instructor = f"{LIS}membership#Learner", f"{LIS}membership#Instructor"
    for role, roles in [
        ("student", ["Learner"]),
        ("student", [learner, f"{LIS}institution/person#Instructor"]),
        ("student", [instructor, learner]),
        ("student", [f"{LIS}membership/Learner#Instructor"]),
        ("teacher", ["Instructor"]),
        ("teacher", [instructor, f"{LIS}institution/person#Student"]),
        ("teacher", [f"{LIS}membership/Instructor#TeachingAssistant"]),
        ("other", []),
        ("other", [f"{LIS}institution/person#{name}" for name in ("Instructor", "Learner")]),
        ("other", [f"{LIS}system/person#Administrator", "urn:lti:instrole:ims/lis/Instructor"]),
        ("other", [f"{LIS}membership#Mentor", "https://example.edu/membership#Instructor"]),
        ("other", [learner, "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"]),
    ]:
        assert role_among(roles) == role, roles


def test_a_doubtful_match_waits_and_a_plain_one_does_not(course):
    assert enter(course, ("x", "Student A", "b@example.edu", "1001")) == ["several"]
    assert enter(course, ("y", "Student C")) == ["name only"]
    assert enter(course, ("z", "Someone Else", "", "7")) == ["other name"]
    # Each of those who wait may be the true owner.
    assert enter(course, ("w", "Student B", "b@example.edu")) == ["rival"]
    course.db.execute("UPDATE lti_accounts SET state = 'ignored'")
    assert enter(course, ("v", "Student B", "b@example.edu", "2002")) == ["other number"]
    assert enter(course, ("a", "A, Student", "A@Example.edu")) == ["1001"]
    assert enter(course, ("c", "", "", "007")) == ["7"]
    assert len(members_of(course)) == len(ROSTER)


def test_nobody_takes_over_a_student_by_editing_their_profile(course):
    a = ("Student A", "a@example.edu")
    assert enter(course, ("a", *a), ("m", "Student M", "", "1009")) == ["1001", "1009"]
    assert enter(course, ("m", *a), ("n", *a)) == ["1009", "taken"]
    assert enter(course, ("a", *a), issuer="another") == ["taken"]
    both = [("b", "Student B", "", "1002"), ("o", "Student B", "b@example.edu")]
    assert enter(course, *both) == ["rival", "rival"]


def test_anyone_else_is_new(course):
    people = [
        ("1", "Student D", "d@example.edu", "1004"),
        ("2", "Student E", "e@example.edu", "$Person.sourcedId"),
        ("3", "Student D", "D@example.edu"),
        ("1001",),
        ("7", "F" * 300, "no address", "1.2E+10"),
    ]
    *plain, nameless, odd = enter(course, *people)
    assert plain == ["1004", "e@example.edu", "rival"]
    assert nameless != odd and nameless.startswith("lms-") and odd.startswith("lms-")
    assert enter(course, ("1001", "Student G")) == [nameless]
    assert student_of(course, "lms", "1001").name == "Student G"


@pytest.mark.parametrize("lms", ["moodle", "canvas"], indirect=True)
def test_the_class_list_is_read_by_pages_and_removes_nobody(course, connected, lms, quick_jobs):
    lms.page_size = 2
    for sub, number in [("a", "1001"), ("d", "1004"), ("e", "1005")]:
        lms.course.enrol(sub, f"Student {sub.upper()}", f"{sub}@example.edu", number)
    roster_sync.sync_due(course)
    roster_sync.sync_due(course)
    assert len(lms.seen("roster")) == 2
    assert [member.id for member in members_of(course)] == ["1001", "1002", "7", "1004", "1005"]

    lms.course.users["d"].is_active = False
    owner = connected.studio.owner()
    assert "It has 2 students" in owner.open("/studio/lti").press("Read it now").text
    assert enrolled_in(course, connected.context.number) == {"a", "e"}
    assert not any(member.has_left for member in members_of(course))
    text = owner.open("/studio/lti").text
    assert "1 student is no longer listed there" in text and "1004 (Student D)" in text


def test_a_listing_that_is_not_whole_makes_nobody_inactive(course, connected, lms, monkeypatch):
    lms.course.enrol("a", "Student A", "a@example.edu")
    roster_sync.sync_due(course)
    for span in ("READ_EVERY", "TRIED_AGAIN_AFTER"):
        monkeypatch.setattr(roster_sync, span, getattr(roster_sync, span) * 0)
    new = {"user_id": 9, "roles": ["Learner"], "given_name": "Student", "family_name": "N"}
    next_page = {"Link": f'<{lms.url}/courses/gone/members>; rel="next"'}
    for body, headers in [
        ({"members": [new]}, next_page),
        ({"members": [new], "context": {"id": "another"}}, {}),
        ({}, {}),
    ]:
        lms.refuse("roster", 200, times=1, body=body, headers=headers)
        roster_sync.sync_due(course)
        listing = roster_sync.listing_of(course, connected.context)
        assert listing.fault and listing.worked
        assert enrolled_in(course, connected.context.number) == {"a"}
        assert len(members_of(course)) == len(ROSTER)
    assert listing.fault in connected.studio.owner().open("/studio/lti").text

    lms.refuse("roster", 200, times=1, body={"members": [{"name": "No id"}, new]})
    roster_sync.sync_due(course)
    assert enrolled_in(course, connected.context.number) == {"a", "9"}
    assert members_of(course)[-1].name == "Student N"


def test_a_teacher_who_switches_role_waits_instead_of_joining_the_roster(course, connected, lms):
    lms.course.enrol("t", "Teacher T", role="Instructor")
    roster_sync.sync_due(course)
    lms.course.enrol("u", "Teacher U", role="Instructor")
    connected.launch("u", lms.course.add_activity({}))
    assert (
        enter(course, ("t", "Teacher T"), ("u", "Teacher U"), issuer=lms.issuer) == ["teacher"] * 2
    )
    assert "switched role" in connected.studio.owner().open("/studio/lti").text


def test_an_instructor_settles_who_waits(course, studio):
    people = [("a", "Student A"), ("c", "Student C"), ("x", "<b>X", "b@example.edu", "1002")]
    assert enter(course, *people, ("y", "Student Y", "", "1002"))[2:] == ["other name"] * 2
    page = studio.owner().open("/studio/lti")
    assert "<b>X" in page.text
    page = page.press("Match the 2").press("Match them").press("Add as a new", account="3")
    first, second, added = enter(course, *people)
    assert (first, second) == ("1001", "7") and added.startswith("lms-")
    assert student_of(course, "lms", "x").identifiers == {}

    assert "Waiting" not in page.press("Ignore").text
    page.staff.open("/studio/lti/people?find=ignored").press("Undo")
    page = page.staff.open("/studio/lti")
    assert "obody has the id" in page.press("Match", {"id": "404"}, account="4").refusal
    asked = page.press("Match", {"id": "1001"}, account="4")
    assert "already matched" in asked.doubts[0]
    asked.press("Match it anyway")
    assert enter(course, ("a",), ("y",)) == ["undone", "1001"]
    assert "has changed" in page.press("It is 1002").refusal
