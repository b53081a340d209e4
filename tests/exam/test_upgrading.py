"""An exam that the released version graded and corrected keeps its marks, whatever is run again."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from support.commands import lines, refusal, rows, run
from support.paths import DATA

# As that version marked them. b and wrong.csv are withdrawn, and marker.csv amends a.
MARKS = {"a": 3, "d": 2, "e": 2, "f": 0}


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(DATA / "graded-in-format-2", tmp_path / "exam")


def scores(folder, *names):
    marked = lines("grade", folder, *(folder / name for name in names))
    return {line["student"]: line["score"] for line in marked}


def test_rows_that_were_misordered_keep_their_mark_and_go_to_review(folder):
    assert scores(folder) == scores(folder, "zones.csv") == MARKS
    [entry] = rows(folder / "review.csv")
    assert (entry["student"], entry["line"]) == ("d", "2") and "line 3" in entry["cause"]
    table = folder / "zones.csv"
    table.write_text(table.read_text().replace("2026-01-29 10:00 CET,d,3\n", ""))
    assert (scores(folder, "zones.csv"), rows(folder / "review.csv")) == (MARKS | {"d": 0}, [])


def test_times_that_are_now_read_undo_no_withdrawal_or_amendment(folder):
    # The later of f's two rows comes first, under a header that was not known.
    for _ in range(2):
        assert scores(folder, "form.csv", "wrong.csv") == MARKS | {"f": 3}
    table = folder / "form.csv"
    table.write_text(table.read_text().replace("a,9,1", "a,9,2"))
    assert scores(folder, "form.csv")["a"] == 2


def test_a_withdrawn_file_that_is_changed_is_said_to_count_again(folder):
    (folder / "wrong.csv").write_text("student,q.value\ng,3\n")
    assert "counts again" in run("grade", folder, folder / "wrong.csv").stderr
    assert scores(folder) == MARKS | {"g": 2}


def test_an_older_exam_that_cannot_be_written_can_still_be_read(folder, tmp_path, monkeypatch):
    # Permissions do not stop root, so the file is opened as one without the right to write.
    connect, before = sqlite3.connect, (folder / "exam.db").read_bytes()

    def read_only(address, **options):
        return connect(str(address).replace("?mode=rw", "?mode=ro"), **options)

    monkeypatch.setattr(sqlite3, "connect", read_only)
    assert {line["student"]: line["score"] for line in lines("grade", folder, "--dry-run")} == MARKS
    assert len(lines("history", folder)) == 2
    run("report", folder, "--out", tmp_path / "report.html")
    run("backup", folder, "--out", tmp_path / "copy")
    assert "readonly" in refusal("correct", "undo", folder)
    assert (folder / "exam.db").read_bytes() == before


def test_an_earlier_release_that_is_still_running_stores_no_scan_after_an_upgrade(tmp_path):
    folder = shutil.copytree(DATA / "format-2", tmp_path / "exam")
    note = "INSERT INTO scan_notes VALUES (NULL, 'now', 1, 'id', '001')"
    with closing(sqlite3.connect(folder / "exam.db", isolation_level=None)) as earlier_release:
        earlier_release.execute(note)
        run("history", folder)
        with pytest.raises(sqlite3.OperationalError, match="restart_with_the_newer_autograde"):
            earlier_release.execute(note)
