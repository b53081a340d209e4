"""The class report: one HTML file that loads nothing and runs no script."""

from collections.abc import Mapping, Sequence
from functools import cache, partial
from textwrap import shorten

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from autograde.analysis import resemblance, statistics
from autograde.analysis.class_results import Analysis
from autograde.exam.records import Cover, Paper
from autograde.markup.html import to_html, to_inline_html
from autograde.markup.pictures import data_address
from autograde.markup.plain import to_plain
from autograde.resources import data_folder
from autograde.words import counted, listed

# A longer table is cut short.
MOST_ROWS = 200
_MOST_WRONG_NUMBERS = 6
# The most characters of a question that a table's cell shows.
_LONGEST_WORDING = 110


def _number(value: float, places: int = 2) -> str:
    # With `z`, a value that rounds to zero has no minus sign.
    return f"{value:z,.{places}f}".rstrip("0").rstrip(".").replace("-", "−")


def _percent(share: float) -> str:
    return f"{_number(100 * share, 1)}%"


def _brief(text: str) -> Markup:
    """Return a text for a table's cell: as it is if that is one short line, and else cut short."""
    if len(text) > _LONGEST_WORDING or "\n" in text:
        text = shorten(to_plain(text), _LONGEST_WORDING, placeholder="…")
    return to_inline_html(text)


def render_report(
    cover: Cover,
    analysis: Analysis,
    papers: Sequence[Paper],
    habits: Mapping[str, str],
    corrections: Sequence[object],
    pictures: Mapping[str, bytes] | None = None,
) -> str:
    """Return the class report as a page of HTML.

    `habits` says what a student with each mistake does. A correction has `number`, `change`,
    `reason`, `undone` and `students`. `pictures` are those that the exam's texts show.
    """
    address = cache(lambda name: data_address(pictures[name])) if pictures else None
    environment = Environment(
        loader=FileSystemLoader(data_folder("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "number": _number,
        "counted": counted,
        "listed": listed,
        "percent": _percent,
        "plain": to_plain,
        "brief": _brief,
        "blocks": partial(to_html, picture_address=address),
        "inline": partial(to_inline_html, picture_address=address),
    }
    return environment.get_template("report.html").render(
        cover=cover,
        analysis=analysis,
        papers=papers,
        names={paper.student: paper.name for paper in papers},
        habits=habits,
        corrections=corrections,
        least_for_discrimination=statistics.LEAST_FOR_DISCRIMINATION,
        least_for_reliability=statistics.LEAST_FOR_RELIABILITY,
        least_for_comparison=statistics.LEAST_FOR_COMPARISON,
        most_wrong_numbers=_MOST_WRONG_NUMBERS,
        false_alarm=resemblance.FALSE_ALARM,
        most_rows=MOST_ROWS,
    )
