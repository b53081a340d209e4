"""What an export format is given: each question's variants, one after another."""

import re
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import sha256
from math import lcm
from pathlib import Path
from shutil import copyfileobj
from typing import Any, Literal, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from msgspec import structs

from autograde.display.solution_text import (
    in_words,
    right_answer,
    solved_views,
    working_sentences,
)
from autograde.drawing.figure import draw_within
from autograde.drawing.png import to_png
from autograde.exam.records import Cover, Paper, Printing
from autograde.exports.gap_wording import for_screen
from autograde.exports.gaps import Abilities, Task, tasks_of
from autograde.exports.templates import Templates
from autograde.question.model import Item, Question, View
from autograde.question.scoring_note import scoring_note
from autograde.tree.figure import Figure, Overlay
from autograde.tree.numbers import Number, exact
from autograde.words import listed

MAX_PICTURE_BYTES = 29_000
SCREEN_WIDTH = 640
_EMPTY_BOX_ROOM = 4

Pictures = Literal["none", "question", "solution"]


class Png(NamedTuple):
    """`width` is in CSS pixels, and `alt` is the picture in words."""

    name: str
    data: bytes
    width: int
    alt: str

    @property
    def base64(self) -> str:
        return b64encode(self.data).decode()


def _png(name: str, figure: Figure, marks: Overlay | None) -> Png:
    picture = draw_within(figure, marks, SCREEN_WIDTH)
    data = to_png(picture, MAX_PICTURE_BYTES)
    return Png(f"{name}.png", data, round(1.15 * picture.width), in_words(figure, marks))


def _with_plain_boxes(figure: Figure) -> Figure:
    """On paper a node's box has room for the longest answer, which a picture need not show."""
    if figure.estimates:
        return figure
    return structs.replace(figure, room=min(figure.room, _EMPTY_BOX_ROOM))


@dataclass
class Variant:
    """One question on one paper. `picture` and `solved` are drawn only if the format needs them."""

    code: str
    paper: Paper
    question: Question
    picture: Png | None = None
    solved: list[Png] = field(default_factory=list)

    def draw(self, pictures: Pictures) -> None:
        if pictures != "none":
            figure = _with_plain_boxes(self.question.posed.figure)
            self.picture = _png(f"tree-{self.name}", figure, None)
        if pictures == "solution":
            views = enumerate(self.views, 1)
            self.solved = [_png(f"solved-{self.name}-{n}", v.figure, v.marks) for n, v in views]

    def on_screen(self) -> "Variant":
        """The same variant, worded for a learning system."""
        return replace(self, question=for_screen(self.question))

    @property
    def name(self) -> str:
        """The code, fit for a file's name or an identifier."""
        return self.code.lower()

    @property
    def title(self) -> str:
        return self.question.posed.title

    @property
    def texts(self) -> tuple[str, ...]:
        return self.question.posed.texts

    @property
    def points(self) -> Number:
        return sum(exact(item.points) for item in self.question.posed.items)

    @property
    def views(self) -> list[View]:
        return solved_views(self.question)

    def answer(self, item: Item) -> str:
        """The key of one item, for a person to read."""
        texts = [right_answer(self.question, item, part) for part in item.parts]
        if item.parts == (item.name,):
            return texts[0]
        return "; ".join(
            f"{p.partition('-')[0]}: {t}" for p, t in zip(item.parts, texts, strict=True)
        )

    @cached_property
    def working(self) -> list[str]:
        return working_sentences(self.question)


class QuestionGroup(NamedTuple):
    """One question of the blueprint, numbered from 1. Its variants can be gone through once."""

    number: int
    id: str
    title: str
    points: Number
    variants: Iterable[Variant]


@dataclass
class ExportContents:
    """`groups` goes question by question, and `papers` paper by paper."""

    cover: Cover
    printing: Printing
    templates: Templates
    groups: Callable[[], Iterator[QuestionGroup]]
    papers: Callable[[], Iterator[list[Variant]]]
    # The same for the same questions, and otherwise different.
    mark: str
    _notices: dict[str, dict[str, None]] = field(default_factory=dict)

    @property
    def slug(self) -> str:
        """A name for the bank in files and identifiers."""
        words = re.findall(r"[a-z0-9]+", self.cover.title.lower())
        digest = sha256(self.mark.encode()).hexdigest()[:6]
        return f"{'-'.join(words)[:30].strip('-') or 'trees'}-{digest}"

    def note(self, text: str, subject: str = "") -> None:
        """Tell the instructor, once, of something that the format cannot carry over."""
        self._notices.setdefault(text, {})[subject] = None

    def notices(self) -> list[str]:
        return [
            f"{listed(list(subjects))}: {text}" if any(subjects) else text
            for text, subjects in self._notices.items()
        ]

    def tasks(self, variant: Variant, can: Abilities, *, has_penalties: bool = False) -> list[Task]:
        """The variant's parts as controls, with a note of all the marking that this loses."""
        posed, key = variant.question.posed, variant.question.key
        tasks = tasks_of(variant.question, variant.code, can)
        for position, (task, item) in enumerate(zip(tasks, posed.items, strict=True)):
            column, gap = f"{posed.id}.{item.name}", task.gaps[0]
            if gap.is_penalised and has_penalties:
                tasks[position] = task._replace(label=f"{task.label} {scoring_note(item)}")
            if task.is_converted:
                self.note("turned into a choice, so it can be guessed.", column)
                if item.name in key.checks:
                    self.note("only one answer that works is offered.", column)
                elif item.field.can_be_nearly_right:
                    self.note("a nearly right choice earns nothing there.", column)
            if item.rule != "partial" and (gap.many or item.parts[1:]):
                self.note("may earn partial marks there, though the blueprint gives none.", column)
            if gap.many and not can.weighs_ticks and not gap.is_strict:
                self.note("“None” beside right ticks may keep some marks there.", column)
            if gap.is_penalised and not has_penalties:
                self.note("a wrong choice costs nothing there.", column)
            if (
                item.rule == "partial"
                and exact(item.follow_through)
                and key.backups.keys() & item.parts
            ):
                self.note("no follow-through there.", column)
        return tasks

    def note_loose_rounding(self, variant: Variant, tasks: list[Task]) -> None:
        """For a system that is given one interval for an entry, and not each rounding."""
        for task in tasks:
            if task.gaps[0].roundings:
                self.note(
                    "every correct rounding is right there, but so is any other number within half "
                    "a unit of the last place that is asked for.",
                    f"{variant.question.posed.id}.{task.name}",
                )

    def stem(self, variant: Variant, source: str, part: str = "") -> str:
        """The HTML above a variant's parts. `source` is where its picture is found."""
        stem = self.templates.fragment(
            "stem.html", bank=self, v=variant.on_screen(), source=source, part=part
        )
        if variant.code + (part and f", part {part}") not in stem:
            self.note("Your stem.html leaves out the variant's code, which `grade` needs.")
        return stem

    def solution(self, variant: Variant, prefix: str = "") -> str:
        """The worked solution as HTML, with its pictures if they are found under `prefix`."""
        return self.templates.fragment("solution.html", v=variant.on_screen(), prefix=prefix)


class Format(NamedTuple):
    """`write` fills a file, or with no `suffix` a folder. `most` limits the number of questions."""

    write: Callable[[ExportContents, Path], None]
    suffix: str
    pictures: Pictures = "none"
    most: int | None = None


def write_text(path: Path, chunks: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(chunks)


@contextmanager
def zipped(path: Path) -> Iterator[Callable[[str, Any], None]]:
    """Gives a function that adds bytes, text or a file. The same entries give the same zip."""
    with ZipFile(path, "w") as archive:

        def add(name: str, content: bytes | str | Path) -> None:
            entry = ZipInfo(name)
            entry.compress_type = ZIP_STORED if isinstance(content, bytes) else ZIP_DEFLATED
            entry.external_attr = 0o644 << 16
            if not isinstance(content, Path):
                archive.writestr(entry, content)
                return
            entry.file_size = content.stat().st_size
            with content.open("rb") as source, archive.open(entry, "w") as target:
                copyfileobj(source, target)

        yield add


def whole_weights(tasks: list[Task]) -> dict[str, int]:
    """Each part's points, all multiplied by the least number that makes them whole."""
    points = {gap.part: gap.points for task in tasks for gap in task.gaps}
    scale = lcm(*(worth.denominator for worth in points.values()))
    return {part: int(worth * scale) for part, worth in points.items()}
