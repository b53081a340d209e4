"""Telling which of an instructor's templates are too old to hold all that an exam has."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from autograde.exam.records import Header, Paper
from autograde.exam.store import Store
from autograde.markup.text import Markdown
from autograde.remedies import Message, Remedy


class _Template(NamedTuple):
    """A template of some `format`. Only a copy that has the `word` is recent enough."""

    format: str
    name: str
    word: str


# With an old copy of one of these, a key would be wrong or a picture missing.
_OF_STRUCTURE = (
    _Template("moodle", "moodle.xml", "q.kind"),
    _Template("canvas", "canvas/quiz.xml", "essay_question"),
    _Template("qti21", "qti21/item.xml", "gap.lines"),
    _Template("qti21", "qti21/manifest.xml", "pictures"),
    _Template("prairielearn", "prairielearn/question.html", "gap.lines"),
)
# With an old copy of one of these, the page only looks worse.
_OF_PAGES = (
    _Template("latex", "exam.tex", "head.lines"),
    _Template("html", "page.html", "head.lines"),
)
_UNUSABLE = "cannot hold your own questions or pictures, so ours was used in its place. "
_PLAINER = "may not show all that this exam has, such as its header, pictures or reasons. "


def review_templates(
    folder: Path, format: str, store: Store, papers: Sequence[Paper]
) -> tuple[list[str], list[str]]:
    """Return the names of the templates in `folder` that cannot be used, and the notices."""
    unusable, plainer = _old(_OF_STRUCTURE, folder, format), _old(_OF_PAGES, folder, format)
    if format not in ("latex", "json", "pdf") and _lacks(folder / "solution.html", "reasons"):
        plainer.append("solution.html")
    if not (unusable or plainer):
        return [], []
    questions = [posed for paper in papers for posed in store.issued(paper.number)]
    items = [item for posed in questions for item in posed.items]
    has_own = bool(store.pictures) or any(item.is_own for item in items)
    has_markdown = any(isinstance(text, Markdown) for posed in questions for text in posed.texts)
    if not has_own:
        unusable = []
    if not (has_own or has_markdown or store.exam.cover.header != Header()):
        plainer = []
    notices = [_notice(folder / name, _UNUSABLE) for name in unusable]
    return unusable, notices + [_notice(folder / name, _PLAINER) for name in plainer]


def _old(templates: Sequence[_Template], folder: Path, format: str) -> list[str]:
    own = [each for each in templates if each.format == format]
    return [each.name for each in own if _lacks(folder / each.name, each.word)]


def _lacks(template: Path, word: str) -> bool:
    return template.is_file() and word.encode() not in template.read_bytes()


def _notice(path: Path, cause: str) -> str:
    return Message(f"{path} is from an earlier release, and {cause}", Remedy.COPY_TEMPLATES)
