"""Jobs: their turns, their endings, and what is left when a process dies."""

import errno
import os
import signal
import time

import pytest

from autograde.course.jobs import control, runner
from autograde.course.jobs.folders import folder_of, studio_presence
from autograde.course.jobs.records import job_numbered, jobs_of
from autograde.course.store import open_course, start_course
from autograde.errors import CourseError
from autograde.web.remedies import for_page

from support.jobs import Copy, give


@pytest.fixture
def course(tmp_path):
    start_course(tmp_path / "course")
    with open_course(tmp_path / "course") as opened:
        yield opened


def start(course, exam=None, waits=False):
    return control.start(course, "Copy", Copy(waits), "Owner", exam=exam, fill=give)


def once(course, number, holds):
    for _ in range(3000):
        if holds(job := job_numbered(course, number)):
            return job
        time.sleep(0.02)
    raise AssertionError(job)


def test_a_killed_job_says_so_and_runs_again_but_none_outlives_the_studio(course):
    with studio_presence(course.folder):
        number = start(course, waits=True)
        os.kill(pid := once(course, number, lambda job: job.done).done, signal.SIGKILL)
        assert once(course, number, lambda job: not job.is_live).state == "interrupted"
        control.run_again(course, number, "Owner")
        pid = once(course, number, lambda job: job.done not in (0, pid)).done
        assert os.getpriority(os.PRIO_PROCESS, pid) > os.getpriority(os.PRIO_PROCESS, 0)
        assert os.getsid(pid) != os.getsid(0)
    assert once(course, number, lambda job: not job.is_live).state == "interrupted"
    assert (folder_of(course.folder, number).inputs / "given.txt").read_text() == "given"


def test_a_running_job_can_be_cancelled(course):
    with studio_presence(course.folder):
        number = start(course, waits=True)
        once(course, number, lambda job: job.done)
        control.cancel(course, number)
        assert once(course, number, lambda job: not job.is_live).state == "cancelled"


def test_a_few_run_at_once_and_those_of_one_exam_take_turns(course, held_jobs):
    numbers = [start(course, exam) for exam in (1, 1, 2, None, None)]

    def states():
        return [runner.take_turn(course, n) or job_numbered(course, n) for n in numbers[::-1]][::-1]

    assert [job.state[0] for job in states()] == list("rqrrq")
    held_jobs[numbers[0]].close()
    assert [job.state[0] for job in states()] == list("irrrq")


def test_the_queue_has_a_limit_and_a_waiting_twin_is_joined(course, held_jobs, monkeypatch):
    monkeypatch.setattr(control, "MOST_LIVE", 2)
    first, twin = (control.start(course, "Copy", Copy(), "Owner") for _ in range(2))
    assert first == twin != start(course)
    with pytest.raises(CourseError, match="the limit"):
        start(course)


def test_old_jobs_go_with_their_files(course, quick_jobs, monkeypatch):
    monkeypatch.setattr(control, "MOST_KEPT", 2)
    numbers = [start(course) for _ in range(4)]
    assert [job.number for job in jobs_of(course)] == numbers[:0:-1]
    course.db.execute("UPDATE jobs SET started = '2001' WHERE number != ?", (numbers[-1],))
    control.clear_old(course)
    assert [n for n in numbers if folder_of(course.folder, n).path.exists()] == numbers[-1:]


def test_the_page_of_an_interrupted_job_runs_it_again(studio, held_jobs, monkeypatch):
    owner = studio.owner()
    assert "No jobs yet" in owner.open("/studio/jobs").text
    with open_course(studio.folder) as course:
        path = f"/studio/jobs/{start(course)}"
    assert "Waiting for its turn" in owner.open(path).text
    held_jobs[1].close()
    page = owner.open(path)
    assert "Interrupted" in page.text and owner.client.get(path + "/progress").text == ""
    monkeypatch.setattr(control, "launch", runner.run)
    assert page.press("Run again").warnings == ["given.txt is short."]
    with owner.client.get(path + "/files/copy.txt") as reply:
        assert reply.text == "given"
    assert owner.client.get(path + "/files/running").status_code == 404


@pytest.mark.parametrize(
    ("error", "said"),
    [
        (OSError(errno.ENOSPC, "No space left"), "Free some space"),
        (OSError(errno.ENOENT, "No such file"), "moved or deleted"),
        (KeyError(), "a fault in"),
    ],
)
def test_a_failure_is_told(course, quick_jobs, monkeypatch, error, said):
    def fail(task, work):
        raise error

    monkeypatch.setattr(Copy, "run", fail)
    job = job_numbered(course, start(course))
    assert job.can_run_again and said in for_page(job.ending.text.message)
