"""Backing up a whole course."""

from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path
from threading import Event

from autograde.course.backup import backup

from support.commands import refusal, run
from support.roster import home_of, offer, paper_links, quiz, store_roster
from support.studio import studio_in
from support.term import sat


def test_a_course_is_copied_while_students_save(studio, tmp_path):
    owner, folder, copy = studio.owner(), quiz(studio, "quiz"), tmp_path / "copy"
    store_roster(owner)
    offer(owner, "quiz", "online")
    files = ["drafts/next/exam.toml", "quiz/scans/1.jpg", "quiz/uploads/0a/answers.csv"]
    for name in files:
        (studio.folder / name).parent.mkdir(parents=True)
        (studio.folder / name).write_text(name)
    (folder / "exam.db").chmod(0o640)
    home = home_of(studio, "a")
    [link], acknowledged, has_begun, is_copied = paper_links(home), [], Event(), Event()

    def keep_saving():
        client = studio.visitor().client
        for value in count():
            reply = client.post(f"/api{link}", json={"answers": {"q.value": str(value)}})
            has_begun.set()
            assert reply.status_code == 200
            acknowledged.append(value)
            if is_copied.is_set():
                return

    with ThreadPoolExecutor() as pool:
        saving = pool.submit(keep_saving)
        has_begun.wait()
        before = max(acknowledged, default=0)
        try:
            run("backup", studio.folder, "--out", copy)
        finally:
            is_copied.set()
        saving.result()

    assert [(copy / name).read_text() for name in files] == files
    modes = [(copy / name).stat().st_mode & 0o777 for name in ("", "course.db", "quiz/exam.db")]
    assert modes == [0o700, 0o600, 0o640]
    assert not list(copy.rglob("*.db-*"))
    with studio_in(copy) as restored:
        visitor = restored.visitor()
        assert paper_links(visitor.open(home.path)) == [link]
        assert int(visitor.client.get(f"/api{link}").json["answers"]["q.value"]) >= before
        visitor.client._cookies = owner.client._cookies
        assert "Student B" in visitor.open("/studio/students").text


def test_a_backup_is_whole_or_absent(studio, tmp_path):
    folder, copies = quiz(studio, "quiz"), tmp_path / "copies"
    assert "inside the course" in refusal("backup", studio.folder, "--out", folder / "copy")
    assert "already exists" in refusal("backup", studio.folder, "--out", tmp_path)
    (folder / "exam.db").write_bytes((folder / "exam.db").read_bytes()[:-5000])
    assert "is damaged" in refusal("backup", studio.folder, "--out", copies / "copy")
    assert list(copies.iterdir()) == []


def test_an_upload_with_a_databases_name_is_only_a_file(studio, tmp_path):
    upload = Path("quiz/uploads/0a1b/exam.db")
    sat(studio.folder / "quiz", {})
    (studio.folder / upload).parent.mkdir(parents=True)
    (studio.folder / upload).write_text("student,q.value")
    backup(studio.folder, tmp_path / "copy")
    assert (tmp_path / "copy" / upload).read_text() == "student,q.value"
