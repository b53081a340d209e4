"""The record that describes an export format, whether it is ours or another package's."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from autograde.exports.contents import ExportContents
from autograde.exports.pictures import Pictures


class Format(NamedTuple):
    """An export format.

    `write` is given the contents and a path, at which it makes a file. `suffix` is that file's
    usual ending, such as `.xml`. If it is empty, the path is an empty folder to fill.
    `pictures` says which pictures are drawn for each variant beforehand.
    `most` is the limit on the number of variants in all, if there is one.
    `has_responses` says that the system's report of responses can be marked here. The instructor
    is then told if the export leaves no exam folder to mark them with.
    `has_essays` and `has_markdown` say that another package's format deals with written parts and
    with Markdown. If an exam has what it does not deal with, the instructor is told.
    """

    write: Callable[[ExportContents, Path], None]
    suffix: str
    pictures: Pictures = "none"
    most: int | None = None
    has_responses: bool = False
    has_essays: bool = False
    has_markdown: bool = False
