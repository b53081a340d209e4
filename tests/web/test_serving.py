"""The real server: what survives a kill, and what runs beside it."""

import http.client
import io
import json
import re
import signal
import sqlite3
import stat
import subprocess
import sys
import threading
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

import psutil
import pytest
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

import autograde
from autograde.exam.schedule import Schedule
from autograde.exam.store import open_store

from support.commands import lines, refusal, run, serving
from support.exams import given

QUIZ = given("[[3,5],[2,9]]", "value = 1")


def send(url, path, body=None):
    """Send a request, and return the connection from which its reply can be read later."""
    connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=60)
    connection.request("GET" if body is None else "POST", path, body and json.dumps(body))
    return connection


def reply_to(connection):
    with closing(connection):
        reply = connection.getresponse()
        return reply.status, reply.read()


def call(url, path, body=None):
    return reply_to(send(url, path, body))


def test_every_acknowledged_answer_survives_a_kill_and_grading_runs_meanwhile(exam):
    made = exam(QUIZ, 12)
    acknowledged, enough = {}, threading.Semaphore(0)

    def student(url, link):
        for number in range(400):
            try:
                status, _ = call(
                    url, "/api" + urlsplit(link.url).path, {"answers": {"q.value": str(number)}}
                )
            except (OSError, http.client.HTTPException):
                return
            acknowledged[link.student] = (status, number)
            if number == 5:
                enough.release()

    with serving(made.folder) as (url, process):
        found = autograde.links(made.folder, url)
        threads = [threading.Thread(target=student, args=(url, link)) for link in found]
        for thread in threads:
            thread.start()
        assert all(enough.acquire(timeout=60) for _ in threads)
        assert len(made.grade()) == 12
        run("backup", made.folder, "--out", made.home / "copy")
        process.kill()
        for thread in threads:
            thread.join()
    assert len(lines("grade", made.home / "copy")) == 12
    with serving(made.folder) as (url, process):
        for link in found:
            saved = json.loads(call(url, "/api" + urlsplit(link.url).path)[1])["answers"]["q.value"]
            status, number = acknowledged[link.student]
            assert status == 200 and int(saved) in (number, number + 1)
    assert not (made.folder / "exam.db-wal").exists()


def test_the_secret_is_made_once_and_no_token_reaches_the_log(exam):
    made = exam(QUIZ)
    secret = made.folder / "instructor-secret"
    with serving(made.folder) as (url, process):
        first, token = secret.read_text(), autograde.links(made.folder, url)[0].url[-32:]
        assert stat.S_IMODE(secret.stat().st_mode) == 0o600
        assert "cannot listen" in refusal("serve", made.folder, "--port", urlsplit(url).port)
        assert secret.read_text() == first
        # A damaged paper makes the server log an error about this student's request.
        with sqlite3.connect(made.folder / "exam.db") as database:
            database.executescript(
                "DROP TRIGGER variants_no_update; UPDATE variants SET posed = x'00'"
            )
        database.close()
        assert call(url, f"/p/{token}")[0] == 500
        process.log.seek(0)
        log = process.log.read()
    assert "/p/<token> failed" in log and token not in log and first.strip() not in log


def paths(made, url):
    return [urlsplit(link.url).path for link in autograde.links(made.folder, url)]


def close_next_second(made):
    """Close the exam at the first whole second after this moment, and wait until then."""
    closes = datetime.now(UTC).replace(microsecond=0) + timedelta(seconds=1)
    autograde.schedule(made.folder, closes=closes.isoformat(), feedback="close")
    time.sleep(max(0, closes.timestamp() - time.time()) + 0.05)


def test_saves_that_wait_past_the_close_count_and_no_later_look_misses_them(exam):
    made = exam(QUIZ, 50)
    with serving(made.folder) as (url, _), open_store(made.folder) as store:
        pages = paths(made, url)
        with store.transaction():
            saves = [send(url, f"/api{page}", {"answers": {"q.value": "3"}}) for page in pages]
            assert call(url, "/healthz")[0] == call(url, "/static/paper.js")[0] == 200
            closes = datetime.now(UTC).replace(microsecond=0) + timedelta(seconds=2)
            store.sittings.set_schedule(Schedule(closes=closes.isoformat(), feedback="close"))
            time.sleep(closes.timestamp() - time.time() + 0.05)
            looks = [send(url, f"/api{pages[-1]}{end}") for end in ("", "/feedback")]
            late = send(url, f"/api{pages[0]}", {"answers": {"q.value": "9"}})
        assert {reply_to(save)[0] for save in saves} == {200}
        paper, feedback = (json.loads(reply_to(look)[1]) for look in looks)
        assert (paper["state"], paper["answers"]) == ("closed", {"q.value": "3"})
        assert (feedback["score"], reply_to(late)[0]) == (1, 403)
    assert list(made.scores().values()) == [1] * 50


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells when data arrived")
def test_a_save_that_a_stalled_server_reads_after_the_close_counts(exam):
    made = exam(QUIZ)
    with serving(made.folder) as (url, process):
        first, second = paths(made, url)
        process.send_signal(signal.SIGSTOP)
        try:
            in_time = send(url, f"/api{first}", {"answers": {"q.value": "3"}})
            time.sleep(0.05)
            close_next_second(made)
            late = send(url, f"/api{second}", {"answers": {"q.value": "3"}})
        finally:
            process.send_signal(signal.SIGCONT)
        assert [reply_to(in_time)[0], reply_to(late)[0]] == [200, 403]


def test_a_stuck_instructor_page_holds_up_nothing_else_and_workers_come_and_go(exam):
    made = exam(QUIZ)
    with serving(made.folder) as (url, process):
        server, page = psutil.Process(process.pid), paths(made, url)[0]
        assert call(url, "/instructor/login")[0] == 200
        [worker] = server.children()
        assert worker.nice() > server.nice()
        worker.suspend()
        try:
            stuck = send(url, "/instructor/login")
            assert call(url, f"/api{page}", {"answers": {"q.value": "3"}})[0] == 200
            for path in (page, "/practice", "/instructor/login"):
                assert call(url, path)[0] == 200
        finally:
            worker.kill()
        assert reply_to(stuck)[0] == 503
        for idle in server.children():
            idle.kill()
            while idle.status() != psutil.STATUS_ZOMBIE or idle.num_threads() > 1:
                time.sleep(0.01)
        assert call(url, page)[0] == 200
        workers = [child for child in server.children() if is_working(child)]
        process.kill()
        deadline = time.monotonic() + 30
        while any(map(is_working, workers)) and time.monotonic() < deadline:
            time.sleep(0.05)
        assert workers and not any(map(is_working, workers))


def is_working(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_limit_is_shared_by_the_server_and_its_workers(exam):
    with serving(exam(QUIZ).folder) as (url, _):
        assert call(url, "/p/wrong")[0] == 404
        statuses = [call(url, path)[0] for path in ("/api/p/wrong", "/p/wrong") * 31]
        assert statuses == [404] * 59 + [429] * 3


def test_a_worker_takes_a_large_upload_behind_a_proxy_and_ends_with_the_server(exam):
    made = exam(QUIZ)
    with serving(made.folder, "--behind-proxy") as (url, _):
        headers = {"X-Forwarded-Proto": "https", "X-Forwarded-For": "192.0.2.1"}

        def visit(method, path, form):
            boundary, content = encode_multipart(form)
            kind = {"Content-Type": f"multipart/form-data; boundary={boundary}"}
            with closing(http.client.HTTPConnection(urlsplit(url).netloc, timeout=60)) as client:
                client.request(method, f"/instructor{path}", content, headers | kind)
                reply = client.getresponse()
                return reply.getheader("Set-Cookie"), reply.read().decode()

        secret = (made.folder / "instructor-secret").read_text()
        cookie, _ = visit("POST", "/login", {"secret": secret})
        assert "Secure" in cookie
        headers["Cookie"] = cookie.partition(";")[0]
        csrf = re.search(r'name="csrf" value="([^"]+)"', visit("GET", "", {})[1])[1]
        table = FileStorage(io.BytesIO(b"student,q.value\na,3\n" + b"\n" * 600_000), "answers.csv")
        visit("POST", "/upload", {"csrf": csrf, "table": table})
    assert not (made.folder / "exam.db-wal").exists()
    assert made.scores() == {"a": 1}


def serve_without_room(folder, most_bytes):
    """Run `serve` as on a disk where no file can grow past a size, and return its message."""
    resource = pytest.importorskip("resource")
    done = subprocess.run(
        [sys.executable, "-m", "autograde", "serve", folder, "--port", "0"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes)),
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert done.returncode == 1 and "Traceback" not in done.stderr
    return done.stderr


def test_serving_on_a_full_disk_is_refused_and_works_once_there_is_room(exam):
    made = exam(QUIZ)
    assert "Check that the disk has room" in serve_without_room(made.folder, 0)
    with serving(made.folder) as (url, _):
        assert call(url, "/healthz")[0] == 200


@pytest.mark.parametrize("was_killed", [False, True])
def test_serving_a_read_only_folder_is_refused(exam, monkeypatch, was_killed):
    made, connect = exam(QUIZ), sqlite3.connect
    with open_store(made.folder) as store:
        store.share(was_killed)

    # Permissions do not bind root, who runs tests in a container.
    def read_only(address, **options):
        return connect(address.replace("mode=rw", "mode=ro"), **options)

    monkeypatch.setattr(sqlite3, "connect", read_only)
    assert "the folder can be written" in refusal("serve", made.folder, "--port", 0)
