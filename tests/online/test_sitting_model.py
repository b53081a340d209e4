"""Random sittings and changes of schedule, against a plain model of what docs/timed.md promises."""

import time
from contextlib import suppress
from dataclasses import dataclass
from math import inf
from random import Random

from autograde.exam.schedule import Schedule
from autograde.exam.sittings import stamp
from autograde.exam.store import open_store
from autograde.online import attempts
from autograde.online.answers import Answers
from autograde.online.refusals import Refusal
from autograde.online.saves import prepare_save
from autograde.online.visibility import reveal_solutions, visible_questions

from support.exams import AIMA, given

NOW = time.time()
CHOICES = {
    "opens": [0, 0, 0, 15],
    "closes": [40, 100, inf],
    "minutes": [10, 20, 40],
    "per_cent": [0, 50],
    "attempts": [1, 2, 3],
    "feedback": ["held", "submit", "submit"],
}
ACTIONS = ["start", "save", "save", "submit", "again", "key", "schedule"]


def at(minute):
    return "" if minute == inf else stamp(NOW + 60 * minute)


@dataclass
class Model:
    """One student's timed paper. Times are in minutes."""

    opens: int
    closes: float
    minutes: int
    per_cent: int
    attempts: int
    feedback: str
    begun: int = 0
    started: int = 0
    is_submitted: bool = False
    has_seen_key: bool = False
    answer: str | None = None

    def schedule(self):
        extra = {"a": f"{self.per_cent}%"} if self.per_cent else {}
        times = (at(self.opens), at(self.closes))
        return Schedule(
            *times, self.attempts, self.feedback, minutes=self.minutes, course_extra=extra
        )

    def place(self, now):
        """Return the state, whether questions are sent, and what is shown of the marks."""
        extra = self.minutes * self.per_cent / 100
        is_shut = self.has_seen_key or now >= self.closes + extra
        if now < self.opens:
            return "early", False, "nothing"
        if not self.begun:
            return "closed" if is_shut else "ready", False, "nothing"
        if not (is_shut or self.is_submitted or now >= self.started + self.minutes + extra):
            return "open", True, "nothing"
        shows = "solution" if is_shut or self.begun >= self.attempts else "marks"
        state = "submitted" if self.is_submitted else "closed"
        return state, True, "nothing" if self.feedback == "held" else shows

    def act(self, action, now):
        state, _, shows = self.place(now)
        is_shut = self.has_seen_key or now >= self.closes + self.minutes * self.per_cent / 100
        has_another = state in ("submitted", "closed") and 0 < self.begun < self.attempts
        if (action, state) == ("start", "ready") or (
            action == "again" and has_another and not is_shut
        ):
            self.begun, self.started, self.is_submitted = self.begun + 1, now, False
        elif (action, state) == ("save", "open"):
            self.answer = str(now)
        elif (action, state) == ("submit", "open"):
            self.is_submitted = True
        elif (action, shows) == ("key", "solution"):
            self.has_seen_key = True


def act(store, paper, questions, action, now):
    arrived = NOW + 60 * now
    typed = Answers({"q.value": str(now)} if action == "save" else {})
    save = prepare_save(paper, questions, typed, arrived)
    actions = {
        "start": lambda: attempts.start_paper(store, paper, arrived),
        "save": lambda: attempts.save_answers(store, save),
        "submit": lambda: attempts.submit_paper(store, save),
        "again": lambda: attempts.reopen_paper(store, save),
        "key": lambda: reveal_solutions(store, paper, arrived),
    }
    with suppress(Refusal):
        actions[action]()


def sit(store, random):
    """Yield each place that a random sitting passes through, once the model agrees with it."""
    paper, questions = store.paper(1), store.issued(1)
    model, now = Model(**{name: random.choice(each) for name, each in CHOICES.items()}), 5
    for action in ["schedule", *random.choices(ACTIONS, k=25)]:
        if action == "schedule":
            name = random.choice(list(CHOICES))
            setattr(model, name, random.choice(CHOICES[name]))
            store.sittings.set_schedule(model.schedule())
        else:
            model.act(action, now)
            act(store, paper, questions, action, now)
        now += random.choice([0, 0, 5, 10])
        place = attempts.standing_at(store, paper, NOW + 60 * now)
        found = (place.state, bool(visible_questions(store, paper, place)), place.shows)
        assert found == model.place(now), (action, now, model)
        assert attempts.saved_answers(store, paper).get("q.value") == model.answer
        yield found


def test_random_sittings_go_as_the_model_says(exam):
    seen = set()
    with open_store(exam(given(AIMA, "value = 1")).folder) as store:
        for seed in range(100):
            with store.transaction(keep=False):
                seen.update(sit(store, Random(seed)))
    assert len(seen) == 10
