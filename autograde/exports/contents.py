"""What an export format is given to write: the variants, the templates, and a place for notices."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from hashlib import sha256

from autograde.exam.records import Cover, Printing
from autograde.exports.gaps import Abilities, Task, tasks_of
from autograde.exports.lost_marking import LOOSE_ROUNDING, lost_marking
from autograde.exports.templates import Templates
from autograde.exports.variants import QuestionGroup, Variant
from autograde.question.scoring_note import scoring_note
from autograde.remedies import Message, Remedy
from autograde.words import listed

_SLUG_TITLE_LENGTH = 30
_SLUG_FINGERPRINT_LENGTH = 6


@dataclass
class ExportContents:
    """All that is being exported. Templates know it as `bank`.

    `groups()` goes through the variants question by question, and `papers()` paper by paper.
    `mark` is a fingerprint, which is the same for the same questions and otherwise different.
    """

    cover: Cover
    printing: Printing
    templates: Templates
    groups: Callable[[], Iterator[QuestionGroup]]
    papers: Callable[[], Iterator[list[Variant]]]
    mark: str
    # The subjects of each notice, once each and in order.
    _notices: dict[str, dict[str, None]] = field(default_factory=dict)

    @property
    def slug(self) -> str:
        """A name for this export in files and identifiers, such as `quiz-1-9f3a2c`."""
        words = "-".join(re.findall(r"[a-z0-9]+", self.cover.title.lower()))
        title = words[:_SLUG_TITLE_LENGTH].strip("-") or "trees"
        return f"{title}-{sha256(self.mark.encode()).hexdigest()[:_SLUG_FINGERPRINT_LENGTH]}"

    def note(self, text: str, subject: str = "") -> None:
        """Tell the instructor, once, of something that the format cannot carry over.

        `subject` is the question or the column that it is about, if any.
        """
        self._notices.setdefault(text, {})[subject] = None

    def notices(self) -> list[str]:
        """Return each text that was noted, after all its subjects."""
        return [
            f"{listed(list(subjects))}: " + text if any(subjects) else text
            for text, subjects in self._notices.items()
        ]

    def tasks(self, variant: Variant, can: Abilities, *, has_penalties: bool = False) -> list[Task]:
        """Return the variant's items as controls, and note all the marking that this loses.

        `has_penalties` says that the system can take points off for a wrong choice.
        """
        posed, key, tasks = variant.question.posed, variant.question.key, []
        controls = tasks_of(variant.question, variant.code, can)
        for item, task in zip(posed.items, controls, strict=True):
            for loss in lost_marking(item, key, task, can, has_penalties=has_penalties):
                self.note(loss, f"{posed.id}.{item.name}")
            if has_penalties and task.gaps[0].is_penalised:
                task = task._replace(label=f"{task.label} {scoring_note(item)}")
            tasks.append(task)
        return tasks

    def note_loose_rounding(self, variant: Variant, tasks: list[Task]) -> None:
        """Note what is lost in a system that takes one interval for an entry, not each rounding."""
        for task in tasks:
            if task.gaps[0].roundings:
                self.note(LOOSE_ROUNDING, f"{variant.question.posed.id}.{task.name}")

    def stem(self, variant: Variant, source: str, part: str = "") -> str:
        """Return the HTML above a variant's items, or above one `part` that stands alone.

        `source` is the address of the variant's picture, or empty to show none.
        """
        source = source if variant.question.posed.figure else ""
        stem = self.templates.fragment(
            "stem.html", bank=self, v=variant.on_screen(), source=source, part=part
        )
        code = f"{variant.code}, part {part}" if part else variant.code
        if code not in stem:
            self.note(
                Message(
                    "Your stem.html leaves out the variant's code, which ",
                    Remedy.MARKING,
                    " needs.",
                )
            )
        return stem

    def solution(self, variant: Variant, prefix: str = "") -> str:
        """Return the worked solution as HTML. With a `prefix` for their names, it has pictures."""
        return self.templates.fragment("solution.html", v=variant.on_screen(), prefix=prefix)
