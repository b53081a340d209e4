"""The sender's process: when it starts, and that it is replaced, is alone, and ends."""

import os
import subprocess
import sys
from queue import SimpleQueue
from unittest.mock import patch

from autograde.course.jobs.folders import is_held, jobs_folder
from autograde.lti.sender import LOCK_NAME
from autograde.studio import sender_process

from support.lti_marks import Placed
from support.lti_studio import approve


def test_it_waits_for_a_platform_is_replaced_and_ends_with_the_studio(studio, lms, monkeypatch):
    started, popen = SimpleQueue(), subprocess.Popen

    def start(*arguments, **options):
        process = popen([sys.executable, "-S", "-c", "input()"], **options)
        started.put(process)
        return process

    assert not sender_process._is_needed(studio.folder)
    monkeypatch.setattr(sender_process, "SECONDS_BETWEEN_LOOKS", 0.02)
    with patch.object(subprocess, "Popen", start), sender_process.sender_beside(studio.folder):
        approve(studio.folder, lms)
        started.get(timeout=30).kill()
        second = started.get(timeout=30)
        assert second.poll() is None
    assert second.poll() is not None


def test_a_real_one_sends_under_its_lock_and_ends_when_the_studio_is_killed(connected):
    placed = Placed(connected, offer="feedback")
    placed.upload("a,3,1")
    placed.schedule(feedback="now")
    command = [*sender_process._COMMAND, str(connected.folder)]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=environment) as process:
        placed.lms.wait_until(lambda: placed.column.shown("a") == 30)
        assert is_held(jobs_folder(connected.folder) / LOCK_NAME)
        # This is all that it sees of a studio that is killed.
        process.stdin.close()
        assert process.wait(30) == 0
