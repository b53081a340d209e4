"""Writing PDFs of stored papers: one file for the printer, or one for each student."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from msgspec.structs import replace

from autograde.display.spreadsheets import write_key_table
from autograde.drawing.pdf import write_pdf
from autograde.drawing.pdf_join import join_pdfs
from autograde.drawing.scene import Picture
from autograde.errors import ExamError, quote, suggest
from autograde.exam.records import PAPER_SIZES, Paper, Printing
from autograde.exam.store import Store, open_store
from autograde.files import AnyPath, replacing, scratch_folder
from autograde.parallel import Progress, chunked, in_order
from autograde.printing.pages import PageComposer
from autograde.printing.worksheet import key_pages, worksheet_pages
from autograde.remedies import Message, Remedy
from autograde.words import listed

# Some file systems allow a name only 143 bytes.
_MAX_STEM_BYTES = 120

# Draws one entry, such as a paper, from an open store. It must be a module's own function.
Pages: TypeAlias = Callable[[Store, PageComposer, Any], Iterable[Picture]]


def worksheet(store: Store, press: PageComposer, paper: Paper) -> Iterable[Picture]:
    return worksheet_pages(press, store.exam.cover, paper, store.issued(paper.number))


def answer_key(store: Store, press: PageComposer, paper: Paper) -> Iterable[Picture]:
    return key_pages(press, store.exam.cover, paper, store.questions(paper.number))


@dataclass(frozen=True)
class PrintRun:
    """How to print from the exam in `folder`."""

    folder: Path
    printing: Printing
    jobs: int

    def to_file(self, pages: Pages, entries: Sequence[Any], path: Path, progress: Progress) -> None:
        chunks = chunked(entries)
        with replacing(path) as draft:
            if len(chunks) == 1:
                self._write(pages, [(draft, entries)])
                progress(f"Writing {path.name}", len(entries), len(entries))
                return
            with scratch_folder(path) as scratch:
                work = [[(scratch / f"{n}.pdf", chunk)] for n, chunk in enumerate(chunks)]

                def parts() -> Iterator[Path]:
                    written = in_order(partial(self._write, pages), work, self.jobs)
                    done = 0
                    for _, [(part, chunk)] in zip(written, work, strict=True):
                        yield part
                        part.unlink()
                        done += len(chunk)
                        progress(f"Writing {path.name}", done, len(entries))

                join_pdfs(parts(), draft)

    def to_files(
        self,
        pages: Pages,
        entries: dict[str, Any],
        folder: Path,
        progress: Progress,
        among: Sequence[str],
    ) -> list[Path]:
        """A file for each entry, named after its key so as to differ from all those in `among`."""
        folder.mkdir(parents=True, exist_ok=True)
        paths = _paths(folder, among)
        work = chunked([(paths[key], [entry]) for key, entry in entries.items()])
        done = 0
        for count in in_order(partial(self._write, pages), work, self.jobs):
            done += count
            progress(f"Writing {folder.name}", done, len(entries))
        return [paths[key] for key in entries]

    def fill_in(
        self, pages: Pages, entries: dict[str, Any], folder: Path, progress: Progress
    ) -> None:
        """A file for each entry that has none in `folder` yet."""
        paths = _paths(folder, list(entries))
        missing = {key: entry for key, entry in entries.items() if not paths[key].exists()}
        self.to_files(pages, missing, folder, progress, list(entries))

    def _write(self, pages: Pages, files: Sequence[tuple[Path, Sequence[Any]]]) -> int:
        press = PageComposer(
            replace(self.printing, scannable=self.printing.scannable and pages is worksheet)
        )
        with open_store(self.folder) as store:
            for path, entries in files:
                with replacing(path) as draft:
                    drawn = (page for entry in entries for page in pages(store, press, entry))
                    write_pdf(draft, drawn, store.exam.cover.title)
                    # A page's map is stored before anyone can print the page.
                    if press.printed:
                        with store.transaction():
                            store.scans.add_sheets(press.printed)
                        press.printed.clear()
        return len(files)

    def font_notices(self, store: Store, papers: Sequence[Paper]) -> list[str]:
        """A notice for each name, and for the instructor's own text, that no font can print."""
        setter = PageComposer(self.printing).setter
        notices: list[str] = []
        remedy = Message(
            "Install such a font, or give one with ",
            Remedy.FONT,
            ", then ",
            Remedy.PRINT_AGAIN,
            ".",
        )
        cover, posed = store.exam.cover, store.issued(papers[0].number)
        texts = [cover.title, cover.subtitle, cover.instructions]
        texts += [q.title for q in posed] + [item.label for q in posed for item in q.items]
        texts += [text for q in posed for text in q.texts]
        if missing := setter.missing("".join(sorted(set("".join(texts))))):
            notices.append(f"No font has {_described(missing)}, used in the blueprint. " + remedy)
        for paper in papers:
            if missing := setter.missing(paper.name + paper.student):
                notices.append(
                    f"No font has {_described(missing)}, so the paper of {paper.student} "
                    f"({paper.name}) has an empty box for the name. " + remedy
                )
        return notices


@dataclass(frozen=True, kw_only=True)
class PrintOptions:
    """A setting that is None follows the blueprint. `per_student` writes a file for each paper."""

    paper: str | None = None
    large_print: bool | None = None
    duplex: bool | None = None
    per_student: bool = False
    fonts: Sequence[AnyPath] = ()

    def over(self, printing: Printing) -> Printing:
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
        return PrintRun(store.path.parent, self.over(store.exam.printing), jobs)


def print_all(
    store: Store, run: PrintRun, progress: Progress, *, per_student: bool = False
) -> list[Path]:
    """Write the whole class's worksheets and keys over those in the exam's folder."""
    papers, folder = store.papers(), run.folder
    run.to_file(worksheet, papers, folder / "worksheets.pdf", progress)
    files = [folder / "worksheets.pdf", *write_keys(store, run, progress)]
    if per_student:
        files.append(folder / "worksheets")
        by_student = {paper.student: paper for paper in papers}
        run.to_files(worksheet, by_student, files[-1], progress, list(by_student))
    return files


def write_keys(store: Store, run: PrintRun, progress: Progress) -> list[Path]:
    """Write `key.pdf` and `key.csv` from what the store holds now."""
    papers, pdf, table = store.papers(), run.folder / "key.pdf", run.folder / "key.csv"
    run.to_file(answer_key, papers, pdf, progress)
    write_key_table(table, store.columns(), ((p, store.keys(p.number)) for p in papers))
    return [pdf, table]


def _described(characters: str) -> str:
    scripts = {unicodedata.name(c, "unnamed").split()[0]: None for c in characters}
    return f"'{characters[:10]}' ({listed(list(scripts), most=3)})"


def _paths(folder: Path, ids: Sequence[str]) -> dict[str, Path]:
    return {key: folder / f"{name}.pdf" for key, name in zip(ids, file_names(ids), strict=True)}


def file_stem(student_id: str) -> str:
    """An id as a file name that is safe on any system. Two ids may give the same one."""
    stem = re.sub(r"[^\w@.+-]|^[.-]|\.$", "_", student_id)[:60]
    stem = stem.encode()[:_MAX_STEM_BYTES].decode(errors="ignore")
    is_reserved = re.fullmatch(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", stem, re.IGNORECASE)
    return f"_{stem}" if is_reserved else stem


def file_names(ids: Iterable[str]) -> list[str]:
    """A name for each id that is safe on any system, and unlike the others even in case."""
    names, taken = [], set[str]()
    for stem in map(file_stem, ids):
        name, copy = stem, 1
        while name.casefold() in taken:
            copy += 1
            name = f"{stem}~{copy}"
        taken.add(name.casefold())
        names.append(name)
    return names
