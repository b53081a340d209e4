"""A QTI 1.2 zip for Canvas: a pick-one group for each question, and an item for each variant.

Nothing links the draws of two groups, so all the parts of a variant go into one Canvas item. An
item has one type, which makes them all typed blanks or all drop-downs.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from markupsafe import Markup

from autograde.exports.contents import ExportContents
from autograde.exports.export_format import Format
from autograde.exports.gaps import Abilities, Gap, Option, Task, is_entry
from autograde.exports.output_files import write_text, zipped
from autograde.exports.variants import QuestionGroup, Variant
from autograde.question.model import Item
from autograde.tree.numbers import Number, plain

# What Canvas can score in an item of one part, of several typed blanks, and of several drop-downs.
_ONE_PART = Abilities(tied_choices=False, weighs_ticks=False)
_BLANKS = Abilities(tolerances=False, set_sizes=())
_DROPDOWNS = Abilities(numbers=False, set_sizes=(), tied_choices=False)

_FILES = "%24IMS-CC-FILEBASE%24/"


def _write(contents: ExportContents, path: Path) -> None:
    templates, quiz = contents.templates, f"quiz-{contents.slug}"
    images: list[str] = []
    points: list[Number] = []
    with zipped(path) as add, TemporaryDirectory() as scratch:

        def items(group: QuestionGroup) -> Iterator[dict[str, Any]]:
            points.append(group.points)
            for variant in group.variants:
                source = ""
                if variant.picture:
                    image = f"images/{variant.picture.name}"
                    add(image, variant.picture.data)
                    images.append(image)
                    source = _FILES + image
                yield _item(contents, variant, source)

        # The pictures go into the zip while the quiz is written, so it waits in a file of its own.
        body = Path(scratch, "quiz.xml")
        groups = ((group, items(group)) for group in contents.groups())
        write_text(
            body, templates.stream("canvas/quiz.xml", bank=contents, quiz=quiz, groups=groups)
        )
        add(f"{quiz}/{quiz}.xml", body)
        about = templates.fragment("instructions.html", bank=contents)
        meta = templates.fill(
            "canvas/meta.xml", bank=contents, quiz=quiz, points=sum(points), about=about
        )
        add(f"{quiz}/assessment_meta.xml", meta)
        add("imsmanifest.xml", templates.fill("canvas/manifest.xml", quiz=quiz, images=images))


def _item(contents: ExportContents, variant: Variant, source: str) -> dict[str, Any]:
    """Return what `canvas/quiz.xml` needs of a variant, whose picture is at `source`."""
    can = _abilities_for(variant)
    tasks = contents.tasks(variant, can)
    _note_losses(contents, variant, tasks, can)
    if can is _BLANKS:
        tasks = [_as_typed(task) for task in tasks]
    gaps = [gap for task in tasks for gap in task.gaps]
    if can is _ONE_PART:
        blanks, controls = [""], {gaps[0].part: Markup("")}
    else:
        blanks = [f"gap_{number}" for number in range(1, len(gaps) + 1)]
        controls = {gap.part: Markup(f"[{blank}]") for gap, blank in zip(gaps, blanks, strict=True)}
    parts = contents.templates.fragment("parts.html", tasks=tasks, gaps=controls)
    first = gaps[0]
    value, tolerance = Fraction(first.value or 0), Fraction(first.tolerance)
    return {
        "v": variant,
        "kind": _question_type(can, first),
        "text": f"{contents.stem(variant, source)} {parts}",
        "feedback": contents.solution(variant),
        "responses": [_response(gap, blank) for gap, blank in zip(gaps, blanks, strict=True)],
        "share": Fraction(100, len(gaps)),
        "value": first.value,
        "low": plain(value - tolerance),
        "high": plain(value + tolerance),
    }


def _abilities_for(variant: Variant) -> Abilities:
    """Choose among the three sorts of item. Blanks will do for numbers and for moves."""
    question = variant.question

    def can_be_typed(item: Item) -> bool:
        is_move = item.picks_one and not item.options
        return is_move or is_entry(question, item, _BLANKS)

    if len(question.posed.parts) == 1:
        return _ONE_PART
    return _BLANKS if all(map(can_be_typed, question.posed.items)) else _DROPDOWNS


def _question_type(can: Abilities, first: Gap) -> str:
    if can is _BLANKS:
        return "fill_in_multiple_blanks_question"
    if can is _DROPDOWNS:
        return "multiple_dropdowns_question"
    if not first.options:
        return "numerical_question"
    return "multiple_answers_question" if first.many else "multiple_choice_question"


def _response(gap: Gap, blank: str) -> dict[str, Any]:
    return {
        "blank": blank,
        "ident": f"response_{blank}" if blank else "response1",
        "options": gap.options,
        "first_right": gap.first_right if gap.options else None,
    }


def _note_losses(
    contents: ExportContents, variant: Variant, tasks: list[Task], can: Abilities
) -> None:
    gaps, notices = [gap for task in tasks for gap in task.gaps], []
    if can is _BLANKS:
        notices.append("Canvas compares these blanks as text, with the usual spellings listed.")
        if any(gap.roundings for gap in gaps):
            notices.append("Canvas knows the roundings of up to six places, and no longer.")
    if len({gap.points for gap in gaps}) > 1:
        notices.append("Canvas gives every part the same weight.")
    if can is _ONE_PART:
        contents.note_loose_rounding(variant, tasks)
        if gaps[0].many:
            notices.append("Canvas scores ticks by its own rule, which can reward ticking all.")
    for notice in notices:
        contents.note(notice, variant.question.posed.id)


def _as_typed(task: Task) -> Task:
    """Return the task as blanks. Canvas compares text, so their options are the right spellings."""
    is_move = bool(task.gaps[0].options)
    spellings_of = _move_spellings if is_move else _entry_spellings
    gaps = [
        replace(gap, options=tuple(Option(text, is_right=True) for text in spellings_of(gap)))
        for gap in task.gaps
    ]
    label = f"{task.label} Type the move's number." if is_move else task.label
    return task._replace(label=label, gaps=gaps)


def _move_spellings(gap: Gap) -> list[str]:
    spellings = []
    for option in gap.options:
        if option.is_right:
            _, _, number = option.label.rpartition(" ")
            spellings += [number, option.label, option.label.replace(" ", "")]
    return spellings


def _entry_spellings(gap: Gap) -> list[str]:
    numbers = [target.value for target in gap.targets]
    if "." in gap.value:
        numbers.append(gap.fraction or str(Fraction(gap.value)))
    return list(dict.fromkeys(text for number in numbers for text in _number_spellings(number)))


def _number_spellings(number: str) -> list[str]:
    digits = number.lstrip("-")
    unsigned = [digits]
    if "." in digits:
        unsigned += [f"{digits}0", f"{digits}00", digits.removeprefix("0")]
        # 7,333 could be thousands, so our own marking would not take it.
        if not re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", digits):
            unsigned.append(digits.replace(".", ","))
    elif "/" not in digits:
        unsigned += [f"{digits}.0", f"{digits}.00"]
    signs = ("-", "−", "- ") if number.startswith("-") else ("", "+")
    return [sign + text for sign in signs for text in unsigned]


FORMAT = Format(_write, ".zip", pictures="question", has_responses=True)
