"""Running a command and measuring it together with every process that it starts."""

import os
import resource
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

BLUEPRINT = Path(__file__).resolve().with_name("exam.toml")
AUTOGRADE = [sys.executable, "-m", "autograde"]
# An installed package has its bytecode cached, so a checkout is allowed to cache it too.
_ENVIRONMENT = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}


class Cost(NamedTuple):
    """`megabytes` is the peak of the summed resident memory, as far as samples show it."""

    cpu: float
    wall: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.cpu:7.2f} CPU-s {self.wall:7.2f} s {self.megabytes:5.0f} MB"


def _cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(command: list[str | Path], folder: Path) -> Cost:
    """The system leaves out the time of a process that nobody waits for, so it is sampled too."""
    cpu, start, peak, sampled = _cpu_of_children(), time.perf_counter(), 0, {}
    with (folder / "log.txt").open("w") as log:
        process = psutil.Popen(
            command, cwd=folder, env=_ENVIRONMENT, stdout=log, stderr=subprocess.STDOUT
        )
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
                sampled |= {member.pid: sum(member.cpu_times()[:2]) for member in family}
            # Sampling takes a twelfth of a core, which a long job would miss.
            time.sleep(0.05 if time.perf_counter() - start < 60 else 0.5)
    if process.returncode:
        sys.exit(f"{command} failed:\n{(folder / 'log.txt').read_text()[-3000:]}")
    cpu = max(_cpu_of_children() - cpu, sum(sampled.values()))
    return Cost(cpu, time.perf_counter() - start, peak / 1e6)


def build(papers: int, out: str, folder: Path, blueprint: Path = BLUEPRINT) -> Cost:
    options = ["--papers", str(papers), "--seed", "benchmark", "--out", out]
    return measure([*AUTOGRADE, "build", blueprint, *options], folder)
