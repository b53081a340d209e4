"""A QTI 1.2 zip for Canvas: a pick-one group for each question, and an item for each tree.

Nothing links the draws of two groups, so all the parts of a tree go into one item. An item has
one type, which makes them all typed blanks or all drop-downs.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from markupsafe import Markup

from autograde.exports.contents import ExportContents, Format, Variant, write_text, zipped
from autograde.exports.gaps import Abilities, Gap, Option, Task, tasks_of
from autograde.tree.numbers import plain

_ALONE = Abilities(tied_choices=False, weighs_ticks=False)
_BLANKS = Abilities(tolerances=False, set_sizes=())
_DROPDOWNS = Abilities(numbers=False, set_sizes=(), tied_choices=False)


def _spellings(gap: Gap) -> list[str]:
    """Canvas compares a blank as text, so each usual way to write the answer is listed."""
    if gap.options:
        moves = [label for label, is_right in gap.options if is_right]
        return [text for move in moves for text in (move.split()[-1], move, move.replace(" ", ""))]
    numbers = [target.value for target in gap.targets]
    if "." in gap.value:
        numbers.append(gap.fraction or str(Fraction(gap.value)))
    return list(dict.fromkeys(text for number in numbers for text in _number_spellings(number)))


def _number_spellings(number: str) -> list[str]:
    size = number.lstrip("-")
    sizes = [size]
    if "." in size:
        sizes += [f"{size}0", f"{size}00", size.removeprefix("0")]
        # 7,333 could be thousands, so `grade` would not take it.
        if not re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", size):
            sizes.append(size.replace(".", ","))
    elif "/" not in size:
        sizes += [f"{size}.0", f"{size}.00"]
    signs = ("-", "−", "- ") if number.startswith("-") else ("", "+")
    return [sign + text for sign in signs for text in sizes]


def _form(variant: Variant) -> tuple[str, Abilities]:
    posed = variant.question.posed
    if len(posed.parts) == 1:
        return "", _ALONE
    tasks = zip(tasks_of(variant.question, variant.code, _BLANKS), posed.items, strict=True)
    is_typed = all(
        not task.gaps[0].options or (item.picks_one and not item.options) for task, item in tasks
    )
    if is_typed:
        return "fill_in_multiple_blanks_question", _BLANKS
    return "multiple_dropdowns_question", _DROPDOWNS


def _hinted(task: Task) -> Task:
    hint = " Type the move's number." if task.gaps[0].options else ""
    return task._replace(label=task.label + hint)


def _item(bank: ExportContents, variant: Variant) -> dict[str, Any]:
    assert variant.picture
    kind, can = _form(variant)
    tasks = bank.tasks(variant, can)
    gaps = [gap for task in tasks for gap in task.gaps]
    first, question = gaps[0], variant.question.posed.id
    blanks = {gap.part: f"gap_{n}" for n, gap in enumerate(gaps, 1)} if kind else {}
    if can is _BLANKS:
        tasks = [_hinted(task) for task in tasks]
        gaps = [replace(g, options=tuple(Option(t, True) for t in _spellings(g))) for g in gaps]
        bank.note(
            "Canvas compares these blanks as text, with the usual spellings listed.", question
        )
        if any(gap.roundings for gap in gaps):
            bank.note("Canvas knows the roundings of up to six places, and no longer.", question)
    if len({gap.points for gap in gaps}) > 1:
        bank.note("Canvas gives every part the same weight.", question)
    if not kind:
        pick = "multiple_answers_question" if first.many else "multiple_choice_question"
        kind = pick if first.options else "numerical_question"
        bank.note_loose_rounding(variant, tasks)
        if first.many:
            bank.note(
                "Canvas scores ticks by its own rule, which can reward ticking all.", question
            )
    source = f"%24IMS-CC-FILEBASE%24/images/{variant.picture.name}"
    marks = {gap.part: Markup(f"[{blanks[gap.part]}]" if blanks else "") for gap in gaps}
    parts = bank.templates.fragment("parts.html", tasks=tasks, gaps=marks)
    value, slack = Fraction(first.value or 0), Fraction(first.tolerance)
    return {
        "v": variant,
        "kind": kind,
        "text": f"{bank.stem(variant, source)} {parts}",
        "feedback": bank.solution(variant),
        "responses": [
            {
                "blank": blank,
                "ident": f"response_{blank}" if blank else "response1",
                "options": gap.options,
                "first_right": gap.options and gap.first_right,
            }
            for blank, gap in zip(blanks.values() or [""], gaps, strict=True)
        ],
        "share": Fraction(100, len(gaps)),
        "value": first.value,
        "low": plain(value - slack),
        "high": plain(value + slack),
    }


def _write(bank: ExportContents, path: Path) -> None:
    quiz, images, points = f"quiz-{bank.slug}", list[str](), list[Any]()

    def items(variants: Any, add: Callable[[str, Any], None]) -> Iterator[dict[str, Any]]:
        for variant in variants:
            images.append(f"images/{variant.picture.name}")
            add(images[-1], variant.picture.data)
            yield _item(bank, variant)

    def groups(add: Callable[[str, Any], None]) -> Iterator[Any]:
        for group in bank.groups():
            points.append(group.points)
            yield group, items(group.variants, add)

    fill = bank.templates.fill
    with zipped(path) as add, TemporaryDirectory() as scratch:
        body = Path(scratch, "quiz.xml")
        write_text(
            body, bank.templates.stream("canvas/quiz.xml", bank=bank, quiz=quiz, groups=groups(add))
        )
        add(f"{quiz}/{quiz}.xml", body)
        about = bank.templates.fragment("instructions.html", bank=bank)
        add(
            f"{quiz}/assessment_meta.xml",
            fill("canvas/meta.xml", bank=bank, quiz=quiz, points=sum(points), about=about),
        )
        add("imsmanifest.xml", fill("canvas/manifest.xml", quiz=quiz, images=images))


FORMAT = Format(_write, ".zip", "question")
