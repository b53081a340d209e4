"""The class report: one HTML file that loads nothing and runs no script."""

from collections.abc import Mapping, Sequence

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from autograde.analysis import resemblance, statistics
from autograde.analysis.class_results import Analysis
from autograde.exam.records import Cover, Paper
from autograde.resources import data_folder
from autograde.words import counted, listed

# A longer table is cut short.
MOST_ROWS = 200


def _number(value: float, places: int = 2) -> str:
    # With `z`, a value that rounds to zero has no minus sign.
    return f"{value:z,.{places}f}".rstrip("0").rstrip(".").replace("-", "−")


def render_report(
    cover: Cover,
    analysis: Analysis,
    papers: Sequence[Paper],
    habits: Mapping[str, str],
    corrections: Sequence[object],
) -> str:
    """Return the class report as a page of HTML.

    `habits` says what a student with each mistake does. A correction has `number`, `change`,
    `reason`, `undone` and `students`.
    """
    environment = Environment(
        loader=FileSystemLoader(data_folder("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"number": _number, "counted": counted, "listed": listed}
    return environment.get_template("report.html").render(
        cover=cover,
        analysis=analysis,
        papers=papers,
        names={paper.student: paper.name for paper in papers},
        habits=habits,
        corrections=corrections,
        least_for_discrimination=statistics.LEAST_FOR_DISCRIMINATION,
        least_for_reliability=statistics.LEAST_FOR_RELIABILITY,
        false_alarm=resemblance.FALSE_ALARM,
        most_rows=MOST_ROWS,
    )
