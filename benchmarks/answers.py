"""How long one answer takes from typed text to a mark, for every field, at worst.

    python benchmarks/answers.py [FUZZED ANSWERS FOR EACH PART]

It fails if any takes over 50 ms of CPU time. Each is timed with empty caches, after the parsers
have been loaded. One that seems slow is timed again, since a pause may be the machine's.
"""

import sys
import time
from collections import defaultdict
from pathlib import Path
from random import Random
from statistics import median
from typing import NamedTuple

from autograde.grading.scoring import mark_question
from autograde.parsing import formulas, functions, ranges
from autograde.question import answers
from autograde.question.model import Question

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))
from support import fake_answers

LIMIT_MS = 50
_RETIMED_FROM_MS = 5
_CACHES = [
    function
    for module in (answers, formulas, functions, ranges)
    for name, function in vars(module).items()
    if hasattr(function, "cache_clear") and name != "_parser"
]


class Timing(NamedTuple):
    milliseconds: float
    text: str


def _once(question: Question, part: str, text: str) -> float:
    for cache in _CACHES:
        cache.cache_clear()
    start = time.process_time()
    mark_question(question.posed, question.key, {part: text})
    return 1000 * (time.process_time() - start)


def timed(question: Question, part: str, text: str) -> Timing:
    milliseconds = _once(question, part, text)
    if milliseconds > _RETIMED_FROM_MS:
        milliseconds = median(_once(question, part, text) for _ in range(3))
    return Timing(milliseconds, text)


def main(fuzzed_each: int) -> None:
    rng = Random(0)
    fuzzed, costly = defaultdict(list), defaultdict(list)
    aimed_at = set()
    for question in fake_answers.questions(1):
        for item in question.posed.items:
            field, part = type(item.field).__struct_config__.tag, item.parts[0]
            for _ in range(fuzzed_each):
                text = fake_answers.fuzzed_answer(question, item, part, rng)
                fuzzed[field].append(timed(question, part, text))
            if item.field not in aimed_at:
                aimed_at.add(item.field)
                for text in fake_answers.costly_answers(item.field, question.key.accepted[part][0]):
                    costly[field].append(timed(question, part, text))

    print(f"{'field':10}{'fuzzed':>8}{'median':>9}{'worst':>9}{'costly':>8}{'worst':>9}  slowest")
    for field, timings in fuzzed.items():
        usual = median(timing.milliseconds for timing in timings)
        print(
            f"{field:10}{len(timings):8,}{usual:6.2f} ms{max(timings).milliseconds:6.1f} ms"
            f"{len(costly[field]):8,}{max(costly[field]).milliseconds:6.1f} ms"
            f"  {max(timings + costly[field]).text[:50]!a}"
        )
    worst = max(max(timings) for timings in (*fuzzed.values(), *costly.values()))
    if worst.milliseconds > LIMIT_MS:
        sys.exit(f"An answer took {worst.milliseconds:.0f} ms, over the limit of {LIMIT_MS} ms.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 300)
