"""The class report: one HTML file that loads nothing and runs no script."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache, partial
from textwrap import shorten

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from autograde.analysis import resemblance, statistics
from autograde.analysis.class_results import Analysis
from autograde.analysis.likely_mistakes import MistakeCount
from autograde.display.mistake_examples import Example
from autograde.display.part_names import place_namer, places_in
from autograde.exam.records import Cover, Paper
from autograde.language import current_language, say
from autograde.markup.html import to_html, to_inline_html
from autograde.markup.pictures import data_address
from autograde.markup.plain import to_plain
from autograde.question.lesson import Lesson
from autograde.question.model import Posed
from autograde.resources import data_folder
from autograde.tree.numbers import rounded
from autograde.words import counted, listed

# A longer table is cut short.
MOST_ROWS = 200
_MOST_WRONG_NUMBERS = 6
# So many common mistakes get an example, and with none so many parts are called missed most.
_MOST_TO_TEACH = 5
# The most characters of a question that a table's cell shows.
_LONGEST_WORDING = 110


def _number(value: float, places: int = 2) -> str:
    # Halves round as marks do, once the noise of floating point is gone.
    shown = float(rounded(Fraction(f"{value:.9f}"), places))
    return f"{shown:,}".removesuffix(".0").replace("-", "−")


def _percent(share: float, places: int = 1) -> str:
    if not places and 0 < share < 0.005:
        return "<1%"
    return f"{_number(100 * share, places)}%"


def _brief(text: str) -> Markup:
    """Return a text for a table's cell: as it is if that is one short line, and else cut short."""
    if len(text) > _LONGEST_WORDING or "\n" in text:
        text = shorten(to_plain(text), _LONGEST_WORDING, placeholder="…")
    return to_inline_html(text)


def mistakes_to_teach(analysis: Analysis) -> list[MistakeCount]:
    """Return the mistakes that the report leads with, the commonest first."""
    return [count for count in analysis.mistake_counts if count.is_common][:_MOST_TO_TEACH]


def _missed_most(analysis: Analysis) -> list[statistics.PartStatistics]:
    missed = [part for part in analysis.parts if round(part.facility, 9) < 1]
    return sorted(missed, key=lambda part: part.facility)[:_MOST_TO_TEACH]


def _title(mistake: str, lessons: Mapping[str, Lesson], habits: Mapping[str, str]) -> str:
    """Another package's mistake may have only a habit, or nothing but its name."""
    if mistake in lessons:
        return say(lessons[mistake].title)
    return f"The student {habits[mistake]}" if mistake in habits else mistake


def render_report(
    cover: Cover,
    analysis: Analysis,
    papers: Sequence[Paper],
    habits: Mapping[str, str],
    corrections: Sequence[object],
    pictures: Mapping[str, bytes] | None = None,
    *,
    lessons: Mapping[str, Lesson] | None = None,
    examples: Mapping[str, Example] | None = None,
    questions: Sequence[Posed] = (),
    navigation: str = "",
) -> str:
    """Return the class report as a page of HTML.

    `habits` says what a student with each mistake does. A correction has `number`, `change`,
    `reason`, `undone` and `students`. `pictures` are those that the exam's texts show.

    `lessons` and `examples` go by a mistake's name. They are for the class to see, so call this
    while speaking the exam's language. `questions` are any one paper's, by which parts are named.
    `navigation` is the HTML of a site's header, for a report that is served.
    """
    lessons = lessons or {}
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
        class_size=analysis.students + analysis.partly_marked,
        common=mistakes_to_teach(analysis),
        missed=_missed_most(analysis),
        titles={name: _title(name, lessons, habits) for name in analysis.mistakes},
        rules={name: say(lessons[name].rule) for name in analysis.mistakes if name in lessons},
        examples=examples or {},
        wordings={
            part.name: part.wording
            for part in analysis.parts
            if not (part.member or part.wording_varies)
        },
        language=current_language().code.replace("_", "-"),
        place_of=place_namer(questions),
        places_in=places_in,
        navigation=Markup(navigation),
        corrections=corrections,
        least_for_discrimination=statistics.LEAST_FOR_DISCRIMINATION,
        least_for_reliability=statistics.LEAST_FOR_RELIABILITY,
        least_for_comparison=statistics.LEAST_FOR_COMPARISON,
        most_wrong_numbers=_MOST_WRONG_NUMBERS,
        false_alarm=resemblance.FALSE_ALARM,
        most_rows=MOST_ROWS,
    )
