"""The real server: what survives a kill, and what runs beside it."""

import http.client
import json
import sqlite3
import stat
import threading
from urllib.parse import urlsplit

from conftest import given, lines, refusal, run, serving

import autograde

QUIZ = given("[[3,5],[2,9]]", "value = 1")


def call(url, path, body=None):
    connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=30)
    try:
        connection.request("GET" if body is None else "POST", path, body and json.dumps(body))
        reply = connection.getresponse()
        return reply.status, reply.read()
    finally:
        connection.close()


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
