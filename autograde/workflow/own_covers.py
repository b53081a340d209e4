"""Giving some papers, such as make-ups, their own title, date and time allowed."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass

from msgspec.structs import replace

from autograde.errors import ExamError, at, quote
from autograde.exam.covers import OwnCover
from autograde.exam.records import Paper
from autograde.exam.store import Store
from autograde.markup.text import Markdown

MAX_CHARACTERS = 200


@dataclass(frozen=True)
class CoverChange:
    """New texts for some papers. None keeps what a paper has, and "" gives it the exam's again."""

    title: str | None = None
    date: str | None = None
    time_allowed: str | None = None

    @property
    def given(self) -> dict[str, str]:
        """The texts that are to change, by their names."""
        return {name: text.strip() for name, text in asdict(self).items() if text is not None}

    def check(self, store: Store) -> None:
        """Refuse a text that this exam could not print."""
        for name, text in self.given.items():
            with at("the " + name.replace("_", " ")):
                if len(text) > MAX_CHARACTERS:
                    raise ExamError(
                        f"it is over the limit of {MAX_CHARACTERS} characters. Shorten it."
                    )
                if store.exam.cover.is_markdown:
                    _check_markup(store, text)

    def store_for(self, store: Store, papers: Iterable[Paper]) -> None:
        """Store the change for each paper that it alters. Call it inside a transaction."""
        if not (given := self.given):
            return
        for paper in papers:
            before = store.covers.own(paper.number) or OwnCover()
            if (after := replace(before, **given)) != before:
                store.covers.add(paper.number, after)


def _check_markup(store: Store, text: str) -> None:
    from autograde.markup.checks import check_markdown
    from autograde.markup.pictures import picture_names

    check_markdown(Markdown(text))
    for name in picture_names(Markdown(text)):
        if name not in store.pictures:
            raise ExamError(f"the exam holds no picture {quote(name)}. Leave it out.")
