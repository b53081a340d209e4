"""What a class's marks add up to."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, median, pstdev

from autograde.analysis.resemblance import Resemblance, Resemblances
from autograde.analysis.statistics import PartStatistics, cronbach_alpha, histogram, part_statistics
from autograde.grading.marker import Marker
from autograde.responses.collation import Finding


@dataclass(frozen=True)
class Analysis:
    """The figures of the class report.

    `mistakes` counts, for each mistake, the students who made it in each question.

    The students in `awaiting` have parts that wait for a person, and are in none of the figures.
    """

    students: int
    most: float
    mean: float
    median: float
    deviation: float
    histogram: list[tuple[float, float, int]]
    parts: list[PartStatistics]
    reliability: float | None
    reliability_by_question: float | None
    mistakes: dict[str, Counter[str]]
    students_by_mistake: Counter[str]
    resemblances: list[Resemblance]
    findings: list[Finding]
    awaiting: Sequence[str] = ()


def analyse(marker: Marker) -> Analysis:
    """Mark the class, and work out its figures.

    With nobody fully marked, the figures are 0. Each item counts as one score.
    """
    resemblances = Resemblances()
    for paper in marker.papers:
        resemblances.add_paper(paper.number, marker.keys(paper.number))
    scores: dict[str, list[float]] = {}
    points: dict[str, float] = {}
    totals: list[float] = []
    mistakes: dict[str, Counter[str]] = {}
    by_mistake: Counter[str] = Counter()
    awaiting: list[str] = []
    for marks in marker.students():
        if marks.awaiting:
            awaiting.append(marks.student)
            continue
        questions = marks.variants(marker.keys)
        resemblances.add_student(marks, questions)
        totals.append(float(marks.score))
        made = set()
        for posed, _ in questions:
            for item in posed.items:
                parts = [marks.parts[f"{posed.id}.{part}"] for part in item.parts]
                name = f"{posed.id}.{item.name}"
                scores.setdefault(name, []).append(sum(float(part.score) for part in parts))
                points[name] = max(points.get(name, 0), sum(float(part.max) for part in parts))
                made |= {(mistake, posed.id) for part in parts for mistake in part.mistakes}
        for mistake, question in sorted(made):
            mistakes.setdefault(mistake, Counter())[question] += 1
        by_mistake.update(sorted({mistake for mistake, _ in made}))

    scores = {name: column for name, column in scores.items() if points[name]}
    by_question: dict[str, list[list[float]]] = {}
    for name, column in scores.items():
        by_question.setdefault(name.partition(".")[0], []).append(column)
    question_scores = [list(map(sum, zip(*parts, strict=True))) for parts in by_question.values()]
    most = round(sum(points.values()), 9)
    return Analysis(
        students=len(totals),
        most=most,
        mean=fmean(totals or [0]),
        median=median(totals or [0]),
        deviation=pstdev(totals or [0]),
        histogram=histogram(totals, most) if totals else [],
        parts=[part_statistics(name, points[name], scores[name], totals) for name in scores],
        reliability=cronbach_alpha(list(scores.values())),
        reliability_by_question=cronbach_alpha(question_scores),
        mistakes=mistakes,
        students_by_mistake=by_mistake,
        resemblances=resemblances.found(),
        findings=marker.findings,
        awaiting=awaiting,
    )
