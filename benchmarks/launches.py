"""300 launches from a learning system in 10 seconds: by students with papers, and by latecomers.

Give another number of launches to try fewer. Each is whole: the login, the check of its cookie, the
signed launch and the paper's page. The students and the tests' platform run in this process, on
loopback and on the same cores as the studio. Every stage is bounded in time.
"""

import asyncio
import re
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import parse_qsl, urlencode, urlsplit

from browsers import HOST, Browser
from measure import BLUEPRINT
from servers import cpu_seconds, free_port, running

import autograde
from autograde.course.exams import shelf_of
from autograde.course.offers import set_offer
from autograde.course.roster import add_students
from autograde.course.store import open_course, start_course
from autograde.exam.reading import identity_of, read_store
from autograde.tables.roster import read_roster

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))

from support.lti_platform import Tool, running_lms
from support.lti_studio import approve, connect

LAUNCHES = 300
SECONDS = 10
# A launch's token lasts this long, so one that takes longer has failed.
LONGEST_LAUNCH = 60


def enrol(lms, number):
    return lms.course.enrol(
        str(number), f"Student {number}", f"s{number}@example.edu", f"s{number}"
    )


def set_up(scratch, lms, students):
    """Make a course whose exam is online, with a paper for each student. Return its activity."""
    folder, roster = scratch / "course", scratch / "roster.csv"
    users = [enrol(lms, number) for number in range(students)]
    rows = [f"{user.number},{user.name},{user.email}\n" for user in users]
    roster.write_text("".join(["id,name,email\n", *rows]))
    start_course(folder)
    autograde.build(BLUEPRINT, folder / "exam", roster=roster, seed="benchmark")
    with open_course(folder) as course:
        with course.transaction():
            add_students(course, read_roster(roster).students)
        [exam] = shelf_of(course).exams
        set_offer(course, exam, "online", lambda doubts: None)
    connect(folder, approve(folder, lms), lms.course)
    with read_store(folder / "exam") as store:
        return lms.course.add_activity({"exam": identity_of(store)}, identity_of(store))


def wait_for_roster(folder, students):
    """Wait until the studio has fetched the roster, as it has long before an exam."""
    end = time.monotonic() + LONGEST_LAUNCH
    with open_course(folder) as course:
        while course.db.execute("SELECT count(*) FROM lti_users").fetchone()[0] < students:
            if time.monotonic() > end:
                sys.exit("The studio did not fetch the roster.")
            time.sleep(0.2)


def location_in(reply):
    assert reply.status == 303, reply
    return re.search(r"Location: (\S+)", reply.head)[1]


async def launch(browser, lms, user, activity):
    login = urlencode(lms.login_form(user.sub, activity))
    check = location_in(await browser.call("POST", "/lti/login", login))
    authorization = location_in(await browser.call("GET", check))
    _, fields = lms.authorize(dict(parse_qsl(urlsplit(authorization).query)))
    page = await browser.visit("POST", "/lti/launch", urlencode(fields))
    assert 'name="q1.value"' in page and re.search(rf"{user.name}\b", page), "not their paper"


async def stage(name, server, port, activity, numbers):
    """Spread these students' launches evenly over the time. Return how many failed."""
    lms, waits, faults = activity.course.lms, [], []

    async def arrive(number, delay):
        await asyncio.sleep(delay)
        browser = Browser(port)
        try:
            async with asyncio.timeout(LONGEST_LAUNCH):
                await launch(browser, lms, enrol(lms, number), activity)
            waits.append(time.perf_counter() - start - delay)
        except (AssertionError, OSError, EOFError) as fault:
            faults.append(fault)
        browser.close()

    cpu, start, gap = cpu_seconds(server), time.perf_counter(), SECONDS / len(numbers)
    await asyncio.gather(*(arrive(number, place * gap) for place, number in enumerate(numbers)))
    took, cost = time.perf_counter() - start, 1000 * (cpu_seconds(server) - cpu) / len(numbers)
    print(
        f"{name}: {len(waits)} of {len(numbers)} succeeded in {took:.1f} s, {cost:.0f} CPU-ms each"
    )
    if waits:
        p50, p99 = (sorted(waits)[int(share * (len(waits) - 1))] for share in (0.5, 0.99))
        print(f"  median {p50:.3f} s, p99 {p99:.3f} s, longest {max(waits):.3f} s", flush=True)
    if faults:
        print(f"  the first failure: {faults[0]!r:.2000}", flush=True)
    return len(faults)


def main():
    count = int(sys.argv[1]) if sys.argv[1:] else LAUNCHES
    stages = {"students with papers": range(count), "latecomers": range(count, 2 * count)}
    with TemporaryDirectory() as scratch, running_lms() as lms:
        folder, port = Path(scratch, "course"), free_port()
        lms.tool = Tool.at(f"http://{HOST}:{port}")
        activity = set_up(Path(scratch), lms, count)
        with open_course(folder) as course:
            course.change_setting("address", f"http://{HOST}:{port}")
        with running("studio", folder, port) as (server, _):
            wait_for_roster(folder, count)
            failures = sum(
                asyncio.run(stage(name, server, port, activity, numbers))
                for name, numbers in stages.items()
            )
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
