"""Reading the fields that the forms of several jobs share."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from flask import request
from werkzeug.datastructures import FileStorage

from autograde.course.jobs.folders import place_for_upload
from autograde.errors import CourseError, quote
from autograde.exam.records import PAPER_SIZES
from autograde.studio.tasks.printing import PageSettings
from autograde.web.forms import typed


def whole_number(name: str, label: str, least: int, most: int) -> int | None:
    """Return the number in a field, or None if it is empty."""
    if (text := typed(name)) is None:
        return None
    if not (re.fullmatch("[0-9]{1,9}", text) and least <= int(text) <= most):
        raise CourseError(
            f"“{label}” cannot be {quote(text)}. Give a whole number from {least} to {most:,}."
        )
    return int(text)


def one_of(name: str, offered: Sequence[str]) -> str:
    """Return the choice in a field, which must be one that was offered."""
    if (chosen := request.form.get(name, "")) not in offered:
        raise CourseError("That choice is not on offer. Choose again.")
    return chosen


def page_settings() -> PageSettings:
    """Return the fields of the macro `print_fields`."""
    return PageSettings(
        one_of("paper", list(PAPER_SIZES)),
        one_of("print_size", ["usual", "large"]) == "large",
        one_of("sides", ["one", "two"]) == "two",
    )


def chosen_files(name: str) -> list[FileStorage]:
    """Return the files that were chosen in a control."""
    return [file for file in request.files.getlist(name) if file.filename]


def saving(files: Sequence[FileStorage]) -> Callable[[Path], None]:
    """Return a function that puts these files among a job's inputs."""

    def fill(inputs: Path) -> None:
        for place, file in enumerate(files):
            file.save(place_for_upload(inputs, place, file.filename or ""))

    return fill
