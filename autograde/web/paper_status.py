"""What a student is told of their paper: its JSON, and how long a new sitting would last."""

from datetime import datetime
from typing import Any, NamedTuple

from autograde.display.question_json import posed_json
from autograde.exam.records import Paper, now
from autograde.exam.schedule import Schedule, Standing
from autograde.exam.store import Store
from autograde.exam.uncounted import Uncounted
from autograde.language import say, say_counted
from autograde.online.answers import unreadable
from autograde.online.attempts import saved_answers
from autograde.online.visibility import cover_for, visible_questions
from autograde.web.page_language import language_tag


class TimeOffered(NamedTuple):
    """The `length` of a sitting that starts now, in words, and whether the close shortens it."""

    length: str
    is_cut_short: bool


def time_offered(schedule: Schedule, student: str, moment: str) -> TimeOffered:
    """Return how long a student would have if they started at this moment."""
    ends = schedule.deadline_for(student, moment) or moment
    seconds = int((datetime.fromisoformat(ends) - datetime.fromisoformat(moment)).total_seconds())
    is_cut_short = seconds < schedule.seconds_for(student)
    if seconds < 60:
        return TimeOffered(say("less than a minute"), is_cut_short)
    minutes = str(seconds // 60) if is_cut_short else f"{seconds // 6 / 10:g}"
    return TimeOffered(say_counted("{count} minute", "{count} minutes", minutes), is_cut_short)


def status_json(store: Store, paper: Paper, place: Standing) -> dict[str, Any]:
    """Return what an open page needs to tell whether it is out of date."""
    schedule = store.sittings.schedule()
    status: dict[str, Any] = {
        "state": place.state,
        "now": now(),
        "opens": schedule.opens or None,
        "closes": place.closes or None,
        "attempts_left": place.attempts_left,
        "feedback": place.shows,
        "revision": store.sittings.revision(paper.number, place),
    }
    if schedule.minutes and not schedule.on_paper:
        status["sitting"] = {
            "seconds": schedule.seconds_for(paper.student),
            "until": schedule.closes_for(paper.student) or None,
        }
    if schedule.mock:
        status["mock"] = True
    return status


def entries_of(
    store: Store, paper: Paper, place: Standing
) -> tuple[dict[str, str], list[Uncounted]]:
    """Return the answers that count and those that do not. A sealed paper names no part."""
    if place.is_sealed:
        return {}, []
    return saved_answers(store, paper), store.uncounted.of(paper.number)


def paper_json(store: Store, paper: Paper, place: Standing) -> dict[str, Any]:
    """Return the paper from what was posed and what the student typed, so it can hold no key."""
    questions = visible_questions(store, paper, place)
    answers, set_aside = entries_of(store, paper, place)
    cover = cover_for(store, paper)
    status = status_json(store, paper, place)
    if "mock" in status and not place.is_sealed:
        status["palette"] = store.palettes.of(paper.number)._asdict()
    return status | {
        "title": cover.title,
        "subtitle": cover.subtitle,
        "instructions": cover.instructions,
        "markup": "markdown" if cover.is_markdown else "plain",
        "language": language_tag(),
        "header": {
            "lines": cover.header.lines,
            "logo": cover.header.logo,
            "date": cover.header.date,
            "time_allowed": cover.header.time_allowed,
        },
        "student": paper.student,
        "name": paper.name,
        "paper": paper.code,
        "questions": [posed_json(posed) for posed in questions],
        "answers": answers,
        "unreadable": unreadable(answers, questions),
        "uncounted": [entry._asdict() for entry in set_aside],
    }
