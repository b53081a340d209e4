"""The class list, uploads and edits of the schedule, with no server."""

from pathlib import Path

import pytest

from autograde.errors import ExamError, TableError
from autograde.exam.records import Response, Source
from autograde.exam.schedule import Extension, Schedule
from autograde.grading.marker import Marker
from autograde.online.class_list import class_list
from autograde.online.schedule_edits import check_unchanged, schedule_fingerprint
from autograde.online.uploads import SEPARATE, as_a_version, keeping_upload, kept_name, kept_path

UPLOAD = Path("exam/uploads/0123456789ab/answers.csv")
OWN_NAME = "uploads/0123456789ab/answers.csv"


def statuses(store):
    return {listed.student: listed.status for listed in class_list(store, Marker(store))}


def found(store, search):
    return [listed.student for listed in class_list(store, Marker(store)) if listed.matches(search)]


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
