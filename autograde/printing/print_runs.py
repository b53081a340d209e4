"""Writing PDFs of stored papers: one file for the printer, or one for each student."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias
from uuid import UUID, uuid4

from msgspec.structs import replace

from autograde.display.spreadsheets import key_row, write_key_rows
from autograde.drawing.pdf import write_pdf
from autograde.drawing.pdf_join import append_pdfs, join_pdfs
from autograde.drawing.scene import Picture
from autograde.errors import ExamError, quote, suggest
from autograde.exam.records import PAPER_SIZES, Paper, Printing
from autograde.exam.store import Store, open_store
from autograde.files import AnyPath, replacing, scratch_folder
from autograde.language import speaking
from autograde.markup.text import Markdown
from autograde.parallel import Progress, batches, chunked, in_order
from autograde.printing.heading import plain_title
from autograde.printing.pages import PageComposer
from autograde.printing.worksheet import key_pages, worksheet_pages
from autograde.question.model import Posed
from autograde.remedies import Message, Remedy
from autograde.words import listed

_MAX_STEM_CHARACTERS = 60
# Some file systems allow a name only 143 bytes.
_MAX_STEM_BYTES = 120
_UNSAFE_IN_A_NAME = re.compile(r"[^\w@.+-]|^[.-]|\.$")
_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
_MOST_CHARACTERS_SHOWN = 10

# Draws one entry, such as a paper, from an open store. It must be a module's own function, so that
# it can be sent to a worker process.
Pages: TypeAlias = Callable[[Store, PageComposer, Any], Iterable[Picture]]


def worksheet(store: Store, press: PageComposer, paper: Paper) -> Iterable[Picture]:
    """Draw the pages that a student is handed."""
    cover = store.covers.over(store.exam.cover, paper.number)
    return _when_needed(worksheet_pages, press, cover, paper, store.issued(paper.number))


def answer_key(store: Store, press: PageComposer, paper: Paper) -> Iterable[Picture]:
    """Draw a paper with its solutions, under the tie rules that are in force."""
    cover = store.covers.over(store.exam.cover, paper.number)
    return _when_needed(key_pages, press, cover, paper, store.solutions(paper.number))


def _when_needed(draw: Callable[..., Iterable[Picture]], *arguments: object) -> Iterator[Picture]:
    """Put off drawing, so that a whole batch is read from the store before any of it is drawn."""
    yield from draw(*arguments)


class _Document(NamedTuple):
    """A PDF to write, and the entries that go in it."""

    path: Path
    entries: Sequence[Any]


@dataclass(frozen=True)
class PrintRun:
    """Writes PDFs from the exam in `folder`, with these settings, in up to `jobs` processes."""

    folder: Path
    printing: Printing
    jobs: int

    def to_file(self, pages: Pages, entries: Sequence[Any], path: Path, progress: Progress) -> None:
        """Write all the entries to one PDF, which appears only once it is complete."""
        with replacing(path) as draft:
            self.to_draft(pages, entries, path, draft, progress)

    def to_draft(
        self,
        pages: Pages,
        entries: Sequence[Any],
        path: Path,
        draft: Path,
        progress: Progress,
        *,
        append: bool = False,
    ) -> None:
        """Write the entries to a draft of `path`. With `append`, they follow the draft's pages."""
        chunks, stage = chunked(entries), f"Writing {path.name}"
        if len(chunks) == 1 and not append:
            self._write_part(pages, uuid4(), _Document(draft, entries))
            progress(stage, len(entries), len(entries))
            return
        with scratch_folder(path) as scratch:
            parts = [_Document(scratch / f"{n}.pdf", chunk) for n, chunk in enumerate(chunks)]

            def finished_parts() -> Iterator[Path]:
                """Yield each part when it is written, and remove it when it has been joined."""
                done = 0
                written = in_order(partial(self._write_part, pages, uuid4()), parts, self.jobs)
                for _, part in zip(written, parts, strict=True):
                    yield part.path
                    part.path.unlink()
                    done += len(part.entries)
                    progress(stage, done, len(entries))

            join = append_pdfs if append else join_pdfs
            join(finished_parts(), draft)

    def to_files(
        self,
        pages: Pages,
        entries: dict[str, Any],
        folder: Path,
        progress: Progress,
        among: Sequence[str],
    ) -> list[Path]:
        """Write a PDF for each entry into `folder`, named after the id that is its key.

        `among` has all the ids that may ever get a file there, so that no two get the same name.
        """
        folder.mkdir(parents=True, exist_ok=True)
        names = _pdf_names(among)
        documents = [_Document(folder / names[key], [entry]) for key, entry in entries.items()]
        done = 0
        for count in in_order(
            partial(self._write_files, pages, uuid4()), chunked(documents), self.jobs
        ):
            done += count
            progress(f"Writing {folder.name}", done, len(entries))
        return [document.path for document in documents]

    def fill_in(
        self, pages: Pages, entries: dict[str, Any], folder: Path, progress: Progress
    ) -> None:
        """Write a PDF for each entry that has none in `folder` yet."""
        names, present = _pdf_names(list(entries)), {path.name for path in folder.iterdir()}
        # A file system that ignores case may list a file under another spelling.
        missing = {
            key: entry
            for key, entry in entries.items()
            if names[key] not in present and not (folder / names[key]).exists()
        }
        if missing:
            self.to_files(pages, missing, folder, progress, list(entries))

    def to_key_table(self, columns: Sequence[str], papers: Sequence[Paper], path: Path) -> None:
        """Write a row of right answers for each of these papers."""
        chunks = in_order(partial(self._key_rows, columns), chunked(papers), self.jobs)
        write_key_rows(path, columns, chain.from_iterable(chunks))

    def font_notices(self, store: Store, papers: Sequence[Paper]) -> list[str]:
        """Return a notice for each name, and for the instructor's text, that no font can print."""
        setter = PageComposer(self.printing).setter
        notices: list[str] = []
        remedy = Message(Remedy.INSTALL_FONT, ", then ", Remedy.PRINT_AGAIN, ".")
        if missing := setter.missing(_characters_of(_own_texts(store, papers[0]))):
            notices.append(f"No font has {_described(missing)}, used in the blueprint. " + remedy)
        for paper in papers:
            if missing := setter.missing(paper.name + paper.student):
                notices.append(
                    f"No font has {_described(missing)}, so the paper of {paper.student} "
                    f"({paper.name}) has an empty box for the name. " + remedy
                )
        return notices

    def missing_characters(self, store: Store, papers: Sequence[Paper]) -> str:
        """Return the characters of these papers' names and of the exam's text that no font has."""
        texts = _own_texts(store, papers[0]) + [paper.name + paper.student for paper in papers]
        return PageComposer(self.printing).setter.missing(_characters_of(texts))

    def _write_part(self, pages: Pages, job: UUID, part: _Document) -> None:
        """Write a PDF straight to its path, which nobody else reads. A worker may run this."""
        with open_store(self.folder) as store:
            _write_document(store, self._composer(pages, job), pages, part)

    def _write_files(self, pages: Pages, job: UUID, documents: Sequence[_Document]) -> int:
        """Write each PDF whole or not at all, and return how many. A worker may run this."""
        with open_store(self.folder) as store:
            press = self._composer(pages, job)
            for document in documents:
                with replacing(document.path) as draft:
                    _write_document(store, press, pages, _Document(draft, document.entries))
        return len(documents)

    def _key_rows(self, columns: Sequence[str], papers: Sequence[Paper]) -> list[list[str]]:
        """Return these papers' rows of right answers. A worker may run this."""
        with open_store(self.folder) as store, store.transaction(writes=False):
            return [key_row(columns, paper, store.keys(paper.number)) for paper in papers]

    def _composer(self, pages: Pages, job: UUID) -> PageComposer:
        """Return a composer for these pages. Only worksheets are ever scannable."""
        is_scannable = self.printing.scannable and pages is worksheet
        return _composer_of(job, self.folder, replace(self.printing, scannable=is_scannable))


@lru_cache(maxsize=1)
def _composer_of(job: UUID, folder: Path, printing: Printing) -> PageComposer:
    """Return one composer for all the chunks of a job that this process draws.

    The caches of shared pieces keep their composer alive, so one for each chunk would pile up.
    """
    with open_store(folder) as store:
        return PageComposer(printing, dict(store.pictures))


def _write_document(store: Store, press: PageComposer, pages: Pages, document: _Document) -> None:
    drawn = _drawn(store, press, pages, document.entries)
    with speaking(store.exam.language):
        write_pdf(document.path, drawn, plain_title(store.exam.cover))
    # The file is still a draft, so a page's map is stored before anyone can print the page.
    if press.printed:
        with store.transaction():
            store.scans.add_sheets(press.printed)
        press.printed.clear()


def _drawn(
    store: Store, press: PageComposer, pages: Pages, entries: Sequence[Any]
) -> Iterator[Picture]:
    for batch in batches(entries):
        # Outside a transaction, every query would lock and unlock the file.
        with store.transaction(writes=False):
            by_entry = [pages(store, press, entry) for entry in batch]
        yield from chain.from_iterable(by_entry)


@dataclass(frozen=True, kw_only=True)
class PrintOptions:
    """Print settings for one job. One that is None follows the blueprint.

    `per_student` writes a file for each paper. `fonts` are tried before the exam's own.
    """

    paper: str | None = None
    large_print: bool | None = None
    duplex: bool | None = None
    per_student: bool = False
    fonts: Sequence[AnyPath] = ()

    def over(self, printing: Printing) -> Printing:
        """Return an exam's settings with these options applied, less any font that is gone."""
        paper = (self.paper or printing.paper).lower()
        if paper not in PAPER_SIZES:
            raise ExamError(f"there is no paper size {quote(paper)}. {suggest(paper, PAPER_SIZES)}")
        return replace(
            printing,
            paper=paper,
            large_print=printing.large_print if self.large_print is None else self.large_print,
            duplex=printing.duplex if self.duplex is None else self.duplex,
            fonts=(
                *(str(Path(font).absolute()) for font in self.fonts),
                *(font for font in printing.fonts if Path(font).is_file()),
            ),
        )

    def run(self, store: Store, jobs: int) -> PrintRun:
        """Return a run that prints from this exam with these options."""
        return PrintRun(store.path.parent, self.over(store.exam.printing), jobs)


def check_printable(store: Store, papers: Sequence[Paper], printing: Printing) -> None:
    """Refuse papers with a figure that is too large for the page."""
    questions = (posed for paper in papers for posed in store.issued(paper.number))
    check_figures_fit(store, questions, printing)


def check_figures_fit(store: Store, questions: Iterable[Posed], printing: Printing) -> None:
    """Do as `check_printable` does, for questions that need not be stored yet."""
    page = PageComposer(printing)
    with speaking(store.exam.language):
        for posed in questions:
            if posed.figure:
                page.fit(posed.figure)


def print_all(
    store: Store, run: PrintRun, progress: Progress, *, per_student: bool = False
) -> list[Path]:
    """Write the whole class's worksheets and keys afresh, over those in the exam's folder."""
    papers, worksheets = store.papers(), run.folder / "worksheets.pdf"
    run.to_file(worksheet, papers, worksheets, progress)
    files = [worksheets, *write_keys(store, run, progress)]
    if per_student:
        files.append(write_student_files(run, papers, progress))
    return files


def write_student_files(run: PrintRun, papers: Sequence[Paper], progress: Progress) -> Path:
    """Write each paper's worksheet to a file of its own, and return their folder."""
    folder, by_student = run.folder / "worksheets", {paper.student: paper for paper in papers}
    run.to_files(worksheet, by_student, folder, progress, list(by_student))
    return folder


def write_keys(store: Store, run: PrintRun, progress: Progress) -> list[Path]:
    """Write `key.pdf` and `key.csv` from what the store holds now."""
    papers, pdf, table = store.papers(), run.folder / "key.pdf", run.folder / "key.csv"
    run.to_file(answer_key, papers, pdf, progress)
    run.to_key_table(store.columns(), papers, table)
    return [pdf, table]


def _own_texts(store: Store, paper: Paper) -> list[str]:
    """Return the texts on a paper that the instructor may have written, less any formulas."""
    cover = store.covers.over(store.exam.cover, paper.number)
    header = cover.header
    texts = [cover.title, cover.subtitle, cover.instructions, header.date, header.time_allowed]
    texts = [cover.shown(text) for text in (*texts, *header.lines, *header.fields)]
    for posed in store.issued(paper.number):
        texts += [posed.heading, *posed.texts]
        for item in posed.items:
            texts += [item.wording, *item.options]
        if figure := posed.figure:
            texts += [*figure.labels, *figure.moves]
    if not any(isinstance(text, Markdown) for text in texts):
        return texts
    from autograde.markup.plain import words_of

    return [words_of(text) for text in texts]


def _characters_of(texts: Iterable[str]) -> str:
    return "".join(sorted(set("".join(texts))))


def _described(characters: str) -> str:
    """Show some characters and name their scripts, such as `'学' (CJK)`."""
    scripts = []
    for character in characters:
        script, *_ = unicodedata.name(character, "unnamed").split()
        if script not in scripts:
            scripts.append(script)
    return f"'{characters[:_MOST_CHARACTERS_SHOWN]}' ({listed(scripts, most=3)})"


def _pdf_names(ids: Sequence[str]) -> dict[str, str]:
    return {key: f"{name}.pdf" for key, name in zip(ids, file_names(ids), strict=True)}


def file_stem(student_id: str) -> str:
    """Return an id as a file name that is safe on any system. Two ids may give the same one."""
    stem = _UNSAFE_IN_A_NAME.sub("_", student_id)[:_MAX_STEM_CHARACTERS]
    stem = stem.encode()[:_MAX_STEM_BYTES].decode(errors="ignore")
    return f"_{stem}" if _RESERVED_ON_WINDOWS.fullmatch(stem) else stem


def file_names(ids: Iterable[str]) -> list[str]:
    """Return a name for each id that is safe on any system, and unlike the others even in case."""
    names, taken = [], set[str]()
    for stem in map(file_stem, ids):
        name, copy = stem, 1
        while name.casefold() in taken:
            copy += 1
            name = f"{stem}~{copy}"
        taken.add(name.casefold())
        names.append(name)
    return names
