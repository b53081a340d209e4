"""The class list, uploads and edits of the schedule, with no server."""

from pathlib import Path

import pytest

from autograde.errors import ExamError, TableError
from autograde.exam.records import Response, Source, now
from autograde.exam.schedule import Extension, Schedule
from autograde.online.class_list import ListedStudent, class_list, headcount, read_search
from autograde.online.schedule_edits import check_unchanged, schedule_fingerprint
from autograde.online.uploads import SEPARATE, as_a_version, keeping_upload, kept_name, kept_path

UPLOAD = Path("exam/uploads/0123456789ab/answers.csv")
OWN_NAME = "uploads/0123456789ab/answers.csv"


def statuses(store, moment=None):
    everyone = class_list(store, store.papers(), moment or now())
    return {listed.student: listed.status for listed in everyone}


def found(store, search):
    everyone = class_list(store, store.papers(), now())
    return [listed.student for listed in read_search(search).among(everyone)]


def sources(*names):
    return [Source(name, 1, number, "") for number, name in enumerate(names, 1)]


def test_a_students_status_follows_their_saves_and_files(store):
    store.sittings.add_save(1, {"q.value": "3"})
    assert statuses(store) == {"a": "started", "b": "not started"}
    store.sittings.add_event(1, "submit")
    store.add_load("answers.csv", "", [Response("answers.csv", 2, "b", 2, None, {"q.value": "3"})])
    assert statuses(store) == {"a": "submitted", "b": "answers loaded"}


def test_a_search_takes_a_status_whole_and_other_words_in_any_order(store):
    store.sittings.add_save(1, {"q.value": "3"})
    assert found(store, "Started") == ["a"]
    assert found(store, "B, student") == ["b"]
    assert found(store, "") == ["a", "b"]
    assert found(store, "student started") == ["a"]
    assert found(store, "not  started, student") == ["b"]
    accented = [ListedStudent("c", "O’Stüdent, Łø É", 3, "started")]
    for search in ("e lo ostudent", "O'STÜDENT started", "e\u0301"):
        assert read_search(search).among(accented) == accented


def test_time_is_up_by_each_students_own_clock_and_the_headcount_agrees(store):
    store.sittings.set_schedule(Schedule(minutes=30, attempts=2))
    store.sittings.add_event(1, "start", "2027-01-01T09:00:00+00:00")
    assert headcount(store) == (2, 1, 0, 0)
    store.sittings.add_event(2, "start", "2027-01-01T09:10:00+00:00")
    assert statuses(store, "2027-01-01T09:35:00+00:00") == {"a": "time is up", "b": "started"}
    store.sittings.add_event(2, "submit")
    store.appeals.add("b", "q.value", "Why?")
    assert headcount(store) == (2, 2, 1, 1)
    store.sittings.add_event(2, "reopen")
    assert headcount(store).submitted == 0
    assert store.attendance.progress() == {
        paper: store.sittings.progress(paper) for paper in (1, 2)
    }


def test_an_upload_stays_in_the_exams_folder_and_is_found_again(tmp_path):
    with keeping_upload(tmp_path, "../week 1.csv", b"data") as path:
        assert path.name == "_week 1.csv" and path.is_relative_to(tmp_path / "uploads")
    assert kept_path(tmp_path, kept_name(path)).read_bytes() == b"data"
    assert kept_path(tmp_path, "../exam.db") is None


@pytest.mark.parametrize("was_kept", [False, True])
def test_an_upload_that_is_no_table_is_removed_unless_it_was_kept_before(tmp_path, was_kept):
    if was_kept:
        with keeping_upload(tmp_path, "a.csv", b"data"):
            pass
    with pytest.raises(TableError), keeping_upload(tmp_path, "a.csv", b"data") as path:
        raise TableError("it is no table.")
    assert path.exists() == was_kept


@pytest.mark.parametrize(
    ("earlier", "chosen", "source", "is_presumed"),
    [
        (["one/other.csv"], "", OWN_NAME, False),
        (["one/answers.csv"], "", "one/answers.csv", True),
        (["one/answers.csv"], SEPARATE, OWN_NAME, False),
        (["one/answers.csv", "one/other.csv"], "one/other.csv", "one/other.csv", False),
    ],
)
def test_which_file_an_upload_is_a_version_of(earlier, chosen, source, is_presumed):
    file = as_a_version(UPLOAD, sources(*earlier), chosen)
    assert (file.source, file.is_presumed) == (source, is_presumed)


def test_a_separate_upload_of_the_same_file_gets_a_name_of_its_own():
    assert as_a_version(UPLOAD, sources(OWN_NAME), SEPARATE).source != OWN_NAME


@pytest.mark.parametrize(("chosen", "message"), [("", "2 stored files"), ("x", "not in the list")])
def test_an_upload_whose_earlier_file_is_in_doubt_is_refused(chosen, message):
    with pytest.raises(TableError, match=message):
        as_a_version(UPLOAD, sources("one/answers.csv", "two/answers.csv"), chosen)


def test_an_edit_is_refused_only_if_what_it_showed_has_changed():
    shown, extended = Schedule(), Schedule(extensions={"a": Extension(extra="30m")})
    for unaffected in (None, "b"):
        check_unchanged(extended, unaffected, schedule_fingerprint(shown, unaffected))
    for current, student in ((extended, "a"), (Schedule(attempts=2), None)):
        with pytest.raises(ExamError, match="changed elsewhere"):
            check_unchanged(current, student, schedule_fingerprint(shown, student))
