"""Starting a draft from a blueprint's file, with its pictures, banks and catalogue."""

from collections.abc import Mapping, Sequence
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from autograde.blueprint.blueprint_text import source_of
from autograde.blueprint.languages import language_code
from autograde.course.drafts import Draft, draft_in_the_making, plain_name
from autograde.course.starting import picture_names
from autograde.course.starting.started import BANKS, Started, with_key
from autograde.errors import AutogradeError, BlueprintError, CourseError, quote
from autograde.remedies import Message

MAX_FURTHER_FILES = 250

_LONGEST_SHOWN = 80


class GivenFile(NamedTuple):
    """A file as a browser sends it. Its name is never made a path."""

    name: str
    data: bytes

    @property
    def shown(self) -> str:
        return quote(self.name, _LONGEST_SHOWN)

    @property
    def stem(self) -> str:
        return PureWindowsPath(self.name).stem


def from_files(course_folder: Path, blueprint: GivenFile, further: Sequence[GivenFile]) -> Started:
    """Make a draft of a blueprint, even a faulty one. A further file that is unfit is left out."""
    if len(further) > MAX_FURTHER_FILES:
        raise CourseError(f"Send at most {MAX_FURTHER_FILES} further files.")
    text = source_of(blueprint.data, blueprint.shown).text
    if "\0" in text:
        raise CourseError(f"{blueprint.shown} is not text. Choose a blueprint, ending in .toml.")
    with draft_in_the_making(course_folder, blueprint.stem) as draft:
        sorter = _Sorter(draft)
        for file in further:
            # Someone who selects a whole folder's files sends the blueprint twice.
            if file.data != blueprint.data:
                sorter.take(file)
        fill(draft, text, sorter.banks, sorter.pictures)
        notices = sorter.notices + _about_banks(draft, has_banks=bool(sorter.banks))
    return Started(draft.name, notices)


def fill(draft: Draft, text: str, banks: Mapping[str, str], pictures: Mapping[str, str]) -> None:
    """Save a blueprint and its banks, which then name the files as the draft has them.

    `banks` has each bank's text by a name of ours. `pictures` has each stored name by the old one.
    """
    shown = set[str]().union(*map(picture_names.names_in, [text, *banks.values()]))
    stored = {path: pictures[old] for path, old in picture_names.matched(shown, pictures).items()}
    for name, bank in banks.items():
        draft.write_file(f"{BANKS}/{name}.toml", picture_names.renamed(bank, stored).encode())
        # A recipe's pictures are looked for beside its bank.
        for picture in {stored[path] for path in picture_names.names_in(bank) & stored.keys()}:
            draft.write_file(f"{BANKS}/{picture}", draft.pictures()[picture].read_bytes())
    text = picture_names.renamed(text, stored)
    draft.save(with_key(text, "banks", [BANKS]) if banks else text)


class _Sorter:
    """Takes each further file for what its ending says: a bank, a catalogue or a picture."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._seen: set[str] = set()
        self.banks: dict[str, str] = {}
        self.pictures: dict[str, str] = {}
        self.notices: list[str] = []

    def take(self, file: GivenFile) -> None:
        try:
            self._take(file)
        except AutogradeError as error:
            self.notices.append(Message("A file was left out: ", error.message))

    def _take(self, file: GivenFile) -> None:
        if file.name in self._seen:
            raise CourseError(f"two files are called {file.shown}, and only the first is used.")
        self._seen.add(file.name)
        match PureWindowsPath(file.name).suffix.lower():
            case ".toml":
                name = plain_name(file.stem, "bank")
                while name in self.banks:
                    name += "-2"
                self.banks[name] = source_of(file.data, file.shown).text
            case ".po":
                self._draft.write_file(f"{_language_of(file)}.po", file.data)
            case _:
                self.pictures[file.name] = self._draft.add_picture(file.name, file.data)


def _language_of(catalogue: GivenFile) -> str:
    """Return the code that a catalogue is named after, as Babel spells it."""
    try:
        return language_code(catalogue.stem.partition("@")[0])
    except BlueprintError:
        raise CourseError(
            f"{catalogue.shown} is not named after a language. Call it such as it.po or pt-BR.po."
        ) from None


def _about_banks(draft: Draft, *, has_banks: bool) -> list[str]:
    named = draft.unchecked_keys().get("banks")
    if has_banks and not named:
        return [f'Once the text is mended, it needs banks = ["{BANKS}"] to find your own recipes.']
    if named and not has_banks:
        return [
            "The blueprint names banks of your own, and none came with it. If it needs them, "
            "start again and choose their files too."
        ]
    return []
